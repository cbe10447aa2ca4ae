//! A comparison in words.

use super::{Comparison, Measures, round_up};
use crate::Tolerance;

impl Comparison<'_> {
    /// What was found, one fact a line. `spell` writes a tolerance as the reader would type it.
    pub fn report(&self, spell: impl Fn(&Tolerance) -> String) -> Vec<String> {
        let Some(found) = self.measures() else {
            let [got, want] = [self.got, self.want].map(|it| (it.width(), it.height()));
            return vec![format!(
                "the sizes differ: got {}x{}, expected {}x{}",
                got.0, got.1, want.0, want.1
            )];
        };
        let blurred = if self.tolerance.blur > 0.0 { "after blurring, " } else { "" };
        let Some(bounds) = found.bounds.map(|area| format!(", within {area}")).or_else(|| {
            // A blur can spread differences too thin to see, and still leave a mean.
            (!self.passed()).then(String::new)
        }) else {
            return vec![format!("{blurred}all {} pixels are equal", found.pixels)];
        };
        let mut lines = vec![
            format!("{blurred}{}{bounds}", self.counts(found)),
            format!("largest error {}, mean error {}", found.largest, round_up(found.mean)),
        ];
        if !self.passed() {
            lines.extend(self.broken_limits(found));
            let ways: Vec<_> = self.smallest_passing().iter().map(spell).collect();
            lines.push(format!("smallest tolerance that would pass: {}", ways.join(" or ")));
        }
        lines
    }

    fn counts(&self, found: &Measures) -> String {
        let Measures { pixels, differing, outliers, .. } = *found;
        let percent = |count| round_up(count as f64 * 100.0 / pixels as f64);
        let all = format!("{differing} of {pixels} pixels differ ({}%)", percent(differing));
        match self.tolerance.channel {
            0 => all,
            channel => format!("{all}, {outliers} by more than {channel}"),
        }
    }

    /// Which limits were passed. With no outliers allowed, the count says it all.
    fn broken_limits(&self, found: &Measures) -> Vec<String> {
        let Tolerance { outliers, cluster, mean, .. } = self.tolerance;
        let mut lines = Vec::new();
        if outliers > 0.0 && found.outlier_share() > outliers {
            let share = round_up(found.outlier_share());
            lines.push(format!("the outliers' share is {share}; `outliers` allows {outliers}"));
        }
        if outliers > 0.0 && found.cluster > cluster {
            let most = found.cluster;
            lines.push(format!("one 16x16 window has {most} outliers; `cluster` allows {cluster}"));
        }
        if let Some(mean) = mean.filter(|&most| found.mean > most) {
            lines.push(format!("`mean` allows an error of {mean}"));
        }
        lines
    }
}
