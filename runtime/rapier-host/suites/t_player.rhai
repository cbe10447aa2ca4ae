// The player is moved by input alone.

before_each(|| {
    vars.course = scene("course");
    ticks(10);
});

test("running", || {
    let start = player.x;
    hold("right", 30);
    check_near("it reaches full speed", velocity(player.body).x, 6, 0.01);
    check("it has gone right", player.x > start + 2);
    eventually("it stops when let go", 15, || abs(velocity(player.body).x) < 0.01);

    axis("move_x", -0.5);
    ticks(20);
    check_near("half a stick is half the speed", velocity(player.body).x, -3, 0.01);
});

test("jumping", || {
    check("it starts on the ground", player.grounded);
    hold("jump", 1);
    check("it leaves at once", !player.grounded);
    ticks(10);
    let rising = velocity(player.body).y;
    hold("jump", 1);
    check("there is no second jump in the air", velocity(player.body).y < rising);
    eventually("it tops out", 60, || velocity(player.body).y <= 0);
    check_near("over two metres up", player.y - 0.6, 2.15, 0.05);
    eventually("it lands", 60, || player.grounded);
});

test("a ledge stops a run, and a jump clears it", || {
    hold("right", 90);
    check_near("the player is at the ledge", player.x, -2.4, 0.02);
    press("jump");
    hold("right", 40);
    eventually("it lands", 60, || player.grounded);
    check("on top", touching(player.body, vars.course.ledge) && player.y > 1.7);
});

test("a shot topples the tower", || {
    teleport(player.body, 0, 1.8);
    let top = vars.course.tower[-1];
    pointer(7, 2.2);
    hold("fire", 6);
    golden("shot", shot(#{ freeze: true, viewport: "320x160", zoom: 30, camera: #{ x: 3.5, y: 2 } }));
    eventually("the top block falls", 180, || position(top).y < 3);
});

test("input needs a player", || {
    new_world();
    check_error("running", || hold("right", 1), "no player");
    check_error("asking for it", || player.x, "no player");
});
