//! The grid at y = 0. It is painted under the meshes, so it never hides a foot that sinks.

use eframe::egui::{Align2, Color32, FontId, vec2};
use sinew::glam::Vec3;

use super::canvas::Canvas;
use super::{steps, theme};
use crate::state::Scene;

/// How many cells from the middle the grid has faded away.
const REACH: i16 = 10;

pub fn paint(canvas: &Canvas, scene: &Scene) {
    if !scene.show.ground {
        return;
    }
    let cell = steps::round_up(scene.camera.span() / 9.0);
    let middle = scene.steered.place.transform_point(scene.camera.target).with_y(0.0) / cell;
    let lines = || (-REACH..=REACH).map(f32::from);
    for corner in lines().flat_map(|x| lines().map(move |z| middle.round() + Vec3::new(x, 0.0, z)))
    {
        for along in [Vec3::X, Vec3::Z] {
            let strength = 1.0 - (corner + along / 2.0).distance(middle) / f32::from(REACH);
            if strength > 0.0 {
                let color = color(corner, along).gamma_multiply(strength);
                canvas.line(
                    [corner, corner + along].map(|end| scene.steered.in_view(end * cell)),
                    (1.0, color),
                );
            }
        }
    }
    let (corner, font) =
        (canvas.rect.left_bottom() + vec2(12.0, -10.0), FontId::proportional(11.0));
    let text = format!("grid {} m", (cell * 1e6).round() / 1e6);
    canvas.painter.text(corner, Align2::LEFT_BOTTOM, text, font, theme::FAINT);
}

/// The X axis is red and the Z axis blue.
fn color(corner: Vec3, along: Vec3) -> Color32 {
    match (corner.cross(along) == Vec3::ZERO, along == Vec3::X) {
        (true, true) => Color32::from_rgb(190, 104, 104),
        (true, false) => Color32::from_rgb(104, 140, 205),
        (false, _) => Color32::from_rgb(104, 111, 126),
    }
}
