// Nothing crosses a wall, not even a diagonal one that is a single cell thick.

/// Half fills a diamond of stone whose cells touch only at their corners.
fn diamond_of(material) {
    flat_world(100, 100, 100);
    for row in 0..=30 {
        for y in [20 + row, 80 - row] {
            scatter(50 - row, y, 50 + row, y, material, 0.5);
            put(50 - row, y, STONE);
            put(50 + row, y, STONE);
        }
    }
}

fn inside_diamond(material) {
    let cells = 0;
    for y in 20..=80 {
        let half = 30 - abs(y - 50);
        cells += count(material, 50 - half, y, 50 + half, y);
    }
    cells
}

for material in [SAND, WATER, OIL, MAGMA, STEAM] {
    test(`${material} stays inside a diagonal wall`, || {
        diamond_of(material);
        check("there is some inside", inside_diamond(material) > 500);
        always("there is none outside", 120, || inside_diamond(material) == count(material));
    });
}

for size in [[1, 1], [1, 9], [9, 1], [63, 17], [64, 16], [65, 15]] {
    test(`the edges of a ${size[0]}×${size[1]} world are walls`, || {
        flat_world(size[0], size[1], size[1]);
        rect(0, 0, size[0] - 1, 0, WATER);
        put(size[0] - 1, 0, SAND);
        ticks(40);
        check_eq("the sand is on the floor", at(size[0] - 1, size[1] - 1), SAND);
        check_eq("the water is all there", count(WATER), size[0] - 1);
    });
}
