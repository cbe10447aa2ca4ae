// The bot's tools. `runtime record drill` films a scenario into runs/record/drill/.

fn film() { #{ zoom: 8, camera: #{ x: 120, y: 92 }, hud: true } }

/// Works the tool while the pointer moves along a line, a cell every `pace` ticks.
fn sweep(x, y, dx, dy, cells, pace) {
    press("use");
    for step in 0..cells {
        pointer(x + step * dx, y + step * dy);
        ticks(pace);
    }
    release("use");
}

before_each(|| {
    bot.x = 108;
    bot.y = 84;
});

scenario("drill", || {
    let stone = total(STONE);
    probe("stone", || bot.bag.stone);

    let dig = action(|| {
        press("drill");
        sweep(120, 99, 0, 1, 14, 5);
        ticks(10);
    }, film());

    check("there is a shaft", surface(120) > 112);
    check_eq("it bites in the first tick", dig.latency.stone, 1);
    check_eq("all that it dug is in the bag", total(STONE), stone);
});

scenario("vacuum", || {
    rect(120, 86, 131, 99, SAND);
    ticks(60);
    let sand = count(SAND);
    probe("sand", || bot.bag.sand);

    let clean = action(|| {
        press("vacuum");
        sweep(102, 97, 1, 0, 42, 2);
        ticks(10);
    }, film());

    check_eq("the heap is in the bag", [count(SAND), bot.bag.sand], [0, sand]);
    check("nothing is taken before the nozzle is there", clean.latency.sand > 1);
    check_eq("the ground stays", surface(125), 100);
});

scenario("blow", || {
    bot.bag = #{ sand: 160 };
    probe("sand", || bot.bag.sand);

    let pour = action(|| {
        press("blow");
        sweep(122, 78, 1, 0, 12, 4);
        ticks(40);
    }, film());

    check_eq("it blows in the first tick", pour.latency.sand, 1);
    check_eq("the bag is empty", bot.bag.sand, 0);
    check_eq("the sand lies in a heap below", count(SAND, 105, 88, 150, 99), 160);
});

scenario("build", || {
    let money = world.money;
    probe("money", || world.money);

    let works = action(|| {
        press("build");
        sweep(118, 94, 4, 0, 5, 8);
        ticks(10);
        check_eq("five belts stand in a row", [block(29, 23).kind, block(33, 23).kind], [BELT, BELT]);
        for belt in 0..5 {
            hold("undo", 1);
            ticks(7);
        }
    }, film());

    check_eq("the first is paid for at once", works.latency.money, 1);
    check_eq("each is paid for once", works.samples.money[49], money - 50);
    check_eq("undo takes them all back", [block(29, 23), block(33, 23)], [(), ()]);
    check_eq("and the money too", world.money, money);
});
