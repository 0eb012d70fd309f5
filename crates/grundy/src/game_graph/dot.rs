//! The graph in the language of Graphviz.

use grundy_core::Outcome;

use super::{BLUE, GREY, GameGraph, Node};

const LEGEND: &str = "Dark: loss. Round: draw. Dashed: moves not shown.";

impl GameGraph {
    /// The graph as a DOT file, for Graphviz to lay out.
    pub fn dot(&self) -> String {
        let values = if self.best.is_some() { "" } else { "G: Grundy value. " };
        let legend = format!("{values}{LEGEND} Thick: {}.", self.marked_move());
        let mut dot = format!(
            "digraph game {{\n  label=\"{}\\n{legend}\";\n  labelloc=t;\n  node [shape=box];\n",
            escaped(&self.title)
        );
        for (index, node) in self.nodes.iter().enumerate() {
            let outcome = node.value.outcome();
            let (label, caption) = (escaped(&node.label), node.caption());
            let (fill, ink) = Node::colours(outcome);
            let round = if outcome == Some(Outcome::Draw) { ",rounded" } else { "" };
            let dashed = if node.is_cut_off { ",dashed" } else { "" };
            dot += &format!(
                "  n{index} [label=\"{label}\\n{caption}\", style=\"filled{round}{dashed}\", \
                 fillcolor=\"{fill}\", fontcolor={ink}];\n"
            );
        }
        for &edge in &self.edges {
            let (colour, width) = if self.is_winning(edge) { (BLUE, 3) } else { (GREY, 1) };
            dot += &format!(
                "  n{} -> n{} [color=\"{colour}\", penwidth={width}];\n",
                edge.from, edge.to
            );
        }
        dot + "}\n"
    }
}

/// Graphviz reads both backslash escapes and HTML entities in a label.
fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
