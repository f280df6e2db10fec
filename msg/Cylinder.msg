# An upright cylinder in the floor frame (see Scene).

geometry_msgs/Point base  # middle of the bottom, m
float64 height            # m, 1.25 of the person's stature
float64 radius            # m, 0.55 of the person's stature
float64 heading           # rad from x towards y: the line of sight, where sector 0 starts
