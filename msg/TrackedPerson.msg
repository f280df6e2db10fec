# Where one person is, how they move and how much room they take. All of it is in header.frame_id.

uint32 id           # as in Person
string label        # as in Posture
float64 confidence  # of label, 0 to 1
bool seen           # false: hidden in this frame, so all of this is predicted

# The filtered middle of the body, m. Its z axis is up, and its x axis is the way that they face
# or, if they lie, points to their head.
geometry_msgs/PoseWithCovariance pose
float64 facing_confidence       # 0 to 1
geometry_msgs/Vector3 velocity  # along the floor, m/s; relative to the camera without fixed_frame

geometry_msgs/Pose box_centre   # of a tight upright box round what is seen of them
geometry_msgs/Vector3 box_size  # m; x is the side that is nearest to the way they face
