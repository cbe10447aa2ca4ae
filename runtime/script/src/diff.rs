//! Explains how two values differ, showing only the paths or lines that do.

use similar::{Algorithm, DiffTag};
use tickwright_core::Value;
use tickwright_core::value::Key;
use unicode_width::UnicodeWidthChar;

/// Differences shown; the rest are counted.
const SHOWN: usize = 12;
/// Characters shown of a long line.
const WINDOW: usize = 100;
/// Matching up lines takes quadratic time at worst, so longer texts are compared line by line.
const MOST_LINES_MATCHED: usize = 2000;

/// Notes on how `got` differs from `want`. Numbers may be `within` apart, if that is given.
/// `first_index` is what the script's language calls the first item of a list.
/// None if there is no difference; empty if the two values say it all.
pub fn differences(
    got: &Value,
    want: &Value,
    within: Option<f64>,
    first_index: usize,
) -> Option<Vec<String>> {
    let mut walk = Walk { within, first_index, path: Vec::new(), notes: Vec::new(), count: 0 };
    walk.compare(Some(got), Some(want));
    if walk.count > SHOWN {
        walk.notes.push(format!("and {} more differences", walk.count - SHOWN));
    }
    (walk.count > 0).then_some(walk.notes)
}

enum Step<'a> {
    Index(usize),
    Key(&'a Key),
}

struct Walk<'a> {
    within: Option<f64>,
    first_index: usize,
    path: Vec<Step<'a>>,
    notes: Vec<String>,
    count: usize,
}

impl<'a> Walk<'a> {
    fn compare(&mut self, got: Option<&'a Value>, want: Option<&'a Value>) {
        match (got, want) {
            (Some(Value::List(got)), Some(Value::List(want))) => self.lists(got, want),
            (Some(Value::Map(got)), Some(Value::Map(want))) => {
                for (key, entry) in got {
                    self.descend(Step::Key(key), Some(entry), want.get(key));
                }
                for (key, entry) in want.iter().filter(|(key, _)| !got.contains_key(key)) {
                    self.descend(Step::Key(key), None, Some(entry));
                }
            }
            (Some(got), Some(want)) if got == want || self.is_near(got, want) => {}
            _ => self.report(|walk| walk.describe(got, want)),
        }
    }

    fn lists(&mut self, got: &'a [Value], want: &'a [Value]) {
        if got.len() != want.len() {
            self.report(|_| Some(format!("got {} items, want {}", got.len(), want.len())));
        }
        for index in 0..got.len().max(want.len()) {
            self.descend(Step::Index(index), got.get(index), want.get(index));
        }
    }

    fn descend(&mut self, step: Step<'a>, got: Option<&'a Value>, want: Option<&'a Value>) {
        self.path.push(step);
        self.compare(got, want);
        self.path.pop();
    }

    fn gap(&self, got: &Value, want: &Value) -> Option<(f64, f64)> {
        let gap = match (got, want) {
            (Value::Int(got), Value::Int(want)) => got.abs_diff(*want) as f64,
            _ => (got.as_f64()? - want.as_f64()?).abs(),
        };
        Some((gap, self.within?))
    }

    fn is_near(&self, got: &Value, want: &Value) -> bool {
        self.gap(got, want).is_some_and(|(gap, within)| gap <= within)
    }

    fn describe(&self, got: Option<&Value>, want: Option<&Value>) -> Option<String> {
        let show = |value: Option<&Value>| value.map_or_else(|| "nothing".to_owned(), Value::brief);
        let both = format!("got {}, want {}", show(got), show(want));
        if let (Some(got), Some(want)) = (got, want) {
            if let Some((gap, within)) = self.gap(got, want) {
                return Some(format!("{both}: off by {gap:?}, and {within:?} is allowed"));
            }
            if let (Value::Str(got), Value::Str(want)) = (got, want)
                && [got, want].iter().any(|text| text.contains('\n') || text.len() > 70)
            {
                return Some(text_differences(got, want));
            }
            if self.path.is_empty() && show(Some(got)) != show(Some(want)) {
                return None;
            }
        }
        let look_alike = show(got) == show(want);
        Some(if look_alike { both + " (they look alike, but are not equal)" } else { both })
    }

    fn report(&mut self, note: impl FnOnce(&Self) -> Option<String>) {
        self.count += 1;
        if self.count > SHOWN {
            return;
        }
        let step = |step: &Step<'_>| match step {
            Step::Index(index) => format!("[{}]", index + self.first_index),
            Step::Key(key) if key.to_string().starts_with('[') => key.to_string(),
            Step::Key(key) => format!(".{key}"),
        };
        let path: String = self.path.iter().map(step).collect();
        let place =
            if path.is_empty() { path } else { format!("at {}: ", path.trim_start_matches('.')) };
        self.notes.extend(note(self).map(|note| format!("{place}{note}")));
    }
}

