# What is known of the view as a whole.

uint8 SEEING=0  # no people listed means that nobody is there
uint8 BLIND=1   # the camera is covered or gives no depth: nothing is known of who is there
uint8 status

# The floor frame in header.frame_id: origin on the floor under the camera, x forward, z up.
geometry_msgs/Pose floor_pose

uint8 FLOOR_SEEN=0
uint8 FLOOR_REMEMBERED=1  # seen earlier, out of view now
uint8 FLOOR_GIVEN=2       # by parameters or TF
uint8 FLOOR_ASSUMED=3     # not known; heights are estimates, and falls cannot be judged
uint8 floor_source

# Rises when tracking starts afresh. Ids from before and after are unrelated.
uint32 resets

# Whether header.frame_id is the fixed_frame, and not the camera's.
bool fixed
