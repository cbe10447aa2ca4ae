//! Taking pictures and looking at them.

use std::rc::Rc;

use tickwright_core::value::Type;
use tickwright_core::{Diagnostic, Image, Value};

use super::Vocabulary;
use super::declare::Crossing;
use crate::{Outcome, Place, Session};

const METHOD: Place = Place::Method("image");
const FIELD: Place = Place::Field("image");

pub(super) fn declare(words: &mut Vocabulary) {
    words.add(
        "shot(options?)",
        "A picture of the world, which it never changes. Options: `freeze` (true pins the \
         animation at frame 300, a number at that frame), `viewport` (\"1280x720\"), `zoom` \
         (pixels per world unit), `camera` (the centre, as `x` and `y`) and the host's own.",
        |session: &Session, options: Option<Value>| {
            let view =
                session.view(&options.unwrap_or_default()).map_err(|error| error.blame("0"))?;
            session.draw(view).map(Rc::new)
        },
    );
    words
        .add("width(image)", "Its width in pixels.", |_: &Session, image: Rc<Image>| {
            Ok(image.width())
        })
        .place = FIELD;
    words
        .add("height(image)", "Its height in pixels.", |_: &Session, image: Rc<Image>| {
            Ok(image.height())
        })
        .place = FIELD;
    words
        .add("pixel(image, x, y)", "A pixel's `r`, `g`, `b` and `a`, each from 0 to 255.", pixel)
        .place = METHOD;
    words.add("crop(image, x, y, w, h)", "A copy of a rectangle of the image.", crop).place =
        METHOD;
    words.add("save(image, path)", "Writes the image as a PNG file.", save).place = METHOD;
}

const CHANNELS: [&str; 4] = ["r", "g", "b", "a"];

struct Pixel([u8; 4]);

impl Crossing for Pixel {
    fn ty() -> Type {
        Type::Record(CHANNELS.map(|channel| (channel, Type::Int)).into())
    }
}

impl From<Pixel> for Value {
    fn from(Pixel(levels): Pixel) -> Self {
        Self::record(CHANNELS.into_iter().zip(levels.map(Self::from)))
    }
}

fn outside(what: String, image: &Image) -> Diagnostic {
    Diagnostic::new(format_args!(
        "{what} is not inside the {}x{} image",
        image.width(),
        image.height()
    ))
}

fn pixel(_: &Session, image: Rc<Image>, x: u32, y: u32) -> Outcome<Pixel> {
    let blamed = if x >= image.width() { "x" } else { "y" };
    let error = || outside(format!("pixel {x}, {y}"), &image).blame(blamed).into();
    image.pixel(x, y).map(Pixel).ok_or_else(error)
}

fn crop(
    _: &Session,
    image: Rc<Image>,
    x: u32,
    y: u32,
    width: u32,
    height: u32,
) -> Outcome<Rc<Image>> {
    Image::check_size(width, height)?;
    let error = || outside(format!("a {width}x{height} rectangle at {x}, {y}"), &image).into();
    image.crop(x, y, width, height).map(Rc::new).ok_or_else(error)
}

fn save(session: &Session, image: Rc<Image>, path: String) -> Outcome<()> {
    let path = session.project().root().join(path);
    // A slip must not put a picture in the place of a script, or PNG data in a `.jpg`.
    if path.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("png")) {
        let shown = session.project().show(&path);
        let error = tickwright_pixels::cannot("write", shown.as_ref(), "it is not a .png file");
        return Err(error.blame("path").into());
    }
    Ok(tickwright_pixels::save_png(&image, &path).map_err(|error| error.blame("path"))?)
}
