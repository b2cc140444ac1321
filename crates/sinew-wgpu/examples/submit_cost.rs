//! What the CPU pays to submit 10,000 level-2 characters, beside what it pays to play 1,000 at level 0.
//!
//! `cargo run --release -p sinew-wgpu --example submit_cost -- [FILE]`

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use sinew::glam::{Mat4, Vec3};
use sinew::skin::PaletteBuffer;
use sinew::{Asset, Buffers, Play, Player, Skinning};
use sinew_wgpu::{Draw, Instance, Renderer, Settings, wgpu};

const FRAMES: usize = 200;
const STEP: f32 = 1.0 / 60.0;

fn main() -> Result<(), Box<dyn Error>> {
    let asset = match std::env::args_os().nth(1) {
        Some(path) => sinew_convert::convert(path, &Default::default())?.asset().clone(),
        None => sinew_mannequin::asset(),
    };
    println!(
        "{} joints, {} meshes; the median of {FRAMES} frames",
        asset.skeleton().len(),
        asset.meshes().len()
    );
    println!("play 1,000:    {:.0?}", play(&asset)?);
    println!("submit 10,000: {:.0?}", submit(&asset)?);
    Ok(())
}

fn median(
    mut frame: impl FnMut(usize) -> Result<Duration, Box<dyn Error>>,
) -> Result<Duration, Box<dyn Error>> {
    let mut times = (0..FRAMES).map(&mut frame).collect::<Result<Vec<_>, _>>()?;
    times.sort_unstable();
    Ok(times[FRAMES / 2])
}

fn play(asset: &Asset) -> Result<Duration, Box<dyn Error>> {
    let (mut buffers, mut crowd) = (Buffers::new(asset, Skinning::Linear), Vec::new());
    for number in 0..1000 {
        let (mut player, clip) =
            (Player::new(asset), asset.clips().first().ok_or("it has no clip")?);
        player
            .play(clip, Play::looping().cut().start_at(clip.duration() * number as f32 / 1000.0))?;
        crowd.push((player, PaletteBuffer::new(asset.skin(), Skinning::Linear)));
    }
    median(|_| {
        let start = Instant::now();
        for (player, palette) in &mut crowd {
            player.update(STEP)?;
            black_box(player.evaluate_into(&mut buffers, palette));
        }
        Ok(start.elapsed())
    })
}

/// From making the instances to the end of encoding. Nothing is drawn, so a software GPU serves.
fn submit(asset: &Asset) -> Result<Duration, Box<dyn Error>> {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let format = wgpu::TextureFormat::Rgba8UnormSrgb;
    let target = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d::default(),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    });
    let view = &target.create_view(&Default::default());
    let mut renderer = Renderer::new(&device, &queue, Settings::new(format))?;
    let (model, baked) =
        (renderer.freeze(asset)?, renderer.freeze_clips(asset, asset.clips(), Skinning::Linear)?);
    let places = (0..10_000).map(|at| Mat4::from_translation(Vec3::X * at as f32).into());
    let (places, mut instances): (Vec<sinew::math::Mat3x4>, _) = (places.collect(), Vec::new());
    median(|frame| {
        let start = Instant::now();
        instances.clear();
        let time = |number: usize| frame as f32 * STEP + number as f32 * 0.001;
        instances.extend(
            places
                .iter()
                .enumerate()
                .map(|(at, &place)| Instance::new(place, at % 2, time(at)).looping()),
        );
        let mut encoder = device.create_command_encoder(&Default::default());
        let color = wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        };
        let pass =
            wgpu::RenderPassDescriptor { color_attachments: &[Some(color)], ..Default::default() };
        renderer.submit(
            &mut encoder.begin_render_pass(&pass),
            &model,
            Draw::baked(&baked, &instances),
        )?;
        drop(encoder.finish());
        let taken = start.elapsed();
        queue.submit([]);
        device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(taken)
    })
}
