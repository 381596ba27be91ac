//! The strongly connected components of a directed graph, by Kosaraju's method.

/// Each component's nodes, in rising order.
pub(super) fn components(nodes: usize, mut edges: Vec<[u32; 2]>) -> Vec<Vec<usize>> {
    let mut order = searches(0..nodes, &mut edges).concat();
    order.reverse();
    for edge in &mut edges {
        edge.reverse();
    }
    let mut components = searches(order.into_iter(), &mut edges);
    for component in &mut components {
        component.sort_unstable();
    }
    components
}

/// A depth-first search from each node that is not yet seen. Each gives its nodes as it leaves them.
fn searches(nodes: impl ExactSizeIterator<Item = usize>, edges: &mut [[u32; 2]]) -> Vec<Vec<usize>> {
    edges.sort_unstable();
    let targets = |node: usize| {
        let onward = edges[edges.partition_point(|edge| (edge[0] as usize) < node)..].iter();
        onward.take_while(move |edge| edge[0] as usize == node).map(|edge| edge[1] as usize)
    };
    let mut seen = vec![false; nodes.len()];
    let mut is_new = |node: usize| !std::mem::replace(&mut seen[node], true);
    let mut searches = Vec::new();
    for start in nodes {
        if !is_new(start) {
            continue;
        }
        let mut path = vec![(start, targets(start))];
        let mut finished = Vec::new();
        while let Some((node, onward)) = path.last_mut() {
            match onward.find(|&next| is_new(next)) {
                Some(next) => path.push((next, targets(next))),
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
