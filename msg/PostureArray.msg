# The postures of everyone in one depth frame.

std_msgs/Header header  # as in DescriptorArray
Scene scene
string[] labels         # every label that the model can give, besides "unknown"
Posture[] postures      # nearest to the camera first
Zone[] zones
