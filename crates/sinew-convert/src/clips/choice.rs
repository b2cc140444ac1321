//! Which clips the user means.

use super::Entry;
use crate::error::Fault;

/// The entries that `wanted` names, or all if it is empty, in their own order.
pub(crate) fn choose(entries: Vec<Entry>, wanted: &[String]) -> Result<Vec<Entry>, Fault> {
    let mut chosen = vec![wanted.is_empty(); entries.len()];
    for wanted in wanted {
        chosen[find_clip(entries.iter().map(Entry::name), wanted)?] = true;
    }
    let entries = entries.into_iter().zip(chosen);
    Ok(entries.filter_map(|(entry, chosen)| chosen.then_some(entry)).collect())
}

/// A clip is named by its name, or else by its index.
pub(crate) fn find_clip<'a>(
    names: impl ExactSizeIterator<Item = &'a str> + Clone,
    wanted: &str,
) -> Result<usize, Fault> {
    let by_index = wanted.parse().ok().filter(|&index| index < names.len());
    Ok(sinew::find_name("clip", wanted, names).or_else(|error| by_index.ok_or(error))?)
}
