//! The answer to `quotient`.

use std::fmt;

use grundy_core::Stop;
use grundy_core::misere::HeapQuotient;
use serde::Serialize;

use crate::basis::Basis;
use crate::error::{Error, InputError};
use crate::game::Game;
use crate::methods::misere::Numbered;
use crate::solver::Solver;

const WIDTH: usize = 100;

/// The misère quotient of a heap game. Each heap has an element of a commutative monoid, and the
/// player to move loses a sum of heaps exactly when the product of their elements is a losing one.
/// Elements are written as products of the generators, as in `ab^2`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Quotient {
    /// The game as it was understood.
    pub game: String,
    /// How many elements there are.
    pub order: usize,
    /// How many of them are losing.
    pub losing: usize,
    /// The largest heap for which the quotient holds, or `None` if it holds for all.
    pub heaps: Option<u64>,
    /// The names of the generators.
    pub generators: Vec<String>,
    /// Equations, such as `a^2 = 1`, from which all others follow.
    pub relations: Vec<String>,
    /// The losing elements.
    pub losing_elements: Vec<String>,
    /// The element of each heap from 0, up to `heaps` or to the end of the first period.
    pub elements: Vec<String>,
    /// The period of the heaps' elements, if one was proved.
    pub period: Option<u64>,
    /// The first heap from which the period holds.
    pub preperiod: Option<u64>,
    /// What the answer rests on.
    pub basis: Basis,
    /// The limit that ended the work before the heaps that were asked for.
    #[serde(skip)]
    pub stop: Option<Stop>,
}

impl Solver {
    /// Finds and verifies the misère quotient of all sums of heaps up to `heaps`, or of any size.
    /// A limit ends it with the quotient of the heaps solved so far.
    ///
    /// ```
    /// let mut solver = grundy::Solver::default();
    /// let kayles = solver.game("kayles")?;
    /// let quotient = solver.quotient(&kayles, None)?;
    /// assert_eq!((quotient.order, quotient.heaps), (40, None));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn quotient(&self, game: &Game, heaps: Option<u64>) -> Result<Quotient, Error> {
        let Some(numbered) = Numbered::new(game) else {
            let error = InputError::new(format!(
                "{game} is not played on heaps, so it has no quotient here"
            ));
            return Err(error.help("a table of the genus works for any game that has sums").into());
        };
        let budget = &self.settings.budget;
        let mut found = HeapQuotient::new([numbered], budget)?;
        let stop = found.cover(&[heaps.unwrap_or(u64::MAX)], budget).err();
        let solved = found.elements(0).len() as u64;
        if let Some(stop) =
            stop.as_ref().filter(|stop| solved == 0 || matches!(stop, Stop::Fault(_)))
        {
            return Err(stop.clone().into());
        }
        let (monoid, period) = (found.monoid(), found.period(0));
        let name = |element| monoid.word(element).to_string();
        let losing_elements: Vec<_> =
            monoid.elements().filter(|&element| monoid.is_losing(element)).map(name).collect();
        let shown = period.map_or(solved, |found| found.preperiod + found.period);
        let relations = monoid.relations();
        Ok(Quotient {
            game: game.to_string(),
            order: monoid.order(),
            losing: losing_elements.len(),
            heaps: period.is_none().then_some(solved - 1),
            generators: monoid.generators().iter().copied().map(name).collect(),
            relations: relations.iter().map(|(left, right)| format!("{left} = {right}")).collect(),
            losing_elements,
            elements: found.elements(0).take(shown as usize).map(name).collect(),
            period: period.map(|found| found.period),
            preperiod: period.map(|found| found.preperiod),
            basis: if period.is_some() { Basis::Proved } else { Basis::Computed },
            stop,
        })
    }
}

impl fmt::Display for Quotient {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { game, order, losing, .. } = self;
        let extent =
            self.heaps.map_or("all heaps".to_owned(), |last| format!("heaps up to {last}"));
        writeln!(formatter, "{game}")?;
        writeln!(formatter, "The misère quotient of {extent} has order {order}.")?;
        list(formatter, "Generators:", &self.generators)?;
        list(formatter, "Relations:", &self.relations)?;
        list(formatter, &format!("Losing elements ({losing}):"), &self.losing_elements)?;
        writeln!(formatter, "The element of each heap:")?;
        self.write_elements(formatter)?;
        if let (Some(period), Some(preperiod)) = (self.period, self.preperiod) {
            writeln!(formatter, "They repeat with period {period}, from heap {preperiod} on.")?;
        }
        writeln!(formatter, "Basis: {}", self.basis)
    }
}

impl Quotient {
    fn write_elements(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        const PER_LINE: usize = 10;
        let width = self.elements.iter().map(String::len).max().unwrap_or(0);
        let digits = self.elements.len().to_string().len();
        for (line, elements) in self.elements.chunks(PER_LINE).enumerate() {
            let cells: Vec<_> = elements.iter().map(|name| format!("{name:width$}")).collect();
            writeln!(
                formatter,
                "  {:>digits$} | {}",
                line * PER_LINE,
                cells.join("  ").trim_end()
            )?;
        }
        Ok(())
    }
}

/// Items after a heading, with commas between, in lines that fit the width.
fn list(formatter: &mut fmt::Formatter, heading: &str, items: &[String]) -> fmt::Result {
    let mut line = heading.to_owned();
    for (index, item) in items.iter().enumerate() {
        if line.len() + item.len() + 2 > WIDTH {
            writeln!(formatter, "{line}")?;
            line = " ".to_owned();
        }
        line += &format!(" {item}{}", if index + 1 < items.len() { "," } else { "" });
    }
    writeln!(formatter, "{line}{}", if items.is_empty() { " none" } else { "" })
}
