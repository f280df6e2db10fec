# What the cameras see of the space above the floor, which tells an empty place from a hidden one.

std_msgs/Header header         # as in DescriptorArray
geometry_msgs/Pose floor_pose  # as in Scene

# 51 x 51 cells of 0.2 m in the floor frame. Cell 51 * i + j is at x = 0.2 i - 3, y = 0.2 j - 5.
# Bits 0 to 6 are set where a camera sees through the point at 0.1, 0.3, 0.45, 0.6, 0.8, 0.95 and
# 1.1 m above it, and bit 7 where it sees a surface 0.25 to 0.9 m high.
uint8[] free_space

# 18 rows of 24 depths in m, of the first camera's walls and furniture; 0 for the floor and people.
float32[] signature

FallDetection trouble  # what is wrong with the images themselves, or else "watching"

# The error in m to expect in people's heights while the floor is assumed; otherwise 0.
float32 floor_error
