use proptest::prelude::*;
use tickwright_core::event::Attachment;
use tickwright_core::{Source, Span};

use super::*;

fn span(source: &Source, text: &str) -> Span {
    let start = source.text().rfind(text).unwrap();
    source.span(start..start + text.len())
}

#[track_caller]
fn assert_drawn(diagnostic: &Diagnostic, expected: &str) {
    let drawn = plain(&error(diagnostic));
    assert!(drawn == expected.trim_start(), "drawn:\n{drawn}");
}

#[test]
fn a_failed_check_shows_its_operand_its_moment_and_its_command() {
    let check = r#"check("a belt delivers", count(SAND, 72, 60) > 120)"#;
    let source = Source::new("suites/t_belts.lua", "\n".repeat(6) + check);
    let diagnostic = Diagnostic::new("a belt delivers")
        .label(span(&source, "count(SAND, 72, 60) > 120"), "")
        .label(span(&source, "count(SAND, 72, 60)"), "97");
    let picture = Attachment { role: Role::Picture, path: "runs/t_belts/failure-1.png".into() };
    let failed = Failure {
        case: "a belt delivers".into(),
        kind: FailureKind::Check,
        diagnostic,
        tick: Some(400),
        seed: 0,
        files: vec![picture],
        repeat_arguments: Vec::new(),
    };
    let drawn = plain(&failure(&failed, Some("runtime suites/t_belts.lua")));
    let expected = r#"FAIL a belt delivers
   ╭─[ suites/t_belts.lua:7:26 ]
 7 │ check("a belt delivers", count(SAND, 72, 60) > 120)
   │                          ─────────┬─────────
   │                                   ╰── 97
   │ at tick 400, seed 0; picture in runs/t_belts/failure-1.png
   │ repeat: runtime suites/t_belts.lua
   ╰─
"#;
    assert!(drawn == expected, "drawn:\n{drawn}");
}

#[test]
fn marks_line_up_after_tabs_wide_text_and_control_codes() {
    let source = Source::new("t.lua", "\tf('砂\x0c\u{2028}\x1b[2J', aaa, bbb)");
    let diagnostic = Diagnostic::new("no\x1b[2J")
        .label(span(&source, "aaa"), "1")
        .label(span(&source, "bbb"), "two\nlines");
    let expected = "
error: no␛[2J
   ╭─[ t.lua:1:15 ]
 1 │     f('砂␌�␛[2J', aaa, bbb)
   │                   ─┬─  ─┬─
   │                    │    ╰── two␊lines
   │                    ╰── 1
   ╰─
";
    assert_drawn(&diagnostic, expected);
}

#[test]
fn a_span_over_several_lines_and_its_caller_each_have_their_place() {
    let helper = Source::new("rig.lua", "check(\n  a and\n    b)");
    let suite = Source::new("t.lua", "\n".repeat(11) + "rig()");
    let diagnostic = Diagnostic::new("no")
        .label(span(&helper, "a and\n    b"), "")
        .label(span(&helper, "b"), "nil")
        .label(span(&suite, "rig"), "called from here")
        .note("got  ..s\nwant .s.\n      ^^")
        .help("look\nagain");
    let expected = "
error: no
    ╭─[ rig.lua:2:3 ]
  2 │   a and
    │   ─────
  3 │     b)
    │     ┬
    │     ╰── nil
    ├─[ t.lua:12:1 ]
 12 │ rig()
    │ ─┬─
    │  ╰── called from here
    │ got  ..s
    │ want .s.
    │       ^^
    │ help: look
    │       again
    ╰─
";
    assert_drawn(&diagnostic, expected);
}

#[test]
fn an_empty_span_points_past_the_end_of_the_line() {
    let diagnostic = Diagnostic::new("no").label(Source::new("t.lua", "x =").span(3..3), "");
    assert_drawn(&diagnostic, "error: no\n   ╭─[ t.lua:1:4 ]\n 1 │ x =\n   │    ─\n   ╰─\n");
}

#[test]
fn a_clipped_line_keeps_its_true_column() {
    let source = Source::new("t.lua", "é".repeat(5000) + " oops");
    let drawn = plain(&error(&Diagnostic::new("no").label(span(&source, "oops"), "")));
    let rows: Vec<&str> = drawn.lines().collect();
    assert_eq!(rows[1], "   ╭─[ t.lua:1:5002 ]");
    assert!(rows[2].starts_with(" 1 │ …é") && rows[2].ends_with(" oops"), "{drawn}");
    assert_eq!(rows[2].chars().count(), rows[3].chars().count());
}

#[test]
fn the_middle_of_a_long_span_is_left_out() {
    let source = Source::new("t.lua", "row\n".repeat(50));
    let drawn = plain(&error(&Diagnostic::new("no").label(source.span(0..200), "")));
    assert_eq!((drawn.matches("row").count(), drawn.matches('┆').count()), (6, 1), "{drawn}");
    assert!(drawn.contains(" 50 │ row"), "{drawn}");
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_span_of_any_text_shows_its_place_and_its_message(
        text in "[ab \t\n砂é\u{301}\x0b\x0c\u{85}\u{2028}\x1b│]{1,30}x",
        spans in prop::collection::vec((0..60usize, 0..20usize), 1..4),
    ) {
        let source = Source::new("t.lua", text);
        let label = |all: Diagnostic, (index, (start, length)): (usize, &(usize, usize))| {
            all.label(source.span(*start..start + length), format!("value {index}"))
        };
        let diagnostic = spans.iter().enumerate().fold(Diagnostic::new("no"), label);
        let drawn = plain(&error(&diagnostic));
        let place = format!("╭─[ {} ]", diagnostic.labels[0].span);
        prop_assert!(drawn.contains(&place), "{}", drawn);
        for label in diagnostic.labels.iter().filter(|label| !label.span.excerpt.is_empty()) {
            prop_assert!(drawn.contains(&label.message), "{}", drawn);
        }
        prop_assert!(drawn.chars().all(|it| it == '\n' || text::stand_in(it).is_none()));
    }

    #[test]
    fn a_span_that_makes_no_sense_is_still_drawn(
        excerpt in "[a砂\n ]{0,8}",
        (start, end, line, column) in (0..30usize, 0..30usize, any::<u32>(), any::<u32>()),
    ) {
        let span = Span { path: "t.lua".into(), line, column, excerpt, range: start..end };
        prop_assert!(error(&Diagnostic::new("no").label(span, "here")).contains("t.lua:"));
    }
}
