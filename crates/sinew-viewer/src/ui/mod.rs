//! The window: a file for each part of it.

mod canvas;
mod clips;
mod controller;
mod file_dialog;
mod gamepad;
mod ground;
mod inspector;
mod messages;
mod overlay;
mod shortcuts;
mod springs;
mod steering;
mod steps;
mod theme;
mod timeline;
mod timing;
mod toolbar;
mod viewport;

use eframe::egui::{CentralPanel, Context, Panel, Ui, ViewportBuilder, ViewportCommand};

use crate::Failure;
use crate::files::Request;
use crate::stage::Stage;
use crate::state::Viewer;
use clips::ClipList;
use file_dialog::FileDialog;
use gamepad::Gamepad;
use inspector::Inspector;
use viewport::Viewport;

/// Returns when the window is closed.
pub fn run(request: Request) -> eframe::Result {
    let viewport = ViewportBuilder::default()
        .with_inner_size([1280.0, 800.0])
        .with_min_inner_size([900.0, 520.0])
        .with_drag_and_drop(true);
    let options = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    eframe::run_native(
        "sinew-viewer",
        options,
        Box::new(|setup| Ok(Box::new(App::new(setup, request)?))),
    )
}

struct App {
    viewer: Viewer,
    viewport: Viewport,
    dialog: FileDialog,
    clips: ClipList,
    inspector: Inspector,
    gamepad: Gamepad,
    shows_keys: bool,
    title: String,
}

impl App {
    fn new(setup: &eframe::CreationContext<'_>, request: Request) -> Result<Self, Failure> {
        theme::apply(&setup.egui_ctx);
        let viewer = Viewer::new(request);
        let gpu = setup.wgpu_render_state.as_ref().ok_or("wgpu did not start")?;
        Ok(Self {
            viewport: Viewport::new(Stage::new(gpu, &viewer.scene.document)?, &viewer.scene),
            viewer,
            dialog: FileDialog::default(),
            clips: ClipList::default(),
            inspector: Inspector::default(),
            gamepad: Gamepad::default(),
            shows_keys: false,
            title: String::new(),
        })
    }

    fn take_files(&mut self, context: &Context) {
        let dropped: Vec<_> = context
            .input(|input| input.raw.dropped_files.iter().map(|file| file.path().into()).collect());
        if !dropped.is_empty() {
            self.viewer.open(dropped);
        }
        self.dialog.poll(&mut self.viewer);
        self.viewer.poll(|document| self.viewport.stage.upload(document));
    }

    fn lay_out(&mut self, ui: &mut Ui) {
        let frame = theme::panel();
        Panel::top("toolbar").frame(frame).show(ui, |ui| toolbar::show(ui, self));
        let viewer = &mut self.viewer;
        Panel::bottom("timeline").frame(frame).exact_size(104.0).show(ui, |ui| {
            let result = timeline::show(ui, &mut viewer.scene.playback);
            viewer.report(result);
        });
        let side = |panel: Panel| panel.frame(frame).default_size(250.0).size_range(230.0..=420.0);
        side(Panel::left("motion")).show(ui, |ui| self.clips.show(ui, viewer));
        side(Panel::right("inspector"))
            .show(ui, |ui| self.inspector.show(ui, viewer, &self.viewport.timing));
        messages::show_warnings(ui, &viewer.scene.document.warnings);
        let view = CentralPanel::no_frame().show(ui, |ui| self.viewport.show(ui, viewer));
        messages::show_error(ui.ctx(), view.response.rect, &mut viewer.error);
    }

    fn set_title(&mut self, context: &Context) {
        let scene = &self.viewer.scene;
        let title =
            format!("{}: {} - Sinew", scene.document.request.name(), scene.playback.describe());
        // A title ends up in a C string.
        let title = title.replace(char::is_control, " ");
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let context = &ui.ctx().clone();
        self.take_files(context);
        shortcuts::handle(context, self);
        if self.viewer.scene.playback.player().matching().is_some() {
            self.viewer.scene.steered.stick = steering::stick(context, &mut self.gamepad);
        }
        let result = self.viewport.advance(&mut self.viewer.scene);
        self.viewer.report(result);
        self.lay_out(ui);
        shortcuts::show(context, &mut self.shows_keys);
        self.set_title(context);

        let playback = &self.viewer.scene.playback;
        let awaits_files = self.dialog.is_open() || self.viewer.loading.is_some();
        if playback.is_running() || !playback.heard.is_empty() {
            context.request_repaint();
        } else if awaits_files || !self.viewer.scene.document.inputs.is_empty() {
            context.request_repaint_after(Viewer::WATCH_INTERVAL);
        }
    }
}
