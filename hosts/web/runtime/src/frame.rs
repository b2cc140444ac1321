//! One character's computed pose.

use std::ptr::NonNull;

use sinew::crowd::BoneBounds;
use sinew::glam::Vec3;
use sinew::player::Socket;
use sinew::skin::Palette;
use sinew::{Asset, Buffers, Result, Skinning};

use crate::character::Character;
use crate::ground;
use crate::memory::{Matrix, Span, to_matrix};
use crate::names::Name;
use crate::status::{Status, answer, invalid};

/// The layout of a palette.
#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Columns4x4,
    Rows3x4,
    DualQuat,
}

impl Format {
    pub fn named(name: Name) -> Result<Self> {
        let index = name.choose("the palette", &["mat4", "mat3x4", "dualQuat"])?;
        Ok([Self::Columns4x4, Self::Rows3x4, Self::DualQuat][index])
    }

    pub fn skinning(self) -> Skinning {
        if self == Self::DualQuat { Skinning::DualQuat } else { Skinning::Linear }
    }
}

/// The floats of a palette, and of its stretch.
pub fn spans(palette: Palette<'_>) -> [Span; 2] {
    match palette {
        Palette::Matrices(matrices) => [Span::of_floats(matrices), Span::of::<f32>(&[])],
        Palette::DualQuats { rigid, stretch } => {
            [Span::of_floats(rigid), Span::of_floats(stretch.unwrap_or_default())]
        }
    }
}

/// A joint by its name or role, or `leftGrip` or `rightGrip`.
pub fn socket(asset: &Asset, name: Name) -> Result<Socket> {
    match &*name.text() {
        "leftGrip" => asset.grip(sinew::rig::Side::Left),
        "rightGrip" => asset.grip(sinew::rig::Side::Right),
        _ => name.joint(asset).map(Socket::from),
    }
}

pub struct Frame {
    /// It borrows from `buffers`.
    pose: Option<sinew::Frame<'static>>,
    /// Owned. A box would claim that nothing else points into it.
    buffers: NonNull<Buffers>,
    format: Format,
    columns: Vec<Matrix>,
    bone_bounds: Option<BoneBounds>,
    asset: Asset,
}

impl Frame {
    pub fn pose(&self) -> Result<sinew::Frame<'_>> {
        self.pose.ok_or_else(|| invalid("there is no pose, since the last evaluation failed"))
    }

    fn evaluate(&mut self, character: &mut Character) -> Result<()> {
        self.pose = None;
        // SAFETY: the buffers are ours, and the only borrow of them has just ended. They stay where they are, and
        // unchanged, for as long as the new one lasts.
        let buffers = unsafe { self.buffers.as_mut() };
        let pose = character.player.evaluate_on(buffers, |point| ground::below(0, point))?;
        if self.format == Format::Columns4x4 {
            let matrices = pose.palette().matrices().unwrap_or_default();
            self.columns.clear();
            self.columns.extend(matrices.iter().copied().map(to_matrix));
        }
        self.pose = Some(pose);
        Ok(())
    }
}

impl Drop for Frame {
    fn drop(&mut self) {
        self.pose = None;
        // SAFETY: it came from a box, and nothing borrows it now.
        drop(unsafe { Box::from_raw(self.buffers.as_ptr()) });
    }
}

#[unsafe(no_mangle)]
extern "C" fn frame_new(character: &Character, format: Name) -> Status {
    answer(|| {
        let format = Format::named(format)?;
        let asset = character.asset().clone();
        let buffers = Box::leak(Box::new(Buffers::new(&asset, format.skinning()))).into();
        Ok(Box::new(Frame {
            pose: None,
            buffers,
            format,
            columns: Vec::new(),
            bone_bounds: None,
            asset,
        }))
    })
}

#[unsafe(no_mangle)]
extern "C" fn frame_free(_frame: Box<Frame>) {}

/// Gives the palette, the stretch, the morph weights and the visibility.
#[unsafe(no_mangle)]
extern "C" fn frame_evaluate(
    frame: &mut Frame,
    character: &mut Character,
    out: &mut [Span; 4],
) -> Status {
    answer(|| {
        frame.evaluate(character)?;
        let pose = frame.pose()?;
        let [mut palette, stretch] = spans(pose.palette());
        if frame.format == Format::Columns4x4 {
            palette = Span::of_floats(&frame.columns);
        }
        *out = [palette, stretch, Span::of(pose.morph_weights()), Span::of(pose.visibility())];
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn frame_joint(frame: &Frame, name: Name, out: &mut Matrix) -> Status {
    answer(|| {
        *out = to_matrix(frame.pose()?.socket(&socket(&frame.asset, name)?));
        Ok(())
    })
}

/// Gives what is left, and answers 0 if it had no goal, 1 if it fell short and 2 if it reached it.
#[unsafe(no_mangle)]
extern "C" fn frame_outcome(
    frame: &Frame,
    character: &Character,
    solver: usize,
    out: &mut f32,
) -> Status {
    answer(|| {
        let Some(outcome) = frame.pose()?.outcome(character.solvers[solver]) else { return Ok(0) };
        *out = outcome.distance;
        Ok(1 + usize::from(outcome.reached))
    })
}

/// Gives the corners of a box around the meshes, and answers whether there are any.
#[unsafe(no_mangle)]
extern "C" fn frame_bounds(frame: &mut Frame, out: &mut [Vec3; 2]) -> Status {
    let bone_bounds = frame.bone_bounds.get_or_insert_with(|| BoneBounds::new(&frame.asset));
    answer(|| {
        let matrices = frame.pose.and_then(|pose| pose.palette().matrices());
        let matrices = matrices.ok_or_else(|| invalid("bounds need a palette of matrices"))?;
        Ok(bone_bounds.around(matrices).map(|bounds| *out = [bounds.min, bounds.max]).is_some())
    })
}

#[unsafe(no_mangle)]
extern "C" fn frame_joint_at(frame: &Frame, index: usize, out: &mut Matrix) -> Status {
    answer(|| {
        let joint = frame.asset.skeleton().joint_at(index);
        let joint = joint.ok_or_else(|| invalid("there is no joint of that index"))?;
        *out = to_matrix(frame.pose()?.joint(joint));
        Ok(())
    })
}
