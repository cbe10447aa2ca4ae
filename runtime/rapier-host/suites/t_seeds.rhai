// The seed decides the rubble, and nothing else does.

fn poured(seed) {
    new_world(#{ seed: seed });
    scene("hopper");
    ticks(120);
    state_hash(["bodies"])
}

let first = poured(1);
check("another seed gives another heap", poured(2) != first);
check_eq("the same seed gives the same heap", poured(1), first);
// The engine promises the same bits on every processor that follows IEEE 754.
golden("hash", first);
golden("heap", shot(#{ viewport: "240x180" }));
