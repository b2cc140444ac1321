//! Stable sorting outside a frame.
//!
//! The standard sort is kilobytes of code for each type and comparison. These sort indices instead, so all share one.

use std::cmp::Ordering;

pub(crate) fn ascending<T: Ord>(items: &mut [T]) {
    by(items, T::cmp);
}

pub(crate) fn by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    by(items, |a, b| key(a).cmp(&key(b)));
}

pub(crate) fn by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let swaps = swaps(items.len(), &|a, b| compare(&items[a], &items[b]));
    for (place, &other) in swaps.iter().enumerate() {
        items.swap(place, other);
    }
}

/// Each value once, in ascending order.
pub(crate) fn distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    ascending(&mut items);
    items.dedup();
    items
}

/// For each place in turn, the one to swap it with. There are none if the items are in order.
#[inline(never)]
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..count).all(|index| compare(index - 1, index).is_le()) {
        return Vec::new();
    }
    let mut sources: Vec<_> = (0..count).collect();
    sources.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    for place in 0..count {
        // An item from an earlier place has been swapped away, perhaps more than once.
        let mut source = sources[place];
        while source < place {
            source = sources[source];
        }
        sources[place] = source;
    }
    sources
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    proptest::proptest! {
        #[test]
        fn the_order_is_that_of_the_standard_stable_sort(mut items: Vec<(u8, u32)>) {
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0 % 8);
            super::by_key(&mut items, |item| item.0 % 8);
            assert_eq!(items, expected);
        }
    }
}
