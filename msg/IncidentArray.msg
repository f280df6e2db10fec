# The incidents that are open now. An empty list is good news only while watching.

std_msgs/Header header  # as in DescriptorArray
FallDetection fall_detection
Incident[] incidents    # oldest first
