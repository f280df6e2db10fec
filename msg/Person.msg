# One tracked person.

uint32 id                     # from 1; never reused until Scene.resets rises
geometry_msgs/Point position  # centroid in header.frame_id, m
float64 top_height            # above the floor, m
float64 support_height        # of what they lie or have their feet on, m; 0 is the floor, NaN unknown
uint32 point_count
bool cut                      # the image's edge hides part of them
bool seen                     # false: hidden in this frame, so the position is predicted
Cylinder cylinder
