use sinew::curve::{Animation, Channel};
use sinew::glam::{Vec2, Vec3};
use sinew::ik::{Feet, Goal, TwoBone};
use sinew::machine::LayerId;
use sinew::math::Mat3x4;
use sinew::player::Animator;
use sinew::skin::Palette;
use sinew::{Asset, Buffers, Controller, Play, Player, Skinning, Time, Transform};

use crate::game::{self, Engine};

type Outcome = Result<(), Box<dyn std::error::Error>>;

#[test]
fn own_engine() -> Outcome {
    game::start();
    let (walking, dt) = (true, 0.1);
    let draw = |palette: Palette<'_>, hand: Mat3x4| assert!(!palette.is_empty() && hand.translation().y > 0.5);
    use sinew::{Asset, Buffers, Play, Player, Skinning};

    let hero = Asset::load("hero.sinew")?;              // shared; cloning is cheap
    let (idle, walk) = (hero.clip("Idle")?, hero.clip("Walk")?);
    let hand = hero.skeleton().joint("Hand.R")?;
    let mut player = Player::new(&hero);
    let mut buffers = Buffers::new(&hero, Skinning::DualQuat);

    // every frame, with no allocation
    player.change(if walking { &walk } else { &idle }, Play::looping().fade(0.2))?;
    player.update(dt)?;
    let frame = player.evaluate(&mut buffers);
    draw(frame.palette(), frame.joint(hand));
    Ok(())
}

#[test]
fn bbmod() -> Outcome {
    game::start();
    let hero = sinew_bbmod::load("Character.bbmod")?;
    let walk = hero.clip("Character_Walk")?;
    assert!(walk.duration() > 0.5);
    Ok(())
}

#[test]
fn avatars() -> Outcome {
    let hero = game::start();
    let avatar = game::avatar(&hero)?;
    let (dt, velocity, worn) = (0.1, Vec3::X, 1);
    let (mut character, mut buffers) = (Transform::IDENTITY, Buffers::new(&avatar, Skinning::Linear));
    let draw_sword = |at: Mat3x4| assert!(at.translation().x < -0.1);
    let draw = |mesh: &sinew::mesh::Mesh, palette: Palette<'_>| assert!(!mesh.name().is_empty() && !palette.is_empty());
    let mut player = Player::new(&avatar);

    // every frame
    player.update(dt)?;
    player.set_place(character)?;                   // so that hair feels the character move
    let frame = player.simulate(&mut buffers);      // in place of `evaluate`
    player.set_expression("happy", 0.8)?;           // None leaves it to the clips again
    player.set_gaze(Vec3::new(0.5, 1.5, 2.0))?;     // a point in model space
    character.rotation = avatar.rig().rotation_to_face(velocity);
    assert!((character.rotation * Vec3::Z).x > 0.99);
    use sinew::rig::Side;

    let grip = avatar.grip(Side::Right)?;           // once
    draw_sword(frame.socket(&grip));
    let (plate, robe) = (Asset::load("plate.sinew")?, Asset::load("robe.sinew")?);
    let hero = hero.with_room_for([&plate, &robe])?;        // once, before making players
    let outfits = [hero.fit(&plate)?, hero.fit(&robe)?];
    let mut player = Player::new(&hero);

    // every frame
    let frame = player.evaluate(&mut buffers);
    for (_, mesh) in frame.visible_meshes(&outfits[worn])? {
        draw(mesh, frame.palette());
    }
    Ok(())
}

#[test]
fn libraries() -> Outcome {
    let hero = game::start();
    let moves = Asset::load("moves.sinew")?;
    let hero = hero.with_pack(&moves)?;         // shares the library's frames
    let mut player = Player::new(&hero);
    player.play("Walk", Play::looping())?;
    assert!(hero.clip("Walk")?.size_in_bytes() < moves.clip("Walk")?.size_in_bytes() / 2);
    Ok(())
}

