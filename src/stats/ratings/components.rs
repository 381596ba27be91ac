//! The strongly connected components of a directed graph, by Kosaraju's method.

/// Each component's nodes, in rising order.
pub(super) fn components(nodes: usize, mut edges: Vec<[u32; 2]>) -> Vec<Vec<usize>> {
    let mut order = searches(0..nodes, &mut edges).concat();
    order.reverse();
    edges.iter_mut().for_each(|edge| edge.reverse());
    let mut components = searches(order.into_iter(), &mut edges);
    components.iter_mut().for_each(|component| component.sort_unstable());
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
    let search = |start: usize| {
        let (mut path, mut left) = (is_new(start).then(|| vec![(start, targets(start))])?, Vec::new());
        while let Some((_, onward)) = path.last_mut() {
            match onward.find(|&node| is_new(node)) {
                Some(node) => path.push((node, targets(node))),
                None => left.extend(path.pop().map(|(node, _)| node)),
            }
        }
        Some(left)
    };
    nodes.filter_map(search).collect()
}
