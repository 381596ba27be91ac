//! One group's ratings and their errors. Strengths are in natural units of log odds until the end.
//!
//! Newton's method finds the maximum. The curvature there is a graph's Laplacian, whose inverse gives
//! the variances if games were tosses of a coin. Draws and paired openings make results vary less than
//! that, so each variance is scaled by how much the player's results really do vary.

use std::{array, f64::consts::LN_10, iter};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::laplacian::Laplacian;
use crate::stats::elo::Z_95;

/// The most players whose variances are computed exactly, at a cost that grows as the cube.
pub(super) const LARGEST_EXACT: usize = 400;

const ELO_PER_UNIT: f64 = 400.0 / LN_10;

/// Two players' games, as the first of them sees them.
#[derive(Clone, Copy)]
pub(super) struct Encounter {
    pub players: [u32; 2],
    pub singles: Trials,
    pub pairs: Trials,
}

/// Independent trials, by the sums of their half points and of the squares of those.
#[derive(Clone, Copy, Default)]
pub(super) struct Trials {
    pub count: u32,
    halves: u32,
    squares: u32,
}

pub(super) struct Fit {
    /// Their mean is 0.
    pub ratings: Vec<f64>,
    /// At 95%, of the difference from that mean.
    pub errors: Vec<f64>,
    pub is_settled: bool,
}

impl Trials {
    pub fn add(&mut self, halves: u8) {
        self.count += 1;
        self.halves += u32::from(halves);
        self.squares += u32::from(halves * halves);
    }

    /// The sum of the squared differences between each trial's points and those expected.
    fn squared_residuals(self, expected: f64) -> f64 {
        f64::from(self.squares) / 4.0 - expected * f64::from(self.halves) + expected * expected * f64::from(self.count)
    }
}

impl Encounter {
    pub fn games(&self) -> u64 {
        u64::from(self.singles.count) + 2 * u64::from(self.pairs.count)
    }

    /// Each player's half points.
    pub fn halves(&self) -> [u64; 2] {
        let first = u64::from(self.singles.halves) + u64::from(self.pairs.halves);
        [first, 2 * self.games() - first]
    }

    fn indices(&self) -> [usize; 2] {
        self.players.map(|player| player as usize)
    }

    /// The first player's expected score.
    fn expected(&self, strengths: &[f64]) -> f64 {
        let [one, other] = self.indices();
        1.0 / (1.0 + libm::exp(strengths[other] - strengths[one]))
    }

    /// The curvature of the log-likelihood.
    fn information(&self, expected: f64) -> f64 {
        self.games() as f64 * (expected * (1.0 - expected)).max(1e-12)
    }
}

/// The encounters must link all the players both ways.
pub(super) fn fit(players: usize, encounters: &[Encounter]) -> Fit {
    const MOST_STEPS: usize = 100;
    /// Farther than this, the curvature of a game says little.
    const LONGEST_STEP: f64 = 2.0;
    let mut laplacian =
        Laplacian::new(players, encounters.iter().map(|encounter| (encounter.players, encounter.information(0.5))));
    let mut strengths = vec![0.0; players];
    let mut is_settled = false;
    for _ in 0..MOST_STEPS {
        let mut gradient = vec![[0.0]; players];
        laplacian.reweigh(encounters.iter().map(|encounter| {
            let expected = encounter.expected(&strengths);
            let [one, other] = encounter.indices();
            let surplus = encounter.halves()[0] as f64 / 2.0 - expected * encounter.games() as f64;
            gradient[one][0] += surplus;
            gradient[other][0] -= surplus;
            encounter.information(expected)
        }));
        let (step, is_solved) = laplacian.solve(gradient, |start| (start * 1e-5).max(1e-22));
        let change = |[one, other]: [usize; 2]| (step[one][0] - step[other][0]).abs();
        let longest = encounters.iter().map(|encounter| change(encounter.indices())).fold(LONGEST_STEP, f64::max);
        let scale = LONGEST_STEP / longest;
        for (strength, [step]) in iter::zip(&mut strengths, &step) {
            *strength += scale * step;
        }
        is_settled = step.iter().all(|[step]| step.abs() < 1e-6);
        if is_settled || !is_solved {
            break;
        }
    }
    let variances =
        if players <= LARGEST_EXACT { laplacian.inverse_diagonal() } else { sampled(&laplacian, &mut is_settled) };
    let errors = iter::zip(variances, dispersions(encounters, &strengths));
    Fit {
        errors: errors.map(|(variance, dispersion)| Z_95 * ELO_PER_UNIT * (variance * dispersion).sqrt()).collect(),
        ratings: strengths.iter().map(|strength| strength * ELO_PER_UNIT).collect(),
        is_settled,
    }
}

