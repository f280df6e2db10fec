"""ROS 1 and ROS 2 bags. Files are read front to back, so a cut one gives all that survives."""
