"""What decides who is a person, and who is who. The rest is learned."""

# Tracks, by the person score.
CONFIRMED_FROM, KEPT_FROM = 0.75, 0.2
# Seconds unseen.
TENTATIVE_FOR = 0.6  # since only the network sees them
ID_KEPT_FOR = 4.0
DOWN_KEPT_FOR = 120.0  # for someone low, who will hardly have walked off
COASTS_FOR = 0.7  # at the last velocity
LOW = 1.15  # metres to the top of someone on the floor or a bed

# Association, in metres from where a person is expected.
REACH = 1.8  # the centre leaps when a chest hides the legs, or in a fall
PER_OVERLAP = 1.0  # what it is worth that two masks coincide
BODY_RADIUS = 1.15

# Candidates.
SMALLEST = 0.03  # square metres
FAINTEST = 0.4  # the network's mean probability
SAME = 0.25  # share of the smaller of two masks that one person's have in common
MOSTLY = 0.6  # share of a mask
PLAIN = 0.88  # the mean probability from which the network's mask is taken as it is

# Mask propagation.
SLACK, SPEED, MOST_REACH = 0.12, 2.0, 0.6  # metres, and metres a second that a body part moves
ABOVE_FLOOR = 0.06

MEASURED_EVERY = 0.115  # seconds at most, which leaves room for jitter in the stamps

# Seconds between the network's passes. Each is a little under whole frames at the usual rates.
ALERT = 0.09  # when something new shows
FOLLOWING, WARY = 0.29, 0.19  # while things move, as masks propagate well or poorly
AT_REST = 0.49
SETTLING = 0.5  # seconds of staying alert in a new view
NOTICEABLE = 0.04  # square metres of change
NEWLY_SEEN = 0.05  # share of the image that a moving camera has brought into view
