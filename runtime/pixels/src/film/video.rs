//! A WebM video of the frames, where ffmpeg is installed.

use std::io::ErrorKind;
use std::process::{Command, Stdio};

use super::{Draft, FPS};

const VIDEO: &str = "video.webm";
/// VP9 at a fixed quality. Its slower settings take many times as long for little gain.
const ENCODING: &str = "-c:v libvpx-vp9 -pix_fmt yuv420p -crf 24 -b:v 0 \
    -deadline realtime -cpu-used 8 -row-mt 1 -fflags +bitexact";

/// Adds the video to the draft, and gives its name or else the reason that there is none.
pub fn encode(draft: &mut Draft) -> Result<&'static str, String> {
    let ran = Command::new("ffmpeg")
        // ffmpeg would take a `%` in the folder's path for part of the pattern.
        .current_dir(draft.folder())
        .args(["-loglevel", "error", "-framerate", &FPS.to_string(), "-i", "frames/frame-%06d.png"])
        .args(ENCODING.split(' '))
        .arg(VIDEO)
        .stdin(Stdio::null())
        .output();
    let said = match ran {
        Ok(output) if output.status.success() => {
            return draft.claim(VIDEO).map(|_| VIDEO).map_err(|error| error.message);
        }
        Err(cause) if cause.kind() == ErrorKind::NotFound => {
            return Err("ffmpeg is not installed".to_owned());
        }
        Ok(output) => format!("{}\n{}", output.status, String::from_utf8_lossy(&output.stderr)),
        Err(cause) => cause.to_string(),
    };
    // It may have stopped before it made the file.
    let _ = std::fs::remove_file(draft.folder().join(VIDEO));
    Err(format!("ffmpeg failed: {}", said.trim_end()))
}
