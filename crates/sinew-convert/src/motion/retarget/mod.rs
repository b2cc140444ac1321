//! Motion from one rig on another.
//!
//! Each rig is put in a T-pose that faces +Z. A target joint then turns away from its T-pose, in model
//! space, as its source joint does from its own. That is blind to the joints' axes and the rest poses.

mod arms;
mod creature;
mod describe;
mod doubts;
mod feet;
mod figure;
mod floor;
mod hands;
mod humanoid;
mod links;
mod puppet;
mod ragdoll;
mod rigging;
mod settings;
mod shape;
mod smoothing;
mod turning;
mod unfold;

use std::collections::BTreeSet;

pub(crate) use describe::{describe, doubt_roles};
use figure::Figure;
pub use links::JointPair;
pub(crate) use ragdoll::fit_ragdoll;
use rayon::prelude::*;
pub(crate) use settings::{Retargeting, find_joint, find_roles};
use sinew::{Asset, Time};

use crate::anatomy::{Body, Humanoid, Reference, Role};
use crate::error::{Fault, fault};
use crate::motion::bind::{bind, copies, is_same_rig};
use crate::motion::draft::{Draft, keyed_joints};
use crate::motion::entry::{Character, Entry};
use crate::motion::gait::Walker;
use crate::warning::{Cause, Item, Warning};

/// Gives the drafts for the target, and the map of joints. `reference` is the source in a neutral pose.
pub(crate) fn retarget(
    drafts: Vec<Draft>,
    [source, target]: [&Asset; 2],
    bodies: &[Body; 2],
    reference: Option<Character>,
    how: &Retargeting,
    warnings: &mut Vec<Warning>,
) -> Result<(Vec<Draft>, Vec<JointPair>), Fault> {
    let mut assembled = bodies.clone();
    let actor = assembled[0].assemble(&find_roles(&how.source_roles, source.skeleton())?);
    let model = assembled[1].assemble(&find_roles(&how.target_roles, target.skeleton())?);
    if let (Err(role), true) = (&actor, how.needs_humanoid) {
        return Err(fault!(
            "a library takes only humanoids, and it has no {role} to be found; a recipe's `roles` can name it"
        ));
    }
    let [source_body, target_body] = &assembled;
    let map = settings::find_map(&how.map, source.skeleton(), target.skeleton())?;
    let mut from = match reference {
        Some(reference) => adopted(reference, source_body, actor.as_ref().ok())?,
        None => Reference::of(source, source_body, actor.as_ref().ok()),
    };
    let to = Reference::of(target, target_body, model.as_ref().ok());
    let is_corrected = !how.source_roles.is_empty() || !map.is_empty();
    if !is_corrected && is_same_rig(source.skeleton(), target.skeleton(), &drafts) {
        let drafts = bind(drafts, source.skeleton(), &bodies[1], &BTreeSet::new(), warnings)?;
        return Ok((drafts, links::pairs(&links::by_name(bodies, Vec::new(), &[]), bodies)));
    }
    if let Ok(actor) = &actor {
        if from.is_folded(source_body, actor) {
            from = unfold::reference(&drafts, source_body, actor)?;
        }
        warnings
            .extend(from.flaw(source_body, actor).map(|flaw| Cause::NoReferencePose(flaw).into()));
    }
    for draft in drafts.iter().filter(|draft| scales_a_joint(draft)) {
        let loss = Cause::Unsupported("retargeting drops the scale that it animates".into());
        warnings.push(loss.about(Item::Clip, &draft.name));
    }
    let (Ok(actor), Ok(model)) = (&actor, &model) else {
        let links = links::by_name(bodies, Vec::new(), &map);
        check_creature(&links, &drafts, [actor.err(), model.err()], warnings)?;
        let drafts = for_creature(drafts, bodies, [&from, &to], &links)?;
        return Ok((drafts, links::pairs(&links, bodies)));
    };
    let mut figures = [Figure::new(source_body, actor, from), Figure::new(target_body, model, to)];
    figures[0].learn_from(&drafts)?;
    let links = links::by_name(&assembled, links::by_role(&figures), &map);
    let transfer =
        humanoid::Transfer::new(&figures, [source, target], links, &map, !how.lets_feet_slide);
    let moved = each(drafts, |draft| transfer.apply(draft))?;
    let (drafts, doubts): (Vec<_>, Vec<_>) = moved.into_iter().unzip();
    warnings.extend(doubts::worst(doubts::of_rigs(&figures).chain(doubts.into_iter().flatten())));
    Ok((drafts, links::pairs(&transfer.rigging.links, bodies)))
}

