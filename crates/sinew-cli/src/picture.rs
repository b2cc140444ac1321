//! The options of the commands that draw, and writing what they draw.

use anyhow::Result;
use sinew::glam::Vec3;
use sinew_preview::{Film, Picture, View};

use crate::console::Console;
use crate::numbers;
use crate::output::File;

#[derive(clap::Args)]
#[command(next_help_heading = "Picture")]
pub struct Look {
    /// Pixels, as WIDTHxHEIGHT or one number for a square
    #[arg(long, default_value = "512", value_parser = size)]
    size: View,
    /// Degrees around the model: 0 sees its front, 90 its left
    #[arg(long, value_name = "DEGREES", default_value_t = 30.0, allow_negative_numbers = true)]
    #[arg(value_parser = numbers::finite)]
    yaw: f32,
    /// Degrees above the horizon, from -90 to 90
    #[arg(long, value_name = "DEGREES", default_value_t = 12.0, allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| numbers::within(text, -90.0, 90.0))]
    pitch: f32,
    /// A GIF's frames a second, from 1 to 50
    #[arg(long, default_value_t = 25.0)]
    #[arg(value_parser = |text: &str| numbers::within(text, 1.0, Film::MAX_RATE))]
    fps: f32,
}

impl Look {
    /// `front` is the way that the model faces.
    pub fn view(&self, front: Vec3) -> View {
        self.size.yaw(self.yaw.to_radians() + front.x.atan2(front.z)).pitch(self.pitch.to_radians())
    }

    pub fn film(&self, duration: f32) -> Film {
        Film::new(duration, self.fps)
    }
}

fn size(text: &str) -> Result<View, String> {
    let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
    match (width.trim().parse(), height.trim().parse()) {
        (Ok(width), Ok(height)) => View::new(width, height).map_err(|error| error.to_string()),
        _ => Err("expected pixels, such as 512 or 640x480".into()),
    }
}

pub fn png(picture: &Picture) -> Result<File> {
    let mut bytes = Vec::new();
    picture.write_png(&mut bytes)?;
    Ok(File { bytes, detail: Some(format!("{}x{}", picture.width(), picture.height())) })
}

pub fn gif(film: Film, console: Console, mut draw: impl FnMut(usize) -> Picture) -> Result<File> {
    let bar = console.progress("drawing", film.frame_count());
    let mut bytes = Vec::new();
    film.write_gif(&mut bytes, |frame| {
        bar.inc(1);
        draw(frame)
    })?;
    let frames = numbers::count(film.frame_count(), "frame", "frames");
    Ok(File { bytes, detail: Some(format!("{frames}, {:.2} s", film.time(film.frame_count()))) })
}
