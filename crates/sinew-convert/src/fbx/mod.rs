//! The FBX reader. ufbx parses the file and evaluates its curves; these modules turn the result
//! into a [`Scene`].

mod curves;
mod load;
mod material;
mod mesh;
mod morph;
mod numbers;
mod omissions;
mod rig;
mod sample;
mod space;
mod take;

pub(crate) use load::allocator;
pub(crate) use material::Materials;
pub(crate) use mesh::Part;
pub(crate) use numbers::vector;

use crate::companion::Companions;
use crate::error::Fault;
use crate::scene::Scene;

pub(crate) fn read(bytes: &[u8], companions: &Companions) -> Result<Scene, Fault> {
    let file = load::load(bytes)?;
    let mut scene = Scene { warnings: omissions::list(&file), ..Scene::default() };
    scene.space = space::of(&file.settings, &mut scene.warnings);

    let stacks = file.anim_stacks.iter().map(|stack| curves::Stack::new(&file, stack));
    let stacks = stacks.collect::<Result<Vec<_>, _>>()?;
    let rig = rig::Rig::new(&file, &stacks)?;
    let shapes = morph::Shapes::new(&file)?;

    scene.nodes = rig.nodes();
    scene.morphs = shapes.morphs();
    mesh::read_all(&file, &rig, &shapes, companions, &mut scene)?;
    scene.takes = take::read_all(&file, &stacks, &rig, &shapes)?;

    let mut seen = std::collections::HashSet::new();
    scene.warnings.retain(|warning| seen.insert(warning.clone()));
    Ok(scene)
}
