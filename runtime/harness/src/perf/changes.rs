//! A profile against a baseline.

use std::path::Path;

use anstyle::Style;
use tickwright_core::Diagnostic;

use super::figures::{Timing, Work};
use super::table::{Grid, NOT_RUN, time};
use super::{Plan, Profile};
use crate::report::draw::{BOLD, DIM, GREEN, RED, paint};
use crate::report::text;

/// The share by which a figure must change to count.
const THRESHOLD: f64 = 0.10;
/// Noise is taken as at least this many milliseconds, which the clock and the caches can cost.
const LEAST_NOISE: f64 = 0.002;
/// With fewer samples than this, p95 is one of the few slowest, and says little.
const SAMPLES_FOR_P95: usize = 100;
const NEW_BASELINE: &str = "run it with the baseline's arguments, or take a new one with `--json`";

/// Refuses a baseline that timed other work.
pub fn check_comparable(
    path: &Path,
    baseline: &Profile,
    host: &str,
    plan: &Plan,
) -> Result<(), Diagnostic> {
    let sorted = |mut names: Vec<&str>| {
        names.sort_unstable();
        names.join(", ")
    };
    let facts = |host: &str, scenes: Vec<&str>, sizes: &super::Sizes| {
        let mut swept: Vec<&str> = sizes.views.iter().flat_map(|view| view.split(", ")).collect();
        swept.sort_unstable();
        swept.dedup();
        let picture = sizes.picture.iter().map(|(option, value)| format!("{option} {value}"));
        [
            ("host", host.to_owned()),
            ("scenes", sorted(scenes)),
            ("--seed", sizes.seed.to_string()),
            ("--warmup", sizes.warmup.to_string()),
            ("--ticks", sizes.ticks.to_string()),
            ("--frames", sizes.frames.to_string()),
            ("picture", picture.collect::<Vec<_>>().join(", ")),
            ("views", swept.join(", ")),
        ]
    };
    let scenes = baseline.scenes.iter().map(|scene| scene.name.as_str()).collect();
    let then = facts(&baseline.build.host, scenes, &baseline.sizes);
    let now = facts(host, plan.scenes.iter().map(|it| it.name.as_str()).collect(), &plan.sizes);
    let differing = then.into_iter().zip(now).filter(|(then, now)| then != now);
    let notes: Vec<String> = differing
        .map(|((what, then), (_, now))| format!("{what}: {then} there, {now} here"))
        .collect();
    if notes.is_empty() {
        return Ok(());
    }
    let message = format!("the baseline `{}` was taken on other scenes or sizes", path.display());
    Err(Diagnostic { notes, ..Diagnostic::new(message).help(NEW_BASELINE) })
}

impl Profile {
    /// Refuses a scene that has its name in this baseline, and built another world there.
    pub(super) fn check_hash(&self, name: &str, hash: &str) -> Result<(), Diagnostic> {
        match self.scenes.iter().find(|scene| scene.name == name && scene.hash != hash) {
            Some(scene) => {
                let message =
                    format!("the scene `{name}` builds another world than in the baseline");
                Err(Diagnostic::new(message)
                    .note(format!("its hash is {:.12} there, {hash:.12} here", scene.hash))
                    .help("the scene or the simulation's rules changed: take a new baseline with `--json`"))
            }
            None => Ok(()),
        }
    }

