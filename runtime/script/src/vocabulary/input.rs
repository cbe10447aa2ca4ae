//! The player's hands. What they do is taken at the next tick.

use tickwright_core::registry::Named;
use tickwright_core::{Diagnostic, Input, Point, Unsupported, Value};

use super::{Effect, Vocabulary};
use crate::{Outcome, Session};

pub(super) fn declare(words: &mut Vocabulary) {
    let first = words.words.len();
    words.add(
        "press(input)",
        "Puts a button down. One that is released again before the next tick still counts once.",
        |session: &Session, input: String| button(session, &input, Input::press),
    );
    words.add("release(input)", "Lets a button go.", |session: &Session, input: String| {
        button(session, &input, Input::release)
    });
    words.add("hold(input, n)", "Presses a button, runs `n` ticks and releases it.", hold);
    words.add("axis(input, v)", "Moves an axis to a position from -1 to 1.", axis);
    words.add("pointer(x, y)", "Moves the pointer to a place in the world.", pointer);
    words.words[first..].iter_mut().for_each(|word| word.effect = Effect::Plays);
}

fn check_declared(session: &Session, kind: &str, name: &str, declared: &[Named]) -> Outcome<()> {
    if !session.runtime().host().takes_input() {
        return Err(Diagnostic::from(Unsupported::INPUT).into());
    }
    if declared.iter().any(|input| input.name == name) {
        return Ok(());
    }
    Err(Diagnostic::unknown(kind, name, declared.iter().map(|input| input.name))
        .blame("input")
        .into())
}

fn button(session: &Session, name: &str, act: fn(&mut Input, &str)) -> Outcome<()> {
    check_declared(session, "input", name, &session.runtime().host().buttons)?;
    session.with_input(|input| act(input, name))
}

fn hold(session: &Session, name: String, n: u64) -> Outcome<()> {
    button(session, &name, Input::press)?;
    session.tick(n)?;
    button(session, &name, Input::release)
}

fn axis(session: &Session, name: String, position: f64) -> Outcome<()> {
    check_declared(session, "axis", &name, &session.runtime().host().axes)?;
    if position.abs() > 1.0 {
        return Err(Value::from(position).mismatch("a number from -1 to 1").blame("1").into());
    }
    session.with_input(|input| input.set_axis(&name, position))
}

fn pointer(session: &Session, x: f64, y: f64) -> Outcome<()> {
    if session.runtime().host().pointer.is_none() {
        let error = Diagnostic::new("this host has no pointer");
        return Err(error.help("declare it with `api.pointer`, and read it in `fn input`").into());
    }
    if let Some(index) = [x, y].iter().position(|it| it.is_infinite()) {
        return Err(Value::from([x, y][index])
            .mismatch("a finite number")
            .blame(index.to_string())
            .into());
    }
    session.with_input(|input| input.set_pointer(Point { x, y }))
}
