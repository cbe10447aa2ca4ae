//! A folder of frames and their times: a recording, or footage from elsewhere.

use std::fs;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use tickwright_core::Diagnostic;

use super::{ERROR, VERSION, to_microseconds};
use crate::{cannot, read_json, write_json};

const INDEX: &str = "frames.json";
const EXTENSIONS: [&str; 4] = ["png", "jpg", "jpeg", "webp"];

/// One frame, as `frames.json` lists it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Frame {
    /// Its file, from the folder of the frames.
    pub file: String,
    /// When it is shown.
    pub time_ms: f64,
}

#[derive(Serialize, Deserialize)]
struct Index {
    /// Other programs leave it out.
    version: Option<u32>,
    frames: Vec<Frame>,
}

/// At least one frame, in order of time.
#[derive(Debug)]
pub struct Footage {
    folder: PathBuf,
    frames: Vec<Frame>,
}

impl Footage {
    /// Writes the list of these frames, which lie beside the `index`.
    pub(super) fn save(index: &Path, frames: Vec<Frame>) -> Result<Self, Diagnostic> {
        let contents = Index { version: Some(VERSION), frames };
        write_json(index, &contents)?;
        Ok(Self { folder: index.with_file_name(""), frames: contents.frames })
    }

    /// Opens a recording, a folder with a `frames.json`, or a folder of images, which are then
    /// taken in natural order at `fps`.
    pub fn open(folder: &Path, fps: f64) -> Result<Self, Diagnostic> {
        if folder.join(ERROR).exists() {
            return Err(cannot("compare", folder, "its scenario failed")
                .help(format!("see `{}`", folder.join(ERROR).display())));
        }
        let indexed = [folder.to_owned(), folder.join("frames")];
        let footage = match indexed.into_iter().find(|folder| folder.join(INDEX).exists()) {
            Some(folder) => Self { frames: listed(&folder)?, folder },
            None => Self { frames: found(folder, fps)?, folder: folder.to_owned() },
        };
        if footage.frames.is_empty() {
            return Err(cannot("compare", folder, "it has no frames").help(
                "name a recording of one size, such as `runs/record/NAME/1280x720`, \
                or a folder of PNG, JPEG or WebP files",
            ));
        }
        Ok(footage)
    }

    /// The frames.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// A frame's file.
    pub fn path(&self, index: usize) -> PathBuf {
        self.folder.join(&self.frames[index].file)
    }

    /// A frame's number and time, for a strip.
    pub(super) fn label(&self, index: usize) -> String {
        format!("#{}  {:.0} ms", index + 1, self.frames[index].time_ms)
    }
}

fn listed(folder: &Path) -> Result<Vec<Frame>, Diagnostic> {
    let path = folder.join(INDEX);
    let fault = |why: String| Err(cannot("use", &path, why));
    let Index { version, frames } = read_json(&path)?;
    if let Some(version) = version.filter(|&version| version != VERSION) {
        return fault(format!(
            "its format has version {version}, and this program reads {VERSION}"
        ));
    }
    if let Some([before, after]) = frames.array_windows().find(|[a, b]| a.time_ms >= b.time_ms) {
        return fault(format!("`{}` is not later than `{}`", after.file, before.file));
    }
    for Frame { file, .. } in &frames {
        let stays = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        if !Path::new(file).components().all(stays) {
            return fault(format!("`{file}` is outside its folder"));
        } else if !folder.join(file).is_file() {
            return fault(format!("it lists `{file}`, which is not there"));
        }
    }
    Ok(frames)
}

fn found(folder: &Path, fps: f64) -> Result<Vec<Frame>, Diagnostic> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).map_err(|cause| cannot("read", folder, cause))? {
        let path = entry.map_err(|cause| cannot("read", folder, cause))?.path();
        let (name, extension) =
            (path.file_name().unwrap_or_default(), path.extension().unwrap_or_default());
        // macOS leaves a hidden `._frame.png` beside each file on some disks.
        let is_hidden = name.as_encoded_bytes().starts_with(b".");
        if EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)) && !is_hidden {
            let name =
                name.to_str().ok_or_else(|| cannot("use", &path, "its name is not Unicode"))?;
            files.push(name.to_owned());
        }
    }
    files.sort_by(|a, b| natord::compare_ignore_case(a, b).then_with(|| a.cmp(b)));
    let frame =
        |(index, file)| Frame { file, time_ms: to_microseconds(index as f64 * 1000.0 / fps) };
    Ok(files.into_iter().enumerate().map(frame).collect())
}
