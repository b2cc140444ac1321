//! Turns the transitions of a layer and of the machines in it into those of one flat machine.
//!
//! One that leads to a machine is copied for each of its entries, and one that leaves a machine for each
//! state in it. To its parent, a machine's `END` is the moment at which one of its exits holds, so the two
//! are joined into one transition. No state stands in between, and so no event tells of one.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

use sinew::limits;
use sinew::machine::{Condition, LayerId, StateId, Term, Transition};

use super::all;
use super::inputs::Inputs;
use super::transition::{self, Blend};
use super::tree::Branch;
use crate::diagnostic::{Diagnostics, Result};
use crate::draft::{ANY, ENTRY, EXIT, MachineDraft, TransitionDraft};
use crate::origin::TransitionOrigin;
use crate::text::Text;

pub(super) struct Flat {
    pub start: usize,
    /// Those of a parent come before those of the machines in it.
    pub transitions: Vec<(Transition, TransitionOrigin)>,
}

pub(super) fn layer(
    draft: &MachineDraft,
    tree: &[Branch<'_>],
    layer: LayerId,
    inputs: &mut Inputs,
) -> Result<Flat, Diagnostics> {
    let ids = inputs.definition.state_ids(layer).collect();
    let mut flattener = Flattener {
        inputs,
        ids,
        ways: Vec::new(),
        count: 0,
        exits: Vec::new(),
        used: HashSet::new(),
    };
    let scope = flattener.machine(draft, tree, 0, Blend::DEFAULT)?;
    let start = draft.start.as_ref().map_or(Ok(&scope.children[0]), |name| scope.find(name))?.start;
    let Flattener { mut ways, exits, used, .. } = flattener;
    if let Some((_, exit)) = exits.iter().find(|(written, _)| !used.contains(written)) {
        let fault =
            "EXIT leads nowhere; add a transition from this machine with END in its condition";
        return Err(exit.to.place.error(fault).into());
    }
    ways.sort_by_key(|way| way.order);
    let transitions = ways.into_iter().map(|way| (way.transition, way.origin)).collect();
    Ok(Flat { start, transitions })
}

/// A transition on its way into the flat machine.
#[derive(Clone)]
struct Way<'a> {
    transition: Transition,
    origin: TransitionOrigin,
    /// The depth of its machine, and its place in writing. An exit keeps its own when it is joined.
    order: (usize, usize),
    /// That of the last transition that is joined in it.
    blend: Blend,
    /// The transitions to `EXIT` that are joined in it, from the innermost, by their places in writing.
    exits: Vec<(usize, &'a TransitionDraft)>,
}

/// A state, or a machine with all the states in it.
#[derive(Default)]
struct Node<'a> {
    states: Range<usize>,
    is_machine: bool,
    start: usize,
    /// The states to enter in place of the start, each under a condition, in the order tried.
    entries: Vec<(Condition, usize)>,
    /// The ways out of a machine, still without their targets.
    exits: Vec<Way<'a>>,
}

impl Node<'_> {
    fn ways_in(&self) -> impl Iterator<Item = (Condition, usize)> {
        self.entries.iter().cloned().chain([(Condition::always(), self.start)])
    }
}

/// What the transitions of one machine can name, and what they make of the machine itself.
#[derive(Default)]
struct Scope<'a> {
    depth: usize,
    children: Vec<Rc<Node<'a>>>,
    /// The children and all below them, by their names from here.
    named: HashMap<String, Rc<Node<'a>>>,
    entries: Vec<(Condition, usize)>,
    exits: Vec<Way<'a>>,
}

impl<'a> Scope<'a> {
    fn find(&self, name: &Text) -> Result<&Rc<Node<'a>>> {
        if let Some(node) = self.named.get(&name.text) {
            return Ok(node);
        }
        if name.text == ANY {
            return Err(name
                .place
                .error("* stands for any state, so it can be left but not entered"));
        }
        let mut all: Vec<_> = self.named.iter().collect();
        all.sort_unstable_by_key(|&(name, node)| (node.states.start, name));
        Ok(all[name.find("state", all.iter().map(|(name, _)| name.as_str()))?].1)
    }

    /// Whether the name is this pseudo-state's. A layer has none.
    fn is(&self, name: &Text, pseudo_state: &str) -> bool {
        self.depth > 0 && name.text == pseudo_state
    }
}

