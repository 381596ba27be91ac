//! The strongly connected components of a directed graph, by Kosaraju's method.

/// Each component's nodes, in rising order.
pub(super) fn components(nodes: usize, edges: &[[u32; 2]]) -> Vec<Vec<usize>> {
    let forward = Adjacency::new(nodes, edges.iter().copied());
    let mut order = searches(0..nodes, &forward).concat();
    order.reverse();
    let backward = Adjacency::new(nodes, edges.iter().map(|&[from, to]| [to, from]));
    let mut components = searches(order.into_iter(), &backward);
    for component in &mut components {
        component.sort_unstable();
    }
    components
}

/// Where each node's edges lead.
struct Adjacency {
    /// Where each node's targets start, and where the last one's end.
    starts: Vec<usize>,
    targets: Vec<u32>,
}

impl Adjacency {
    fn new(nodes: usize, edges: impl ExactSizeIterator<Item = [u32; 2]> + Clone) -> Adjacency {
        let mut starts = vec![0; nodes + 1];
        for [from, _] in edges.clone() {
            starts[from as usize] += 1;
        }
        // Each becomes the end of its node's targets, and then counts down to their start.
        for node in 1..=nodes {
            starts[node] += starts[node - 1];
        }
        let mut targets = vec![0; edges.len()];
        for [from, to] in edges {
            starts[from as usize] -= 1;
            targets[starts[from as usize]] = to;
        }
        Adjacency { starts, targets }
    }

    fn targets(&self, node: usize) -> impl Iterator<Item = usize> {
        self.targets[self.starts[node]..self.starts[node + 1]].iter().map(|&target| target as usize)
    }
}

/// A depth-first search from each node that is not yet seen. Each gives its nodes as it leaves them.
fn searches(nodes: impl ExactSizeIterator<Item = usize>, graph: &Adjacency) -> Vec<Vec<usize>> {
    let mut seen = vec![false; nodes.len()];
    let mut is_new = |node: usize| !std::mem::replace(&mut seen[node], true);
    let mut searches = Vec::new();
    for start in nodes {
        if !is_new(start) {
            continue;
        }
        let mut path = vec![(start, graph.targets(start))];
        let mut finished = Vec::new();
        while let Some((node, onward)) = path.last_mut() {
            match onward.find(|&next| is_new(next)) {
                Some(next) => path.push((next, graph.targets(next))),
                None => {
                    finished.push(*node);
                    path.pop();
                }
            }
        }
        searches.push(finished);
    }
    searches
}
