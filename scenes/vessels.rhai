// Three vessels of different widths, joined by a pipe along the bottom. Only the first is full.
// Returns a column in the middle of each.
flat_world(120, 80, 10);
rect(10, 10, 39, 69, WATER);
rect(55, 10, 57, 69, AIR);
rect(75, 10, 109, 69, AIR);
rect(40, 68, 74, 69, AIR);

[25, 56, 92]
