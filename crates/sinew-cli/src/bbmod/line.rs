//! BBMOD's command line: paths and `option=value`, in any order.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use sinew_convert::bbmod::{Flags, Switches};

use super::switches::{Effect, SWITCHES, help};
use crate::console::Console;

pub(super) struct Line {
    pub paths: Vec<PathBuf>,
    pub flags: Flags,
    pub console: Console,
    /// What to print in place of converting.
    pub answer: Option<String>,
    pub warnings: Vec<String>,
}

impl Line {
    pub fn parse(words: &[OsString], console: Console) -> Result<Self> {
        let (paths, flags, answer, warnings) = Default::default();
        let mut line = Self { paths, flags, console, answer, warnings };
        let mut switches = Switches::DEFAULT;
        for word in words {
            match &*word.to_string_lossy() {
                "-h" | "--help" => line.answer = Some(help()),
                "--clips" => bail!("write --clips=FILE, with no space"),
                "--search" => bail!("write --search=DIR, with no space"),
                "-v" => line.answer = Some(version()),
                "--strict" => line.console.strict = true,
                "-q" | "--quiet" => line.console.quiet = true,
                option if option.starts_with("--clips=") => {
                    line.flags.clip_files.push(option["--clips=".len()..].into());
                }
                option if option.starts_with("--search=") => {
                    line.flags.search.push(option["--search=".len()..].into());
                }
                option if option.starts_with('-') => {
                    line.warnings.extend(set(&mut switches, option)?)
                }
                _ => line.paths.push(word.into()),
            }
            if line.answer.is_some() {
                return Ok(line);
            }
        }
        let mut flags = switches.to_flags()?;
        flags.clip_files = line.flags.clip_files;
        flags.search = line.flags.search;
        Ok(Self { flags, ..line })
    }
}

fn version() -> String {
    format!("File format version: 3.4\nSinew version: {}\n", env!("CARGO_PKG_VERSION"))
}

/// Gives a warning where BBMOD's rule is not what the user seems to mean.
fn set(switches: &mut Switches, option: &str) -> Result<Option<String>> {
    let (name, value) = option.split_once('=').unwrap_or((option, ""));
    let switch = SWITCHES.iter().find(|own| own.short == name || own.long == Some(name));
    let switch = switch.with_context(|| format!("there is no option {name}; -h lists them"))?;
    let digits = !value.is_empty() && value.bytes().all(|byte| byte.is_ascii_digit());
    if !digits && value != "true" && value != "false" {
        bail!("{option}: expected true, false or a whole number, as in {name}={}", switch.default);
    }
    let number = if digits { value.parse().unwrap_or(u32::MAX) } else { 0 };
    Ok(match switch.effect {
        Effect::Switch(apply) => {
            apply(switches, value == "true");
            (number > 0)
                .then(|| format!("{option} means false, as it does to BBMOD; write {name}=true"))
        }
        Effect::Number(apply) => {
            apply(switches, number);
            (value == "true")
                .then(|| format!("{option} means 0, as it does to BBMOD; give a number"))
        }
    })
}
