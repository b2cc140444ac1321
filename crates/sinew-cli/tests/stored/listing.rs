//! What an asset holds and does, as lines of words and numbers.

use std::fmt::Display;
use std::path::Path;

use sinew::mesh::Alpha;
use sinew::player::EventKind;
use sinew::skin::Vertices;
use sinew::{Asset, Buffers, Controller, Play, Player, Skinning};

/// The text that is stored there. `found` is written only if there is none.
pub fn expected(path: &Path, found: &str) -> String {
    if std::env::var_os("SINEW_BLESS").is_some() && !path.exists() {
        std::fs::write(path, found).unwrap();
    }
    std::fs::read_to_string(path).unwrap()
}

#[derive(Default)]
pub struct Listing(String);

impl Listing {
    fn line(&mut self, words: impl Display, numbers: impl IntoIterator<Item = f32>) {
        let numbers = String::from_iter(numbers.into_iter().map(|own| format!(" {own:.6}")));
        self.0 += &format!("{words}{numbers}\n");
    }

    pub fn surfaces(&mut self, asset: &Asset) {
        for texture in asset.textures() {
            self.line(format_args!("texture {} {:?}", texture.name, texture.bytes), []);
        }
        for own in asset.materials() {
            let cutoff = if let Alpha::Mask(cutoff) = own.alpha { cutoff } else { 0.0 };
            let numbers = [own.metallic, own.roughness, cutoff];
            let numbers = [&own.base_color[..], &own.emissive, &numbers].concat();
            self.line(format_args!("material {} {}", own.name, own.double_sided), numbers);
            let uses = [
                own.base_color_texture,
                own.normal_texture,
                own.metallic_roughness_texture,
                own.emissive_texture,
                own.occlusion_texture,
            ];
            for own in uses.into_iter().flatten() {
                let (texture, set) = (own.texture, own.uv_set);
                self.line(
                    format_args!("uses {texture} {set} {:?} {:?}", own.tiling, own.filter),
                    [],
                );
            }
        }
        for mesh in asset.meshes() {
            let (own, joint) = (mesh.geometry(), mesh.joint().map(|joint| joint.index()));
            let (name, material) = (mesh.name(), mesh.material());
            let words =
                format!("mesh {name} {material:?} {joint:?} {:?} {:?}", own.topology, own.indices);
            let uvs = own.uvs.iter().flat_map(|set| set.last()).flatten();
            self.line(words, uvs.chain(own.colors.last().into_iter().flatten()).copied());
        }
    }

    pub fn clips(&mut self, asset: &Asset) {
        for (name, mask) in asset.masks() {
            self.line(
                format_args!("mask {name}"),
                asset.skeleton().joints().map(|own| mask.weight(own)),
            );
        }
        for clip in asset.clips() {
            let words = format!("clip {} {} {}", clip.name(), clip.level(), clip.is_loop());
            self.line(words, [clip.duration(), clip.fade_in(), clip.fade_out()]);
            for marker in clip.markers() {
                self.line(format_args!("marker {}", marker.name()), [marker.time()]);
            }
            let mut player = Player::new(asset);
            player.play(clip, Play::once()).unwrap();
            for _ in 0..2 {
                player.update(clip.duration() * 0.37).unwrap();
                self.player(&player);
            }
        }
    }

    /// The ends of the skeleton, which depend on all other joints, and a vertex of each mesh.
    pub fn player(&mut self, player: &Player) {
        for event in player.events() {
            let kind = match event.kind() {
                EventKind::Marker(name) => name.to_owned(),
                kind => format!("{kind:?}"),
            };
            self.line(format_args!("event {kind} {}", event.clip().name()), [event.weight()]);
        }
        let (asset, moved) = (player.asset(), player.root_motion());
        self.line("moved", moved.translation.extend(moved.yaw).to_array());
        let (skeleton, mut buffers) = (asset.skeleton(), Buffers::new(asset, Skinning::DualQuat));
        let (frame, mut vertices) = (player.evaluate(&mut buffers), Vertices::default());
        let is_end = |&joint: &_| skeleton.joints().all(|own| skeleton.parent(own) != Some(joint));
        for joint in skeleton.joints().filter(is_end) {
            let point = frame.joint(joint).transform_point([0.03, 0.02, 0.01].into());
            self.line(skeleton.name(joint), point.to_array());
        }
        for mesh in asset.meshes() {
            frame.skin(mesh, &mut vertices).unwrap();
            let (normal, tangent) = (vertices.normals()[3], vertices.tangents()[3]);
            self.line("vertex", [&vertices.positions()[3][..], &normal, &tangent].concat());
        }
    }

    /// `script` has the step before which an input gets a value.
    pub fn controller(
        &mut self,
        controller: &mut Controller,
        script: &[(u32, &str, f32)],
        steps: u32,
    ) {
        let machine = controller.machine().clone();
        for step in 0..steps {
            for &(_, name, value) in script.iter().filter(|own| own.0 == step) {
                match (machine.flag(name), machine.trigger(name)) {
                    (Ok(flag), _) => controller.set_flag(flag, value > 0.0),
                    (_, Ok(trigger)) => controller.trigger(trigger),
                    _ => controller.set_float(machine.float(name).unwrap(), value).unwrap(),
                }
            }
            controller.update(0.21).unwrap();
            let states = machine.definition().layer_ids().map(|own| controller.state_name(own));
            self.line(format_args!("in {}", Vec::from_iter(states).join(" ")), []);
            self.player(controller.player());
        }
    }

    pub fn assert_as(&self, path: &Path, tolerance: f64) {
        let alike = |(a, b): (&str, &str)| match (a.parse::<f64>(), b.parse::<f64>()) {
            (Ok(a), Ok(b)) => (a - b).abs() <= tolerance,
            _ => a == b,
        };
        let expected = expected(path, &self.0);
        let name = path.display();
        for (number, (found, expected)) in (1..).zip(self.0.lines().zip(expected.lines())) {
            let (a, b) = (found.split(' '), expected.split(' '));
            assert!(
                a.clone().count() == b.clone().count() && a.zip(b).all(alike),
                "{name}:{number} has\n{expected}\nbut now it is\n{found}"
            );
        }
        assert_eq!(self.0.lines().count(), expected.lines().count(), "{name}");
    }
}
