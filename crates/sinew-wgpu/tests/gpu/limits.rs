//! Devices that lack something give an error of ours. One that wgpu raised would be a panic here.

use sinew::glam::Mat4;
use sinew::{Buffers, Player, Skinning};
use sinew_wgpu::wgpu::{self, Limits};
use sinew_wgpu::{Draw, Error, Frames, PaletteBinding, Renderer, Settings};

use crate::pictures::{UNLIT, WHITE, halves, unlit};
use crate::rigs::{square, tentacle};
use crate::stage::{COLOR, Stage};

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: sinew_wgpu::Result<T>, words: &str) {
    let error = result.unwrap_err();
    assert!(matches!(&error, Error::Device(text) if text.contains(words)), "{error:?}");
}

/// The least limits, and for each a name and the limits with one less of it.
macro_rules! least {
    ($($name:ident: $value:expr,)+) => {{
        let least = Limits { $($name: $value,)+ ..Limits::downlevel_webgl2_defaults() };
        let short = [$((stringify!($name), Limits { $name: $value - 1, ..least.clone() })),+];
        (least, short)
    }};
}

#[test]
#[ignore = "needs a GPU adapter"]
fn the_least_limits_draw_and_any_below_them_is_named() {
    let (least, short) = least!(
        max_texture_dimension_2d: 2048,
        max_buffer_size: 48 << 10,
        max_uniform_buffer_binding_size: 16 << 10,
        max_uniform_buffers_per_shader_stage: 2,
        max_dynamic_uniform_buffers_per_pipeline_layout: 2,
        max_bind_groups: 3,
        max_bind_groups_plus_vertex_buffers: 6,
        max_bindings_per_bind_group: 7,
        max_sampled_textures_per_shader_stage: 3,
        max_samplers_per_shader_stage: 3,
        max_vertex_buffers: 3,
        max_vertex_attributes: 14,
        max_vertex_buffer_array_stride: 80,
        max_inter_stage_shader_variables: 8,
    );
    for (name, limits) in short {
        let stage = Stage::new(limits);
        assert_refused(Renderer::new(&stage.device, &stage.queue, Settings::new(COLOR)), name);
    }
    // A storage binding's size is a multiple of 4, whatever its limit is.
    let storage = |size| Limits {
        max_storage_buffers_per_shader_stage: 1,
        max_storage_buffer_binding_size: size,
        max_buffer_size: 1 << 20,
        ..least.clone()
    };
    let asset = square(|_| ());
    let (player, mut buffers) = (Player::new(&asset), Buffers::new(&asset, Skinning::Linear));
    let (frame, mut crowd) = (player.evaluate(&mut buffers), Frames::default());
    (0..1000).for_each(|_| crowd.push(&frame, Mat4::IDENTITY));
    for (limits, palettes) in [
        (least.clone(), PaletteBinding::Uniform),
        (storage(0), PaletteBinding::Uniform),
        (storage((48 << 10) + 1), PaletteBinding::Storage),
    ] {
        let stage = Stage::new(limits);
        let mut renderer = unlit(&stage);
        assert_eq!(renderer.palette_binding(), palettes);
        let model = renderer.freeze(&asset).unwrap();
        for draw in [Draw::still(Mat4::IDENTITY), Draw::frames(&crowd)] {
            assert_eq!(halves(&stage, &mut renderer, &model, draw)[0], WHITE);
        }
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_model_that_no_batch_has_room_for_is_refused() {
    // A third of this holds 64 draws at wgpu's alignment of 256 bytes, or 1,024 rows of a pose.
    let stage = Stage::new(Limits { max_buffer_size: 48 << 10, ..Limits::default() });
    let (mut renderer, one) = (unlit(&stage), square(|_| ()));
    let squares = |count| {
        let more = (1..count).fold(one.to_builder(), |all, _| all.mesh(one.meshes()[0].clone()));
        more.build().unwrap()
    };
    let model = renderer.freeze(&squares(64)).unwrap();
    assert_eq!(halves(&stage, &mut renderer, &model, Draw::still(Mat4::IDENTITY))[0], WHITE);
    assert_refused(renderer.freeze(&squares(200)), "200 meshes, but this device's buffers hold 64");
    assert_refused(
        renderer.freeze(&tentacle(600)),
        "600 bones, but this device's buffers hold 204",
    );

    let mut geometry = one.meshes()[0].geometry().clone();
    geometry.indices = geometry.indices.repeat(3000);
    let large = sinew::mesh::Mesh::new("Large", geometry, sinew::mesh::Binding::Rigid(0)).unwrap();
    let large = one.to_builder().mesh(large).build().unwrap();
    assert_refused(
        renderer.freeze(&large),
        "72000 bytes, but the device's max_buffer_size is 49152",
    );
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_pipeline_that_is_refused_when_first_needed_is_an_error_and_nothing_is_drawn() {
    // A list of points takes one of the variables between the stages for its size.
    let stage = Stage::new(Limits { max_inter_stage_shader_variables: 8, ..Limits::default() });
    let (mut renderer, one) = (unlit(&stage), square(|_| ()));
    let mut geometry = one.meshes()[0].geometry().clone();
    geometry.topology = sinew::mesh::Topology::Points;
    let dots = sinew::mesh::Mesh::new("Dots", geometry, sinew::mesh::Binding::Rigid(0)).unwrap();
    let model = renderer.freeze(&one.to_builder().mesh(dots).build().unwrap()).unwrap();
    let pixels = stage.pass(|pass| {
        assert_refused(renderer.submit(pass, &model, Draw::still(Mat4::IDENTITY)), "a pipeline");
    });
    assert!(pixels.iter().all(|&pixel| pixel == [0; 4]));
}

#[test]
#[ignore = "needs a GPU adapter"]
fn bad_settings_are_not_blamed_on_a_good_shader() {
    let (stage, good) = (Stage::new(Limits::default()), Settings::new(COLOR).fragment(UNLIT));
    for settings in [good.clone().samples(3), good.depth(COLOR)] {
        assert_refused(Renderer::new(&stage.device, &stage.queue, settings), "the settings");
    }
}

#[test]
#[ignore = "needs an OpenGL adapter"]
fn a_shader_that_the_backend_cannot_translate_is_an_error() {
    let mut wanted = wgpu::InstanceDescriptor::new_without_display_handle();
    wanted.backends = wgpu::Backends::GL;
    let adapter =
        pollster::block_on(wgpu::Instance::new(wanted).request_adapter(&Default::default()));
    let adapter = adapter.expect("there is no OpenGL adapter");
    let Stage { device, queue } = Stage::on(&adapter, Limits::downlevel_webgl2_defaults());
    let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &[wgpu::BindGroupLayoutEntry {
            binding: 0,
            visibility: wgpu::ShaderStages::FRAGMENT,
            ty: wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
            count: None,
        }],
    });
    // GLSL ties a texture to one sampler.
    let twice = UNLIT.replace("; }", " + textureSample(base_color_texture, other, surface.uv); }");
    let settings = (Settings::new(COLOR).fragment_bindings(&layout))
        .fragment(twice + "@group(3) @binding(0) var other: sampler;");
    let error = Renderer::new(&device, &queue, settings).unwrap_err();
    assert!(matches!(&error, Error::Shader(text) if text.contains("samplers")), "{error:?}");
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_lost_device_and_what_was_frozen_on_it_are_errors() {
    let (adapter, asset) = (Stage::adapter(), tentacle(12));
    let [old, new] = [(); 2].map(|()| Stage::on(&adapter, Limits::default()));
    let (lost, mut renderer) = (unlit(&old), unlit(&new));
    let (stale, model) = (lost.freeze(&asset).unwrap(), renderer.freeze(&asset).unwrap());
    let clips = lost.freeze_clips(&asset, asset.clips(), Skinning::Linear).unwrap();
    old.device.destroy();
    assert_refused(lost.freeze(&asset), "mesh \"Skin\" cannot be uploaded");
    let instances = [sinew_wgpu::Instance::new(Mat4::IDENTITY, 0, 0.0)];
    new.pass(|pass| {
        for (model, draw) in
            [(&stale, Draw::still(Mat4::IDENTITY)), (&model, Draw::baked(&clips, &instances))]
        {
            assert_refused(renderer.submit(pass, model, draw), "on another device");
        }
    });
}
