//! Recordings' folders, and pairing them with other footage.

use std::fs;
use std::io::Cursor;
use std::path::Path;

use image::AnimationDecoder;
use tickwright_core::Image;
use tickwright_pixels::film::{Alignment, Draft, Footage, Prints, Reel};
use tickwright_pixels::{Tolerance, load_image, save_png, write_whole};

use crate::{painted, plain};

/// A dot that moves on every other frame.
fn frame(index: u32) -> Image {
    painted(
        64,
        36,
        |x, y| if (x, y) == (index / 2, index / 4) { [255; 4] } else { [0, 60, 0, 255] },
    )
}

fn record(place: &Path, frames: u32) -> Prints {
    let mut reel = Reel::new(Draft::start(place).unwrap());
    (0..frames).for_each(|index| reel.add(frame(index)).unwrap());
    let (draft, prints) = reel.finish(false).unwrap();
    draft.commit().unwrap();
    prints
}

fn frames_in(place: &Path) -> usize {
    Footage::open(place, 30.0).unwrap().frames().len()
}

#[test]
fn a_recording_has_every_frame_and_a_strip_from_first_to_last() {
    let folder = tempfile::tempdir().unwrap();
    let place = folder.path().join("100% scène");
    let strip: Vec<_> = record(&place, 70).strip.iter().map(|cell| cell.frame).collect();
    assert_eq!(strip, (1..=70).step_by(3).collect::<Vec<_>>());
    let footage = Footage::open(&place, 1.0).unwrap();
    assert_eq!(
        (&*footage.frames()[1].file, footage.frames()[1].time_ms),
        ("frame-000002.png", 33.333)
    );
    assert!((0..70).all(|index| load_image(&footage.path(index)).unwrap() == frame(index as u32)));
    let sheet = load_image(&place.join("strip.png")).unwrap();
    assert_eq!((sheet.width(), sheet.height()), (6 * 328 + 8, 4 * 212 + 8));
}

#[test]
fn the_animation_plays_the_frames() {
    let folder = tempfile::tempdir().unwrap();
    record(&folder.path().join("a"), 9);
    let file = Cursor::new(fs::read(folder.path().join("a/animation.png")).unwrap());
    let decoder = image::codecs::png::PngDecoder::new(file).unwrap().apng().unwrap();
    let played = decoder.into_frames().collect_frames().unwrap();
    assert_eq!(played.len(), 9);
    for (index, shown) in (0..).zip(played) {
        assert_eq!(shown.delay().numer_denom_ms(), (100, 3));
        assert!(**shown.buffer() == *frame(index).rgba(), "frame {index}");
    }
}

#[test]
fn a_shorter_recording_leaves_no_frame_of_the_last() {
    let folder = tempfile::tempdir().unwrap();
    let place = folder.path().join("a");
    record(&place, 5);
    record(&place, 2);
    assert_eq!(fs::read_dir(place.join("frames")).unwrap().count(), 3);
}

#[test]
fn an_abandoned_draft_leaves_the_last_recording_and_does_not_leak_into_the_next() {
    let folder = tempfile::tempdir().unwrap();
    let place = folder.path().join("a");
    record(&place, 3);
    let mut reel = Reel::new(Draft::start(&place).unwrap());
    reel.add(frame(9)).unwrap();
    assert!(Draft::start(&place).err().unwrap().message.contains("another recording"));
    drop(reel);
    assert_eq!(frames_in(&place), 3);
    write_whole(&folder.path().join(".a.draft/frames/frame-000009.png"), b"left by a kill")
        .unwrap();
    record(&place, 2);
    assert!(!place.join("frames/frame-000009.png").exists());
}

#[test]
fn a_strangers_file_is_named_and_kept() {
    let folder = tempfile::tempdir().unwrap();
    let place = folder.path().join("a");
    record(&place, 3);
    let draft = Draft::start(&place).unwrap();
    // It is named like a frame, and arrives while the filming goes on.
    let stranger = place.join("frames/frame-000099.png");
    fs::write(&stranger, "mine").unwrap();
    for refusal in [draft.commit().unwrap_err(), Draft::start(&place).err().unwrap()] {
        assert!(refusal.message.contains("frame-000099.png` is not part of a recording"));
    }
    assert!(stranger.exists() && frames_in(&place) == 3);
}