#[test]
fn clips() -> Outcome {
    let hero = game::start();
    let (mut player, mut buffers) = (Player::new(&hero), Buffers::new(&hero, Skinning::Linear));
    let dances = Asset::load("dances.sinew")?;
    player.play(&dances.clip("Salsa")?, Play::looping())?;
    let hero = hero.with_pack(&dances)?;   // or find them by name on the model, as a controller does
    assert_eq!(player.clip(), Some(&hero.clip("Salsa")?));
    Ok(())
}

#[test]
fn controller_sources() -> Outcome {
    let asset = game::start();
    let mut source = sinew_machine::load(&["side.fsm", "attack.fsm"])?; // the bottom layer first
    source.rename(&[("Walk", "Walk_Loop"), ("Spine", "spine_01")])?;    // clips and joints
    eprintln!("{}", source.check(Some(&asset)));
    let machine = source.machine();
    assert_eq!(machine.definition().layers[1].mask[0].joint, "spine_01");
    Ok(())
}

#[test]
fn controllers() -> Outcome {
    let hero = game::start();
    let (mut player, mut buffers) = (Player::new(&hero), Buffers::new(&hero, Skinning::Linear));
    let (stick, button, dt) = (Vec2::X, Engine, 0.1);
    let hero = Asset::load("hero.sinew")?;
    let machine = &hero.machines()[0];
    let (walk, attack) = (machine.flag("WALK")?, machine.flag("ATTACK")?);
    let mut controller = Controller::new(&hero, machine)?;   // clone it for each character

    // every frame
    controller.set_flag(walk, stick.length() > 0.1);
    controller.set_flag(attack, button.is_down());
    controller.update(dt)?;
    let frame = controller.evaluate(&mut buffers);
    assert_eq!(controller.state_name(LayerId::BASE), "Attack");
    Ok(())
}

#[test]
fn crowds() -> Outcome {
    let hero = game::start();
    let (hand, grip, dt) = (hero.skeleton().joint("Hand.R")?, Transform::IDENTITY, 0.1);
    let (mut players, bones) = (vec![Player::new(&hero); 50], hero.skin().len());
    let upload = |all: Palette<'_>| assert_eq!(all.len(), 50 * bones);
    let draw_sword = |at: Mat3x4| assert!(at.translation().y > 0.5);
    let (walk, run, frustum, place) = (hero.clip("Walk")?, hero.clip("Run")?, Engine, Mat3x4::IDENTITY);
    use sinew::clip::Level;
    use sinew::crowd::{Bounds, Character, Crowd};
    use sinew::player::{Detail, Socket};

    let mut crowd = Crowd::new(&hero, Skinning::Linear);
    let sword = crowd.add_socket(Socket::new(hand, grip))?;     // or just a joint

    // every frame
    crowd.update(&mut players, dt)?;
    upload(crowd.palettes());                       // character i starts at bone i * hero.skin().len()
    draw_sword(crowd.socket(7, sword));
    std::thread::scope(|scope| {
        let jobs: Vec<_> = crowd.parts(&mut players, 4).map(|part| scope.spawn(move || part.update(dt))).collect();
        jobs.into_iter().try_for_each(|job| job.join().expect("a part panicked"))
    })?;
    let bounds = Bounds::of(&hero, &walk)?.union(Bounds::of(&hero, &run)?).grown(0.1);      // once
    let seen = frustum.touches(bounds.transformed(place));
    let (mut player, distance, index) = (Player::new(&hero), 20.0, 3);
    let hero = hero.with_added_level(Level::ShaderReady, Skinning::Linear)?;      // once, before making players

    player.set_detail(match distance {
        _ if !seen => Detail::HIDDEN,
        ..15.0 => Detail::FULL,
        ..40.0 => Detail::FULL.every(2, index).without_ik().without_small_joints(),
        _ => Detail::FULL.every(4, index).without_ik().level(Level::ShaderReady),
    });
    assert_eq!(player.detail(), Detail::FULL.every(2, index).without_ik().without_small_joints());
    Ok(())
}

