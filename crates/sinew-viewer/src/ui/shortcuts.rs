//! The keys, and the window that lists them.

use eframe::egui::{Align2, Context, Event, Grid, Key, Modifiers, Window};
use sinew::Skinning;
use sinew::clip::Level;

use super::{App, theme};

const LISTED: [(&str, &str); 19] = [
    ("Drag", "Orbit"),
    ("Right, middle or Shift drag", "Pan"),
    ("Wheel", "Zoom"),
    ("F, double click", "Frame everything"),
    ("Space", "Play or pause"),
    ("Left, Right", "Step a frame"),
    ("Home", "Go to the clip's start"),
    ("Up, Down", "Previous or next clip"),
    ("Arrows, Shift", "While matching: steer, run"),
    ("T", "While matching: the next set of tags"),
    ("L", "Loop"),
    ("M, S, P, W, B, G", "Meshes, skeleton, springs, weights, bounds, ground"),
    ("D", "Linear or dual-quaternion skinning"),
    ("0, 1, 2", "Level"),
    ("I", "IK on the selected joint"),
    ("Ctrl+O", "Open"),
    ("Ctrl+R", "Read the files again"),
    ("Escape", "Dismiss an error"),
    ("F1", "This list"),
];

pub fn handle(context: &Context, app: &mut App) {
    if context.egui_wants_keyboard_input() {
        return;
    }
    for event in context.input(|input| input.events.clone()) {
        if let Event::Key { key, pressed: true, modifiers, .. } = event {
            let result = press(app, key, modifiers);
            app.viewer.report(result);
        }
    }
}

fn press(app: &mut App, key: Key, modifiers: Modifiers) -> sinew::Result<()> {
    let scene = &mut app.viewer.scene;
    let playback = &mut scene.playback;
    match key {
        Key::O if modifiers.command => app.dialog.ask_to_open(&app.viewer),
        Key::R if modifiers.command => app.viewer.reload(),
        // Others with a modifier are egui's or the desktop's.
        _ if modifiers.command || modifiers.alt => {}
        Key::ArrowLeft | Key::ArrowRight | Key::ArrowUp | Key::ArrowDown
            if playback.player().matching().is_some() => {}
        Key::T => scene.steered.set += 1,
        Key::Space => playback.toggle_pause()?,
        Key::ArrowLeft => playback.step(-1)?,
        Key::ArrowRight => playback.step(1)?,
        Key::Home => playback.scrub(0.0)?,
        Key::ArrowUp | Key::ArrowDown => app.clips.step(&mut app.viewer, key == Key::ArrowDown),
        Key::L => playback.set_looping(!playback.is_looping())?,
        Key::D if playback.skinning() == Skinning::Linear => {
            playback.set_skinning(Skinning::DualQuat)?
        }
        Key::D => playback.set_skinning(Skinning::Linear)?,
        Key::Num0 => playback.set_level(Level::ParentSpace)?,
        Key::Num1 => playback.set_level(Level::ModelSpace)?,
        Key::Num2 => playback.set_level(Level::ShaderReady)?,
        Key::M => scene.show.meshes ^= true,
        Key::S => scene.show.skeleton ^= true,
        Key::P => scene.show.springs ^= true,
        Key::W => scene.show.weights ^= true,
        Key::B => scene.show.bounds ^= true,
        Key::G => scene.show.ground ^= true,
        Key::I => scene.toggle_reach()?,
        Key::F => scene.frame_all(),
        Key::Escape => app.viewer.error = None,
        Key::F1 => app.shows_keys ^= true,
        _ => {}
    }
    Ok(())
}

pub fn show(context: &Context, open: &mut bool) {
    let window =
        Window::new("Keys").open(open).collapsible(false).resizable(false).min_width(470.0);
    window.anchor(Align2::CENTER_CENTER, [0.0, 0.0]).show(context, |ui| {
        Grid::new("keys").spacing([24.0, 0.0]).show(ui, |ui| {
            for (keys, meaning) in LISTED {
                ui.label(theme::faint(keys));
                ui.label(meaning);
                ui.end_row();
            }
        });
    });
}
