//! Pictures of tables: a sequence as dots, and anything else as boards of coloured tiles.

mod axis;
mod board;
mod board_svg;
mod canvas;
mod cells;
mod frames;
mod layout;
mod palette;
mod position;
#[cfg(feature = "png")]
mod raster;
mod sequence;
mod sequence_svg;
mod terminal;
#[cfg(test)]
mod tests;

use std::num::NonZeroUsize;

use grundy_core::{Convention, Stop};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

use crate::error::Error;
use crate::error::InputError;
use crate::game::Game;
use crate::solver::Solver;
use crate::table::Table;
use crate::target::Target;
use axis::Axis;
use board::Board;
use cells::Cells;
use frames::Frames;
use layout::Marked;
#[cfg(feature = "png")]
pub(crate) use raster::svg_to_png;

const MOST_POINTS: u64 = 100_000_000;
const MOST_PANELS: u64 = 36;
/// Enough heaps to prove the short periods, at a cost that nobody notices.
const FEWEST_PERIOD_HEAPS: u64 = 4096;

/// What to draw.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PlotOptions {
    /// By default a sequence shows Grundy values, and a board shows who wins. A scored game shows leads.
    pub target: Option<Target>,
    /// Lays a sequence out in rows of this length.
    pub fold: Option<NonZeroUsize>,
    /// How many to draw of the positions that a game lists itself, since a list may be endless.
    pub first: usize,
}

impl Default for PlotOptions {
    fn default() -> Self {
        Self { target: None, fold: None, first: 1000 }
    }
}

/// A table ready to be drawn, from [`Solver::plot`].
#[derive(Debug)]
pub struct Picture {
    title: String,
    captions: Vec<String>,
    cells: Cells,
    figure: Figure,
    repetition: Option<Repetition>,
}

#[derive(Debug)]
enum Figure {
    Sequence(Axis),
    Board(Board),
    Marked(Marked),
    Frames(Frames),
}

/// A proved period, in steps from the first point drawn.
#[derive(Clone, Copy, Debug)]
struct Repetition {
    start: i64,
    length: i64,
    /// Whether the points before `start` precede every period.
    has_preperiod: bool,
}

impl Picture {
    /// The picture as an SVG document.
    pub fn svg(&self) -> String {
        match &self.figure {
            Figure::Sequence(axis) => sequence_svg::draw(self, axis),
            Figure::Board(board) => board_svg::draw(self, board),
            Figure::Marked(marked) => marked.svg(self),
            Figure::Frames(frames) => frames.svg(self),
        }
    }

    /// The picture as a PNG file.
    #[cfg(feature = "png")]
    pub fn png(&self) -> Result<Vec<u8>, Error> {
        svg_to_png(&self.svg())
    }

    /// The picture as lines of text for a terminal `width` columns wide.
    pub fn terminal(&self, width: usize, colour: bool) -> String {
        terminal::draw(self, width.clamp(40, 400), colour)
    }

    /// The limit that left part of the picture blank.
    pub fn stop(&self) -> Option<&Stop> {
        self.cells.stop.as_ref()
    }
}

impl Solver {
    /// Draws a table of up to three ranges. A limit ends it with the positions solved so far.
    ///
    /// ```
    /// let mut solver = grundy::Solver::default();
    /// let table = solver.table("kayles 0..120")?;
    /// let picture = solver.plot(&table, grundy::PlotOptions::default())?;
    /// assert!(picture.svg().contains("Period 12 from n = 71"));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn plot(&mut self, table: &Table, options: PlotOptions) -> Result<Picture, Error> {
        let (game, sizes) = (table.game(), table.sizes());
        check_shape(&sizes, options)?;
        self.check_target(game, options)?;
        let target = match options.target {
            Some(target) => target,
            None if game.is_scored() => Target::Grundy,
            None if sizes.len() <= 1 && self.has_values(game) => Target::Grundy,
            None => Target::Outcome,
        };
        let cells = Cells::read(self, table, target, options.first)?;
        let (mut captions, mut repetition) = (cells.caveats(), None);
        let along = |index: usize, count: usize| {
            Axis::new(&table.axes()[index], table.ranges()[index].start().clone(), count)
        };
        let whole = |index: usize| along(index, sizes[index] as usize);
        let figure = match sizes.len() {
            0 | 1 => {
                if cells.largest.is_some()
                    && let Some((caption, place)) = self.proved_period(table)
                {
                    captions.insert(0, caption);
                    repetition = place;
                }
                let count = cells.codes.len();
                let axis = match sizes.len() {
                    0 => Axis::listing(cells.names.clone(), count),
                    _ => along(0, count),
                };
                match options.fold {
                    Some(length) => Figure::Board(Board::folded(&axis, length.get())),
                    None => Figure::Sequence(axis),
                }
            }
            2 => Figure::Board(Board::plane(whole(0), whole(1), None)),
            _ => Figure::Board(Board::plane(whole(0), whole(1), Some(whole(2)))),
        };
        let subject = match cells.largest {
            Some(_) => format!("{}s of", cells.quantity()),
            None => "Who wins".to_owned(),
        };
        let misere = self.convention_of(game) == Convention::Misere;
        let title = format!("{subject} {game}{}", if misere { ", misère play" } else { "" });
        Ok(Picture { title, captions, cells, figure, repetition })
    }

    fn check_target(&self, game: &Game, options: PlotOptions) -> Result<(), InputError> {
        if options.target.is_some_and(|target| self.attainable_target(game, target) != target) {
            let message = "there are no Grundy values under misère play or with `terminal`";
            return Err(InputError::new(message).help("draw outcomes instead of values"));
        }
        Ok(())
    }

    /// Looks no further than the table has already computed, so that it costs little.
    fn proved_period(&self, table: &Table) -> Option<(String, Option<Repetition>)> {
        let range = table.ranges().first()?;
        let computed = range.end().to_u64().unwrap_or(0).min(self.settings.budget.period_limit());
        let found = self.period(table.game(), computed.max(FEWEST_PERIOD_HEAPS)).ok()?;
        let (period, preperiod, basis) = (found.period?, found.preperiod?, found.basis?);
        let saltus = match found.saltus {
            Some(saltus @ 1..) => format!(", adding {saltus} each time"),
            _ => String::new(),
        };
        let name = &table.axes()[0];
        let caption = format!("Period {period} from {name} = {preperiod}{saltus} ({basis}).");
        let mut start = BigInt::from(preperiod) - range.start();
        let has_preperiod = start > BigInt::ZERO;
        if !has_preperiod {
            start = start.mod_floor(&period.clone().into());
        }
        let place = start.to_i32().zip(period.to_i32());
        let place = place.map(|(start, length)| Repetition {
            start: start.into(),
            length: length.into(),
            has_preperiod,
        });
        Some((caption, place))
    }
}

fn check_shape(sizes: &[u64], options: PlotOptions) -> Result<(), InputError> {
    let points = sizes.iter().fold(1u64, |product, &size| product.saturating_mul(size));
    let (message, help) = match sizes {
        [_, _, _, _, ..] => ("a plot has at most three ranges".into(), "`table` takes any number"),
        [_, _, ..] if options.fold.is_some() => {
            ("only a sequence can be folded".into(), "give one range, or leave out the fold")
        }
        [_, _, panels] if *panels > MOST_PANELS => (
            format!(
                "a plot has at most {MOST_PANELS} panels, one for each number in the third range"
            ),
            "shorten the third range",
        ),
        _ if points > MOST_POINTS => {
            ("a plot holds at most 10^8 positions".into(), "shorten a range")
        }
        _ => return Ok(()),
    };
    Err(InputError::new(message).help(help))
}