    /// What else differs from a baseline, and could explain a change.
    pub fn circumstances(&self, baseline: &Self) -> Vec<Diagnostic> {
        let facts = |it: &Self| {
            let cpu = it.machine.cpu.as_ref().unwrap_or(&it.machine.arch);
            [
                ("machine", format!("{cpu} with {}", text::count(it.machine.cores, "core"))),
                ("adapter", it.adapter_name()),
                ("build", it.build.profile.clone()),
                ("thread count", it.threads.to_string()),
            ]
        };
        let differing =
            facts(baseline).into_iter().zip(facts(self)).filter(|(then, now)| then != now);
        let warn = |((what, then), (_, now))| {
            Diagnostic::new(format_args!("the baseline's {what} was {then}, and this is {now}"))
        };
        differing.map(warn).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Verdict {
    Regression,
    Improvement,
    /// Past the threshold, but not past the noise.
    Noise,
    Same,
}

fn judge(then: f64, now: f64, noise: f64) -> Verdict {
    match (now - then).abs() {
        change if change <= then * THRESHOLD => Verdict::Same,
        change if change <= noise.max(LEAST_NOISE) => Verdict::Noise,
        _ if now > then => Verdict::Regression,
        _ => Verdict::Improvement,
    }
}

/// Every figure beside the baseline's.
#[derive(Default)]
pub struct Changes {
    text: String,
    regressions: Vec<String>,
    improvements: usize,
    figures: usize,
}

impl Changes {
    pub fn between(baseline: &Profile, profile: &Profile) -> Self {
        let mut changes = Self::default();
        for now in &profile.scenes {
            let Some(then) = baseline.scenes.iter().find(|it| it.name == now.name) else {
                continue;
            };
            let mut grid = Grid::default();
            grid.row(DIM, ["", "", "baseline", "now", "change", "noise"]);
            let same_view = |view: &Work| then.frames.iter().find(|it| it.name == view.name);
            let frames = now.frames.iter().filter_map(|view| Some((same_view(view)?, view)));
            for (then_work, now_work) in [(&then.tick, &now.tick)].into_iter().chain(frames) {
                changes.add_work(&mut grid, &now.name, then_work, now_work);
            }
            let title = paint(BOLD, format_args!("{} against the baseline", text::line(&now.name)));
            changes.text += &format!("\n{title}\n{}", grid.draw());
        }
        changes
    }

    fn add_work(&mut self, grid: &mut Grid, scene: &str, then: &Work, now: &Work) {
        let whole = format!("{scene}: {}", now.name);
        self.add_rows(grid, &now.name, &whole, then.time, now.time);
        let has = |work: &Work, name: &str| work.parts.iter().any(|part| part.name == name);
        let gone = then.parts.iter().filter(|part| !has(now, &part.name));
        for name in now.parts.iter().chain(gone).map(|part| &part.name) {
            let time = |work: &Work| work.parts.iter().find(|it| it.name == *name)?.time;
            let path = format!("{whole}: {name}");
            self.add_rows(grid, &format!("  {name}"), &path, time(then), time(now));
        }
    }

    fn add_rows(
        &mut self,
        grid: &mut Grid,
        label: &str,
        path: &str,
        then: Option<Timing>,
        now: Option<Timing>,
    ) {
        let (Some(then), Some(now)) = (then, now) else {
            if then.or(now).is_some() {
                let show = |it: Option<Timing>| it.map_or(NOT_RUN.to_owned(), |it| time(it.p50));
                grid.row(Style::new(), [label, "p50", &show(then), &show(now)]);
            }
            return;
        };
        let p50 = (label, "p50", then.p50, now.p50, then.p50_noise + now.p50_noise);
        let p95 = ("", "p95", then.p95, now.p95, then.p95_noise + now.p95_noise);
        let has_p95 = then.samples.min(now.samples) >= SAMPLES_FOR_P95;
        for (label, figure, then, now, noise) in [p50].into_iter().chain(has_p95.then_some(p95)) {
            let change =
                if then > 0.0 { format!("{:+.1}%", (now / then - 1.0) * 100.0) } else { "".into() };
            let (style, mark) = match judge(then, now, noise) {
                Verdict::Regression => {
                    self.regressions.push(format!("{path}, {figure} {change}"));
                    (RED, "REGRESSION")
                }
                Verdict::Improvement => {
                    self.improvements += 1;
                    (GREEN, "faster")
                }
                Verdict::Noise => (Style::new(), "within noise"),
                Verdict::Same => (Style::new(), ""),
            };
            self.figures += 1;
            let noise = time(noise.max(LEAST_NOISE));
            grid.row(style, [label, figure, &time(then), &time(now), &change, &noise, mark]);
        }
    }

    pub fn has_regressions(&self) -> bool {
        !self.regressions.is_empty()
    }

    /// The tables, the regressions again, and a last line of counts.
    pub fn draw(&self) -> String {
        let listed = self
            .regressions
            .iter()
            .map(|it| format!("{} {}\n", paint(RED, "slower:"), text::line(it)));
        format!(
            "{}\n{}{} compared: {} slower, {} faster\n",
            self.text,
            listed.collect::<String>(),
            text::count(self.figures, "figure"),
            self.regressions.len(),
            self.improvements,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_regression_is_over_ten_percent_and_over_the_noise() {
        assert_eq!(judge(10.0, 10.9, 0.0), Verdict::Same);
        assert_eq!(judge(10.0, 11.1, 0.0), Verdict::Regression);
        assert_eq!(judge(10.0, 12.0, 2.5), Verdict::Noise);
        assert_eq!(judge(10.0, 13.0, 2.5), Verdict::Regression);
        assert_eq!(judge(10.0, 7.0, 2.5), Verdict::Improvement);
        assert_eq!(judge(0.000_1, 0.000_9, 0.0), Verdict::Noise);
    }
}
