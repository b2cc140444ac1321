//! Checks that levels 1 and 2 give the vertices of level 0 at their frames, within twice the tolerance,
//! for every clip of every skinned model named on the command line.

use std::process::ExitCode;

use anyhow::Result;
use sinew::glam::Vec3;
use sinew::mesh::Binding;
use sinew::skin::Vertices;
use sinew::{Asset, Buffers, Clip, Play, Player, Skinning, Time};

fn main() -> Result<ExitCode> {
    let (mut passed, mut failed) = (0, 0);
    for path in std::env::args().skip(1) {
        let conversion = sinew_convert::convert(&path, &sinew_convert::Options::default())?;
        let asset = conversion.asset();
        if asset.clips().is_empty()
            || asset.meshes().iter().all(|mesh| matches!(mesh.binding(), Binding::Rigid(_)))
        {
            continue;
        }
        let mut worst = 0.0_f32;
        for clip in asset.clips() {
            for baked in
                [clip.bake_model_space()?, clip.bake_palettes(asset.skin(), Skinning::Linear)?]
            {
                worst = worst.max(farthest(asset, clip, &baked)? / clip.accuracy().tolerance);
            }
        }
        println!(
            "{} {path}: {worst:.2} of the tolerance",
            if worst <= 2.0 { "ok  " } else { "FAIL" }
        );
        *(if worst <= 2.0 { &mut passed } else { &mut failed }) += 1;
    }
    println!("{passed} passed, {failed} failed");
    Ok(if failed == 0 && passed > 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The largest distance between a vertex in the two clips, at the frames of `baked`.
fn farthest(asset: &Asset, plain: &Clip, baked: &Clip) -> Result<f32> {
    let (mut buffers, mut worst) = (Buffers::new(asset, Skinning::Linear), 0.0_f32);
    for time in baked.frame_times() {
        let [a, b] = [plain, baked].map(|clip| vertices(asset, clip, time, &mut buffers));
        worst = a?
            .iter()
            .zip(b?)
            .map(|(a, b)| a.distance(b))
            .chain([worst])
            .max_by(f32::total_cmp)
            .unwrap_or(worst);
    }
    Ok(worst)
}

fn vertices(asset: &Asset, clip: &Clip, time: Time, buffers: &mut Buffers) -> Result<Vec<Vec3>> {
    let (mut player, mut skinned, mut all) = (Player::new(asset), Vertices::default(), Vec::new());
    player.play(clip, Play::once())?;
    player.advance(time)?;
    let frame = player.evaluate(buffers);
    for mesh in asset.meshes() {
        frame.skin(mesh, &mut skinned)?;
        all.extend(skinned.positions().iter().copied().map(Vec3::from));
    }
    Ok(all)
}
