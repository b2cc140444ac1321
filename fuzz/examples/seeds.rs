//! Writes first inputs to `corpus/`. Add small real files there, above all for `collada` and `gltf`.

use std::error::Error;

use sinew::Skinning;
use sinew_fuzz::random::Random;
use sinew_fuzz::stored::CHARACTERS;

const BVH: &str = "HIERARCHY\nROOT Hips\n{\nOFFSET 0 1 0\nCHANNELS 4 Xposition Zrotation Xrotation Yrotation\n\
    JOINT Leg\n{\nOFFSET 0 -1 0\nCHANNELS 1 Xrotation\nEnd Site\n{\nOFFSET 0 -1 0\n}\n}\n}\n\
    MOTION\nFrames: 2\nFrame Time: 0.1\n0 0 0 0 0\n1 10 20 30 40\n";

const OBJ: &str = "o Tile\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvn 0 0 1\nusemtl Stone\ns 1\n\
    f 1/1/1 2/1/1 3/1/1 4/1/1\nf -1 -2 -3\n";

const RECIPE: &str = r#"model = "hero.glb"
scale = 1.5
level = 0
tolerance = 0.001
sources = [{ file = "hero.glb", scale = 1.5, up = "y" }]
[sockets]
Sword = { joint = "J2", translation = [0, 0.08, 0], rotation = [90, 0, 0] }
[masks]
Upper = { J1 = { feather = 1 } }
[clips]
Walk = { from = "A", loop = true, root-motion = true }
Punch = { from = "B", start = 0.2, end = 0.6, in-place = true, markers = { hit = 0.35 } }
"#;

fn main() -> Result<(), Box<dyn Error>> {
    let mut count = 0;
    let mut seed = |target: &str, bytes: &[u8]| {
        count += 1;
        let folder = format!("{}/corpus/{target}", env!("CARGO_MANIFEST_DIR"));
        std::fs::create_dir_all(&folder)
            .and_then(|()| std::fs::write(format!("{folder}/seed-{count}"), bytes))
    };
    let mut random = Random(2);
    let hero = random.asset(3, true, true);
    let first = &hero.clips()[0];
    let baked = [first.bake_model_space()?, first.bake_palettes(hero.skin(), Skinning::DualQuat)?];
    seed("sinew", &hero.to_builder().set_clips(baked).build()?.to_bytes()?)?;
    seed(
        "sinew",
        &hero.without_meshes().to_builder().machine(random.machine()).build()?.to_bytes()?,
    )?;
    seed("sinew", &hero.to_builder().set_clips([]).build()?.to_bytes()?)?;
    seed("sinew", include_bytes!("../../crates/sinew-cli/tests/stored/2/avatar.sinew"))?;
    seed("sinew", include_bytes!("../../crates/sinew-cli/tests/stored/2/performer.sinew"))?;
    seed("snapshot", include_bytes!("../../crates/sinew-cli/tests/stored/2/performer.snapshot"))?;

    let (player, mut controller) = CHARACTERS.clone();
    seed("snapshot", player.snapshot().as_bytes())?;
    for _ in 0..5 {
        random.input(&mut controller);
        controller.update(0.1)?;
        seed("snapshot", controller.snapshot().as_bytes())?;
    }

    let files =
        sinew_bbmod::export(&random.asset(3, false, false), "Hero.bbmod", &Default::default())?
            .files;
    let of = |extension: &str| {
        files.iter().find(|file| file.path.extension() == Some(extension.as_ref()))
    };
    let (model, clip) = of("bbmod").zip(of("bbanim")).ok_or("the export has no clip")?;
    seed("bbmod", &[&model.bytes[..], &clip.bytes].concat())?;

    let [(_, toml), (_, diagram)] = sinew_mannequin::CONTROLLER;
    seed("controller", toml.rsplit_once("[[layers]]").map_or(toml, |(own, _)| own).as_bytes())?;
    seed("qfsm", diagram.as_bytes())?;
    seed("bvh", BVH.as_bytes())?;
    seed("obj", OBJ.as_bytes())?;
    Ok(seed("recipe", RECIPE.as_bytes())?)
}
