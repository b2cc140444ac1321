//! What a crowd is made of.

use crate::plan::Plan;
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

    /// The same player, for its springs to swing. By default they stay still.
    fn player_mut(&mut self) -> Option<&mut Player> {
        None
    }

    /// Writes what to show: by default, what the player plays.
    ///
    /// # Errors
    /// Any, which the crowd passes on.
    #[inline(always)]
    fn write_plan<'a>(&'a self, plan: &mut Plan<'a>) -> Result<()> {
        self.player().write_plan(plan);
        Ok(())
    }

    /// Whether it is given to the closure of [`update_with`](super::Crowd::update_with). One that is left
    /// out is faster, since it shares the work with others.
    fn needs_adjusting(&self) -> bool {
        true
    }
}

impl Character for Player {
    #[inline(always)]
    fn advance(&mut self, step: Time) -> Result<()> {
        Self::advance(self, step)
    }

    #[inline]
    fn player(&self) -> &Player {
        self
    }

    fn player_mut(&mut self) -> Option<&mut Player> {
        Some(self)
    }
}

impl Character for Controller {
    #[inline(always)]
    fn advance(&mut self, step: Time) -> Result<()> {
        Player::advance(self, step)
    }

    #[inline]
    fn player(&self) -> &Player {
        self
    }

    fn player_mut(&mut self) -> Option<&mut Player> {
        Some(self)
    }
}

/// For characters that are not side by side in memory, as in an entity system.
impl<C: Character + ?Sized> Character for &mut C {
    #[inline(always)]
    fn advance(&mut self, step: Time) -> Result<()> {
        C::advance(self, step)
    }

    #[inline]
    fn player(&self) -> &Player {
        C::player(self)
    }

    fn player_mut(&mut self) -> Option<&mut Player> {
        C::player_mut(self)
    }

    #[inline(always)]
    fn write_plan<'a>(&'a self, plan: &mut Plan<'a>) -> Result<()> {
        C::write_plan(self, plan)
    }

    #[inline]
    fn needs_adjusting(&self) -> bool {
        C::needs_adjusting(self)
    }
}
