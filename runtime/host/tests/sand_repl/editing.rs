//! The line editor, and pictures in each protocol.

use vt100::Color;

use crate::HOST;
use crate::terminal::{CTRL_C, LANGUAGES, Project, either};

#[test]
fn tab_completes_from_the_registry_and_from_variables() {
    for language in LANGUAGES {
        let project = Project::new(HOST);
        project.write("scenes/lagoon.lua", "");
        let mut terminal = project.open(&["repl", "--lang", language]);
        terminal.enter(either(
            language,
            "local rig = { depth = 1 } local img = shot()",
            "let rig = #{ depth: 1 }; let img = shot();",
        ));
        let table = either(language, "shot { ", "shot(#{ ");
        let is = either(language, " = ", ": ");
        for (typed, added) in [
            ("place_bl", "ock("),
            ("count(BAS", "ALT"),
            ("world.mo", "ney"),
            ("rig.d", "epth"),
            (either(language, "img:cr", "img.cr"), "op("),
            ("shot().wi", "dth"),
            ("press(\"vac", "uum"),
            ("scene(\"lag", "oon"),
            (&format!("{table}ther"), &format!("mal{is}")),
            (&format!("{table}look{is}\"sm"), "ooth"),
            (":und", "o"),
            (":help max_", "temp"),
        ] {
            let whole = format!("{language}> {typed}{added}");
            terminal.press(typed).press("\t").wait_until(&whole, |it| it.line() == whole);
            terminal.submit(CTRL_C).wait_for_prompt();
        }
    }
}

#[test]
fn code_is_coloured_and_the_parameters_to_come_are_hinted() {
    let project = Project::new(HOST);
    let mut terminal = project.open(&["repl"]);
    terminal.press("\x0cif x then rect(1, ").wait_for("rect(1, y0, x1, y1, m)");
    let colours = [5, 8, 15, 20].map(|column| terminal.screen().cell(0, column).unwrap().fgcolor());
    assert_eq!(colours, [Color::Idx(5), Color::Default, Color::Idx(6), Color::Idx(3)]);
}

#[test]
fn a_paste_may_mix_code_and_commands() {
    let project = Project::new(HOST);
    let mut terminal = project.open(&["repl"]);
    terminal.press("\x1b[200~ticks(10)\r:back 3\r:lang rhai\x1b[201~\r").wait_for("[7] rhai> ");
}

#[test]
fn each_protocol_gets_its_own_escape_code() {
    for (name, start) in [
        ("kitty", "\x1b_Ga=T,f=100"),
        ("iterm", "\x1b]1337;File=inline=1"),
        ("sixel", "\x1bP0;1q\"1;1;"),
    ] {
        let shown =
            Project::new(HOST).pipe(&["repl", "--graphics", name], ":show\n").exits(0).stdout;
        assert!(shown.starts_with(start), "{name}");
    }
}

#[test]
fn without_colour_the_world_is_drawn_in_shades() {
    let shown = Project::new(HOST).repl("lua", ":show { light = false }\n");
    let rows: Vec<_> = shown.lines().collect();
    assert!(
        shown.is_ascii()
            && !shown.contains('\x1b')
            && rows.len() > 10
            && rows.first() != rows.last(),
        "{shown}"
    );
}

#[test]
fn a_bare_name_switches_a_shot_option_on() {
    let shown = |options| Project::new(HOST).repl("lua", &format!(":show {options}"));
    assert_eq!(shown("thermal"), shown("{ thermal = true }"));
    assert_ne!(shown("thermal"), shown(""));
}
