//! The right panel: how the character is drawn, its crowd, IK and joints.

use eframe::egui::{Button, Checkbox, Grid, ScrollArea, Slider, TextEdit, TextWrapMode, Ui};
use sinew::clip::Level;
use sinew::{JointId, Result, Skinning};

use super::theme;
use super::timing::Timing;
use crate::state::crowd::Formation;
use crate::state::playback::Playback;
use crate::state::{Scene, Viewer, reach};

#[derive(Default)]
pub struct Inspector {
    filter: String,
    /// The last frame's skeleton and selection, to scroll to a new one.
    seen: (u64, Option<JointId>),
}

impl Inspector {
    pub fn show(&mut self, ui: &mut Ui, viewer: &mut Viewer, timing: &Timing) {
        let scene = &mut viewer.scene;
        show_switches(ui, scene);
        let skinning = show_skinning(ui, &mut scene.playback);
        let level = show_level(ui, &mut scene.playback);
        show_crowd(ui, scene, timing);
        let reach = show_reach(ui, scene);
        self.show_joints(ui, scene);
        viewer.report(skinning.and(level).and(reach));
    }

    fn show_joints(&mut self, ui: &mut Ui, scene: &mut Scene) {
        theme::heading(ui, "Joints");
        ui.add(
            TextEdit::singleline(&mut self.filter).hint_text("Filter").desired_width(f32::INFINITY),
        );
        let (skeleton, filter) =
            (scene.document.asset.skeleton().clone(), self.filter.trim().to_lowercase());
        let is_listed = |&joint: &JointId| skeleton.name(joint).to_lowercase().contains(&filter);
        let joints: Vec<_> = skeleton.joints().filter(is_listed).collect();

        let height = ui.spacing().interact_size.y;
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut list = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
        if self.seen != (skeleton.fingerprint(), scene.selected) {
            let row = joints.iter().position(|&joint| Some(joint) == scene.selected).unwrap_or(0);
            list = list.vertical_scroll_offset(
                (row as f32 * height - ui.available_height() / 2.0).max(0.0),
            );
        }
        list.show_rows(ui, height, joints.len(), |ui, rows| {
            joints[rows].iter().for_each(|&joint| show_joint(ui, scene, joint));
        });
        self.seen = (skeleton.fingerprint(), scene.selected);
    }
}

fn show_joint(ui: &mut Ui, scene: &mut Scene, joint: JointId) {
    let skeleton = scene.document.asset.skeleton();
    let depth = reach::lineage(skeleton, joint).skip(1).take(12).count();
    let button = Button::selectable(scene.selected == Some(joint), skeleton.name(joint)).truncate();
    let row = ui.horizontal(|ui| {
        ui.add_space(7.0 * depth as f32);
        ui.add(button)
    });
    if row.inner.clicked() {
        scene.select(joint);
    }
}

fn show_switches(ui: &mut Ui, scene: &mut Scene) {
    theme::heading(ui, "Show");
    Grid::new("show").min_col_width(100.0).spacing([8.0, 1.0]).show(ui, |ui| {
        ui.checkbox(&mut scene.show.meshes, "Meshes");
        ui.checkbox(&mut scene.show.skeleton, "Skeleton");
        ui.end_row();
        ui.checkbox(&mut scene.show.weights, "Weights").on_hover_text("Of the selected joint");
        ui.checkbox(&mut scene.show.bounds, "Bounds");
        ui.end_row();
        ui.checkbox(&mut scene.show.ground, "Ground");
        ui.checkbox(&mut scene.follow, "Follow")
            .on_hover_text("The camera goes with the character");
        if !scene.document.asset.rig().springs.is_empty() {
            ui.end_row();
            ui.checkbox(&mut scene.show.springs, "Springs").on_hover_text("With their colliders");
        }
    });
}

fn show_skinning(ui: &mut Ui, playback: &mut Playback) -> Result<()> {
    theme::heading(ui, "Skinning");
    let methods = [(Skinning::Linear, "Linear"), (Skinning::DualQuat, "Dual quaternion")];
    pick(ui, playback.skinning(), methods).map_or(Ok(()), |method| playback.set_skinning(method))
}

fn show_level(ui: &mut Ui, playback: &mut Playback) -> Result<()> {
    theme::heading(ui, "Level");
    let levels = [
        (Level::ParentSpace, "0 Parent"),
        (Level::ModelSpace, "1 Model"),
        (Level::ShaderReady, "2 Palette"),
    ];
    let stored = playback.stored_level();
    let current = stored.unwrap_or(playback.level());
    let row = ui.add_enabled_ui(stored.is_none(), |ui| pick(ui, current, levels));
    row.response.on_disabled_hover_text("The file stores this clip at this level");
    row.inner.map_or(Ok(()), |level| playback.set_level(level))
}

/// A row of buttons, of which one is on. Returns the one that was clicked.
fn pick<T: PartialEq, const N: usize>(ui: &mut Ui, current: T, all: [(T, &str); N]) -> Option<T> {
    let mut picked = None;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (value, name) in all {
            if ui.add(Button::new(name).selected(value == current)).clicked() {
                picked = Some(value);
            }
        }
    });
    picked
}

fn show_crowd(ui: &mut Ui, scene: &mut Scene, timing: &Timing) {
    theme::heading(ui, "Crowd");
    let slider = Slider::new(&mut scene.crowd.count, 1..=Formation::MOST).logarithmic(true);
    let response = ui.scope(|ui| {
        ui.spacing_mut().slider_width = 140.0;
        ui.add(slider)
    });
    if response.inner.changed() {
        scene.frame_all();
    }
    ui.label(theme::faint(timing.describe())).on_hover_text(&timing.adapter);
}

fn show_reach(ui: &mut Ui, scene: &mut Scene) -> Result<()> {
    theme::heading(ui, "Inverse kinematics");
    let (skeleton, allowed) = (scene.document.asset.skeleton().clone(), scene.playback.allows_ik());
    let name = scene.selected.map_or("a joint", |joint| skeleton.name(joint));
    let mut on = scene.reach.is_some();
    ui.style_mut().wrap_mode = Some(TextWrapMode::Truncate);
    let has_chain = scene.selected.is_some_and(|joint| skeleton.parent(joint).is_some());
    let switch =
        ui.add_enabled(allowed && has_chain, Checkbox::new(&mut on, format!("Reach with {name}")));
    if switch.on_disabled_hover_text("IK needs level 0, and a joint that has a parent").changed() {
        scene.toggle_reach()?;
    }
    if let Some(reach) = &mut scene.reach {
        let (mut bones, most) = (reach.bones(), reach::lineage(&skeleton, reach.tip()).count() - 1);
        if ui.add_enabled(allowed, Slider::new(&mut bones, 1..=most).text("bones")).changed() {
            *reach = reach.rebuilt(&skeleton, reach.tip(), bones)?;
        }
    }
    Ok(())
}
