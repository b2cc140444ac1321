//! The bottom panel: play and pause, and the clip's ruler or the controller's layers.

use eframe::egui::{
    Align, Align2, Button, DragValue, FontId, Layout, Painter, Rect, ScrollArea, Sense, Slider, Ui,
    pos2, vec2,
};
use sinew::{Clip, Result};

use super::{controller, steps, theme};
use crate::state::playback::{Choice, Playback};

const FONT: FontId = FontId::proportional(11.0);

pub fn show(ui: &mut Ui, playback: &mut Playback) -> Result<()> {
    let transport = ui.horizontal(|ui| show_transport(ui, playback)).inner;
    ui.add_space(3.0);
    if let Some(controller) = playback.controller_mut() {
        ScrollArea::vertical()
            .min_scrolled_height(0.0)
            .show(ui, |ui| controller::show_layers(ui, controller));
    } else if let Some(clip) = playback.player().clip()
        && let Some(time) = show_ruler(ui, clip, playback)
    {
        playback.scrub(time)?;
    }
    transport
}

fn show_transport(ui: &mut Ui, playback: &mut Playback) -> Result<()> {
    let label = if playback.is_running() { "Pause" } else { "Play" };
    if ui.add(Button::new(label).min_size(vec2(64.0, 0.0))).clicked() {
        playback.toggle_pause()?;
    }
    ui.label(theme::faint("Speed"));
    ui.add(
        Slider::new(&mut playback.speed, 0.05..=4.0)
            .logarithmic(true)
            .fixed_decimals(2)
            .suffix("×"),
    );
    if !matches!(playback.choice(), Choice::Clip(_)) {
        return Ok(());
    }
    ui.label(theme::faint("Fade"));
    ui.add(DragValue::new(&mut playback.fade).range(0.0..=5.0).speed(0.01).suffix(" s"));
    let mut looping = playback.is_looping();
    if ui.checkbox(&mut looping, "Loop").changed() {
        playback.set_looping(looping)?;
    }
    if let Some(clip) = playback.player().clip() {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            show_facts(ui, clip, playback.player().time());
        });
    }
    Ok(())
}

fn show_facts(ui: &mut Ui, clip: &Clip, time: f32) {
    let (frame, last) = (time * clip.frame_rate(), clip.frame_count().saturating_sub(1));
    let digits = last.to_string().len();
    ui.monospace(format!("{time:.2} / {:.2} s  frame {frame:digits$.0} / {last}", clip.duration()));
    let (level, kib) = (clip.level() as u8, clip.size_in_bytes() as f32 / 1024.0);
    ui.label(theme::faint(format!("level {level}  ·  {kib:.1} KiB")));
}

/// Returns the time that the user points at with the button down.
fn show_ruler(ui: &mut Ui, clip: &Clip, playback: &Playback) -> Option<f32> {
    let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
    painter.rect_filled(response.rect, 4.0, theme::WELL);
    let track = response.rect.shrink2(vec2(12.0, 0.0));
    let ruler = Ruler { painter, track, duration: clip.duration().max(1e-3) };
    if playback.is_looping() {
        ruler.shade_until(clip.loop_start().seconds() as f32);
    }
    ruler.paint_ticks();
    ruler.paint_ranges(clip);
    ruler.paint_markers(clip);
    ruler.painter.vline(ruler.x(playback.player().time()), track.y_range(), (2.0, theme::ACCENT));
    let pointer = response.interact_pointer_pos()?;
    Some((pointer.x - track.left()) / track.width() * ruler.duration)
}

struct Ruler {
    painter: Painter,
    track: Rect,
    duration: f32,
}

impl Ruler {
    fn x(&self, seconds: f32) -> f32 {
        self.track.left() + self.track.width() * seconds / self.duration
    }

    /// Marks the part that is not played.
    fn shade_until(&self, seconds: f32) {
        self.painter.rect_filled(self.track.with_max_x(self.x(seconds)), 0.0, theme::STAGE);
    }

    fn paint_ticks(&self) {
        let step = steps::round_up(self.duration * 70.0 / self.track.width().max(70.0));
        let decimals = (-step.log10() - 0.01).ceil().max(0.0) as usize;
        let top = self.track.top();
        for tick in 0..=(5.0 * self.duration / step) as u32 {
            let seconds = tick as f32 * step / 5.0;
            let (x, is_named) = (self.x(seconds), tick % 5 == 0);
            let bottom = if is_named { self.track.bottom() } else { top + 5.0 };
            self.painter.vline(x, top..=bottom, (1.0, theme::STAGE));
            if is_named && x + 30.0 < self.track.right() {
                let text = format!("{seconds:.decimals$}");
                self.painter.text(
                    pos2(x + 4.0, top + 6.0),
                    Align2::LEFT_TOP,
                    text,
                    FONT,
                    theme::FAINT,
                );
            }
        }
    }

    fn paint_ranges(&self, clip: &Clip) {
        let y = self.track.bottom() - 2.0;
        for range in clip.ranges() {
            let [start, end] =
                [range.start(), range.end()].map(|time| self.x(time.seconds() as f32));
            self.painter.hline(start..=end, y, (4.0, theme::AMBER));
            let middle = pos2(start.midpoint(end), y - 2.0);
            self.painter.text(middle, Align2::CENTER_BOTTOM, range.name(), FONT, theme::AMBER);
        }
    }

    /// Names take two rows in turn, so that near markers can both be read.
    fn paint_markers(&self, clip: &Clip) {
        for (marker, rise) in clip.markers().iter().zip([22.0, 9.0].into_iter().cycle()) {
            let place = pos2(self.x(marker.time()), self.track.bottom() - rise);
            self.painter.circle_filled(place, 4.0, theme::AMBER);
            let is_late = place.x > self.track.right() - 100.0;
            let (anchor, gap) =
                if is_late { (Align2::RIGHT_CENTER, -8.0) } else { (Align2::LEFT_CENTER, 8.0) };
            self.painter.text(place + vec2(gap, 0.0), anchor, marker.name(), FONT, theme::AMBER);
        }
    }
}
