//! What the pages take for granted: the game's files, and its own code.

use std::path::Path;
use std::sync::Once;

use sinew::Asset;
use sinew::adjust::{BodyLink, BodyTarget};
use sinew::crowd::Bounds;
use sinew::glam::{Quat, Vec3};
use sinew::ik::Ground;
use sinew::machine::{Definition, Layer, Machine, State, Transition};
use sinew::rig::{Expression, Gaze, GazeRange, RigidBody, Spring};

/// Stands for a button, the physics and the camera.
pub struct Engine;

impl Engine {
    pub fn is_down(&self) -> bool {
        true
    }

    pub fn was_pressed(&self) -> bool {
        true
    }

    /// The ground is 0.1 m high.
    pub fn ray_down(&self, above: Vec3) -> Option<Ground> {
        Some(Ground::new(above.with_y(0.1), Vec3::Y))
    }

    pub fn add_body(&self, body: &RigidBody, target: BodyTarget, link: Option<BodyLink>) {
        assert!(
            body.mass > 0.0
                && target.translation.y > 0.0
                && link.is_some() == body.parent.is_some()
        );
    }

    /// The first body has been thrown along X.
    pub fn bodies(&self) -> [(usize, Vec3, Quat); 1] {
        [(0, Vec3::X * 5.0, Quat::IDENTITY)]
    }

    pub fn touches(&self, bounds: Bounds) -> bool {
        bounds.max.y > 1.0
    }
}

/// Moves the whole program to a folder with the game's files, and gives its hero.
pub fn start() -> Asset {
    static START: Once = Once::new();
    START.call_once(|| {
        let folder =
            Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("manual-{}", std::process::id()));
        std::fs::create_dir_all(&folder).and_then(|()| std::env::set_current_dir(folder)).unwrap();
        write_files().unwrap();
    });
    Asset::load("hero.sinew").unwrap()
}

/// The hero with a head that nods by itself, an expression and a gaze.
pub fn avatar(hero: &Asset) -> sinew::Result<Asset> {
    let head = hero.role("head")?;
    let range = GazeRange { input: 1.0, output: 1.0 };
    let mut rig = hero.rig().clone();
    rig.springs.push(Spring::new(head, Vec3::Y * 0.2));
    rig.expressions.push(Expression::new("happy", Vec::new()));
    rig.gaze = Some(Gaze {
        head,
        origin: Vec3::ZERO,
        eyes: [None; 2],
        inward: range,
        outward: range,
        down: range,
        up: range,
    });
    hero.to_builder().rig(rig).build()
}

fn write_files() -> Result<(), Box<dyn std::error::Error>> {
    let mannequin = sinew_mannequin::asset();
    for file in sinew_bbmod::export(&mannequin, "Character.bbmod", &Default::default())?.files {
        std::fs::write(file.path, file.bytes)?;
    }
    let arms = sinew_mannequin::CONTROLLER[1].1;
    std::fs::write("attack.fsm", arms)?;
    std::fs::write(
        "side.fsm",
        arms.replace("Arms", "Side").replace("clip=Attack once", "clip=Walk"),
    )?;
    ["sword.sinew", "plate.sinew", "robe.sinew"]
        .into_iter()
        .try_for_each(|name| mannequin.save(name))?;
    sinew_convert::convert("sword.sinew", &sinew_convert::Options::default().library(true))?
        .asset()
        .save("moves.sinew")?;
    sinew_mannequin::takes().save("takes.sinew")?;
    let takes = "['takes.sinew', { clip = 'CrouchWalk', tags = 'crouch' }]";
    std::fs::write(
        "runner.toml",
        format!("model = 'sword.sinew'\nmatching.Locomotion.takes = {takes}"),
    )?;
    sinew_convert::convert("runner.toml", &Default::default())?.asset().save("runner.sinew")?;
    std::fs::write("hero.toml", "model = 'sword.sinew'\nsockets.Grip = 'Hand.R'")?;
    let hero = sinew_convert::convert("hero.toml", &Default::default())?.asset().clone();
    hero.to_builder()
        .set_machines([machine("First", false)?, machine("Hero", true)?])
        .build()?
        .save("hero.sinew")?;
    Ok(Asset::builder(hero.skeleton())
        .clip(hero.clip("Run")?.with_name("Salsa"))
        .build()?
        .save("dances.sinew")?)
}

/// It swings on `ATTACK`, which is a flag or a trigger.
fn machine(name: &str, trigger: bool) -> sinew::Result<Machine> {
    let mut own = Definition::new(name);
    let (layer, _, _) = (own.layer(Layer::new("Body")), own.flag("WALK"), own.float("speed", 0.0));
    let [idle, swing] = ["Idle", "Attack"].map(|clip| own.state(layer, State::clip(clip, clip)));
    let swing = Transition::new(idle, swing);
    let swing = if trigger {
        swing.when(own.trigger("ATTACK", 0.2))
    } else {
        swing.when(own.flag("ATTACK"))
    };
    own.transition(swing);
    Machine::new(own)
}
