//! Framing a film.

use tickwright_core::value::{Key, Map};
use tickwright_core::{Diagnostic, Point, Value, View};

use crate::{Outcome, Session};

/// How far the player may stray from the centre before the camera moves, as a share of the
/// picture. With none, a player in flight would seem to stand still.
const SLACK: f64 = 1.0 / 8.0;

/// The view of one recording.
pub(super) struct Camera {
    view: View,
    follows: bool,
    is_frozen: bool,
}

/// Refuses what `action` cannot take.
pub(super) fn check_options(session: &Session, options: &Value) -> Result<(), Diagnostic> {
    session.view(options)?;
    if entries(options).any(|(key, _)| *key == Key::from("viewport")) {
        return Err(Diagnostic::new("an action has no `viewport`")
            .help("give `record` the size, with `--viewport`"));
    }
    Ok(())
}

fn entries(options: &Value) -> impl Iterator<Item = (&Key, &Value)> {
    let entries = if let Value::Map(entries) = options { Some(entries) } else { None };
    entries.into_iter().flatten()
}

impl Camera {
    /// From `shot` options, of which later ones win.
    pub fn new(
        session: &Session,
        (width, height): (u32, u32),
        options: [&Value; 2],
    ) -> Outcome<Self> {
        let merged: Map = options
            .into_iter()
            .flat_map(entries)
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect();
        let is_frozen =
            !matches!(merged.get(&"freeze".into()), None | Some(Value::Nil | Value::Bool(false)));
        let view = View { width, height, ..session.view(&Value::Map(merged))? };
        Ok(Self { follows: view.zoom.is_some() && view.camera.is_none(), is_frozen, view })
    }

    /// Catches up with the world.
    pub fn update(&mut self, session: &Session) -> Outcome<()> {
        let View { width, height, zoom, camera, frame, .. } = &mut self.view;
        if !self.is_frozen {
            *frame = session.tick_count().unwrap_or(0);
        }
        let player = session.with_world(|world| Ok(world.player()))?;
        let player = player.filter(|at| self.follows && at.x.is_finite() && at.y.is_finite());
        if let (Some(player), Some(zoom)) = (player, *zoom) {
            let near = |centre: f64, player: f64, pixels: u32| {
                let slack = f64::from(pixels) * SLACK / zoom;
                centre.clamp(player - slack, player + slack)
            };
            let centre = camera.unwrap_or(player);
            *camera = Some(Point {
                x: near(centre.x, player.x, *width),
                y: near(centre.y, player.y, *height),
            });
        }
        Ok(())
    }

    pub fn view(&self) -> View {
        self.view.clone()
    }
}
