use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::Replay;
use super::literal::quoted;
use super::shrink::{Tape, shrink};
use crate::Language;

const RANGE: (i64, i64) = (-1000, 1000);

/// What the shrinker makes of a list for which `fails` holds.
fn shrunk(choices: Vec<i64>, fails: impl Fn(&[i64]) -> bool) -> Vec<i64> {
    let tape =
        |choices: Vec<i64>| Tape { ranges: vec![RANGE; choices.len()], choices, steps: Vec::new() };
    let mut best = tape(choices);
    let Ok(()) = shrink::<std::convert::Infallible>(best.clone(), &mut |choices| {
        let tried = tape(choices.iter().map(|&it| it.clamp(RANGE.0, RANGE.1)).collect());
        Ok((fails(&tried.choices) && tried.is_simpler(&best)).then(|| {
            best = tried;
            best.clone()
        }))
    });
    best.choices
}

fn lists() -> impl Strategy<Value = Vec<i64>> {
    prop::collection::vec(RANGE.0..=RANGE.1, 3..120)
}

proptest! {
    #![proptest_config(Config {
        cases: 64,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn only_the_draws_that_matter_are_left(choices in lists(), picks in any::<[prop::sample::Index; 3]>()) {
        let places = std::collections::BTreeSet::from(picks.map(|it| it.index(choices.len())));
        let needed: Vec<i64> = places.iter().map(|&at| choices[at]).filter(|&it| it != 0).collect();
        let has_them = |choices: &[i64]| {
            let mut rest = choices.iter();
            needed.iter().all(|wanted| rest.any(|it| it == wanted))
        };
        prop_assert_eq!(shrunk(choices, has_them), needed);
    }

    #[test]
    fn a_sum_is_gathered_into_the_fewest_draws(mut choices in lists(), limit in 1..2000_i64) {
        choices.iter_mut().for_each(|it| *it = it.abs());
        choices.extend([RANGE.1; 2]);
        let least = if limit > RANGE.1 { vec![limit - RANGE.1, RANGE.1] } else { vec![limit] };
        prop_assert_eq!(shrunk(choices, |it| it.iter().sum::<i64>() >= limit), least);
    }

    #[test]
    fn any_text_is_read_back_from_one_line(text in r#"(?s)(.|["'\\\r\n\x00-\x1f`$\{\]0-9])*"#) {
        let [lua, rhai] = Language::ALL.map(|language| quoted(&text, language));
        prop_assert!(![&lua, &rhai].iter().any(|it| it.contains(char::is_control)));
        prop_assert_eq!(&mlua::Lua::new().load(lua).eval::<String>().unwrap(), &text);
        prop_assert_eq!(&rhai::Engine::new_raw().eval::<String>(&rhai).unwrap(), &text);
    }

    #[test]
    fn a_replay_is_read_back(
        case in "[a#=/,0-9 -]{0,8}",
        run in 1..u64::MAX,
        choices in prop::collection::vec(any::<i64>(), 0..5),
        lengths in prop::collection::vec(0..3_usize, 0..4),
    ) {
        let left_out = (1..).zip(lengths).map(|(at, more)| at * 5..=at * 5 + more).collect();
        let replay = Replay { case, run, choices: Some(choices), left_out };
        prop_assert_eq!(replay.to_string().parse(), Ok(replay));
    }
}
