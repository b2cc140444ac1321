use crate::desk::Desk;

/// The size, the number of frames, and their total time in hundredths of a second.
fn measure_gif(file: &[u8]) -> ((u16, u16), usize, u16) {
    let decoder = gif::Decoder::new(file).unwrap();
    let size = (decoder.width(), decoder.height());
    let delays: Vec<u16> = decoder.into_iter().map(|frame| frame.unwrap().delay).collect();
    (size, delays.len(), delays.iter().sum())
}

#[test]
fn a_gif_plays_the_clip_from_the_given_time_at_its_true_speed() {
    let desk = Desk::new();
    desk.run("render arm.gltf --clip Swing --size 40x30 --fps 6 -o whole.gif", 0);
    assert_eq!(measure_gif(&desk.read("whole.gif")), ((40, 30), 12, 200));
    desk.run("render arm.gltf --clip Swing --size 20 --time 1.6 -o end.gif", 0);
    assert_eq!(measure_gif(&desk.read("end.gif")), ((20, 20), 10, 40));
}

#[test]
fn a_gif_leaves_out_what_is_before_a_loop_start() {
    let desk = Desk::new();
    let walk = sinew_mannequin::asset().clip("Walk").unwrap();
    let half_a_second = sinew::Time::from_seconds(0.5).unwrap();
    let late = walk.with_loop_start(walk.end() - half_a_second).unwrap();
    let asset = sinew::Asset::builder(walk.skeleton()).clip(late).build().unwrap();
    desk.write("late.sinew", asset.to_bytes().unwrap());
    desk.run("render late.sinew --clip Walk --size 20 --fps 10 -o late.gif", 0);
    assert_eq!(measure_gif(&desk.read("late.gif")), ((20, 20), 5, 50));
}

#[test]
fn with_no_output_a_gif_of_the_clip_is_written_beside_the_file() {
    let desk = Desk::new();
    desk.run("render arm.gltf --clip Swing --size 20 --fps 6", 0);
    assert_eq!(measure_gif(&desk.read("arm.gif")), ((20, 20), 12, 200));
}

#[test]
fn a_gif_without_a_clip_says_how_to_get_motion() {
    let desk = Desk::new();
    assert!(desk.run("render arm.gltf --size 20 -o still.gif", 0).0.contains("--clip"));
    assert_eq!(measure_gif(&desk.read("still.gif")).1, 1);
}

#[test]
fn each_option_changes_the_picture_and_nothing_else_does() {
    let desk = Desk::new();
    let draw = |options: &str| {
        desk.run(&format!("render mannequin.glb --clip Run --size 64 -o out.png {options}"), 0);
        desk.read("out.png")
    };
    let plain = draw("--quiet");
    assert!(plain.starts_with(b"\x89PNG"));
    assert_eq!(plain, draw("--yaw 30 --pitch 12 --time 0"));
    for options in ["--yaw -60", "--pitch -20", "--time 0.2", "--skeleton"] {
        assert_ne!(draw(options), plain, "{options}");
    }
}

#[test]
fn an_undecodable_texture_is_a_warning() {
    let desk = Desk::new();
    desk.paint_arm();
    desk.write("paint.png", b"\x89PNG\r\n\x1a\n and no more");
    desk.run("render painted.gltf --size 20 -o out.png --strict", 1);
    assert!(!desk.path("out.png").exists());
    assert!(
        desk.run("render painted.gltf --size 20 -o out.png", 0).1.contains("cannot be decoded")
    );
    assert!(desk.path("out.png").exists());
}

#[test]
fn an_attachment_is_drawn_where_its_joint_holds_it() {
    let desk = Desk::new();
    desk.write("armed.sinew", sinew_mannequin::asset().to_bytes().unwrap());
    desk.write("unarmed.sinew", sinew_mannequin::unarmed().to_bytes().unwrap());
    desk.write("sword.sinew", sinew_mannequin::sword().to_bytes().unwrap());
    let pixels = |arguments: &str| {
        desk.run(
            &format!("render {arguments} --clip Attack --time 0.3 --size 96 -o a.gif --fps 1"),
            0,
        );
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let mut film = options.read_info(std::io::Cursor::new(desk.read("a.gif"))).unwrap();
        film.read_next_frame().unwrap().unwrap().buffer.to_vec()
    };
    let armed = pixels("armed.sinew");
    let unlike =
        |other: Vec<u8>| armed.iter().zip(other).filter(|(a, b)| a.abs_diff(*b) > 40).count();
    assert!(unlike(pixels("unarmed.sinew --attach Socket.R=sword.sinew")) < 10);
    assert!(unlike(pixels("unarmed.sinew")) > 50);
    assert!(
        desk.failure("render armed.sinew --attach Hnad.R=sword.sinew -o a.png").contains("Hand.R")
    );
}
