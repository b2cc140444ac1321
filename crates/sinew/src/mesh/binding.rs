use crate::Result;
use crate::error::ensure;

/// The bones that move one vertex, and their weights.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Influences<const N: usize> {
    /// Indices into the palette. An unused slot still holds a valid index.
    pub bones: [u16; N],
    /// Not negative, and summing to 1. Put the largest first: dual-quaternion skinning takes the
    /// shortest way from the first bone's rotation to the others'.
    pub weights: [f32; N],
}

impl<const N: usize> Influences<N> {
    /// Keeps the `N` heaviest of some pairs of bone and weight, largest first, and scales them to
    /// sum to 1. Gives `None` if no weight is positive and finite.
    #[must_use]
    pub fn strongest(pairs: impl IntoIterator<Item = (u16, f32)>) -> Option<Self> {
        let mut kept = Self { bones: [0; N], weights: [0.0; N] };
        for (bone, weight) in pairs.into_iter().filter(|(_, weight)| weight.is_finite()) {
            if let Some(rank) = kept.weights.iter().position(|&other| weight > other) {
                kept.bones[rank..].rotate_right(1);
                kept.weights[rank..].rotate_right(1);
                (kept.bones[rank], kept.weights[rank]) = (bone, weight);
            }
        }
        let total: f64 = kept.weights.iter().copied().map(f64::from).sum();
        kept.weights = kept.weights.map(|weight| (f64::from(weight) / total) as f32);
        (total > 0.0).then_some(kept)
    }
}

/// Which bones move a mesh's vertices. A bone is an index into the palette.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Binding {
    /// One bone moves the whole mesh: a hat, a sword, a wheel.
    Rigid(u16),
    /// Up to four bones for each vertex.
    Four(Vec<Influences<4>>),
    /// Up to eight bones for each vertex.
    Eight(Vec<Influences<8>>),
}

impl Binding {
    /// The bones and weights of one vertex, without the unused slots.
    ///
    /// # Panics
    /// The mesh is not rigid and has no such vertex.
    pub fn influences(&self, vertex: usize) -> impl Iterator<Item = (u16, f32)> + '_ {
        let (bones, weights): (&[u16], &[f32]) = match self {
            Self::Rigid(bone) => (std::slice::from_ref(bone), &[1.0]),
            Self::Four(all) => (&all[vertex].bones, &all[vertex].weights),
            Self::Eight(all) => (&all[vertex].bones, &all[vertex].weights),
        };
        bones.iter().copied().zip(weights.iter().copied()).filter(|&(_, weight)| weight > 0.0)
    }

    pub(super) fn bones_needed(&self) -> usize {
        let last = match self {
            Self::Rigid(bone) => Some(*bone),
            Self::Four(all) => all.iter().flat_map(|vertex| vertex.bones).max(),
            Self::Eight(all) => all.iter().flat_map(|vertex| vertex.bones).max(),
        };
        last.map_or(0, |bone| usize::from(bone) + 1)
    }

    pub(super) fn check(&self, vertices: usize) -> Result<()> {
        match self {
            Self::Rigid(_) => Ok(()),
            Self::Four(all) => check_weights(all, vertices),
            Self::Eight(all) => check_weights(all, vertices),
        }
    }
}

fn check_weights<const N: usize>(all: &[Influences<N>], vertices: usize) -> Result<()> {
    ensure!(
        all.len() == vertices,
        "there are {} sets of weights for {vertices} vertices",
        all.len()
    );
    for (vertex, Influences { weights, .. }) in all.iter().enumerate() {
        ensure!(
            weights.iter().all(|&w| w >= 0.0) && (weights.iter().sum::<f32>() - 1.0).abs() < 1e-3,
            "the weights of vertex {vertex} are {weights:?}, but must be at least 0 and sum to 1"
        );
    }
    Ok(())
}
