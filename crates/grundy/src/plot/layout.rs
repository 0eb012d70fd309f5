//! One position's board, with each move marked by what it leaves.

use super::Picture;
use super::canvas::{Area, Canvas};
use super::cells::{BLANK, LOSS, WIN};
use super::palette::{self, Rgb, hex};
use crate::game::{Layout, Spot};
use crate::markup::clipped;

const UNIT: f64 = 56.0;
const MARGIN: f64 = 20.0;
const GONE: Rgb = [0x55; 3];

/// A layout whose moves have been solved.
#[derive(Debug)]
pub(super) struct Marked {
    columns: Option<usize>,
    spots: Vec<Spot>,
    links: Vec<[usize; 2]>,
    marks: Vec<([usize; 2], u32)>,
}

impl Marked {
    pub fn new(Layout { columns, spots, links, moves }: Layout, codes: &[u32]) -> Self {
        let marks = moves.iter().map(|mark| mark.0).zip(codes.iter().copied()).collect();
        Self { columns, spots, links, marks }
    }

    pub fn terminal(&self, has_values: bool) -> Vec<String> {
        let sign = |code: u32| match code {
            BLANK => "?".to_owned(),
            _ if has_values => code.to_string(),
            LOSS => "*".to_owned(),
            _ => String::new(),
        };
        let Some(columns) = self.columns else {
            let line = |&([spot, _], code): &([usize; 2], u32)| {
                let name = self.spots[spot].name.as_deref().unwrap_or_default();
                format!("{:>3}  {}", sign(code), clipped(name, 100))
            };
            return self.marks.iter().map(line).collect();
        };
        // Moves between cells get rows and columns of their own.
        let pitch = if self.spots.iter().any(|spot| spot.name.is_none()) { 2 } else { 1 };
        let rows = self.spots.len() / columns;
        let mut grid = vec![vec![String::new(); pitch * (columns - 1) + 1]; pitch * (rows - 1) + 1];
        for (index, spot) in self.spots.iter().enumerate() {
            let glyph = if spot.is_free { "." } else { "#" };
            grid[index / columns * pitch][index % columns * pitch] = glyph.to_owned();
        }
        for &([one, other], code) in self.marks.iter().filter(|mark| !sign(mark.1).is_empty()) {
            let (row, column) = (one / columns + other / columns, one % columns + other % columns);
            grid[row * pitch / 2][column * pitch / 2] = sign(code);
        }
        let width = 1 + grid.iter().flatten().map(String::len).max().unwrap_or(1);
        grid.iter().map(|row| row.iter().map(|text| format!("{text:>width$}")).collect()).collect()
    }

    pub fn svg(&self, picture: &Picture) -> String {
        let mut canvas = Canvas::new(picture, None);
        let along = |axis: usize| self.spots.iter().map(move |spot| spot.place[axis]);
        let least = [0, 1].map(|axis| along(axis).fold(0.0, f64::min));
        let corner = [MARGIN, canvas.top];
        let scaled = |axis: usize, place: f64| corner[axis] + (place - least[axis] + 0.5) * UNIT;
        let at = |spot: usize| [0, 1].map(|axis| scaled(axis, self.spots[spot].place[axis]));
        let link = |ends: &[usize; 2]| {
            let [[x, y], [far_x, far_y]] = ends.map(at);
            format!("M{x:.1} {y:.1}L{far_x:.1} {far_y:.1}")
        };
        canvas.path(&self.links.iter().map(link).collect::<String>(), r##"stroke="#888""##);
        for (index, spot) in self.spots.iter().enumerate() {
            let [x, y] = at(index);
            if spot.name.is_none() {
                let (left, top) = (x - UNIT / 2.0, y - UNIT / 2.0);
                let area = Area { left, top, width: UNIT, height: UNIT };
                canvas.fill(area, if spot.is_free { palette::WHITE } else { GONE });
                canvas.frame(area);
            } else if !spot.is_free {
                canvas.disc([x, y], 4.0, GONE);
            }
        }
        let largest = picture.cells.largest;
        for &(ends, code) in &self.marks {
            let [[x, y], [far_x, far_y]] = ends.map(at);
            let (x, y) = ((x + far_x) / 2.0, (y + far_y) / 2.0);
            let (colour, name) = (palette::tile(code, largest), &self.spots[ends[0]].name);
            canvas.disc([x, y], if name.is_some() { 15.0 } else { 11.0 }, colour);
            if largest.is_some() && code != BLANK {
                let ink = hex(palette::ink_on(colour));
                let style = format!(r#"text-anchor="middle" fill="{ink}""#);
                canvas.text([x, y + 4.0], &style, &code.to_string());
            }
            if let Some(name) = name {
                canvas.text([x + 12.0, y - 13.0], r#"font-size="10""#, &clipped(name, 8));
            }
        }
        let [right, bottom] =
            [0, 1].map(|axis| scaled(axis, along(axis).fold(0.0, f64::max) + 0.5));
        let meanings = [(LOSS, "winning move"), (WIN, "other move")];
        let legend = meanings.map(|(code, meaning)| (palette::tile(code, None), meaning));
        canvas.legend([MARGIN, bottom + 24.0], legend.into_iter().filter(|_| largest.is_none()));
        canvas.finish(right + MARGIN, bottom + 24.0)
    }
}
