//! Layers in which every move leads down, unless it closes a cycle.

use super::Edge;

/// For each node, the length of the longest path to it from node 0 that closes no cycle.
pub(super) fn assign(count: usize, edges: &[Edge]) -> Vec<usize> {
    let mut finished = Vec::new();
    visit(0, edges, &mut vec![false; count], &mut finished);
    let (mut layers, mut is_placed) = (vec![0; count], vec![false; count]);
    // In reverse postorder, only an edge that closes a cycle leads to an earlier node.
    for &node in finished.iter().rev() {
        is_placed[node] = true;
        for edge in edges.iter().filter(|edge| edge.from == node && !is_placed[edge.to]) {
            layers[edge.to] = layers[edge.to].max(layers[node] + 1);
        }
    }
    layers
}

fn visit(node: usize, edges: &[Edge], is_seen: &mut [bool], finished: &mut Vec<usize>) {
    if !std::mem::replace(&mut is_seen[node], true) {
        for edge in edges.iter().filter(|edge| edge.from == node) {
            visit(edge.to, edges, is_seen, finished);
        }
        finished.push(node);
    }
}
