//! Seeded property tests.

use libtest_mimic::Trial;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use tickwright_core::{Event, Registry, Value};
use tickwright_script::{Language, Project, Runtime, Session, Settings, Snapshot};

use crate::tank::Tank;
use crate::translate::to_lua;

pub fn trials() -> Vec<Trial> {
    fn trial<S: Strategy + 'static>(name: &str, inputs: fn() -> S, holds: fn(S::Value)) -> Trial {
        Trial::test(format!("properties::{name}"), move || {
            let config = Config {
                rng_seed: RngSeed::Fixed(1),
                failure_persistence: None,
                ..Config::default()
            };
            let outcome = TestRunner::new(config).run(&inputs(), |input| {
                holds(input);
                Ok(())
            });
            outcome.map_err(|error| error.to_string().into())
        })
    }
    vec![
        trial("the rewrite changes nothing that a script does", condition, rewrite_changes_nothing),
        trial(
            "a failure shows exactly the operands evaluated",
            condition,
            evaluated_operands_are_shown,
        ),
        trial("any text is an error or a result, never a crash", token_soup, text_never_crashes),
        trial("next walks each key once, whatever is removed", edits, next_walks_each_key_once),
        trial("a damaged saved world is refused", any::<(usize, u8)>, damage_is_refused),
    ]
}

fn evaluate(language: Language, code: &str) -> (Result<Value, String>, Vec<Event>) {
    let (sink, events) = std::sync::mpsc::channel();
    let runtime = Runtime::new(Registry::of::<Tank>().unwrap()).unwrap();
    let sink = Box::new(move |event| sink.send(event).unwrap());
    let session = Session::new(&runtime, Project::here(), Settings::default(), sink);
    let value = session.run_code(language, code).map_err(|stop| stop.into_diagnostic().message);
    (value, events.try_iter().collect())
}

/// Conditions over `n(x)` and `b(x)`, which print their argument and give it back.
fn condition() -> impl Strategy<Value = String> {
    let number = prop_oneof![
        (0..4).prop_map(|n| format!("n({n})")),
        (0..4).prop_map(|n| format!("n( {n} )")),
        (0..4).prop_map(|n| format!("{n}")),
    ];
    let operator = prop::sample::select(vec!["<", "<=", "==", "!=", ">\n", " >= "]);
    let leaf = prop_oneof![
        (number.clone(), operator, number).prop_map(|(a, op, b)| format!("{a}{op}{b}")),
        any::<bool>().prop_map(|flag| format!("b({flag})")),
        any::<bool>().prop_map(|flag| format!("!b({flag})")),
    ];
    leaf.prop_recursive(4, 24, 2, |inner| {
        prop_oneof![
            (inner.clone(), inner.clone()).prop_map(|(a, b)| format!("{a} && {b}")),
            (inner.clone(), inner.clone()).prop_map(|(a, b)| format!("{a} // ) \"é\"\n || {b}")),
            inner.clone().prop_map(|a| format!("({a})")),
            inner.prop_map(|a| format!("!({a})")),
        ]
    })
}

fn in_both_languages(rhai: &str) -> [(Result<Value, String>, Vec<Event>); 2] {
    let rhai = format!("fn n(x) {{ print(x); return x; }} fn b(x) {{ return n(x); }}\n{rhai}");
    [evaluate(Language::Lua, &to_lua(&rhai)), evaluate(Language::Rhai, &rhai)]
}

fn printed(events: &[Event]) -> Vec<&str> {
    events
        .iter()
        .filter_map(|it| if let Event::Output(text) = it { Some(text.trim_end()) } else { None })
        .collect()
}

fn rewrite_changes_nothing(condition: String) {
    let checked = in_both_languages(&format!("return check(\"it\", {condition});"));
    let plain = in_both_languages(&format!("return {condition};"));
    for (checked, plain) in checked.iter().zip(&plain) {
        assert!(plain.0.is_ok(), "{plain:?}");
        assert_eq!((&checked.0, printed(&checked.1)), (&plain.0, printed(&plain.1)));
    }
}

fn evaluated_operands_are_shown(condition: String) {
    for (_, events) in in_both_languages(&format!("check(\"it\", ({condition}) && false);")) {
        let Some(Event::Failure(failure)) = events.last() else { panic!("{events:?}") };
        let labels = &failure.diagnostic.labels[1..];
        let calls = labels.iter().filter(|label| label.span.text().contains(['n', 'b']));
        let shown: Vec<_> = calls.map(|label| label.message.as_str()).collect();
        assert_eq!(shown, printed(&events), "{labels:#?}");
    }
}

fn token_soup() -> impl Strategy<Value = String> {
    let pieces = "check( run( eventually( ( ) ) [ ] { } #{ [[ ]] [=[ \" \"a\" ' ` ${ \\ , , . .. : :: ; -- // /* */ \
        #! #\" \n é 世 1 1.5 x litres() == < ! not and && || |x| function() fn end if then return let local = in";
    let pieces: Vec<_> = pieces.split(' ').collect();
    prop::collection::vec(prop::sample::select(pieces), 0..14).prop_map(|pieces| pieces.join(" "))
}

fn text_never_crashes(text: String) {
    for language in Language::ALL {
        for code in [text.clone(), text.replace(' ', ""), format!("check(\"it\", {text})")] {
            let (value, _) = evaluate(language, &code);
            assert!(!value.is_err_and(|message| message.contains("panicked")), "{code}");
        }
    }
}

fn edits() -> impl Strategy<Value = Vec<(u8, u8)>> {
    prop::collection::vec((0..5_u8, any::<u8>()), 1..12)
}

fn next_walks_each_key_once(edits: Vec<(u8, u8)>) {
    let steps: String = edits.iter().map(|(kind, n)| format!("step({kind}, {n}) ")).collect();
    let script = r#"
        local t = {}
        local function step(kind, n)
          if kind == 0 then for i = n, 2 * n do t["k" .. i] = true end end
          if kind == 1 then for i = 1, n do t[-i] = true end end
          if kind == 2 then for _ = 1, n do local key = next(t); if key then t[key] = nil end end end
          local expected, seen = 0, {}
          for _ in pairs(t) do expected = expected + 1 end
          if n % 3 == 0 then return assert((next(t) == nil) == (expected == 0)) end
          for key in next, t do
            assert(not seen[key], "seen twice")
            seen[key], expected = true, expected - 1
            if kind >= 3 and expected % (kind - 1) == 0 then t[key] = nil end
            if kind == 4 then next(t) end
          end
          assert(expected == 0, "missed a key")
        end
    "#;
    assert_eq!(
        evaluate(Language::Lua, &format!("{script} {steps} return true")).0,
        Ok(true.into())
    );
}

fn damage_is_refused((place, change): (usize, u8)) {
    let snapshot = evaluate(Language::Lua, "fill(9) return snapshot()").0;
    let mut file = snapshot.unwrap().downcast::<Snapshot>().unwrap().to_file();
    assert!(Snapshot::from_file(&file).is_ok());
    let place = place % file.len();
    assert_eq!(Snapshot::from_file(&file[..place]).unwrap_err(), "is cut off");
    file[place] ^= change | 1;
    assert!(Snapshot::from_file(&file).is_err());
}
