//! The three kinds of golden: how each is compared, explained and stored.

use std::path::Path;
use std::rc::Rc;

use tickwright_core::event::{Attachment, Role};
use tickwright_core::value::{Key, Map};
use tickwright_core::{Diagnostic, Image, Value};
use tickwright_pixels::goldens::Evidence;
use tickwright_pixels::{
    Comparison, Tolerance, load_image, quick_png, read_json, read_text, small_png, write_whole,
};

use crate::Session;
use crate::diff::differences;
use crate::session::Mismatch;

/// A value as its golden file would hold it, and how near the file must be.
pub(super) enum Subject {
    Image(Rc<Image>, Tolerance),
    Text(String),
    Table(Value, Option<f64>),
}

/// What a file of evidence is to hold. An image is encoded only if it is written.
pub(super) enum Content {
    Image(Rc<Image>),
    Bytes(Vec<u8>),
}

/// A failed comparison.
pub(crate) struct Difference {
    pub mismatch: Mismatch,
    actual: Content,
    expected: Option<Content>,
    diff: Option<Content>,
}

impl Subject {
    pub fn new(value: Value, tolerance: &Value) -> Result<Self, Diagnostic> {
        let bad_tolerance = |error: Diagnostic| error.blame("2");
        if let Some(image) = value.downcast() {
            return Ok(Self::Image(
                image,
                Tolerance::from_value(tolerance).map_err(bad_tolerance)?,
            ));
        }
        match (value, tolerance) {
            (Value::Str(text), Value::Nil) => Ok(Self::Text(plain_text(&text))),
            (Value::Str(_), _) => Err(bad_tolerance(Diagnostic::new("text has no tolerance"))),
            (table @ (Value::List(_) | Value::Map(_)), _) => {
                let within = tolerance.parse::<Option<f64>>().map_err(bad_tolerance)?;
                if within.is_some_and(|within| !(0.0..f64::INFINITY).contains(&within)) {
                    return Err(bad_tolerance(tolerance.mismatch("a finite distance, 0 or more")));
                }
                Ok(Self::Table(as_json(table).map_err(|error| error.blame("1"))?, within))
            }
            (other, _) => Err(other.mismatch("an image, text or a table").blame("1")),
        }
    }

    pub fn extension(&self) -> &'static str {
        match self {
            Self::Image(..) => "png",
            Self::Text(_) => "txt",
            Self::Table(..) => "json",
        }
    }

    pub fn content(&self) -> Content {
        match self {
            Self::Image(image, _) => Content::Image(Rc::clone(image)),
            _ => Content::Bytes(self.golden_file()),
        }
    }

    pub fn golden_file(&self) -> Vec<u8> {
        match self {
            Self::Image(image, _) => small_png(image),
            Self::Text(text) => text.clone().into_bytes(),
            Self::Table(table, _) => json_file(table),
        }
    }

    /// How it differs from the file, if it does. An error says why the file cannot be read.
    pub fn compare(
        &self,
        session: &Session,
        path: &Path,
    ) -> Result<Option<Difference>, Diagnostic> {
        let (got, want, within) = match self {
            Self::Image(got, tolerance) => {
                return Ok(compare_images(session, got, &load_image(path)?.into(), *tolerance));
            }
            Self::Text(text) => (&Value::from(&**text), plain_text(&read_text(path)?).into(), None),
            Self::Table(table, within) => (table, read_json(path)?, *within),
        };
        Ok(differences(got, &want, within, session.first_index()).map(|mut notes| {
            if notes.is_empty() {
                notes.push(format!("got {}, want {}", got.brief(), want.brief()));
            }
            if let (Value::Str(got), Value::Str(want)) = (got, &want)
                && without_line_end_spaces(got).eq(without_line_end_spaces(want))
            {
                let cause =
                    "only white space at the ends of lines differs, which editors may change";
                notes.push(cause.to_owned());
            }
            let expected = match want {
                Value::Str(text) => text.into_bytes(),
                table => json_file(&table),
            };
            Difference {
                diff: Some(Content::Bytes((notes.join("\n") + "\n").into_bytes())),
                mismatch: Mismatch { notes, ..Mismatch::default() },
                actual: self.content(),
                expected: Some(Content::Bytes(expected)),
            }
        }))
    }
}

/// How two images differ, if they do by more than the tolerance.
pub(crate) fn compare_images(
    session: &Session,
    got: &Rc<Image>,
    want: &Rc<Image>,
    tolerance: Tolerance,
) -> Option<Difference> {
    let comparison = Comparison::new(got, want, tolerance);
    let spell = |tolerance: &Tolerance| {
        let fields =
            tolerance.fields().into_iter().map(|(name, number)| (name, number.to_string()));
        session.language().inline_table(fields)
    };
    (!comparison.passed()).then(|| Difference {
        mismatch: Mismatch { notes: comparison.report(spell), ..Mismatch::default() },
        actual: Content::Image(Rc::clone(got)),
        expected: Some(Content::Image(Rc::clone(want))),
        diff: Some(Content::Bytes(comparison.diff_png())),
    })
}

impl Difference {
    pub(super) fn new(actual: Content) -> Self {
        Self { mismatch: Mismatch::default(), actual, expected: None, diff: None }
    }

    /// Writes the evidence, and gives the path of what the suite got. A file that cannot be
    /// written is noted: it must not hide the failure.
    pub fn save(&mut self, session: &Session, evidence: &Evidence) -> Option<String> {
        let files = [
            (Role::Actual, &evidence.actual, Some(&self.actual)),
            (Role::Expected, &evidence.expected, self.expected.as_ref()),
            (Role::Diff, &evidence.diff, self.diff.as_ref()),
        ];
        for (role, path, content) in files {
            let written = match content {
                None => continue,
                Some(Content::Image(image)) => write_whole(path, &quick_png(image)),
                Some(Content::Bytes(bytes)) => write_whole(path, bytes),
            };
            if let Err(error) = written {
                self.mismatch.notes.push(error.message);
                break;
            }
            self.mismatch.files.push(Attachment { role, path: session.project().show(path) });
        }
        self.mismatch.files.first().map(|actual| actual.path.clone())
    }
}

/// Git and editors add and remove byte order marks and carriage returns, so neither counts.
fn plain_text(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n")
}

fn without_line_end_spaces(text: &str) -> impl Iterator<Item = &str> {
    text.trim_end().split(['\n', '\r']).map(str::trim_end)
}

fn json_file(table: &Value) -> Vec<u8> {
    let text = serde_json::to_string_pretty(table).expect("it holds only what JSON can");
    (text + "\n").into_bytes()
}

/// A table as JSON would give it back, or an error if JSON would lose some of it.
fn as_json(mut table: Value) -> Result<Value, Diagnostic> {
    table.try_visit(&mut |value| match value {
        Value::Map(entries) => {
            let mut named = Map::new();
            for (key, entry) in std::mem::take(entries) {
                let name = Value::from(key).to_text();
                if named.insert(Key::Str(name.clone()), entry).is_some() {
                    return Err(Diagnostic::new(format_args!(
                        "two keys would both be {name:?} in JSON"
                    )));
                }
            }
            *entries = named;
            Ok(())
        }
        Value::Float(number) if !number.is_finite() => Err(value.mismatch("only finite numbers")),
        Value::Bytes(_) | Value::Entity(_) | Value::Object(_) => {
            Err(value.mismatch("only what JSON can hold"))
        }
        _ => Ok(()),
    })?;
    Ok(table)
}
