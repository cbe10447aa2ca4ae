//! Checks. A failed one is recorded and the script goes on.

use tickwright_core::value::Type;
use tickwright_core::{Diagnostic, Value};

use super::Vocabulary;
use super::declare::{Argument, Crossing};
use crate::diff::differences;
use crate::session::{Callback, Mismatch};
use crate::{Outcome, Session, Stop};

pub(super) fn declare(words: &mut Vocabulary) {
    words.add(
        "check(name, ok, detail?)",
        "Passes if `ok` is true; fails if it is false or nil, and the suite goes on. Any other \
         `ok` is an error. Returns whether it passed.",
        check,
    );
    words.add(
        "check_eq(name, got, want)",
        "Passes if the two are deeply equal; 1 equals 1.0. A failure shows only the paths or \
         lines that differ.",
        |session: &Session, name: String, got: Value, want: Value| {
            compare(session, &name, &got, &want, None)
        },
    );
    words.add(
        "check_near(name, got, want, within)",
        "Passes if two numbers, or the numbers in two tables, are at most `within` apart.",
        check_near,
    );
    words.add(
        "check_error(name, body, text?)",
        "Passes if the function raises an error, with the literal `text` in its message.",
        check_error,
    );
    words.add(
        "eventually(name, limit, condition)",
        "Ticks until the function returns true, and returns the ticks used. Fails and returns \
         nil after `limit` ticks, or if it is true before the first.",
        eventually,
    );
    words.add(
        "always(name, n, condition)",
        "Passes if the function returns true after each of `n` ticks. Stops at the first that \
         it does not.",
        always,
    );
}

/// True, or else false or nil.
struct Verdict(Option<bool>);

impl Crossing for Verdict {
    fn ty() -> Type {
        Type::Optional(Box::new(Type::Bool))
    }
}

impl Argument for Verdict {
    fn take(value: &mut Value) -> Result<Self, Diagnostic> {
        match value {
            Value::Bool(holds) => Ok(Self(Some(*holds))),
            Value::Nil => Ok(Self(None)),
            other => Err(other
                .mismatch("true, false or nil")
                .help("compare it with something, or it could pass by accident")),
        }
    }
}

impl Verdict {
    fn of(condition: &Callback, session: &Session) -> Outcome<Self> {
        Self::take(&mut condition.call(session)?)
            .map_err(|error| error.about("the function gave no verdict").blame("condition").into())
    }

    fn holds(&self) -> bool {
        self.0 == Some(true)
    }

    fn mismatch(&self, parameter: usize) -> Mismatch {
        Mismatch::default().condition(parameter, self.0.into())
    }
}

fn check(session: &Session, name: String, ok: Verdict, detail: Option<Value>) -> Outcome<bool> {
    if ok.holds() {
        return session.pass(&name, detail.as_ref());
    }
    session.fail(&name, Mismatch { detail, ..ok.mismatch(1) })
}

fn compare(
    session: &Session,
    name: &str,
    got: &Value,
    want: &Value,
    within: Option<f64>,
) -> Outcome<bool> {
    if got == want {
        return session.pass(name, None);
    }
    match differences(got, want, within, session.first_index()) {
        None => session.pass(name, None),
        Some(notes) => {
            let mismatch = Mismatch { notes, ..Mismatch::default() };
            session.fail(name, mismatch.value(1, "got", got).value(2, "want", want))
        }
    }
}

fn check_near(
    session: &Session,
    name: String,
    got: Value,
    mut want: Value,
    within: f64,
) -> Outcome<bool> {
    if !(0.0..f64::INFINITY).contains(&within) {
        return Err(Value::from(within).mismatch("a finite distance, 0 or more").blame("3").into());
    }
    let mut has_number = false;
    want.try_visit(&mut |part| {
        has_number |= part.as_f64().is_some();
        part.as_f64().map_or(Ok(()), |_| part.parse::<f64>().map(drop))
    })
    .map_err(|error| error.blame("2"))?;
    if !has_number {
        return Err(want.mismatch("a number, or a table that holds some").blame("2").into());
    }
    compare(session, &name, &got, &want, Some(within))
}

fn check_error(
    session: &Session,
    name: String,
    body: Callback,
    text: Option<String>,
) -> Outcome<bool> {
    let mismatch = match body.run(session) {
        Ok(()) => Mismatch::default().at(1, "this raised no error"),
        Err(Stop::Error(error)) => match text {
            Some(text) if !error.message.contains(&text) => Mismatch::default()
                .at(2, "this is not in the message")
                .note(format!("the error was: {}", error.message)),
            _ => return session.pass(&name, None),
        },
        Err(stop) => return Err(stop),
    };
    session.fail(&name, mismatch)
}

fn at_least_one(ticks: u64) -> Outcome<()> {
    if ticks == 0 {
        return Err(Value::Int(0).mismatch("1 tick or more").blame("1").into());
    }
    Ok(())
}

fn eventually(
    session: &Session,
    name: String,
    limit: u64,
    condition: Callback,
) -> Outcome<Option<i64>> {
    at_least_one(limit)?;
    let mut verdict = Verdict::of(&condition, session)?;
    let mismatch = if verdict.holds() {
        verdict
            .mismatch(2)
            .note("it was true before the first tick, so waiting for it proves nothing")
            .help("use `check` for what is true already, or `always` for what stays true")
    } else {
        for used in 1..=limit {
            session.tick(1)?;
            verdict = Verdict::of(&condition, session)?;
            if verdict.holds() {
                return session.pass(&name, None).map(|_| Some(used as i64));
            }
        }
        verdict.mismatch(2).note(format!("still not true after {limit} ticks"))
    };
    session.fail(&name, mismatch).map(|_| None)
}

fn always(session: &Session, name: String, n: u64, condition: Callback) -> Outcome<bool> {
    at_least_one(n)?;
    for passed in 1..=n {
        session.tick(1)?;
        let verdict = Verdict::of(&condition, session)?;
        if !verdict.holds() {
            let note = format!("not true after {passed} of {n} ticks");
            return session.fail(&name, verdict.mismatch(2).note(note));
        }
    }
    session.pass(&name, None)
}
