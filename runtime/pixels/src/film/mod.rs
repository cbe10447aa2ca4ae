//! Recordings: folders of frames with a strip, an animation and a video, and their comparison.

mod align;
mod animation;
mod draft;
mod footage;
mod shrink;
mod strip;
mod video;

use std::fs;
use std::path::{Path, PathBuf};

pub use align::{Alignment, Pair};
pub use draft::Draft;
pub use footage::{Footage, Frame};
use serde::{Deserialize, Serialize};
use serde_json::json;
pub use shrink::shrink;
use tickwright_core::event::Failure;
use tickwright_core::{Diagnostic, Image};

use self::animation::Animation;
use self::strip::Strip;
use crate::{cannot, quick_png, read_json};

/// Frames in a second of simulated time.
pub const FPS: u32 = 30;
/// The version of every JSON file in a recording.
pub const VERSION: u32 = 1;
/// Where a project's recordings are, each in `<scenario>/<WxH>/`.
pub const HOME: &str = "runs/record";
/// The strip's file in a recording.
pub const STRIP: &str = "strip.png";
/// The animation's file in a recording.
pub const ANIMATION: &str = "animation.png";
/// The file that a passed scenario's recording has.
pub const SUMMARY: &str = "summary.json";
/// The file that a failed scenario's recording has instead.
pub const ERROR: &str = "error.json";

/// When a frame is shown, in milliseconds to the microsecond. The first is frame 0.
pub fn time_of(frame: usize) -> f64 {
    to_microseconds(frame as f64 * 1000.0 / f64::from(FPS))
}

/// Rounds milliseconds, so that JSON shows 33.333.
pub fn to_microseconds(milliseconds: f64) -> f64 {
    (milliseconds * 1000.0).round() / 1000.0
}

/// Failures as `error.json` lists them.
pub fn failures_as_json(failures: &[Failure]) -> serde_json::Value {
    let describe = |Failure { kind, diagnostic, tick, .. }: &Failure| {
        let Diagnostic { message, notes, .. } = diagnostic;
        let place = diagnostic.span().map(ToString::to_string);
        json!({ "kind": kind, "message": message, "at": place, "tick": tick, "notes": notes })
    };
    failures.iter().map(describe).collect()
}

/// Replaces a recording with one that only says why its scenario did not reach its end.
pub fn record_failure(
    place: &Path,
    scenario: &str,
    failures: &[Failure],
) -> Result<(), Diagnostic> {
    let mut draft = Draft::start(place)?;
    // First, so that even a disk too full for the rest is left with no passing summary.
    let _ = fs::remove_file(place.join(SUMMARY));
    let failures = failures_as_json(failures);
    let error = json!({ "version": VERSION, "scenario": scenario, "status": "failed", "failures": failures });
    draft.add_json(ERROR, &error)?;
    draft.commit()
}

/// A recording of a scenario that passed.
#[derive(Deserialize)]
pub struct Passed {
    /// The scenario's name.
    pub scenario: String,
    /// Its suite's path from the project's root.
    pub suite: String,
    /// The recording's folder.
    #[serde(skip)]
    pub place: PathBuf,
}

/// The recordings of these sizes that a project has of passed scenarios.
pub fn passed(root: &Path, sizes: &[(u32, u32)]) -> Vec<Passed> {
    let homes = fs::read_dir(root.join(HOME)).into_iter().flatten().flatten();
    let places = homes.flat_map(|home| {
        sizes.iter().map(move |(width, height)| home.path().join(format!("{width}x{height}")))
    });
    let read = |place: PathBuf| {
        read_json(&place.join(SUMMARY)).ok().map(|summary| Passed { place, ..summary })
    };
    places.filter_map(read).collect()
}

/// Takes the frames of one recording, and writes each at once.
pub struct Reel {
    draft: Draft,
    frames: Vec<Frame>,
    animation: Option<Animation>,
    /// The last frame and its file: a still scene is encoded once.
    last: Option<(Image, Vec<u8>)>,
}

/// What was made of the frames.
#[derive(Debug, Default)]
pub struct Prints {
    /// How many there are.
    pub frames: usize,
    /// Those in the strip.
    pub strip: Vec<StripFrame>,
    /// The video's file, if ffmpeg made one.
    pub video: Option<&'static str>,
    /// Why not, if one was asked for.
    pub no_video: Option<String>,
}

/// One cell of a strip.
#[derive(Debug, Serialize)]
pub struct StripFrame {
    /// The frame's number, from 1, as in its file's name.
    pub frame: usize,
    /// Its file and time.
    #[serde(flatten)]
    pub source: Frame,
}

impl Reel {
    /// A reel that fills this draft.
    pub fn new(draft: Draft) -> Self {
        Self { draft, frames: Vec::new(), animation: None, last: None }
    }

    /// Adds the next frame.
    pub fn add(&mut self, image: Image) -> Result<(), Diagnostic> {
        let animation = match &mut self.animation {
            Some(animation) => animation,
            none => none.insert(Animation::start(self.draft.claim(ANIMATION)?, &image)?),
        };
        let png = match self.last.take() {
            Some((last, png)) if last == image => animation.repeat().map(|()| png)?,
            _ => animation.add(&image).map(|()| quick_png(&image))?,
        };
        let file = format!("frame-{:06}.png", self.frames.len() + 1);
        let path = self.draft.claim(&format!("frames/{file}"))?;
        fs::write(&path, &png).map_err(|cause| cannot("write", &path, cause))?;
        self.frames.push(Frame { file, time_ms: time_of(self.frames.len()) });
        self.last = Some((image, png));
        Ok(())
    }

    /// Writes what goes with the frames, if there are any, and gives the draft back.
    pub fn finish(self, with_video: bool) -> Result<(Draft, Prints), Diagnostic> {
        let Self { mut draft, frames, animation, .. } = self;
        let Some(animation) = animation else { return Ok((draft, Prints::default())) };
        animation.finish()?;
        let footage = Footage::save(&draft.claim("frames/frames.json")?, frames)?;
        let picks = strip::picks(footage.frames().len());
        let cells = picks.iter().map(|&index| (footage.path(index), footage.label(index)));
        let strip = strip::draw(&[Strip { title: None, cells: cells.collect() }])?;
        crate::save_png(&strip, &draft.claim(STRIP)?)?;
        let video = with_video.then(|| video::encode(&mut draft));
        let cell =
            |index: usize| StripFrame { frame: index + 1, source: footage.frames()[index].clone() };
        let prints = Prints {
            frames: footage.frames().len(),
            strip: picks.into_iter().map(cell).collect(),
            video: video.clone().and_then(Result::ok),
            no_video: video.and_then(Result::err),
        };
        Ok((draft, prints))
    }
}
