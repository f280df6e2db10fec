# Something that happened to one person.

std_msgs/Header header  # of the frame in which it became known
string id               # a UUID; the same event may be delivered again, to late joiners

string POSTURE_CHANGED="posture_changed"
string FALL="fall"            # a fast descent that ended on the floor
string ON_FLOOR="on_floor"    # on the floor for on_floor_after seconds, or four times that
string RECOVERED="recovered"  # up again after a fall or on_floor
string ACTION="action"        # the action named in label has just ended
string type

uint32 person_id
string label
string previous_label         # "unknown" for someone's first label
float64 confidence            # of label, 0 to 1
geometry_msgs/Point position  # centroid in header.frame_id, m
string[] zones
