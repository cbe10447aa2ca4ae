// What burns, and what does not.

for fuel in [WOOD, COAL, OIL] {
    test(`${fuel} burns away from one spark`, || {
        rect(100, 100, 139, 109, fuel);
        let heat = world.heat;
        put(120, 99, FIRE);
        eventually("the fire spreads", 300, || count(FIRE) > 10);
        eventually("the fuel is used up", 2000, || count(fuel) == 0);
        eventually("the flames die", 300, || count(FIRE) == 0);
        check("it gave heat", world.heat > heat);
    });
}

test("sand does not burn", || {
    rect(100, 100, 139, 109, SAND);
    rect(100, 95, 139, 99, FIRE);
    eventually("the flames die", 300, || count(FIRE) == 0);
    check_eq("the sand is all there", count(SAND), 400);
});

test("magma sets light to a tree", || {
    scene("volcano");
    eventually("there are flames", 1000, || count(FIRE) > 0);
    eventually("and then steam from the pond", 1000, || count(STEAM) > 0);
});
