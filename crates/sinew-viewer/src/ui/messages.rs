//! Errors and warnings.

use eframe::egui::{
    Area, CollapsingHeader, Color32, Context, Id, Panel, Rect, RichText, ScrollArea, Ui, vec2,
};

use super::theme;

/// A card at the top of the view, until it is dismissed or a file opens.
pub fn show_error(context: &Context, view: Rect, error: &mut Option<String>) {
    let Some(text) = error.clone() else { return };
    Area::new(Id::unique("error")).fixed_pos(view.min + vec2(12.0, 12.0)).show(context, |ui| {
        theme::panel().fill(theme::ERROR).corner_radius(5.0).show(ui, |ui| {
            ui.set_width((view.width() - 48.0).max(100.0));
            // A controller's diagnostics point at columns of its source.
            let text =
                if text.contains('\n') { RichText::new(text).monospace() } else { text.into() };
            ScrollArea::vertical().max_height(0.5 * view.height()).show(ui, |ui| {
                ui.label(text.color(Color32::WHITE));
            });
            if ui.button("Dismiss").clicked() {
                *error = None;
            }
        });
    });
}

/// A panel under the view, if there are any.
pub fn show_warnings(ui: &mut Ui, warnings: &[String]) {
    let title = match warnings.len() {
        0 => return,
        1 => "1 warning".into(),
        count => format!("{count} warnings"),
    };
    Panel::bottom("warnings").frame(theme::panel()).resizable(false).show(ui, |ui| {
        let header = CollapsingHeader::new(RichText::new(title).color(theme::AMBER));
        header.id_salt("list").default_open(true).show(ui, |ui| {
            let list = ScrollArea::vertical().max_height(72.0).min_scrolled_height(72.0);
            list.auto_shrink([false, true]).show(ui, |ui| {
                for warning in warnings {
                    ui.label(warning);
                }
            });
        });
    });
}