fn for_creature(
    drafts: Vec<Draft>,
    bodies: &[Body; 2],
    references: [&Reference; 2],
    links: &[links::Link],
) -> Result<Vec<Draft>, Fault> {
    let creature = creature::Transfer::new(bodies, references, links);
    let Body { originals, skeleton, .. } = &bodies[1];
    let followers = copies::followers(originals, skeleton, |joint| {
        links.iter().any(|link| link.target == joint)
    });
    each(drafts, |draft| {
        let joints = creature.apply(draft)?;
        let mut draft = draft.with_sampled(joints);
        copies::follow(&mut draft, skeleton, &followers).map(|()| draft)
    })
}

fn scales_a_joint(draft: &Draft) -> bool {
    let mut scales =
        draft.joints.iter().filter_map(|channels| Some(channels.scale.as_ref()?.keys()));
    scales.any(|keys| keys.iter().any(|key| !key.value().abs_diff_eq(keys[0].value(), 0.01)))
}

fn each<T: Send>(
    drafts: Vec<Draft>,
    apply: impl Fn(&Draft) -> sinew::Result<T> + Sync,
) -> Result<Vec<T>, Fault> {
    let moved = drafts
        .into_par_iter()
        .map(|draft| apply(&draft).map_err(|error| fault!("clip {:?}: {error}", draft.name)));
    moved.collect::<Vec<_>>().into_iter().collect()
}

/// Another file's rest pose on the source's skeleton, or its first frame if only that is neutral.
fn adopted(
    Character { model, clips }: Character,
    body: &Body,
    humanoid: Option<&Humanoid>,
) -> Result<Reference, Fault> {
    let mut drafts = vec![Draft::holding(&Walker::new(&model).reference.local)?];
    drafts.extend(clips.into_iter().next().map(Entry::into_draft).transpose()?);
    let drafts = bind(drafts, model.skeleton(), body, &BTreeSet::new(), &mut Vec::new())
        .or(Err(fault!("its reference pose is of another rig: the joints' names do not match")))?;
    let first_pose = |draft: &Draft| Reference::new(draft.pose_at(&body.skeleton, Time::ZERO));
    let mut poses: Vec<_> = drafts.iter().map(first_pose).collect();
    let is_neutral = |pose: &Reference| humanoid.is_some_and(|it| pose.flaw(body, it).is_none());
    let neutral = poses.iter().position(is_neutral);
    Ok(poses.swap_remove(neutral.unwrap_or(0)))
}

/// `lacks` has, for the source and the model, the role that keeps it from being a humanoid.
fn check_creature(
    links: &[links::Link],
    drafts: &[Draft],
    lacks: [Option<Role>; 2],
    warnings: &mut Vec<Warning>,
) -> Result<(), Fault> {
    let keyed = keyed_joints(drafts);
    let used = links.iter().filter(|link| keyed.contains(&link.source)).count();
    let lack =
        ["it", "the model"].into_iter().zip(lacks).find_map(|(rig, role)| Some((rig, role?)));
    let lack =
        lack.map_or(String::new(), |(rig, role)| format!("{rig} has no {role} to be found, and "));
    if used == 0 {
        return Err(fault!(
            "{lack}the model has none of its moving joints; a recipe's `roles` or `map` can name them"
        ));
    }
    let has_humanoid = lacks.contains(&None);
    if used * 2 < keyed.len() || (has_humanoid && used < keyed.len()) {
        let loss = format!("{lack}only {used} of its {} tracks are mapped", keyed.len());
        warnings.push(Cause::UnmappedTracks(loss).into());
    }
    Ok(())
}
