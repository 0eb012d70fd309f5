//! Every public item of release 0.1.0, with its signature, fields, variants and traits. If this file
//! stops compiling, so may a user's program. Add and deprecate; never change a line here.

#![allow(deprecated, clippy::type_complexity)]

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::num::NonZeroUsize;
use std::ops::{Add, BitXor, BitXorAssign, ControlFlow, Mul, RangeInclusive};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use grundy::*;
use num_bigint::{BigInt, BigUint};
use serde::Serialize;

/// Each item has this type.
macro_rules! typed {
    ($($item:expr => $type:ty;)*) => { $(const _: $type = $item;)* };
}

/// The struct has these public fields.
macro_rules! fields {
    ($($struct:ty { $($field:ident: $type:ty),* $(,)? })*) => {
        $($(const _: for<'a> fn(&'a $struct) -> &'a $type = |it| {
            // Through a tuple, so that a type that merely dereferences to this one is no match.
            let found = (&it.$field,);
            let (field,): (&$type,) = found;
            field
        };)*)*
    };
}

/// The types implement these traits.
macro_rules! implement {
    ($([$($type:ty),*]: $traits:tt;)*) => { $($(implement!(@one $type, $traits);)*)* };
    (@one $type:ty, ($($traits:tt)*)) => {
        const _: fn() = || {
            fn check<T: $($traits)*>() {}
            check::<$type>();
        };
    };
}

/// The enum has these variants and no other, so that a user's `match` needs no last arm.
macro_rules! exactly {
    ($($enum:ty: $variants:pat,)*) => { $(const _: fn($enum) = |it| match it { $variants => {} };)* };
}

type Answer<T> = Result<T, Error>;
type Bytes = &'static [u8];
type VisitRow = fn(&Row) -> ControlFlow<()>;

// Games, positions and the solver.
typed! {
    games => fn() -> &'static [GameInfo];
    parse_count => fn(&str) -> Result<u64, InputError>;
    Game::position => fn(&Game, &str) -> Answer<Position>;
    Game::overviews => fn(&Game) -> Vec<String>;
    Game::usual_period_limit => fn(&Game) -> u64;
    Position::game => fn(&Position) -> &Game;
    Detail::ALL_MOVES => usize;
    Solver::new => fn(Settings) -> Solver;
    Solver::settings => fn(&Solver) -> &Settings;
    Solver::set_file => fn(&mut Solver, &str, &str);
    Solver::has_values => fn(&Solver, &Game) -> bool;
    Solver::game => fn(&mut Solver, &str) -> Answer<Game>;
    Solver::position => fn(&mut Solver, &str) -> Answer<Position>;
    |solver| solver.notes().collect() => fn(&Solver) -> Vec<&str>;
    Solver::solve => fn(&mut Solver, &Position, Detail) -> Answer<Solution>;
    Solver::solve_or_guess => fn(&mut Solver, &Position, Detail) -> Answer<Solution>;
    Solver::nimber => fn(&Solver, &str) -> Answer<Calculation>;
    Solver::period => fn(&Solver, &Game, u64) -> Answer<Periodicity>;
    Solver::quotient => fn(&Solver, &Game, Option<u64>) -> Answer<Quotient>;
    Periodicity::with_counts => fn(Periodicity) -> Periodicity;
    Error::is_limit => fn(&Error) -> bool;
    Error::line => fn(&Error) -> Option<u64>;
    Error::Input => fn(InputError) -> Error;
    Error::Stopped => fn(Stop) -> Error;
    InputError::message => fn(&InputError) -> &str;
    [Basis::Theorem, Basis::Computed, Basis::Proved, Basis::Conjectured] => [Basis; 4];
    [Engine::Auto, Engine::Native, Engine::Interpreter] => [Engine; 3];
}

