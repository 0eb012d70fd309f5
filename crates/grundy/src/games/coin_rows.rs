//! How a row of coins is written and drawn.

use std::ops::Range;

use grundy_core::Stop;
use grundy_core::classics::{CoinRow, Turning};
use grundy_core::numbers::ascending;
use grundy_rules::Datum;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::native::pair_datum;
use crate::error::{Error, InputError};
use crate::game::{Counter, Counters, LONGEST_SIDE, Notation, Pack, Packed, State, saturated};
use crate::input::{Text, ranges};

/// A position without heads.
pub(super) const NO_HEADS: &str = "none";
/// A longer run of heads is written as a range.
const LONGEST_LISTED_RUN: u32 = 4;

/// The places of the heads, held as a [`CoinRow`].
pub(super) struct CoinRows(pub Turning);

fn runs(row: &CoinRow) -> impl Iterator<Item = Range<BigUint>> {
    row.runs().map(|run| run.start.clone()..run.end.clone())
}

impl Pack for CoinRow {
    fn pack(&self, bytes: &mut Packed) {
        runs(self).map(|run| [run.start, run.end]).collect::<Vec<_>>().pack(bytes);
    }

    fn unpack(bytes: &mut &[u8]) -> Self {
        Self::default()
            .turned(Vec::<[_; 2]>::unpack(bytes).into_iter().map(|[start, end]| start..end))
    }
}

pub(super) fn has_no_heads(text: Text) -> bool {
    text.folded().trim().eq_ignore_ascii_case(NO_HEADS)
}

fn could_be_faces(word: &str) -> bool {
    word.len() > 1 && word.starts_with('0') && word.chars().all(|digit| matches!(digit, '0' | '1'))
}

/// The heads of a row, in the way that they are read.
fn written(row: &CoinRow) -> String {
    let run = |run: Range<&BigUint>| {
        let last = run.end - 1u32;
        if run.end - run.start > LONGEST_LISTED_RUN.into() {
            return vec![format!("{}..{last}", run.start)];
        }
        ascending(run.start.clone(), last).map(|place| place.to_string()).collect()
    };
    let words: Vec<_> = row.runs().flat_map(run).collect();
    if words.is_empty() { NO_HEADS.to_owned() } else { words.join(" ") }
}

/// The coins from place `first` on, unless they are too many to draw.
pub(super) fn counters(row: &CoinRow, first: usize) -> Option<Counters> {
    row.end().to_usize()?;
    let place = |place: &BigUint| saturated(place) as usize - first;
    let heads = row.runs().flat_map(|run| place(run.start)..place(run.end));
    Counters::at(Counter::Head, first, heads.map(|column| [0, column]))
}

impl CoinRows {
    /// Reads faces, such as `THHT`.
    fn faces(&self, mut text: Text) -> Result<CoinRow, InputError> {
        let (mut heads, mut place) = (Vec::new(), BigUint::from(self.0.first_place()));
        while !text.is_empty() {
            let face = text.bump();
            match face.peek() {
                Some('H' | 'h') => heads.push(place.clone()),
                Some('T' | 't') => {}
                _ => return Err(face.expected("H or T")),
            }
            place += 1u32;
            text.skip_spaces();
        }
        Ok(CoinRow::default().turned_at(&heads))
    }

    fn places(&self, text: Text) -> Result<CoinRow, InputError> {
        let first = self.0.first_place();
        let mut runs = ranges(text)?;
        if let Some((_, place)) = runs.iter().find(|(_, place)| could_be_faces(&place.folded())) {
            return Err(place
                .error("this could be a place or a row of faces")
                .help("write a place with no 0 before it, and faces as in THHT"));
        }
        runs.sort_by(|(a, _), (b, _)| a.start().cmp(b.start()));
        if let Some((_, place)) = runs.first().filter(|(run, _)| *run.start() < first.into()) {
            return Err(place.error(format!("the places in this game are numbered from {first}")));
        }
        if let Some([_, (run, place)]) =
            runs.array_windows().find(|[a, b]| a.0.end() >= b.0.start())
        {
            return Err(place
                .error(format!("place {} is given twice", run.start()))
                .help("list each head once, by its place; faces are written as in THHT"));
        }
        let runs = runs.iter().map(|(run, _)| (run.start().magnitude(), run.end().magnitude()));
        Ok(CoinRow::default().turned(runs.map(|(start, last)| start.clone()..last + 1u32)))
    }

    /// The coins up to the last head, over their places.
    pub fn picture(&self, row: &CoinRow) -> Option<String> {
        let first = self.0.first_place() as usize;
        let end = row.end().to_usize().filter(|&end| first < end && end - first <= LONGEST_SIDE)?;
        let width = (end - 1).to_string().len();
        let line = |cell: &dyn Fn(usize) -> String| {
            let cells: Vec<_> = (first..end).map(|at| format!("{:>width$}", cell(at))).collect();
            cells.join(" ")
        };
        let faces = line(&|place| if row.is_head(&place.into()) { "H" } else { "." }.to_owned());
        Some(format!("{faces}\n{}", line(&|place| place.to_string())))
    }
}

impl Notation for CoinRows {
    fn read(&self, text: Text) -> Result<Vec<State>, Error> {
        let row = match text.trimmed().peek() {
            _ if has_no_heads(text) => CoinRow::default(),
            Some('H' | 'h' | 'T' | 't') => self.faces(text.trimmed())?,
            _ => self.places(text)?,
        };
        Ok(vec![State::new(row)])
    }

    fn write(&self, state: &State) -> String {
        written(&state.get())
    }

    fn axes(&self, count: usize) -> Result<Vec<String>, String> {
        match count {
            0 => Err("a range for the place of each head".to_owned()),
            1 => Ok(vec!["n".to_owned()]),
            _ => Ok((1..=count).map(|head| format!("n{head}")).collect()),
        }
    }

    fn at(&self, point: &[BigInt]) -> Result<Option<Vec<State>>, Stop> {
        let is_new_place = |(index, place): (usize, &BigInt)| {
            *place >= self.0.first_place().into() && !point[..index].contains(place)
        };
        let row = || CoinRow::default().turned_at(point.iter().map(BigInt::magnitude));
        Ok(point.iter().enumerate().all(is_new_place).then(|| vec![State::new(row())]))
    }

    fn values(&self, state: &State) -> Vec<Datum> {
        let run = |run: Range<&BigUint>| pair_datum(&[run.start.clone(), run.end - 1u32]);
        state.get::<CoinRow>().runs().map(run).collect()
    }

    fn label(&self, from: &State, to: &[State]) -> String {
        let turned = from.get::<CoinRow>().turned(runs(&to[0].get()));
        format!("turn {}", written(&turned).replace(' ', ", "))
    }
}
