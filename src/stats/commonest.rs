//! Counts of names in bounded memory, which keep the commonest names however late they come.

use super::{
    merge::{Budget, Merge, Named},
    report::Section,
};

/// When it is full, it forgets the rarer half of its names.
#[derive(Default)]
pub(super) struct Commonest {
    pub counts: Named<u64>,
    /// The most by which a count can be too low, and so the most that a forgotten name can have.
    pub shortfall: u64,
    /// The rows that its names take. Only merging keeps this up.
    pub rows: u64,
}

impl Commonest {
    /// The `most` commonest, of those that are commoner than any forgotten name can be.
    pub fn section(&self, most: usize, whole: u64) -> Section {
        let certain = self.counts.iter().filter(|&(_, &count)| count > self.shortfall).count();
        self.counts.section(most.min(certain), whole)
    }
}

impl Merge for Commonest {
    fn merge(&mut self, later: Commonest, budget: &mut Budget) {
        self.shortfall.merge(later.shortfall, budget);
        for (name, count) in later.counts.0 {
            let rows = Budget::rows_of(&name);
            let known = self.counts.0.len();
            self.counts.0.entry(name).or_default().merge(count, budget);
            self.rows += if self.counts.0.len() > known { rows } else { 0 };
        }
        while self.rows > budget.most_rows() {
            let mut counts: Vec<_> = self.counts.0.values().copied().collect();
            let middle = counts.len() / 2;
            let median = *counts.select_nth_unstable(middle).1;
            self.counts.0.retain(|_, count| *count > median);
            self.shortfall.merge(median, budget);
            self.rows = self.counts.iter().map(|(name, _)| Budget::rows_of(name)).sum();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn no_count_is_short_by_more_than_is_said(parts in proptest::collection::vec(proptest::collection::vec(0..30u8, 0..20), 0..20)) {
            let mut total = Commonest::default();
            let mut exact = Named::<u64>::default();
            let mut budget = Budget::new(8);
            for names in parts {
                let mut part = Commonest::default();
                for name in names.iter().map(|&name| (u32::from(name).pow(2) / 30).to_string()) {
                    *part.counts.at(&name) += 1;
                    *exact.at(&name) += 1;
                }
                total.merge(part, &mut budget);
                assert!(total.counts.iter().len() <= 8);
            }
            for (name, &count) in exact.iter() {
                let kept = total.counts.get(name).copied().unwrap_or(0);
                assert!((kept..=kept + total.shortfall).contains(&count));
            }
        }
    }
}
