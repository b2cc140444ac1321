//! A recipe: a TOML file that says how to put a character together. `docs/recipes.md` has its keys.

mod clips;
mod matching;
mod meshes;
mod rig;
mod sources;
mod springs;
mod steps;
mod values;

use std::path::{Path, PathBuf};

use clips::Clips;
use rig::Rig;
use sinew::Asset;
use sinew::rig::RigidBody;
use sinew_machine::settings::{Table, Text, Value, decode_text, read_toml};
use sinew_machine::{Diagnostic, Diagnostics, Severity};
use values::{Result, four_or_eight, positive, up};

use crate::anatomy::Role;
use crate::error::{Fault, fault};
use crate::files::Inputs;
use crate::motion::matching::Request;
use crate::motion::{
    Character, ClipSource, Walker, describe, doubt_roles, find_joint, find_roles, fit_ragdoll,
};
use crate::options::Options;
use crate::warning::{Cause, Item, Warning};

const KEYS: &[&str] = &[
    "model",
    "search",
    "scale",
    "up",
    "influences",
    "tolerance",
    "level",
    "roles",
    "forward",
    "parts",
    "sources",
    "meshes",
    "other-meshes",
    "springs",
    "colliders",
    "sockets",
    "masks",
    "controller",
    "clips",
    "other-clips",
    "matching",
    "ragdoll",
];

/// Whether TOML text, which may have mistakes, has the key that tells a recipe from a controller.
#[must_use]
pub fn names_a_model(bytes: &[u8]) -> bool {
    let text = decode_text(bytes).map(|decoded| decoded.text).unwrap_or_default();
    let top = text.lines().take_while(|line| !line.trim().starts_with('['));
    top.filter_map(|line| line.split('=').next())
        .any(|key| key.trim_matches([' ', '\t', '"', '\'']) == "model")
}

pub(crate) struct Recipe {
    pub model: PathBuf,
    pub parts: Vec<PathBuf>,
    pub sources: Vec<ClipSource>,
    pub matching: Vec<Request>,
    controller: Vec<PathBuf>,
    pub roles: Vec<(Role, Text)>,
    rig: Rig,
    clips: Clips,
    root: Table,
}

impl Recipe {
    /// Checks every key that can be checked before the files are read, and adds the recipe's settings
    /// to those `options` that are not set.
    pub fn load(path: &Path, inputs: &Inputs<'_>, options: &mut Options) -> Result<Self, Fault> {
        let whole = read_toml(path, &|path| inputs.read(path))?;
        if whole.as_table().is_some_and(|root| root.get("layers").is_some()) {
            return Err(fault!("this is a controller, not a recipe; give it with --controller"));
        }
        let root = whole.table_of(&[KEYS])?;
        let file = |value: &Value| value.text()?.path();
        options.scale = options.scale.or(root.read("scale", positive)?);
        options.up = options.up.or(root.read("up", up)?);
        options.tolerance = options.tolerance.or(root.read("tolerance", positive)?);
        options.influences = options.influences.or(root.read("influences", four_or_eight)?);
        options.search.extend(root.items("search").iter().map(file).collect::<Result<Vec<_>>>()?);
        // A recipe that names such a file asks for the program that reads it.
        options.assimp.get_or_insert("assimp".into());
        let roles = sources::roles(root)?;
        Ok(Self {
            rig: Rig::read(root)?,
            clips: Clips::read(root, options.library)?,
            model: file(root.require("model", &whole.place)?)?,
            sources: sources::read_all(root, &roles, &file)?,
            parts: root.items("parts").iter().map(file).collect::<Result<_>>()?,
            matching: matching::read_all(root, &file)?,
            controller: root.items("controller").iter().map(file).collect::<Result<_>>()?,
            roles,
            root: root.clone(),
        })
    }

