//! A `.bbanim` file.

use std::path::Path;

use sinew::clip::Level;
use sinew::math::DualQuat;
use sinew::{Error, Result, limits};

use super::Name;
use super::wire::{self, MINOR, Reader, Writer, damaged};

/// All that a `.bbanim` file holds. It fits a model by its nodes' indices alone.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ClipFile {
    /// Which parts each frame has.
    pub spaces: Spaces,
    /// The pose at the clip's end is not among them.
    pub frame_count: u32,
    /// Frames a second.
    pub rate: f64,
    /// The model's.
    pub node_count: u32,
    /// The model's.
    pub bone_count: u32,
    /// Each frame's parts in turn, as [`frames`](Self::frames) takes them apart.
    pub transforms: Vec<DualQuat>,
    /// In any order.
    pub events: Vec<Event>,
    /// Bytes after the last field, which BBMOD ignores.
    pub trailing: Vec<u8>,
}

/// The spaces that a clip is stored in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spaces {
    /// Each node relative to its parent.
    pub parent: bool,
    /// Each node in model space.
    pub world: bool,
    /// Each bone in skinning space.
    pub bone: bool,
}

/// One frame, by node index. A space that is not stored is empty.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "each is the space of the same name")]
pub struct Frame<'a> {
    pub parent: &'a [DualQuat],
    pub world: &'a [DualQuat],
    pub bone: &'a [DualQuat],
}

/// A marker.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Event {
    /// When it fires.
    pub frame: f64,
    /// What listeners are told.
    pub name: Name,
}

impl Spaces {
    /// What BBMOD's converter stores at a level.
    #[must_use]
    pub fn of(level: Level) -> Self {
        let parent = level == Level::ParentSpace;
        Self { parent, world: !parent, bone: level == Level::ShaderReady }
    }

    /// The level that can do all that BBMOD does with these spaces.
    #[must_use]
    pub fn level(self) -> Level {
        match self {
            Self { parent: true, .. } => Level::ParentSpace,
            Self { bone: true, .. } => Level::ShaderReady,
            _ => Level::ModelSpace,
        }
    }
}

impl ClipFile {
    /// Reads a file.
    ///
    /// # Errors
    /// It cannot be read, or [`from_bytes`](Self::from_bytes) refuses it. The error names it.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        wire::load(path.as_ref(), Self::from_bytes)
    }

    /// Reads a file's bytes.
    ///
    /// # Errors
    /// They are of another format or version, cut short or damaged.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut file = Reader(bytes);
        if let Some(minor) = file.header("BBANIM")? {
            return Self::read(file, minor);
        }
        // One release wrote a minor version after the old magic. Only the length tells.
        let whole = |clip: &Result<Self>| clip.as_ref().is_ok_and(|clip| clip.trailing.is_empty());
        let plain = Self::read(file, 0);
        let odd = file.0.strip_prefix(&[1]).filter(|_| !whole(&plain));
        odd.map(|rest| Self::read(Reader(rest), 1)).filter(whole).unwrap_or(plain)
    }

    /// The bytes of a version 3.4 file.
    ///
    /// # Errors
    /// The transforms do not fill the frames, or the file would be too large.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.check()?;
        let (mut file, Spaces { parent, world, bone }) = (Writer::new("BBANIM"), self.spaces);
        file.0.push(u8::from(parent) | u8::from(world) << 1 | u8::from(bone) << 2);
        file.f64(self.frame_count.into());
        file.f64(self.rate);
        file.u32(self.node_count);
        file.u32(self.bone_count);
        file.floats(bytemuck::cast_slice(&self.transforms));
        file.list(&self.events, |file, event| {
            file.f64(event.frame);
            file.name(&event.name);
        });
        file.finish(&self.trailing)
    }

    /// The frames that `transforms` has whole.
    pub fn frames(&self) -> impl ExactSizeIterator<Item = Frame<'_>> {
        let [parents, worlds, _] = self.parts().map(|size| size as usize);
        let size = usize::try_from(self.frame_size()).unwrap_or(usize::MAX);
        let all = if size == 0 { &[] } else { &self.transforms[..] };
        all.chunks_exact(size.max(1)).map(move |frame| {
            let (parent, rest) = frame.split_at(parents);
            let (world, bone) = rest.split_at(worlds);
            Frame { parent, world, bone }
        })
    }

    pub(crate) fn check(&self) -> Result<()> {
        let (found, frames, size) = (self.transforms.len(), self.frame_count, self.frame_size());
        if size.checked_mul(frames.into()) == Some(found as u64) {
            return Ok(());
        }
        Err(Error::Invalid(format!("{found} transforms do not make {frames} frames of {size}")))
    }

    /// The number of transforms in each part of a frame.
    fn parts(&self) -> [u32; 3] {
        let Spaces { parent, world, bone } = self.spaces;
        [(parent, self.node_count), (world, self.node_count), (bone, self.bone_count)]
            .map(|(stored, count)| if stored { count } else { 0 })
    }

    fn frame_size(&self) -> u64 {
        self.parts().into_iter().map(u64::from).sum()
    }

    fn read(mut file: Reader<'_>, minor: u8) -> Result<Self> {
        let (spaces, frames) = (file.byte("the header")?, file.f64("the header")?);
        if spaces > 7 || f64::from(frames as u32).to_bits() != frames.to_bits() {
            return Err(damaged(format!("it has the spaces {spaces} and {frames:?} frames")));
        }
        limits::check("frames", frames as usize, limits::FRAMES)?;
        let [parent, world, bone] = [1, 2, 4].map(|bit| spaces & bit != 0);
        let mut clip = Self {
            spaces: Spaces { parent, world, bone },
            frame_count: frames as u32,
            rate: file.f64("the header")?,
            node_count: file.u32("the header")?,
            bone_count: file.u32("the header")?,
            ..Self::default()
        };
        let count = clip.frame_size() * u64::from(clip.frame_count);
        clip.transforms = file.items(count, "transforms", 32, |file| file.rigid("a frame"))?;
        // BBMOD's runtime saves events under the version that it loaded, which may have had none.
        let mut rest = file;
        match read_events(&mut rest) {
            Ok(events) => (clip.events, file) = (events, rest),
            Err(error) if minor == MINOR => return Err(error),
            Err(_) => {}
        }
        Ok(Self { trailing: file.0.to_vec(), ..clip })
    }
}

fn read_events(file: &mut Reader<'_>) -> Result<Vec<Event>> {
    file.list("events", 9, |file| {
        Ok(Event { frame: file.f64("an event")?, name: file.name("an event")? })
    })
}
