//! A folder with input files, in which to run the program.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use assert_cmd::prelude::*;
use serde_json::{Value, json};
use sinew::glam::Vec3;

pub struct Desk(tempfile::TempDir);

impl Desk {
    /// Holds the mannequin as `mannequin.glb` and `mannequin.fbx`, and `arm.gltf` with its buffer.
    pub fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        let assets = Path::new(env!("CARGO_MANIFEST_DIR")).join("../sinew-mannequin/assets");
        for name in ["mannequin.glb", "mannequin.fbx"] {
            std::fs::copy(assets.join(name), desk.path(name)).unwrap();
        }
        desk.write("arm.bin", arm_buffer());
        desk.write("arm.gltf", arm().to_string());
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn listing(&self) -> Vec<OsString> {
        let entries = self.0.path().read_dir().unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name()).collect();
        names.sort();
        names
    }

    /// The program, with arguments that are split at spaces.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sinew"));
        command.current_dir(self.0.path()).args(line.split(' '));
        command
    }

    /// Runs, checks the exit status, and returns stdout and stderr.
    pub fn run(&self, line: &str, status: i32) -> (String, String) {
        let output = self.command(line).assert().code(status).get_output().clone();
        (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
    }

    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json"), 0).0).unwrap()
    }

    /// Checks for status 1 and a single message, and returns that.
    pub fn failure(&self, line: &str) -> String {
        let (out, message) = self.run(line, 1);
        assert_eq!(out, "", "{line}");
        assert!(
            message.starts_with("error: ") && message.lines().count() == 1,
            "{line}: {message}"
        );
        message
    }

    /// Writes `painted.gltf`: the arm with the texture `paint.png`, which is not written.
    pub fn paint_arm(&self) {
        let mut arm = arm();
        arm["images"] = json!([{"uri": "paint.png"}]);
        arm["textures"] = json!([{"source": 0}]);
        arm["materials"] = json!([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]);
        arm["meshes"][0]["primitives"][0]["material"] = json!(0);
        self.write("painted.gltf", arm.to_string());
    }
}

/// A shoulder at the origin and a hand at (0, 1, 0), which holds a triangle that faces +Z with its
/// tip at (0, 2, 0), and a vertex that nothing uses. In the clips `Rig|Swing` and `0`, the shoulder
/// turns 90° about Z: in the first from 1 s to 2 s, in the second backwards.
pub fn arm() -> Value {
    let accessor = |offset: usize, count: usize, kind: &str| json!({"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": count, "type": kind});
    let clip = |name: &str, output: usize| {
        json!({
            "name": name,
            "samplers": [{"input": 1, "output": output}],
            "channels": [{"sampler": 0, "target": {"node": 0, "path": "rotation"}}],
        })
    };
    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [
            {"name": "Shoulder", "children": [1]},
            {"name": "Hand", "translation": [0, 1, 0], "mesh": 0},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 5}, "indices": 4}]}],
        "animations": [clip("Rig|Swing", 2), clip("0", 3)],
        "buffers": [{"uri": "arm.bin", "byteLength": 116}],
        "bufferViews": [{"buffer": 0, "byteLength": 116}],
        "accessors": [
            accessor(0, 4, "VEC3"),
            accessor(48, 2, "SCALAR"),
            accessor(56, 2, "VEC4"),
            accessor(72, 2, "VEC4"),
            {"bufferView": 0, "byteOffset": 104, "componentType": 5125, "count": 3, "type": "SCALAR"},
            accessor(0, 4, "VEC2"),
        ],
    })
}

fn arm_buffer() -> Vec<u8> {
    let positions = [-0.5, 0.0, 0.0, 0.5, 0.0, 0.0, 0.0, 1.0, 0.0, 9.0, 9.0, 9.0];
    let half = std::f32::consts::FRAC_1_SQRT_2;
    let (still, turned) = ([0.0, 0.0, 0.0, 1.0], [0.0, 0.0, half, half]);
    let floats = [&positions[..], &[1.0, 2.0], &still, &turned, &still].concat();
    let indices = [0_u32, 1, 2].map(u32::to_le_bytes);
    floats.into_iter().map(f32::to_le_bytes).chain(indices).flatten().collect()
}

pub fn point(value: &Value) -> Vec3 {
    serde_json::from_value::<[f32; 3]>(value.clone()).unwrap().into()
}

/// The item of a JSON list that has this name.
pub fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    list.as_array().unwrap().iter().find(|item| item["name"] == name).unwrap()
}
