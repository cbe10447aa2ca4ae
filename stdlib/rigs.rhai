//! Ready-made apparatus for the sand world: `import "rigs" as rigs;`.
//! `rigs.lua` has the same functions.

/// Builds a stone floor and two walls around a rectangle, which stays open at the top.
fn tank(x0, y0, x1, y1) {
    rect(x0 - 1, y0, x1 + 1, y1 + 1, STONE);
    rect(x0, y0, x1, y1, AIR);
}

/// Builds a stone funnel, `depth` rows deep, over a hole two cells wide at `x`, `y`.
fn funnel(x, y, depth) {
    for row in 0..depth {
        // Two rows up for each column out: steeper than a pile, so that it empties.
        let flare = row / 2;
        put(x - 1 - flare, y - row, STONE);
        put(x + 2 + flare, y - row, STONE);
    }
}

/// Lays free blocks of one kind in a straight line, each facing from the first to the last.
fn line(kind, bx0, by0, bx1, by1) {
    if bx0 != bx1 && by0 != by1 {
        throw "a line of blocks runs along one row or one column";
    }
    let dir = if by1 < by0 { UP } else if by1 > by0 { DOWN } else if bx1 < bx0 { LEFT } else { RIGHT };
    for bx in min(bx0, bx1)..=max(bx0, bx1) {
        for by in min(by0, by1)..=max(by0, by1) {
            place_block(kind, bx, by, #{ dir: dir, free: true });
        }
    }
}

/// Checks that the world comes to rest within `limit` ticks, and returns how long it took.
fn settle(limit) {
    eventually("the world comes to rest", limit, || world.awake_chunks == 0)
}

/// The rows between the highest and the lowest surface of some columns.
fn unevenness(x0, x1) {
    let highest = world.height;
    let lowest = 0;
    for x in x0..=x1 {
        highest = min(highest, surface(x));
        lowest = max(lowest, surface(x));
    }
    lowest - highest
}
