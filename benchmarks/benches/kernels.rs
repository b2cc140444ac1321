//! Each kernel on each instruction set, with its data in the cache.

use std::hint::black_box;

use criterion::Criterion;
use sinew::crowd::Crowd;
use sinew::pose::{ModelPose, Pose};
use sinew::skin::{PaletteBuffer, Vertices};
use sinew::{Asset, InstructionSet, Play, Player, Result, Skinning};

fn main() -> Result<()> {
    let (mut criterion, asset) =
        (Criterion::default().configure_from_args(), sinew_benchmarks::asset()?);
    for set in InstructionSet::available() {
        set.select()?;
        let mut group = criterion.benchmark_group(set.name());
        kernels(&asset, &mut |name, work| {
            group.bench_function(name, |timer| timer.iter(|| work().expect("the parts fit")));
        })?;
    }
    criterion.final_summary();
    Ok(())
}

type Work<'a> = &'a mut dyn FnMut() -> Result<()>;

fn kernels(asset: &Asset, time: &mut dyn FnMut(&str, Work<'_>)) -> Result<()> {
    let (skeleton, clip) = (asset.skeleton(), &asset.clips()[0]);
    let [mut pose, mut other, rest] = [(); 3].map(|()| Pose::new(skeleton));
    let (mut model, flat) = (ModelPose::new(skeleton), clip.bake_model_space()?);
    clip.sample(clip.duration() * 0.7, &mut other)?;
    other.to_model(&mut model)?;
    time("sample", &mut || clip.sample(black_box(0.21), &mut pose));
    time("blend", &mut || pose.blend(&other, black_box(0.5), None));
    time("add", &mut || pose.copy_from(&rest).and(pose.add(&other, &rest, black_box(0.5), None)));
    time("to_parent", &mut || model.to_parent(black_box(&mut pose)));
    time("sample_level1", &mut || {
        flat.sample_model_at(flat.end(), &mut pose, black_box(&mut model))
    });
    time("to_model", &mut || other.to_model(black_box(&mut model)));

    let mut player = Player::new(asset);
    player.play(clip, Play::looping())?;
    for (name, skinning) in [("linear", Skinning::Linear), ("dual_quat", Skinning::DualQuat)] {
        let (mut palette, mut vertices) =
            (PaletteBuffer::new(asset.skin(), skinning), Vertices::default());
        let (mut crowd, mut players) = (Crowd::new(asset, skinning), vec![player.clone(); 16]);
        time(&format!("palette_{name}"), &mut || {
            asset.skin().to_palette(&model, black_box(&mut palette))
        });
        time(&format!("crowd_of_16_{name}"), &mut || crowd.evaluate(black_box(&mut players)));
        time(&format!("skin_{name}"), &mut || {
            asset
                .meshes()
                .iter()
                .try_for_each(|mesh| black_box(&mut vertices).skin(mesh, palette.palette(), &[]))
        });
    }
    Ok(())
}
