//! Boards in SVG.

use std::collections::BTreeMap;

use super::Picture;
use super::axis::Axis;
use super::board::{Board, Tiles};
use super::canvas::{Area, Canvas, LETTER, text_width};
use super::cells::{BLANK, Cells, WIN};
use super::palette::{self, hex};

/// Past this, an embedded image is smaller than the shapes.
const MOST_SHAPES: usize = 10_500;
/// A lone tile any smaller is easy to miss.
const SMALLEST_TILE: usize = 2;

pub fn draw(picture: &Picture, board: &Board) -> String {
    let (cells, count) = (&picture.cells, board.panel_count());
    let per_row = (1..count).find(|side| side * side >= count).unwrap_or(count);
    let side = (900 / per_row).min(640);
    let panels = board.tiles(cells, [side / SMALLEST_TILE; 2]);
    let mut canvas = Canvas::new(picture, panels[0].caption(cells));

    let shape = [panels[0].columns, panels[0].rows()];
    let square = (side / shape[0].max(shape[1])).min(32);
    // A narrow board is stretched, to leave room for its axis.
    let tile = shape.map(|tiles| square.max((side / 2 / tiles).min(24)) as f64);
    let (width, height) = (tile[0] * shape[0] as f64, tile[1] * shape[1] as f64);
    let margin = 40.0 + (LETTER * board.along.label_width() as f64).ceil();
    let heading = if board.panels.is_some() { 18.0 } else { 0.0 };
    let (mut right, mut bottom) = (0.0f64, 0.0);
    for (index, tiles) in panels.iter().enumerate() {
        let left = 8.0 + margin + (index % per_row) as f64 * (width + margin);
        let top = canvas.top + heading + (index / per_row) as f64 * (height + heading + 54.0);
        let area = Area { left, top, width, height };
        if let Some(title) = board.panel_title(index) {
            canvas.text(
                [left + width / 2.0, top - 7.0],
                r#"text-anchor="middle" font-weight="bold""#,
                &title,
            );
        }
        if count * tiles.codes.len() <= MOST_SHAPES {
            shapes(&mut canvas, area, tile, tiles, cells);
        } else {
            let colours = tiles.codes.iter().map(|&code| cells.colour(code));
            let pixels: Vec<_> =
                colours.map(|[red, green, blue]| [red, green, blue, 255]).collect();
            canvas.image(area, tiles.columns, &pixels);
        }
        canvas.frame(area);
        let offset = |axis: usize, index: usize| {
            tile[axis] * (index as f64 + 0.5) / tiles.block[axis] as f64
        };
        for index in board.along.ticks((height as usize / 20).min(21)) {
            let y = if board.is_folded {
                top + offset(1, index)
            } else {
                area.bottom() - offset(1, index)
            };
            canvas.tick_left(left, y, &board.along.label(index));
        }
        let name_middle = (height / 2.0).max(0.4 * text_width(&board.along.name) - 10.0);
        canvas.axis_name([left - margin + 22.0, top + name_middle], &board.along.name);
        bottom = canvas.axis_below(area, &board.across, |index| left + offset(0, index));
        right = right.max(area.right());
        let preperiod = picture
            .repetition
            .filter(|found| found.has_preperiod)
            .map(|found| found.start as usize);
        if let Some(start) = preperiod.filter(|&start| start < cells.codes.len()) {
            let (row, column) = (
                start / board.across.count / tiles.block[1],
                start % board.across.count / tiles.block[0],
            );
            let (x, y) = (left + tile[0] * column as f64, top + tile[1] * row as f64);
            let step = if column == 0 {
                format!("M{left} {y}")
            } else {
                format!("M{left} {}H{x}V{y}", y + tile[1])
            };
            canvas.path(
                &format!("{step}H{}", area.right()),
                r##"fill="none" stroke="#d55e00" stroke-width="3""##,
            );
            canvas.text([area.right() + 8.0, y + 4.0], r##"fill="#d55e00""##, "periodic from here");
            right = right.max(area.right() + text_width("periodic from here"));
        }
    }
    bottom += 26.0;
    let swatches = cells.kinds().map(|(code, meaning)| (cells.colour(code), meaning));
    canvas.legend([8.0 + margin, bottom], swatches);
    if let Some(largest @ 1..) = cells.largest {
        let bar = Area { left: 8.0 + margin, top: bottom + 14.0, width: 320.0, height: 13.0 };
        bottom = colour_bar(&mut canvas, bar, cells, largest);
    }
    canvas.finish(right, bottom)
}

fn shapes(
    canvas: &mut Canvas,
    area: Area,
    [width, height]: [f64; 2],
    tiles: &Tiles,
    cells: &Cells,
) {
    let mut outlines = BTreeMap::<_, String>::new();
    for (row, codes) in tiles.codes.chunks(tiles.columns).enumerate() {
        let (mut x, y) = (area.left, area.top + height * row as f64);
        for run in codes.chunk_by(|left, right| left == right) {
            let length = width * run.len() as f64;
            if run[0] != BLANK {
                let outline = outlines.entry(cells.colour(run[0])).or_default();
                *outline += &format!("M{x} {y}h{length}v{height}h-{length}z");
            }
            x += length;
        }
    }
    for (colour, outline) in outlines {
        canvas.path(&outline, &format!(r#"fill="{}" shape-rendering="crispEdges""#, hex(colour)));
    }
    if width.min(height) >= 6.0 {
        let Area { left, top, .. } = area;
        let columns = (1..tiles.columns)
            .map(|at| format!("M{} {top}v{}", left + width * at as f64, area.height));
        let rows = (1..tiles.rows())
            .map(|at| format!("M{left} {}h{}", top + height * at as f64, area.width));
        canvas
            .path(&columns.chain(rows).collect::<String>(), r##"stroke="#fff" stroke-width=".6""##);
    }
    let has_room = |digits| height >= 14.0 && width >= text_width(&"0".repeat(digits)) + 3.0;
    if cells.digits().is_some_and(has_room) {
        for (index, &code) in tiles.codes.iter().enumerate().filter(|&(_, &code)| code < WIN) {
            let x = area.left + width * ((index % tiles.columns) as f64 + 0.5);
            let y = area.top + height * ((index / tiles.columns) as f64 + 0.5) + 4.3;
            let ink = hex(palette::ink_on(cells.colour(code)));
            canvas.text(
                [x, y],
                &format!(r#"text-anchor="middle" fill="{ink}""#),
                &cells.number(code).to_string(),
            );
        }
    }
}

/// Returns where the bar's axis ends.
fn colour_bar(canvas: &mut Canvas, area: Area, cells: &Cells, largest: u32) -> f64 {
    // The Grundy value 0 has a colour apart.
    let first = u32::from(cells.zero.is_none());
    let count = largest + 1 - first;
    let steps = u64::from(count.min(128));
    let colours = (0..steps).map(|step| {
        let value = u64::from(first) + step * u64::from(count - 1) / (steps - 1).max(1);
        let [red, green, blue] = cells.colour(value as u32);
        [red, green, blue, 255]
    });
    canvas.image(area, steps as usize, &colours.collect::<Vec<_>>());
    let axis = Axis::new(cells.quantity(), cells.number(first).into(), count as usize);
    canvas.axis_below(area, &axis, |index| {
        area.left + area.width * (index as f64 + 0.5) / f64::from(count)
    })
}
