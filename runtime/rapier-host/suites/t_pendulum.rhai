// A pendulum keeps the time that the textbook gives it.

// A small bob on a rod, let go a tenth of a radian to the right. The engine would take so
// gentle a swing for rest.
fn pendulum(length) {
    let pivot = add_box(0, 6, 0.6, 0.2, #{ fixed: true });
    let bob = add_ball(length * sin(0.1), 6 - length * cos(0.1), 0.15, #{ sleeps: false });
    add_hinge(pivot, bob, 0, 6);
    bob
}

// The seconds that one swing there and back takes, averaged over three.
fn period(bob) {
    eventually("the bob crosses the middle", 300, || position(bob).x < 0);
    let start = tick_count();
    for swing in 0..3 {
        eventually("it swings out", 300, || position(bob).x > 0);
        eventually("it swings back", 300, || position(bob).x < 0);
    }
    (tick_count() - start) / 3.0 / 60
}

test("the period follows from the length", || {
    for length in [1.0, 2.0, 4.0] {
        new_world();
        let textbook = 2 * PI() * sqrt(length / 9.81);
        check_near(`a ${length} m rod`, period(pendulum(length)), textbook, 0.02);
    }
});

test("it is slower on the Moon", || {
    new_world(#{ gravity: #{ x: 0, y: -1.62 } });
    check_near("the period", period(pendulum(1.0)), 2 * PI() * sqrt(1 / 1.62), 0.04);
});

test("a swing gains no energy and its rod no length", || {
    let bob = pendulum(2.0);
    kick(bob, 3 * mass(bob), 0);
    let energy = world.energy;
    always("the energy does not grow", 300, || world.energy <= energy * 1.001);
    check_near("the rod's length", hypot(position(bob).x, position(bob).y - 6), 2, 0.01);
    golden("swing", shot(#{ viewport: "160x160", zoom: 30, camera: #{ x: 0, y: 4.5 } }));
});
