//! How soon input shows in the picture.
//!
//! Water ripples and sand falls whatever the player does, so a picture that changes proves
//! nothing. It is compared with that of a twin world, which is ticked without the input.

use tickwright_core::{Image, Input, Simulation, View};

use super::camera::Camera;
use crate::{Outcome, Session};

/// The search for each recording's first picture that the input has changed.
pub(super) struct Response {
    baseline: Baseline,
    ticks: usize,
    /// For each camera, the ticks that it took.
    pub latencies: Vec<Option<usize>>,
}

enum Baseline {
    Twin(Box<dyn Simulation>, Input),
    /// For a host that cannot have a twin: each camera's picture just before the input. It is
    /// drawn again with the same view, so that neither camera nor animation counts.
    Stills(Vec<(View, Image)>),
}

impl Response {
    /// Starts just before the tick that takes the first input. `idle` is the input without it.
    pub fn start(session: &Session, cameras: &[Camera], idle: Input) -> Outcome<Self> {
        let still = |camera: &Camera| Ok((camera.view(), session.draw(camera.view())?));
        let baseline = match session.twin_world() {
            Some(twin) => Baseline::Twin(twin, idle),
            None => Baseline::Stills(cameras.iter().map(still).collect::<Outcome<_>>()?),
        };
        Ok(Self { baseline, ticks: 0, latencies: vec![None; cameras.len()] })
    }

    /// Looks again, after a tick.
    pub fn advance(&mut self, session: &Session, cameras: &[Camera]) -> Outcome<()> {
        if self.latencies.iter().all(Option::is_some) {
            return Ok(());
        }
        self.ticks += 1;
        if let Baseline::Twin(twin, idle) = &mut self.baseline {
            twin.input(idle)?;
            twin.tick();
        }
        for (index, latency) in self.latencies.iter_mut().enumerate().filter(|(_, it)| it.is_none())
        {
            let has_changed = match &self.baseline {
                Baseline::Twin(twin, _) => {
                    let view = cameras[index].view();
                    session.draw_world(&**twin, view.clone())? != session.try_draw(view)?
                }
                Baseline::Stills(stills) => {
                    session.draw(stills[index].0.clone())? != stills[index].1
                }
            };
            *latency = has_changed.then_some(self.ticks);
        }
        Ok(())
    }
}
