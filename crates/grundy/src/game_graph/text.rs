//! The graph as text, a paragraph for each layer.

use std::fmt;

use super::{GameGraph, Node};

impl fmt::Display for GameGraph {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let name = |node: &Node| format!("[{}]", node.label);
        let verdict = |node: &Node| match (node.value.nimber(), node.value.outcome()) {
            (Some(_), Some(outcome)) => format!("{} {outcome}", node.caption()),
            _ => node.caption(),
        };
        let widest = |column: &dyn Fn(&Node) -> String| {
            self.nodes.iter().map(|node| column(node).chars().count()).max().unwrap_or(0)
        };
        let (name_width, verdict_width) = (widest(&name), widest(&verdict));
        let mut nodes: Vec<_> = self.nodes.iter().enumerate().collect();
        nodes.sort_by_key(|(_, node)| node.layer);
        writeln!(formatter, "{}", self.title)?;
        for layer in nodes.chunk_by(|left, right| left.1.layer == right.1.layer) {
            writeln!(formatter)?;
            for &(index, node) in layer {
                let mut moves = String::new();
                for &edge in self.edges.iter().filter(|edge| edge.from == index) {
                    moves += if moves.is_empty() { "-> " } else { " " };
                    moves += &name(&self.nodes[edge.to]);
                    moves += if self.is_winning(edge) { "!" } else { "" };
                }
                moves += if node.is_cut_off { "-> ..." } else { "" };
                let (name, verdict) = (name(node), verdict(node));
                let line = format!("{name:name_width$}  {verdict:verdict_width$}  {moves}");
                writeln!(formatter, "{}", line.trim_end())?;
            }
        }
        write!(
            formatter,
            "\nOutcomes are for the player to move. ! marks a {}.",
            self.marked_move()
        )?;
        if self.nodes.iter().any(|node| node.value.nimber().is_some()) {
            write!(formatter, " G is the Grundy value.")?;
        }
        Ok(())
    }
}
