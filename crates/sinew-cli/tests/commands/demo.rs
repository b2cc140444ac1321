use sinew::Asset;

use crate::desk::Desk;

#[test]
fn the_demo_converts_the_mannequin_and_films_it_moving() {
    let desk = Desk::new();
    let (summary, warnings) = desk.run("demo --size 48 --fps 5 --strict", 0);
    assert!(summary.contains("mannequin.gif") && warnings.is_empty(), "{summary}{warnings}");
    assert!(desk.read("sinew-demo/mannequin.glb").starts_with(b"glTF"));
    let asset = Asset::load(desk.path("sinew-demo/mannequin.sinew")).unwrap();
    assert_eq!(asset.clips().len(), sinew_mannequin::asset().clips().len());
    assert_eq!(asset.machines()[0].definition().layers.len(), 2);
    assert!(desk.read("sinew-demo/mannequin.svg").starts_with(b"<svg"));
    let file = desk.read("sinew-demo/mannequin.gif");
    let frames = gif::Decoder::new(&file[..]).unwrap().into_iter().map(Result::unwrap);
    // A frame holds only what changed.
    assert!(frames.filter(|frame| frame.height > 15).count() > 30);
}

#[test]
fn the_demos_controller_attacks_without_breaking_its_stride() {
    let desk = Desk::new();
    sinew_mannequin::CONTROLLER.iter().for_each(|(name, text)| desk.write(name, text));
    let report = desk.json(
        "controller run mannequin.toml --asset mannequin.glb --strict --until 9 --set 0:speed=2 \
        --set 1:ATTACK=1 --set 3:CROUCH=1 --set 4:speed=0 --set 5:CROUCH=0 --set 6:JUMP=1",
    );
    let taken = report["transitions"].as_array().unwrap().iter();
    let entered: Vec<_> = taken.map(|transition| transition["to"].as_str().unwrap()).collect();
    assert_eq!(entered.join(" "), "MOVE STRIKE FREE SNEAK CROUCH STAND RISE FALL STAND");
}
