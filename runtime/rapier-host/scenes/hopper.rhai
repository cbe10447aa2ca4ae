// Rubble, drawn from the seed, pours through a funnel onto a paddle. Returns the rubble.
add_box(-3.3, 6, 5.5, 0.3, #{ fixed: true, angle: -0.6 });
add_box(3.3, 6, 5.5, 0.3, #{ fixed: true, angle: 0.6 });
add_box(-7, 1.5, 0.3, 3, #{ fixed: true });
add_box(7, 1.5, 0.3, 3, #{ fixed: true });
let paddle = add_box(0, 2.4, 3, 0.25, #{ density: 20, colour: "mint" });
add_hinge(world.floor, paddle, 0, 2.4, 2);
add_rubble(0, 8, 15, 10)
