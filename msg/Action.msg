# An action that has just ended. It is also a PostureEvent of type "action".

std_msgs/Header header  # of the frame in which it became known
string event_id         # that event's id

uint32 person_id
string label
float64 confidence             # of label, 0 to 1
builtin_interfaces/Time start  # the stamp at which the movement began
builtin_interfaces/Time end
uint32 count                   # which repetition it is, from 1; a rest of a minute starts a new set
