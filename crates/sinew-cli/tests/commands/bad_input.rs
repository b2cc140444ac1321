use assert_cmd::prelude::*;

use crate::desk::Desk;

#[test]
fn a_bad_file_gets_one_message_that_names_it_and_old_outputs_stay_whole() {
    let desk = Desk::new();
    desk.run("convert mannequin.glb", 0);
    let mut files = vec!["folder.glb".to_owned()];
    std::fs::create_dir(desk.path("folder.glb")).unwrap();
    for extension in ["glb", "fbx", "sinew"] {
        let whole = desk.read(&format!("mannequin.{extension}"));
        let bad =
            [("empty", &[][..]), ("cut", &whole[..whole.len() / 2]), ("text", b"Dear reader,")];
        for (name, bytes) in bad {
            files.push(format!("{name}.{extension}"));
            desk.write(files.last().unwrap(), bytes);
        }
        files.push(format!("missing.{extension}"));
    }
    desk.write("old.sinew", "old");
    desk.write("old.png", "old");
    let before = desk.listing();
    for file in &files {
        for command in ["convert -o old.sinew", "render -o old.png", "inspect", "pose"] {
            assert!(desk.failure(&format!("{command} {file}")).contains(file));
        }
    }
    assert_eq!([desk.read("old.sinew"), desk.read("old.png")], [b"old"; 2]);
    assert_eq!(desk.listing(), before);
}

#[test]
fn the_input_is_never_overwritten_under_any_spelling() {
    let desk = Desk::new();
    let before = desk.read("mannequin.glb");
    std::fs::hard_link(desk.path("mannequin.glb"), desk.path("link.glb")).unwrap();
    for output in ["mannequin.glb", "./mannequin.glb", "new/../mannequin.glb", "link.glb"] {
        let message = desk.failure(&format!("convert mannequin.glb -o {output}"));
        assert!(message.contains("never overwritten"), "{message}");
    }
    assert_eq!(desk.read("mannequin.glb"), before);
    desk.run("convert arm.gltf", 0);
    assert!(desk.failure("convert arm.sinew").contains("name another output"));
}

#[test]
fn a_picture_never_overwrites_the_texture_of_its_model() {
    let desk = Desk::new();
    desk.paint_arm();
    desk.run("render arm.gltf --size 8 -o paint.png", 0);
    let before = desk.read("paint.png");
    assert!(desk.failure("render painted.gltf -o paint.png").contains("never overwritten"));
    assert_eq!(desk.read("paint.png"), before);
}

#[test]
fn an_output_that_cannot_be_written_is_named() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("folder.png")).unwrap();
    assert!(desk.failure("render arm.gltf --size 8 -o folder.png").contains("folder.png"));
    assert!(desk.failure("convert arm.gltf -o arm.bin/out.sinew").contains("arm.bin"));
}

#[test]
fn wrong_usage_exits_with_2() {
    let desk = Desk::new();
    for line in [
        "convert",
        "convert arm.gltf -o out.txt",
        "convert arm.gltf --scale 0",
        "convert arm.gltf --tolerance -1",
        "convert arm.gltf --influences 5",
        "pose arm.gltf --time 1",
        "pose arm.gltf --clip 0 --time NaN",
        "pose arm.gltf --clip 0 --time -1",
        "render arm.gltf -o out.jpg",
        "render arm.gltf -o out.png --size 0x5",
        "render arm.gltf -o out.png --size 99999",
        "render arm.gltf -o out.png --pitch 91",
        "render arm.gltf -o out.gif --fps 0",
    ] {
        assert!(desk.run(line, 2).1.starts_with("error: "), "{line}");
    }
}

#[test]
fn closed_pipes_change_no_exit_status() {
    let desk = Desk::new();
    for (line, status) in [
        ("pose mannequin.glb --vertices --json", 0),
        ("inspect arm.gltf", 0),
        ("convert arm.gltf", 0),
        ("inspect missing.glb", 1),
    ] {
        let (_, closed) = std::io::pipe().unwrap();
        desk.command(line).stdout(closed.try_clone().unwrap()).stderr(closed).assert().code(status);
    }
}