struct Flattener<'i, 'a> {
    inputs: &'i mut Inputs,
    ids: Vec<StateId>,
    ways: Vec<Way<'a>>,
    /// The last number that was given to a transition or a machine.
    count: usize,
    /// All transitions to `EXIT`, and those of them that lead somewhere.
    exits: Vec<(usize, &'a TransitionDraft)>,
    used: HashSet<usize>,
}

impl<'a> Flattener<'_, 'a> {
    fn machine(
        &mut self,
        draft: &'a MachineDraft,
        children: &[Branch<'a>],
        depth: usize,
        blend: Blend,
    ) -> Result<Scope<'a>, Diagnostics> {
        let blend = blend.changed_by(&draft.settings)?;
        let mut scope = Scope { depth, ..Scope::default() };
        for child in children {
            self.add_child(child, blend, &mut scope)?;
        }
        self.inputs.infers = draft.infers_inputs;
        let machine = self.next_number();
        let read = |draft| self.read(draft, blend, machine, depth).map(|way| (draft, way));
        let mut written = all(draft.transitions.iter().map(read))?;
        if depth > 0 || children.iter().any(|child| child.draft.machine.is_some()) {
            // Entries and joined exits have no priorities of their own, so their order must do.
            written.sort_by_key(|(_, way)| Reverse(way.transition.priority));
        }
        all(written.into_iter().map(|(draft, way)| self.add(draft, way, &mut scope)))?;
        for (index, child) in children.iter().enumerate().filter(|(_, child)| child.is_final) {
            let ways = self.ways_from_final(child, &scope.children[index], depth, blend);
            scope.exits.extend(ways);
        }
        Ok(scope)
    }

    fn add_child(
        &mut self,
        child: &Branch<'a>,
        blend: Blend,
        scope: &mut Scope<'a>,
    ) -> Result<(), Diagnostics> {
        let name = &child.draft.name.text;
        let states = child.states.clone();
        let mut node = Node { start: states.start, states, ..Node::default() };
        if let Some(machine) = &child.draft.machine {
            let mut inner = self.machine(machine, &child.children, scope.depth + 1, blend)?;
            inner.entries.extend(inner.children[0].entries.iter().cloned());
            node = Node { is_machine: true, entries: inner.entries, exits: inner.exits, ..node };
            let below = inner.named.into_iter();
            scope.named.extend(below.map(|(inner, node)| (format!("{name}/{inner}"), node)));
        }
        let node = Rc::new(node);
        scope.named.insert(name.clone(), node.clone());
        scope.children.push(node);
        Ok(())
    }

    fn next_number(&mut self) -> usize {
        self.count += 1;
        self.count
    }