    /// Chooses the meshes, finds the humanoid, and adds the springs, the sockets and the masks, which comes
    /// before any further clip.
    pub fn equip(&self, character: Character) -> Result<Character, Fault> {
        let mut character = meshes::choose(character, &self.root)?;
        let roles = find_roles(&self.roles, character.model.skeleton())?;
        character.model = describe(&springs::add(&character.model, &self.root)?, &roles)?;
        character = self.rig.equip(character)?;
        // Sockets make another skeleton.
        if character.model.rig().humanoid.is_none() {
            character.model = describe(&character.model, &roles)?;
        }
        let mut rig = character.model.rig().clone();
        rig.forward = self.root.read("forward", values::level_axis)?.unwrap_or(rig.forward);
        if let Some(value) = self.root.get("ragdoll") {
            rig.bodies = ragdoll(value, &character.model)?;
        }
        character.model = character.model.to_builder().rig(rig).build()?;
        Ok(character)
    }

    /// What is plainly wrong with its `roles`. Retargeting tells that too.
    pub fn doubts(&self, model: &Asset) -> Result<Vec<Warning>, Fault> {
        let roles = find_roles(&self.roles, model.skeleton())?;
        Ok(if roles.is_empty() { Vec::new() } else { doubt_roles(model, &roles) })
    }

    /// Makes the listed clips of the character's.
    pub fn edit(
        &self,
        character: &mut Character,
        warnings: &mut Vec<Warning>,
    ) -> Result<(), Fault> {
        let takes = self.matching.iter().flat_map(|request| &request.takes);
        let takes = takes.flat_map(|take| &take.clips);
        self.clips.edit(character, &Walker::new(&character.model), takes, warnings)
    }

    /// Adds the controller to the finished asset.
    pub fn control(
        &self,
        asset: Asset,
        inputs: &Inputs<'_>,
        warnings: &mut Vec<Warning>,
    ) -> Result<Asset, Fault> {
        if self.controller.is_empty() {
            return Ok(asset);
        }
        let line = |it: &Diagnostic| {
            format!("{}:{}:{}: {}", it.file.display(), it.line, it.column, it.message)
        };
        let refuse = |found: &Diagnostics| {
            let errors = found.iter().filter(|it| it.severity == Severity::Error).map(line);
            let stepless = warnings.iter().filter(|warning| warning.cause == Cause::NoSteps);
            let causes = stepless.map(|it| format!("clip {:?}: {}", it.name, it.cause.done()));
            fault!("its controller: {}", Vec::from_iter(errors.chain(causes)).join("; "))
        };
        let source = sinew_machine::load_with(&self.controller, &|path| inputs.read(path));
        let source = source.map_err(|found| refuse(&found))?;
        let found = source.check(Some(&asset));
        if found.has_errors() {
            return Err(refuse(&found));
        }
        let machine = source.machine();
        let doubts = found.iter().map(|doubt| Cause::Doubtful(line(doubt)));
        warnings.extend(doubts.map(|doubt| doubt.about(Item::Controller, machine.name())));
        let others = asset.machines().iter().filter(|other| other.name() != machine.name());
        Ok(asset.to_builder().set_machines(others.chain([machine]).cloned()).build()?)
    }
}

/// `false` is none, `true` is a humanoid's own or else one that is found, and a list names the joints.
fn ragdoll(value: &Value, model: &Asset) -> Result<Vec<RigidBody>, Fault> {
    let joints = match value.switch() {
        Ok(false) => return Ok(Vec::new()),
        Ok(true) if !model.rig().bodies.is_empty() => return Ok(model.rig().bodies.clone()),
        Ok(true) => None,
        Err(_) => Some(
            value
                .items()
                .iter()
                .map(|name| find_joint(&name.text()?, model.skeleton()))
                .collect::<Result<_, Fault>>()?,
        ),
    };
    let bodies = fit_ragdoll(model, joints);
    if bodies.is_empty() {
        return Err(value
            .place
            .error("no joint moves enough vertices for a body; list the joints")
            .into());
    }
    Ok(bodies)
}
