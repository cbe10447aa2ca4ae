//! From `shot`'s options to a picture.

use tickwright_core::event::{Attachment, Role};
use tickwright_core::value::Key;
use tickwright_core::{Diagnostic, Gpu, Image, Point, Simulation, Unsupported, Value, View};

use super::Session;
use crate::{Outcome, Stop};

const DEFAULT_VIEWPORT: (u32, u32) = (1280, 720);
const FAILURE_VIEWPORT: (u32, u32) = (768, 512);
const FROZEN_FRAME: u64 = 300;
const OWN_OPTIONS: [&str; 4] = ["freeze", "viewport", "zoom", "camera"];

impl Session {
    /// The view that a table of `shot` options asks for, at the world's present time.
    pub fn view(&self, options: &Value) -> Result<View, Diagnostic> {
        let host_options = &self.runtime.host().shot_options;
        let mut view = View {
            frame: self.tick_count().unwrap_or(0),
            gpu: self.settings.gpu,
            threads: self.settings.threads,
            options: host_options.iter().map(|it| (it.name, it.default.clone())).collect(),
            ..View::new(DEFAULT_VIEWPORT.0, DEFAULT_VIEWPORT.1)
        };
        let entries = match options {
            Value::Map(entries) => entries,
            _ if matches!(options, Value::Nil) || options.is_empty_table() => return Ok(view),
            other => return Err(other.mismatch("a table of options")),
        };
        for (key, value) in entries.iter().filter(|(_, value)| !matches!(value, Value::Nil)) {
            let known = || OWN_OPTIONS.into_iter().chain(host_options.iter().map(|it| it.name));
            let name = known().find(|name| matches!(key, Key::Str(key) if key == name));
            let name =
                name.ok_or_else(|| Diagnostic::unknown("option", &key.to_string(), known()))?;
            let applied = match host_options.iter().find(|option| option.name == name) {
                Some(option) => {
                    (option.check)(value).map(|()| drop(view.options.insert(name, value.clone())))
                }
                None => apply(&mut view, name, value),
            };
            applied.map_err(|error| error.about(format_args!("in `{name}`")))?;
        }
        Ok(view)
    }

    /// Draws the world. The view's time is set here, from its frame.
    pub fn draw(&self, view: View) -> Outcome<Image> {
        self.try_draw(view)?.ok_or_else(|| Diagnostic::from(Unsupported::DRAW).into())
    }

    /// The same, but gives nothing if the host cannot draw.
    pub fn try_draw(&self, view: View) -> Outcome<Option<Image>> {
        self.with_world(|world| self.draw_world(world, view))
    }

    pub(crate) fn draw_world(
        &self,
        world: &dyn Simulation,
        mut view: View,
    ) -> Outcome<Option<Image>> {
        view.time = world.step().saturating_mul(u32::try_from(view.frame).unwrap_or(u32::MAX));
        match world.draw(&view, &mut self.runtime.draw_cache.borrow_mut()) {
            Ok(image) if (image.width(), image.height()) == (view.width, view.height) => {
                Ok(Some(image))
            }
            Ok(image) => Err(Stop::error(format_args!(
                "the host drew {image:?} for a viewport of {}x{}",
                view.width, view.height
            ))),
            Err(error) if error.is::<Unsupported>() => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    /// The world as a report shows it, if there is one and the host draws.
    pub(crate) fn draw_for_report(&self) -> Outcome<Option<Image>> {
        if self.tick_count().is_none() {
            return Ok(None);
        }
        let mut view = self.view(&Value::Nil)?;
        (view.width, view.height) = FAILURE_VIEWPORT;
        // Looking for an adapter would take longer than drawing this without one.
        if view.gpu == Gpu::Auto {
            view.gpu = Gpu::Cpu;
        }
        self.guard(|| self.try_draw(view))
    }

    pub(super) fn failure_picture(&self, number: usize) -> Outcome<Option<Attachment>> {
        let Some(image) = self.draw_for_report()? else { return Ok(None) };
        let path = self.runs_folder().join(format!("failure-{number}.png"));
        tickwright_pixels::save_png(&image, &path)?;
        Ok(Some(Attachment { role: Role::Picture, path: self.project.show(&path) }))
    }
}

fn apply(view: &mut View, name: &str, value: &Value) -> Result<(), Diagnostic> {
    match (name, value) {
        ("freeze", Value::Bool(false)) => {}
        ("freeze", Value::Bool(true)) => view.frame = FROZEN_FRAME,
        ("freeze", frame) => {
            view.frame =
                frame.parse().map_err(|_| frame.mismatch("true, false or a frame number"))?;
        }
        ("viewport", size) => {
            let text: String = size.parse()?;
            let sides =
                text.split_once('x').and_then(|(w, h)| Some((w.parse().ok()?, h.parse().ok()?)));
            (view.width, view.height) =
                sides.ok_or_else(|| size.mismatch("a size such as \"640x360\""))?;
            Image::check_size(view.width, view.height)?;
        }
        ("zoom", zoom) => {
            let positive =
                Some(zoom.parse::<f64>()?).filter(|zoom| *zoom > 0.0 && zoom.is_finite());
            view.zoom = Some(positive.ok_or_else(|| zoom.mismatch("a finite number above 0"))?);
        }
        (_, centre) => {
            let finite =
                Some(centre.parse::<Point>()?).filter(|at| at.x.is_finite() && at.y.is_finite());
            view.camera = Some(finite.ok_or_else(|| centre.mismatch("a finite place"))?);
        }
    }
    Ok(())
}
