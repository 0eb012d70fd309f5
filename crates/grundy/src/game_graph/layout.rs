//! Places nodes from left to right, by the method of Sugiyama, Tagawa and Toda. An edge gets a lane
//! in each layer that it skips, so that it runs through no node.

use super::GameGraph;

const SWEEPS: usize = 24;
const RELAXATIONS: usize = 120;
const LANE_WIDTH: f64 = 12.0;
const NODE_CLEARANCE: f64 = 30.0;

/// A node, or an edge's lane. The nodes come first, with the numbers that they have in the graph.
pub(super) struct Slot {
    pub x: f64,
    pub layer: usize,
    width: f64,
    /// The slots joined to it in the layer above, and in the layer below.
    neighbours: [Vec<usize>; 2],
}

pub(super) struct Layout {
    pub slots: Vec<Slot>,
    /// For each edge, its slots from the top down.
    pub routes: Vec<Vec<usize>>,
    pub width: f64,
    rows: Vec<Vec<usize>>,
}

impl Layout {
    pub fn new(graph: &GameGraph, widths: impl Iterator<Item = f64>) -> Self {
        let mut layout =
            Self { slots: Vec::new(), routes: Vec::new(), width: 0.0, rows: Vec::new() };
        for (node, width) in graph.nodes.iter().zip(widths) {
            layout.add(node.layer, width + NODE_CLEARANCE);
        }
        for edge in &graph.edges {
            let mut ends = [edge.from, edge.to].map(|node| (graph.nodes[node].layer, node));
            ends.sort_unstable();
            let mut route = vec![ends[0].1];
            route.extend((ends[0].0 + 1..ends[1].0).map(|layer| layout.add(layer, LANE_WIDTH)));
            route.extend((edge.from != edge.to).then_some(ends[1].1));
            for pair in route.windows(2) {
                layout.slots[pair[0]].neighbours[1].push(pair[1]);
                layout.slots[pair[1]].neighbours[0].push(pair[0]);
            }
            layout.routes.push(route);
        }
        layout.order_by_label(graph);
        layout.untangle();
        layout.straighten();
        layout
    }

    pub fn layers(&self) -> usize {
        self.rows.len()
    }

    fn add(&mut self, layer: usize, width: f64) -> usize {
        self.rows.resize(self.rows.len().max(layer + 1), Vec::new());
        self.rows[layer].push(self.slots.len());
        self.slots.push(Slot { x: 0.0, layer, width, neighbours: Default::default() });
        self.slots.len() - 1
    }

    fn barycentre(&self, slot: usize, sides: &[usize]) -> f64 {
        let others = sides.iter().flat_map(|&side| &self.slots[slot].neighbours[side]);
        match others.clone().count() {
            0 => self.slots[slot].x,
            count => others.map(|&other| self.slots[other].x).sum::<f64>() / count as f64,
        }
    }

    /// A first order, in which a product looks like the grid that it is.
    fn order_by_label(&mut self, graph: &GameGraph) {
        for row in &self.rows {
            let mut nodes: Vec<_> = row.iter().filter(|&&slot| slot < graph.nodes.len()).collect();
            nodes.sort_by_key(|&&node| &graph.nodes[node].label);
            for (rank, &&node) in nodes.iter().enumerate() {
                self.slots[node].x = rank as f64 - nodes.len() as f64 / 2.0 + 0.5;
            }
        }
        for route in &self.routes {
            let last = route.len() - 1;
            let (top, bottom) = (self.slots[route[0]].x, self.slots[route[last]].x);
            for (at, &lane) in route.iter().enumerate().take(last).skip(1) {
                let straight = top + (bottom - top) * at as f64 / last as f64;
                // A lane that meets a node passes outside it, or else on the side that it came from.
                self.slots[lane].x = straight * 1.1 + top * 0.01;
            }
        }
        (0..self.layers()).for_each(|layer| self.sort(layer, &[]));
    }

    /// Sorts a row by its neighbours on these sides, and packs it.
    fn sort(&mut self, layer: usize, sides: &[usize]) {
        let mut row: Vec<_> =
            self.rows[layer].iter().map(|&slot| (self.barycentre(slot, sides), slot)).collect();
        row.sort_by(|left, right| left.0.total_cmp(&right.0));
        self.rows[layer] = row.iter().map(|&(_, slot)| slot).collect();
        self.place(layer, &vec![0.0; row.len()]);
    }

    /// Sorts the rows downwards and upwards in turn, and keeps the order with the fewest crossings.
    fn untangle(&mut self) {
        let mut best = (usize::MAX, Vec::new());
        for side in [0, 1].into_iter().cycle().take(SWEEPS) {
            let crossings = self.rows.iter().map(|row| self.crossings_below(row)).sum();
            if crossings < best.0 {
                best = (crossings, self.rows.clone());
            }
            for step in 0..self.layers() {
                self.sort(if side == 0 { step } else { self.layers() - 1 - step }, &[side]);
            }
        }
        self.rows = best.1;
    }

    fn crossings_below(&self, row: &[usize]) -> usize {
        let (mut crossings, mut earlier) = (0, Vec::new());
        for &slot in row {
            let ends = self.slots[slot].neighbours[1].iter().map(|&end| self.slots[end].x);
            for end in ends.clone() {
                crossings += earlier.iter().filter(|&&other| other > end).count();
            }
            earlier.extend(ends);
        }
        crossings
    }

    /// Pulls each slot towards its neighbours, and then moves the left edge to 0.
    fn straighten(&mut self) {
        for layer in (0..self.layers()).cycle().take(RELAXATIONS * self.layers()) {
            let wishes: Vec<_> =
                self.rows[layer].iter().map(|&slot| self.barycentre(slot, &[0, 1])).collect();
            self.place(layer, &wishes);
        }
        let left = self.slots.iter().map(|slot| slot.x - slot.width / 2.0).fold(f64::MAX, f64::min);
        for slot in &mut self.slots {
            slot.x -= left;
            self.width = self.width.max(slot.x + slot.width / 2.0);
        }
    }

    /// Puts a row as near to `wishes` as it can go in order, by pooling slots that would overlap.
    fn place(&mut self, layer: usize, wishes: &[f64]) {
        let (mut packed, mut end) = (Vec::new(), 0.0);
        let mut pools: Vec<(f64, usize)> = Vec::new();
        for (&slot, wish) in self.rows[layer].iter().zip(wishes) {
            let centre = end + self.slots[slot].width / 2.0;
            end += self.slots[slot].width;
            packed.push((slot, centre));
            let (mut shift, mut count) = (wish - centre, 1);
            while let Some((other, size)) = pools.pop_if(|pool| pool.0 > shift) {
                shift = (shift * count as f64 + other * size as f64) / (count + size) as f64;
                count += size;
            }
            pools.push((shift, count));
        }
        let shifts = pools.into_iter().flat_map(|(shift, count)| std::iter::repeat_n(shift, count));
        for ((slot, centre), shift) in packed.into_iter().zip(shifts) {
            self.slots[slot].x = centre + shift;
        }
    }
}
