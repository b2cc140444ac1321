//! A controller's inputs, and the live state of its layers.

use eframe::egui::{Align2, Button, FontId, Label, Rect, Sense, Slider, SliderClamping, Ui, vec2};
use sinew::machine::{Float, LayerId};
use sinew::{Controller, Result};

use super::theme;
use crate::state::floats;

pub fn show_inputs(ui: &mut Ui, controller: &mut Controller) -> Result<()> {
    let machine = controller.machine().clone();
    let definition = machine.definition();
    for name in &definition.flags {
        let flag = machine.flag(name)?;
        let mut on = controller.stepper().flag(flag);
        if ui.checkbox(&mut on, name).changed() {
            controller.set_flag(flag, on);
        }
    }
    for Float { name, .. } in &definition.floats {
        let float = machine.float(name)?;
        let mut value = controller.stepper().float(float);
        let slider = Slider::new(&mut value, floats::range(definition, float));
        if ui.add(slider.clamping(SliderClamping::Never).text(name)).changed() {
            controller.set_float(float, value)?;
        }
    }
    let triggers = ui.horizontal_wrapped(|ui| {
        definition
            .triggers
            .iter()
            .try_for_each(|trigger| show_trigger(ui, controller, &trigger.name))
    });
    triggers.inner
}

fn show_trigger(ui: &mut Ui, controller: &mut Controller, name: &str) -> Result<()> {
    let trigger = controller.machine().trigger(name)?;
    if ui.add(Button::new(name).selected(controller.stepper().is_triggered(trigger))).clicked() {
        controller.trigger(trigger);
    }
    Ok(())
}

/// A lane for each layer, with its state and the clips that it mixes.
pub fn show_layers(ui: &mut Ui, controller: &Controller) {
    let definition = controller.machine().definition();
    for layer in definition.layer_ids() {
        ui.horizontal(|ui| {
            cell(ui, 80.0, Label::new(theme::faint(&definition[layer].name)));
            cell(ui, 110.0, Label::new(controller.state_name(layer)));
            let seconds = controller.time_in_state(layer).seconds();
            cell(ui, 52.0, Label::new(theme::faint(format!("{seconds:.1} s"))));
            show_mix(ui, controller, layer);
        });
    }
}

fn cell(ui: &mut Ui, width: f32, label: Label) {
    ui.allocate_ui(vec2(width, 20.0), |ui| {
        ui.set_min_width(width);
        ui.add(label.truncate());
    });
}

/// Each clip is as wide as its weight, and filled as far as it has played.
fn show_mix(ui: &mut Ui, controller: &Controller, layer: LayerId) {
    let (lane, _) = ui.allocate_exact_size(vec2(ui.available_width(), 20.0), Sense::hover());
    ui.painter().rect_filled(lane, 3.0, theme::WELL);
    let mut corner = lane.min;
    for (clip, time, weight) in controller.player().layer(layer).mix() {
        let block =
            Rect::from_min_size(corner, lane.size() * vec2(weight, 1.0)).shrink2(vec2(1.0, 0.0));
        let played = (time / clip.duration().max(1e-6)).min(1.0);
        let painter = ui.painter_at(block);
        painter.rect_filled(block, 3.0, theme::STAGE);
        painter.rect_filled(block.split_left_right_at_fraction(played).0, 3.0, theme::FILL);
        let text = format!("  {}  {:.0} %", clip.name(), 100.0 * weight);
        painter.text(
            block.left_center(),
            Align2::LEFT_CENTER,
            text,
            FontId::proportional(12.0),
            theme::TEXT,
        );
        corner.x += weight * lane.width();
    }
}
