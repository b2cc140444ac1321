//! Colours and spacing.

use eframe::egui::{Color32, Context, Frame, Margin, RichText, Stroke, Theme, Ui, vec2};

pub const PANEL: Color32 = Color32::from_rgb(30, 32, 37);
pub const WELL: Color32 = Color32::from_rgb(21, 23, 27);
pub const STAGE: Color32 = Color32::from_rgb(54, 59, 69);
pub const TEXT: Color32 = Color32::from_rgb(214, 218, 226);
pub const FAINT: Color32 = Color32::from_rgb(140, 147, 160);
pub const ACCENT: Color32 = Color32::from_rgb(110, 176, 255);
pub const FILL: Color32 = Color32::from_rgb(47, 84, 132);
pub const AMBER: Color32 = Color32::from_rgb(244, 190, 84);
// `.ci/check_viewer.py` finds the IK target and an error by these two.
pub const TARGET: Color32 = Color32::from_rgb(255, 92, 200);
pub const ERROR: Color32 = Color32::from_rgb(104, 36, 42);

pub fn apply(context: &Context) {
    context.set_theme(Theme::Dark);
    context.all_styles_mut(|style| {
        style.spacing.item_spacing = vec2(8.0, 5.0);
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.interact_size.y = 22.0;
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, WELL);
        visuals.selection.bg_fill = FILL;
        visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
        visuals.slider_trailing_fill = true;
        let widgets = &mut visuals.widgets;
        (widgets.inactive.bg_fill, widgets.inactive.weak_bg_fill) = (STAGE, STAGE);
        widgets.inactive.fg_stroke.color = TEXT;
        widgets.noninteractive.fg_stroke.color = TEXT;
    });
}

pub fn panel() -> Frame {
    Frame::new().fill(PANEL).inner_margin(Margin::symmetric(12, 8))
}

pub fn faint(text: impl Into<String>) -> RichText {
    RichText::new(text).color(FAINT)
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(7.0);
    ui.label(faint(text.to_uppercase()).size(11.0).extra_letter_spacing(1.0));
}
