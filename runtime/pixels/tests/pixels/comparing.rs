//! Tolerances and what they let through.

use proptest::prelude::*;
use tickwright_core::Image;
use tickwright_pixels::{Area, Comparison, Tolerance, decode_image};

use crate::{any_image, painted, plain, seeded};

const GREY: [u8; 4] = [100, 100, 100, 255];

fn passes(got: &Image, want: &Image, tolerance: Tolerance) -> bool {
    Comparison::new(got, want, tolerance).passed()
}

#[test]
fn neither_preset_hides_a_real_change() {
    let frame = plain(1920, 1080, GREY);
    let is_object = |x, y| (1003..1011).contains(&x) && (507..515).contains(&y);
    let changes = [
        (
            "a small object",
            painted(1920, 1080, |x, y| if is_object(x, y) { [130, 100, 100, 255] } else { GREY }),
        ),
        ("brighter", plain(1920, 1080, [116, 116, 116, 255])),
        ("transparent", plain(1920, 1080, [100, 100, 100, 0])),
        ("another size", plain(1920, 1079, GREY)),
    ];
    for (change, changed) in &changes {
        for preset in [Tolerance::GPU, Tolerance::BLUR] {
            assert!(!passes(changed, &frame, preset), "{change} passed under {preset}");
        }
    }
}

#[test]
fn each_preset_allows_what_it_is_for() {
    let frame = plain(200, 200, GREY);
    let speckled =
        painted(
            200,
            200,
            |x, y| if x % 20 == 0 && y % 20 == 0 { [150, 100, 100, 255] } else { GREY },
        );
    assert!(
        passes(&speckled, &frame, Tolerance::GPU) && !passes(&speckled, &frame, Tolerance::EXACT)
    );
    let dithered =
        painted(200, 200, |x, y| [if (x + y) % 2 == 0 { 70 } else { 130 }, 100, 100, 255]);
    assert!(
        passes(&dithered, &frame, Tolerance::BLUR) && !passes(&dithered, &frame, Tolerance::GPU)
    );
}

#[test]
fn a_report_has_the_figures_and_the_way_to_pass() {
    let want = plain(100, 100, GREY);
    let got = painted(100, 100, |x, y| match (x, y) {
        (30..35, 60..64) => [160, 100, 100, 255],
        (0, 0) => [101, 100, 100, 255],
        _ => GREY,
    });
    let comparison = Comparison::new(&got, &want, Tolerance::GPU);
    assert_eq!(
        comparison.report(Tolerance::to_string),
        [
            "21 of 10000 pixels differ (0.21%), 20 by more than 8, within 5x4 at (30, 60)",
            "largest error 60, mean error 0.041",
            "one 16x16 window has 20 outliers; `cluster` allows 16",
            "smallest tolerance that would pass: channel=60,mean=0.5 \
             or channel=8,outliers=0.003,cluster=20,mean=0.5",
        ]
    );
    let diff = decode_image(&comparison.diff_png(), "the diff").unwrap();
    assert_eq!(diff.pixel(30, 60), Some([255, 0, 0, 255]));
    assert_eq!(diff.pixel(0, 0), Some([200, 150, 0, 255]));
    assert_eq!(diff.pixel(29, 60), Some([64, 64, 64, 255]));
}

#[test]
fn the_diff_of_two_sizes_marks_what_only_one_covers() {
    let (got, want) = (plain(3, 2, GREY), plain(2, 3, GREY));
    let comparison = Comparison::new(&got, &want, Tolerance::EXACT);
    assert_eq!(
        comparison.report(Tolerance::to_string),
        ["the sizes differ: got 3x2, expected 2x3"]
    );
    let marked = |x, y| if x == 2 || y == 2 { [255, 0, 0, 255] } else { [64, 64, 64, 255] };
    assert_eq!(decode_image(&comparison.diff_png(), "the diff").unwrap(), painted(3, 3, marked));
}

