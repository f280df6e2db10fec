# One person's posture.

Person person
string label           # steadied over time; "unknown" when unsure
float64 confidence     # 0 to 1; for "unknown", that of the best guess
string frame_label     # the best class for this frame alone
string[] zones         # names of the zones that they are in
float64 time_on_floor  # s since their incident opened; else 0
