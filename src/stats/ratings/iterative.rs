//! Solves systems in the Laplacian of a connected, weighted graph by conjugate gradients.

use std::{array, iter};

/// Beyond this many rounds, conjugate gradients give up.
const MOST_ROUNDS: usize = 5000;

pub(super) struct IterativeSolver {
    ends: Vec<[u32; 2]>,
    weights: Vec<f64>,
    /// The nodes themselves, then clusters of them, then clusters of those, and so on.
    levels: Vec<Level>,
}

struct Level {
    /// The weight of the edges that leave each node.
    degrees: Vec<f64>,
    /// Each node's cluster in the next level. Empty in the last.
    parents: Vec<u32>,
}

impl IterativeSolver {
    pub fn new(nodes: usize, edges: impl Iterator<Item = ([u32; 2], f64)>) -> IterativeSolver {
        let (ends, weights): (Vec<_>, Vec<_>) = edges.unzip();
        let levels = Vec::from_iter((nodes > 1).then(|| Level { degrees: vec![0.0; nodes], parents: Vec::new() }));
        let mut solver = IterativeSolver { ends, weights, levels };
        solver.sum_degrees();
        if !solver.is_well_knit(nodes) {
            solver.build_levels(nodes);
            solver.sum_degrees();
        }
        solver
    }

    /// Whether a trial is solved in a few rounds as it is. Clusters would then only slow each round.
    fn is_well_knit(&self, nodes: usize) -> bool {
        const FEW_ROUNDS: usize = 12;
        let trial = (0..nodes).map(|node| [node as f64]).collect();
        self.solve_within(FEW_ROUNDS, trial, |start| start * 1e-8).1
    }

    fn build_levels(&mut self, mut nodes: usize) {
        let mut coarse: Vec<_> =
            iter::zip(&self.ends, &self.weights).map(|(&ends, &weight)| (ends, weight as f32)).collect();
        self.levels.clear();
        while nodes > 1 {
            let (parents, clusters) = cluster(nodes, &mut coarse);
            let parents = if clusters > 1 { parents } else { Vec::new() };
            self.levels.push(Level { degrees: vec![0.0; nodes], parents });
            nodes = clusters;
        }
    }

    /// Gives the same edges new weights.
    pub fn reweigh(&mut self, weights: impl Iterator<Item = f64>) {
        self.weights.clear();
        self.weights.extend(weights);
        self.sum_degrees();
    }

    fn sum_degrees(&mut self) {
        for level in &mut self.levels {
            level.degrees.fill(0.0);
        }
        for (&ends, weight) in iter::zip(&self.ends, &self.weights) {
            let mut ends = ends.map(|end| end as usize);
            for level in &mut self.levels {
                for end in ends {
                    level.degrees[end] += weight;
                }
                ends = ends.map(|end| level.parents.get(end).map_or(0, |&parent| parent as usize));
                if ends[0] == ends[1] {
                    break;
                }
            }
        }
    }

    fn edges(&self) -> impl Iterator<Item = ([usize; 2], f64)> {
        iter::zip(&self.ends, &self.weights).map(|(ends, &weight)| (ends.map(|end| end as usize), weight))
    }

    /// Solves `K` systems at once by conjugate gradients. `enough` gives the squared size of residual at which
    /// to stop, from that at the start. Also says whether that was reached.
    pub fn solve<const K: usize>(&self, wanted: Vec<[f64; K]>, enough: impl Fn(f64) -> f64) -> (Vec<[f64; K]>, bool) {
        self.solve_within(MOST_ROUNDS, wanted, enough)
    }

    fn solve_within<const K: usize>(
        &self,
        rounds: usize,
        mut residual: Vec<[f64; K]>,
        enough: impl Fn(f64) -> f64,
    ) -> (Vec<[f64; K]>, bool) {
        center(&mut residual);
        let mut solution = vec![[0.0; K]; residual.len()];
        if self.levels.is_empty() {
            return (solution, true);
        }
        let mut image = vec![[0.0; K]; residual.len()];
        let mut direction = precondition(&self.levels, &residual);
        let mut size = dot(&residual, &direction);
        let goal = size.map(enough);
        let is_solved = |size: [f64; K]| iter::zip(size, goal).all(|(size, goal)| size <= goal);
        let ratio = |above: [f64; K], below: [f64; K]| {
            array::from_fn(|k| if below[k] > 0.0 { above[k] / below[k] } else { 0.0 })
        };
        for _ in 0..rounds {
            if is_solved(size) {
                break;
            }
            self.multiply(&direction, &mut image);
            let length: [f64; K] = ratio(size, dot(&direction, &image));
            add_scaled(&mut solution, length, &direction);
            add_scaled(&mut residual, length.map(|length| -length), &image);
            let mut next = precondition(&self.levels, &residual);
            let next_size = dot(&residual, &next);
            add_scaled(&mut next, ratio(next_size, size), &direction);
            direction = next;
            size = next_size;
        }
        center(&mut solution);
        (solution, is_solved(size))
    }

