use crate::ik::Body;
use crate::{Controller, Player, Result, Time};

/// What a [`Crowd`](super::Crowd) can update: a player, a controller, or a game's own type that holds one.
pub trait Character {
    /// Lets time pass, as [`Player::advance`] does.
    ///
    /// # Errors
    /// Any, which the crowd passes on.
    fn advance(&mut self, step: Time) -> Result<()>;

    /// The player whose pose is wanted.
    fn player(&self) -> &Player;

    /// Whether the pose needs [`adjust`](Self::adjust). Such a character is computed alone, which is slower.
    fn adjusts(&self) -> bool {
        false
    }

    /// A step of the game's own, such as placing feet, as in [`Player::evaluate_with`]. It runs only if
    /// [`adjusts`](Self::adjusts) says so, and only for poses that are computed.
    ///
    /// # Errors
    /// Any, which the crowd passes on.
    fn adjust(&mut self, body: &mut Body<'_>) -> Result<()> {
        let _ = body;
        Ok(())
    }
}

impl Character for Player {
    #[inline]
    fn advance(&mut self, step: Time) -> Result<()> {
        Self::advance(self, step)
    }

    #[inline]
    fn player(&self) -> &Player {
        self
    }
}

impl Character for Controller {
    #[inline]
    fn advance(&mut self, step: Time) -> Result<()> {
        Self::advance(self, step)
    }

    #[inline]
    fn player(&self) -> &Player {
        Self::player(self)
    }
}

/// For characters that are not side by side in memory, as in an entity system.
impl<C: Character + ?Sized> Character for &mut C {
    #[inline]
    fn advance(&mut self, step: Time) -> Result<()> {
        C::advance(self, step)
    }

    #[inline]
    fn player(&self) -> &Player {
        C::player(self)
    }

    #[inline]
    fn adjusts(&self) -> bool {
        C::adjusts(self)
    }

    fn adjust(&mut self, body: &mut Body<'_>) -> Result<()> {
        C::adjust(self, body)
    }
}
