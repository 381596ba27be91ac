//! One stable sort for every list that is not on a hot path.
//!
//! std's sorts are compiled again for each closure, at about 10 kB each. These methods all share one copy, and pay
//! for it with an indirect call for each comparison and an index for each item.

use std::cmp::Ordering;

/// The stable sorts of a slice, with the meanings that std gives them.
pub(crate) trait ColdSort<T> {
    fn cold_sort_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// Works each item's key out once.
    fn cold_sort_by_cached_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);

    fn cold_sort_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.cold_sort_by(|one, other| key(one).cmp(&key(other)));
    }

    fn cold_sort(&mut self)
    where
        T: Ord,
    {
        self.cold_sort_by(T::cmp);
    }
}

impl<T> ColdSort<T> for [T] {
    fn cold_sort_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        if let Some(order) = sorted_indices(self.len(), &|one, other| compare(&self[one], &self[other])) {
            permute(order, &mut |one, other| self.swap(one, other));
        }
    }

    fn cold_sort_by_cached_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).collect();
        if let Some(order) = sorted_indices(keys.len(), &|one, other| keys[one].cmp(&keys[other])) {
            permute(order, &mut |one, other| self.swap(one, other));
        }
    }
}

/// For each place, the index of the item that belongs there. None if the items are in order already.
#[inline(never)]
fn sorted_indices(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Option<Vec<usize>> {
    if (1..length).all(|index| compare(index - 1, index).is_le()) {
        return None;
    }
    let mut order: Vec<usize> = (0..length).collect();
    order.sort_by(|&one, &other| compare(one, other));
    Some(order)
}

/// Swaps the items into the given order, one cycle at a time. A place that is settled points to itself.
#[inline(never)]
fn permute(mut order: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..order.len() {
        let mut place = start;
        while order[place] != start {
            let source = order[place];
            swap(place, source);
            order[place] = place;
            place = source;
        }
        order[place] = place;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn the_order_is_that_of_the_stable_sort_of_std(items: Vec<u8>) {
            let key = |item: &u8| item % 8;
            let mut expected = items.clone();
            expected.sort_by_key(key);

            let mut sorted = items.clone();
            sorted.cold_sort_by_key(key);
            assert_eq!(sorted, expected);

            let mut sorted = items;
            sorted.cold_sort_by_cached_key(key);
            assert_eq!(sorted, expected);
        }
    }
}
