// Each test has a fresh world. Break a check, and run `runtime --debug` to look around.

test("water fills the basin", || {
    scene("basin");
    let poured = count(WATER);
    ticks(300);
    check_eq("none of it spills", count(WATER, 22, 36, 73, 55), poured);
});

test("sand sinks in water", || {
    scene("basin");
    put(48, 2, SAND);
    eventually("the grain reaches the floor", 600, || count(SAND, 22, 55, 73, 55) == 1);
});
