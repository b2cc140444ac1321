//! Which transitions can fire, and which compete.

use std::collections::HashSet;

use sinew::machine::{StateId, Term, Transition};

use super::cases::{Budget, Spent, can_meet, describe, outside};
use super::{LayerView, listed};
use crate::diagnostic::Diagnostic;

/// A transition, with its index in the layer.
type Exit<'a> = (usize, &'a Transition);

#[derive(Clone, Default)]
enum Verdict {
    /// It leaves no state.
    #[default]
    Untried,
    /// Why not, in the first state that it leaves.
    Never(String),
    Fires,
}

/// Returns, for each state, those that it can change to.
pub(super) fn check(
    layer: &LayerView<'_>,
    budget: &Budget,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<Vec<usize>>, Spent> {
    let origins = &layer.origin.transitions;
    let mut verdicts = vec![Verdict::Untried; origins.len()];
    let mut overlaps = vec![None; origins.len()];
    let mut targets = Vec::new();
    for state in layer.states() {
        let mut earlier: Vec<Exit<'_>> = Vec::new();
        for (index, exit) in layer.machine.exits(state) {
            if fires(layer, state, exit, &earlier, budget)? {
                if overlaps[index].is_none() {
                    overlaps[index] = overlap(layer, state, (index, exit), &earlier, budget)?;
                }
                verdicts[index] = Verdict::Fires;
                earlier.push((index, exit));
            } else if let Verdict::Untried = verdicts[index] {
                verdicts[index] = Verdict::Never(why_not(layer, state, exit, &earlier));
            }
        }
        targets.push(earlier.iter().map(|(_, exit)| exit.to.index()).collect());
    }
    // Of the copies of a transition that flattening has made, one that fires is enough, and so is one warning.
    let firing =
        verdicts.iter().zip(origins).filter(|(verdict, _)| matches!(verdict, Verdict::Fires));
    let firing: HashSet<_> = firing.map(|(_, origin)| origin.written).collect();
    let mut reported = HashSet::new();
    for (index, (verdict, overlap)) in verdicts.into_iter().zip(overlaps).enumerate() {
        let origin = &origins[index];
        let fault = match verdict {
            Verdict::Never(why) if !firing.contains(&origin.written) => {
                Some(format!("{} never fires: {why}", layer.arrow(index)))
            }
            _ => overlap,
        };
        let fault = fault.filter(|_| reported.insert(origin.written));
        warnings.extend(fault.map(|fault| origin.place.warning(fault)));
    }
    Ok(targets)
}

/// The cases in which a transition's condition holds in a state.
fn cases(layer: &LayerView<'_>, state: StateId, exit: &Transition) -> impl Iterator<Item = Term> {
    let mut given = Term::default();
    given.end = layer.is_instant(state).then_some(true);
    exit.condition.terms().iter().filter_map(move |term| term.and(&given))
}

/// Whether `first` has finished waiting whenever `second` has, in this case.
fn waits_no_longer(first: &Transition, second: &Transition, case: &Term) -> bool {
    first.after <= second.after && (first.exit <= second.exit || case.end == Some(true))
}

/// The alternatives of the earlier transitions that would fire instead of `exit`.
fn rivals<'a>(earlier: &[Exit<'a>], exit: &Transition, case: &Term) -> Vec<&'a Term> {
    let ready = earlier.iter().filter(|(_, first)| waits_no_longer(first, exit, case));
    ready.flat_map(|(_, first)| first.condition.terms()).collect()
}

fn fires(
    layer: &LayerView<'_>,
    state: StateId,
    exit: &Transition,
    earlier: &[Exit<'_>],
    budget: &Budget,
) -> Result<bool, Spent> {
    for case in cases(layer, state, exit) {
        let rivals = rivals(earlier, exit, &case);
        if outside(case, &rivals, budget)?.is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}

fn why_not(
    layer: &LayerView<'_>,
    state: StateId,
    exit: &Transition,
    earlier: &[Exit<'_>],
) -> String {
    let cases: Vec<_> = cases(layer, state, exit).collect();
    if exit.condition.terms().is_empty() {
        return "its condition can never hold".into();
    }
    if cases.is_empty() {
        return format!(
            "END always holds in {:?}, which plays nothing that takes time",
            layer.name(state)
        );
    }
    let meets = |first: &Transition, case: &Term| {
        waits_no_longer(first, exit, case)
            && first.condition.terms().iter().any(|term| can_meet(term, case))
    };
    let covers = |first: &Transition, case: &Term| {
        waits_no_longer(first, exit, case)
            && first.condition.terms().iter().any(|term| case.implies(term))
    };
    let alone = earlier.iter().find(|(_, first)| cases.iter().all(|case| covers(first, case)));
    let together = earlier.iter().filter(|(_, first)| cases.iter().any(|case| meets(first, case)));
    let shadows: Vec<_> = alone.map_or_else(|| together.collect(), |one| vec![one]);
    let names = listed(shadows.iter().map(|(index, _)| layer.arrow(*index)), " and ");
    format!("it is shadowed by {names}, tried before it")
}

/// Tells of an earlier transition that wins over `exit` only by being written first.
fn overlap(
    layer: &LayerView<'_>,
    state: StateId,
    (exit_index, exit): Exit<'_>,
    earlier: &[Exit<'_>],
    budget: &Budget,
) -> Result<Option<String>, Spent> {
    let effect = |way: &Transition| (way.to, way.blend, way.ease, way.inertial, way.locks);
    let origins = &layer.origin.transitions;
    let is_sibling = |index: usize| {
        origins[index].machine == origins[exit_index].machine
            && origins[index].written != origins[exit_index].written
    };
    let peers = earlier.iter().enumerate().filter(|(_, (index, first))| {
        is_sibling(*index) && first.priority == exit.priority && effect(first) != effect(exit)
    });
    for case in cases(layer, state, exit) {
        for (place, (index, first)) in peers.clone() {
            budget.spend(first.condition.terms().len())?;
            for both in first.condition.terms().iter().filter_map(|term| term.and(&case)) {
                let rivals = rivals(&earlier[..place], exit, &both);
                let Some(example) = outside(both, &rivals, budget)? else { continue };
                return Ok(Some(format!(
                    "in {:?}, this transition to {:?} overlaps with {} {}; that one wins by being \
                     written first, so give one of them a priority",
                    layer.name(state),
                    layer.name(exit.to),
                    layer.arrow(*index),
                    describe(&example, layer.machine.definition()),
                )));
            }
        }
    }
    Ok(None)
}
