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
    let figures = [
        cycles::headings(&corpus)?,
        cycles::eight_ways(&corpus)?,
        matching::figures(&corpus, &takes)?,
    ]
    .concat();
    figures.iter().for_each(|Figure(what, found, limit)| {
        println!("{what}: {found:.3}, of at most {limit:.3}")
    });
    let all_hold = figures.iter().all(|Figure(_, found, limit)| found <= limit);
    if all_hold { Ok(()) } else { Err("a figure is beyond its limit".into()) }
}

/// What was measured, the result, and its limit.
#[derive(Clone)]
struct Figure(String, f32, f32);
