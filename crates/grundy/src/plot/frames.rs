//! A board of counters, as it is and after each of some moves.

use super::Picture;
use super::canvas::{Area, Canvas, text_width};
use super::cells::{LOSS, WIN};
use super::palette::{self, Rgb};
use crate::game::{Counter, Counters};
use crate::markup::clipped;

const UNIT: f64 = 24.0;
const MARGIN: f64 = 20.0;
const PAGE_WIDTH: f64 = 900.0;
const LONGEST_CAPTION: usize = 72;

#[derive(Debug)]
pub(super) struct Frames {
    now: Counters,
    later: Vec<(String, Counters)>,
    /// Rows and columns that hold every frame.
    size: [usize; 2],
}

impl Frames {
    pub fn new(now: Counters, later: Vec<(String, Counters)>) -> Self {
        let sizes = later.iter().map(|(_, counters)| counters.size);
        let size = sizes.fold(now.size, |all, size| [0, 1].map(|axis| all[axis].max(size[axis])));
        Self { now, later, size }
    }

    fn frames(&self) -> impl Iterator<Item = (String, &Counters)> {
        let later = self.later.iter().map(|(text, it)| (clipped(text, LONGEST_CAPTION), it));
        [("now".to_owned(), &self.now)].into_iter().chain(later)
    }

    fn row_name(&self, row: usize) -> String {
        let is_one_row = self.size[0] == 1 && self.now.counter == Counter::Head;
        if is_one_row { String::new() } else { (self.now.first + row).to_string() }
    }

    pub fn terminal(&self) -> Vec<String> {
        let ([rows, columns], first) = (self.size, self.now.first);
        let width = 1 + (first + columns - 1).to_string().len();
        let line = |name: String, cell: &dyn Fn(usize) -> String| {
            let cells = (0..columns).map(|column| format!("{:>width$}", cell(column)));
            format!("{name:>2} {}", cells.collect::<String>())
        };
        let mut lines = Vec::new();
        for (caption, counters) in self.frames() {
            let glyph = |place| match (counters.holds(place), counters.counter) {
                _ if counters.is_poison(place) => "P",
                (true, Counter::Head) => "H",
                (true, Counter::Stone) => "o",
                (true, Counter::Chocolate) => "#",
                (false, Counter::Head) => ".",
                (false, _) if self.now.holds(place) => ".",
                (false, _) => "",
            };
            lines.extend([String::new(), caption]);
            for row in (0..rows).rev() {
                lines.push(line(self.row_name(row), &|column| glyph([row, column]).to_owned()));
            }
            lines.push(line(String::new(), &|column| (first + column).to_string()));
        }
        lines
    }

    pub fn svg(&self, picture: &Picture) -> String {
        let mut canvas = Canvas::new(picture, None);
        let [tall, wide] = self.size.map(|count| (count + 1) as f64 * UNIT);
        let captions = self.frames().map(|(caption, _)| 0.85 * text_width(&caption));
        let pitch = [captions.fold(wide, f64::max) + UNIT, tall + 1.5 * UNIT];
        let across = ((PAGE_WIDTH / pitch[0]) as usize).clamp(1, 1 + self.later.len());
        for (index, (caption, counters)) in self.frames().enumerate() {
            let left = MARGIN + (index % across) as f64 * pitch[0];
            let top = canvas.top + (index / across) as f64 * pitch[1];
            canvas.text([left, top + 12.0], r#"font-weight="bold""#, &caption);
            self.draw(&mut canvas, counters, [left, top + UNIT]);
        }
        let bottom = canvas.top + (self.later.len() + 1).div_ceil(across) as f64 * pitch[1];
        let changed = (palette::tile(LOSS, None), "changed by the move");
        canvas.legend([MARGIN, bottom], self.later.first().map(|_| changed).into_iter());
        canvas.finish(MARGIN + across as f64 * pitch[0], bottom)
    }

    fn draw(&self, canvas: &mut Canvas, counters: &Counters, [left, top]: [f64; 2]) {
        let [rows, columns] = self.size;
        let x = |column: usize| left + (column as f64 + 1.5) * UNIT;
        let y = |row: usize| top + ((rows - row) as f64 - 0.5) * UNIT;
        for column in 0..columns {
            canvas.centred([x(column), y(0) + UNIT + 2.0], &(counters.first + column).to_string());
        }
        for row in 0..rows {
            canvas.centred([left + UNIT / 2.0, y(row) + 4.0], &self.row_name(row));
            for column in 0..columns {
                let place = [row, column];
                let is_changed = counters.holds(place) != self.now.holds(place);
                draw_place(canvas, counters, place, is_changed, [x(column), y(row)]);
            }
        }
    }
}

fn draw_place(
    canvas: &mut Canvas,
    counters: &Counters,
    place: [usize; 2],
    is_changed: bool,
    [x, y]: [f64; 2],
) {
    let is_held = counters.holds(place);
    let colour: Rgb = match (is_changed, is_held) {
        (true, _) => palette::tile(LOSS, None),
        (false, true) => palette::tile(WIN, None),
        (false, false) => palette::WHITE,
    };
    match (counters.counter, is_held) {
        (Counter::Head, _) | (Counter::Stone, true) => canvas.disc([x, y], 10.0, colour),
        (Counter::Chocolate, true) => {
            let area =
                Area { left: x - UNIT / 2.0, top: y - UNIT / 2.0, width: UNIT, height: UNIT };
            canvas.fill(area, colour);
            canvas.frame(area);
        }
        (_, false) if is_changed => canvas.disc([x, y], 3.0, colour),
        (_, false) => {}
    }
    if counters.is_poison(place) {
        canvas.centred([x, y + 4.0], "P");
    } else if counters.counter == Counter::Head && is_held {
        canvas.centred([x, y + 4.0], "H");
    }
}
