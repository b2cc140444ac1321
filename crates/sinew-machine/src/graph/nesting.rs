//! A layer's chart, with the nested machines that its flat states came from.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use sinew::machine::{Definition, Layer, State, Transition};

use super::chart::{
    Arrow, Chart, Kind, Line, Node, Style, captioned, condition, heading, lines, node, timing,
};

impl Chart {
    pub fn new(definition: &Definition, layer: &Layer) -> Self {
        let machine = Nested { definition, layer, states: 0..layer.states.len(), depth: 0 };
        machine.chart(heading(layer), layer.start)
    }
}

/// The states of one machine, with those of the machines in it.
struct Nested<'a> {
    definition: &'a Definition,
    layer: &'a Layer,
    states: Range<usize>,
    depth: usize,
}

impl Nested<'_> {
    fn chart(&self, heading: Vec<Line>, start: usize) -> Chart {
        let groups = self.groups();
        let mut nodes = Vec::new();
        let mut nested = Vec::new();
        for group in &groups {
            let state = &self.layer.states[group.start];
            let Some(name) = state.nesting.get(self.depth) else {
                nodes.push(node(self.definition, state, self.short_name(group.start, 0)));
                continue;
            };
            nodes.push(Node { lines: captioned(name, &["machine".into()]), kind: Kind::Machine });
            let inner = Nested { states: group.clone(), depth: self.depth + 1, ..*self };
            nested.push(inner.chart(captioned(name, &[]), group.start));
        }
        let arrows = self.arrows(&groups);
        if arrows.iter().any(|arrow| arrow.from == groups.len()) {
            nodes.push(Node { lines: lines("any state", Style::Condition), kind: Kind::Any });
        }
        Chart { heading, nodes, arrows, start: group_of(&groups, start), states: groups, nested }
    }

    /// The states of each node: one, or all of a machine's.
    fn groups(&self) -> Vec<Range<usize>> {
        let machine_of = |state: usize| self.layer.states[state].nesting.get(self.depth);
        let states: Vec<_> = self.states.clone().collect();
        let runs =
            states.chunk_by(|&a, &b| machine_of(a).is_some() && machine_of(a) == machine_of(b));
        runs.map(|run| run[0]..run[0] + run.len()).collect()
    }

    /// A state's name, without those of the machines around it down to so many `deeper` than this one.
    fn short_name(&self, state: usize, deeper: usize) -> &str {
        let State { name, nesting, .. } = &self.layer.states[state];
        let machines = nesting.iter().take(self.depth + deeper);
        machines.fold(name, |rest, machine| {
            rest.strip_prefix(machine.as_str())
                .and_then(|rest| rest.strip_prefix('/'))
                .unwrap_or(rest)
        })
    }

    /// A transition that leaves every state of a machine alike is drawn once.
    fn arrows(&self, groups: &[Range<usize>]) -> Vec<Arrow> {
        let mut labels = Vec::<(usize, usize, [String; 2], Vec<usize>)>::new();
        let mut known = HashMap::new();
        for transition in &self.layer.transitions {
            let Some(from) = self.source_of(transition, groups) else { continue };
            let words = [condition(self.definition, transition), timing(transition)];
            let to = transition.to.index();
            let is_machine = transition.from.is_some_and(|from| self.is_in_machine(from.index()));
            let key = (from, to, words.clone(), (!is_machine).then_some(labels.len()));
            let index = *known.entry(key).or_insert_with(|| {
                labels.push((from, to, words, Vec::new()));
                labels.len() - 1
            });
            labels[index].3.extend(transition.from.map(|from| from.index()));
        }
        let mut pairs = BTreeMap::<_, Vec<_>>::new();
        for (from, to, [condition, timing], sources) in labels {
            let target = group_of(groups, to);
            let label = pairs.entry((from, target)).or_default();
            label.extend(lines(&condition, Style::Condition));
            if groups.get(from).is_some_and(|group| sources.len() < group.len()) {
                let names: Vec<_> =
                    sources.iter().map(|&state| self.short_name(state, 1)).collect();
                label.extend(lines(&format!("from {}", names.join(", ")), Style::Note));
            }
            if to != groups[target].start {
                label.extend(lines(&format!("to {}", self.short_name(to, 1)), Style::Note));
            }
            label.extend(lines(&timing, Style::Note));
        }
        pairs.into_iter().map(|((from, to), lines)| Arrow { from, to, lines }).collect()
    }

    /// The node that a transition leaves, if this is the innermost machine that has both its ends.
    fn source_of(&self, transition: &Transition, groups: &[Range<usize>]) -> Option<usize> {
        let Some(from) = transition.from else { return (self.depth == 0).then_some(groups.len()) };
        let ends = [from.index(), transition.to.index()];
        if !ends.iter().all(|end| self.states.contains(end)) {
            return None;
        }
        let [source, target] = ends.map(|end| group_of(groups, end));
        (source != target || !self.is_in_machine(ends[0])).then_some(source)
    }

    /// Whether a state is in a machine within this one.
    fn is_in_machine(&self, state: usize) -> bool {
        self.layer.states[state].nesting.len() > self.depth
    }
}

fn group_of(groups: &[Range<usize>], state: usize) -> usize {
    groups.partition_point(|group| group.end <= state)
}
