//! The types of the parameters that are checked by hand, because what they take depends on the host
//! or on another argument. The reference fills in the named ones.

use tickwright_core::value::Type;

use super::Vocabulary;

/// A parameter's name, the functions that have it, and its type.
type Shape = (&'static str, &'static [&'static str], fn() -> Type);

const PRESET: Type = Type::Choice("TolerancePreset", &["exact", "gpu", "blur"]);

const SHAPES: [Shape; 6] = [
    ("options", &["shot", "action"], || Type::Named("ShotOptions".into())),
    ("options", &["new_world"], || Type::Named("WorldOptions".into())),
    ("input", &["press", "release", "hold"], || Type::Named("Button".into())),
    ("input", &["axis"], || Type::Named("Axis".into())),
    ("tolerance", &["check_image"], || Type::Either(vec![PRESET, Type::Named("Tolerance".into())])),
    ("tolerance", &["golden"], || {
        Type::Either(vec![PRESET, Type::Named("Tolerance".into()), Type::Number])
    }),
];

pub(super) fn refine(words: &mut Vocabulary) {
    for (signature, _) in words.words.iter_mut().flat_map(|word| &mut word.function.forms) {
        for (name, _, ty) in SHAPES.iter().filter(|shape| shape.1.contains(&signature.name)) {
            let parameter = signature.parameters.iter_mut().find(|it| it.name == *name);
            parameter.expect("the function has the parameter that it is listed for").ty = *ty;
        }
    }
}
