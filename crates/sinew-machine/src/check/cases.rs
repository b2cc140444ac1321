//! Reasoning about inputs without trying them all. A case is a [`Term`]: all the values that pass it.

use std::cell::Cell;

use sinew::machine::{Bits, Definition, Range, Term};

/// The questions asked here are NP-hard, so they share a number of steps.
pub(super) struct Budget(Cell<usize>);

/// The budget has run out, and the answer is unknown.
pub(super) struct Spent;

impl Budget {
    pub fn new(steps: usize) -> Self {
        Self(Cell::new(steps))
    }

    pub fn spend(&self, steps: usize) -> Result<(), Spent> {
        let left = self.0.get().checked_sub(steps);
        self.0.set(left.unwrap_or(0));
        left.map(drop).ok_or(Spent)
    }
}

pub(super) fn can_meet(a: &Term, b: &Term) -> bool {
    let agree = |a: Bits, b: Bits| (a.value ^ b.value) & a.mask & b.mask == 0;
    let apart = |a: &Range, b: &Range| a.float == b.float && (a.max < b.min || b.max < a.min);
    agree(a.flags, b.flags)
        && agree(a.triggers, b.triggers)
        && agree(a.marker_ranges, b.marker_ranges)
        && a.end.zip(b.end).is_none_or(|(a, b)| a == b)
        && !a.ranges.iter().any(|a| b.ranges.iter().any(|b| apart(a, b)))
}

/// Narrows `case`, which [can meet](can_meet) `term`, by one of the term's tests that it leaves open,
/// and returns the part that fails that test. `None` if the whole case passes the term.
pub(super) fn split(case: &mut Term, term: &Term) -> Option<Term> {
    let mut failing;
    if let Some((passes, fails)) = split_bits(case.flags, term.flags) {
        failing = case.clone();
        (case.flags, failing.flags) = (passes, fails);
    } else if let Some((passes, fails)) = split_bits(case.triggers, term.triggers) {
        failing = case.clone();
        (case.triggers, failing.triggers) = (passes, fails);
    } else if let Some((passes, fails)) = split_bits(case.marker_ranges, term.marker_ranges) {
        failing = case.clone();
        (case.marker_ranges, failing.marker_ranges) = (passes, fails);
    } else if let (None, Some(end)) = (case.end, term.end) {
        failing = case.clone();
        (case.end, failing.end) = (Some(end), Some(!end));
    } else {
        let (passes, fails) = term.ranges.iter().find_map(|range| split_range(case, *range))?;
        failing = case.clone();
        set_range(case, passes);
        set_range(&mut failing, fails);
    }
    Some(failing)
}

fn split_bits(case: Bits, test: Bits) -> Option<(Bits, Bits)> {
    let open = test.mask & !case.mask;
    let bit = open & open.wrapping_neg();
    let with = |value: u64| Bits { mask: case.mask | bit, value: case.value | value & bit };
    (bit != 0).then(|| (with(test.value), with(!test.value)))
}

fn split_range(case: &Term, test: Range) -> Option<(Range, Range)> {
    let range = case.ranges.iter().find(|range| range.float == test.float).copied();
    let range = range.unwrap_or(Range { min: f32::NEG_INFINITY, max: f32::INFINITY, ..test });
    if range.min < test.min {
        Some((Range { min: test.min, ..range }, Range { max: test.min.next_down(), ..range }))
    } else if range.max > test.max {
        Some((Range { max: test.max, ..range }, Range { min: test.max.next_up(), ..range }))
    } else {
        None
    }
}

fn set_range(case: &mut Term, range: Range) {
    match case.ranges.binary_search_by_key(&range.float, |known| known.float) {
        Ok(index) => case.ranges[index] = range,
        Err(index) => case.ranges.insert(index, range),
    }
}

/// A part of `case` in which none of `terms` holds, if there is one.
pub(super) fn outside(case: Term, terms: &[&Term], budget: &Budget) -> Result<Option<Term>, Spent> {
    // Usually it is enough to step round each term in turn.
    budget.spend(terms.len() + 1)?;
    let step_round = |mut case: Term, term: &&Term| {
        if can_meet(&case, term) { split(&mut case, term) } else { Some(case) }
    };
    if let Some(found) = terms.iter().try_fold(case.clone(), step_round) {
        return Ok(Some(found));
    }
    // Taking the term that is nearest to holding ends a hopeless case soonest.
    let mut cases = vec![case];
    while let Some(mut case) = cases.pop() {
        budget.spend(terms.len())?;
        let meeting = terms.iter().filter(|term| can_meet(&case, term));
        let Some(term) = meeting.min_by_key(|term| open_tests(&case, term)) else {
            return Ok(Some(case));
        };
        if let Some(failing) = split(&mut case, term) {
            cases.extend([case, failing]);
        }
    }
    Ok(None)
}

fn open_tests(case: &Term, term: &Term) -> usize {
    let bits = (term.flags.mask & !case.flags.mask).count_ones()
        + (term.triggers.mask & !case.triggers.mask).count_ones()
        + (term.marker_ranges.mask & !case.marker_ranges.mask).count_ones();
    let ranges = term.ranges.iter().filter(|&&range| split_range(case, range).is_some());
    bits as usize + usize::from(term.end.is_some() && case.end.is_none()) + ranges.count()
}

/// The case, to end a sentence with.
pub(super) fn describe(case: &Term, definition: &Definition) -> String {
    match case.describe(definition) {
        text if text.is_empty() => "whatever the inputs are".into(),
        text => format!("when {text}"),
    }
}
