//! Comparing two images under a [`Tolerance`].

mod blur;
mod diff;
mod errors;
mod outliers;
mod report;

use serde::Serialize;
use tickwright_core::Image;

use self::errors::Errors;
pub use self::outliers::Area;
use crate::Tolerance;

/// Two images and how they differ.
///
/// ```
/// use tickwright_core::Image;
/// use tickwright_pixels::{Comparison, Tolerance};
///
/// let got = Image::new(1, 1, vec![10, 10, 12, 255])?;
/// let want = Image::new(1, 1, vec![10, 10, 10, 255])?;
/// let comparison = Comparison::new(&got, &want, Tolerance::EXACT);
/// assert!(!comparison.passed());
/// assert_eq!(comparison.smallest_passing()[0].to_string(), "channel=2");
/// # Ok::<(), tickwright_core::Diagnostic>(())
/// ```
pub struct Comparison<'a> {
    got: &'a Image,
    want: &'a Image,
    tolerance: Tolerance,
    /// `None` if the sizes differ.
    found: Option<(Errors, Measures)>,
}

/// How two images of one size differ, after the tolerance's blur. Errors are from 0 to 255.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Measures {
    /// The pixels of each image.
    pub pixels: u64,
    /// Those that differ at all.
    pub differing: u64,
    /// Those that differ by more than the tolerance's `channel`.
    pub outliers: u64,
    /// The smallest rectangle around the outliers, or else around the differing pixels.
    pub bounds: Option<Area>,
    /// The most outliers in one 16×16 window.
    pub cluster: u32,
    /// The largest error of a channel, alpha included.
    pub largest: u8,
    /// The mean absolute error of red, green and blue.
    pub mean: f64,
}

impl Measures {
    fn outlier_share(&self) -> f64 {
        self.outliers as f64 / self.pixels as f64
    }
}

impl<'a> Comparison<'a> {
    /// Measures the differences.
    pub fn new(got: &'a Image, want: &'a Image, tolerance: Tolerance) -> Self {
        let same_size = (got.width(), got.height()) == (want.width(), want.height());
        let found = same_size.then(|| {
            let errors = Errors::between(got, want, tolerance.blur);
            let measures = outliers::measure(&errors, tolerance.channel);
            (errors, measures)
        });
        Self { got, want, tolerance, found }
    }

    /// The measures, unless the sizes differ.
    pub fn measures(&self) -> Option<&Measures> {
        self.found.as_ref().map(|(_, measures)| measures)
    }

    /// Whether the images match.
    pub fn passed(&self) -> bool {
        let limits = &self.tolerance;
        self.measures().is_some_and(|found| {
            found.outlier_share() <= limits.outliers
                && found.cluster <= limits.cluster
                && limits.mean.is_none_or(|most| found.mean <= most)
        })
    }

    /// The least that the tolerance must be widened to pass: by `channel`, and by the share of
    /// outliers if some pixels are not outliers. None if the sizes differ.
    pub fn smallest_passing(&self) -> Vec<Tolerance> {
        let Some(found) = self.measures() else { return Vec::new() };
        let mean = self.tolerance.mean.map(|most| most.max(round_up(found.mean)));
        let base = Tolerance { mean, ..self.tolerance };
        if found.outlier_share() <= base.outliers && found.cluster <= base.cluster {
            return vec![base];
        }
        let by_channel = Tolerance { channel: found.largest, outliers: 0.0, ..base };
        let by_outliers = Tolerance {
            outliers: base.outliers.max(round_up(found.outlier_share())),
            cluster: base.cluster.max(found.cluster),
            ..base
        };
        let by_outliers = (by_outliers.outliers < 1.0).then_some(by_outliers);
        [by_channel].into_iter().chain(by_outliers).collect()
    }
}

/// The least number of two significant digits that is not below this one.
fn round_up(number: f64) -> f64 {
    if number == 0.0 {
        return 0.0;
    }
    let places = (1 - number.log10().floor() as i32).max(0);
    let scale = 10_f64.powi(places);
    let digits = (number * scale).floor();
    if digits / scale >= number { digits / scale } else { (digits + 1.0) / scale }
}
