// Single bodies against the textbook, and what the host refuses.

test("a ball falls as far as gravity says", || {
    let ball = add_ball(0, 20, 0.5);
    ticks(60);
    check_near("its speed after a second", velocity(ball).y, -9.81, 0.001);
    check_near("its fall", 20 - position(ball).y, 9.81 / 2, 0.03);
});

test("a ball bounces to the square of its bounce", || {
    let ball = add_ball(0, 4.5, 0.5, #{ bounce: 0.5 });
    eventually("it rebounds", 90, || velocity(ball).y > 0);
    eventually("it tops out", 60, || velocity(ball).y <= 0);
    check_near("a quarter as high", position(ball).y - 0.5, 1, 0.1);
});

test("friction stops a sliding crate", || {
    let crate = add_box(0, 0.25, 1, 0.5, #{ velocity: #{ x: 5, y: 0 } });
    ticks(120);
    check_near("after its braking distance", position(crate).x, 25 / (2 * 0.5 * 9.81), 0.05);
});

test("a change of gravity wakes a crate", || {
    let crate = add_box(0, 0.5, 1, 1);
    eventually("it sleeps", 120, || asleep(crate));
    world.gravity = #{ x: 0, y: 5 };
    eventually("it rises", 60, || position(crate).y > 1);
});

test("queries see a body before the first tick", || {
    let crate = add_box(4, 1, 2, 2);
    check_eq("at its centre", body_at(4, 1), crate);
    check_eq("and nothing beside it", body_at(0, 1), ());
    let hit = raycast(#{ x: 0, y: 1 }, #{ x: 9, y: 1 });
    check_eq("a ray meets its side", hit, #{ body: crate, x: 3, y: 1, distance: 3 });
    check_eq("a short ray does not", raycast(#{ x: 0, y: 1 }, #{ x: 2, y: 1 }), ());
});

test("numbers that would break the engine are refused", || {
    let ball = add_ball(0, 1, 0.5);
    let before = state_hash();
    check_error("no size", || add_box(0, 1, 0, 1), "`w` must be from 0.01 to 1000");
    check_error("far away", || add_ball(1e9, 0, 1), "`x` must be from -1000 to 1000");
    check_error("no mass", || add_ball(0, 1, 1, #{ density: 0 }), "`density` must be");
    check_error("a misspelt option", || add_ball(0, 1, 1, #{ fixd: true }), "fixd");
    check_error("a mighty kick", || kick(ball, 1e30, 0), "too hard");
    check_error("moving the floor", || kick(world.floor, 1, 0), "a fixed body cannot move");
    check_error("a joint to itself", || add_weld(ball, ball), "joined to itself");
    check_error("a mountain of rubble", || add_rubble(0, 0, 300, 300), "past the limit");
    check_eq("nothing has changed", state_hash(), before);
});
