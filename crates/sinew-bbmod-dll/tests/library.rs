//! The library, called as BBMOD's scripts call it. `exports.txt` has the names that those look for.

#![allow(unsafe_code, reason = "it loads a library")]

use std::ffi::{CString, c_char};
use std::path::Path;

use libloading::{Library, library_filename};
use sinew_bbmod::document::{ClipFile, ModelFile};

struct Dll(Library);

impl Dll {
    fn function<F: Copy>(&self, name: &str) -> F {
        *unsafe { self.0.get(name.as_bytes()) }.unwrap()
    }

    fn get(&self, setting: &str) -> f64 {
        self.function::<extern "C" fn() -> f64>(&format!("bbmod_dll_get_{setting}"))()
    }

    fn set(&self, setting: &str, value: f64) {
        let set: extern "C" fn(f64) -> f64 = self.function(&format!("bbmod_dll_set_{setting}"));
        assert_eq!(set(value), 0.0);
    }

    fn convert(&self, input: &Path, output: &Path) -> f64 {
        let convert: extern "C" fn(*const c_char, *const c_char) -> f64 =
            self.function("bbmod_dll_convert");
        let [input, output] =
            [input, output].map(|path| CString::new(path.to_str().unwrap()).unwrap());
        convert(input.as_ptr(), output.as_ptr())
    }
}

/// The settings are the process's, so there is one test. The library stays loaded, since it has started threads.
#[test]
fn it_stands_in_for_bbmods_library() {
    let path = std::env::current_exe().unwrap().with_file_name(library_filename("BBMOD"));
    let dll = Box::leak(Box::new(Dll(unsafe { Library::new(path) }.unwrap())));
    each_setting_starts_at_its_default_and_is_its_own(dll);
    no_model_of_a_folder_replaces_another(dll);
    it_converts_by_its_settings(dll);
    direct3d_needs_a_context(dll);
}

fn each_setting_starts_at_its_default_and_is_its_own(dll: &Dll) {
    let names =
        include_str!("exports.txt").lines().filter_map(|line| line.strip_prefix("bbmod_dll_get_"));
    let all = || {
        Vec::from_iter(
            names.clone().map(|name| (name, dll.get(name))).filter(|&(_, value)| value != 0.0),
        )
    };
    let defaults = [
        ("disable_color", 1.0),
        ("disable_uv2", 1.0),
        ("enable_prefix", 1.0),
        ("flip_uv_vertically", 1.0),
        ("gen_normal", 2.0),
        ("left_handed", 1.0),
        ("optimize_materials", 1.0),
        ("optimize_meshes", 1.0),
        ("optimize_nodes", 1.0),
        ("sampling_rate", 60.0),
    ];
    assert_eq!(names.clone().count(), 22);
    for name in names.clone() {
        assert_eq!(all(), defaults);
        let before = dll.get(name);
        let other = f64::from(before != 1.0);
        dll.set(name, other);
        assert_eq!(dll.get(name), other, "{name}");
        dll.set(name, before);
    }
    dll.set("sampling_rate", -3.0);
    assert_eq!(dll.get("sampling_rate"), 1.0);
}

fn no_model_of_a_folder_replaces_another(dll: &Dll) {
    let scratch = tempfile::tempdir().unwrap();
    let at = |name: &str| scratch.path().join(name);
    std::fs::write(at("hero.glb"), sinew_mannequin::GLB).unwrap();
    std::fs::write(at("hero.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").unwrap();
    assert_eq!(dll.convert(scratch.path(), scratch.path()), 3.0);
    assert!(at("hero.bbmod").metadata().unwrap().len() > 100_000);
    assert_eq!(dll.convert(&at("hero.glb"), &at("absent/hero")), 3.0);
}

fn it_converts_by_its_settings(dll: &Dll) {
    let scratch = tempfile::tempdir().unwrap();
    let at = |name: &str| scratch.path().join(name);
    std::fs::write(at("héros.glb"), sinew_mannequin::GLB).unwrap();
    dll.set("sampling_rate", 10.9);
    dll.set("optimize_animations", 2.0);
    dll.set("disable_normal", 0.5);
    assert_eq!(dll.convert(&at("héros.glb"), &at("knight.model")), 0.0);
    let format = ModelFile::load(at("knight.bbmod")).unwrap().meshes[0].format;
    assert!(!format.normal && !format.tangent);
    let idle = ClipFile::load(at("knight_Idle.bbanim")).unwrap();
    assert_eq!((idle.rate, idle.frame_count, idle.spaces.bone), (10.0, 30, true));

    assert_eq!(dll.convert(&at("nowhere.glb"), &at("a")), 1.0);
    assert_eq!(dll.convert(&at("héros.glb"), &at("héros.glb/a")), 3.0);
    std::fs::write(at("damaged.glb"), b"glTF").unwrap();
    assert_eq!(dll.convert(scratch.path(), scratch.path()), 1.0);
    assert!(at("héros.bbmod").exists());
    dll.set("optimize_animations", 3.0);
    assert_eq!(dll.convert(&at("héros.glb"), &at("a")), 2.0);
}

fn direct3d_needs_a_context(dll: &Dll) {
    let init: extern "C" fn(*const c_char, *const c_char) -> f64 = dll.function("bbmod_d3d11_init");
    assert_eq!(init(std::ptr::null(), std::ptr::null()), 0.0);
    assert_eq!(
        dll.function::<extern "C" fn(f64) -> f64>("bbmod_d3d11_texture_set_stage_vs")(0.0),
        0.0
    );
}
