//! What lies behind the bodies.

use rapier2d::prelude::Vector;
use tiny_skia::{Rect, Transform};

use super::canvas::{Canvas, Ink, WHITE, faded, mix, paint};

const ZENITH: Ink = [22, 27, 54, 255];
const HORIZON: Ink = [66, 66, 116, 255];
/// Grid lines are at least this many pixels apart.
const LEAST_GAP: f64 = 12.0;

pub fn sky(canvas: &mut Canvas) {
    let (width, height) = (canvas.pixmap.width() as usize, canvas.pixmap.height() as usize);
    let pixels = canvas.pixmap.data_mut().as_chunks_mut::<4>().0;
    for (y, row) in pixels.chunks_exact_mut(width).enumerate() {
        row.fill(mix(ZENITH, HORIZON, (y * 100 / height) as u16));
    }
}

/// Every fifth line is brighter.
pub fn grid(canvas: &mut Canvas) {
    let gaps = std::iter::successors(Some(canvas.camera.zoom), |gap| Some(gap * 10.0));
    let Some(gap) = gaps.take(4).find(|gap| *gap >= LEAST_GAP) else { return };
    let (origin_x, origin_y) = canvas.project(Vector::ZERO);
    let (width, height) = (canvas.pixmap.width() as f32, canvas.pixmap.height() as f32);
    for (gap, alpha) in [(gap, 9), (gap * 5.0, 12)] {
        let columns = lines(origin_x, gap, width).map(|x| Rect::from_xywh(x, 0.0, 1.0, height));
        let rows = lines(origin_y, gap, height).map(|y| Rect::from_xywh(0.0, y, width, 1.0));
        let mut paint = paint(faded(WHITE, alpha));
        paint.anti_alias = false;
        for line in columns.chain(rows).flatten() {
            canvas.pixmap.fill_rect(line, &paint, Transform::identity(), None);
        }
    }
}

/// The whole pixels from 0 to `end` that are a multiple of `gap` away from `origin`.
fn lines(origin: f64, gap: f64, end: f32) -> impl Iterator<Item = f32> {
    let all = std::iter::successors(Some(origin.rem_euclid(gap)), move |at| Some(at + gap));
    all.map(|at| at.floor() as f32).take_while(move |at| *at < end)
}
