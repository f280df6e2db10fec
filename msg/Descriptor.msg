# The cylindrical occupancy descriptor of one person.

Person person

# The share of the person's points in each cell of person.cylinder; it sums to 1.
# Points outside count in the nearest cell.
# Index: (section * grid.circles + circle) * grid.sectors + sector.
float32[] occupancy
