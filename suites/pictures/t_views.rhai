// The options of `shot`: the thermal view, the HUD, zooming out and the animation clock.

test("heat shows as a tint and in the thermal view", || {
    flat_world(96, 64, 48);
    for (celsius, n) in [-60, 20, 150, 400, 700, 1000] {
        rect(4 + 12 * n, 28, 13 + 12 * n, 47, STONE);
        set_temp(4 + 12 * n, 28, 13 + 12 * n, 47, celsius);
    }
    rect(8, 52, 40, 60, MAGMA);
    let options = #{ freeze: true, viewport: "192x128" };
    golden("tint", shot(options));
    world.money = 0;
    golden("thermal", shot(options + #{ thermal: true, hud: true }));
});

test("the HUD is there only when asked for", || {
    flat_world(48, 32, 26);
    bot.x = 30;
    bot.y = 18;
    bot.tool = "drill";
    bot.bag = #{ sand: 120, ore: 7 };
    let options = #{ freeze: true, viewport: "192x128" };
    let plain = shot(options);
    world.money = 1234;
    world.paused = true;
    check_image("money and the pause sign stay out of a plain shot", shot(options), plain);
    golden("hud", shot(options + #{ hud: true }));
});

test("a world wider than the picture is shrunk to fit", || {
    flat_world(1000, 500, 300);
    rect(100, 340, 400, 440, AIR);
    rect(100, 420, 400, 440, MAGMA);
    rect(600, 300, 900, 380, WATER);
    golden("zoomed-out", shot(#{ freeze: true, viewport: "256x144" }));
});

test("freezing pins the clock", || {
    flat_world(64, 48, 32);
    rect(8, 32, 23, 39, WATER);
    place_block(BELT, 10, 7, #{ free: true });
    let options = #{ viewport: "256x192", freeze: true };
    let before = shot(options);
    ticks(37);
    check_image("a world at rest looks the same later", shot(options), before);
    check_image("`true` means frame 300", shot(options + #{ freeze: 300 }), before);
    let running = shot(#{ viewport: "256x192" });
    check_image("the clock is otherwise the tick count", running, shot(options + #{ freeze: 37 }));
});

// The colours along a row of a frozen shot.
fn row_at(frame, y) {
    let picture = shot(#{ viewport: "64x64", zoom: 4, freeze: frame });
    let row = [];
    for x in 0..64 { row.push(picture.pixel(x, y)); }
    row
}

test("the clock moves water, fire and belts, and nothing else", || {
    flat_world(16, 16, 12);
    check_eq("the sky stands still", row_at(5, 8), row_at(0, 8));
    check_eq("the ground stands still", row_at(5, 56), row_at(0, 56));
    for bx in 0..4 { place_block(BELT, bx, 0, #{ free: true }); }
    check("belts run", row_at(5, 8) != row_at(0, 8));
    rect(0, 12, 15, 15, WATER);
    check("water glitters", row_at(5, 48) != row_at(0, 48));
    rect(0, 6, 15, 9, FIRE);
    check("fire flickers", row_at(5, 32) != row_at(0, 32));
});
