//! The meshes: surfaces are lofted, given weights, and sorted by paint.

mod body;
mod hand;
mod loft;
mod paint;
mod surface;
mod sword;
mod weights;

use std::collections::BTreeMap;

use sinew::glam::{DAffine3, DVec3};
use sinew::mesh::{Binding, Geometry, Influences, Material, Mesh};
use sinew::{JointId, Result};

use surface::Surface;

/// One mesh for each paint, with its material.
pub type Meshes = Vec<(Mesh, Material)>;

/// The character, in the rest pose.
pub fn body() -> Result<Meshes> {
    let parts = body::parts();
    let influences: Vec<Influences<4>> =
        parts.iter().flat_map(|part| &part.influences).copied().collect();
    let whole = parts.into_iter().map(|part| part.surface).fold(Surface::default(), Surface::with);
    by_paint("Body", &whole, |points| {
        Binding::Four(points.iter().map(|&point| influences[point]).collect())
    })
}

/// The sword, held by `joint`, which rests at `place`.
pub fn sword(joint: JointId, place: DAffine3) -> Result<Meshes> {
    let binding = |_: &[usize]| Binding::Rigid(joint.index() as u16);
    let meshes = by_paint("Sword", &sword::surface().placed(place), binding)?;
    Ok(meshes.into_iter().map(|(mesh, material)| (mesh.with_joint(joint), material)).collect())
}

/// `bind` is given the points of `surface` that a mesh uses.
fn by_paint(name: &str, surface: &Surface, bind: impl Fn(&[usize]) -> Binding) -> Result<Meshes> {
    let normals = surface.normals();
    let mut groups = BTreeMap::<_, Vec<usize>>::new();
    for &(paint, corners) in &surface.triangles {
        groups.entry(paint).or_default().extend(corners);
    }
    let mesh = |(paint, corners): (paint::Paint, Vec<usize>)| {
        let mut used = corners.clone();
        used.sort_unstable();
        used.dedup();
        let pick = |all: &[DVec3]| used.iter().map(|&point| all[point].as_vec3().into()).collect();
        let mut geometry = Geometry::default();
        (geometry.positions, geometry.normals) = (pick(&surface.points), pick(&normals));
        geometry.indices =
            corners.iter().map(|corner| used.partition_point(|p| p < corner) as u32).collect();
        Ok((Mesh::new(format!("{name}{paint:?}"), geometry, bind(&used))?, paint.material()))
    };
    groups.into_iter().map(mesh).collect()
}
