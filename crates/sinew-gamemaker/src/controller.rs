//! Controllers, from their sources.

use std::io;
use std::path::Path;

use sinew::player::LayerId;
use sinew::{Controller, Result};

use crate::arguments::{Address, Text, invalid, is_true};
use crate::character::Character;
use crate::state::{Machine, State};

impl State {
    pub fn create_machine(&mut self, model: f64) -> Result<f64> {
        let asset = self.models.get(model)?.model.asset().clone();
        self.machines.add(Machine { asset, clips: Vec::new(), files: Vec::new() })
    }

    pub fn add_machine_clip(&mut self, machine: f64, clip: f64, name: Text) -> Result<()> {
        let clip = self.clips.get(clip)?.clip.with_name(name.get()?);
        self.machines.get(machine)?.clips.push(clip);
        Ok(())
    }

    /// The buffer has the file's path, a zero, and its bytes.
    pub fn add_machine_file(
        &mut self,
        machine: f64,
        mut address: Address,
        size: f64,
    ) -> Result<()> {
        let mut parts = address.bytes(size)?.splitn(2, |&byte| byte == 0);
        let (path, bytes) =
            parts.next().zip(parts.next()).ok_or_else(|| invalid("a file has no path"))?;
        let path = String::from_utf8_lossy(path).replace('\\', "/");
        self.machines.get(machine)?.files.push((path.into(), bytes.into()));
        Ok(())
    }

    /// A TOML file that comes first includes the others; else each is a layer. Its text is the warnings.
    pub fn build_machine(&mut self, machine: f64) -> Result<String> {
        let Machine { asset, clips, files } = self.machines.get(machine)?;
        let read = |wanted: &Path| {
            let file = files.iter().find(|(path, _)| path == wanted);
            file.map(|(_, bytes)| bytes.clone())
                .ok_or(io::Error::other("it is not among the machine's files"))
        };
        let mut paths = Vec::from_iter(files.iter().map(|(path, _)| path));
        let extension = paths.first().and_then(|path| path.extension());
        if extension.is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
            paths.truncate(1);
        }
        let source =
            sinew_machine::load_with(&paths, &read).map_err(|found| invalid(found.to_string()))?;
        let with_clips = asset.to_builder().set_clips(clips.clone()).build()?;
        let found = source.check(Some(&with_clips));
        if found.has_errors() {
            return Err(invalid(found.to_string()));
        }
        *asset = with_clips.to_builder().set_machines([source.machine().clone()]).build()?;
        Ok(found.to_string())
    }

    pub fn create_controller(&mut self, machine: f64) -> Result<f64> {
        let asset = &self.machines.get(machine)?.asset;
        let machine =
            asset.machines().first().ok_or_else(|| invalid("the machine has not been built"))?;
        self.characters.add(Character::new(Controller::new(asset, machine)?.into()))
    }

    fn controller(&mut self, handle: f64) -> Result<&mut Controller> {
        let player = &mut self.characters.get(handle)?.player;
        player.as_controller_mut().ok_or_else(|| invalid("this player is no controller"))
    }

    pub fn set_flag(&mut self, controller: f64, name: Text, is_on: f64) -> Result<()> {
        let controller = self.controller(controller)?;
        let flag = controller.machine().flag(name.get()?)?;
        controller.set_flag(flag, is_true(is_on));
        Ok(())
    }

    pub fn trigger(&mut self, controller: f64, name: Text) -> Result<()> {
        let controller = self.controller(controller)?;
        let trigger = controller.machine().trigger(name.get()?)?;
        controller.trigger(trigger);
        Ok(())
    }

    pub fn set_float(&mut self, controller: f64, name: Text, value: f64) -> Result<()> {
        let controller = self.controller(controller)?;
        let float = controller.machine().float(name.get()?)?;
        controller.set_float(float, value as f32)
    }

    /// An empty name is the first layer's.
    pub fn state_name(&mut self, controller: f64, layer: Text) -> Result<String> {
        let controller = self.controller(controller)?;
        let layer = match layer.get()? {
            "" => LayerId::BASE,
            name => controller.machine().layer(name)?,
        };
        Ok(controller.state_name(layer).into())
    }
}
