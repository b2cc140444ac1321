//! The dialog for choosing a file. It is drawn with egui, so it needs no desktop service.

use std::path::{Path, PathBuf};

use eframe::egui::{Button, Context, Id, Key, Modal, RichText, ScrollArea, TextEdit, Ui, vec2};

use super::theme;
use crate::files::Folder;
use crate::state::Viewer;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Open,
    Add,
}

#[derive(Default)]
pub struct Browser {
    /// `None` while it is closed.
    purpose: Option<Purpose>,
    folder: Folder,
    /// A path, or a part of a name in the folder.
    typed: String,
    problem: String,
}

impl Browser {
    /// Opens the dialog in the model's folder.
    pub fn start(&mut self, purpose: Purpose, viewer: &Viewer) {
        let model = viewer.scene.document.request.model.as_deref();
        let model = model.and_then(|model| std::path::absolute(model).ok());
        self.enter(model.as_deref().and_then(Path::parent).unwrap_or(Path::new(".")));
        self.purpose = Some(purpose);
    }

    pub fn is_open(&self) -> bool {
        self.purpose.is_some()
    }

    pub fn show(&mut self, context: &Context, viewer: &mut Viewer) {
        let Some(purpose) = self.purpose else { return };
        let modal = Modal::new(Id::unique("browser")).frame(theme::panel().corner_radius(6.0));
        let response = modal.show(context, |ui| self.show_contents(ui, purpose));
        if response.should_close() {
            self.purpose = None;
        }
        match response.inner {
            Some(path) if path.is_dir() => self.enter(&path),
            Some(path) => {
                self.purpose = None;
                match purpose {
                    Purpose::Open => viewer.open(vec![path]),
                    Purpose::Add => viewer.add(path),
                }
            }
            None => {}
        }
    }

    /// Returns the file or folder that was chosen.
    fn show_contents(&mut self, ui: &mut Ui, purpose: Purpose) -> Option<PathBuf> {
        ui.set_width(560.0);
        let is_open = purpose == Purpose::Open;
        theme::heading(
            ui,
            if is_open { "Open a model, recipe or controller" } else { "Add clips" },
        );
        let ancestor = ui.horizontal_wrapped(|ui| self.show_ancestors(ui)).inner;
        let typed = self.show_field(ui);
        let list = ScrollArea::vertical().max_height(320.0).min_scrolled_height(320.0);
        let entry = list.auto_shrink(false).show(ui, |ui| self.show_entries(ui)).inner;
        ui.horizontal(|ui| {
            if ui.button("Cancel").clicked() {
                ui.close();
            }
            ui.colored_label(theme::AMBER, &self.problem);
        });
        ancestor.or(typed).or(entry)
    }

    fn show_ancestors(&self, ui: &mut Ui) -> Option<PathBuf> {
        ui.spacing_mut().item_spacing.x = 2.0;
        let (mut path, mut chosen) = (PathBuf::new(), None);
        for part in &self.folder.path {
            path.push(part);
            if ui.button(part.to_string_lossy()).clicked() {
                chosen = Some(path.clone());
            }
        }
        chosen
    }

    /// Enter takes the path as typed if it exists, or else the first name that has the text.
    fn show_field(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        let field = TextEdit::singleline(&mut self.typed).hint_text("Filter, or type a path");
        let response = ui.add(field.desired_width(f32::INFINITY).return_key(None));
        if ui.memory(|memory| memory.focused().is_none()) {
            response.request_focus();
        }
        let is_entered = response.has_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        is_entered.then(|| self.folder.find(self.typed.trim()))
    }

    fn show_entries(&self, ui: &mut Ui) -> Option<PathBuf> {
        ui.spacing_mut().item_spacing.y = 1.0;
        let mut chosen = None;
        for entry in self.folder.matching(self.typed.trim()) {
            let (mark, color) =
                if entry.is_folder { ("/", theme::ACCENT) } else { ("", theme::TEXT) };
            let name = RichText::new(format!("{}{mark}", entry.name)).color(color);
            let row = Button::selectable(false, name).right_text("").truncate();
            if ui.add(row.min_size(vec2(ui.available_width(), 0.0))).clicked() {
                chosen = Some(entry.path.clone());
            }
        }
        chosen
    }

    fn enter(&mut self, path: &Path) {
        self.typed.clear();
        match Folder::read(path) {
            Ok(folder) => (self.folder, self.problem) = (folder, String::new()),
            Err(error) => self.problem = format!("{}: {error}", path.display()),
        }
    }
}
