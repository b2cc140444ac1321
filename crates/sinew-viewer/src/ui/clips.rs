//! The left panel: what can be played.

use eframe::egui::{Align, Button, ScrollArea, TextEdit, Ui, vec2};
use sinew::Asset;

use super::{controller, theme};
use crate::state::Viewer;
use crate::state::playback::Choice;

#[derive(Default)]
pub struct ClipList {
    filter: String,
    /// What was chosen in the last frame, to scroll to a new choice.
    chosen: Option<Choice>,
}

impl ClipList {
    pub fn show(&mut self, ui: &mut Ui, viewer: &mut Viewer) {
        ScrollArea::vertical().id_salt("controller").max_height(0.55 * ui.available_height()).show(
            ui,
            |ui| {
                controllers(ui, viewer);
            },
        );
        theme::heading(ui, "Clips");
        ui.add(
            TextEdit::singleline(&mut self.filter).hint_text("Filter").desired_width(f32::INFINITY),
        );
        let chosen = self.chosen.replace(viewer.scene.playback.choice());
        ScrollArea::vertical().id_salt("clips").auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            let asset = viewer.scene.document.asset.clone();
            row(ui, viewer, Choice::Rest, "Rest pose", "");
            for index in self.matching(&asset) {
                let (clip, choice) = (&asset.clips()[index], Choice::Clip(index));
                row(ui, viewer, choice, clip.name(), &format!("{:.2} s", clip.duration()));
                let is_new = self.chosen == Some(choice) && chosen != self.chosen;
                if is_new && !ui.clip_rect().shrink(24.0).y_range().contains(ui.cursor().top()) {
                    ui.scroll_to_cursor(Some(Align::Center));
                }
            }
        });
    }

    /// Plays the next or the previous of the clips that are listed.
    pub fn step(&self, viewer: &mut Viewer, forwards: bool) {
        let mut listed = self.matching(&viewer.scene.document.asset);
        if !forwards {
            listed.reverse();
        }
        let playback = &mut viewer.scene.playback;
        let mut choices = listed.into_iter().map(Choice::Clip);
        let next = choices.clone().skip_while(|&own| own != playback.choice()).nth(1);
        let result = next.or(choices.next()).map_or(Ok(()), |choice| playback.choose(choice));
        viewer.report(result);
    }

    fn matching(&self, asset: &Asset) -> Vec<usize> {
        let (filter, clips) = (self.filter.trim().to_lowercase(), asset.clips());
        (0..clips.len())
            .filter(|&index| clips[index].name().to_lowercase().contains(&filter))
            .collect()
    }
}

fn controllers(ui: &mut Ui, viewer: &mut Viewer) {
    let machines = viewer.scene.document.machines.clone();
    if !machines.is_empty() {
        theme::heading(ui, "Controller");
    }
    for (index, machine) in machines.iter().enumerate() {
        row(ui, viewer, Choice::Controller(index), machine.name(), "");
    }
    let asset = viewer.scene.document.asset.clone();
    if !asset.databases().is_empty() {
        theme::heading(ui, "Motion matching");
    }
    for (index, database) in asset.databases().iter().enumerate() {
        row(ui, viewer, Choice::Matching(index), database.name(), "");
    }
    if let Some(controller) = viewer.scene.playback.controller_mut() {
        let result = controller::show_inputs(ui, controller);
        viewer.report(result);
    }
}

fn row(ui: &mut Ui, viewer: &mut Viewer, choice: Choice, name: &str, note: &str) {
    let is_chosen = viewer.scene.playback.choice() == choice;
    let button = Button::selectable(is_chosen, name)
        .right_text(if is_chosen { note.into() } else { theme::faint(note) })
        .min_size(vec2(ui.available_width(), 0.0));
    if ui.add(button.truncate()).clicked() {
        let result = viewer.scene.playback.choose(choice);
        viewer.report(result);
    }
}
