//! Moving characters' results in place, when those before them change in size.

use super::kind::Counts;

/// Where one character's results go. Moves are in the characters' order.
#[derive(Clone, Copy, Debug)]
pub(super) struct Move {
    /// `None` for a new character.
    pub from: Option<Counts>,
    pub to: Counts,
    pub counts: Counts,
}

/// `count` picks this list's share of the counts. The list has room for its items both before and after.
pub(super) fn rearrange<T: Copy>(
    list: &mut [T],
    moves: &[Move],
    count: impl Fn(Counts) -> usize,
    blank: T,
) {
    let kept = moves
        .iter()
        .filter_map(|step| Some((count(step.from?), count(step.to), count(step.counts))));
    // In this order, nothing is overwritten before it has moved.
    let down = kept.clone().filter(|(from, to, _)| to < from);
    let up = kept.rev().filter(|(from, to, _)| to > from);
    for (from, to, length) in down.chain(up) {
        list.copy_within(from..from + length, to);
    }
    for step in moves.iter().filter(|step| step.from.is_none()) {
        list[count(step.to)..][..count(step.counts)].fill(blank);
    }
}

/// The same, for a list that ends up with its share of `total`.
pub(super) fn rearrange_vec<T: Copy>(
    list: &mut Vec<T>,
    moves: &[Move],
    total: Counts,
    count: impl Fn(Counts) -> usize,
    blank: T,
) {
    list.resize(list.len().max(count(total)), blank);
    rearrange(list, moves, &count, blank);
    list.truncate(count(total));
}
