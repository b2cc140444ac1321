//! What BBMOD's player lacks, and mistakes in GML.

use sinew::clip::Level;
use sinew::glam::DVec3;

use crate::bbmod::{Files, RATE, distance, read_pose};
use crate::poses::TOLERANCE;
use crate::runner::{Argument, call, extension, try_call};

#[test]
fn interpolation_lies_between_two_frames() {
    let (extension, files) = (extension(), Files::mannequin(Level::ParentSpace));
    let (model, clips) = files.load(&extension);
    let player = call!(extension, player_create, model);
    call!(extension, player_play, player, clips[0], 1.0, 0.0, 0.0);
    call!(extension, player_update, player, 4.5 / RATE);
    let step = distance(&files.pose(0, 4), &files.pose(0, 5));
    for frame in [4, 5] {
        let share = distance(&files.shown(&extension, player), &files.pose(0, frame)) / step;
        assert!((share - 0.5).abs() < 0.05, "{share}");
    }
}

#[test]
fn a_chain_reaches_its_goal_in_the_files_own_axes() {
    let (extension, files) = (extension(), Files::mannequin(Level::ShaderReady));
    let (model, clips) = files.load(&extension);
    let player = call!(extension, player_create, model);
    call!(extension, player_play, player, clips[0], 1.0, 0.0, 0.0);
    let hand = files.node("Hand.L");
    let arm =
        call!(extension, player_add_chain, player, files.node("UpperArm.L") as f64, hand as f64);
    call!(extension, player_set_goal, player, arm, 1.0, 0.3, 1.4, -0.3, 0.0, 0.0, 0.0, 0.0);
    let mut buffer = vec![0; files.pose_size()];
    call!(extension, model_bind_pose, model, &mut buffer, buffer.len() as f64);
    let world = files.shown(&extension, player)[hand].after(read_pose(&buffer)[hand]);
    assert!(world.translation.distance(DVec3::new(0.3, 1.4, -0.3)) < 2e-3);
}

#[test]
fn a_controller_plays_by_its_inputs() {
    let (extension, files) = (extension(), Files::mannequin(Level::ParentSpace));
    let (model, clips) = files.load(&extension);
    let build = |clip: &str| {
        let machine = call!(extension, machine_create, model);
        call!(extension, machine_add_clip, machine, clips[0], "Walk");
        call!(extension, machine_add_clip, machine, clips[1], "Attack");
        let source = format!(
            "logic.toml\0flags = ['ANGRY']\n[[layers]]\nname = 'Body'\nstates = {{ Calm = 'Walk', Wild = '{clip}' }}\n\
             transitions = [{{ from = 'Calm', to = 'Wild', when = 'ANGRY', blend = 0 }}]"
        );
        let mut bytes = source.into_bytes();
        call!(extension, machine_add_file, machine, &mut bytes, bytes.len() as f64);
        try_call!(extension, machine_build, machine).map(|_| machine)
    };
    assert!(build("Atack").unwrap_err().contains("logic.toml:4"));
    let controller = call!(extension, controller_create, build("Attack").unwrap());
    call!(extension, player_update, controller, 0.1);
    call!(extension, controller_set_flag, controller, "ANGRY", 1.0);
    assert_eq!(call!(extension, player_update, controller, 6.0 / RATE), 2.0);
    assert_eq!(
        try_call!(extension, player_event_name, controller, 1.0).unwrap(),
        "sinew_ev_state_enter"
    );
    assert_eq!(try_call!(extension, player_event_subject, controller, 1.0).unwrap(), "Wild");
    assert_eq!(try_call!(extension, controller_state, controller, "").unwrap(), "Wild");
    assert!(distance(&files.shown(&extension, controller), &files.pose(1, 6)) < TOLERANCE);
    assert!(
        try_call!(extension, controller_set_flag, controller, "ANGYR", 1.0)
            .unwrap_err()
            .contains("did you mean")
    );
}

