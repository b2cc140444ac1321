//! Runs the GLSL shaders on Mesa, and holds what they compute to the CPU's skinning.
//!
//! `cargo test -p sinew-cli --test glsl -- --ignored --nocapture` prints the errors. `SINEW_MODELS`
//! names further models to check, separated as in `PATH`.

mod bbmod;
mod gl;
mod rig;
mod shader;
mod vertex;

use sinew::Skinning;
use sinew::glam::Vec3;
use sinew::math::{DualQuat, Mat3x4};
use sinew::mesh::{Binding, Geometry, Mesh};
use sinew::skin::Palette;
use sinew_convert::{MaxInfluences, Options};

use rig::Rig;
use shader::Shader;
use vertex::{Errors, Skinned};

const METHODS: [Skinning; 2] = [Skinning::Linear, Skinning::DualQuat];
const WITH_FOUR: [Shader; 3] = [Shader::Blocks(4), Shader::Blocks(8), Shader::GameMaker];

/// Compares every mesh in every pose, by both methods.
fn check(rig: &Rig, shaders: &[Shader]) {
    for &shader in shaders {
        for method in METHODS {
            let (mut errors, mut skinner) = (Errors::default(), shader.skinner());
            for pose in rig.poses(method) {
                for mesh in &rig.meshes {
                    let found = skinner.skin(mesh, pose.palette());
                    errors.add(&found, &Skinned::on_cpu(mesh, pose.palette()));
                }
            }
            errors.judge(&format!("{}, {shader:?}, {method:?}", rig.name));
        }
    }
}

#[test]
#[ignore = "needs Mesa's EGL"]
fn the_mannequin_is_skinned_as_on_the_cpu() {
    check(&Rig::playing("mannequin", &sinew_mannequin::asset()), &WITH_FOUR);
}

#[test]
#[ignore = "needs Mesa's EGL"]
fn bones_may_be_stretched_mirrored_or_shrunk_to_nothing() {
    for scale in [Vec3::new(1.6, 0.5, 1.1), Vec3::new(-1.0, 1.3, 0.7), Vec3::ZERO] {
        let rig = Rig::cloud(24, 4, scale);
        for pose in rig.poses(Skinning::DualQuat) {
            assert!(matches!(pose.palette(), Palette::DualQuats { stretch: Some(_), .. }));
        }
        check(&rig, &WITH_FOUR);
    }
}

#[test]
#[ignore = "needs Mesa's EGL"]
fn all_of_eight_influences_count() {
    for scale in [Vec3::ONE, Vec3::new(1.6, 0.5, 1.1)] {
        check(&Rig::cloud(128, 8, scale), &[Shader::Blocks(8)]);
    }
}

#[test]
#[ignore = "needs Mesa's EGL"]
fn the_bone_limit_can_be_raised_and_the_palette_kept_elsewhere() {
    let scale = Vec3::new(1.6, 0.5, 1.1);
    check(&Rig::cloud(300, 4, scale), &[Shader::Blocks(4), Shader::GameMaker, Shader::OwnEs]);
    check(&Rig::cloud(5000, 8, scale), &[Shader::Textures]);
}

#[test]
#[ignore = "needs Mesa's EGL"]
fn the_signs_of_quaternions_make_no_difference() {
    for (influences, shader) in [(4, WITH_FOUR[0]), (8, WITH_FOUR[1]), (4, WITH_FOUR[2])] {
        let rig = Rig::cloud(24, influences, Vec3::ONE);
        let (mut errors, mut skinner) = (Errors::default(), shader.skinner());
        for pose in rig.poses(Skinning::DualQuat) {
            let Palette::DualQuats { rigid, stretch } = pose.palette() else { unreachable!() };
            let mut flipped = rigid.to_vec();
            for bone in flipped.iter_mut().step_by(2) {
                (bone.real, bone.dual) = (bone.real.map(|x| -x), bone.dual.map(|x| -x));
            }
            let mesh = &rig.meshes[0];
            let found = skinner.skin(mesh, Palette::DualQuats { rigid: &flipped, stretch });
            errors.add(&found, &Skinned::on_cpu(mesh, pose.palette()));
        }
        errors.judge(&format!("flipped signs, {shader:?}"));
    }
}

