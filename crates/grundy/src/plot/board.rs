//! Boards, shrunk to tiles without losing what is rare.

use std::cmp::Reverse;

use super::axis::Axis;
use super::cells::{BLANK, Cells, DRAW, LOSS, WIN};

/// Larger values count as rare without being counted.
const COUNTED_VALUES: usize = 1 << 20;

#[derive(Debug)]
pub struct Board {
    pub across: Axis,
    pub along: Axis,
    pub panels: Option<Axis>,
    /// A folded sequence reads downwards like text; coordinates rise.
    pub is_folded: bool,
}

/// One panel. Each tile stands for a block of positions, often just one.
pub struct Tiles {
    pub block: [usize; 2],
    pub columns: usize,
    /// Row by row, from the top.
    pub codes: Vec<u32>,
}

impl Board {
    pub fn plane(across: Axis, along: Axis, panels: Option<Axis>) -> Self {
        Self { across, along, panels, is_folded: false }
    }

    pub fn folded(sequence: &Axis, length: usize) -> Self {
        let length = length.min(sequence.count);
        let across = Axis::new("offset in the row", 0.into(), length);
        Self { across, along: sequence.rows_of(length), panels: None, is_folded: true }
    }

    pub fn panel_count(&self) -> usize {
        self.panels.as_ref().map_or(1, |panels| panels.count)
    }

    pub fn panel_title(&self, panel: usize) -> Option<String> {
        self.panels.as_ref().map(|axis| format!("{} = {}", axis.name, axis.label(panel)))
    }

    /// Every panel, in at most `most` columns and rows.
    pub fn tiles(&self, cells: &Cells, most: [usize; 2]) -> Vec<Tiles> {
        let (width, height, depth) = (self.across.count, self.along.count, self.panel_count());
        let mut block = [width.div_ceil(most[0]), height.div_ceil(most[1])];
        if !self.is_folded && width.max(height) <= 4 * width.min(height) {
            block = [block[0].max(block[1]); 2];
        }
        let (columns, rows) = (width.div_ceil(block[0]), height.div_ceil(block[1]));
        let mut counts =
            vec![0u32; cells.largest.map_or(0, |top| top as usize + 1).min(COUNTED_VALUES)];
        for &code in &cells.codes {
            if let Some(count) = counts.get_mut(code as usize) {
                *count += 1;
            }
        }
        // Scarce losses are the pattern that the reader looks for, even beside rarer values.
        let are_losses_scarce =
            counts.first().is_none_or(|&losses| losses as usize <= cells.codes.len() / 100);
        let rank = |code: u32| match code {
            BLANK => (Reverse(u32::MAX), 0),
            WIN => (Reverse(u32::MAX), 1),
            DRAW => (Reverse(u32::MAX), 2),
            LOSS if are_losses_scarce => (Reverse(0), BLANK),
            _ => (Reverse(counts.get(code as usize).copied().unwrap_or(0)), code),
        };
        let mut panels: Vec<_> = (0..depth)
            .map(|_| Tiles { block, columns, codes: vec![BLANK; columns * rows] })
            .collect();
        let line_length = if self.is_folded { width } else { height * depth };
        for (outer, line) in cells.codes.chunks(line_length).enumerate() {
            for (inner, stack) in line.chunks(depth).enumerate() {
                let place = if self.is_folded {
                    outer / block[1] * columns + inner / block[0]
                } else {
                    (rows - 1 - inner / block[1]) * columns + outer / block[0]
                };
                for (panel, &code) in panels.iter_mut().zip(stack) {
                    let tile = &mut panel.codes[place];
                    if code != *tile && rank(code) > rank(*tile) {
                        *tile = code;
                    }
                }
            }
        }
        panels
    }
}

impl Tiles {
    pub fn rows(&self) -> usize {
        self.codes.len() / self.columns
    }

    pub fn caption(&self, cells: &Cells) -> Option<String> {
        let [across, along] = self.block;
        let shown = if cells.largest.is_some() { "a rare value" } else { "any loss" };
        (across * along > 1).then(|| {
            format!("Each tile covers {across} × {along} positions and shows {shown} among them.")
        })
    }
}
