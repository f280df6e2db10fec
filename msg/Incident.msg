# Somebody is on the floor at one place.

string id                      # a UUID, which lasts through restarts
geometry_msgs/Point position   # where they were last seen down, in header.frame_id, m
builtin_interfaces/Time start  # the stamp at which it opened
float64 seconds                # since then, without any steps of the clock

string FALL="fall"    # they came down fast
string LYING="lying"  # they came down slowly or unseen, and have lain
string LOW="low"      # they have only sat, knelt or crawled
string cause

bool in_sight     # they are seen in this frame
uint32 person_id  # the id that they last had
string[] zones
string[] raised   # the types of the PostureEvents that it has raised
