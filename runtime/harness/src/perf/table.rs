//! A profile as text.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::figures::{Profile, SceneFigures, Timing, Work};
use crate::report::draw::{BOLD, DIM, paint};
use crate::report::text;

pub const NOT_RUN: &str = "not run";

/// Cells of text: the first of each row is set to the left, and the others to the right.
#[derive(Default)]
pub struct Grid(Vec<(Style, Vec<String>)>);

impl Grid {
    pub fn row(&mut self, style: Style, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        self.0.push((style, cells.into_iter().map(|it| text::line(it.as_ref()).into()).collect()));
    }

    pub fn draw(&self) -> String {
        let width = |column: usize| {
            self.0.iter().filter_map(|(_, row)| Some(row.get(column)?.width())).max().unwrap_or(0)
        };
        let columns = self.0.iter().map(|(_, row)| row.len()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..columns).map(width).collect();
        let line = |(style, row): &(Style, Vec<String>)| {
            let padded = row.iter().zip(&widths).enumerate().map(|(column, (cell, width))| {
                let gap = " ".repeat(width - cell.width());
                if column == 0 { format!("  {cell}{gap}") } else { format!("  {gap}{cell}") }
            });
            format!("{}\n", paint(*style, padded.collect::<String>().trim_end()))
        };
        self.0.iter().map(line).collect()
    }
}

/// Three digits and a unit, so that nothing which took time shows as zero.
pub fn time(ms: f64) -> String {
    let (number, unit) = match ms {
        ..0.000_999_5 => return format!("{:.0} ns", (ms * 1e6).max(1.0)),
        ..0.999_5 => (ms * 1e3, "µs"),
        ..999.5 => (ms, "ms"),
        _ => (ms / 1e3, "s"),
    };
    let decimals = usize::from(number < 9.995) + usize::from(number < 99.95);
    format!("{number:.decimals$} {unit}")
}

/// What was measured on, then each scene's figures.
pub fn table(profile: &Profile) -> String {
    let Profile { machine, build, sizes, .. } = profile;
    let cpu = machine.cpu.as_ref().unwrap_or(&machine.arch);
    let (cores, threads) =
        (text::count(machine.cores, "core"), text::count(profile.threads, "thread"));
    let mut lines = vec![
        format!("machine  {cpu}, {cores}, {}", machine.os),
        format!("build    {}, {}, on {threads}", build.host, build.profile),
        format!(
            "method   seed {}; {} of {} to warm up, {} timed, and {} a view",
            sizes.seed,
            text::count(profile.runs, "run"),
            text::count(sizes.warmup, "tick"),
            sizes.ticks,
            text::count(sizes.frames, "frame"),
        ),
    ];
    if profile.has_frames() {
        lines.push(format!("adapter  {}", profile.adapter_name()));
        lines.push("stages   each is shown by its p50".to_owned());
    }
    let head = lines.iter().map(|line| format!("{}\n", text::line(line)));
    head.chain(profile.scenes.iter().map(|it| scene(profile, it))).collect()
}

impl Profile {
    pub fn has_frames(&self) -> bool {
        self.scenes.iter().flat_map(|scene| &scene.frames).any(|frame| frame.time.is_some())
    }

    pub fn adapter_name(&self) -> String {
        match &self.adapter {
            Some(adapter) if adapter.software => format!("{} (software rendering)", adapter.name),
            Some(adapter) => adapter.name.clone(),
            None => "not named by the host".to_owned(),
        }
    }
}

fn scene(profile: &Profile, scene: &SceneFigures) -> String {
    let mut facts = vec![format!("hash {:.12}", scene.hash)];
    for gauge in &scene.gauges {
        facts.push(format!("{}: mean {:.1}, most {}", gauge.name, gauge.mean, gauge.max));
    }
    let (name, facts) = (text::line(&scene.name), facts.join("; "));
    let title = format!("{}  {}", paint(BOLD, name), paint(DIM, text::line(&facts)));
    format!("\n{title}\n{}{}", ticks(&scene.tick).draw(), frames(profile, &scene.frames).draw())
}

fn percentiles(timing: Option<Timing>) -> Vec<String> {
    timing.map_or_else(|| vec![NOT_RUN.to_owned()], |it| [it.p50, it.p95, it.p99].map(time).into())
}

fn ticks(tick: &Work) -> Grid {
    let mut grid = Grid::default();
    grid.row(DIM, ["", "p50", "p95", "p99", "mean", "of ticks"]);
    let all = tick.time.map_or(1, |time| time.samples);
    let phases = tick.parts.iter().map(|phase| (format!("  {}", phase.name), phase));
    for (name, work) in [(tick.name.clone(), tick)].into_iter().chain(phases) {
        let rest =
            work.time.map(|it| [time(it.mean), format!("{}%", (it.samples * 100).div_ceil(all))]);
        let cells = [name].into_iter().chain(percentiles(work.time));
        grid.row(Style::new(), cells.chain(rest.into_iter().flatten()));
    }
    grid
}

fn frames(profile: &Profile, frames: &[Work]) -> Grid {
    let mut grid = Grid::default();
    if frames.iter().all(|frame| frame.time.is_none()) {
        grid.row(Style::new(), ["frames", NOT_RUN]);
        return grid;
    }
    let mut stages: Vec<&str> = Vec::new();
    for stage in frames.iter().flat_map(|frame| &frame.parts) {
        if !stages.contains(&stage.name.as_str()) {
            stages.push(&stage.name);
        }
    }
    let title = format!("frames at {}", profile.sizes.picture.get("viewport").map_or("", |it| it));
    grid.row(DIM, [&title, "p50", "p95", "p99"].into_iter().chain(stages.iter().copied()));
    for frame in frames {
        let p50 = |stage: &&str| {
            let timing = frame.parts.iter().find(|it| it.name == *stage).and_then(|it| it.time);
            timing.map_or_else(|| NOT_RUN.to_owned(), |it| time(it.p50))
        };
        let cells = [frame.name.clone()].into_iter().chain(percentiles(frame.time));
        grid.row(Style::new(), cells.chain(stages.iter().map(p50)));
    }
    grid
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_time_has_three_digits_and_is_never_zero() {
        let shown = [0.0, 0.000_42, 0.001_234, 0.099_96, 0.999_6, 16.04, 2500.0].map(super::time);
        assert_eq!(shown, ["1 ns", "420 ns", "1.23 µs", "100 µs", "1.00 ms", "16.0 ms", "2.50 s"]);
    }
}
