//! The graph as a picture.

use grundy_core::Outcome;

use super::layout::Layout;
use super::{BLUE, Edge, GREY, GameGraph, Node};
use crate::markup::xml_text;

const MARGIN: f64 = 20.0;
const TITLE_HEIGHT: f64 = 56.0;
const NODE_HEIGHT: f64 = 38.0;
const LOOP_WIDTH: f64 = 20.0;
const LEGEND_WIDTH: f64 = 250.0;
const LEGEND_ROW: f64 = 24.0;
const ARROWHEAD: f64 = 8.0;
/// The sideways drift for each unit of descent that keeps a lane clear of the nodes beside it.
const LANE_SLOPE: f64 = 0.35;
const PORT_SLOPE: f64 = 1.4;

type Point = (f64, f64);

impl GameGraph {
    /// A picture with a title and a legend, as an SVG document.
    pub fn svg(&self) -> String {
        let has_loop = |node| self.edges.contains(&Edge { from: node, to: node });
        let widths = self.nodes.iter().enumerate().map(|(index, node)| {
            node_width(node) + if has_loop(index) { 2.0 * LOOP_WIDTH } else { 0.0 }
        });
        let layout = Layout::new(self, widths);
        let pitch = NODE_HEIGHT + (layout.width / 6.5).clamp(38.0, 120.0);
        let drawing = Drawing { graph: self, layout: &layout, pitch };
        let (legend, legend_height) = self.legend();
        let legend_left = layout.width + 2.0 * MARGIN;
        let width = (legend_left + LEGEND_WIDTH).max(text_width(&self.title, 17.0) + 2.0 * MARGIN);
        let graph_height = (layout.layers() - 1) as f64 * pitch + NODE_HEIGHT;
        let height = TITLE_HEIGHT + graph_height.max(legend_height) + MARGIN;
        let mut edges: Vec<_> = (0..self.edges.len()).collect();
        edges.sort_by_key(|&edge| self.is_winning(self.edges[edge]));
        let edges: String = edges.into_iter().map(|edge| drawing.edge(edge)).collect();
        let nodes: String = (0..self.nodes.len()).map(|node| drawing.node(node)).collect();
        let title = xml_text(&self.title);
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0}" height="{height:.0}" viewBox="0 0 {width:.0} {height:.0}" font-family="DejaVu Sans, sans-serif">
<title>{title}</title>
<rect width="100%" height="100%" fill="white"/>
<text x="{MARGIN}" y="34" font-size="17">{title}</text>
<g transform="translate({MARGIN} {TITLE_HEIGHT})" text-anchor="middle">
{edges}{nodes}</g>
<g transform="translate({legend_left:.0} {TITLE_HEIGHT})" font-size="12">
{legend}</g>
</svg>
"#
        )
    }

    /// The marks that this picture uses, and their height.
    fn legend(&self) -> (String, f64) {
        let mut rows = Vec::new();
        let swatch = |outcome, is_cut_off| frame((15.0, 8.0), 30.0, 16.0, outcome, is_cut_off);
        for (outcome, meaning) in [
            (Some(Outcome::Win), "the player to move wins"),
            (Some(Outcome::Loss), "the player to move loses"),
            (
                Some(Outcome::Draw),
                if self.best.is_some() { "a draw" } else { "a draw: play never ends" },
            ),
        ] {
            if self.nodes.iter().any(|node| node.value.outcome() == outcome) {
                rows.push((swatch(outcome, false), meaning));
            }
        }
        if self.nodes.iter().any(|node| node.is_cut_off) {
            rows.push((swatch(None, true), "has moves that are not shown"));
        }
        for (is_winning, meaning) in [(true, self.marked_move()), (false, "other move")] {
            if self.edges.iter().any(|&edge| self.is_winning(edge) == is_winning) {
                rows.push((arrow("M0 8H22", (22.0, 8.0), (30.0, 8.0), is_winning), meaning));
            }
        }
        if self.nodes.iter().any(|node| node.value.nimber().is_some()) {
            let mark = r#"<text x="15" y="12" text-anchor="middle">G</text>"#;
            rows.push((mark.to_owned(), "Grundy value"));
        }
        let legend = rows.iter().enumerate().map(|(row, (mark, meaning))| {
            let (top, mark) = (row as f64 * LEGEND_ROW, mark.trim_end());
            format!(r#"<g transform="translate(0 {top})">{mark}<text x="40" y="12">{meaning}</text></g>"#) + "\n"
        });
        (legend.collect(), rows.len() as f64 * LEGEND_ROW)
    }
}

struct Drawing<'a> {
    graph: &'a GameGraph,
    layout: &'a Layout,
    /// The distance from one layer to the next.
    pitch: f64,
}