#[test]
fn a_crowd_gives_the_bytes_of_its_members_alone() {
    let (extension, files) = (extension(), Files::mannequin(Level::ParentSpace));
    let (model, clips) = files.load(&extension);
    let (mut records, mut times, mut poses) = (Vec::new(), Vec::new(), Vec::new());
    for index in 0..21 {
        let [member, alone] = [0; 2].map(|_| call!(extension, player_create, model));
        for player in [member, alone] {
            call!(extension, player_play, player, clips[index % 2], 1.0, 0.0, 0.0);
        }
        let seconds = index as f64 * 0.1;
        records.extend([member, seconds]);
        times.extend([
            call!(extension, player_update, alone, seconds),
            call!(extension, player_time, alone),
        ]);
        let mut pose = vec![0; files.pose_size()];
        call!(extension, player_pose, alone, &mut pose, pose.len() as f64);
        poses.extend(pose);
    }
    let mut buffer = [bytemuck::cast_slice(&records), &vec![0; poses.len()][..]].concat();
    let short = try_call!(extension, crowd_update, 21.0, &mut buffer, buffer.len() as f64 - 1.0);
    assert!(short.unwrap_err().contains("but needs"));
    call!(extension, crowd_update, 21.0, &mut buffer, buffer.len() as f64);
    assert!(buffer == [bytemuck::cast_slice(&times), &poses[..]].concat());

    let mut twice = bytemuck::cast_slice(&[records[0], 0.0, records[0], 0.0]).to_vec();
    assert!(
        try_call!(extension, crowd_update, 2.0, &mut twice, 32.0)
            .unwrap_err()
            .contains("given twice")
    );
    call!(extension, player_update, records[0], 0.0);
}

#[test]
fn a_handle_that_is_stale_or_of_another_kind_and_a_short_buffer_are_errors() {
    let (extension, files) = (extension(), Files::mannequin(Level::ParentSpace));
    let (model, clips) = files.load(&extension);
    let stale = call!(extension, player_create, model);
    call!(extension, destroy, stale);
    let player = call!(extension, player_create, model);
    for handle in [stale, model, clips[0], player + 0.5, 0.0, -4.0, f64::NAN, f64::INFINITY] {
        assert!(
            try_call!(extension, player_update, handle, 0.0).unwrap_err().contains("is no player")
        );
    }
    let mut buffer = vec![7; files.pose_size()];
    let error = try_call!(extension, player_pose, player, &mut buffer, 31.0).unwrap_err();
    assert_eq!(error, format!("the buffer has 31 bytes, but needs {}", buffer.len()));
    assert!(buffer.iter().all(|&byte| byte == 7));
    assert!(
        try_call!(extension, player_pose, player, Argument::Address(std::ptr::null_mut()), 9999.0)
            .is_err()
    );
    assert!(try_call!(extension, player_update, player, -1.0).is_err());
}

#[test]
fn no_function_faults_whatever_numbers_it_is_given() {
    let (extension, files) = (extension(), Files::mannequin(Level::ParentSpace));
    let (model, clips) = files.load(&extension);
    let player = call!(extension, player_create, model);
    let machine = call!(extension, machine_create, model);
    call!(extension, player_play, player, clips[0], 1.0, 0.0, 0.0);
    let numbers =
        [player, player, model, clips[0], machine, 0.0, 1.0, 2.0, 0.3, -1.0, 1e300, f64::NAN];
    let mut random = 1_u64;
    let mut pick = |count: usize| {
        random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (random >> 33) as usize % count
    };
    let mut buffer = vec![0; 4096];
    for function in extension.functions.iter().cycle().take(5000) {
        let name = function["name"].as_str().unwrap().strip_prefix("sinew_native_").unwrap();
        let takes_buffer =
            ["load", "pose", "file", "crowd_update"].iter().any(|end| name.ends_with(end));
        let mut arguments =
            Vec::from_iter(function["args"].as_array().unwrap().iter().map(|kind| match () {
                () if *kind == 2 => numbers[pick(numbers.len())].into(),
                () if takes_buffer => Argument::from(&mut buffer),
                () => "name".into(),
            }));
        if takes_buffer {
            *arguments.last_mut().unwrap() = [0.0, 17.0, 4096.0, -1.0, f64::NAN][pick(5)].into();
        }
        if name != "destroy" {
            assert_ne!(
                extension.call(name, &arguments),
                Err("a fault in Sinew".into()),
                "{name} {arguments:?}"
            );
        }
    }
}