#[test]
fn crowds_of_several_assets() -> Outcome {
    let (hero, dt) = (game::start(), 0.1);
    let mut spine = sinew::Skeleton::builder();
    spine.add("Spine", None, Transform::IDENTITY);
    let spine = spine.build()?;
    let horse = Asset::builder(&spine).skin(sinew::skin::Skin::at_rest(&spine)).build()?;
    let mut everyone = [Player::new(&horse), Player::new(&hero)];
    let mut crowd = sinew::crowd::Crowd::new(&hero, Skinning::Linear);
    let saddle = crowd.add_socket_for(&horse, horse.skeleton().joint("Spine")?)?;

    crowd.update(&mut everyone, dt)?;
    for index in 0..crowd.len() {
        let first_bone = crowd.first_bone(index);           // among crowd.palettes()
        let seat = crowd.find_socket(index, saddle);        // None unless it is a horse
    }
    assert_eq!((crowd.first_bone(1), crowd.find_socket(1, saddle)), (1, None));
    let (mut floats, offsets) = (vec![0.0; 16 + hero.skin().len() * 16], [0, 16]);
    use sinew::crowd::Destination;

    // offsets[i] is the index of character i's first float
    crowd.update_into(&mut everyone, dt, Destination::columns_4x4(&mut floats, &offsets))?;
    assert_eq!(floats[..16], sinew::glam::Mat4::IDENTITY.to_cols_array());
    Ok(())
}

#[test]
fn playing_and_drawing() -> Outcome {
    let hero = game::start();
    let (mut player, mut buffers) = (Player::new(&hero), Buffers::new(&hero, Skinning::Linear));
    let (walk, dt) = (hero.clip("Walk")?, 0.1);
    let pick = |positions: &[[f32; 3]], indices: &[u32]| assert!(positions.len() > indices[0] as usize);
    player.change(&walk, Play::looping().fade(0.2))?;   // commands
    player.update(dt)?;                                 // clocks, events, root motion
    let frame = player.evaluate(&mut buffers);          // joints and palette
    let mut vertices = sinew::skin::Vertices::default();
    for (_, mesh) in frame.visible_meshes(&hero)? {
        frame.skin(mesh, &mut vertices)?;
        pick(vertices.positions(), &mesh.geometry().indices);
    }
    Ok(())
}

#[test]
fn ik() -> Outcome {
    let hero = game::start();
    let (mut player, mut buffers) = (Player::new(&hero), Buffers::new(&hero, Skinning::Linear));
    let skeleton = hero.skeleton();
    let joints = |names: [&str; 3]| names.map(|name| skeleton.joint(name).unwrap());
    let [shoulder, elbow, hand] = joints(["UpperArm.L", "Forearm.L", "Hand.L"]);
    let (handle, behind_elbow, grip) = (Vec3::new(0.3, 1.3, 0.3), Vec3::NEG_Z, 1.0);
    let arm = player.add_ik(TwoBone::new(skeleton, shoulder, elbow, hand)?)?;   // once

    player.set_goal(arm, Goal::at(handle).pole(behind_elbow).weight(grip))?;    // every frame
    let frame = player.evaluate(&mut buffers);
    assert!(frame.joint(hand).translation().distance(handle) < 1e-3);
    Ok(())
}

#[test]
fn converter_library() -> Outcome {
    use std::path::Path;
    struct Archive;
    impl Archive {
        fn read(&self, _: &Path) -> std::io::Result<Vec<u8>> { Err(std::io::ErrorKind::NotFound.into()) }
    }
    let (archive, ask_for) = (Archive, |name: &str| panic!("{name} is missing"));
    let bytes = std::fs::read(crate::root().join("crates/sinew-mannequin/assets/mannequin.fbx"))?;
    use sinew_convert::{Cause, Options, convert_bytes};

    let side_files = |path: &Path| archive.read(path);      // gives an io::Result<Vec<u8>>
    let conversion = convert_bytes("hero/hero.fbx", &bytes, &side_files, &Options::default())?;
    for warning in conversion.warnings() {
        match warning.cause {
            Cause::MissingFile => ask_for(&warning.name),
            _ => eprintln!("warning: {warning}"),
        }
    }
    let file = conversion.asset().to_bytes()?;
    Asset::from_bytes(&file)?.clip("Walk")?;
    Ok(())
}