/// The lines in which two texts differ, with a marker under the characters that do.
pub fn text_differences(got: &str, want: &str) -> String {
    let (got, want): (Vec<_>, Vec<_>) = (got.split('\n').collect(), want.split('\n').collect());
    let pairs = differing_lines(&got, &want);
    let mut text = match (got.len(), want.len()) {
        (1, 1) => "the texts differ".to_owned(),
        (lines, wanted) if lines == wanted => format!("{} of {lines} lines differ", pairs.len()),
        (lines, wanted) => format!("got {lines} lines, want {wanted}"),
    };
    for &(got_line, want_line) in pairs.iter().take(SHOWN) {
        let number = got_line.or(want_line).unwrap_or(0) + 1;
        text += &line_difference(number, got_line.map(|at| got[at]), want_line.map(|at| want[at]));
    }
    if pairs.len() > SHOWN {
        text += &format!("\nand {} more lines", pairs.len() - SHOWN);
    }
    text
}

fn differing_lines(got: &[&str], want: &[&str]) -> Vec<(Option<usize>, Option<usize>)> {
    let same = |(a, b): &(&&str, &&str)| a == b;
    let head = got.iter().zip(want).take_while(same).count();
    let tail = got[head..].iter().rev().zip(want[head..].iter().rev()).take_while(same).count();
    let middles = (head..got.len() - tail, head..want.len() - tail);
    // Texts of one height are usually dumps, whose rows belong together by their number.
    let blocks =
        if got.len() == want.len() || middles.0.len() + middles.1.len() > MOST_LINES_MATCHED {
            vec![middles]
        } else {
            let steps = similar::capture_diff(Algorithm::Myers, got, middles.0, want, middles.1);
            let changes = steps.iter().filter(|step| step.tag() != DiffTag::Equal);
            changes.map(|step| (step.old_range(), step.new_range())).collect()
        };
    let mut pairs = Vec::new();
    for (mut got_lines, mut want_lines) in blocks {
        while !(got_lines.is_empty() && want_lines.is_empty()) {
            pairs.push((got_lines.next(), want_lines.next()));
        }
    }
    pairs.retain(|(a, b)| a.map(|at| got[at]) != b.map(|at| want[at]));
    pairs
}

fn line_difference(number: usize, got: Option<&str>, want: Option<&str>) -> String {
    let letters = |line: Option<&str>| line.unwrap_or_default().chars().collect::<Vec<_>>();
    let (got_letters, want_letters) = (letters(got), letters(want));
    let first = got_letters.iter().zip(&want_letters).take_while(|(a, b)| a == b).count();
    let longest = got_letters.len().max(want_letters.len());
    let start = if longest > WINDOW { first.saturating_sub(WINDOW / 4) } else { 0 };
    let window = start..longest.min(start + WINDOW);
    let lead = if start > 0 { "…" } else { "" };
    let show = |letters: &[char]| {
        let shown: String =
            letters.iter().take(window.end).skip(start).map(|&it| visible(it)).collect();
        format!("{lead}{shown}{}", if letters.len() > window.end { "…" } else { "" })
    };
    match (got, want) {
        (Some(""), None) => format!("\nline {number} is extra, and empty"),
        (None, Some("")) => format!("\nline {number}, an empty one, is missing"),
        (Some(_), None) => format!("\nline {number} is extra\n  got   {}", show(&got_letters)),
        (None, _) => format!("\nline {number} is missing\n  want  {}", show(&want_letters)),
        _ => {
            let mark = |at: usize| {
                let width = want_letters.get(at).and_then(|&it| visible(it).width()).unwrap_or(1);
                let sign = if got_letters.get(at) == want_letters.get(at) { " " } else { "^" };
                sign.repeat(width)
            };
            let marks: String = window.clone().map(mark).collect();
            format!(
                "\nline {number}, column {}\n  got   {}\n  want  {}\n        {}{}",
                first + 1,
                show(&got_letters),
                show(&want_letters),
                " ".repeat(lead.chars().count()),
                marks.trim_end(),
            )
        }
    }
}

/// Control characters become their Unicode pictures, such as ␍, so that they show and take a cell.
fn visible(letter: char) -> char {
    if letter < ' ' { char::from_u32(0x2400 + letter as u32).unwrap_or(letter) } else { letter }
}