#[test]
fn a_blur_spreads_one_pixel_as_a_gaussian_does_across_bands_of_rows() {
    // At this width a band has 64 rows.
    let black = [0, 0, 0, 255];
    let dot = painted(4096, 130, |x, y| if (x, y) == (50, 64) { [255, 0, 0, 255] } else { black });
    let dark = plain(4096, 130, black);
    let found = *Comparison::new(&dot, &dark, "blur=1".parse().unwrap()).measures().unwrap();
    // The peak is 255 / 2π, and what is spread adds up to what there was.
    assert_eq!(found.largest, 41);
    assert_eq!(found.bounds, Some(Area { x: 48, y: 62, width: 5, height: 5 }));
    assert!((found.mean * found.pixels as f64 * 3.0 - 255.0).abs() < 0.01);
}

#[test]
fn a_mistyped_tolerance_is_an_error() {
    for (text, message) in [
        ("gup", "unknown tolerance `gup`"),
        ("chanel=8", "unknown option `chanel`"),
        ("channel=256", "from 0 to 255"),
        ("channel=1.5", "a whole number"),
        ("outliers=3", "`outliers` must be from 0 to 1, not 3"),
        ("mean=-1", "`mean` must be from 0 to 255, not -1"),
        ("mean=nan", "a number"),
        ("blur=inf", "`blur` must be from 0 to 32"),
        ("mean=1,gpu", "`gpu` is not NAME=NUMBER"),
        ("mean=1,mean=2", "for the second time"),
    ] {
        let error = text.parse::<Tolerance>().unwrap_err();
        assert!(error.message.contains(message), "{text}: {error}");
    }
}

/// An image, and a copy with some bytes changed.
fn near_pair() -> impl Strategy<Value = (Image, Image)> {
    let edits = prop::collection::vec(any::<(prop::sample::Index, u8)>(), 0..600);
    (any_image(), edits).prop_map(|(image, edits)| {
        let mut copy = image.clone();
        edits.into_iter().for_each(|(at, byte)| *at.get_mut(copy.rgba_mut()) = byte);
        (copy, image)
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_measures_are_those_of_the_plain_definition((got, want) in near_pair(), channel: u8) {
        let tolerance = Tolerance { channel, ..Tolerance::EXACT };
        let found = *Comparison::new(&got, &want, tolerance).measures().unwrap();
        let places = || (0..got.height()).flat_map(|y| (0..got.width()).map(move |x| (x, y)));
        let errors = |(x, y)| -> [u8; 4] {
            std::array::from_fn(|i| got.pixel(x, y).unwrap()[i].abs_diff(want.pixel(x, y).unwrap()[i]))
        };
        let error = |at| errors(at).into_iter().max().unwrap();
        let outliers: Vec<_> = places().filter(|&at| error(at) > channel).collect();
        let window = |(left, top): (u32, u32)| {
            outliers.iter().filter(|(x, y)| (left..left + 16).contains(x) && (top..top + 16).contains(y)).count()
        };
        let sum: f64 = places().flat_map(|at| errors(at).into_iter().take(3)).map(f64::from).sum();
        prop_assert_eq!(found.differing as usize, places().filter(|&at| error(at) > 0).count());
        prop_assert_eq!(found.outliers as usize, outliers.len());
        prop_assert_eq!(found.largest, places().map(error).max().unwrap());
        prop_assert_eq!(found.cluster as usize, places().map(window).max().unwrap());
        prop_assert_eq!(found.mean, sum / (found.pixels * 3) as f64);
    }

    #[test]
    fn the_suggested_tolerances_pass_as_printed_and_a_tighter_one_fails(
        (got, want) in near_pair(),
        start in prop::sample::select(vec![Tolerance::EXACT, Tolerance::GPU, Tolerance::BLUR]),
    ) {
        for suggested in Comparison::new(&got, &want, start).smallest_passing() {
            prop_assert!(passes(&got, &want, suggested.to_string().parse().unwrap()));
            if suggested.channel > start.channel {
                let tighter = Tolerance { channel: suggested.channel - 1, ..suggested };
                prop_assert!(!passes(&got, &want, tighter));
            }
        }
    }

    #[test]
    fn no_text_makes_the_tolerance_parser_panic(text in "(channel|mean|blur|gpu|[=,. e0-9é-]){0,12}") {
        if let Ok(tolerance) = text.parse::<Tolerance>() {
            prop_assert_eq!(tolerance.to_string().parse(), Ok(tolerance));
        }
    }
}
