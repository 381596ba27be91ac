//! Plans the elimination of a graph's thinly linked nodes. To take a node out links each two of its neighbours.

use std::ops::Range;

/// Only a node with at most so many edges is eliminated, and only if no more edges than that come of it.
const MOST_LINKS: usize = 12;
/// An edge is looked for only among so many. Between two nodes with more, a second one is added.
const LONGEST_SEARCH: usize = 32;

/// An edge, as one of its ends sees it.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub neighbour: u32,
    edge: u32,
}

#[derive(Default)]
pub(super) struct Elimination {
    /// Each node that is eliminated, in order, with its range of the links.
    pub steps: Vec<(u32, Range<usize>)>,
    pub links: Vec<Link>,
    /// For each step and each of its [`pairs`], the edge that joins the two.
    joins: Vec<u32>,
    /// How many edges there are, with those that elimination adds.
    edges: usize,
    /// The nodes that are left.
    pub core: Vec<u32>,
    /// Their edges: the ends as indices of the core, and the edge's own index.
    pub core_edges: Vec<([u32; 2], u32)>,
}

/// A graph from which nodes are being taken out.
struct Graph {
    ends: Vec<[u32; 2]>,
    /// They may still lead to nodes that are gone.
    links: Vec<Vec<Link>>,
    degrees: Vec<usize>,
    is_gone: Vec<bool>,
}

impl Elimination {
    pub fn plan(nodes: usize, ends: &[[u32; 2]]) -> Elimination {
        let mut graph = Graph::new(nodes, ends);
        let mut plan = Elimination::default();
        let mut waiting: Vec<u32> =
            (0..nodes as u32).filter(|&node| graph.degrees[node as usize] <= MOST_LINKS).collect();
        while let Some(node) = waiting.pop() {
            // The last node has no edge, and stays.
            if graph.is_gone[node as usize] || !(1..=MOST_LINKS).contains(&graph.degrees[node as usize]) {
                continue;
            }
            let links = graph.live_links(node).to_vec();
            let joins: Vec<_> = pairs(&links).map(|pair| pair.map(|at| links[at].neighbour)).collect();
            if joins.iter().filter(|&&ends| graph.find(ends).is_none()).count() > links.len() {
                continue;
            }
            graph.is_gone[node as usize] = true;
            for link in &links {
                graph.degrees[link.neighbour as usize] -= 1;
                waiting.push(link.neighbour);
            }
            for ends in joins {
                plan.joins.push(graph.find(ends).unwrap_or_else(|| graph.join(ends)));
            }
            plan.steps.push((node, plan.links.len()..plan.links.len() + links.len()));
            plan.links.extend(links);
        }
        plan.core = (0..nodes as u32).filter(|&node| !graph.is_gone[node as usize]).collect();
        let mut places = vec![None; nodes];
        for (place, &node) in (0..).zip(&plan.core) {
            places[node as usize] = Some(place);
        }
        for (edge, ends) in (0..).zip(&graph.ends) {
            if let [Some(one), Some(other)] = ends.map(|end| places[end as usize]) {
                plan.core_edges.push(([one, other], edge));
            }
        }
        Elimination { edges: graph.ends.len(), ..plan }
    }

    /// From the weights of the graph's own edges: that of each link at its step, and that of every edge at the end.
    pub fn weigh(&self, own: &[f64]) -> (Vec<f64>, Vec<f64>) {
        let mut weights = own.to_vec();
        weights.resize(self.edges, 0.0);
        let mut link_weights = Vec::with_capacity(self.links.len());
        let mut joins = self.joins.iter();
        for (_, range) in &self.steps {
            let links = &self.links[range.clone()];
            link_weights.extend(links.iter().map(|link| weights[link.edge as usize]));
            let own = &link_weights[range.clone()];
            let total: f64 = own.iter().sum();
            for ([one, other], &edge) in pairs(links).zip(&mut joins) {
                weights[edge as usize] += own[one] * own[other] / total;
            }
        }
        (link_weights, weights)
    }
}

/// The indices of each two links that lead to different nodes.
fn pairs(links: &[Link]) -> impl Iterator<Item = [usize; 2]> {
    let all = (0..links.len()).flat_map(|other| (0..other).map(move |one| [one, other]));
    all.filter(|&[one, other]| links[one].neighbour != links[other].neighbour)
}

impl Graph {
    fn new(nodes: usize, ends: &[[u32; 2]]) -> Graph {
        let mut degrees = vec![0; nodes];
        for &end in ends.as_flattened() {
            degrees[end as usize] += 1;
        }
        // In a well-knit graph, no link is ever looked at.
        let has_thin_node = degrees.iter().any(|&degree| degree <= MOST_LINKS);
        let links = degrees.iter().map(|&degree| Vec::with_capacity(if has_thin_node { degree } else { 0 })).collect();
        let mut graph = Graph { ends: ends.into(), links, degrees, is_gone: vec![false; nodes] };
        if has_thin_node {
            for (edge, &ends) in (0..).zip(ends) {
                graph.link(ends, edge);
            }
        }
        graph
    }

    fn link(&mut self, [one, other]: [u32; 2], edge: u32) {
        self.links[one as usize].push(Link { neighbour: other, edge });
        self.links[other as usize].push(Link { neighbour: one, edge });
    }

    fn live_links(&mut self, node: u32) -> &[Link] {
        let links = &mut self.links[node as usize];
        links.retain(|link| !self.is_gone[link.neighbour as usize]);
        links
    }

    /// An edge between two nodes, if one of them has few enough to look through.
    fn find(&mut self, [one, other]: [u32; 2]) -> Option<u32> {
        let (thinner, wanted) =
            if self.degrees[one as usize] <= self.degrees[other as usize] { (one, other) } else { (other, one) };
        if self.degrees[thinner as usize] > LONGEST_SEARCH {
            return None;
        }
        self.live_links(thinner).iter().find(|link| link.neighbour == wanted).map(|link| link.edge)
    }

    fn join(&mut self, ends: [u32; 2]) -> u32 {
        let edge = self.ends.len() as u32;
        self.ends.push(ends);
        self.link(ends, edge);
        for end in ends {
            self.degrees[end as usize] += 1;
        }
        edge
    }
}
