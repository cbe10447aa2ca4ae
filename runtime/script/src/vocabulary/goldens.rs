//! Comparing with files: goldens, which `--update` rewrites, and references, which it never does.

use std::rc::Rc;

use tickwright_core::{Diagnostic, Image, Value};
use tickwright_pixels::goldens::Evidence;
use tickwright_pixels::{Tolerance, file_name_for};

use super::{Data, Vocabulary};
use crate::golden::{self, Recipe};
use crate::{Outcome, Session};

pub(super) fn declare(words: &mut Vocabulary) {
    words.add(
        "golden(name, value, tolerance?)",
        "Passes if an image, text or table matches `goldens/<suite>/<name>.png`, `.txt` or \
         `.json`. The tolerance is as for `check_image`, or for a table how far apart its \
         numbers may be.",
        golden::check,
    );
    words.add(
        "check_image(name, got, want, tolerance?)",
        "Passes if two images match: exactly, or within the tolerance \"gpu\", \"blur\" or a \
         table of `channel`, `outliers`, `cluster`, `mean` and `blur`.",
        check_image,
    );
    words.add(
        "load_image(path)",
        "Loads a PNG, JPEG or WebP file, or a base64 `data:` URL of one.",
        load_image,
    );
    words.add(
        "fixture(path, sha256)",
        "Returns the path if the file has this SHA-256 digest, and raises an error if not.",
        fixture,
    );
    words.add(
        "shot_of(recipe)",
        "The picture that the `shot` command would take, in a world and project of its own that \
         hold only the recipe's files. The `reftest` command writes such calls.",
        |session: &Session, Data(recipe): Data<Recipe>| recipe.shoot(session),
    );
}

fn check_image(
    session: &Session,
    name: String,
    got: Rc<Image>,
    want: Rc<Image>,
    tolerance: Option<Value>,
) -> Outcome<bool> {
    let tolerance =
        Tolerance::from_value(&tolerance.unwrap_or_default()).map_err(|error| error.blame("3"))?;
    let Some(mut failure) = golden::compare_images(session, &got, &want, tolerance) else {
        return session.pass(&name, None);
    };
    if session.will_explain(&name) {
        // A name may be checked many times, so the failure's number tells the files apart.
        let stem = format!("{}-{}", file_name_for(&name), session.failures() + 1);
        let evidence = Evidence::new(&session.runs_folder().join("images"), &stem, "png");
        failure.save(session, &evidence);
    }
    session.fail(&name, failure.mismatch)
}

fn load_image(session: &Session, path: String) -> Outcome<Rc<Image>> {
    let loaded = tickwright_pixels::decode_data_url(&path).unwrap_or_else(|| {
        let shown = session.note_loaded(&session.project().root().join(&path));
        tickwright_pixels::load_image(shown.as_ref())
    });
    Ok(Rc::new(loaded.map_err(|error| error.blame("path"))?))
}

fn fixture(session: &Session, path: String, sha256: String) -> Outcome<String> {
    if sha256.len() != 64 || !sha256.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        return Err(Value::from(sha256).mismatch("64 hexadecimal digits").blame("1").into());
    }
    let shown = session.note_loaded(&session.project().root().join(&path));
    let digest =
        tickwright_pixels::sha256_of(shown.as_ref()).map_err(|error| error.blame("path"))?;
    if digest.eq_ignore_ascii_case(&sha256) {
        return Ok(path);
    }
    tickwright_pixels::refuse_lfs_pointer(shown.as_ref()).map_err(|error| error.blame("path"))?;
    Err(Diagnostic::new(format_args!("`{shown}` is not the file that this suite was written for"))
        .note(format!("its SHA-256 is {digest}"))
        .help("restore the file; if it is meant to have changed, put in its new digest")
        .blame("sha256")
        .into())
}
