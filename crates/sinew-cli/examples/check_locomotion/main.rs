//! Measures motion matching and blend spaces on real files, and fails if a figure is beyond its limit.
//!
//! usage: check_locomotion CORPUS TAKES

mod cycles;
mod matching;

use std::path::PathBuf;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const STEP: f32 = 1.0 / 60.0;

fn main() -> Result<()> {
    let [corpus, takes]: [PathBuf; 2] =
        Vec::from_iter(std::env::args_os().skip(1).map(PathBuf::from))
            .try_into()
            .map_err(|_| "usage: check_locomotion CORPUS TAKES")?;
    cycles::check_contacts(&corpus)?;
    cycles::check_eight_ways(&corpus)?;
    matching::check(&corpus, &takes)
}

fn report(what: &str, found: f32, limit: f32) -> Result<()> {
    println!("{what}: {found:.3}, of at most {limit:.3}");
    if found <= limit { Ok(()) } else { Err(format!("{what} is beyond its limit").into()) }
}
