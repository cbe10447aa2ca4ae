//! Seeded property tests of values and spans.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tickwright_core::state::Field;
use tickwright_core::value::Key;
use tickwright_core::{Source, Value};

/// A value's recipe: a `Value` itself may hold objects, which strategies cannot share.
#[derive(Clone, Debug)]
enum Plain {
    Nil,
    Bool(bool),
    Int(i64),
    Float(f64),
    Str(String),
    List(Vec<Plain>),
    Map(Vec<(String, Plain)>),
}

impl From<Plain> for Value {
    fn from(plain: Plain) -> Self {
        match plain {
            Plain::Nil => Self::Nil,
            Plain::Bool(flag) => flag.into(),
            Plain::Int(number) => number.into(),
            Plain::Float(number) => number.into(),
            Plain::Str(text) => text.into(),
            Plain::List(items) => Self::List(items.into_iter().map(Self::from).collect()),
            Plain::Map(entries) => {
                Self::Map(entries.into_iter().map(|(key, it)| (Key::Str(key), it.into())).collect())
            }
        }
    }
}

/// Few and small, so that two values are often nearly alike.
fn plain() -> impl Strategy<Value = Plain> {
    let leaf = prop_oneof![
        Just(Plain::Nil),
        any::<bool>().prop_map(Plain::Bool),
        (0..2_i64).prop_map(Plain::Int),
        prop::sample::select(vec![0.3, 0.1 + 0.2, 1e-20]).prop_map(Plain::Float),
        "[1\", ]{0,2}".prop_map(Plain::Str),
    ];
    leaf.prop_recursive(3, 8, 3, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 1..3).prop_map(Plain::List),
            prop::collection::vec(("[a1]", inner), 1..3).prop_map(Plain::Map),
        ]
    })
}

fn hashed_bytes(value: &Value) -> Vec<u8> {
    let mut bytes = Vec::new();
    Field::Value(value.clone()).feed(&mut |more| bytes.extend(more));
    bytes
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 2000,
        ..ProptestConfig::default()
    })]

    #[test]
    fn values_print_and_hash_alike_only_if_equal(a in plain(), b in plain()) {
        let (a, b) = (Value::from(a), Value::from(b));
        prop_assert_eq!(a.to_string() == b.to_string(), a == b);
        prop_assert_eq!(hashed_bytes(&a) == hashed_bytes(&b), a == b);
    }

    #[test]
    fn a_value_survives_serde(value in plain()) {
        let value = Value::from(value);
        prop_assert_eq!(&Value::of(&value).unwrap().parse::<Value>().unwrap(), &value);
    }

    #[test]
    fn an_f32_comes_back_from_a_script_unchanged(bits in any::<u32>()) {
        let number = f32::from_bits(bits);
        prop_assume!(!number.is_nan());
        prop_assert_eq!(Value::from(number).parse::<f32>().unwrap(), number);
    }

    #[test]
    fn any_bytes_make_a_whole_span(text in "[aé世\t\r\n\u{feff}]{0,400}", start in 0..900_usize, length in 0..900_usize) {
        let source = Source::new("t.lua", text);
        let span = source.span(start..start + length);
        let line = source.text().split('\n').nth(span.line as usize - 1).unwrap();
        let from_column: String = line.chars().skip(span.column as usize - 1).collect();
        let underlined = span.excerpt.get(span.range.clone()).unwrap();
        prop_assert!(from_column.starts_with(underlined.split('\n').next().unwrap()));
    }
}
