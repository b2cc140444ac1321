//! Draws the scene's meshes into a texture that the window shows.

mod copies;
mod target;

use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

use eframe::egui::TextureId;
use eframe::egui_wgpu::RenderState;
use sinew::Frame;
use sinew::glam::Mat4;
use sinew_wgpu::{Draw, Model, Renderer, Settings};

use crate::Failure;
use crate::files::Document;
use crate::state::Scene;
use copies::Copies;
use target::Target;

pub struct Stage {
    gpu: RenderState,
    renderer: Renderer,
    model: Model,
    copies: Copies,
    target: Target,
    /// The device's errors, which would otherwise be panics.
    faults: Receiver<String>,
}

impl Stage {
    pub fn new(gpu: &RenderState, document: &Document) -> Result<Self, Failure> {
        let (sender, faults) = channel();
        gpu.device.on_uncaptured_error(Arc::new(move |error| _ = sender.send(error.to_string())));
        let settings = Settings::new(target::COLOR).depth(target::DEPTH).samples(target::SAMPLES);
        let renderer = Renderer::new(&gpu.device, &gpu.queue, settings)?;
        Ok(Self {
            model: renderer.freeze(&document.asset)?,
            copies: Copies::default(),
            target: Target::new(gpu, [1, 1]),
            gpu: gpu.clone(),
            renderer,
            faults,
        })
    }

    /// Replaces the model, and adds to the document's warnings. A failure keeps the old model.
    pub fn upload(&mut self, document: &mut Document) -> Result<(), Failure> {
        let about = |error: String| format!("{}: {error}", document.request.name());
        let model = self.renderer.freeze(&document.asset).map_err(|own| about(own.to_string()))?;
        self.check().map_err(about)?;
        document.warnings.extend(model.warnings().iter().cloned());
        (self.model, self.copies) = (model, Copies::default());
        Ok(())
    }

    /// Poses the crowd, which is the part of drawing that grows with it on the CPU.
    pub fn pose_copies(&mut self, scene: &Scene) -> Result<(), Failure> {
        self.copies.pose(scene, &self.renderer)
    }

    /// The picture is transparent around the meshes. `size` is in pixels.
    pub fn draw(
        &mut self,
        scene: &Scene,
        frame: &Frame<'_>,
        size: [u32; 2],
    ) -> Result<TextureId, Failure> {
        self.target.resize(&self.gpu, size);
        let aspect = size[0] as f32 / size[1] as f32;
        self.renderer.set_camera(scene.camera.view_projection(aspect), scene.camera.eye());

        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let mut pass = self.target.begin(&mut encoder);
        let bones = scene.selected_bones();
        let mut character = Draw::posed(frame, Mat4::IDENTITY);
        if scene.show.weights {
            character = character.highlight(&bones[..bones.len().min(4)]);
        }
        for draw in self.copies.draw().into_iter().chain([character]) {
            self.renderer.submit(&mut pass, &self.model, draw)?;
        }
        drop(pass);
        self.gpu.queue.submit([encoder.finish()]);
        self.check()?;
        Ok(self.target.picture)
    }

    pub fn adapter_name(&self) -> String {
        self.gpu.adapter.get_info().name
    }

    fn check(&self) -> Result<(), String> {
        let faults: Vec<_> = self.faults.try_iter().collect();
        faults.first().map_or(Ok(()), |fault| Err(format!("the GPU refused: {fault}")))
    }
}
