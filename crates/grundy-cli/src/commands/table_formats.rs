//! The ways to write a table's rows.

use std::io::{self, Write};

use grundy::{Outcome, Row, Table, Target};

use crate::arguments::Format;
use crate::ending::Shortfall;
use crate::terminal::Terminal;

/// Larger tables of two ranges are written a position a line, as they are found.
const LARGEST_GRID: [u64; 2] = [2000, 200];

pub trait RowFormat {
    fn row(&mut self, row: &Row) -> Result<(), Shortfall>;

    fn finish(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn choose<'a>(
    format: Format,
    table: &Table,
    target: Target,
    out: &'a mut Terminal,
) -> Result<Box<dyn RowFormat + 'a>, Shortfall> {
    if out.json {
        return Ok(Box::new(Json(out)));
    }
    let fits_grid = |sizes: Vec<u64>| {
        sizes.len() == 2 && sizes.iter().zip(LARGEST_GRID).all(|(&size, most)| size <= most)
    };
    Ok(match format {
        Format::Text if fits_grid(table.sizes()) => Box::new(Grid::new(table, target, out)),
        Format::Text => Box::new(Columns::new(table, Extra::of(table, target), out)?),
        Format::Csv => Box::new(Csv::new(table, Extra::of(table, Target::Grundy), out)?),
        Format::Bfile if table.ranges().len() == 1 => {
            Box::new(BFile { target, passed: None, table: table.clone(), out })
        }
        Format::Bfile => {
            return Err(Shortfall::BadInput("a b-file needs exactly one range".to_owned()));
        }
    })
}

pub fn choose_for_genus<'a>(
    format: Format,
    table: &Table,
    out: &'a mut Terminal,
) -> Result<Box<dyn RowFormat + 'a>, Shortfall> {
    Ok(match format {
        _ if out.json => Box::new(Json(out)),
        Format::Text => Box::new(Columns::new(table, Extra::Genus, out)?),
        Format::Csv => Box::new(Csv::new(table, Extra::Genus, out)?),
        Format::Bfile => {
            return Err(Shortfall::BadInput(
                "a b-file holds numbers, and a genus is none".to_owned(),
            ));
        }
    })
}

/// What a line holds besides the position and its outcome.
#[derive(Clone, Copy)]
enum Extra {
    Nothing,
    Grundy,
    Lead,
    Genus,
}

impl Extra {
    fn of(table: &Table, target: Target) -> Self {
        match target {
            Target::Grundy if table.game().is_scored() => Self::Lead,
            Target::Grundy => Self::Grundy,
            Target::Outcome => Self::Nothing,
        }
    }

    /// The heading and the width of each column.
    fn columns(self) -> &'static [(&'static str, usize)] {
        match self {
            Self::Nothing => &[],
            Self::Grundy => &[("grundy", 6)],
            Self::Lead => &[("lead", 6)],
            Self::Genus => &[("genus", 8), ("kind", 4)],
        }
    }

    fn headings(self) -> Vec<String> {
        self.columns().iter().map(|&(heading, _)| heading.to_owned()).collect()
    }

    fn cells(self, row: &Row, missing: &str) -> Vec<String> {
        match (self, row.genus()) {
            (Self::Nothing, _) => Vec::new(),
            (_, None) => vec![value_or(row, missing)],
            (_, Some(genus)) => {
                vec![genus.to_string(), if genus.is_tame() { "tame" } else { "wild" }.to_owned()]
            }
        }
    }
}

/// The row's coordinates, or its position where the game lists its own.
fn arguments(row: &Row) -> Vec<String> {
    if row.point().is_empty() {
        vec![row.arguments()]
    } else {
        row.point().iter().map(ToString::to_string).collect()
    }
}

/// The Grundy value or the lead.
fn value(row: &Row) -> Option<String> {
    row.grundy().map(ToString::to_string).or_else(|| Some(row.lead()?.to_string()))
}

fn value_or(row: &Row, missing: &str) -> String {
    value(row).unwrap_or_else(|| missing.to_owned())
}

struct Json<'a>(&'a mut Terminal);

impl RowFormat for Json<'_> {
    fn row(&mut self, row: &Row) -> Result<(), Shortfall> {
        Ok(self.0.json_line(row)?)
    }
}

struct Columns<'a> {
    widths: Vec<usize>,
    extra: Extra,
    out: &'a mut Terminal,
}

impl<'a> Columns<'a> {
    fn new(table: &Table, extra: Extra, out: &'a mut Terminal) -> io::Result<Self> {
        let digits = |axis: usize| {
            table.ranges().get(axis).map_or(12, |range| range.end().to_string().len().min(40))
        };
        let widths = table
            .axes()
            .iter()
            .enumerate()
            .map(|(axis, name)| name.len().max(digits(axis)))
            .collect();
        let mut columns = Self { widths, extra, out };
        columns.line(table.axes(), &extra.headings(), "outcome")?;
        Ok(columns)
    }

    fn line(&mut self, arguments: &[String], cells: &[String], outcome: &str) -> io::Result<()> {
        for (argument, &width) in arguments.iter().zip(&self.widths) {
            write!(self.out, "{argument:>width$}  ")?;
        }
        for (cell, &(_, width)) in cells.iter().zip(self.extra.columns()) {
            write!(self.out, "{cell:>width$}  ")?;
        }
        writeln!(self.out, "{outcome}")
    }
}