fn footage(folder: &Path, count: u32, fps: f64, image: impl Fn(u32) -> Image) -> Footage {
    (0..count)
        .for_each(|index| save_png(&image(index), &folder.join(format!("f{index}.png"))).unwrap());
    Footage::open(folder, fps).unwrap()
}

#[test]
fn frames_pair_by_time_and_not_by_number() {
    let folder = tempfile::tempdir().unwrap();
    let own = footage(&folder.path().join("own"), 6, 30.0, frame);
    let other =
        footage(&folder.path().join("other"), 17, 60.0, |index| frame(index.saturating_sub(6) / 2));
    let mut alignment = Alignment::new(&own, &other, 104.0).unwrap();
    let files: Vec<_> = alignment.pairs.iter().map(|pair| &*pair.reference.file).collect();
    assert_eq!(files, ["f6.png", "f8.png", "f10.png", "f12.png", "f14.png", "f16.png"]);
    assert!(alignment.pairs.iter().all(|pair| pair.difference_ms == -4.0));
    assert!(alignment.score(Tolerance::EXACT).unwrap().is_none());
    let unshifted = Alignment::new(&own, &other, 0.0).unwrap().score(Tolerance::EXACT);
    assert_eq!(unshifted.unwrap().unwrap().0, 2);
}

#[test]
fn a_reference_must_cover_the_action() {
    let folder = tempfile::tempdir().unwrap();
    let own = footage(&folder.path().join("own"), 6, 30.0, frame);
    for (count, fps, offset, covers) in [
        (6, 30.0, 0.0, true),
        (5, 30.0, 0.0, false),
        (3, 15.0, 0.0, true),
        (6, 30.0, 34.0, false),
        (9, 30.0, -20.0, false),
        (1, 30.0, 0.0, false),
    ] {
        let other = footage(&folder.path().join(format!("{count}")), count, fps, frame);
        assert_eq!(
            Alignment::new(&own, &other, offset).is_ok(),
            covers,
            "{count} at {fps}, {offset}"
        );
    }
}

#[test]
fn side_by_side_each_frame_keeps_its_aspect() {
    let folder = tempfile::tempdir().unwrap();
    let (red, blue) = ([255, 0, 0, 255], [0, 0, 255, 255]);
    let own = footage(&folder.path().join("own"), 1, 30.0, |_| plain(64, 32, red));
    let other = footage(&folder.path().join("other"), 1, 30.0, |_| plain(100, 400, blue));
    let sheet =
        Alignment::new(&own, &other, 0.0).unwrap().strips(["a".into(), "é".into()]).unwrap();
    let area = |colour| sheet.rgba().as_chunks().0.iter().filter(|&&pixel| pixel == colour).count();
    assert_eq!((area(red), area(blue)), (320 * 160, 80 * 320));
}

#[test]
fn a_list_of_frames_is_read_as_editors_save_it_and_checked() {
    let folder = tempfile::tempdir().unwrap();
    footage(folder.path(), 2, 30.0, frame);
    let open = |second: &str, time: u32| {
        let frames = format!(
            r#"{{"file": "f0.png", "timeMs": 5}}, {{"file": "{second}", "timeMs": {time}}}"#
        );
        fs::write(
            folder.path().join("frames.json"),
            format!("\u{feff}{{\r\n\"frames\": [{frames}]}}\r\n"),
        )
        .unwrap();
        Footage::open(folder.path(), 30.0).map(|it| it.frames()[1].time_ms).map_err(|it| it.message)
    };
    assert_eq!(open("f1.png", 90), Ok(90.0));
    assert!(open("f1.png", 5).unwrap_err().contains("`f1.png` is not later than `f0.png`"));
    assert!(open("f2.png", 90).unwrap_err().contains("`f2.png`, which is not there"));
    assert!(open("../f1.png", 90).unwrap_err().contains("outside its folder"));
}
