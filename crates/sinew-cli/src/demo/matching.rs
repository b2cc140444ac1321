//! The demo's second part: from uncut takes to a steered character.

use std::path::Path;

use anyhow::Result;
use sinew::glam::Vec3;
use sinew::{Asset, Buffers, Skinning, Time, Transform};
use sinew_convert::{Claim, Outputs};
use sinew_preview::{Camera, Figure, Model, Scene};

use crate::console::Console;
use crate::convert::{Converted, Style};
use crate::machine::Attached;
use crate::output::{self, File};
use crate::picture::{self, Look};
use crate::route::{Route, Runner};
use crate::source::Source;

const PATH: &str = r#"[
  {"time": 0, "velocity": [0, 0]},
  {"time": 0.5, "velocity": [0, 1.3]},
  {"time": 2, "velocity": [2.5, 0]},
  {"time": 3.5, "velocity": [-3.4, 0]},
  {"time": 5.5, "velocity": [0, 1.3]},
  {"time": 6.8, "velocity": [0, 0]},
  {"time": 8, "velocity": [0, 0]}
]
"#;

/// `model` is in the folder that gets the files.
pub fn run(model: &Path, look: &Look, outputs: &mut Outputs, console: Console) -> Result<()> {
    let [takes, path, converted, gif] = ["takes.glb", "path.json", "matched.sinew", "matched.gif"]
        .map(|name| model.with_file_name(name));
    File::text(PATH).write(&path, Claim::Editable, console)?;
    output::write_all(
        &sinew_convert::encode(&sinew_mannequin::takes(), &takes)?.with_claim(Claim::Editable),
        outputs,
        console,
    )?;
    let mut source = Source::new(model.into());
    source.clip_files.push(takes);
    source.matching = true;
    Converted::new(&source, &Attached::default(), &converted, console)?.write(
        Claim::Derived,
        outputs,
        Style::Line,
        console,
    )?;

    let hero = Asset::load(&converted)?;
    let route = Route::load(&path, &hero)?;
    let film = look.film(route.end().seconds() as f32);
    let model = Model::new(&hero);
    let mut runner = Runner::matched(&hero, None, &route)?;
    let mut buffers = Buffers::new(&hero, Skinning::DualQuat);
    let shot = |frame: usize| {
        let figure = Figure::new(
            &model,
            &runner.run_to(Time::from_seconds(film.time(frame))?, &route, &mut buffers)?,
        );
        Ok((figure, runner.place))
    };
    let shots = (0..film.frame_count()).map(shot).collect::<Result<Vec<_>>>()?;
    let on_the_spot = shots.iter().map(|(figure, place)| {
        Scene::from(figure.clone().placed(Transform::from_rotation(place.rotation)))
    });
    let camera = Camera::framing(on_the_spot, look.view(Vec3::Z));
    let picture = picture::gif(film, console, |frame| {
        let (figure, place) = &shots[frame];
        camera
            .moved(place.translation.x, place.translation.z)
            .draw(&Scene::from(figure.clone().placed(*place)))
    })?;
    picture.write(&gif, Claim::Editable, console)
}
