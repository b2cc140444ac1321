//! Painting at points of the scene.

use eframe::egui::{self, Painter, Pos2, Rect, Stroke, Ui, vec2};
use sinew::glam::{Vec2, Vec3};

use crate::state::camera::{Camera, Lens};

pub struct Canvas {
    pub painter: Painter,
    pub rect: Rect,
    lens: Lens,
}

impl Canvas {
    pub fn new(ui: &Ui, rect: Rect, camera: &Camera) -> Self {
        Self { painter: ui.painter_at(rect), rect, lens: camera.lens() }
    }

    /// A move of the pointer, in the camera's unit.
    pub fn in_heights(view: Rect, drag: egui::Vec2) -> Vec2 {
        Vec2::new(drag.x, drag.y) / view.height().max(1.0)
    }

    pub fn place(&self, point: Vec3) -> Option<Pos2> {
        self.lens.project(point).map(|place| self.in_points(place))
    }

    pub fn ends(&self, line: [Vec3; 2]) -> Option<[Pos2; 2]> {
        self.lens.project_line(line).map(|ends| ends.map(|end| self.in_points(end)))
    }

    pub fn line(&self, line: [Vec3; 2], stroke: impl Into<Stroke>) {
        if let Some(ends) = self.ends(line) {
            self.painter.line_segment(ends, stroke);
        }
    }

    fn in_points(&self, place: Vec2) -> Pos2 {
        self.rect.center() + vec2(place.x, place.y) * self.rect.height()
    }
}
