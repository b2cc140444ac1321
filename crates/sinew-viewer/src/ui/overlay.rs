//! What is painted over the meshes: skeleton, springs, bounds, IK target and notes.

use eframe::egui::{Align2, Color32, FontId, Pos2, Shape, Stroke, vec2};
use sinew::glam::Vec3;
use sinew::{Frame, JointId};

use super::canvas::Canvas;
use super::theme;
use crate::state::Scene;
use crate::state::bounds::Bounds;
use crate::state::reach::Reach;

const FONT: FontId = FontId::proportional(13.0);

/// `pointed` is the joint under the pointer.
pub fn paint(canvas: &Canvas, scene: &Scene, frame: &Frame<'_>, pointed: Option<JointId>) {
    let mut notes = Vec::new();
    notes.extend(super::steering::paint(canvas, scene));
    if scene.show.bounds {
        notes.push(paint_bounds(canvas, Bounds::of(&scene.document.asset, frame)));
    }
    if scene.show.skeleton {
        paint_skeleton(canvas, scene, frame);
    }
    if scene.show.springs {
        super::springs::paint(canvas, scene.document.asset.rig(), frame);
    }
    if let Some(joint) = scene.selected.filter(|_| scene.show.weights) {
        let name = scene.document.asset.skeleton().name(joint);
        let is_bone = !scene.selected_bones().is_empty();
        notes.push(if is_bone {
            format!("Weights of {name}")
        } else {
            format!("{name} is not a bone")
        });
    }
    if let Some(reach) = scene.active_reach() {
        notes.extend(paint_reach(canvas, reach, frame));
    }
    if let Some(joint) = pointed {
        paint_name(canvas, scene.document.asset.skeleton().name(joint), position(frame, joint));
    }
    paint_notes(canvas, &notes, &scene.playback.heard);
}

/// The joint that a click would select. Joints can be picked while the skeleton or weights show.
pub fn joint_near(
    canvas: &Canvas,
    scene: &Scene,
    frame: &Frame<'_>,
    pointer: Option<Pos2>,
) -> Option<JointId> {
    let pointer = pointer.filter(|_| scene.show.skeleton || scene.show.weights)?;
    let gap = |joint| Some((joint, canvas.place(position(frame, joint))?.distance(pointer)));
    let near =
        scene.document.asset.skeleton().joints().filter_map(gap).filter(|&(_, gap)| gap < 16.0);
    near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(joint, _)| joint)
}

fn position(frame: &Frame<'_>, joint: JointId) -> Vec3 {
    frame.joint(joint).translation()
}

fn paint_skeleton(canvas: &Canvas, scene: &Scene, frame: &Frame<'_>) {
    let skeleton = scene.document.asset.skeleton();
    let color = |joint| if scene.selected == Some(joint) { theme::AMBER } else { theme::ACCENT };
    for joint in skeleton.joints() {
        if let Some(parent) = skeleton.parent(joint)
            && let Some(ends) = canvas.ends([parent, joint].map(|own| position(frame, own)))
        {
            // A root on the ground is no part of the body.
            if skeleton.parent(parent).is_none() && position(frame, parent).y.abs() < 1e-4 {
                canvas.painter.line_segment(ends, (1.0, color(parent).gamma_multiply(0.5)));
            } else {
                paint_bone(canvas, ends, color(parent));
            }
        }
    }
    for joint in skeleton.joints() {
        if let Some(place) = canvas.place(position(frame, joint)) {
            let radius = if scene.selected == Some(joint) { 5.0 } else { 2.5 };
            canvas.painter.circle(place, radius, color(joint), (1.0, theme::WELL));
        }
    }
}

/// A kite that points from a joint to its child.
fn paint_bone(canvas: &Canvas, [from, to]: [Pos2; 2], color: Color32) {
    let length = from.distance(to);
    if length > 3.0 {
        let side = (to - from).rot90() * (5.0 / length).min(0.12);
        let shoulder = from.lerp(to, 0.2);
        let corners = vec![from, shoulder + side, to, shoulder - side];
        let edge = Stroke::new(1.0, theme::WELL.gamma_multiply(0.7));
        canvas.painter.add(Shape::convex_polygon(corners, color.gamma_multiply(0.8), edge));
    }
}

fn paint_bounds(canvas: &Canvas, bounds: Bounds) -> String {
    bounds.edges().for_each(|edge| canvas.line(edge, (1.0, theme::TEXT.gamma_multiply(0.6))));
    let Vec3 { x, y, z } = bounds.size();
    format!("{x:.3} × {y:.3} × {z:.3} m")
}

/// Returns a note if the tip falls short.
fn paint_reach(canvas: &Canvas, reach: &Reach, frame: &Frame<'_>) -> Option<String> {
    let color = theme::TARGET.gamma_multiply(0.7);
    for pair in reach.joints().windows(2) {
        canvas.line([position(frame, pair[0]), position(frame, pair[1])], (2.0, color));
    }
    let tip = position(frame, reach.tip());
    canvas.line([tip, reach.target], (1.0, theme::TEXT));
    // The line to the ground tells the target's depth.
    canvas.line([reach.target, reach.target.with_y(0.0)], (1.0, color.gamma_multiply(0.4)));
    canvas.painter.circle(canvas.place(reach.target)?, 8.0, theme::TARGET, (2.0, Color32::WHITE));
    let gap = tip.distance(reach.target);
    (gap > 0.002).then(|| format!("{gap:.3} m short of the target"))
}

fn paint_name(canvas: &Canvas, name: &str, point: Vec3) {
    let Some(place) = canvas.place(point) else { return };
    let text = canvas.painter.layout_no_wrap(name.into(), FONT, theme::TEXT);
    let rect = Align2::LEFT_BOTTOM.anchor_size(place + vec2(12.0, -8.0), text.size());
    canvas.painter.circle_stroke(place, 7.0, (1.5, Color32::WHITE));
    canvas.painter.rect_filled(rect.expand(3.0), 3.0, theme::WELL);
    canvas.painter.galley(rect.min, text, theme::TEXT);
}

fn paint_notes(canvas: &Canvas, notes: &[String], heard: &[(String, f32)]) {
    let notes = notes.iter().map(|note| (note, theme::TEXT));
    let heard = heard.iter().map(|(name, left)| (name, theme::AMBER.gamma_multiply(left.min(1.0))));
    for (row, (text, color)) in notes.chain(heard).enumerate() {
        let corner = canvas.rect.min + vec2(12.0, 10.0 + 19.0 * row as f32);
        canvas.painter.text(corner, Align2::LEFT_TOP, text, FONT, color);
    }
}
