//! The view of the character, and the pointer in it.

use std::time::Instant;

use eframe::egui::{Color32, CursorIcon, PointerButton, Rect, Response, Sense, Ui, pos2, vec2};
use sinew::{Buffers, Frame, Skinning};

use super::canvas::Canvas;
use super::timing::Timing;
use super::{ground, overlay, theme};
use crate::Failure;
use crate::stage::Stage;
use crate::state::{Scene, Viewer};

pub struct Viewport {
    pub stage: Stage,
    pub timing: Timing,
    /// They adapt to another asset, but not to another skinning.
    buffers: (Skinning, Buffers),
}

impl Viewport {
    pub fn new(stage: Stage, Scene { playback, .. }: &Scene) -> Self {
        let timing = Timing::new(stage.adapter_name());
        Self { stage, timing, buffers: (playback.skinning(), playback.buffers()) }
    }

    /// Lets time pass. It comes before the panels, so that they tell of the pose that is drawn.
    pub fn advance(&mut self, scene: &mut Scene) -> sinew::Result<()> {
        scene.update(self.timing.tick(scene.playback.is_running()), &mut self.buffers.1)
    }

    pub fn show(&mut self, ui: &mut Ui, viewer: &mut Viewer) {
        let response = ui.allocate_response(ui.available_size(), Sense::click_and_drag());
        ui.painter().rect_filled(response.rect, 0.0, theme::STAGE);
        steer_camera(ui, &response, &mut viewer.scene);
        drag_target(ui, response.rect, &mut viewer.scene);
        let result = self.play(ui, &response, &mut viewer.scene);
        viewer.report(result);
    }

    fn play(&mut self, ui: &Ui, response: &Response, scene: &mut Scene) -> Result<(), Failure> {
        if self.buffers.0 != scene.playback.skinning() {
            self.buffers = (scene.playback.skinning(), scene.playback.buffers());
        }
        let start = Instant::now();
        self.stage.pose_copies(scene)?;
        let frame = scene.evaluate(&mut self.buffers.1)?;
        self.timing.count_posing(start.elapsed());

        let canvas = Canvas::new(ui, response.rect, &scene.camera);
        ground::paint(&canvas, scene);
        let drawn = paint_meshes(&mut self.stage, &canvas, scene, &frame);
        let pointed = overlay::joint_near(&canvas, scene, &frame, response.hover_pos());
        overlay::paint(&canvas, scene, &frame, pointed);
        if let Some(joint) = pointed.filter(|_| response.clicked()) {
            scene.select(joint);
        }
        drawn
    }
}

fn paint_meshes(
    stage: &mut Stage,
    canvas: &Canvas,
    scene: &Scene,
    frame: &Frame<'_>,
) -> Result<(), Failure> {
    let pixels = (canvas.rect.size() * canvas.painter.pixels_per_point()).round();
    if scene.show.meshes && pixels.min_elem() >= 1.0 {
        let picture = stage.draw(scene, frame, [pixels.x as u32, pixels.y as u32])?;
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        canvas.painter.image(picture, canvas.rect, whole, Color32::WHITE);
    }
    Ok(())
}

fn steer_camera(ui: &Ui, response: &Response, scene: &mut Scene) {
    let drag = Canvas::in_heights(response.rect, response.drag_delta());
    if response.dragged_by(PointerButton::Primary) && !ui.input(|input| input.modifiers.shift) {
        scene.camera.orbit(drag);
    } else if response.dragged() {
        scene.camera.pan(drag);
    }
    if response.contains_pointer() {
        let factor =
            ui.input(|input| (0.003 * input.smooth_scroll_delta().y).exp() * input.zoom_delta());
        scene.camera.zoom(factor);
    }
    if response.double_clicked() {
        scene.frame_all();
    }
}

fn drag_target(ui: &Ui, view: Rect, scene: &mut Scene) {
    let canvas = Canvas::new(ui, view, &scene.camera);
    let Some(place) = scene.active_reach().and_then(|reach| canvas.place(reach.target)) else {
        return;
    };
    let handle = Rect::from_center_size(place, vec2(28.0, 28.0));
    let response = ui.interact(handle, ui.make_persistent_id("target"), Sense::drag());
    let response = response.on_hover_cursor(CursorIcon::Grab);
    if let (Some(pointer), Some(reach)) = (response.interact_pointer_pos(), &mut scene.reach) {
        let drag = Canvas::in_heights(view, view.clamp(pointer) - place);
        reach.target = scene.camera.dragged(reach.target, drag);
    }
}
