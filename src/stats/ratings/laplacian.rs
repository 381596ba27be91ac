//! Linear systems in the Laplacian of a connected, weighted graph. Solutions have a mean of 0.
//!
//! The nodes with few edges are eliminated exactly, which takes a whole ladder in linear time. The core that is left is
//! well knit, and so quick to solve by iteration.

use std::{array, iter};

use super::{
    elimination::{Elimination, Link},
    iterative::{IterativeSolver, center},
};

pub(super) struct Laplacian {
    ends: Vec<[u32; 2]>,
    weights: Vec<f64>,
    degrees: Vec<f64>,
    elimination: Elimination,
    /// The weight of each of the elimination's links, when its node is eliminated.
    link_weights: Vec<f64>,
    core: IterativeSolver,
}

impl Laplacian {
    pub fn new(nodes: usize, edges: impl Iterator<Item = ([u32; 2], f64)>) -> Laplacian {
        let (ends, weights): (Vec<_>, Vec<_>) = edges.unzip();
        let elimination = Elimination::plan(nodes, &ends);
        let (link_weights, reduced) = elimination.weigh(&weights);
        let core_edges = elimination.core_edges.iter().map(|&(ends, edge)| (ends, reduced[edge as usize]));
        let core = IterativeSolver::new(elimination.core.len(), core_edges);
        let mut laplacian = Laplacian { ends, weights, degrees: vec![0.0; nodes], elimination, link_weights, core };
        laplacian.sum_degrees();
        laplacian
    }

    /// Gives the same edges new weights.
    pub fn reweigh(&mut self, weights: impl Iterator<Item = f64>) {
        self.weights.clear();
        self.weights.extend(weights);
        self.sum_degrees();
        let (link_weights, reduced) = self.elimination.weigh(&self.weights);
        self.link_weights = link_weights;
        self.core.reweigh(self.elimination.core_edges.iter().map(|&(_, edge)| reduced[edge as usize]));
    }

    fn sum_degrees(&mut self) {
        self.degrees.fill(0.0);
        for (ends, weight) in iter::zip(&self.ends, &self.weights) {
            for &end in ends {
                self.degrees[end as usize] += weight;
            }
        }
    }

    /// The weight of the edges that leave each node.
    pub fn degrees(&self) -> &[f64] {
        &self.degrees
    }

    pub fn edges(&self) -> impl Iterator<Item = ([usize; 2], f64)> {
        iter::zip(&self.ends, &self.weights).map(|(ends, &weight)| (ends.map(|end| end as usize), weight))
    }

    /// Solves `K` systems at once. `enough` gives the squared size of residual at which to stop, from that at the
    /// start. Also says whether that was reached.
    pub fn solve<const K: usize>(
        &self,
        mut values: Vec<[f64; K]>,
        enough: impl Fn(f64) -> f64,
    ) -> (Vec<[f64; K]>, bool) {
        center(&mut values);
        let steps = || {
            self.elimination.steps.iter().map(|(node, links)| {
                let weights = &self.link_weights[links.clone()];
                (
                    *node as usize,
                    iter::zip(&self.elimination.links[links.clone()], weights),
                    weights.iter().sum::<f64>(),
                )
            })
        };
        // Each node hands its share of the right-hand side on to its neighbours.
        for (node, links, total) in steps() {
            values[node] = values[node].map(|value| value / total);
            for (&Link { neighbour, .. }, weight) in links {
                let neighbour = neighbour as usize;
                values[neighbour] = array::from_fn(|k| values[neighbour][k] + weight * values[node][k]);
            }
        }
        let core = &self.elimination.core;
        let (solution, is_solved) = self.core.solve(core.iter().map(|&node| values[node as usize]).collect(), enough);
        for (&node, solved) in iter::zip(core, solution) {
            values[node as usize] = solved;
        }
        for (node, links, total) in steps().rev() {
            for (&Link { neighbour, .. }, weight) in links {
                values[node] = array::from_fn(|k| values[node][k] + weight / total * values[neighbour as usize][k]);
            }
        }
        center(&mut values);
        (values, is_solved)
    }

    /// The diagonal of the pseudo-inverse, by Cholesky's method. Adding 1/n to every entry makes the
    /// matrix definite, and adds the same to its inverse.
    pub fn inverse_diagonal(&self) -> Vec<f64> {
        let nodes = self.degrees().len();
        let shift = 1.0 / nodes as f64;
        let mut rows: Vec<_> = (0..nodes).map(|row| vec![shift; row + 1]).collect();
        for (node, degree) in self.degrees().iter().enumerate() {
            rows[node][node] += degree;
        }
        for ([one, other], weight) in self.edges() {
            rows[one.max(other)][one.min(other)] -= weight;
        }
        let product = |one: &[f64], other: &[f64]| iter::zip(one, other).map(|(one, other)| one * other).sum::<f64>();
        for at in 0..nodes {
            let (above, [row, ..]) = rows.split_at_mut(at) else { break };
            for (column, earlier) in above.iter().enumerate() {
                row[column] = (row[column] - product(&row[..column], earlier)) / earlier[column];
            }
            row[at] = (row[at] - product(&row[..at], &row[..at])).max(f64::EPSILON).sqrt();
        }
        let entry = |node: usize| {
            let mut column = vec![1.0 / rows[node][node]];
            for (at, row) in rows.iter().enumerate().skip(node + 1) {
                column.push(-product(&row[node..at], &column) / row[at]);
            }
            (product(&column, &column) - shift).max(0.0)
        };
        (0..nodes).map(entry).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_solution_fits_its_system_in_ladders_stars_and_knots() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (reach, extra) in [(1, 0), (3, 400), (299, 30), (299, 400), (299, 4000)] {
            let mut edges: Vec<_> = (1..300u32).map(|node| [node.saturating_sub(rng.u32(1..=reach)), node]).collect();
            edges.extend(
                (0..extra)
                    .map(|_| rng.u32(1..300))
                    .collect::<Vec<_>>()
                    .into_iter()
                    .map(|node| [node.saturating_sub(rng.u32(1..=reach)), node]),
            );
            let laplacian = Laplacian::new(300, edges.into_iter().map(|ends| (ends, rng.f64() + 0.1)));
            let mut wanted: Vec<_> = (0..300).map(|_| [rng.f64()]).collect();
            center(&mut wanted);
            let (solution, is_solved) = laplacian.solve(wanted.clone(), |_| 1e-20);
            for ([one, other], weight) in laplacian.edges() {
                let flow = weight * (solution[one][0] - solution[other][0]);
                wanted[one][0] -= flow;
                wanted[other][0] += flow;
            }
            assert!(is_solved && wanted.iter().all(|[rest]| rest.abs() < 1e-7), "{reach}, {extra}");
            assert!(reach > 3 || laplacian.elimination.core.len() == 1, "a ladder has a core");
        }
    }
}
