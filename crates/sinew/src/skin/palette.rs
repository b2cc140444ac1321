use super::Skin;
use crate::kernel::palette::Products;
use crate::kernel::{self, Padded};
use crate::math::{DualQuat, Mat3x4};

/// How the bones of a vertex are blended, which sets the palette's format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Skinning {
    /// As matrices: what most engines and modelling tools do. A twisted joint loses volume.
    #[default]
    Linear,
    /// As dual quaternions, which keep the volume. Scale is applied first, linearly.
    DualQuat,
}

/// The transforms that a shader takes: one for each bone, from the bind pose to model space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Palette<'a> {
    /// For [`Skinning::Linear`].
    Matrices(&'a [Mat3x4]),
    /// For [`Skinning::DualQuat`].
    DualQuats {
        /// Each bone's rotation and translation.
        rigid: &'a [DualQuat],
        /// Each bone's scale, mirror and shear: blend these linearly and apply them before `rigid`.
        /// `None` while every bone is rigid.
        stretch: Option<&'a [Mat3x4]>,
    },
}

impl<'a> Palette<'a> {
    /// The number of bones.
    #[must_use]
    #[inline]
    pub fn len(self) -> usize {
        match self {
            Self::Matrices(matrices) => matrices.len(),
            Self::DualQuats { rigid, .. } => rigid.len(),
        }
    }

    /// Whether there are no bones.
    #[must_use]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The palette's format.
    #[must_use]
    #[inline]
    pub fn skinning(self) -> Skinning {
        match self {
            Self::Matrices(_) => Skinning::Linear,
            Self::DualQuats { .. } => Skinning::DualQuat,
        }
    }

    /// The matrices, if that is the format.
    #[must_use]
    pub fn matrices(self) -> Option<&'a [Mat3x4]> {
        match self {
            Self::Matrices(matrices) => Some(matrices),
            Self::DualQuats { .. } => None,
        }
    }

    /// One bone as a matrix, in either format: the object matrix of a rigid mesh.
    ///
    /// # Panics
    /// There is no such bone.
    #[must_use]
    pub fn matrix(self, bone: usize) -> Mat3x4 {
        match self {
            Self::Matrices(matrices) => matrices[bone],
            Self::DualQuats { rigid, stretch } => {
                let rigid = crate::Transform::from(rigid[bone]).to_matrix();
                stretch.map_or(rigid, |stretch| rigid * stretch[bone])
            }
        }
    }
}

/// Memory that holds one [`Palette`].
#[derive(Clone, Debug)]
pub struct PaletteBuffer {
    skinning: Skinning,
    /// The palette for linear skinning, or the stretch for dual quaternions.
    matrices: Vec<Mat3x4>,
    rigid: Vec<DualQuat>,
    stretched: bool,
}

impl PaletteBuffer {
    /// Room for a skin's palette, holding the bind pose. Used with a larger skin, it grows.
    #[must_use]
    pub fn new(skin: &Skin, skinning: Skinning) -> Self {
        let mut buffer =
            Self { skinning, matrices: Vec::new(), rigid: Vec::new(), stretched: false };
        buffer.resize(skin.len());
        buffer
    }

    /// The palette held.
    #[must_use]
    #[inline]
    pub fn palette(&self) -> Palette<'_> {
        match self.skinning {
            Skinning::Linear => Palette::Matrices(&self.matrices),
            Skinning::DualQuat => Palette::DualQuats {
                rigid: &self.rigid,
                stretch: self.stretched.then_some(&self.matrices),
            },
        }
    }

    /// The format of the palettes that are computed into it.
    #[must_use]
    #[inline]
    pub fn skinning(&self) -> Skinning {
        self.skinning
    }

    /// Takes a copy of a palette, and its format.
    #[inline]
    pub fn copy_from(&mut self, palette: Palette<'_>) {
        self.skinning = palette.skinning();
        self.resize(palette.len());
        match palette {
            Palette::Matrices(matrices) => self.matrices.copy_from_slice(matrices),
            Palette::DualQuats { rigid, stretch } => {
                self.rigid.copy_from_slice(rigid);
                self.matrices
                    .iter_mut()
                    .zip(stretch.unwrap_or_default())
                    .for_each(|(a, b)| *a = *b);
                self.stretched = stretch.is_some();
            }
        }
    }

    #[inline]
    fn resize(&mut self, bones: usize) {
        self.matrices.resize(bones, Mat3x4::IDENTITY);
        if self.skinning == Skinning::DualQuat {
            self.rigid.resize(bones, DualQuat::IDENTITY);
        }
    }

    /// `model` is a pose of the skin's skeleton, in the slots that the skin's `products` take.
    pub(crate) fn compute(&mut self, skin: &Skin, products: &Products, model: &[Padded]) {
        self.resize(skin.len());
        kernel::palette::matrices::<12>(
            model,
            products,
            bytemuck::cast_slice_mut(&mut self.matrices),
        );
        if self.skinning == Skinning::DualQuat {
            let pivots = &skin.kernel_bones().pivots;
            self.stretched =
                kernel::palette::dual_quats(&mut self.matrices, pivots, &mut self.rigid);
        }
    }
}
