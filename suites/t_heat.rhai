// Heat conducts, travels with what it is in, and is never made or lost without fire.
import "rigs" as rigs;

test("metal conducts better than clay", || {
    rect(20, 99, 79, 99, METAL);
    rect(120, 99, 179, 99, CLAY);
    rect(0, 100, 239, 100, WOOD);
    set_temp(20, 99, 29, 99, 280);
    set_temp(120, 99, 129, 99, 280);
    ticks(30);
    check("warmth gets further along the metal", temp(34, 99) > temp(134, 99) + 5);
});

test("a hot grain takes its heat along", || {
    put(120, 10, SAND);
    set_temp(120, 10, 120, 10, 500);
    ticks(20);
    check("the grain is still hot", temp(120, 30) > 400);
    check("the air that it left is not", temp(120, 10) < 30);
});

test("heat is conserved exactly", || {
    rect(60, 80, 179, 99, WATER);
    rect(100, 30, 139, 49, MAGMA);
    rect(20, 60, 39, 79, ICE);
    let heat = world.heat;
    always("the total never changes", 300, || world.heat == heat);
    check("although water has boiled and magma has set", count(STEAM) > 0 && count(BASALT) > 0);
});

test("a warm spot evens out and sleeps", || {
    set_temp(118, 128, 121, 131, 200);
    rigs::settle(3000);
    check("it is little warmer than the rest", max_temp(0, 0, 239, 159) < 30);
});

test("water boils, and the steam rises and rains", || {
    rigs::tank(110, 80, 129, 98);
    rect(110, 94, 129, 98, WATER);
    set_temp(110, 94, 129, 98, 130);
    ticks(1);
    check("it boils", count(STEAM) > 90);
    eventually("the steam rises", 60, || count(STEAM, 0, 0, 239, 79) > 20);
    eventually("all of it condenses", 1000, || count(WATER) == 100);
});

test("water freezes, and ice melts", || {
    rect(100, 100, 119, 109, WATER);
    set_temp(100, 100, 119, 109, -10);
    ticks(1);
    check("it freezes", count(ICE) > 150);
    eventually("the warm ground melts it", 3000, || count(WATER) == 200);
});

test("magma sets to basalt under water", || {
    rect(100, 100, 139, 103, MAGMA);
    rect(100, 70, 139, 99, WATER);
    eventually("all of it sets", 1000, || count(MAGMA) == 0);
    check_eq("cell for cell", count(BASALT), 160);
});

test("ore smelts at 900 °C", || {
    rect(100, 100, 109, 109, ORE);
    set_temp(100, 100, 109, 109, 890);
    ticks(5);
    check_eq("not below that", count(METAL), 0);
    set_temp(95, 95, 114, 114, 910);
    ticks(1);
    check_eq("but all of it above", count(METAL), 100);
});
