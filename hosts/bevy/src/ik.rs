//! Inverse kinematics towards entities.

use bevy::math::Affine3A;
use bevy::prelude::*;
use sinew::ik::Goal;
use sinew::rig::Side;

use crate::player::AttachedSolver;
use crate::transform::place;
use crate::{IkSolver, SinewPlayer};

/// Has a character reach for, look at or aim at this entity, until it is despawned.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone)]
#[require(Transform)]
#[non_exhaustive]
pub struct IkTarget {
    /// The entity with the [`Character`](crate::Character).
    #[entities]
    pub character: Entity,
    /// Which joints move.
    pub solver: IkSolver,
    /// From 0, no effect, to 1, the default. Fade it, or the character snaps to the target and back.
    pub weight: f32,
    /// An entity that the elbow or knee bends towards. By default it bends as it was animated.
    #[entities]
    pub pole: Option<Entity>,
    /// Whether the last joint also takes this entity's rotation. Off by default.
    pub turns_tip: bool,
}

impl IkTarget {
    /// A target for any solver.
    #[must_use]
    pub fn new(character: Entity, solver: IkSolver) -> Self {
        Self { character, solver, weight: 1.0, pole: None, turns_tip: false }
    }

    /// A humanoid's wrist goes to it.
    #[must_use]
    pub fn hand(character: Entity, side: Side) -> Self {
        let joints = ["upper-arm", "lower-arm", "hand"].map(|part| format!("{side}-{part}").into());
        Self::new(character, IkSolver::Limb(joints))
    }

    /// A humanoid's head turns to it.
    #[must_use]
    pub fn look(character: Entity) -> Self {
        Self::new(character, IkSolver::LookAt(["head".into(), "head".into()]))
    }

    /// Sets the [weight](Self::weight).
    #[must_use]
    pub fn with_weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// Sets the [pole](Self::pole).
    #[must_use]
    pub fn with_pole(self, pole: Entity) -> Self {
        Self { pole: Some(pole), ..self }
    }

    /// Has the last joint [take this entity's rotation](Self::turns_tip).
    #[must_use]
    pub fn turning_tip(self) -> Self {
        Self { turns_tip: true, ..self }
    }

    fn goal(&self, entity: Entity, places: &TransformHelper) -> Option<Goal> {
        let to_model: Affine3A = place(places, self.character)?.inverse();
        let in_model =
            |entity| Some(to_model * places.compute_global_transform(entity).ok()?.affine());
        let target = sinew::Transform::from_matrix(in_model(entity)?);
        let mut goal = Goal::at(target.translation).weight(self.weight);
        if let Some(pole) = self.pole.and_then(in_model) {
            goal = goal.pole(pole.translation.into());
        }
        Some(if self.turns_tip { goal.rotation(target.rotation) } else { goal })
    }
}

/// Adds a solver, and gives its place among the attached ones.
pub(crate) fn attach(character: &mut SinewPlayer, solver: &IkSolver) -> sinew::Result<usize> {
    let built = solver.build(&character.loaded)?;
    let id = character.add_ik(built)?;
    let solvers = &mut character.attached.solvers;
    solvers.push(AttachedSolver { solver: solver.clone(), id, has_target: false });
    Ok(solvers.len() - 1)
}

/// Of two targets for the same joints, the later one wins, as far as its weight says.
pub(crate) fn set_goals(
    targets: Query<(Entity, &IkTarget)>,
    mut players: Query<&mut SinewPlayer>,
    places: TransformHelper,
    mut served: Local<Vec<Entity>>,
) {
    let mut last_served = players.iter_many_mut(served.drain(..));
    while let Some(player) = last_served.fetch_next() {
        let SinewPlayer { player, attached, .. } = player.into_inner();
        for solver in &mut attached.solvers {
            solver.has_target = false;
            // It fails only if the game has put another player in this one's place.
            _ = player.set_goal(solver.id, None);
        }
    }
    drop(last_served);
    for (entity, target) in &targets {
        let Ok(mut player) = players.get_mut(target.character) else { continue };
        let Some(goal) = target.goal(entity, &places) else { continue };
        player.attempt(target.character, "follow an IK target", |player| {
            set_goal(player, &target.solver, goal)
        });
        served.push(target.character);
    }
}

fn set_goal(character: &mut SinewPlayer, solver: &IkSolver, goal: Goal) -> sinew::Result<()> {
    let is_free = |attached: &AttachedSolver| !attached.has_target && attached.solver == *solver;
    let index = match character.attached.solvers.iter().position(is_free) {
        Some(index) => index,
        None => attach(character, solver)?,
    };
    let attached = &mut character.attached.solvers[index];
    attached.has_target = true;
    let id = attached.id;
    character.set_goal(id, goal)
}
