// Whenever a world is saved, and whatever is done next, the copy goes the way of the original.

fn pick(list) {
    list[random(0, list.len() - 1)]
}

/// Draws some things to do, as functions, so that both worlds can be put through the same.
fn plan(length) {
    let moves = [];
    for step in 0..length {
        let x = random(0, 55);
        let y = random(0, 39);
        let n = random(1, 8);
        let material = pick([SAND, WATER, OIL, MAGMA, ICE, COAL, ORE, FIRE, WOOD]);
        let kind = pick([BELT, SCREW, PUMP, PIPE, FURNACE]);
        let input = pick(["left", "down", "use", "vacuum", "blow", "drill", "undo"]);
        moves.push(pick([
            || ticks(n),
            || scatter(x, y, x + n, y + n, material, 0.7),
            || { try { place_block(kind, x / 4, y / 4, #{ free: true }); } catch {} },
            || { pointer(x, y); press(input); ticks(1); },
            || release(input),
        ]));
    }
    moves
}

fn play(moves) {
    for step in moves {
        step.call();
    }
    ticks(8);
    state_hash()
}

before_each(|| flat_world(64, 48, 40));

explore("a snapshot has the same future", 20, || {
    play(plan(random(0, 20)));
    let future = plan(random(1, 10));
    let saved = snapshot();
    let original = play(future);
    restore(saved);
    check_eq("it ends the same way", play(future), original);
});

// Runs with other seeds may be under way at the same time, so each has a file of its own.
let file = `runs/t_explore_saves/${random(0, 999_999_999)}.world`;

explore("a saved file has the same future", 10, || {
    play(plan(random(0, 20)));
    let future = plan(random(1, 10));
    save_world(file);
    let original = play(future);
    new_world();
    load_world(file);
    check_eq("it ends the same way", play(future), original);
});