impl Drawing<'_> {
    fn centre(&self, slot: usize) -> Point {
        let slot = &self.layout.slots[slot];
        (slot.x, slot.layer as f64 * self.pitch + NODE_HEIGHT / 2.0)
    }

    fn node(&self, index: usize) -> String {
        let (node, (x, y)) = (&self.graph.nodes[index], self.centre(index));
        let outcome = node.value.outcome();
        let ink = Node::colours(outcome).1;
        let line = |y: f64, size, text: &str| {
            let text = xml_text(text);
            format!(
                "<text x=\"{x:.1}\" y=\"{y:.1}\" font-size=\"{size}\" fill=\"{ink}\">{text}</text>\n"
            )
        };
        frame((x, y), node_width(node), NODE_HEIGHT, outcome, node.is_cut_off)
            + &line(y - 2.0, 14, &node.label)
            + &line(y + 13.0, 11, &node.caption())
    }

    /// Where an edge meets a node, on its way to the slot `towards`. Edges fan out along the side.
    fn port(&self, edge: usize, node: usize, towards: usize) -> Point {
        let ((x, y), (goal_x, goal_y)) = (self.centre(node), self.centre(towards));
        let (mut before, mut count) = (0.0, 0.0);
        for (other, route) in self.layout.routes.iter().enumerate() {
            let next = match route[..] {
                [first, next, ..] if first == node && goal_y > y => next,
                [.., next, last] if last == node && goal_y < y => next,
                _ => continue,
            };
            count += 1.0;
            before += f64::from((self.centre(next).0, other) < (goal_x, edge));
        }
        let spacing = ((node_width(&self.graph.nodes[node]) - 12.0) / count).min(14.0);
        (x + (before - (count - 1.0) / 2.0) * spacing, y + (NODE_HEIGHT / 2.0).copysign(goal_y - y))
    }

    fn edge(&self, index: usize) -> String {
        let (edge, mut route) = (self.graph.edges[index], self.layout.routes[index].clone());
        if edge.from == edge.to {
            return self.self_loop(edge);
        }
        if route[0] != edge.from {
            route.reverse();
        }
        let last = route.len() - 1;
        let mut points: Vec<_> = route.iter().map(|&slot| self.centre(slot)).collect();
        points[0] = self.port(index, edge.from, route[1]);
        points[last] = self.port(index, edge.to, route[last - 1]);
        let (tip, down) = (points[last], (points[last].1 - points[0].1).signum());
        let slopes: Vec<_> = (0..=last)
            .map(|at| {
                let (before, after) = (points[at.saturating_sub(1)], points[last.min(at + 1)]);
                let most = if at == 0 || at == last { PORT_SLOPE } else { LANE_SLOPE };
                ((after.0 - before.0) / (after.1 - before.1)).clamp(-most, most)
            })
            .collect();
        let along = |at: usize, distance: f64| {
            (points[at].0 + slopes[at] * distance * down, points[at].1 + distance * down)
        };
        let head = ARROWHEAD / (1.0 + slopes[last] * slopes[last]).sqrt();
        let (mut path, mut left) = (format!("M{}", pair(points[0])), 0.0);
        // Straight across each layer, and curved only between layers, where there are no nodes.
        for at in 1..=last {
            let reach = if at == last { head } else { NODE_HEIGHT / 2.0 };
            let bend = ((points[at].1 - points[at - 1].1).abs() - left - reach) / 3.0;
            let curve = [along(at - 1, left + bend), along(at, -reach - bend), along(at, -reach)];
            path += &format!("C{}", curve.map(pair).join(" "));
            if at < last {
                path += &format!("L{}", pair(along(at, reach)));
            }
            left = reach;
        }
        arrow(&path, along(last, -head), tip, self.graph.is_winning(edge))
    }

    fn self_loop(&self, edge: Edge) -> String {
        let (x, y) = self.centre(edge.from);
        let side = x + node_width(&self.graph.nodes[edge.from]) / 2.0;
        let (far, base) = (side + 1.6 * LOOP_WIDTH, (side + ARROWHEAD, y + 9.0));
        let curve = [(far, y - 20.0), (far, y + 18.0), base].map(pair).join(" ");
        let path = format!("M{}C{curve}", pair((side - 1.0, y - 6.0)));
        arrow(&path, base, (side - 1.0, y + 6.0), self.graph.is_winning(edge))
    }
}

/// A loss is dark and a draw is round, so that neither is known by its hue alone.
fn frame(
    (x, y): Point,
    width: f64,
    height: f64,
    outcome: Option<Outcome>,
    is_cut_off: bool,
) -> String {
    let (left, top, fill) = (x - width / 2.0, y - height / 2.0, Node::colours(outcome).0);
    let radius = if outcome == Some(Outcome::Draw) { height * 0.4 } else { 3.0 };
    let dashes = if is_cut_off { r#" stroke-dasharray="4 3" stroke-width="2""# } else { "" };
    format!(
        r#"<rect x="{left:.1}" y="{top:.1}" width="{width:.1}" height="{height}" rx="{radius:.0}" fill="{fill}" stroke="black"{dashes}/>"#
    ) + "\n"
}

/// A line along `path`, with a head from `base` to `tip`.
fn arrow(path: &str, base: Point, tip: Point, is_winning: bool) -> String {
    let (colour, width, flare) = if is_winning { (BLUE, 2.4, 0.55) } else { (GREY, 1.0, 0.35) };
    let (x, y) = ((tip.1 - base.1) * flare, (base.0 - tip.0) * flare);
    let head = [tip, (base.0 + x, base.1 + y), (base.0 - x, base.1 - y)].map(pair).join(" ");
    format!(
        r#"<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}"/><polygon points="{head}" fill="{colour}"/>"#
    ) + "\n"
}

fn pair((x, y): Point) -> String {
    format!("{x:.1},{y:.1}")
}

fn node_width(node: &Node) -> f64 {
    text_width(&node.label, 14.0).max(text_width(&node.caption(), 11.0)) + 18.0
}

/// A generous estimate, since the font is the viewer's.
fn text_width(text: &str, size: f64) -> f64 {
    let ems = |character| match character {
        ' ' | ',' | '.' | '(' | ')' | 'i' | 'l' => 0.38,
        'm' | 'w' | 'M' | 'W' | '@' | '%' | '\u{250}'.. => 1.0,
        '0'..='9' | 'a'..='z' => 0.64,
        _ => 0.84,
    };
    text.chars().map(ems).sum::<f64>() * size
}
