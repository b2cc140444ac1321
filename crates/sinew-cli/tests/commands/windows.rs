//! What only Windows does: it locks open files, reserves names, and leaves wildcards to the program.

#![cfg(windows)]

use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;
use std::time::Duration;

use crate::desk::Desk;

const FILE_SHARE_READ: u32 = 1;

/// As C's `fopen` does, it lets nobody replace the file.
fn hold_open(desk: &Desk, name: &str, share_mode: u32) -> File {
    File::options().read(true).share_mode(share_mode).open(desk.path(name)).unwrap()
}

#[test]
fn a_wildcard_stands_for_its_files_in_order() {
    let desk = Desk::new();
    for (clip, file) in [("Walk", "b"), ("Run", "a")] {
        desk.run(&format!("convert mannequin.glb --only-clip {clip} -o takes/{file}.glb"), 0);
    }
    desk.run(r"convert takes\*.GLB -o both.sinew", 0);
    let clips = &desk.json("inspect both.sinew")["clips"];
    assert_eq!([&clips[0]["name"], &clips[1]["name"]], ["Run", "Walk"]);
    assert!(desk.failure("inspect *.none").contains("*.none"));
}

#[test]
fn an_open_file_stops_the_run_before_anything_is_replaced() {
    let desk = Desk::new();
    desk.run("bbmod arm.gltf", 0);
    let before = (desk.listing(), desk.read("arm.bbmod"));
    for (share_mode, advice) in [(FILE_SHARE_READ, "has it open"), (0, "cannot be read")] {
        let _held = hold_open(&desk, "arm_0.bbanim", share_mode);
        let message = desk.failure("bbmod arm.gltf -zup=true");
        assert!(message.contains("arm_0.bbanim") && message.contains(advice), "{message}");
        assert_eq!((desk.listing(), desk.read("arm.bbmod")), before);
    }
    desk.run("bbmod arm.gltf -zup=true", 0);
    assert_ne!(desk.read("arm.bbmod"), before.1);
}

#[test]
fn a_file_that_is_open_for_a_moment_is_replaced() {
    let desk = Desk::new();
    desk.write("hero.sinew", "old");
    let held = hold_open(&desk, "hero.sinew", FILE_SHARE_READ);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            std::thread::sleep(Duration::from_millis(100));
            drop(held);
        });
        sinew::StagedFile::new(&desk.path("hero.sinew"), b"new").unwrap().commit().unwrap();
    });
    assert_eq!(desk.read("hero.sinew"), b"new");
}

#[test]
fn a_read_only_file_is_left() {
    let desk = Desk::new();
    desk.write("arm.sinew", "old");
    let mut permissions = desk.path("arm.sinew").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(desk.path("arm.sinew"), permissions).unwrap();
    let before = desk.listing();
    assert!(desk.failure("convert arm.gltf").contains("read-only"));
    assert_eq!((desk.listing(), desk.read("arm.sinew")), (before, b"old".into()));
}

#[test]
fn a_name_that_windows_does_not_allow_is_refused() {
    let desk = Desk::new();
    let before = desk.listing();
    for name in ["arm.gltf:stream.sinew", "a|b.sinew", "a<b.bbmod"] {
        let message = desk.failure(&format!("convert arm.gltf -o {name}"));
        assert!(message.contains(name) && message.contains("cannot be written"), "{message}");
    }
    assert_eq!(desk.listing(), before);
}
