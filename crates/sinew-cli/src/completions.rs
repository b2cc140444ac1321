//! `sinew completions`

use anyhow::Result;

use crate::console;

#[derive(clap::Args)]
pub struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

pub fn run(args: &Args, mut program: clap::Command) -> Result<()> {
    // The generator panics if it cannot write, as when a pipe is closed.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut program, "sinew", &mut script);
    console::print(|out| out.write_all(&script))
}
