# Everyone in one depth frame.

std_msgs/Header header    # the depth image's stamp; its frame, unless fixed_frame is set
Scene scene
Grid grid
Descriptor[] descriptors  # nearest to the camera first