fields! {
    GameInfo {
        name: &'static str, aliases: &'static [&'static str], position: &'static str,
        rule: &'static str, example: &'static str,
    }
    Settings {
        convention: Convention, budget: Budget, header: Header, engine: Engine,
        loader: Option<Loader>, checkpoint: Option<PathBuf>,
    }
    Detail { moves: usize, target: Target, search: bool, explain: bool, line: bool }
    Solution {
        position: Position, convention: Convention, outcome: Option<Outcome>, grundy: Option<Nimber>,
        ruled_out: Vec<Nimber>, basis: Option<Basis>, moves: Vec<Move>, moves_complete: bool,
        explanation: Option<String>, line: Option<Line>, stop: Option<Stop>,
    }
    Move { text: String, to: Position }
    Line { turns: Vec<Turn>, complete: bool }
    Turn { played: Move, grundy: Option<Nimber> }
    Calculation { expression: String, value: Nimber, basis: Basis, note: Option<String> }
    Periodicity {
        game: String, found: bool, period: Option<BigUint>, preperiod: Option<BigUint>,
        saltus: Option<u64>, checked_to: Option<u64>, basis: Option<Basis>,
        statistics: Option<Statistics>, stop: Option<Stop>,
    }
    Statistics { max: u32, max_at: u64, rare: Option<RareHeaps>, counts: Vec<u64> }
    RareHeaps { mask: u32, heap_offset: Option<u64>, count: u64, last: Option<u64> }
    Quotient {
        game: String, order: usize, losing: usize, heaps: Option<u64>, generators: Vec<String>,
        relations: Vec<String>, losing_elements: Vec<String>, elements: Vec<String>,
        period: Option<u64>, preperiod: Option<u64>, basis: Basis, stop: Option<Stop>,
    }
}

// Budgets.
typed! {
    Budget::DEFAULT_MEMORY => usize;
    Budget::with_time => fn(Budget, Duration, fn() -> Duration) -> Budget;
    Budget::with_memory => fn(Budget, usize) -> Budget;
    Budget::with_period_limit => fn(Budget, u64) -> Budget;
    Budget::with_threads => fn(Budget, usize) -> Budget;
    Budget::with_progress => fn(Budget, fn(Progress)) -> Budget;
    Budget::share => fn(&Budget, f64) -> Budget;
    Budget::at_most => fn(&Budget, Duration) -> Budget;
    Budget::ration => fn(&Budget, u64, fn(&Budget) -> Result<u8, Stop>) -> Result<Option<u8>, Stop>;
    Budget::unrationed => fn(&Budget) -> Budget;
    Budget::has_deadline => fn(&Budget) -> bool;
    Budget::memory => fn(&Budget) -> usize;
    Budget::period_limit => fn(&Budget) -> u64;
    Budget::chosen_period_limit => fn(&Budget) -> Option<u64>;
    Budget::threads => fn(&Budget) -> usize;
    Budget::cancel => fn(&Budget);
    Budget::check => fn(&Budget) -> Result<(), Stop>;
    Budget::report => fn(&Budget, Progress) -> Result<(), Stop>;
    |budget, unit, steps| budget.meter(unit).advance(steps) => fn(&Budget, &'static str, u64) -> Result<(), Stop>;
    |budget, bytes| budget.lease().resize(bytes) => fn(&Budget, usize) -> Result<(), Stop>;
    |budget, bytes| budget.lease().grow(bytes) => fn(&Budget, usize) -> Result<(), Stop>;
    |unit, done, total| Progress { unit, done, total } => fn(&'static str, u64, Option<u64>) -> Progress;
    || [Stop::Time, Stop::Memory, Stop::Interrupted] => fn() -> [Stop; 3];
    Stop::NoPeriod => fn(u64) -> Stop;
    Stop::TooLarge => fn(&'static str) -> Stop;
    Stop::Endless => fn(Arc<str>) -> Stop;
    Stop::Fault => fn(Arc<dyn std::error::Error + Send + Sync>) -> Stop;
    Stop::is_local => fn(&Stop) -> bool;
    Halt::Stop => fn(Stop) -> Halt;
    |flow| flow => fn(Flow) -> Result<(), Halt>;
}

// Values.
typed! {
    Outcome::win_if => fn(bool) -> Outcome;
    Outcome::as_str => fn(Outcome) -> &'static str;
    Convention::ending => fn(Convention) -> Outcome;
    || Nimber::ZERO => fn() -> Nimber;
    Nimber::is_zero => fn(&Nimber) -> bool;
    Nimber::heap => fn(&Nimber) -> &BigUint;
    Nimber::to_u32 => fn(&Nimber) -> Option<u32>;
    Nimber::inverse => fn(&Nimber) -> Option<Nimber>;
    Nimber::checked_div => fn(&Nimber, &Nimber) -> Option<Nimber>;
    Nimber::sqrt => fn(&Nimber) -> Nimber;
    Nimber::pow => fn(&Nimber, &BigUint, &Budget) -> Result<Nimber, Stop>;
    Nimber64 => fn(u64) -> Nimber64;
    Nimber64::inverse => fn(Nimber64) -> Option<Nimber64>;
    Nimber64::checked_div => fn(Nimber64, Nimber64) -> Option<Nimber64>;
    Nimber64::pow => fn(Nimber64, u64) -> Nimber64;
    Nimber64::sqrt => fn(Nimber64) -> Nimber64;
    Genus::normal_value => fn(&Genus) -> &Nimber;
    Genus::exponent => fn(&Genus, usize) -> Nimber;
    Genus::outcome => fn(&Genus) -> Outcome;
    Genus::is_tame => fn(&Genus) -> bool;
}

// Tables and batches.
typed! {
    Solver::table => fn(&mut Solver, &str) -> Answer<Table>;
    Solver::rows => fn(&mut Solver, &Table, Target, VisitRow) -> Answer<()>;
    Solver::genus_rows => fn(&mut Solver, &Table, VisitRow) -> Answer<()>;
    Solver::stretches => fn(&mut Solver, &Table, Target, &mut dyn FnMut(Stretch) -> Flow) -> Answer<()>;
    Solver::summary => fn(&mut Solver, &Table, Target) -> Answer<Summary>;
    Table::game => fn(&Table) -> &Game;
    Table::sizes => fn(&Table) -> Vec<u64>;
    Table::axes => fn(&Table) -> &[String];
    Table::ranges => fn(&Table) -> &[RangeInclusive<BigInt>];
    Row::point => for<'a> fn(&'a Row<'static>) -> &'a [BigInt];
    Row::position => fn(&Row<'static>) -> Position;
    Row::arguments => fn(&Row<'static>) -> String;
    Row::outcome => fn(&Row<'static>) -> Outcome;
    Row::grundy => for<'a> fn(&'a Row<'static>) -> Option<&'a Nimber>;
    Row::genus => for<'a> fn(&'a Row<'static>) -> Option<&'a Genus>;
    Stretch::SKIPPED => u32;
    Stretch::Values => fn(&'static [u32]) -> Stretch<'static>;
    Stretch::Row => fn(&'static Row<'static>) -> Stretch<'static>;
    [BatchForm::Lines, BatchForm::CountFirst] => [BatchForm; 2];
    Batch::new => fn(Bytes, BatchForm, &Game) -> Batch<Bytes>;
    Batch::may_wait => fn(&mut Batch<Bytes>) -> bool;
    Batch::next_case => fn(&mut Batch<Bytes>) -> Result<Option<Case<'_>>, InputError>;
    Case::line => fn(&Case<'static>) -> u64;
    Case::position => fn(&Case<'static>, &Game) -> Answer<Position>;
    Case::outcome => fn(&Case<'static>, &Game, &mut Solver) -> Answer<Outcome>;
}

fields! {
    Summary { count: u64, last: Option<Nimber>, max: Option<Nimber>, losses: u64, stop: Option<Stop> }
}

// Formulas.
typed! {
    Solver::domain => fn(&mut Solver, &str) -> Answer<Domain>;
    Solver::guess => fn(&mut Solver, &Domain, Target) -> Answer<Guess>;
    Solver::check => fn(&mut Solver, &Domain, Claim, Target) -> Answer<Check>;
    Domain::game => fn(&Domain) -> &Game;
    [Claim::Expression, Claim::File, Claim::typed] => [fn(&'static str) -> Claim<'static>; 3];
    Guess::code => fn(&Guess, Language) -> Option<String>;
    Guess::drawing => fn(&Guess) -> Option<Drawing>;
    Drawing::dot => fn(&Drawing) -> String;
    Drawing::svg => fn(&Drawing) -> Answer<String>;
    [Verdict::Refuted, Verdict::Holds, Verdict::Proved] => [Verdict; 3];
    [Language::Python, Language::Cpp, Language::Rust] => [Language; 3];
}

fields! {
    Check {
        domain: String, target: Target, verdict: Option<Verdict>, counterexample: Option<Position>,
        claimed: Option<String>, outcome: Option<Outcome>, grundy: Option<Nimber>,
        witness: Option<Move>, checked: u64, theorem: Option<String>, unproved: Option<String>,
        stop: Option<Stop>,
    }
    Guess {
        domain: String, found: bool, target: Target, formula: Option<String>, python: Option<String>,
        basis: Option<Basis>, theorem: Option<String>, unproved: Option<String>,
        shorter: Option<String>, fitted_on: Option<usize>, confirmed_on: Option<usize>,
        seen: Option<Observations>, stop: Option<Stop>,
    }
    Observations {
        positions: usize, losses: usize, first_losses: Vec<String>, max: Option<String>,
        refuted_at: Option<String>, obstacle: Option<&'static str>,
    }
}

// Pictures.
typed! {
    Solver::plot => fn(&mut Solver, &Table, PlotOptions) -> Answer<Picture>;
    Solver::picture => fn(&mut Solver, &str, PlotOptions) -> Answer<Picture>;
    Solver::game_graph => fn(&mut Solver, &Position, Option<usize>) -> Answer<GameGraph>;
    Picture::svg => fn(&Picture) -> String;
    Picture::terminal => fn(&Picture, usize, bool) -> String;
    Picture::stop => fn(&Picture) -> Option<&Stop>;
    [GameGraph::MOST_POSITIONS, GameGraph::MOST_MOVES] => [usize; 2];
    [GameGraph::dot, GameGraph::svg] => [fn(&GameGraph) -> String; 2];
}

#[cfg(feature = "png")]
typed! {
    Picture::png => fn(&Picture) -> Answer<Vec<u8>>;
    GameGraph::png => fn(&GameGraph) -> Answer<Vec<u8>>;
    Drawing::png => fn(&Drawing) -> Answer<Vec<u8>>;
}

fields! {
    PlotOptions { target: Option<Target>, fold: Option<NonZeroUsize>, first: usize }
}

// Play.
typed! {
    Level::PERFECT => Level;
    Level::new => fn(u8) -> Option<Level>;
    Ending::Won => fn(Player) -> Ending;
    Match::new => fn(Position, Player, Level, u64) -> Match;
    Match::position => fn(&Match) -> &Position;
    Match::to_move => fn(&Match) -> Player;
    Match::goal => fn(&Match, &Solver) -> &'static str;
    Match::ending => fn(&Match, &Solver) -> Answer<Option<Ending>>;
    Match::undo => fn(&mut Match) -> bool;
    [Match::review, Match::hint, Match::why] => [fn(&Match, &mut Solver) -> Answer<String>; 3];
    [Match::board, Match::moves] => [fn(&Match, &Solver) -> Answer<String>; 2];
    Match::hint_with_move => fn(&Match, &mut Solver) -> Answer<(String, Option<Move>)>;
    Match::play_computer => fn(&mut Match, &mut Solver) -> Answer<(Move, String)>;
    Match::play_typed => fn(&mut Match, &str, &Solver) -> Answer<Move>;
    Match::instructions => fn(&Match) -> String;
    Match::scene => fn(&Match, &Solver) -> Answer<Scene>;
    [Surface::Heap, Surface::Track, Surface::Bar, Surface::Chessboard, Surface::Grid] => [Surface; 5];
    [Piece::Empty, Piece::Gone, Piece::Stone, Piece::Gap, Piece::Chocolate] => [Piece; 5];
    [Piece::Poison, Piece::Queen, Piece::Counter, Piece::Covered] => [Piece; 4];
}

fields! {
    Scene { diagrams: Vec<Diagram>, listed: Vec<Choice>, is_complete: bool }
    Diagram {
        name: String, position: String, surface: Surface, rows: Vec<usize>, columns: Vec<usize>,
        cells: Vec<Cell>, tiles: Vec<(Player, [usize; 2])>, choices: Vec<Choice>,
    }
    Choice { played: Move, typed: String, clicks: Vec<usize>, area: Option<[usize; 2]> }
    Cell { piece: Piece, name: String }
}

// Rules that run outside the library.
typed! {
    |loader| loader => fn(Loader) -> Arc<dyn Fn(&RuleText, &Budget) -> Result<Option<Box<dyn Callbacks>>, Stop> + Send + Sync>;
    Countdown::legal => fn(&Countdown, &[Datum]) -> Result<bool, Stop>;
    Countdown::terminal => fn(&Countdown, &[Datum]) -> Result<Option<Outcome>, Stop>;
    Countdown::start => fn(&Countdown, &[Datum]) -> Result<Vec<Datum>, Stop>;
    Countdown::positions => fn(&Countdown, &mut dyn FnMut(&[Datum]) -> Flow) -> Flow;
    Datum::Bool => fn(bool) -> Datum;
    Datum::Int => fn(BigInt) -> Datum;
    Datum::Float => fn(u64) -> Datum;
    Datum::Text => fn(String) -> Datum;
    [Datum::Tuple, Datum::Set] => [fn(Vec<Datum>) -> Datum; 2];
}

fields! {
    RuleText<'static> {
        path: &'static str, source: &'static str, parameters: &'static [(String, BigInt)],
    }
    Outline {
        arguments: Vec<String>, start_arguments: Option<Vec<String>>,
        parameters: Vec<(String, BigInt)>, is_misere: bool, has_terminal: bool, has_legal: bool,
        has_positions: bool,
    }
}

exactly! {
    Outcome: Outcome::Win | Outcome::Loss | Outcome::Draw,
    Convention: Convention::Normal | Convention::Misere,
    Target: Target::Grundy | Target::Outcome,
    Header: Header::Detect | Header::Present | Header::Absent,
    Halt: Halt::Enough | Halt::Stop(_),
    Player: Player::Human | Player::Computer,
    Ending: Ending::Won(_) | Ending::Drawn,
    Stretch: Stretch::Values(_) | Stretch::Row(_),
    Datum: Datum::None | Datum::Bool(_) | Datum::Int(_) | Datum::Float(_) | Datum::Text(_)
        | Datum::Tuple(_) | Datum::Set(_),
}

implement! {
    [Basis, BatchForm, Convention, Ending, Engine, Header, Language, Level, Nimber64, Outcome, Piece,
        Player, Surface, Target, Verdict]: (Copy + Eq + Debug + Send + Sync);
    [Claim<'static>, Detail, PlotOptions, Progress, RareHeaps, RuleText<'static>]:
        (Copy + Debug + Send + Sync);
    [Calculation, Cell, Check, Choice, Datum, Diagram, Domain, Drawing, Error, Game, GameGraph, Genus,
        Guess, Halt, InputError, Line, Move, Nimber, Observations, Outline, Periodicity, Position,
        Quotient, Scene, Solution, Statistics, Stop, Summary, Table, Turn]:
        (Clone + Debug + Send + Sync);
    [Budget, Match, Settings]: (Clone + Send + Sync);
    [GameInfo, Picture]: (Debug + Send + Sync);
    [Solver, Batch<Bytes>, Case<'static>, Row<'static>]: (Send + Sync);
    [Budget, Convention, Detail, Header, Nimber, Nimber64, Outline, PlotOptions, Settings, Solver,
        Summary]: (Default);
    [Basis, Calculation, Check, Datum, Domain, Drawing, Game, GameGraph, Genus, Guess, Nimber,
        Nimber64, Observations, Outcome, Periodicity, Position, Quotient, Solution, Statistics,
        Summary]: (Display);
    [Basis, Calculation, Cell, Check, Choice, Diagram, GameInfo, Guess, Line, Move, Observations,
        Periodicity, Piece, Player, Quotient, RareHeaps, Row<'static>, Scene, Solution, Statistics,
        Summary, Surface, Target, Turn, Verdict]: (Serialize);
    [Genus, Position]: (Eq);
    [Convention, Datum, Game, Nimber, Nimber64, Outcome]: (Eq + Hash);
    [Basis, Datum, Nimber, Nimber64]: (Ord);
    [Error, InputError, Stop]: (std::error::Error);
    [Error]: (From<InputError> + From<Stop>);
    [Halt]: (From<Stop>);
    [Nimber]: (From<u32> + From<u64> + From<BigUint> + From<Nimber64> + BitXorAssign<&'static Nimber>);
    [&'static Nimber]: (BitXor<Output = Nimber> + Add<Output = Nimber> + Mul<Output = Nimber>);
    [Nimber64]: (Add<Output = Nimber64> + Mul<Output = Nimber64>);
}

/// Rules with only the methods that were required: take one stone.
struct Countdown;

impl Callbacks for Countdown {
    fn outline(&self) -> Outline {
        let mut outline = Outline::default();
        outline.arguments = vec!["n".to_owned()];
        outline
    }

    fn moves(&self, from: &[Datum], visit: &mut dyn FnMut(&[Vec<Datum>]) -> Flow) -> Flow {
        match from {
            [Datum::Int(heap)] if *heap > BigInt::ZERO => visit(&[vec![Datum::Int(heap - 1)]]),
            _ => Ok(()),
        }
    }
}

#[test]
fn rules_that_implement_only_the_required_callbacks_are_solved() {
    let mut settings = Settings::default();
    settings.loader = Some(Arc::new(|_, _| Ok(Some(Box::new(Countdown)))));
    let mut solver = Solver::new(settings);
    solver.set_file("countdown.py", "");
    let position = solver.position("countdown.py 7").unwrap();
    assert_eq!(solver.solve(&position, Detail::default()).unwrap().grundy, Some(1u32.into()));
}
