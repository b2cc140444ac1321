//! Many characters of one asset, updated in one call into one buffer of palettes.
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
mod member;
#[cfg(feature = "rayon")]
mod parallel;
mod results;
mod slice;
mod worker;

pub use bounds::Bounds;
pub use character::Character;
use glam::Vec3;
use member::{Closure, GroundQuery, Nothing};
use results::Results;
pub use slice::CrowdSlice;
use worker::{Setup, Worker};

use crate::asset::Fingerprint;
use crate::evaluate::Socket;
use crate::ik::{Body, Ground};
use crate::math::Mat3x4;
use crate::mesh::Mesh;
use crate::skin::{Palette, Skinning, Vertices};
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
/// only when there are more characters or parts than ever before.
#[derive(Clone, Debug)]
pub struct Crowd {
    setup: Setup,
    results: Results,
    workers: Vec<Worker>,
}

impl Crowd {
    /// An empty crowd for an asset's characters, giving palettes in this format.
    #[must_use]
    pub fn new(asset: &Asset, skinning: Skinning) -> Self {
        let setup = Setup::new(asset, skinning, Vec::new());
        Self { results: Results::new(&setup), workers: Vec::new(), setup }
    }

    /// Has a joint or a [`Socket`] computed for every character, since a crowd keeps no joints. This empties the crowd
    /// until its next update.
    ///
    /// # Errors
    /// The socket's joint is not the asset's.
    pub fn add_socket(&mut self, socket: impl Into<Socket>) -> Result<SocketId> {
        let socket = socket.into();
        self.setup.asset.skeleton().check_joint(socket.joint())?;
        let sockets = [&self.setup.sockets[..], &[socket]].concat();
        self.setup = Setup::new(&self.setup.asset, self.setup.skinning, sockets);
        self.results = Results::new(&self.setup);
        self.workers.clear();
        Ok(SocketId(self.setup.sockets.len() - 1))
    }

    /// Lets `seconds` pass for every character, and computes the poses that their
    /// [detail](crate::player::Detail) asks for.
    ///
    /// # Errors
    /// The step is negative or not finite, and nothing has changed. Or a character is of another asset, or
    /// fails to update: the error names the first, and all others are updated.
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
    /// A character is of another asset.
    pub fn evaluate<C: Character>(&mut self, characters: &mut [C]) -> Result<()> {
        self.parts(characters, 1).try_for_each(CrowdSlice::evaluate)
    }

    /// As [`update_on`](Self::update_on), for characters that the game has updated itself, and then
    /// moved by their root motion.
    ///
    /// # Errors
    /// A character is of another asset, or a stage fails.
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
    /// A character is of another asset, or the closure fails.
    pub fn evaluate_with<C: Character>(
        &mut self,
        characters: &mut [C],
        mut adjust: impl FnMut(&mut C, &mut Body<'_>) -> Result<()>,
    ) -> Result<()> {
        self.parts(characters, 1).try_for_each(|part| part.evaluate_with(&mut adjust))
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
        let size =
            characters.len().div_ceil(count.max(1)).max(1).next_multiple_of(crate::kernel::BLOCK);
        let Self { setup, results, workers } = self;
        workers
            .resize_with(workers.len().max(characters.len().div_ceil(size)), || Worker::new(setup));
        let setup = &*setup;
        let mut left = results.resize(characters.len());
        characters.chunks_mut(size).zip(workers).enumerate().map(
            move |(index, (characters, worker))| CrowdSlice {
                first: index * size,
                results: left.split_off(characters.len()),
                setup,
                worker,
                characters,
            },
        )
    }

    /// The number of characters.
    #[must_use]
    pub fn len(&self) -> usize {
        self.results.len()
    }

    /// Whether there are none.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Every character's palette, one after another, ready to upload. If any has stretch, all have.
    #[must_use]
    pub fn palettes(&self) -> Palette<'_> {
        self.results.palettes(0..self.len())
    }

    /// One character's palette.
    ///
    /// # Panics
    /// There is no such character.
    #[must_use]
    pub fn palette(&self, character: usize) -> Palette<'_> {
        self.results.palettes(character..character + 1)
    }

    /// One character's weight for each of the asset's morphs.
    ///
    /// # Panics
    /// There is no such character.
    #[must_use]
    pub fn morph_weights(&self, character: usize) -> &[f32] {
        self.results.morph_weights(character)
    }

    /// Whether to draw each of the asset's meshes for one character, as in [`Frame::visibility`](crate::Frame::visibility).
    ///
    /// # Panics
    /// There is no such character.
    #[must_use]
    pub fn visibility(&self, character: usize) -> &[bool] {
        self.results.visibility(character).unwrap_or(&self.setup.asset.mesh_table().visible_at_rest)
    }

    /// Whether to draw the asset's mesh of this index for one character.
    ///
    /// # Panics
    /// There is no such character or mesh.
    #[must_use]
    pub fn is_visible(&self, character: usize, mesh: usize) -> bool {
        self.visibility(character)[mesh]
    }

    /// Morphs and skins a mesh for one character on the CPU, as [`Frame::skin`](crate::Frame::skin) does.
    ///
    /// # Errors
    /// As for that.
    ///
    /// # Panics
    /// There is no such character.
    pub fn skin(&self, character: usize, mesh: &Mesh, vertices: &mut Vertices) -> Result<()> {
        self.fingerprint().check_mesh(mesh)?;
        vertices.skin(mesh, self.palette(character), self.morph_weights(character))
    }

    /// That of the crowd's asset.
    #[must_use]
    pub fn fingerprint(&self) -> Fingerprint {
        self.setup.asset.fingerprint()
    }

    /// One character's socket, in model space.
    ///
    /// # Panics
    /// There is no such character, or the id is of another crowd, which has more sockets.
    #[must_use]
    pub fn socket(&self, character: usize, socket: SocketId) -> Mat3x4 {
        self.results.sockets(character)[socket.0]
    }
}
