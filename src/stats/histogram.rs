//! Fine bins, gathered into as many bars as a medium has room for.

use std::collections::BTreeMap;

pub(crate) struct Histogram {
    /// The width of a bin.
    pub step: u32,
    /// The counts, by the lowest value of their bins.
    pub bins: BTreeMap<u32, u64>,
}

impl Histogram {
    /// About `most` bars of a round width. The farthest hundredth at each end shares the end's bar,
    /// so that one misprinted year does not flatten the rest.
    pub(crate) fn gathered(&self, most: u32) -> Vec<(String, u64)> {
        let bins = || self.bins.iter().map(|(&from, &count)| (u64::from(from), count));
        let tail = bins().map(|(_, count)| count).fold(0, u64::saturating_add) / 100;
        let ends = |tail| bin_after(tail, bins()).zip(bin_after(tail, bins().rev()));
        let Some((least, greatest)) = ends(0) else { return Vec::new() };
        let Some((low, high)) = ends(tail) else { return Vec::new() };
        let mut widths = (0..10).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
        let fits = |&width: &u64| width >= self.step.into() && high / width - low / width < most.into();
        let width = widths.find(fits).unwrap_or(u32::MAX.into());
        let first = low / width;
        let last = high / width;
        let bar = |index| {
            let held = bins().filter(|(from, _)| (from / width).clamp(first, last) == index);
            let from = if index == first { least } else { index * width };
            let to = if index == last { greatest + u64::from(self.step) } else { (index + 1) * width } - 1;
            let name = if from == to { from.to_string() } else { format!("{from}–{to}") };
            (name, held.map(|(_, count)| count).fold(0, u64::saturating_add))
        };
        (first..=last).map(bar).collect()
    }
}

/// The bin that holds the next value once `skipped` values are left out.
fn bin_after(mut skipped: u64, bins: impl Iterator<Item = (u64, u64)>) -> Option<u64> {
    for (from, count) in bins {
        if count > skipped {
            return Some(from);
        }
        skipped -= count;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outlier_joins_the_nearest_bar() {
        let years = Histogram { step: 1, bins: [(202, 1), (2020, 150), (2022, 50)].into() };
        assert_eq!(years.gathered(8), [("202–2020".into(), 151), ("2021".into(), 0), ("2022".into(), 50)]);
    }
}
