//! Puts a divergence into words.

use tickwright_core::Diagnostic;
use tickwright_script::audit::sheet::Difference;
use tickwright_script::audit::{Moment, StepKind, Witness};

use super::Way;
use super::hunt::Divergence;
use crate::report::text::count;

const FIELDS_SHOWN: usize = 4;
const CLOCKS_SHOWN: usize = 3;
const VALUE_WIDTH: usize = 60;

pub fn explain(found: &Divergence, differences: &[Difference<'_>]) -> Diagnostic {
    let (plain, other) = (found.plain.as_ref().map(|it| &it.witness), &found.other.witness);
    let is_state = |it: &Witness| it.step.kind == StepKind::State;
    let mut error = if !differences.is_empty() || (is_state(other) && plain.is_none_or(is_state)) {
        of_state(found, differences)
    } else if other.is_hosts_answer || plain.is_some_and(|it| it.is_hosts_answer) {
        let help = format!("`state` may leave out what decides this; {}", found.way.suspects());
        of_deeds(found, "the host gives another answer from the same state").help(help)
    } else {
        of_script(found)
    };
    if !other.case.is_empty() {
        error = error.note(format!("this is in the test `{}`", other.case));
    }
    if plain.is_none() {
        error =
            error.note("no further run came out as the first one did, so its side is not known");
    } else if !found.repeats {
        error = error.note(
            "run alone, the suite did not differ again: the cause is rare, or is something that \
             other suites leave behind in the process",
        );
    }
    error
}

/// What the two runs are called, after a verb.
fn sides(way: &Way) -> [String; 2] {
    match way {
        Way::Again => ["in one run".to_owned(), "in another".to_owned()],
        Way::Against(_) => ["in this build".to_owned(), way.title()],
        _ => ["in a plain run".to_owned(), way.title()],
    }
}

/// A diagnostic at the place where a run was.
fn placed(message: String, witness: &Witness, says: &str) -> Diagnostic {
    let mut labels = witness.labels.clone();
    labels.iter_mut().take(1).for_each(|label| says.clone_into(&mut label.message));
    Diagnostic { labels, ..Diagnostic::new(message) }
}

fn of_state(found: &Divergence, differences: &[Difference<'_>]) -> Diagnostic {
    let other = &found.other.witness;
    let fields: Vec<String> = match differences {
        [] => other.fields.iter().map(|field| format!("`{field}`")).collect(),
        _ => differences.iter().map(|it| format!("`{}`", it.field)).collect(),
    };
    let subject = match &fields[..] {
        [] => "the state first differs".to_owned(),
        [field] => format!("{field} first differs"),
        [others @ .., last] => format!("{} and {last} first differ", others.join(", ")),
    };
    let tick = other.tick.unwrap_or(0);
    let says = match other.moment {
        _ if matches!(other.restored, Some((_, true))) => {
            format!("restored at tick {tick}, in this call")
        }
        Some(Moment::Ticked) => format!("in tick {tick}, which this call ran"),
        Some(Moment::Called) => "this call made them differ".to_owned(),
        Some(Moment::Made) => "in the default world, as it was made for this call".to_owned(),
        Some(Moment::Edited) | None => "they differ by the time of this call".to_owned(),
    };
    let mut error = placed(format!("{subject} at tick {tick}"), other, &says);
    let sides = sides(&found.way);
    error.notes.extend(differences.iter().take(FIELDS_SHOWN).map(|it| values(it, &sides)));
    if let (Some((restored, false)), Way::Snapshots(_)) = (other.restored, &found.way) {
        error = error.note(format!("the world last went through a snapshot at tick {restored}"));
    }
    error.help(found.way.suspects())
}

fn values(difference: &Difference<'_>, [plain, other]: &[String; 2]) -> String {
    let line = |(place, values): &(String, [Option<&str>; 2])| {
        let [first, second] = values.map(|value| value.unwrap_or("nothing"));
        // Long texts are shown from a little before the place where they part.
        let same = first.bytes().zip(second.bytes()).take_while(|(a, b)| a == b).count();
        let [first, second] = [first, second].map(|value| {
            let start = if same < VALUE_WIDTH { 0 } else { value.floor_char_boundary(same - 10) };
            let end = value.floor_char_boundary(start + VALUE_WIDTH + 10);
            let dots = |is_cut| if is_cut { "…" } else { "" };
            [dots(start > 0), &value[start..end], dots(end < value.len())].concat()
        });
        format!("{place}: {first} {plain}, {second} {other}")
    };
    let mut lines: Vec<String> = difference.places.iter().map(line).collect();
    if let more @ 1.. = difference.count - lines.len() {
        let noun = if difference.rows.is_empty() { "more place" } else { "more cell" };
        lines.push(format!("and {} of `{}`", count(more, noun), difference.field));
    }
    lines.join("\n")
}

/// Says what each run did.
fn of_deeds(found: &Divergence, message: &str) -> Diagnostic {
    let (plain, other) = (found.plain.as_ref().map(|it| &it.witness), &found.other.witness);
    let [first, second] = sides(&found.way);
    let shown = plain.filter(|_| other.labels.is_empty()).unwrap_or(other);
    let mut error = placed(message.to_owned(), shown, "the first call that differs");
    if let Some(plain) = plain {
        let elsewhere = plain.labels.first().filter(|it| Some(&it.span) != error.span());
        error = elsewhere.into_iter().fold(error, |error, it| {
            error.label(it.span.clone(), format!("{first} it came here instead"))
        });
        error = error.note(format!("{first} it {}", plain.deed));
    }
    error = error.note(format!("{second} it {}", other.deed));
    if plain.is_some_and(|plain| plain.deed == other.deed) {
        error = error.note("the two differ in a part that is not shown");
    }
    error
}

fn of_script(found: &Divergence) -> Diagnostic {
    let clocks = &found.other.witness.clocks;
    let error = of_deeds(found, "the script is the cause, not the world")
        .note("until then the two runs had the same state, and the same answer to every call");
    let error = clocks
        .iter()
        .take(CLOCKS_SHOWN)
        .fold(error, |error, span| error.label(span.clone(), "this reads the clock"));
    error.help(match found.way {
        _ if !clocks.is_empty() => "take time from `tick_count()`, and numbers from `random`",
        Way::Against(_) => "look for a constant or a built-in module that the builds do not share",
        _ => "look for a file, an environment variable or an address that the script reads",
    })
}
