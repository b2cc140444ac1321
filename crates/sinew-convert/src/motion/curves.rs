//! Which of a model's morphs and expressions another file's curves drive.

use std::collections::{BTreeSet, HashSet};

use sinew::Asset;
use sinew::rig::expression_curve;

use super::draft::Draft;
use crate::error::listed;
use crate::warning::{Cause, Warning};

/// A morph is named `Node|Target`, and the nodes of two files may differ.
fn target_of(morph: &str) -> &str {
    morph.rsplit('|').next().unwrap_or_default()
}

/// Has each morph's curve drive that target on all of the model's meshes, but for those that the clip's own
/// `rig` has too, and so could have driven.
pub(super) fn rename_for(model: &Asset, rig: &Asset, draft: &mut Draft) {
    let own_morphs = rig.morphs().iter().map(|morph| morph.name.clone());
    let mut taken: HashSet<_> =
        own_morphs.chain(draft.curves.iter().map(|(name, _)| name.clone())).collect();
    for (name, keys) in std::mem::take(&mut draft.curves) {
        let morphs = model.morphs().iter().map(|morph| &morph.name);
        let alike = morphs.filter(|morph| target_of(morph) == target_of(&name));
        let mut names: Vec<_> =
            alike.filter(|&morph| *morph == name || taken.insert(morph.clone())).cloned().collect();
        if names.is_empty() {
            names.push(name);
        }
        draft.curves.extend(names.into_iter().map(|name| (name, keys.clone())));
    }
}

pub(super) fn unmatched_expressions(model: &Asset, drafts: &[Draft]) -> Option<Warning> {
    let prefix = expression_curve("");
    let curves = drafts.iter().flat_map(|draft| &draft.curves);
    let names = curves.filter_map(|(name, _)| name.strip_prefix(&prefix));
    let lost: BTreeSet<_> =
        names.filter(|name| model.rig().expressions.iter().all(|own| own.name != *name)).collect();
    (!lost.is_empty()).then(|| Cause::UnmatchedExpressions(listed(lost)).into())
}
