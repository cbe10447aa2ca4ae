// Any amount of building and removing can be taken back.

fn pick(list) {
    list[random(0, list.len() - 1)]
}

/// Builds or removes a block near the bot, unless that is refused.
fn tinker() {
    let bx = random(26, 33);
    let by = random(22, 26);
    try {
        if random(0, 2) == 2 {
            remove_block(bx, by);
        } else {
            let kind = pick([WALL, BELT, SCREW, PIPE, PUMP, FURNACE, LAMP]);
            place_block(kind, bx, by, #{ free: random(0, 3) == 3 });
        }
    } catch {}
}

before_each(|| {
    bot.y = 70;
    for material in [SAND, WATER, MAGMA, WOOD] {
        scatter(104, 88, 135, 107, material, 0.2);
    }
});

explore("undo restores the cells, their heat and the money", 30, || {
    world.money = random(0, 400);
    let before = state_hash();
    for step in 0..random(1, 40) {
        tinker();
    }
    while undo() {}
    check_eq("all is as it was", state_hash(), before);
});

explore("undo refunds everything, however long the machines ran", 15, || {
    let before = world.money;
    for step in 0..random(1, 20) {
        tinker();
        ticks(random(0, 4));
    }
    while undo() {}
    check_eq("the money is back", world.money, before);
    check_eq("and no block is left", count("block"), 0);
});
