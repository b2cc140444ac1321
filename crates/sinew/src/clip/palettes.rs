//! Level 2: every frame finished.

use super::grid::Grid;
use crate::kernel::Padded;
use crate::math::{DualQuat, Mat3x4};
use crate::skin::{Palette, PaletteBuffer, Skin, Skinning};
use crate::{Result, Time, limits};

/// Each frame's joints in model space, for attachments and fades, and its palette.
#[derive(Clone, Debug)]
pub(crate) struct Palettes {
    pub grid: Grid,
    pub skin: Skin,
    pub skinning: Skinning,
    models: Vec<Padded>,
    /// The palettes for linear skinning; for dual quaternions their stretch, or empty without any.
    matrices: Vec<Mat3x4>,
    rigid: Vec<DualQuat>,
}

impl Palettes {
    /// `pose` fills in a frame's slots of model space.
    pub fn new(
        grid: Grid,
        skin: &Skin,
        skinning: Skinning,
        mut pose: impl FnMut(Time, &mut [Padded]) -> Result<()>,
    ) -> Result<Self> {
        let slots = skin.skeleton().len() + 1;
        let bytes = slots * size_of::<Padded>()
            + skin.len() * (size_of::<Mat3x4>() + size_of::<DualQuat>());
        limits::check(
            "bytes of a level-2 clip",
            grid.len().saturating_mul(bytes),
            limits::FILE_BYTES,
        )?;
        let (mut models, mut matrices, mut rigid) = (Vec::new(), Vec::new(), Vec::new());
        let mut buffer = PaletteBuffer::new(skin, skinning);
        for time in grid.times() {
            let start = models.len();
            models.resize(start + slots, Mat3x4::IDENTITY.into());
            pose(time, &mut models[start..])?;
            buffer.compute(skin, skin.products(), &models[start..]);
            match buffer.palette() {
                Palette::Matrices(own) => matrices.extend_from_slice(own),
                Palette::DualQuats { rigid: own, stretch } => {
                    if let Some(stretch) = stretch {
                        matrices.resize(rigid.len(), Mat3x4::IDENTITY);
                        matrices.extend_from_slice(stretch);
                    }
                    rigid.extend_from_slice(own);
                }
            }
        }
        if !matrices.is_empty() {
            matrices.resize(grid.len() * skin.len(), Mat3x4::IDENTITY);
        }
        models.shrink_to_fit();
        matrices.shrink_to_fit();
        rigid.shrink_to_fit();
        Ok(Self { grid, skin: skin.clone(), skinning, models, matrices, rigid })
    }

    #[inline]
    pub fn model(&self, frame: usize) -> &[Padded] {
        let slots = self.skin.skeleton().len() + 1;
        &self.models[frame * slots..][..slots]
    }

    #[inline]
    pub fn palette(&self, frame: usize) -> Palette<'_> {
        let bones = frame * self.skin.len()..(frame + 1) * self.skin.len();
        match self.skinning {
            Skinning::Linear => Palette::Matrices(&self.matrices[bones]),
            Skinning::DualQuat => Palette::DualQuats {
                rigid: &self.rigid[bones.clone()],
                stretch: self.matrices.get(bones).filter(|stretch| !stretch.is_empty()),
            },
        }
    }

    pub fn size_in_bytes(&self) -> usize {
        size_of_val(&*self.models) + size_of_val(&*self.matrices) + size_of_val(&*self.rigid)
    }
}
