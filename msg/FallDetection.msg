# Whether a fall in view would be raised now.

string WATCHING="watching"
string FLOOR_UNKNOWN="floor_unknown"  # heights are guesses
string BLIND="blind"                  # the camera is covered, or gives no depth
string NO_DATA="no_data"              # nothing arrives
string BLOCKED="blocked"              # too little of the floor is in view
string FROZEN="frozen"                # the image or its stamp does not change
string TOO_SLOW="too_slow"            # too few frames for fall; on_floor still works
string MISCONFIGURED="misconfigured"  # the intrinsics, the unit or the size cannot be right
string status

string advice  # what to do about it, for people to read; empty while watching
