// A stone basin, with water about to fall into it. Any suite can use it: `scene("basin")`.
flat_world(96, 64, 56);
rect(20, 36, 21, 55, STONE);
rect(74, 36, 75, 55, STONE);
rect(38, 8, 57, 27, WATER);
