# How many equal parts a cylinder is cut into.

uint16 sections  # horizontal slices, counted upwards
uint16 circles   # rings of equal width, counted outwards
uint16 sectors   # wedges, counted anticlockwise seen from above
