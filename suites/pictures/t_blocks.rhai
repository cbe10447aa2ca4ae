// Every block in every direction, and the bot.
flat_world(192, 144, 112);

fn build(kind, bx, by, dir) {
    place_block(kind, bx, by, #{ dir: dir, free: true });
}

for bx in 4..12 {
    build(BELT, bx, 8, RIGHT);
    build(BELT, bx, 11, LEFT);
    build(SCREW, bx, 14, RIGHT);
    build(SCREW, bx, 17, LEFT);
}
for by in 8..18 {
    build(SCREW, 14, by, UP);
    build(SCREW, 16, by, DOWN);
}
for (dir, n) in [LEFT, RIGHT, UP, DOWN] {
    build(PUMP, 32 + 3 * n, 8, dir);
    build(PIPE, 32 + 3 * n, 11, dir);
}
for (material, n) in [SAND, COAL, ORE, METAL] {
    place_block(FILTER, 32 + 3 * n, 14, #{ material: material, free: true });
}
// A grid of pipes has every bend and branch.
for bx in 34..=42 {
    for by in 18..=26 {
        if bx % 4 == 2 || by % 4 == 2 { build(PIPE, bx, by, RIGHT); }
    }
}

// One of each, close together, for the close-ups.
for bx in 20..28 { build(WALL, bx, 27, RIGHT); }
for by in 23..27 { build(SCREW, 20, by, UP); }
for bx in 21..24 { build(BELT, bx, 24, RIGHT); }
place_block(FILTER, 24, 24, #{ material: ORE, free: true });
build(FURNACE, 24, 26, RIGHT);
build(LAMP, 22, 26, RIGHT);
build(PUMP, 26, 26, UP);
for by in 23..26 { build(PIPE, 26, by, UP); }
build(PIPE, 27, 23, RIGHT);
bot.x = 92;
bot.y = 91;

for look in ["pixel", "smooth"] {
    let options = #{ freeze: true, viewport: "384x288", look: look };
    golden(`blocks-${look}-2`, shot(options + #{ zoom: 2 }));
    golden(`blocks-${look}-12`, shot(options + #{ zoom: 12, camera: #{ x: 96, y: 99 } }));
}
