//! A window in which to check a model, its clips and its controller.
//!
//! `files` reads, `state` holds what is shown, `stage` draws it on the GPU, and `ui` is the window.
//! The first two know nothing of egui or wgpu, so their tests need no window.

mod arguments;
mod files;
mod stage;
mod state;
mod ui;

use std::process::ExitCode;

use arguments::Arguments;
use clap::Parser;

/// An error that is only ever shown.
type Failure = Box<dyn std::error::Error + Send + Sync>;

const NO_ADAPTER: &str = "\
Install a graphics driver with Vulkan, Metal, Direct3D 12 or OpenGL ES 3.
If you have several, set WGPU_BACKEND to vulkan, dx12 or gl to try another.
On Debian or Ubuntu, this has one that needs no GPU:
    sudo apt install libvulkan1 mesa-vulkan-drivers";

const NO_DISPLAY: &str = "\
Run it on a desktop, with DISPLAY or WAYLAND_DISPLAY set.
On a Debian or Ubuntu server, install a virtual display and start it with xvfb-run:
    sudo apt install xvfb xauth libxcursor1 libxi6 libxkbcommon-x11-0";

fn main() -> ExitCode {
    let request = Arguments::parse_from(wild::args_os()).request();
    let Err(error) = ui::run(request) else { return ExitCode::SUCCESS };
    let (problem, advice) = match error {
        eframe::Error::Winit(_) | eframe::Error::WinitEventLoop(_) => ("display", NO_DISPLAY),
        _ => ("graphics adapter", NO_ADAPTER),
    };
    eprintln!("error: found no {problem} that works\n{advice}");
    eprintln!("`sinew render` draws a PNG or a GIF with no display or driver.\n\nCause: {error}");
    ExitCode::FAILURE
}
