//! The mannequin's committed files hold the character that its code makes.

use sinew::glam::Vec3;
use sinew::skin::Vertices;
use sinew::{Asset, Buffers, Play, Player, Skinning};
use sinew_convert::Options;

/// In metres. Reading compresses a clip again, to 0.1 mm at 3 cm from each joint, and the sword's
/// point is much further from its joint than that.
const TOLERANCE: f32 = 0.001;

#[test]
fn the_committed_glb_is_current() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mannequin.glb");
    sinew_convert::write(&sinew_mannequin::asset(), &path).unwrap();
    assert!(
        std::fs::read(path).unwrap() == sinew_mannequin::GLB,
        "run `cargo run -p sinew-cli --example export_mannequin`"
    );
}

#[test]
fn one_rig_in_different_formats_and_units_gives_the_same_vertices() {
    let code = sinew_mannequin::asset();
    for (name, bytes) in [("m.glb", sinew_mannequin::GLB), ("m.fbx", sinew_mannequin::FBX)] {
        let file = convert(name, bytes);
        assert_eq!(file.clips().len(), code.clips().len(), "{name}");
        let twins = twins(&vertices(&code, None), &vertices(&file, None));
        for clip in code.clips() {
            let duration = file.clip(clip.name()).unwrap().duration();
            assert!((duration - clip.duration()).abs() < 1e-4, "{name}: {}", clip.name());
            for time in clip.frame_times().map(|time| time.seconds()) {
                let [ours, theirs] = [&code, &file].map(|a| vertices(a, Some((clip.name(), time))));
                let apart = twins.iter().map(|&(a, b)| ours[a].distance(theirs[b]));
                let worst = apart.max_by(f32::total_cmp).unwrap();
                assert!(worst < TOLERANCE, "{name}: {} at {time} s is {worst} m off", clip.name());
            }
        }
    }
}

fn convert(name: &str, bytes: &[u8]) -> Asset {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    let conversion = sinew_convert::convert(path, &Options::default()).unwrap();
    assert!(conversion.warnings().is_empty(), "{name}: {:?}", conversion.warnings());
    conversion.asset().clone()
}

/// Every mesh's skinned vertices at a time in a clip, or at rest.
fn vertices(asset: &Asset, at: Option<(&str, f64)>) -> Vec<Vec3> {
    let (mut player, mut buffers) = (Player::new(asset), Buffers::new(asset, Skinning::Linear));
    if let Some((clip, time)) = at {
        player.play(asset.clip(clip).unwrap(), Play::once()).unwrap();
        player.seek(time).unwrap();
    }
    let frame = player.evaluate(&mut buffers);
    let (mut skinned, mut all) = (Vertices::default(), Vec::new());
    for mesh in asset.meshes() {
        frame.skin(mesh, &mut skinned).unwrap();
        all.extend(skinned.positions().iter().copied().map(Vec3::from));
    }
    all
}

/// Pairs each point of either list with the nearest of the other, since formats reorder and split
/// vertices.
fn twins(ours: &[Vec3], theirs: &[Vec3]) -> Vec<(usize, usize)> {
    let nearest = |point: Vec3, among: &[Vec3]| {
        let distances = among.iter().map(|other| other.distance_squared(point));
        distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).unwrap().0
    };
    let forth = ours.iter().enumerate().map(|(index, &point)| (index, nearest(point, theirs)));
    let back = theirs.iter().enumerate().map(|(index, &point)| (nearest(point, ours), index));
    forth.chain(back).collect()
}
