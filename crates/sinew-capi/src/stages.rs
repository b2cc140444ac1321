//! A character's stages, which run in one order however they were set up.

use sinew::adjust::{Ragdoll, Stage, StageId, StrideWarp};
use sinew::ik::Feet;

use crate::character::SinewCharacter;
use crate::ground::Walker;
use crate::status::Result;

pub(crate) struct Stages {
    pub stride: Option<StrideWarp>,
    pub feet: Option<Feet>,
    pub ragdoll: Option<Ragdoll>,
}

impl SinewCharacter {
    /// The stages that `change` leaves alone keep what they remember. Gives the id of the feet.
    pub(crate) fn change_stages(
        &mut self,
        change: impl FnOnce(&mut Stages),
    ) -> Result<Option<StageId<Feet>>> {
        let feet = self.copy_of(self.walker.map(|walker| walker.feet))?;
        let mut stages = Stages {
            stride: self.copy_of(self.stride)?,
            feet,
            ragdoll: self.copy_of(self.ragdoll)?,
        };
        change(&mut stages);
        self.player.clear_stages();
        self.stride = self.add(stages.stride)?;
        let feet = self.add(stages.feet)?;
        self.walker = self.walker.zip(feet).map(|(walker, feet)| Walker { feet, ..walker });
        self.ragdoll = self.add(stages.ragdoll)?;
        Ok(feet)
    }

    fn copy_of<S: Stage + Clone>(&self, id: Option<StageId<S>>) -> Result<Option<S>> {
        Ok(id.map(|id| self.player.stage(id).cloned()).transpose()?)
    }

    fn add<S: Stage + Clone>(&mut self, stage: Option<S>) -> Result<Option<StageId<S>>> {
        Ok(stage.map(|stage| self.player.add_stage(stage)).transpose()?)
    }
}