#[test]
fn keyframes() -> Outcome {
    let dt = 0.5;
    let open = Animation::new("Open").with("angle", Channel::linear([(0.0, 0.0), (1.0, 90.0)])?);
    let mut door = Animator::new([open])?;
    door.play("Open", Play::once())?;
    door.update(dt)?;
    let angle: f32 = door.value("angle")?;
    assert_eq!(angle, 45.0);
    Ok(())
}

#[test]
fn levels() -> Outcome {
    let hero = game::start();
    let clip = hero.clip("Walk")?;
    let middle = clip.bake_model_space()?;
    let far = clip.bake_palettes(hero.skin(), Skinning::DualQuat)?;
    assert!(clip.level() < middle.level() && middle.level() < far.level());
    Ok(())
}

#[test]
fn transitions_and_poses() -> Outcome {
    let hero = game::start();
    let mut player = Player::new(&hero);
    let mut buffers = Buffers::new(&hero, Skinning::Linear);
    use sinew::pose::Pose;
    player.play("Walk", Play::looping())?;
    player.change("Run", Play::looping().inertial(0.25))?;
    assert_eq!(player.layer(LayerId::BASE).inertia(), 1.0);
    let mut last = Pose::new(hero.skeleton());
    player.evaluate(&mut buffers).copy_pose(&mut last)?;                  // or fill it from physics
    player.layer_mut(LayerId::BASE).play_pose(&last, Play::once().cut())?;
    player.play("Idle", Play::looping().fade(0.5))?;                      // and get up from there
    assert!(player.layer(LayerId::BASE).is_fading());
    Ok(())
}