impl RowFormat for Columns<'_> {
    fn row(&mut self, row: &Row) -> Result<(), Shortfall> {
        Ok(self.line(&arguments(row), &self.extra.cells(row, "-"), row.outcome().as_str())?)
    }
}

/// Two ranges, the first down and the second across. A point that is no position stays blank.
struct Grid<'a> {
    table: Table,
    target: Target,
    lines: Vec<Vec<String>>,
    out: &'a mut Terminal,
}

impl<'a> Grid<'a> {
    fn new(table: &Table, target: Target, out: &'a mut Terminal) -> Self {
        let across =
            (0..table.sizes()[1]).map(|offset| (table.ranges()[1].start() + offset).to_string());
        let heading = [table.axes().join("\\")].into_iter().chain(across).collect();
        Self { table: table.clone(), target, lines: vec![heading], out }
    }
}

impl RowFormat for Grid<'_> {
    fn row(&mut self, row: &Row) -> Result<(), Shortfall> {
        let name = row.point()[0].to_string();
        if self.lines.last().is_none_or(|line| line[0] != name) {
            self.lines.push(vec![name]);
        }
        let column =
            usize::try_from(&row.point()[1] - self.table.ranges()[1].start()).unwrap_or_default();
        let mark = match (row.outcome(), self.target) {
            (Outcome::Win, Target::Outcome) => ".",
            (Outcome::Win, Target::Grundy) => "W",
            (Outcome::Loss, _) => "L",
            (Outcome::Draw, _) => "D",
        };
        if let Some(line) = self.lines.last_mut() {
            line.resize(column + 1, String::new());
            line.push(value_or(row, mark));
        }
        Ok(())
    }

    fn finish(&mut self) -> io::Result<()> {
        let widest = |cells: fn(&[String]) -> &[String]| {
            self.lines.iter().flat_map(|line| cells(line)).map(String::len).max()
        };
        let [first, rest] = [widest(|line| &line[..1]), widest(|line| &line[1..])]
            .map(|width| width.unwrap_or(0).min(1000));
        for line in &self.lines {
            write!(self.out, "{:>first$} |", line[0])?;
            line[1..].iter().try_for_each(|cell| write!(self.out, " {cell:>rest$}"))?;
            writeln!(self.out)?;
        }
        if self.target == Target::Outcome {
            writeln!(self.out, "The player to move: . wins, L loses, D draws")?;
        }
        Ok(())
    }
}

struct Csv<'a>(csv::Writer<&'a mut Terminal>, Extra);

impl<'a> Csv<'a> {
    fn new(table: &Table, extra: Extra, out: &'a mut Terminal) -> io::Result<Self> {
        let mut csv = Self(csv::Writer::from_writer(out), extra);
        csv.record(table.axes().to_vec(), "outcome", extra.headings())?;
        Ok(csv)
    }

    fn record(
        &mut self,
        mut fields: Vec<String>,
        outcome: &str,
        cells: Vec<String>,
    ) -> io::Result<()> {
        fields.extend([outcome.to_owned()].into_iter().chain(cells));
        // The conversion that the crate offers would hide a closed pipe.
        self.0.write_record(fields).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        })
    }
}

impl RowFormat for Csv<'_> {
    /// A name that a spreadsheet would run as a formula is already in quotes, as `solve` takes it.
    fn row(&mut self, row: &Row) -> Result<(), Shortfall> {
        Ok(self.record(arguments(row), row.outcome().as_str(), self.1.cells(row, ""))?)
    }

    fn finish(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// A b-file's terms follow each other without a gap, so the first that is missing ends it.
struct BFile<'a> {
    target: Target,
    /// How many points of the range lie up to the last row.
    passed: Option<u64>,
    table: Table,
    out: &'a mut Terminal,
}

impl RowFormat for BFile<'_> {
    fn row(&mut self, row: &Row) -> Result<(), Shortfall> {
        let refusal =
            |fault: String| Shortfall::BadInput(format!("{fault}, which a b-file cannot hold"));
        let (index, start) = (&row.point()[0], self.table.ranges()[0].start());
        let offset = u64::try_from(index - start).unwrap_or(u64::MAX);
        if let Some(passed) = self.passed.filter(|&passed| passed != offset) {
            return Err(refusal(format!("{} is no position, so it leaves a gap", start + passed)));
        }
        self.passed = offset.checked_add(1);
        let term = match (self.target, value(row), row.outcome()) {
            (_, Some(value), _) => value,
            (_, _, Outcome::Draw) => return Err(refusal(format!("{} is a draw", row.position()))),
            (Target::Outcome, _, outcome) => u8::from(outcome == Outcome::Win).to_string(),
            (_, _, outcome) => {
                let (position, outcome) = (row.position(), outcome.as_str());
                return Err(refusal(format!(
                    "{position} is a {outcome} with no known Grundy value"
                )));
            }
        };
        Ok(writeln!(self.out, "{index} {term}")?)
    }
}
