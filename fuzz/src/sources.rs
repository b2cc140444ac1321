//! The formats that people write and export.

use std::path::PathBuf;
use std::sync::LazyLock;

use sinew::Controller;
use sinew_convert::Options;
use sinew_machine::Language;

use crate::play;
use crate::random::Random;

/// It holds `hero.glb`, with the clips `A`, `B` and `C` and the joints `J0` to `J5`, for recipes to use.
static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = std::env::temp_dir().join(format!("sinew-fuzz-{}", std::process::id()));
    std::fs::create_dir_all(&folder).expect("the folder can be made");
    let hero = Random(1).asset(6, false, false);
    let clips = hero.clips().iter().map(sinew::Clip::without_root_motion);
    let hero = hero.to_builder().set_clips(clips).build().expect("the clips fit");
    sinew_convert::write(&hero, folder.join("hero.glb")).expect("the model can be written");
    folder
});

pub fn model(extension: &str, bytes: &[u8]) {
    let path = FOLDER.join("input").with_extension(extension);
    std::fs::write(&path, bytes).expect("the input can be written");
    if let Ok(conversion) =
        sinew_convert::convert(path, &Options::default().assimp(FOLDER.join("absent")))
    {
        play::asset(conversion.asset());
    }
}

pub fn controller(extension: &str, bytes: &[u8]) {
    let file = (FOLDER.join("input").with_extension(extension), String::from_utf8_lossy(bytes));
    let source = match sinew_machine::load_text(&[file]) {
        Ok(source) => source,
        Err(faults) => return assert!(!faults.to_string().is_empty()),
    };
    let (machine, hero) = (source.machine(), sinew_mannequin::asset().without_meshes());
    _ = source.check(Some(&hero)).to_string();
    _ = (sinew_machine::to_svg(machine), sinew_machine::generate(machine, Language::Cpp, None));
    if let Ok(mut controller) = Controller::new(&hero, machine) {
        play::controller(&mut controller);
    }
}
