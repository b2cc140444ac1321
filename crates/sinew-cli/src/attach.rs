//! `--attach`: other models, held by joints.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sinew::player::Socket;
use sinew::rig::Side;
use sinew::{Asset, Buffers, Frame, Player, Skinning, Transform};
use sinew_preview::{Figure, Model};

use crate::console::Console;
use crate::source::Source;

#[derive(clap::Args)]
pub struct Attachments {
    /// Draw another model at rest on a joint, or in the grip `left-hand` or `right-hand`; may be repeated
    #[arg(long, value_name = "JOINT=FILE", value_parser = attachment)]
    attach: Vec<(String, PathBuf)>,
}

/// One of them, read.
pub struct Prop {
    socket: Socket,
    figure: Figure,
}

impl Attachments {
    /// Reads them, unless writing `output` would overwrite one.
    pub fn load(&self, holder: &Asset, output: &Path, console: Console) -> Result<Vec<Prop>> {
        let load = |(joint, file): &(String, PathBuf)| {
            let socket = socket(holder, joint).context("--attach")?;
            let asset = Source::new(file.clone()).load_for(output, console)?.asset().clone();
            let (model, mut buffers) = (Model::new(&asset), Buffers::new(&asset, Skinning::Linear));
            console.warn(file, model.warnings())?;
            Ok(Prop {
                socket,
                figure: Figure::new(&model, &Player::new(&asset).evaluate(&mut buffers)),
            })
        };
        self.attach.iter().map(load).collect()
    }
}

impl Prop {
    pub fn held_in(&self, frame: &Frame<'_>, holder: Transform) -> Figure {
        self.figure.clone().attached(holder.to_matrix() * frame.socket(&self.socket))
    }
}

fn socket(holder: &Asset, name: &str) -> sinew::Result<Socket> {
    match (holder.skeleton().joint(name), name) {
        (Err(_), "left-hand") => holder.grip(Side::Left),
        (Err(_), "right-hand") => holder.grip(Side::Right),
        (joint, _) => joint.map(Socket::from),
    }
}

fn attachment(text: &str) -> Result<(String, PathBuf), &'static str> {
    let (joint, file) =
        text.split_once('=').ok_or("expected a joint and a file, as in Grip=sword.fbx")?;
    Ok((joint.into(), file.into()))
}
