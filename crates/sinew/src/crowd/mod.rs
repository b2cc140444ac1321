//! Many characters, of any assets, updated in one call into one buffer of palettes.
//!
//! A crowd gives the very bits that [`Player::evaluate`] does, but faster, since it puts a character in
//! each SIMD lane.
//!
//! ```
//! # use sinew::{crowd::*, curve::*, glam::*, skin::*, *};
//! # let mut skeleton = Skeleton::builder();
//! # let hand = skeleton.add("Hand", None, Transform::IDENTITY);
//! # let skeleton = skeleton.build()?;
//! # let walk = Clip::builder("Walk", &skeleton).translation(hand, Channel::linear([(1.0, Vec3::X)])?).build()?;
//! # let hero = Asset::builder(&skeleton).skin(Skin::at_rest(&skeleton)).clip(walk).build()?;
//! let mut walker = Player::new(&hero);
//! walker.play("Walk", Play::looping())?;
//! let mut players = vec![walker; 500];
//! let mut crowd = Crowd::new(&hero, Skinning::Linear);
//!
//! // every frame
//! crowd.update(&mut players, 0.016)?;
//! assert_eq!(crowd.palettes().len(), 500 * hero.skin().len());
//! # Ok::<(), Error>(())
//! ```

mod bounds;
mod character;
mod destination;
mod kind;
mod member;
mod moves;
#[cfg(feature = "rayon")]
mod parallel;
mod reading;
mod result_slice;
mod results;
mod slice;
mod slots;
mod worker;

pub use bounds::{BoneBounds, Bounds};
pub use character::Character;
pub use destination::Destination;
use glam::Vec3;
use kind::Kind;
use member::{Closure, GroundQuery, Nothing};
use results::Results;
pub use slice::CrowdSlice;
use worker::Worker;

use crate::asset::{Fingerprint, Socket};
use crate::error::ensure;
use crate::ik::{Body, Ground};
use crate::skin::Skinning;
use crate::{Asset, Player, Result, Time};

/// One of a crowd's sockets, from [`Crowd::add_socket`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SocketId(usize);

impl SocketId {
    /// Its place in the order added.
    #[must_use]
    pub fn index(self) -> usize {
        self.0
    }
}

/// The poses of many characters, by their index in the slice last given.
///
/// The game owns the characters, and may add, remove and reorder them between calls. A call allocates
/// only when there are more characters, bones, parts or assets than ever before.
#[derive(Clone, Debug)]
pub struct Crowd {
    asset: Asset,
    /// Each with the asset that it is for.
    sockets: Vec<(Fingerprint, Socket)>,
    /// One for each asset that has been seen, and is still loaded.
    kinds: Vec<Kind>,
    /// For each part, one for each kind.
    workers: Vec<Vec<Worker>>,
    results: Results,
    /// Scratch for checking a destination.
    spans: Vec<[usize; 3]>,
}

impl Crowd {
    /// An empty crowd that gives palettes in this format. It takes characters of any asset; `asset` is the
    /// one that [`add_socket`](Self::add_socket) is for.
    #[must_use]
    pub fn new(asset: &Asset, skinning: Skinning) -> Self {
        Self {
            asset: asset.clone(),
            sockets: Vec::new(),
            kinds: Vec::new(),
            workers: Vec::new(),
            results: Results::new(skinning),
            spans: Vec::new(),
        }
    }

    /// Has a joint or a [`Socket`] computed for every character of the crowd's asset, since a crowd keeps no
    /// joints. This empties the crowd until its next update.
    ///
    /// # Errors
    /// The socket's joint is not the asset's.
    pub fn add_socket(&mut self, socket: impl Into<Socket>) -> Result<SocketId> {
        self.add_socket_for(&self.asset.clone(), socket)
    }

    /// The same for the characters of any asset, and of all that [pose like](Fingerprint::poses_like) it.
    ///
    /// # Errors
    /// The socket's joint is not that asset's.
    pub fn add_socket_for(&mut self, asset: &Asset, socket: impl Into<Socket>) -> Result<SocketId> {
        let socket = socket.into();
        asset.skeleton().check_joint(socket.joint())?;
        self.sockets.push((asset.fingerprint(), socket));
        self.results = Results::new(self.results.skinning);
        self.kinds.clear();
        self.workers.clear();
        Ok(SocketId(self.sockets.len() - 1))
    }

    /// Lets `seconds` pass for every character, and computes the poses that their
    /// [detail](crate::player::Detail) asks for.
    ///
    /// # Errors
    /// The step is negative or not finite, and nothing has changed. Or a character fails to
    /// update: the error names the first, and all others are updated.
    pub fn update<C: Character>(
        &mut self,
        characters: &mut [C],
        seconds: impl Into<f64>,
    ) -> Result<()> {
        let step = Time::step(seconds.into())?;
        self.parts(characters, 1).try_for_each(|part| part.run(Some(step), &mut Nothing))
    }

    /// As [`update`](Self::update), in the world: stages such as feet sense each pose that is computed,
    /// as in [`Player::evaluate_on`]. `ground` is also given the character's index.
    ///
    /// # Errors
    /// As for [`update`](Self::update), or a stage fails.
    pub fn update_on<C: Character + AsMut<Player>>(
        &mut self,
        characters: &mut [C],
        seconds: impl Into<f64>,
        ground: impl FnMut(usize, Vec3) -> Option<Ground>,
    ) -> Result<()> {
        let step = Time::step(seconds.into())?;
        let hooks = &mut GroundQuery(ground);
        self.parts(characters, 1).try_for_each(|part| part.run(Some(step), hooks))
    }

