// Five balls on rods, the first drawn aside. Returns the balls, left to right.
let beam = add_box(0, 5.2, 6, 0.3, #{ fixed: true });
let balls = [];
for place in -2..=2 {
    let x = place * 1.005;
    let at = if place == -2 { #{ x: x - 2.4, y: 2.0 } } else { #{ x: x, y: 1.2 } };
    let ball = add_ball(at.x, at.y, 0.5, #{ bounce: 1, friction: 0, colour: "sky" });
    add_hinge(beam, ball, x, 5.2);
    balls.push(ball);
}
balls