    fn read(
        &mut self,
        draft: &TransitionDraft,
        blend: Blend,
        machine: usize,
        depth: usize,
    ) -> Result<Way<'a>> {
        let written = self.next_number();
        let blend = blend.changed_by(&draft.settings)?;
        Ok(Way {
            transition: transition::read(draft, blend, self.ids[0], self.inputs)?,
            origin: TransitionOrigin { place: draft.place.clone(), written, machine },
            order: (depth, written),
            blend,
            exits: Vec::new(),
        })
    }

    /// A final state leaves its machine at its `END`.
    fn ways_from_final(
        &mut self,
        child: &Branch<'_>,
        node: &Node<'a>,
        depth: usize,
        blend: Blend,
    ) -> Vec<Way<'a>> {
        if node.is_machine {
            return node.exits.clone();
        }
        let state = self.ids[node.start];
        let written = self.next_number();
        let origin =
            TransitionOrigin { place: child.draft.name.place.clone(), written, machine: written };
        let transition = Transition::new(state, state).when(Condition::end());
        vec![Way { transition, origin, order: (depth, written), blend, exits: Vec::new() }]
    }

    fn add(
        &mut self,
        draft: &'a TransitionDraft,
        way: Way<'a>,
        scope: &mut Scope<'a>,
    ) -> Result<()> {
        if scope.is(&draft.from, ENTRY) {
            return add_entry(draft, &way.transition.condition, scope);
        }
        let target =
            (!scope.is(&draft.to, EXIT)).then(|| scope.find(&draft.to).cloned()).transpose()?;
        let written = way.origin.written;
        let mut ways = self.leaving(draft, way, target.as_deref(), scope)?;
        let Some(target) = target else {
            self.exits.push((written, draft));
            ways.iter_mut().for_each(|way| way.exits.push((written, draft)));
            scope.exits.extend(ways);
            return check_count(scope.exits.len(), draft);
        };
        for way in ways {
            self.enter(way, &target)?;
            check_count(self.ways.len(), draft)?;
        }
        Ok(())
    }

    /// A copy for each state that the transition leaves.
    fn leaving(
        &mut self,
        draft: &TransitionDraft,
        way: Way<'a>,
        target: Option<&Node<'a>>,
        scope: &Scope<'a>,
    ) -> Result<Vec<Way<'a>>> {
        if draft.from.text != ANY {
            let source = scope.find(&draft.from)?;
            if source.is_machine && source.exits.is_empty() && tests_end(&way.transition) {
                return Err(draft.place.error(format!(
                    "machine {:?} has no END; give it a final state, or a transition to EXIT",
                    draft.from.text
                )));
            }
            return self.leave(source, &way, draft);
        }
        let has_machines = scope.children.iter().any(|child| child.is_machine);
        let is_same_for_all =
            !has_machines || !(tests_end(&way.transition) || waits(&way.transition));
        if scope.depth == 0 && is_same_for_all && target.is_some_and(|target| !target.is_machine) {
            return Ok(vec![way]);
        }
        let mut ways = Vec::new();
        for child in
            scope.children.iter().filter(|child| target.is_none_or(|to| to.states != child.states))
        {
            ways.extend(self.leave(child, &way, draft)?);
        }
        let is_there = |from: StateId| target.is_some_and(|to| to.states.contains(&from.index()));
        ways.retain(|way| !way.transition.from.is_some_and(is_there));
        Ok(ways)
    }

    fn leave(
        &mut self,
        source: &Node<'a>,
        way: &Way<'a>,
        draft: &TransitionDraft,
    ) -> Result<Vec<Way<'a>>> {
        let from = |state: usize, mut way: Way<'a>| {
            way.transition.from = Some(self.ids[state]);
            way
        };
        if !source.is_machine {
            return Ok(vec![from(source.start, way.clone())]);
        }
        let terms = way.transition.condition.terms();
        if waits(&way.transition) || terms.iter().any(|term| term.end == Some(false)) {
            let from = if draft.from.text == ANY { "`*`, which takes in a machine," } else { "it" };
            return Err(draft.place.error(format!(
                "a machine has no clip or clock of its own, so a transition from {from} cannot have \
                 exit, after or !END; give that to a transition to EXIT in it",
            )));
        }
        let [at_end, at_once] = [Some(true), None].map(|end| with_end(terms, end));
        let mut ways = Vec::new();
        if !at_once.terms().is_empty() || at_end.terms().is_empty() {
            let mut way = way.clone();
            set_condition(&mut way.transition, at_once);
            ways.extend(source.states.clone().map(|state| from(state, way.clone())));
        }
        for exit in source.exits.iter().filter(|_| !at_end.terms().is_empty()) {
            let mut transition = exit.transition.clone();
            set_condition(&mut transition, exit.transition.condition.clone() & at_end.clone());
            transition.priority = transition.priority.saturating_add(way.transition.priority);
            transition.locks |= way.transition.locks;
            let origin = TransitionOrigin { machine: self.next_number(), ..way.origin.clone() };
            ways.push(Way { transition, origin, blend: way.blend, ..exit.clone() });
        }
        Ok(ways)
    }

    /// Adds a copy for each state that the transition may enter. What an exit says of the blend wins.
    fn enter(&mut self, mut way: Way<'a>, target: &Node<'a>) -> Result<()> {
        let mut exits = way.exits.iter().rev();
        let blend =
            exits.try_fold(way.blend, |blend, (_, exit)| blend.changed_by(&exit.settings))?;
        blend.apply(&mut way.transition);
        self.used.extend(way.exits.iter().map(|(written, _)| written));
        for (entry, state) in target.ways_in() {
            let mut copy = way.clone();
            copy.transition.to = self.ids[state];
            if entry != Condition::always() {
                set_condition(&mut copy.transition, way.transition.condition.clone() & entry);
            }
            self.ways.push(copy);
        }
        Ok(())
    }
}

fn add_entry(draft: &TransitionDraft, condition: &Condition, scope: &mut Scope<'_>) -> Result<()> {
    if let Some((key, _)) = draft.settings.0.iter().find(|(key, _)| key.text != "priority") {
        let fault =
            format!("a transition from ENTRY only chooses a state, and has no {}", key.text);
        return Err(key.place.error(fault));
    }
    if condition.terms().iter().any(|term| term.end.is_some() || term.marker_ranges.mask != 0) {
        return Err(draft
            .place
            .error("ENTRY plays no clip, so it has no END and no marker ranges"));
    }
    let target = scope.find(&draft.to)?.clone();
    scope.entries.extend(target.ways_in().map(|(entry, state)| (condition.clone() & entry, state)));
    limits::check("entries of a machine", scope.entries.len(), limits::TERMS)
        .map_err(|cause| draft.place.error(cause))
}

fn check_count(count: usize, draft: &TransitionDraft) -> Result<()> {
    limits::check("transitions", count, limits::TRANSITIONS)
        .map_err(|cause| draft.place.error(cause))
}

fn tests_end(transition: &Transition) -> bool {
    transition.condition.terms().iter().any(|term| term.end.is_some())
}

fn waits(transition: &Transition) -> bool {
    transition.exit > 0.0 || transition.after > 0.0
}

/// The alternatives that ask this of `END`, without that test.
fn with_end(terms: &[Term], end: Option<bool>) -> Condition {
    terms.iter().filter(|term| term.end == end).fold(Condition::never(), |condition, term| {
        let mut term = term.clone();
        term.end = None;
        condition | term
    })
}

/// The author's text stays only while it is the whole condition.
fn set_condition(transition: &mut Transition, condition: Condition) {
    if condition != transition.condition {
        transition.condition = condition;
        transition.text = None;
    }
}