    /// As [`update`](Self::update), with a closure that adjusts each pose that is computed, as in
    /// [`Player::evaluate_with`].
    ///
    /// # Errors
    /// As for [`update`](Self::update), or as for the closure.
    pub fn update_with<C: Character>(
        &mut self,
        characters: &mut [C],
        seconds: impl Into<f64>,
        adjust: impl FnMut(&mut C, &mut Body<'_>) -> Result<()>,
    ) -> Result<()> {
        let hooks = &mut Closure(adjust);
        let step = Time::step(seconds.into())?;
        self.parts(characters, 1).try_for_each(|part| part.run(Some(step), hooks))
    }

    /// As [`update`](Self::update), for characters that the game has updated itself.
    ///
    /// # Errors
    /// A character's plan or one of its stages fails.
    pub fn evaluate<C: Character>(&mut self, characters: &mut [C]) -> Result<()> {
        self.parts(characters, 1).try_for_each(CrowdSlice::evaluate)
    }

    /// As [`update_on`](Self::update_on), for characters that the game has updated itself, and then
    /// moved by their root motion.
    ///
    /// # Errors
    /// As for [`evaluate`](Self::evaluate).
    pub fn evaluate_on<C: Character + AsMut<Player>>(
        &mut self,
        characters: &mut [C],
        mut ground: impl FnMut(usize, Vec3) -> Option<Ground>,
    ) -> Result<()> {
        self.parts(characters, 1).try_for_each(|part| part.evaluate_on(&mut ground))
    }

    /// As [`update_with`](Self::update_with), for characters that the game has updated itself.
    ///
    /// # Errors
    /// As for [`evaluate`](Self::evaluate), or the closure fails.
    pub fn evaluate_with<C: Character>(
        &mut self,
        characters: &mut [C],
        mut adjust: impl FnMut(&mut C, &mut Body<'_>) -> Result<()>,
    ) -> Result<()> {
        self.parts(characters, 1).try_for_each(|part| part.evaluate_with(&mut adjust))
    }

    /// As [`update`](Self::update), with the palettes written straight into the game's memory. The crowd then
    /// has none of its own. For feet, closures or threads, use [`parts_into`](Self::parts_into).
    ///
    /// # Errors
    /// As for [`update`](Self::update) and [`parts_into`](Self::parts_into).
    pub fn update_into<'a, C: Character>(
        &'a mut self,
        characters: &'a mut [C],
        seconds: impl Into<f64>,
        destination: Destination<'a>,
    ) -> Result<()> {
        let step = Time::step(seconds.into())?;
        self.parts_into(characters, 1, destination)?
            .try_for_each(|part| part.run(Some(step), &mut Nothing))
    }

    /// Splits the work into at most `count` parts, for the game's own threads. Run them all: the results
    /// do not depend on how many there are.
    ///
    /// ```
    /// # use sinew::{crowd::*, *};
    /// # let hero = Asset::builder(&Skeleton::builder().build()?).build()?;
    /// # let (mut crowd, mut players) = (Crowd::new(&hero, Skinning::Linear), vec![Player::new(&hero); 99]);
    /// std::thread::scope(|scope| {
    ///     let jobs: Vec<_> = crowd.parts(&mut players, 4).map(|part| scope.spawn(|| part.update(0.016))).collect();
    ///     jobs.into_iter().try_for_each(|job| job.join().expect("a part panicked"))
    /// })?;
    /// # Ok::<(), Error>(())
    /// ```
    pub fn parts<'a, C: Character>(
        &'a mut self,
        characters: &'a mut [C],
        count: usize,
    ) -> impl ExactSizeIterator<Item = CrowdSlice<'a, C>> {
        self.split(characters, count, None)
    }

    /// As [`parts`](Self::parts), with the palettes written straight into the game's memory. There is just one
    /// part unless the offsets rise from each character to the next.
    ///
    /// # Errors
    /// The crowd is for dual quaternions, there is not one offset for each character, or a palette goes beyond
    /// the memory or overlaps another. Nothing has changed.
    pub fn parts_into<'a, C: Character>(
        &'a mut self,
        characters: &'a mut [C],
        count: usize,
        destination: Destination<'a>,
    ) -> Result<impl ExactSizeIterator<Item = CrowdSlice<'a, C>>> {
        ensure!(
            self.results.skinning == Skinning::Linear,
            "a crowd for dual quaternions cannot write matrices"
        );
        let bones = characters.iter().map(|character| character.player().asset().skin().len());
        let is_rising = destination.check(bones, &mut self.spans)?;
        Ok(self.split(characters, if is_rising { count } else { 1 }, Some(destination)))
    }

    fn split<'a, C: Character>(
        &'a mut self,
        characters: &'a mut [C],
        count: usize,
        destination: Option<Destination<'a>>,
    ) -> impl ExactSizeIterator<Item = CrowdSlice<'a, C>> {
        let size =
            characters.len().div_ceil(count.max(1)).max(1).next_multiple_of(crate::kernel::BLOCK);
        self.assign_slots(characters, characters.len().div_ceil(size));
        let kinds = &self.kinds[..];
        let mut left = self.results.lend(destination);
        characters.chunks_mut(size).zip(&mut self.workers).enumerate().map(
            move |(index, (characters, workers))| CrowdSlice {
                first: index * size,
                results: left.split_off(characters.len()),
                kinds,
                workers,
                characters,
            },
        )
    }
}
