//! The arrow keys and the gamepad, and a matched character's paths.

use eframe::egui::{Color32, Context, Key};
use sinew::glam::{Vec2, Vec3};
use sinew::matching::Waypoint;

use super::canvas::Canvas;
use super::gamepad::Gamepad;
use super::theme;
use crate::state::Scene;

/// The share of the takes' top speed that the keys give, without Shift and with it.
const PACES: [f32; 2] = [0.35, 0.85];

pub fn stick(context: &Context, gamepad: &mut Gamepad) -> Vec2 {
    let keys = context.input(|input| {
        let axis = |less, more| f32::from(input.key_down(more)) - f32::from(input.key_down(less));
        let way =
            Vec2::new(axis(Key::ArrowLeft, Key::ArrowRight), axis(Key::ArrowDown, Key::ArrowUp));
        way.normalize_or_zero() * PACES[usize::from(input.modifiers.shift)]
    });
    let keys = if context.egui_wants_keyboard_input() { Vec2::ZERO } else { keys };
    (keys + gamepad.stick()).clamp_length_max(1.0)
}

/// Gives a note on how to steer, if the character is matched.
pub fn paint(canvas: &Canvas, scene: &Scene) -> Option<String> {
    let player = scene.playback.player();
    let matching = player.matching()?;
    let arrow = scene.document.asset.skeleton().size() * 0.1;
    paint_path(canvas, &matching.query.path, arrow, theme::TARGET);
    paint_path(canvas, &matching.chosen, arrow, theme::ACCENT);
    let tags = scene.steered.tag_names(player);
    let tags = if tags.is_empty() { String::new() } else { format!(" Tags: {}", tags.join(", ")) };
    Some(format!("Arrows steer, Shift runs. Pink is the wanted path, blue the chosen.{tags}"))
}

fn paint_path(canvas: &Canvas, path: &[Waypoint], arrow: f32, color: Color32) {
    let mut from = Vec3::ZERO;
    for &Waypoint { position, facing } in path {
        canvas.line([from, position], (2.0, color));
        canvas.line([position, position + facing * arrow], (1.0, color));
        canvas
            .place(position)
            .into_iter()
            .for_each(|place| _ = canvas.painter.circle_filled(place, 4.0, color));
        from = position;
    }
}
