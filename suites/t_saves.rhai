// A restored or reloaded world goes on exactly as the original would.

/// Plays on for a while, with new randomness, input and an undo, and returns how that ends.
fn future() {
    scatter(0, 0, 383, 20, WATER, 0.1);
    hold("right", 30);
    undo();
    ticks(100);
    state_hash()
}

before_each(|| {
    scene("factory");
    ticks(250);
});

test("from a snapshot", || {
    let saved = snapshot();
    let original = future();
    restore(saved);
    check_eq("it is back at that tick", tick_count(), 250);
    check_eq("it ends the same way", future(), original);
});

test("from a file", || {
    // Named after its contents, so that runs on other seeds do not write the same file.
    let file = `runs/t_saves/${state_hash().sub_string(0, 8)}.world`;
    save_world(file);
    let original = future();
    flat_world(10, 10, 5);
    load_world(file);
    check_eq("it ends the same way", future(), original);
});
