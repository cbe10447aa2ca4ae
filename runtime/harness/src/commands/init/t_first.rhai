// Each test has a fresh world. The `api` command lists all that there is to call.

test("time passes", || {
    scene("start");
    ticks(5);
    check_eq("every tick is counted", tick_count(), 15);
});

test("the same start gives the same world", || {
    scene("start");
    let first = state_hash();
    scene("start");
    check_eq("the state is the same", state_hash(), first);
});
