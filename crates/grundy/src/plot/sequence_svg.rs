//! A sequence in SVG.

use super::axis::Axis;
use super::canvas::{Area, Canvas, text_width};
use super::cells::{BLANK, DRAW, LOSS, WIN};
use super::palette::{self, Rgb};
use super::sequence::Levels;
use super::{Picture, Repetition};

const WIDTH: usize = 800;
const HEIGHT: usize = 360;
const PADDING: f64 = 12.0;
/// The distance between rows that stand for outcomes.
const OUTCOME_GAP: f64 = 28.0;
/// Past this, an embedded image is smaller than the shapes.
const MOST_DOTS: usize = 5000;
const PREPERIOD: Rgb = [0xe4; 3];
const PERIOD: Rgb = [0xfa, 0xf3, 0xb8];

pub fn draw(picture: &Picture, axis: &Axis) -> String {
    let (cells, mut canvas) = (&picture.cells, Canvas::new(picture, None));
    let (levels, columns) = (Levels::new(cells, HEIGHT), axis.count.min(WIDTH));
    let (bins, top_row) = (levels.bins(columns), levels.value_rows - 1);
    let gap = (HEIGHT as f64 / levels.value_rows as f64).min(40.0);
    let rise = |row: usize| {
        gap * row.min(top_row) as f64 + OUTCOME_GAP * row.saturating_sub(top_row) as f64
    };
    let left = 48.0 + text_width(&"0".repeat(cells.digits().unwrap_or(0))).max(text_width("draw"));
    let height = rise(bins.len() - 1) + 2.0 * PADDING;
    let area = Area { left, top: canvas.top, width: WIDTH as f64 + 2.0 * PADDING, height };
    let x_of =
        |index: f64, count: usize| left + PADDING + WIDTH as f64 * (index + 0.5) / count as f64;
    let y_of = |row: usize| area.bottom() - PADDING - rise(row);

    let mut legend =
        vec![(palette::dot(LOSS), "the player to move loses"), (palette::dot(WIN), "wins")];
    legend.extend(cells.has_draws().then_some((palette::dot(DRAW), "draws")));
    if let Some(repetition) = picture.repetition {
        let edge = |index: i64| x_of(index.min(axis.count as i64) as f64 - 0.5, axis.count);
        legend.extend(mark_period(&mut canvas, area, repetition, edge));
    }

    let values = Axis::new(
        "",
        cells.number(0).into(),
        cells.largest.map_or(0, |largest| largest as usize) + 1,
    );
    let value_ticks = values.ticks(16).map(|value| match cells.largest {
        Some(_) => (levels.value_row(value as u32), values.label(value)),
        None => (0, levels.label(0)),
    });
    for (row, label) in
        value_ticks.chain((top_row + 1..bins.len()).map(|row| (row, levels.label(row))))
    {
        canvas.path(
            &format!("M{left:.1} {:.1}h{}", y_of(row), area.width),
            r##"stroke="#000" opacity=".1""##,
        );
        canvas.tick_left(left, y_of(row), &label);
    }

    let dots = || {
        let rows = bins.iter().enumerate();
        rows.flat_map(|(row, codes)| {
            codes.iter().enumerate().map(move |(column, &code)| (row, column, code))
        })
        .filter(|&(.., code)| code != BLANK)
        .map(|(row, column, code)| (x_of(column as f64, columns), y_of(row), code))
    };
    if dots().count() <= MOST_DOTS {
        let size = (WIDTH as f64 / columns as f64).clamp(3.5, 9.0);
        for kind in [WIN, DRAW, LOSS] {
            let outline: String = dots()
                .filter(|dot| dot.2 == kind)
                .map(|(x, y, _)| format!("M{x:.1} {y:.1}h.01"))
                .collect();
            let colour = palette::hex(palette::dot(kind));
            canvas.path(
                &outline,
                &format!(r#"stroke="{colour}" stroke-width="{size:.1}" stroke-linecap="round""#),
            );
        }
    } else {
        let (width, height) = (area.width as usize, area.height as usize);
        let mut pixels = vec![[0; 4]; width * height];
        let size = if gap < 3.0 { 2 } else { 3 };
        for (x, y, code) in
            dots().filter(|dot| dot.2 != LOSS).chain(dots().filter(|dot| dot.2 == LOSS))
        {
            let ([red, green, blue], column) = (palette::dot(code), (x - left) as usize - 1);
            for line in pixels.chunks_mut(width).skip((y - area.top) as usize - 1).take(size) {
                line[column..column + size].fill([red, green, blue, 255]);
            }
        }
        canvas.image(Area { height: height as f64, ..area }, width, &pixels);
    }

    canvas.frame(area);
    if cells.largest.is_some() {
        canvas.axis_name([28.0, area.top + height / 2.0], cells.quantity());
    }
    let bottom = canvas.axis_below(area, axis, |index| x_of(index as f64, axis.count)) + 26.0;
    canvas.legend([left, bottom], legend.into_iter());
    canvas.finish(area.right(), bottom)
}

/// Shades the preperiod and one period, rules off the later ones, and returns the legend for that.
fn mark_period(
    canvas: &mut Canvas,
    area: Area,
    Repetition { start, length, has_preperiod }: Repetition,
    edge: impl Fn(i64) -> f64,
) -> Vec<(Rgb, &'static str)> {
    let mut legend = Vec::new();
    let bands = [
        (0, if has_preperiod { start } else { 0 }, PREPERIOD, "preperiod"),
        (start, start + length, PERIOD, "one period"),
    ];
    for (from, to, colour, meaning) in bands {
        if edge(to) > edge(from) {
            canvas.fill(
                Area { left: edge(from), width: (edge(to) - edge(from)).max(1.0), ..area },
                colour,
            );
            legend.push((colour, meaning));
        }
    }
    let count = if length > 1 && edge(length) - edge(0) >= 16.0 { WIDTH as i64 } else { 1 };
    let edges =
        (0..count).map(|period| edge(start + period * length)).take_while(|&x| x < edge(i64::MAX));
    let outline: String =
        edges.map(|x| format!("M{x:.1} {:.1}v{:.1}", area.top, area.height)).collect();
    canvas.path(&outline, r##"stroke="#888" stroke-dasharray="4 3""##);
    legend
}