/// How much each player's results vary, as a multiple of what tosses of a coin would. A pair of games is one trial.
/// With few games it leans on the group's figure, and that on 1.
fn dispersions(encounters: &[Encounter], strengths: &[f64]) -> Vec<f64> {
    /// The information of thirty even games, and of two.
    const GROUP_WEIGHT: f64 = 7.5;
    const PRIOR_WEIGHT: f64 = 0.5;
    let mut sums = vec![[0.0; 2]; strengths.len()];
    let mut trials = 0.0;
    for encounter @ Encounter { singles, pairs, .. } in encounters {
        let expected = encounter.expected(strengths);
        for player in encounter.indices() {
            sums[player][0] += singles.squared_residuals(expected) + pairs.squared_residuals(2.0 * expected);
            sums[player][1] += encounter.information(expected);
        }
        trials += f64::from(singles.count) + f64::from(pairs.count);
    }
    // The fit itself takes up one trial for each rating but one.
    let unfitted = 1.0 - (strengths.len() - 1) as f64 / trials;
    let blend = |[residuals, information]: [f64; 2], prior: f64, weight: f64| {
        (residuals + prior * weight) / (information * unfitted + weight)
    };
    let group = blend(array::from_fn(|at| sums.iter().map(|sum| sum[at]).sum::<f64>() / 2.0), 1.0, PRIOR_WEIGHT);
    sums.into_iter().map(|sum| blend(sum, group, GROUP_WEIGHT)).collect()
}

/// The diagonal of the inverse, estimated. A variance is that of a player among opponents of known strength,
/// which is exact, plus that of the opponents' mean, which is taken from draws of all the strengths.
fn sampled(laplacian: &Laplacian, is_settled: &mut bool) -> Vec<f64> {
    const MOST_BATCHES: u64 = 8;
    /// As many as fill a line of the cache.
    const LANES: usize = 8;
    /// The sampling may stop once a variance is typically this near, as it soon is where opponents are many and varied.
    const TOLERANCE: f64 = 0.01;
    let degrees = laplacian.degrees();
    let players = laplacian.degrees().len() as f64;
    let exact: Vec<_> = degrees.iter().map(|degree| (1.0 - 1.0 / players).powi(2) / degree).collect();
    let mut squares = vec![0.0; degrees.len()];
    let mut variances = exact.clone();
    for batch in 0..MOST_BATCHES {
        let mut noise = vec![[0.0; LANES]; degrees.len()];
        for (index, ([one, other], weight)) in (0u64..).zip(laplacian.edges()) {
            let signs = xxh3_64_with_seed(&index.to_le_bytes(), batch);
            let size = weight.sqrt();
            let push: [f64; LANES] = std::array::from_fn(|lane| size * (((signs >> lane) & 1) as f64 * 2.0 - 1.0));
            noise[one] = std::array::from_fn(|lane| noise[one][lane] + push[lane]);
            noise[other] = std::array::from_fn(|lane| noise[other][lane] - push[lane]);
        }
        let (draws, is_solved) = laplacian.solve(noise.clone(), |_| 1e-3);
        *is_settled &= is_solved;
        let count = ((batch + 1) as usize * LANES) as f64;
        for (player, variance) in variances.iter_mut().enumerate() {
            let own = |lane: usize| noise[player][lane] / degrees[player] * (1.0 - 1.0 / players);
            squares[player] += (0..LANES).map(|lane| (draws[player][lane] - own(lane)).powi(2)).sum::<f64>();
            *variance = exact[player] + squares[player] / count;
        }
        // A mean of n squares is off by a share of √(2 / n).
        let sampled_shares = iter::zip(&exact, &variances).map(|(exact, variance)| (1.0 - exact / variance).powi(2));
        if (sampled_shares.sum::<f64>() / players * 2.0 / count).sqrt() < TOLERANCE {
            break;
        }
    }
    variances
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sampled_variances_are_near_the_exact_ones() {
        let mut rng = fastrand::Rng::with_seed(1);
        for reach in [3, 119] {
            let edges = (0..1200).map(|n| ([n % 120, (n % 120 + rng.u32(1..=reach)) % 120], rng.f64() + 0.1));
            let laplacian = Laplacian::new(120, edges);
            let mut is_settled = true;
            let ratios = iter::zip(sampled(&laplacian, &mut is_settled), laplacian.inverse_diagonal());
            let worst = ratios.map(|(sampled, exact)| ((sampled / exact).sqrt() - 1.0).abs()).fold(0.0, f64::max);
            assert!(is_settled && worst < if reach == 3 { 0.25 } else { 0.02 }, "{reach}: {worst}");
        }
    }
}
