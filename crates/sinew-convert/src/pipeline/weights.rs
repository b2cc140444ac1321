//! Skin weights.

use super::part::{Part, Weights};
use crate::MaxInfluences;
use crate::scene::{Mesh, Weight};

/// The warning for a mesh with weights that [`gather`] leaves out, but for those that are 0 or nearly.
pub(super) fn unusable(mesh: &Mesh) -> Option<String> {
    let is_usable = |own: &Weight| (-1e-3..f32::INFINITY).contains(&own.weight);
    let any = !mesh.skin.as_ref()?.weights.iter().all(is_usable);
    any.then(|| format!("mesh {:?}: weights below 0 or not finite are left out", mesh.name))
}

/// Each vertex's weights. One with none follows the bone `fallback`.
pub(super) fn gather(all: &[Weight], vertices: usize, fallback: u32) -> Vec<Weights> {
    let mut gathered = vec![Weights::new(); vertices];
    for weight in all.iter().filter(|weight| weight.weight > 0.0 && weight.weight.is_finite()) {
        gathered[weight.vertex as usize].push((weight.bone, weight.weight));
    }
    for weights in &mut gathered {
        if weights.is_empty() {
            weights.push((fallback, 1.0));
        }
        normalize(weights);
        weights.sort_by_key(|&(bone, _)| bone);
        weights.dedup_by(|later, earlier| {
            earlier.1 += if later.0 == earlier.0 { later.1 } else { 0.0 };
            later.0 == earlier.0
        });
        weights.sort_by(|a, b| b.1.total_cmp(&a.1));
    }
    gathered
}

/// Keeps each vertex's heaviest weights, and warns of what is lost.
pub(super) fn limit(part: &mut Part, influences: MaxInfluences, warnings: &mut Vec<String>) {
    let limit = match influences {
        MaxInfluences::Four => 4,
        MaxInfluences::Eight => 8,
    };
    let (mut count, mut worst) = (0, 0.0_f32);
    for weights in part.weights.iter_mut().filter(|weights| weights.len() > limit) {
        worst = worst.max(weights.drain(limit..).map(|(_, weight)| weight).sum());
        count += 1;
        normalize(weights);
    }
    if count > 0 {
        warnings.push(format!(
            "mesh {:?}: {count} vertices have more than {limit} influences; the lightest were dropped, \
             which lost up to {:.1} % of a vertex's weight",
            part.name,
            worst * 100.0
        ));
    }
}

fn normalize(weights: &mut Weights) {
    let total: f64 = weights.iter().map(|&(_, weight)| f64::from(weight)).sum();
    for (_, weight) in weights {
        *weight = (f64::from(*weight) / total) as f32;
    }
}
