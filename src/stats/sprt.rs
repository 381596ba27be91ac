//! The sequential probability ratio test on normalised Elo, after Van den Bergh's "Comments on normalized Elo".

use std::{iter, str::FromStr};

use super::elo::{Sample, nelo_per_deviation};

/// A test between two hypotheses, each of which is wrongly rejected one time in twenty.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sprt {
    nelo: [f64; 2],
}

impl FromStr for Sprt {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Sprt, Self::Err> {
        let bound = |text: &str| text.trim().parse().ok().filter(|nelo: &f64| nelo.abs() <= 200.0);
        let bounds = text.split_once(',').and_then(|(low, high)| Some([bound(low)?, bound(high)?]));
        let sprt = bounds.filter(|[low, high]| low < high).map(|nelo| Sprt { nelo });
        sprt.ok_or("give two rising bounds in normalised Elo, from -200 to 200, as in 0,5")
    }
}

impl Sprt {
    /// ln 19. The lower bound is its negative.
    pub(super) const UPPER: f64 = 2.944_438_979_166_440_3;

    /// The log-likelihood ratio, from how many trials had each score. None with no trial.
    pub(super) fn llr(self, counts: &[u64]) -> Option<f64> {
        /// A score that never came up may still be given some probability.
        const UNSEEN: f64 = 1e-3;
        if counts.iter().all(|&count| count == 0) {
            return None;
        }
        let counts: Vec<_> = counts.iter().map(|&count| (count as f64).max(UNSEEN)).collect();
        let [null, alternative] = self.nelo.map(|nelo| likeliest(&counts, nelo / nelo_per_deviation(counts.len())));
        let ratios = iter::zip(alternative?, null?).map(|(alternative, null)| libm::log(alternative / null));
        Some(iter::zip(counts, ratios).map(|(count, ratio)| count * ratio).sum()).filter(|llr: &f64| llr.is_finite())
    }

    pub(super) fn verdict(llr: Option<f64>) -> &'static str {
        match llr {
            Some(llr) if llr >= Sprt::UPPER => "H1",
            Some(llr) if llr <= -Sprt::UPPER => "H0",
            _ => "continue",
        }
    }
}

/// The distribution under which the counts are likeliest, of those whose mean is `t` deviations above a half.
/// The constraint is made linear about the last estimate, and its multiplier is found by bisection.
fn likeliest(counts: &[f64], t: f64) -> Option<Vec<f64>> {
    const ROUNDS: usize = 20;
    let total: f64 = counts.iter().sum();
    let mut shares = vec![1.0; counts.len()];
    for _ in 0..ROUNDS {
        let Sample { mean, deviation, .. } = Sample::of(shares.iter().copied())?;
        let scores = (0..counts.len()).map(|step| step as f64 / (counts.len() - 1) as f64);
        let slope = |score: f64| score - 0.5 - t * deviation * (1.0 + ((score - mean) / deviation).powi(2)) / 2.0;
        let slopes: Vec<_> = scores.map(slope).collect();
        let least = slopes.iter().copied().fold(0.0, f64::min);
        let greatest = slopes.iter().copied().fold(0.0, f64::max);
        if least == 0.0 || greatest == 0.0 {
            return None;
        }
        let shares_at =
            |theta: f64| iter::zip(counts, &slopes).map(move |(count, slope)| count / total / (1.0 + theta * slope));
        let mut low = -1.0 / greatest;
        let mut high = -1.0 / least;
        for _ in 0..f64::MANTISSA_DIGITS {
            let middle = low.midpoint(high);
            let excess: f64 = iter::zip(shares_at(middle), &slopes).map(|(share, slope)| share * slope).sum();
            if excess > 0.0 {
                low = middle;
            } else {
                high = middle;
            }
        }
        shares = shares_at(low.midpoint(high)).collect();
    }
    Some(shares)
}
