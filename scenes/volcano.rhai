// Magma runs down a hill, past a tree and into a pond.
flat_world(240, 140, 120);
for x in 0..120 {
    rect(x, 50 + x * 7 / 12, x, 119, STONE);
}
rect(0, 5, 35, 49, MAGMA);

rect(128, 92, 130, 119, WOOD);
for y in range(94, 110, 4) {
    rect(129 - (y - 88) / 2, y, 129 + (y - 88) / 2, y, WOOD);
}

rect(144, 120, 229, 134, WATER);