#[test]
#[ignore = "needs Mesa's EGL"]
fn a_bone_that_is_not_finite_spoils_no_vertex_that_names_it_with_no_weight() {
    // The unused slots name bone 0.
    let mut geometry = Geometry::default();
    geometry.positions = vec![[1.0, 2.0, 3.0]];
    let mesh = rig::complete(&Mesh::new("Dot", geometry, Binding::Rigid(1)).unwrap());
    let matrices = [Mat3x4 { rows: [[f32::NAN; 4]; 3] }, Mat3x4::IDENTITY];
    let rigid = [DualQuat { real: [f32::NAN; 4], dual: [f32::NAN; 4] }, DualQuat::IDENTITY];
    for shader in WITH_FOUR {
        let mut skinner = shader.skinner();
        for palette in
            [Palette::Matrices(&matrices), Palette::DualQuats { rigid: &rigid, stretch: None }]
        {
            assert_eq!(skinner.skin(&mesh, palette)[0].position, [1.0, 2.0, 3.0], "{shader:?}");
        }
    }
}

#[test]
#[ignore = "needs Mesa's EGL"]
fn converted_models_are_skinned_as_on_the_cpu() {
    let paths = std::env::var_os("SINEW_MODELS").unwrap_or_default();
    let further = std::env::split_paths(&paths).filter(|path| !path.as_os_str().is_empty());
    let mannequin = concat!(env!("CARGO_MANIFEST_DIR"), "/../sinew-mannequin/assets/mannequin.fbx");
    for path in further.chain([mannequin.into()]) {
        let load = |influences| {
            let options = Options::default().influences(influences);
            let conversion = sinew_convert::convert(&path, &options).unwrap();
            Rig::playing(&path.file_name().unwrap().to_string_lossy(), conversion.asset())
        };
        let rig = load(MaxInfluences::Eight);
        if rig.has_eight_influences() {
            check(&rig, &[Shader::Blocks(8)]);
            check(&load(MaxInfluences::Four), &WITH_FOUR);
        } else {
            check(&rig, &WITH_FOUR);
        }
    }
}

#[test]
#[ignore = "needs Mesa's EGL"]
fn the_manuals_shaders_compile() {
    use gl::{Language, Program};
    use sinew::skin::shaders::{GLSL_330, GLSL_ES_100};
    let page = include_str!("../../../../docs/shaders.md");
    let blocks =
        Vec::from_iter(page.split("```glsl").skip(1).map(|own| own.split_once("```").unwrap().0));
    let [main, palette, call] = blocks[..] else { panic!("the page has other blocks") };
    // What the test program reads back.
    let outputs = "vec3 v_vPosition, v_vNormal; KIND vec4 v_vTangent;\n";
    let outputs = |kind: &str| format!("{kind} {}", outputs.replace("KIND", kind));
    let written =
        "v_vPosition = vertex.position; v_vNormal = vertex.normal; v_vTangent = vertex.tangent; }";
    let main = main.trim_end().strip_suffix('}').unwrap();
    for defines in ["", palette] {
        Program::new(
            Language::Glsl330,
            &[defines, GLSL_330, &outputs("out"), main, written].concat(),
        );
    }
    let start = "attribute vec3 position, normal; attribute vec4 tangent, bones, weights;\n\
                 void main() { gl_Position = vec4(0.0);";
    let parts = ["#define SINEW_MAIN 0\n", GLSL_ES_100, &outputs("varying"), start, call, written];
    Program::new(Language::GlslEs100, &parts.concat());
}
