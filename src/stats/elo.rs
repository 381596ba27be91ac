//! The logistic Elo model: from scores to a difference in strength.

use std::f64::consts::{LN_10, SQRT_2};

/// The standard errors on either side of a mean that hold 95% of a normal distribution.
pub(super) const Z_95: f64 = 1.959_963_984_540_054;

/// The difference in rating that predicts a score. None for a score of nothing or of everything.
pub(super) fn difference(score: f64) -> Option<f64> {
    (score > 0.0 && score < 1.0).then(|| 400.0 * libm::log10(score / (1.0 - score)))
}

/// What a sample says of a player's strength. Whatever it cannot say is None.
#[derive(Default)]
pub(super) struct Estimate {
    pub elo: Option<f64>,
    /// Half the width of the 95% interval.
    pub error: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
    /// The likelihood of superiority.
    pub los: Option<f64>,
    /// Normalised Elo, and half the width of its 95% interval.
    pub nelo: Option<f64>,
    pub nelo_error: Option<f64>,
}

/// Trials whose scores lie in even steps from none of the points to all of them.
pub(super) struct Sample {
    pub trials: f64,
    pub mean: f64,
    pub deviation: f64,
}

impl Sample {
    /// From how many trials had each score. None if there are none.
    pub fn of(counts: impl ExactSizeIterator<Item = f64> + Clone) -> Option<Sample> {
        let trials = counts.clone().sum::<f64>();
        let steps = (counts.len() - 1) as f64;
        let mean_of = |measure: &dyn Fn(f64) -> f64| {
            counts.clone().enumerate().map(|(step, count)| count * measure(step as f64 / steps)).sum::<f64>() / trials
        };
        let mean = mean_of(&|score| score);
        (trials > 0.0).then(|| Sample {
            trials,
            mean,
            deviation: mean_of(&|score| (score - mean) * (score - mean)).sqrt(),
        })
    }
}

/// The normalised Elo of a mean that is one deviation above a half, for trials with so many possible scores.
pub(super) fn nelo_per_deviation(scores: usize) -> f64 {
    let games_per_trial = (scores - 1) as f64 / 2.0;
    800.0 / LN_10 / games_per_trial.sqrt()
}

impl Estimate {
    /// From how many trials had each score, in even steps from none of the points to all of them.
    pub fn of(counts: &[u64]) -> Estimate {
        let Some(Sample { trials, mean, deviation }) = Sample::of(counts.iter().map(|&count| count as f64)) else {
            return Estimate::default();
        };
        // Trials that all came out alike say nothing of their spread.
        let spread = Some(deviation / trials.sqrt()).filter(|&error| error > 0.0);
        let [low, high] = [-Z_95, Z_95].map(|z| difference(mean + z * spread?));
        let scale = nelo_per_deviation(counts.len());
        Estimate {
            elo: difference(mean),
            error: low.zip(high).map(|(low, high)| (high - low) / 2.0),
            low,
            high,
            los: spread.map(|error| libm::erfc((0.5 - mean) / error / SQRT_2) / 2.0),
            nelo: spread.map(|_| scale * (mean - 0.5) / deviation),
            nelo_error: spread.map(|_| scale * Z_95 / trials.sqrt()),
        }
    }
}
