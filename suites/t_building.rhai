// Building costs money, needs reach, and can be undone.

before_each(|| {
    bot.x = 120;
    bot.y = 80;
    world.money = 25;
});

test("a block is paid for", || {
    place_block(BELT, 32, 22, #{ dir: LEFT });
    check_eq("a belt costs 10", world.money, 15);
    check_eq("it is there", block(32, 22).kind, BELT);
    check_eq("facing as asked", block(32, 22).dir, LEFT);
});

test("a refusal says why and costs nothing", || {
    place_block(WALL, 32, 22, #{ free: true });
    let before = state_hash();
    check_error("too dear", || place_block(FURNACE, 33, 22), "not enough money");
    check_error("too far", || place_block(WALL, 2, 2), "out of reach");
    check_error("on another block", || place_block(WALL, 32, 22), "occupied");
    check_error("on the bot", || place_block(WALL, 30, 20), "the bot is in the way");
    check_error("off the map", || place_block(WALL, 60, 22), "outside the world");
    check_error("a belt on end", || place_block(BELT, 33, 22, #{ dir: UP }), "left or right");
    check_error("a filter for stone", || place_block(FILTER, 33, 22, #{ material: STONE }), "powder");
    check_eq("nothing has changed", state_hash(), before);
});

test("undo restores the block, the money and the cells", || {
    paint(128, 96, `
        s~~w
        ss~w
        *ssw
        ####
    `);
    let before = state_hash();
    place_block(BELT, 32, 24);
    check_eq("the block covers the sand", count(SAND), 0);
    check_eq("which still exists", total(SAND), 5);

    check("there is something to undo", undo());
    check_eq("all is as it was", state_hash(), before);
    check("there is no more to undo", !undo());
});

test("a removal is refunded, and can be undone too", || {
    place_block(BELT, 32, 22);
    remove_block(32, 22);
    check_eq("the block is gone", block(32, 22), ());
    check_eq("the money is back", world.money, 25);

    undo();
    check_eq("the block is back", block(32, 22).kind, BELT);
    check_eq("and paid for again", world.money, 15);
});

test("a full pump spills when it is removed", || {
    // It faces the ground, so it can fill but not empty.
    place_block(PUMP, 32, 24, #{ dir: DOWN, free: true });
    rect(128, 95, 131, 95, WATER);
    ticks(1);
    check_eq("the water is inside", block(32, 24).load, 4);
    remove_block(32, 24);
    check_eq("and now outside", count(WATER), 4);
});
