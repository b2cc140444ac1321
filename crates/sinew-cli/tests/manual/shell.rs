//! Each page's commands, TOML and JSON, in order, in a folder with the files that they speak of.

use std::path::Path;
use std::process::Command;

use serde_json::Value;
use sinew::{Asset, Skeleton};

/// What builds or installs, or needs a window, another shell or a peer. `.ci/run` does the like of most.
const ELSEWHERE: [&str; 23] = [
    "cargo ",
    "cd ",
    "cmake ",
    "cc ",
    "c++ ",
    "./walk",
    "export ",
    "build/",
    "sudo ",
    "apt-get ",
    "npm ",
    "(cd \"$SINEW/hosts/web",
    "mkdir public ",
    "mkdir assets ",
    "echo '<body>",
    "NODE_PATH=",
    "SINEW_MODELS=",
    "python3 chart.py",
    "python3 crates/sinew-bbmod/compare/",
    ".ci/",
    "sinew-viewer ",
    "sinew completions fish",
    "sinew completions powershell",
];

/// All models are `.glb` inside, which converts fastest: a file is read by its signature.
fn write_files(folder: &Path) -> Result<(), Box<dyn std::error::Error>> {
    let write = |name: &str, bytes: &[u8]| std::fs::write(folder.join(name), bytes);
    let model = |name: &str, asset: &Asset| -> Result<(), Box<dyn std::error::Error>> {
        Ok(write(name, sinew_convert::encode(asset, "a.glb")?.files().next().unwrap().1)?)
    };
    for name in ["models", "datafiles", "src", "takes"] {
        std::fs::create_dir(folder.join(name))?;
    }
    let mannequin = sinew_mannequin::asset();
    let hero = mannequin.to_builder().clip(mannequin.clip("Idle")?.with_name("Cheer")).build()?;
    hero.save(folder.join("hero.sinew"))?;
    model("hero.fbx", &hero)?;
    model("sword.fbx", &sinew_mannequin::sword())?;
    model("models/sword.fbx", &sinew_mannequin::sword())?;
    model("avatar.vrm", &with_tail_and_cape(&hero)?)?;
    model("mixamo.fbx", &arm()?)?;
    for (clip, names) in [
        ("Idle", "idle.fbx capture.bvh dance.bvh dance.fbx dances.fbx wave.vrma"),
        ("Walk", "walk.fbx walk.bvh"),
        ("Run", "run.fbx"),
        ("Attack", "slash.fbx"),
    ] {
        let alone = Asset::builder(hero.skeleton()).clip(hero.clip(clip)?.with_name("Take 001"));
        let alone = alone.build()?;
        names.split(' ').try_for_each(|name| model(name, &alone))?;
    }
    let takes = sinew_mannequin::takes();
    for (clip, name) in [("Walking", "takes/walking.fbx"), ("Running", "takes/running.fbx")] {
        model(name, &takes.to_builder().set_clips([takes.clip(clip)?]).build()?)?;
    }
    let walker = hero.to_builder().set_clips([hero.clip("Walk")?]).build()?;
    sinew_convert::write(&walker, folder.join("Character.bbmod"))?;
    sinew_convert::write(&walker, folder.join("Zombie.bbmod"))?;
    let [(_, logic), (_, arms)] = sinew_mannequin::CONTROLLER;
    let legs = arms.replace("Arms", "Side").replace("clip=Attack once", "clip=Walk");
    write("logic.toml", logic.as_bytes())?;
    for (name, text) in [("arms", arms), ("attack", arms), ("legs", &legs), ("side", &legs)] {
        write(&format!("{name}.fsm"), text.as_bytes())?;
    }
    Ok(())
}

fn with_tail_and_cape(hero: &Asset) -> sinew::Result<Asset> {
    let (old, mut skeleton) = (hero.skeleton(), Skeleton::builder());
    old.joints()
        .for_each(|joint| _ = skeleton.add(old.name(joint), old.parent(joint), old.rest(joint)));
    let behind = sinew::Transform::from_translation([0.0, 0.0, -0.2].into());
    for (name, parent) in [("Tail", "Hips"), ("Cape", "Chest")] {
        let first = skeleton.add(name, Some(old.joint(parent)?), behind);
        skeleton.add(format!("{name}End"), Some(first), behind);
    }
    Asset::builder(&skeleton.build()?).build()
}

fn arm() -> sinew::Result<Asset> {
    let (mut skeleton, rest) =
        (Skeleton::builder(), sinew::Transform::from_translation([0.3; 3].into()));
    let upper = skeleton.add("mixamorig:LeftArm", None, rest);
    skeleton.add("mixamorig:LeftHand", Some(upper), rest);
    let skeleton = skeleton.build()?;
    let lift =
        sinew::curve::Channel::linear([(0.0, rest.translation), (1.0, rest.translation * 2.0)])?;
    let walk = sinew::Clip::builder("Walk", &skeleton).translation(upper, lift).build()?;
    Asset::builder(&skeleton).clip(walk).build()
}

/// Gives its stdout. Pictures are made small, which is all that differs from the page.
fn run(line: &str, folder: &Path) -> String {
    let is_picture = ["sinew render", "sinew demo"].iter().any(|own| line.starts_with(own));
    let line = format!("{line}{}", if is_picture { " --size 16 --fps 2" } else { "" });
    let script = format!("sinew() {{ \"$0\" \"$@\"; }}; {line}");
    let mut shell = Command::new("bash");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_sinew")]).current_dir(folder);
    let output = shell.output().unwrap();
    assert!(output.status.success(), "{line}\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Whether `found` has every field that `shown` has.
fn has_fields(found: &Value, shown: &Value) -> bool {
    match shown {
        Value::Object(fields) => fields
            .iter()
            .all(|(key, shown)| found.get(key).is_some_and(|found| has_fields(found, shown))),
        Value::Array(items) => found.get(0).is_some_and(|found| has_fields(found, &items[0])),
        _ => true,
    }
}

/// Gives the number of commands run.
fn follow(page: &Path, files: &Path) -> usize {
    let (folder, mut printed) = (tempfile::tempdir().unwrap(), Vec::new());
    run(&format!("cp -R '{}'/. .", files.display()), folder.path());
    let mut checks = Vec::new();
    for (language, code) in crate::blocks(page) {
        match &*language {
            "sh" => {
                let joined = code.replace("\\\n", " ");
                let lines = joined.lines().map(|line| line.split(" #").next().unwrap().trim());
                let own = lines.filter(|line| !ELSEWHERE.iter().any(|own| line.starts_with(own)));
                printed
                    .extend(own.filter(|own| !own.is_empty()).map(|own| run(own, folder.path())));
            }
            "toml" => {
                let (name, check) = match code.starts_with("model = ") {
                    true => ("hero.toml", "sinew convert hero.toml"),
                    false => ("logic.toml", "sinew controller check logic.toml"),
                };
                std::fs::write(folder.path().join(name), code).unwrap();
                checks.push(check);
            }
            "json" => {
                let shown = serde_json::from_str(&code).unwrap();
                let mut all = printed.iter().filter_map(|own| serde_json::from_str(own).ok());
                assert!(all.any(|found| has_fields(&found, &shown)), "nothing has printed {code}");
            }
            _ => {}
        }
    }
    printed.len() + checks.iter().map(|line| run(line, folder.path())).collect::<Vec<_>>().len()
}

#[test]
fn every_page_can_be_followed() {
    let files = tempfile::tempdir().unwrap();
    write_files(files.path()).unwrap();
    assert!(crate::pages().map(|page| follow(&page, files.path())).sum::<usize>() > 40);
}
