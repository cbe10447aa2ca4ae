//! How far two images may differ.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use tickwright_core::{Diagnostic, Value};

/// The side of the square window in which [`Tolerance::cluster`] counts outliers.
pub const WINDOW: usize = 16;
/// The largest sigma: the time that a blur takes grows with it.
const MOST_BLUR: f64 = 32.0;
const PRESETS: [(&str, Tolerance); 3] =
    [("exact", Tolerance::EXACT), ("gpu", Tolerance::GPU), ("blur", Tolerance::BLUR)];

/// The limits that a comparison must keep, all at once.
///
/// ```
/// use tickwright_pixels::Tolerance;
///
/// let tolerance: Tolerance = "channel=8,outliers=0.003,mean=0.5".parse()?;
/// assert_eq!(tolerance, Tolerance::GPU);
/// # Ok::<(), tickwright_core::Diagnostic>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tolerance {
    /// A pixel is an outlier when one of its four channels differs by more than this.
    pub channel: u8,
    /// The share of the pixels that may be outliers, from 0 to 1.
    pub outliers: f64,
    /// The outliers allowed in any 16×16 window.
    pub cluster: u32,
    /// The largest mean absolute error of red, green and blue, from 0 to 255.
    pub mean: Option<f64>,
    /// The sigma of a Gaussian blur that is applied to both images first.
    pub blur: f64,
}

impl Tolerance {
    /// Every byte must be equal.
    pub const EXACT: Self = Self { channel: 0, outliers: 0.0, cluster: 16, mean: None, blur: 0.0 };
    /// For the rounding and stray edge pixels of another graphics card.
    pub const GPU: Self = Self { channel: 8, outliers: 0.003, mean: Some(0.5), ..Self::EXACT };
    /// For another program's anti-aliasing or dithering.
    pub const BLUR: Self = Self { blur: 1.0, channel: 13, ..Self::EXACT };

    /// From a script's argument: nil, a preset's name or a table.
    pub fn from_value(value: &Value) -> Result<Self, Diagnostic> {
        match value {
            Value::Nil => Ok(Self::EXACT),
            Value::Str(name) => Self::preset(name),
            Value::Map(_) | Value::List(_) => value.parse::<Self>()?.checked(),
            _ => Err(value.mismatch(r#""gpu", "blur" or a table such as {channel = 2}"#)),
        }
    }

    fn preset(name: &str) -> Result<Self, Diagnostic> {
        let unknown = || Diagnostic::unknown("tolerance", name, PRESETS.map(|(name, _)| name));
        PRESETS.iter().find(|preset| preset.0 == name).map(|preset| preset.1).ok_or_else(unknown)
    }

    fn checked(self) -> Result<Self, Diagnostic> {
        let ranges = [
            ("outliers", self.outliers, 1.0),
            ("cluster", f64::from(self.cluster), (WINDOW * WINDOW) as f64),
            ("mean", self.mean.unwrap_or(0.0), 255.0),
            ("blur", self.blur, MOST_BLUR),
        ];
        match ranges.iter().find(|(_, given, most)| !(0.0..=*most).contains(given)) {
            Some((name, given, most)) => {
                Err(Diagnostic::new(format_args!("`{name}` must be from 0 to {most}, not {given}")))
            }
            None => Ok(self),
        }
    }

    /// The fields that differ from [`EXACT`](Self::EXACT), for writing it in any syntax.
    pub fn fields(&self) -> Vec<(&'static str, f64)> {
        let all = |it: &Self| {
            let (channel, cluster) = (f64::from(it.channel), f64::from(it.cluster));
            [Some(it.blur), Some(channel), Some(it.outliers), Some(cluster), it.mean]
        };
        let names = ["blur", "channel", "outliers", "cluster", "mean"];
        let changed = |(name, (own, exact)): (_, (Option<f64>, _))| {
            own.filter(|_| own != exact).map(|number| (name, number))
        };
        let pairs = all(self).into_iter().zip(all(&Self::EXACT));
        names.into_iter().zip(pairs).filter_map(changed).collect()
    }
}

impl Default for Tolerance {
    fn default() -> Self {
        Self::EXACT
    }
}

/// As the command line has it: `gpu`, `blur` or `channel=8,mean=0.5`.
impl FromStr for Tolerance {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        if !text.contains('=') {
            return Self::preset(text.trim());
        }
        let mut fields: Vec<(&str, Value)> = Vec::new();
        for field in text.split(',') {
            let fault = |why: &str| Diagnostic::new(format_args!("`{field}` {why}"));
            let (name, number) = field.split_once('=').unwrap_or((field, ""));
            let number: f64 = number.trim().parse().map_err(|_| fault("is not NAME=NUMBER"))?;
            if fields.iter().any(|(earlier, _)| *earlier == name.trim()) {
                return Err(fault("sets a field for the second time"));
            }
            fields.push((name.trim(), number.into()));
        }
        Self::from_value(&Value::record(fields))
    }
}

/// As the command line has it.
impl fmt::Display for Tolerance {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fields: Vec<_> = self.fields().iter().map(|(name, n)| format!("{name}={n}")).collect();
        out.write_str(&if fields.is_empty() { "exact".to_owned() } else { fields.join(",") })
    }
}
