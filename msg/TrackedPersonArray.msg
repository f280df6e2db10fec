# Everyone in one depth frame, for a robot that moves among them.

std_msgs/Header header         # as in DescriptorArray
geometry_msgs/Pose floor_pose  # as in Scene
TrackedPerson[] people         # nearest to the camera first
