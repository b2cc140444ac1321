//! Inputs under which a layer would go round in a circle with no time passing.
//!
//! The layer is run on cases of inputs, which are split wherever a condition tells them apart.
//! Triggers are off, since one that is used up or expires cannot keep a circle going.

use std::collections::VecDeque;

use sinew::machine::{Bits, StateId, Term};

use super::cases::{Budget, Spent, can_meet, describe, split};
use super::{LayerView, listed};
use crate::diagnostic::Diagnostic;

const MOST_REPORTED: usize = 10;
const NO_WAY: u16 = u16::MAX;

/// An alternative that can hold at the instant at which its state is entered.
struct Row<'a> {
    term: &'a Term,
    transition: usize,
    /// `None` if it locks, which ends the chain.
    to: Option<usize>,
}

/// A state on the way, with the transition that leaves it.
type Step = (usize, usize);

/// Reports the shortest cycles first, and at most one for each lowest state.
pub(super) fn check(
    layer: &LayerView<'_>,
    reached: &[bool],
    budget: &Budget,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(), Spent> {
    let rows: Vec<_> = layer.states().map(|state| rows(layer, state)).collect();
    let mut sources = vec![Vec::new(); rows.len()];
    for (from, rows) in rows.iter().enumerate() {
        rows.iter().filter_map(|row| row.to).for_each(|to| sources[to].push(from));
    }
    let roots = (0..rows.len()).filter(|&root| reached[root]);
    let searches = roots.map(|root| Search::new(&rows, &sources, root, budget));
    let mut searches: VecDeque<_> = searches.collect::<Result<_, _>>()?;
    let mut reported = 0;
    while reported < MOST_REPORTED
        && let Some(search) = searches.pop_front()
    {
        match search.run(budget)? {
            Outcome::Cycle(path, case) => {
                warnings.push(report(layer, &path, &case));
                reported += 1;
            }
            Outcome::NoneSoShort => {
                searches.push_back(Search { longest: 2 * search.longest, ..search })
            }
            Outcome::None => {}
        }
    }
    Ok(())
}

fn rows<'a>(layer: &LayerView<'a>, state: StateId) -> Vec<Row<'a>> {
    let at_end = layer.is_instant(state);
    let exits = layer.machine.exits(state);
    let ready = exits.filter(|(_, exit)| exit.after == 0.0 && (exit.exit == 0.0 || at_end));
    let rows = ready.flat_map(|(transition, exit)| {
        let to = (!exit.locks || exit.blend == 0.0).then_some(exit.to.index());
        exit.condition.terms().iter().map(move |term| Row { term, transition, to })
    });
    rows.filter(|row| row.term.triggers.value == 0 && row.term.end != Some(!at_end))
        .filter(|row| row.term.marker_ranges.holds(layer.ranges_on_entering(state)))
        .collect()
}

fn report(layer: &LayerView<'_>, path: &[Step], case: &Term) -> Diagnostic {
    let name = |&(state, _): &Step| format!("{:?}", layer.layer().states[state].name);
    layer.origin.transitions[path[0].1].place.warning(format!(
        "instant cycle: {} -> {} takes no time {}; make the conditions exclude each other, \
         or have one wait with END, exit, after or lock",
        listed(path.iter().map(name), " -> "),
        name(&path[0]),
        describe(case, layer.machine.definition()),
    ))
}

enum Outcome {
    Cycle(Vec<Step>, Term),
    NoneSoShort,
    None,
}

/// A search for the cycles in which `root` is the lowest state.
struct Search<'a> {
    rows: &'a [Vec<Row<'a>>],
    root: usize,
    /// The fewest transitions from each state to the root, whatever their conditions.
    distances: Vec<u16>,
    /// The most transitions in a cycle that is looked for.
    longest: usize,
}

impl<'a> Search<'a> {
    fn new(
        rows: &'a [Vec<Row<'a>>],
        sources: &[Vec<usize>],
        root: usize,
        budget: &Budget,
    ) -> Result<Self, Spent> {
        let mut distances = vec![NO_WAY; rows.len()];
        distances[root] = 0;
        let mut queue = VecDeque::from([root]);
        while let Some(to) = queue.pop_front() {
            // Such a step is far cheaper than one that compares terms.
            budget.spend(sources[to].len() / 8)?;
            for &from in sources[to].iter().filter(|&&from| from > root) {
                if distances[from] == NO_WAY {
                    distances[from] = distances[to] + 1;
                    queue.push_back(from);
                }
            }
        }
        Ok(Self { rows, root, distances, longest: 2 })
    }

    fn run(&self, budget: &Budget) -> Result<Outcome, Spent> {
        let mut outcome = Outcome::None;
        let mut path = Vec::<Step>::new();
        let mut on_path = vec![false; self.rows.len()];
        // Each is a number of steps taken, the state after them, its next row, and the inputs.
        let mut open = vec![(0, self.root, 0, Term::default())];
        while let Some((depth, state, first, mut case)) = open.pop() {
            path.drain(depth..).for_each(|(left, _)| on_path[left] = false);
            let rows = &self.rows[state][first..];
            budget.spend(rows.len() + 4)?;
            let mut leads_back = |row: &Row<'_>| {
                let is_new = |&to: &usize| to == self.root || to != state && !on_path[to];
                let distance = row.to.filter(is_new).map_or(NO_WAY, |to| self.distances[to]);
                let is_possible = distance != NO_WAY && can_meet(&case, row.term);
                let is_near = depth + usize::from(distance) < self.longest;
                if is_possible && !is_near {
                    outcome = Outcome::NoneSoShort;
                }
                is_possible && is_near
            };
            let Some(useful) = rows.iter().position(&mut leads_back) else { continue };
            let index = rows.iter().position(|row| can_meet(&case, row.term)).unwrap_or(useful);
            let term = untimed(rows[index].term);
            while let Some(failing) = split(&mut case, &term) {
                open.push((depth, state, first + index + 1, failing));
            }
            let Some(to) = rows[index].to.filter(|_| index == useful) else { continue };
            path.push((state, rows[index].transition));
            on_path[state] = true;
            if to == self.root {
                return Ok(Outcome::Cycle(path, case));
            }
            open.push((depth + 1, to, 0, case));
        }
        Ok(outcome)
    }
}

/// A row's term without the tests that every row passes.
fn untimed(term: &Term) -> Term {
    let mut term = term.clone();
    term.triggers = Bits::default();
    term.marker_ranges = Bits::default();
    term.end = None;
    term
}