    fn multiply<const K: usize>(&self, vector: &[[f64; K]], image: &mut [[f64; K]]) {
        image.fill([0.0; K]);
        for ([one, other], weight) in self.edges() {
            let here = vector[one];
            let there = vector[other];
            let flow: [f64; K] = array::from_fn(|k| weight * (here[k] - there[k]));
            for (sum, flow) in iter::zip(&mut image[one], flow) {
                *sum += flow;
            }
            for (sum, flow) in iter::zip(&mut image[other], flow) {
                *sum -= flow;
            }
        }
    }
}

/// Joins nodes along the heaviest edges into clusters of about four, and leaves the edges between clusters.
/// Gives each node's cluster, and how many there are.
fn cluster(nodes: usize, edges: &mut Vec<([u32; 2], f32)>) -> (Vec<u32>, usize) {
    const USUAL_SIZE: u32 = 4;
    const NONE: u32 = u32::MAX;
    edges.sort_unstable_by(|one, other| other.1.total_cmp(&one.1).then(one.0.cmp(&other.0)));
    let mut parents = vec![NONE; nodes];
    let mut sizes = Vec::new();
    // The second pass takes in the nodes whose neighbours were all in full clusters.
    for most in [USUAL_SIZE, u32::MAX] {
        for ends in edges.iter().map(|(ends, _)| ends.map(|end| end as usize)) {
            let parent = match ends.map(|end| parents[end]) {
                [NONE, NONE] => {
                    sizes.push(1);
                    sizes.len() as u32 - 1
                }
                [NONE, parent] | [parent, NONE] if sizes[parent as usize] < most => parent,
                _ => continue,
            };
            sizes[parent as usize] += 1;
            for end in ends {
                parents[end] = parent;
            }
        }
    }
    edges.retain_mut(|(ends, _)| {
        let [one, other] = ends.map(|end| parents[end as usize]);
        *ends = [one.min(other), one.max(other)];
        one != other
    });
    edges.sort_unstable_by_key(|&(ends, weight)| (ends, weight.to_bits()));
    // Parallel edges become one, with the sum of their weights.
    edges.dedup_by(|(ends, weight), (kept_ends, kept_weight)| {
        let is_parallel = ends == kept_ends;
        if is_parallel {
            *kept_weight += *weight;
        }
        is_parallel
    });
    (parents, sizes.len())
}

/// A rough solution: the sum of the diagonal's at every level. The clusters carry a correction
/// across a long, thin graph at once, as when players meet only their equals.
fn precondition<const K: usize>(levels: &[Level], residual: &[[f64; K]]) -> Vec<[f64; K]> {
    let [level, coarser @ ..] = levels else { return Vec::new() };
    let scaled = iter::zip(residual, &level.degrees).map(|(values, degree)| values.map(|value| value / degree));
    let mut rough: Vec<_> = scaled.collect();
    let add = |sum: &mut [f64; K], more: [f64; K]| *sum = array::from_fn(|k| sum[k] + more[k]);
    let mut gathered = vec![[0.0; K]; coarser.first().map_or(0, |next| next.degrees.len())];
    for (&parent, &values) in iter::zip(&level.parents, residual) {
        add(&mut gathered[parent as usize], values);
    }
    let coarse = precondition(coarser, &gathered);
    for (values, &parent) in iter::zip(&mut rough, &level.parents) {
        add(values, coarse[parent as usize]);
    }
    rough
}

fn dot<const K: usize>(one: &[[f64; K]], other: &[[f64; K]]) -> [f64; K] {
    iter::zip(one, other).fold([0.0; K], |sum, (one, other)| array::from_fn(|k| sum[k] + one[k] * other[k]))
}

fn add_scaled<const K: usize>(sum: &mut [[f64; K]], scale: [f64; K], more: &[[f64; K]]) {
    for (sum, more) in iter::zip(sum, more) {
        *sum = array::from_fn(|k| sum[k] + scale[k] * more[k]);
    }
}

pub(super) fn center<const K: usize>(vector: &mut [[f64; K]]) {
    let means: [f64; K] = array::from_fn(|k| vector.iter().map(|values| values[k]).sum::<f64>() / vector.len() as f64);
    for values in vector.iter_mut() {
        *values = array::from_fn(|k| values[k] - means[k]);
    }
}