#[test]
fn stages_and_plans() -> Outcome {
    let hero = game::start();
    let mut player = Player::new(&hero);
    let mut buffers = Buffers::new(&hero, Skinning::Linear);
    use sinew::adjust::{Stage, StateReader, StateWriter};
    use sinew::{JointId, glam::Quat, ik::Body, plan::{Plan, Sample}};
    let [chest, head] = ["Chest", "Head"].map(|name| hero.skeleton().joint(name).unwrap());
    let [walk, run] = ["Walk", "Run"].map(|name| hero.clip(name).unwrap());
    let time = Time::ZERO;
    #[derive(Clone)]
    struct Recoil { chest: JointId, kick: f32 }

    impl Stage for Recoil {
        fn advance(&mut self, step: Time) { self.kick = (self.kick - step.seconds() as f32).max(0.0) }
        fn apply(&self, body: &mut Body<'_>) -> sinew::Result<()> { body.turn(self.chest, Quat::from_rotation_x(-self.kick)) }
        fn save(&self, out: &mut StateWriter<'_>) { out.put(self.kick) }
        fn restore(&mut self, input: &mut StateReader<'_>) { self.kick = input.get() }
    }

    let recoil = player.add_stage(Recoil { chest, kick: 0.0 })?;    // once
    player.stage_mut(recoil)?.kick = 0.3;                           // at a shot
    let mut plan = Plan::new();
    plan.add(Sample::clip(&walk, time).weight(0.75))?;
    plan.add(Sample::clip(&run, time).weight(0.25))?;
    let frame = player.evaluate_plan(&plan, &mut buffers)?;
    let kicked = frame.joint(head).translation().z;
    player.update(1.0)?;
    assert!(player.evaluate_plan(&plan, &mut buffers)?.joint(head).translation().z > kicked + 0.03);
    Ok(())
}

#[test]
fn feet() -> Outcome {
    let hero = game::start();
    let mut player = Player::new(&hero);
    let mut buffers = Buffers::new(&hero, Skinning::Linear);
    let skeleton = hero.skeleton();
    let (jumping, character, physics) = (false, Transform::IDENTITY, Engine);
    let feet = player.add_stage(Feet::humanoid(skeleton)?)?;                    // once

    player.stage_mut(feet)?.set_airborne(jumping);                              // every frame
    player.set_place(character)?;
    let frame = player.evaluate_on(&mut buffers, |above| physics.ray_down(above))?;
    assert!(frame.joint(skeleton.joint("Foot.L")?).translation().y > 0.15);
    Ok(())
}

#[test]
fn feet_in_a_crowd() -> Outcome {
    let hero = game::start();
    let mut soldiers = vec![Controller::new(&hero, &hero.machines()[0])?];
    soldiers[0].add_stage(Feet::humanoid(hero.skeleton())?)?;
    let mut crowd = sinew::crowd::Crowd::new(&hero, Skinning::Linear);
    let foot = crowd.add_socket(hero.skeleton().joint("Foot.L")?)?;
    let (places, physics, dt) = ([Transform::IDENTITY], Engine, 0.1);
    for (soldier, place) in soldiers.iter_mut().zip(places) {
        soldier.set_place(place)?;
    }
    crowd.update_on(&mut soldiers, dt, |_index, above| physics.ray_down(above))?;
    assert!(crowd.socket(0, foot).translation().y > 0.15);
    Ok(())
}

#[test]
fn walkthrough() -> Outcome {
    game::start();
    let (velocity, button, physics, character, dt) = (Vec3::X, Engine, Engine, Transform::IDENTITY, 0.1);
    let draw = |hero: &Asset, _, palette: Palette<'_>| assert_eq!(palette.len(), hero.skin().len());
    let draw_still = |_: &Asset, at: Mat3x4| assert!(at.translation().y > 0.5);
    use sinew::ik::Feet;
    use sinew::{Asset, Buffers, Controller, Skinning};

    let hero = Asset::load("hero.sinew")?;
    let sword = Asset::load("sword.sinew")?;
    let machine = hero.machine("Hero")?;
    let speed = machine.float("speed")?;
    let attack = machine.trigger("ATTACK")?;
    let grip = hero.skeleton().joint("Grip")?;
    let mut controller = Controller::new(&hero, machine)?;
    let mut buffers = Buffers::new(&hero, Skinning::DualQuat);
    controller.add_stage(Feet::humanoid(hero.skeleton())?)?;

    // every frame, where `character` is the hero's Transform in the world
    controller.set_float(speed, velocity.length())?;
    if button.was_pressed() {
        controller.trigger(attack);
    }
    controller.update(dt)?;
    controller.set_place(character)?;
    let frame = controller.evaluate_on(&mut buffers, |above| physics.ray_down(above))?;
    draw(&hero, character.to_matrix(), frame.palette());
    draw_still(&sword, character * frame.joint(grip));
    assert_eq!(controller.state_name(LayerId::BASE), "Attack");
    Ok(())
}

#[test]
fn matching() -> Outcome {
    game::start();
    let (stick, aim, physics, dt, mut character) = (Vec3::Z, Vec3::X, Engine, 2.0, Transform::IDENTITY);
    let draw = |at: Transform, palette: Palette<'_>| assert!(at.translation.z > 4.0 && !palette.is_empty());
    use sinew::ik::Feet;
    use sinew::matching::Steering;

    let hero = Asset::load("runner.sinew")?;
    let mut player = Player::new(&hero);
    let mut buffers = Buffers::new(&hero, Skinning::DualQuat);
    player.add_stage(Feet::humanoid(hero.skeleton())?)?;        // holds planted feet still
    player.play_matching("Locomotion")?;

    // every frame, where `character` is the hero's Transform in the world
    player.steer(character, Steering::velocity(stick * 3.0))?;
    player.update(dt)?;
    player.root_motion().apply(&mut character);
    player.set_place(character)?;
    let frame = player.evaluate_on(&mut buffers, |above| physics.ray_down(above))?;
    draw(character, frame.palette());

    let crouch = hero.tags(["crouch"])?;                        // once
    player.steer(character, Steering::velocity(stick).facing(aim).tags(crouch))?;
    player.update(0.3)?;
    assert_eq!(player.clip().unwrap().name(), "CrouchWalk");
    Ok(())
}

#[test]
fn warping() -> Outcome {
    let hero = game::start();
    let walk = hero.clip("Walk")?;
    let vault = walk.with_name("Vault").with_root_motion(hero.role("hips")?)?.with_range("Leap", 0.2..0.8)?;
    let hero = hero.to_builder().clip(vault).build()?;
    let (mut player, mut buffers) = (Player::new(&hero), Buffers::new(&hero, Skinning::Linear));
    let (landing, facing, velocity, physics, dt, mut character) = (Vec3::ONE, Vec3::X, Vec3::X, Engine, 0.8, Transform::IDENTITY);
    player.play("Vault", Play::once())?;
    player.warp_to("Leap", character, landing, facing)?;        // in the world

    // every frame
    player.update(dt)?;
    player.root_motion().apply(&mut character);
    assert!(character.translation.distance(landing) < 1e-3);
    use sinew::adjust::StrideWarp;

    let stride = player.add_stage(StrideWarp::humanoid(hero.skeleton())?)?;     // once, before any feet
    player.play(&walk, Play::looping())?;

    // every frame, while the game moves the character at `velocity`
    player.layer_mut(LayerId::BASE).set_clip_speed(StrideWarp::pace(&walk, velocity.length()))?;
    player.stage_mut(stride)?.set_velocity(velocity)?;
    player.update(dt)?;
    player.set_place(character)?;
    let frame = player.evaluate_on(&mut buffers, |above| physics.ray_down(above))?;
    assert!(player.stride_velocity().length() < sinew_mannequin::WALK_SPEED * 0.9);
    Ok(())
}

#[test]
fn aiming() -> Outcome {
    use sinew::rig::Side;
    let hero = game::start();
    let (mut player, mut buffers) = (Player::new(&hero), Buffers::new(&hero, Skinning::Linear));
    let enemy = Vec3::new(-5.0, 0.0, 3.0);
    let aim = player.add_ik(hero.aim(Side::Right, Transform::IDENTITY)?)?;      // once

    player.set_goal(aim, Goal::at(enemy))?;                                     // every frame
    let frame = player.evaluate(&mut buffers);
    assert!(frame.outcome(aim).unwrap().reached);
    Ok(())
}

#[test]
fn ragdolls() -> Outcome {
    let hero = game::start();
    let (mut player, mut buffers) = (Player::new(&hero), Buffers::new(&hero, Skinning::Linear));
    let [from_back, from_front] = ["Idle", "Crouch"].map(|name| hero.clip(name).unwrap());
    let (physics, dt, mut character) = (Engine, 0.1, Transform::IDENTITY);
    use sinew::adjust::Ragdoll;

    let ragdoll = player.add_stage(Ragdoll::new(&hero)?)?;      // once, as the last stage

    // every frame
    player.update(dt)?;
    player.set_place(character)?;
    player.evaluate_on(&mut buffers, |above| physics.ray_down(above))?;

    // to go limp
    let doll = player.stage(ragdoll)?;
    for (index, body) in doll.bodies().iter().enumerate() {
        physics.add_body(body, doll.target(index)?, doll.link(index)?);
    }

    // every frame while it is limp, before the pose
    for (index, translation, rotation) in physics.bodies() {
        player.stage_mut(ragdoll)?.set_body(index, translation, rotation, 1.0)?;
    }

    // to rise, in place of that
    player.get_up(ragdoll, &[from_back, from_front], &mut character, 0.6)?;
    assert!(character.translation.x > 0.1);
    Ok(())
}
