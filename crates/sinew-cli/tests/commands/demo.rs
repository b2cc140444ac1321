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
    let file = desk.read("sinew-demo/mannequin.gif");
    let frames = gif::Decoder::new(&file[..]).unwrap().into_iter().map(Result::unwrap);
    // A frame holds only what changed.
    assert!(frames.filter(|frame| frame.height > 15).count() > 30);
}
