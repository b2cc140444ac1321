//! A character's stages, which run in one order however they were set up.

use sinew::adjust::{Ragdoll, Stage, StageId, StrideWarp};
use sinew::ik::Feet;
use sinew::limits;

use crate::character::SinewCharacter;
use crate::own_stage::{OwnStage, SINEW_STAGE_FIRST};
use crate::status::Result;

pub(crate) struct Stages {
    pub stride: Option<StrideWarp>,
    pub feet: Option<Feet>,
    pub own: Vec<OwnStage>,
    pub ragdoll: Option<Ragdoll>,
}

impl Stages {
    fn len(&self) -> usize {
        let built_in = [self.stride.is_some(), self.feet.is_some(), self.ragdoll.is_some()];
        self.own.len() + built_in.into_iter().filter(|&is_there| is_there).count()
    }
}

impl SinewCharacter {
    /// The stages that `change` leaves alone keep what they remember.
    pub(crate) fn change_stages(&mut self, change: impl FnOnce(&mut Stages)) -> Result {
        let own = self.own_stages.iter().map(|&id| self.player.stage(id).cloned());
        let mut stages = Stages {
            stride: self.copy_of(self.stride)?,
            feet: self.copy_of(self.feet)?,
            own: own.collect::<sinew::Result<_>>()?,
            ragdoll: self.copy_of(self.ragdoll)?,
        };
        change(&mut stages);
        limits::check("stages", stages.len(), limits::SOLVERS)?;

        self.player.clear_stages();
        let (first, later): (Vec<_>, Vec<_>) = stages
            .own
            .into_iter()
            .enumerate()
            .partition(|(_, stage)| stage.order == SINEW_STAGE_FIRST);
        let mut own = self.add_own(first)?;
        self.stride = self.add(stages.stride)?;
        self.feet = self.add(stages.feet)?;
        own.extend(self.add_own(later)?);
        self.ragdoll = self.add(stages.ragdoll)?;
        own.sort_by_key(|&(index, _)| index);
        self.own_stages = own.into_iter().map(|(_, id)| id).collect();
        Ok(())
    }

    fn copy_of<S: Stage + Clone>(&self, id: Option<StageId<S>>) -> Result<Option<S>> {
        Ok(id.map(|id| self.player.stage(id).cloned()).transpose()?)
    }

    fn add<S: Stage + Clone>(&mut self, stage: Option<S>) -> Result<Option<StageId<S>>> {
        Ok(stage.map(|stage| self.player.add_stage(stage)).transpose()?)
    }

    /// Each keeps the index that the game knows it by.
    fn add_own(
        &mut self,
        stages: Vec<(usize, OwnStage)>,
    ) -> Result<Vec<(usize, StageId<OwnStage>)>> {
        stages
            .into_iter()
            .map(|(index, stage)| Ok((index, self.player.add_stage(stage)?)))
            .collect()
    }
}
