# A named area of the floor, and who is in it.

string name
geometry_msgs/Point[] corners  # m, in header.frame_id if scene.fixed, else in the floor frame
bool ignored                   # nobody in it is reported
bool resting                   # lying is normal here
uint32 people
string label                   # of the person with the lowest id in it, or "nobody"
