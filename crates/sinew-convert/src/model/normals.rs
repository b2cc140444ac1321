//! Normals for the vertices that lack them.

use std::collections::BTreeMap;

use hashbrown::HashMap;
use sinew::glam::Vec3;
use sinew::mesh::{Geometry, MorphTarget, Topology};

use super::skinned_mesh::{SkinnedMesh, bits};

/// Gives every corner of a triangle a normal. Those of the source stay, unless they have no length.
pub(super) fn complete(part: &mut SkinnedMesh) {
    let geometry = &mut part.geometry;
    let whole = !geometry.normals.is_empty() && !geometry.normals.contains(&[0.0; 3]);
    if whole {
        return;
    }
    if geometry.topology != Topology::Triangles {
        return geometry.normals.clear();
    }
    if !part.smooth && geometry.normals.is_empty() && can_follow(&part.targets, geometry) {
        flatten_with_morphs(part);
        return part.weld();
    }
    let made = if part.smooth {
        smooth(geometry)
    } else {
        faces(geometry).flat_map(|face| [face; 3]).collect()
    };
    let corners = geometry.indices.iter().zip(made).map(|(&index, made)| {
        match geometry.normals.get(index as usize) {
            Some(&given) if given != [0.0; 3] => given,
            _ => made.normalize_or(Vec3::Y).into(),
        }
    });
    let corners: Vec<_> = corners.collect();
    part.geometry.normals = part.split(&corners);
}

/// Whether there are morphs, and they would not grow out of all proportion. A vertex that is in six
/// triangles, as most are, makes at most 18 rows.
fn can_follow(targets: &[MorphTarget], geometry: &Geometry) -> bool {
    const GROWTH: usize = 64;
    if targets.is_empty() {
        return false;
    }
    let mut uses = vec![0; geometry.positions.len()];
    geometry.indices.iter().for_each(|&own| uses[own as usize] += 1);
    let moved = targets.iter().flat_map(|target| &target.vertices);
    let rows =
        moved.clone().fold(0_usize, |rows, &own| rows.saturating_add(3 * uses[own as usize]));
    rows > 0 && rows / GROWTH <= moved.count()
}

/// Gives each triangle vertices of its own, so that its normal can follow each morph.
fn flatten_with_morphs(part: &mut SkinnedMesh) {
    let numbers = (0..part.geometry.indices.len() as u32).map(|corner| [f32::from_bits(corner)]);
    part.split(&Vec::from_iter(numbers));
    let normal = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).normalize_or(Vec3::Y);
    let rest: Vec<_> = triangles(&part.geometry).collect();
    part.geometry.normals = rest.iter().flat_map(|&own| [normal(own).into(); 3]).collect();
    for target in &mut part.targets {
        let mut moved = BTreeMap::<u32, [Vec3; 3]>::new();
        for (&vertex, &offset) in target.vertices.iter().zip(&target.positions) {
            moved.entry(vertex / 3).or_default()[vertex as usize % 3] += Vec3::from(offset);
        }
        *target = MorphTarget::new(target.morph, Vec::new(), Vec::new());
        for (triangle, offsets) in moved {
            let own = rest[triangle as usize];
            let turn = normal(std::array::from_fn(|at| own[at] + offsets[at])) - normal(own);
            target.vertices.extend(triangle * 3..triangle * 3 + 3);
            target.positions.extend(offsets.map(<[f32; 3]>::from));
            target.normals.extend([turn.to_array(); 3]);
        }
    }
}

fn triangles(geometry: &Geometry) -> impl Iterator<Item = [Vec3; 3]> + '_ {
    let triangles = geometry.indices.as_chunks::<3>().0.iter();
    triangles.map(|corners| corners.map(|index| Vec3::from(geometry.positions[index as usize])))
}

fn faces(geometry: &Geometry) -> impl Iterator<Item = Vec3> + '_ {
    triangles(geometry).map(|[a, b, c]| (b - a).cross(c - a).normalize_or_zero())
}

/// For each corner, the sum of the faces that meet at its position, weighted by their angles there.
fn smooth(geometry: &Geometry) -> Vec<Vec3> {
    let places = || geometry.indices.iter().map(|&index| bits(&geometry.positions, index as usize));
    let shares = triangles(geometry).zip(faces(geometry)).flat_map(|([a, b, c], face)| {
        [(a, b, c), (b, c, a), (c, a, b)].map(|(own, next, last)| {
            face * (next - own).cross(last - own).length().atan2((next - own).dot(last - own))
        })
    });
    let mut sums: HashMap<_, Vec3> = HashMap::new();
    for (place, share) in places().zip(shares) {
        *sums.entry(place).or_default() += share;
    }
    places().map(|place| sums[&place]).collect()
}
