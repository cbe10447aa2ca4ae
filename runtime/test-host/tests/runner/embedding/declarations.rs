//! What a host declares, as scripts meet it.

use super::{command, fails, passes};
use crate::support::{Project, Ran};

const OTTER: &str = "let otter = admit(#{ name: \"otter\", diet: \"fish\" });\n";

#[test]
fn ordinary_closures_are_script_functions() {
    passes(
        "zoo",
        r#"check_eq("a closure keeps what it captured", [visit(), visit(3)], [1, 4]);
        check_eq("forms go by the number of arguments", [area(3), area(3, 4)], [9, 12]);
        ticks(5);
        move_to("Bern");
        check_eq("a maker replaces the world", [zoo.city, tick_count()], ["Bern", 0]);
        zoo.pens = 7;
        check_eq("a property can be set", zoo.pens, 7);"#,
    );
}

#[test]
fn a_host_function_leaves_rhai_methods_of_its_name_alone() {
    let script = r#"let list = [1];
        list.push(2);
        check_eq("the list's", [list, list.len()], [[1, 2], 2]);
        check_eq("the host's", [push(1, 2), len()], [3, 2]);"#;
    let project = Project::new(&[("suites/t_a.rhai", script)]);
    Ran::of(&mut command(&project, "zoo")).ends("2 passed, 0 failed");
}

#[test]
fn a_host_can_compile_modules_in() {
    let project = Project::new(&[
        ("suites/t_a.lua", r#"check_eq("city", require("tour").city(), "Basel")"#),
        ("suites/t_b.rhai", r#"import "tour" as tour; check_eq("city", tour::city(), "Basel");"#),
    ]);
    Ran::of(&mut command(&project, "zoo")).ends("2 passed, 0 failed");
}

#[test]
fn serde_structs_are_options_and_results() {
    passes(
        "zoo",
        r#"new_world(#{ seed: 3, pens: 5 });
        check_eq("given and default options", [zoo.pens, zoo.city], [5, "Basel"]);
        let otter = admit(#{ name: "otter", diet: "fish" });
        let card = #{ name: "yak", diet: "hay", weight: 310.7, friends: [otter] };
        check_eq("a struct comes back as it went", describe(admit(card)), card);
        check_eq("a missing field is nil", describe(otter).weight, ());"#,
    );
}

#[test]
fn a_struct_refuses_what_its_type_does_not_have() {
    fails("zoo", "new_world(#{ ‸pnes: 5 });", &["`pnes`", "did you mean `pens`?"]);
    fails("zoo", "new_world(#{ ‸pens: 300 });", &["pens", "300"]);
    fails("zoo", r#"admit(‸#{ name: "yak" });"#, &["`diet`"]);
    fails("zoo", r#"admit(#{ name: "yak", ‸diet: "hey" });"#, &["did you mean `hay`?"]);
    fails("zoo", r#"area(2, ‸"2");"#, &["`h`"]);
    fails("zoo", "area(‸2.5);", &["`side`", "2.5"]);
}

#[test]
fn a_hosts_errors_land_on_the_callers_span() {
    fails("zoo", "ticks(1);\n  ‸close();", &["the zoo never closes"]);
    fails("zoo", r#"‸ticket("x");"#, &["the ticket cannot be read", "caused by: invalid digit"]);
    fails("zoo", "‸feed();", &["the hay is wet"]);
    let full = r#"new_world(#{ pens: 0 }); admit(‸#{ name: "yak", diet: "hay" });"#;
    fails("zoo", full, &["every pen is taken", "help: build one"]);
    fails("zoo", "ticks(1);\nzoo.‸pens = 1;", &["pens are never pulled down"]);
    passes("zoo", r#"check_error("it can be expected", || { close() }, "never closes");"#);
}

#[test]
fn handles_are_typed() {
    fails("zoo", "describe(‸keeper());", &["animal", "<keeper 1>"]);
    fails("zoo", &format!("{OTTER}describe(‸1);"), &["animal"]);
    let unequal = r#"check("one id, two kinds", otter != keeper());"#;
    passes("zoo", &[OTTER, unequal].concat());
}

#[test]
fn a_stale_handle_is_an_error() {
    fails("zoo", &format!("{OTTER}set_free(otter); describe(‸otter);"), &["it has been removed"]);
    let namesake = r#"new_world(); admit(#{ name: "yak", diet: "hay" }); describe(‸otter);"#;
    fails("zoo", &[OTTER, namesake].concat(), &["it is from another world"]);
    let nested = r#"set_free(otter); admit(‸#{ name: "yak", diet: "hay", friends: [otter] });"#;
    fails("zoo", &[OTTER, nested].concat(), &["it has been removed"]);
}

#[test]
fn an_f32_reads_as_it_is_written() {
    passes(
        "zoo",
        r#"check("a property and a constant", zoo.reading == 0.1 && SHARE == 0.1);
        zoo.reading = 0.3;
        check_eq("there and back", zoo.reading, 0.3);
        check_eq("in a dump", dump(), "animals = {}\nreading = 0.3\nplane = 1x1 grid\n  0.1");"#,
    );
    fails("zoo", "zoo.‸reading = 1e39;", &["within ±3.4e38"]);
}

#[test]
fn every_nan_hashes_alike_and_so_do_both_zeros() {
    passes(
        "zoo",
        r#"fn hash_of(bits) { set_bits(bits); return state_hash(); }
        check_eq("another sign", hash_of(0xffc00000), hash_of(0x7fc00000));
        check_eq("another payload", hash_of(0x7f800001), hash_of(0x7fc00000));
        check_eq("minus zero", hash_of(0x80000000), hash_of(0));
        check("NaN is not zero", hash_of(0x7fc00000) != hash_of(0));
        check("nor is the least float", hash_of(1) != hash_of(0));"#,
    );
}

#[test]
fn a_taken_or_reserved_name_stops_the_host() {
    let project = Project::new(&[("suites/t_a.lua", "check('it runs', true)")]);
    for (declaration, complaint) in [
        ("function abort()", "`abort`: the name is taken"),
        ("constant abort", "`abort`: the name is taken"),
        ("function check()", "`check`: the name is taken"),
        ("property ticks.left", "`ticks`: the name is taken"),
        ("shot_option zoom", "`zoom`: the name is taken"),
        ("function spawn()", "`spawn`: Rhai reserves"),
        ("function end()", "`end`: Lua reserves"),
        ("property world.default", "`default`: Rhai reserves"),
        ("constant pairs", "`pairs`: Lua or Rhai reserves"),
        ("constant 2fast", "starts with a letter"),
        ("property speed", "write `owner.name`"),
        ("function add(a, b)", "`add(a, b)`"),
    ] {
        Ran::of(&mut command(&project, declaration)).exits(2).complains(complaint).omits("passed");
    }
}
