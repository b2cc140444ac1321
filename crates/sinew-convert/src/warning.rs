//! What a conversion drops, changes or guesses.

use std::fmt;
use std::path::{Path, PathBuf};

/// Something that was dropped, changed or guessed. It displays as one line with all of its parts.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Warning {
    /// The file that was being read or written.
    pub file: PathBuf,
    /// The kind of thing in that file that it is about.
    pub item: Item,
    /// That thing's name, or empty.
    pub name: String,
    /// What was done, and the cure.
    pub cause: Cause,
}

/// The kinds of thing that a [`Warning`] can be about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Item {
    File,
    Joint,
    Mesh,
    Material,
    Texture,
    Clip,
    Mask,
    Controller,
}

/// Declares each cause with what was done and its cure, in which its fields can be named.
macro_rules! causes {
    ($($name:ident $(($($field:ident: $type:ty),+))? => $done:literal, $cure:literal;)+) => {
        /// Why there is a [`Warning`]. Converted to a `&str`, it is its name in kebab case.
        #[derive(Clone, Debug, PartialEq, strum::IntoStaticStr)]
        #[strum(serialize_all = "kebab-case")]
        #[non_exhaustive]
        pub enum Cause {
            $(#[doc = concat!("`", $done, "`; ", $cure)] $name $(($($type),+))?,)+
        }

        #[allow(unused_variables, clippy::useless_format)]
        impl Cause {
            /// What was found, and what was done about it.
            #[must_use]
            pub fn done(&self) -> String {
                match self { $(Self::$name $(($($field),+))? => format!($done),)+ }
            }

            /// What the user can do about it.
            #[must_use]
            pub fn cure(&self) -> String {
                match self { $(Self::$name $(($($field),+))? => format!($cure),)+ }
            }
        }
    };
}

causes! {
    Damaged(repair: String) => "{repair}", "correct the file or export it again";
    Unsupported(loss: String) => "{loss}", "leave that out of the export if it is not needed";
    UnreadTexture(role: String, path: String) => "its texture {path:?} for {role} is left out",
        "leave that out of the export if it is not needed";
    Unbaked(loss: String) => "{loss}", "bake that into ordinary keys, polygons or images first";
    Unused(loss: String) => "{loss}", "use it in the scene or in a clip, or delete it";
    Assimp(message: String) => "{message}", "export glTF or FBX from the program that made it";
    GuessedEncoding(encoding: &'static str) => "its text is not Unicode, so names are read as \
        {encoding}", "if they are wrong, save or export it as UTF-8";
    GuessedUnit(unit: &'static str, metres: f32, scale: f32) => "it states no unit, and is read \
        as {unit}, which makes it {metres:.2} m", "--scale {scale} confirms that, and --scale 1 \
        keeps its numbers";
    UnknownUnit(metres: f32, scale: f32) => "it states no unit, so it is taken to be {metres:.1} m \
        long", "--scale {scale:.4} would make it a person of 1.75 m, and --scale 1 confirms it";
    MissingFile => "it is missing", "put the file itself, and no link, beside the model, or name \
        its folder with --search";
    OutsideFolder => "it is outside the model's folder, and is left out", "move it there, or name \
        its folder with --search";
    UnknownImage => "it is not a known kind of image, and is left out", "save it as PNG";
    UndefinedMaterial => "it is in no .mtl file, so it is plain white", "define it with newmtl";
    Invisible => "it is wholly transparent, which is taken to mean opaque", "set its opacity above 0";
    AllHidden => "every mesh is hidden, so the topmost are shown", "show some before exporting";
    TooManyInfluences(vertices: usize, limit: usize, percent: f32) => "{vertices} vertices have \
        more than {limit} influences; the lightest were dropped, which lost up to {percent:.1} % \
        of a vertex's weight", "limit the weights before exporting";
    OnlyClipsTaken(meshes: String) => "only its clips are taken, and not its meshes {meshes}",
        "convert it by itself for those, or list it in a recipe's sources for its clips alone";
    Renamed(taken: String) => "it has this name since there is a clip {taken:?} already",
        "name it as you like in a recipe";
    UnmatchedTracks(lost: usize, all: usize, names: Vec<String>) => "{lost} of its {all} tracks \
        name no joint of the model: {names:?}", "if it is for another rig, add --retarget; if \
        not, list them under its ignore in a recipe";
    UnmappedTracks(loss: String) => "{loss}", "a recipe's `roles` or `map` can name them";
    NoReferencePose(flaw: &'static str) => "its rest pose is no T-pose or A-pose ({flaw}), so the \
        twist of its limbs is a guess", "give a file of the same rig in such a pose as --reference";
    Implausible(finding: String, cure: &'static str) => "{finding}", "{cure}";
    UnmatchedExpressions(names: String) => "the model has none of the expressions {names}",
        "give it expressions of those names, or read their curves in the game";
    Asymmetrical(metres: f32) => "the rest pose is not symmetrical, so mirrored clips are off by \
        {metres:.3} m", "make the rig symmetrical";
    OpenLoop(metres: f32) => "it ends {metres:.2} m from how it starts, so closing its loop bends \
        it", "cut it where it repeats";
    UnusedTake(used: f64, whole: f64) => "only {used:.0} of its {whole:.0} s are matched, since the rest \
        stands, crouches or jumps unlike the other takes", "in a recipe, give it a tag of its own, or use it `whole`";
    Footless => "it is not matched, since it is under a second long and no loop, or its feet never stand on the floor",
        "give a cycle `loop = true` in a recipe, or export it with both feet, standing at height 0";
    FewTakes(lack: &'static str) => "no take {lack}, so a matched character cannot", "add a take that does";
    LostTakes(database: String) => "the matching database {database:?} is dropped with its takes",
        "keep all of its clips";
    NoSteps => "it has no step to make a sync marker of", "give the markers' times as its sync";
    NoTravel => "it does not travel, so its root motion goes nowhere", "with no joint named for it, \
        a walk on the spot gets its speed from its feet, if those are named as feet";
    Inaccurate(error: f32, tolerance: f32, place: &'static str) => "it is off by {error:.3} mm \
        {place}; the tolerance is {tolerance:.3} mm", "smooth its keys, or raise --tolerance";
    Doubtful(finding: String) => "{finding}", "`sinew controller check` shows the place";
    NoPlace(loss: String) => "{loss}", "a .sinew file keeps it";
    Bbmod(loss: String) => "{loss}", "BBMOD's files can hold no more";
    NoMesh => "it has no mesh, so its clips fit no other file's model",
        "convert the model, with this file as its --clips=";
    Kept => "it was changed or made by someone else, so it is kept in place of the new one",
        "delete it to have it written again";
}

impl Cause {
    pub(crate) fn about(self, item: Item, name: impl Into<String>) -> Warning {
        Warning { file: PathBuf::new(), item, name: name.into(), cause: self }
    }
}

impl From<Cause> for Warning {
    fn from(cause: Cause) -> Self {
        cause.about(Item::File, "")
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: ", self.file.display())?;
        if !self.name.is_empty() {
            write!(formatter, "{} {:?}: ", <&str>::from(self.item), self.name)?;
        }
        write!(formatter, "{}; {}", self.cause.done(), self.cause.cure())
    }
}

/// Gives `file` to the warnings that have none yet.
pub(crate) fn attribute(warnings: &mut [Warning], file: &Path) {
    for warning in warnings.iter_mut().filter(|warning| warning.file == Path::new("")) {
        warning.file = file.to_owned();
    }
}
