//! A small game: `cargo run -p sinew-viewer --example play`.
//!
//! Keys drive the mannequin's controller over uneven ground. `hero` animates; this file is the window.

mod ground;
mod hero;

use std::sync::{Arc, Mutex};

use eframe::egui::{self, Color32, Key};
use eframe::egui_wgpu::{Callback, CallbackResources, CallbackTrait, RenderState};
use sinew::glam::Vec3;
use sinew::glam::camera::rh::{proj::directx, view};
use sinew_wgpu::{Draw, Model, Renderer, Settings};

use hero::{Hero, Pad};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

const KEYS: &str =
    "WASD or arrows: walk     Shift: run     C: crouch     Space: jump     F: strike";
/// From the point that the camera looks at, in metres.
const CAMERA: Vec3 = Vec3::new(0.0, 2.3, 4.0);

fn main() -> eframe::Result {
    let viewport = egui::ViewportBuilder::default().with_inner_size([960.0, 600.0]);
    let options = eframe::NativeOptions {
        viewport,
        depth_buffer: 32,
        multisampling: 4,
        ..Default::default()
    };
    eframe::run_native(
        "Sinew",
        options,
        Box::new(|context| {
            let gpu = context.wgpu_render_state.as_ref().ok_or("the window has no wgpu device")?;
            Ok(Box::new(Window(Arc::new(Mutex::new(Game::new(gpu)?)))))
        }),
    )
}

struct Game {
    hero: Hero,
    /// What the camera looks at. It trails the hero.
    focus: Vec3,
    renderer: Renderer,
    body: Model,
    sword: Model,
    ground: Model,
}

impl Game {
    fn new(gpu: &RenderState) -> Result<Self> {
        let settings = Settings::new(gpu.target_format).depth(wgpu::TextureFormat::Depth32Float);
        let renderer = Renderer::new(&gpu.device, &gpu.queue, settings.samples(4))?;
        let asset = sinew_mannequin::unarmed();
        Ok(Self {
            hero: Hero::new(&asset)?,
            focus: Vec3::Y,
            body: renderer.freeze(&asset)?,
            sword: renderer.freeze(&sinew_mannequin::sword())?,
            ground: renderer.freeze(&ground::asset()?)?,
            renderer,
        })
    }

    fn update(&mut self, input: &egui::InputState) -> Result<()> {
        let held = |keys: [Key; 2]| f32::from(keys.iter().any(|&key| input.key_down(key)));
        let right = held([Key::D, Key::ArrowRight]) - held([Key::A, Key::ArrowLeft]);
        let back = held([Key::S, Key::ArrowDown]) - held([Key::W, Key::ArrowUp]);
        let pad = Pad {
            heading: Vec3::new(right, 0.0, back).try_normalize(),
            run: input.modifiers.shift,
            crouch: input.key_down(Key::C),
            jump: input.key_pressed(Key::Space),
            strike: input.key_pressed(Key::F),
        };
        let dt = input.stable_dt.min(0.1);
        self.hero.update(&pad, dt)?;
        let chest = self.hero.place.translation + Vec3::Y;
        self.focus = chest.lerp(self.focus, (-5.0 * dt).exp());
        Ok(())
    }

    fn draw(&mut self, pass: &mut wgpu::RenderPass<'_>, aspect: f32) -> Result<()> {
        let eye = self.focus + CAMERA;
        let view = view::look_at_mat4(eye, self.focus, Vec3::Y);
        self.renderer.set_camera(directx::perspective(0.65, aspect, 0.1, 50.0) * view, eye);

        let (place, grip) = (self.hero.place.to_matrix(), self.hero.grip);
        let frame = self.hero.pose()?;
        self.renderer.submit(pass, &self.body, Draw::posed(&frame, place))?;
        self.renderer.submit(pass, &self.sword, Draw::still(place * frame.joint(grip)))?;
        self.renderer.submit(pass, &self.ground, Draw::still(ground::place_near(self.focus)))?;
        Ok(())
    }
}

/// Shared, because egui lends its render pass only to a callback.
#[derive(Clone)]
struct Window(Arc<Mutex<Game>>);

impl eframe::App for Window {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        ui.input(|input| self.0.lock().unwrap().update(input)).expect("the step is finite");
        let (painter, window) = (ui.painter(), ui.max_rect());
        painter.add(Callback::new_paint_callback(window, self.clone()));

        let bar = window.with_min_y(window.bottom() - 36.0);
        let (middle, font) = (egui::Align2::CENTER_CENTER, egui::FontId::proportional(16.0));
        painter.rect_filled(bar, 0.0, Color32::from_black_alpha(180));
        painter.text(bar.center(), middle, KEYS, font, Color32::WHITE);
        ui.ctx().request_repaint();
    }
}

impl CallbackTrait for Window {
    fn paint(
        &self,
        info: egui::PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        _: &CallbackResources,
    ) {
        let mut game = self.0.lock().unwrap();
        game.draw(pass, info.viewport.aspect_ratio()).expect("the pose is of this model");
    }
}
