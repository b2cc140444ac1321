//! What a crowd gives after a call.

use super::kind::Kind;
use super::{Crowd, SocketId};
use crate::Result;
use crate::asset::Fingerprint;
use crate::error::ensure;
use crate::math::Mat3x4;
use crate::mesh::Mesh;
use crate::skin::{Palette, Vertices};

const NO_PALETTES: &str = "the crowd's palettes went into the game's own memory";

impl Crowd {
    /// The number of characters.
    #[must_use]
    pub fn len(&self) -> usize {
        self.results.slots.len()
    }

    /// Whether there are none.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Every character's palette, one after another, ready to upload. If any has stretch, all have. After
    /// [`update_into`](Self::update_into) it is empty.
    #[must_use]
    pub fn palettes(&self) -> Palette<'_> {
        self.results.palettes(0..if self.has_palettes() { self.len() } else { 0 })
    }

    /// Whether the last call left the palettes in the crowd, and not in the game's own memory.
    #[must_use]
    pub fn has_palettes(&self) -> bool {
        self.results.has_palettes()
    }

    /// The index of a character's first bone among the [palettes](Self::palettes).
    ///
    /// # Panics
    /// There is no such character.
    #[must_use]
    pub fn first_bone(&self, character: usize) -> usize {
        self.results.slots[character].first.bones
    }

    /// One character's palette.
    ///
    /// # Panics
    /// There is no such character, or the crowd [has no palettes](Self::has_palettes).
    #[must_use]
    pub fn palette(&self, character: usize) -> Palette<'_> {
        assert!(self.has_palettes(), "{NO_PALETTES}");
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
        self.results.visibility(character).unwrap_or(&self.kind(character).meshes.visible_at_rest)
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
    /// As for that, or the crowd [has no palettes](Self::has_palettes).
    ///
    /// # Panics
    /// There is no such character.
    pub fn skin(&self, character: usize, mesh: &Mesh, vertices: &mut Vertices) -> Result<()> {
        ensure!(self.has_palettes(), "{NO_PALETTES}");
        self.fingerprint_of(character).check_mesh(mesh)?;
        vertices.skin(mesh, self.palette(character), self.morph_weights(character))
    }

    /// That of the asset that the crowd was made with.
    #[must_use]
    pub fn fingerprint(&self) -> Fingerprint {
        self.asset.fingerprint()
    }

    /// That of one character's asset.
    ///
    /// # Panics
    /// There is no such character.
    #[must_use]
    pub fn fingerprint_of(&self, character: usize) -> Fingerprint {
        self.kind(character).meshes.fingerprint
    }

    /// One character's socket, in model space.
    ///
    /// # Panics
    /// There is no such character, or its asset [lacks](Self::find_socket) the socket.
    #[must_use]
    pub fn socket(&self, character: usize, socket: SocketId) -> Mat3x4 {
        let found = self.find_socket(character, socket);
        found.unwrap_or_else(|| {
            panic!("socket {} is not for the asset of character {character}", socket.0)
        })
    }

    /// The same, or `None` if the socket is for another asset than the character's.
    ///
    /// # Panics
    /// There is no such character.
    #[must_use]
    pub fn find_socket(&self, character: usize, socket: SocketId) -> Option<Mat3x4> {
        let index =
            self.kind(character).sockets.binary_search_by_key(&socket.0, |&(index, _)| index);
        Some(self.results.sockets(character)[index.ok()?])
    }

    fn kind(&self, character: usize) -> &Kind {
        &self.kinds[self.results.slots[character].kind as usize]
    }
}
