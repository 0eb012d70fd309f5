//! Whole answers against a model that shares no code with the solver: the rules as the manual
//! words them, and minimax over the whole sum.

mod common;

use std::collections::{BTreeSet, HashMap};

use common::{hasty_solver, seeded, solve_with, solver};
use grundy::{Detail, Outcome};
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Piece {
    Nim(u32),
    Bash(u32, u32),
    CountTo(u32, u32, u32),
    Take(u32, u32, u32),
    Subtract(BTreeSet<u32>, u32),
    Squares(u32),
    Octal(bool, Vec<u32>, u32),
    Unequal(u32),
    Lasker(u32),
    Wythoff(u32, u32),
    Fibonacci(u32, u32),
    Boxes(u32, u32),
    King(u32, u32),
    Chomp(Vec<u32>),
    Divisors(BTreeSet<u32>),
    Turtles(BTreeSet<u32>),
    MockTurtles(BTreeSet<u32>),
    Ruler(BTreeSet<u32>),
    Corners(BTreeSet<[u32; 2]>),
    Staircase(Vec<u32>),
    Moore(usize, Vec<u32>),
    /// The columns, and whether each cell is free.
    Cram(usize, Vec<bool>),
    /// The side of a board of queens, and the cells that are gone.
    Queens(u32, BTreeSet<u32>),
}

use Piece::*;

fn joined<'a>(numbers: impl IntoIterator<Item = &'a u32>, separator: &str) -> String {
    numbers.into_iter().map(u32::to_string).collect::<Vec<_>>().join(separator)
}

/// The heads after turning each set of coins that is `allowed` and whose last shows heads.
fn turns(
    heads: &BTreeSet<u32>,
    first: u32,
    allowed: fn(&[u32]) -> bool,
) -> impl Iterator<Item = BTreeSet<u32>> {
    let end = heads.last().map_or(first, |last| last + 1);
    (1..1u32 << (end - first))
        .map(move |set| (first..end).filter(|at| set >> (at - first) & 1 == 1).collect::<Vec<_>>())
        .filter(move |coins| allowed(coins) && heads.contains(&coins[coins.len() - 1]))
        .map(move |coins| heads ^ &coins.into_iter().collect())
}

impl Piece {
    fn text(&self) -> String {
        match self {
            Nim(n) => format!("nim {n}"),
            Bash(m, n) => format!("bash:{m} {n}"),
            CountTo(goal, m, total) => format!("count-to:{goal},{m} {total}"),
            Take(p, q, n) => format!("take:{p},{q} {n}"),
            Subtract(set, n) => format!("subtract:{} {n}", joined(set, ",")),
            Squares(n) => format!("subtract:squares {n}"),
            Octal(splits, digits, n) => {
                format!("{}.{} {n}", 4 * u32::from(*splits), joined(digits, ""))
            }
            Unequal(n) => format!("grundys-game {n}"),
            Lasker(n) => format!("lasker {n}"),
            Wythoff(a, b) => format!("wythoff {a} {b}"),
            Fibonacci(n, cap) => format!("fibonacci-nim {n} {cap}"),
            Boxes(a, b) => format!("empty-and-divide {a} {b}"),
            King(a, b) => format!("corner-king {a} {b}"),
            Turtles(heads) => format!("turning-turtles {}", joined(heads, " ")),
            MockTurtles(heads) => format!("mock-turtles {}", joined(heads, " ")),
            Ruler(heads) => format!("ruler {}", joined(heads, " ")),
            Corners(heads) => format!("turning-corners {}", joined(heads.iter().flatten(), " ")),
            Staircase(steps) => format!("staircase-nim {}", joined(steps, " ")),
            Moore(most, heaps) => format!("moore-nim:{most} {}", joined(heaps, " ")),
            Chomp(rows) => format!("chomp {}", joined(rows, " ")),
            Divisors(set) => format!("divisors set {}", joined(set, " ")),
            Queens(n, gone) => format!("node-kayles queens {n} without {}", joined(gone, " ")),
            Cram(columns, cells) => {
                let row =
                    |row: &[bool]| row.iter().map(|&free| if free { '.' } else { '#' }).collect();
                format!(
                    "cram {}",
                    cells.chunks(*columns).map(row).collect::<Vec<String>>().join("/")
                )
            }
        }
    }

    fn options(&self) -> BTreeSet<Vec<Piece>> {
        let each = |pieces: Vec<Piece>| pieces.into_iter().map(|piece| vec![piece]).collect();
        let splits = |n: u32, make: &dyn Fn(u32) -> Piece| {
            (1..=n / 2).map(|a| vec![make(a), make(n - a)]).collect::<Vec<_>>()
        };
        match self.clone() {
            Nim(n) => each((0..n).map(Nim).collect()),
            Bash(m, n) => each((1..=m.min(n)).map(|k| Bash(m, n - k)).collect()),
            CountTo(goal, m, total) => {
                each((total + 1..=goal.min(total + m)).map(|next| CountTo(goal, m, next)).collect())
            }
            Take(p, q, n) if 0 < n && n < p => each(vec![Take(p, q, 0)]),
            Take(p, q, n) => each((p..=q.min(n)).map(|k| Take(p, q, n - k)).collect()),
            Subtract(set, n) => {
                each(set.range(..=n).map(|k| Subtract(set.clone(), n - k)).collect())
            }
            Squares(n) => each((1..=n.isqrt()).map(|k| Squares(n - k * k)).collect()),
            Octal(free, digits, n) => {
                let heap = |n| Octal(free, digits.clone(), n);
                let mut options = BTreeSet::new();
                for (rest, digit) in (0..=n).rev().zip([4 * u32::from(free)].iter().chain(&digits))
                {
                    options.extend(
                        (digit & if rest == 0 { 1 } else { 2 } != 0).then(|| vec![heap(rest)]),
                    );
                    options.extend(splits(rest, &heap).into_iter().filter(|_| digit & 4 != 0));
                }
                options
            }
            Unequal(n) => {
                splits(n, &Unequal).into_iter().filter(|parts| parts[0] != parts[1]).collect()
            }
            Lasker(n) => (0..n).map(|left| vec![Lasker(left)]).chain(splits(n, &Lasker)).collect(),
            Wythoff(a, b) => {
                let cells = (0..=a).flat_map(|x| (0..=b).map(move |y| (x, y)));
                let on_line = cells
                    .filter(|&(x, y)| (x, y) != (a, b) && (x == a || y == b || a - x == b - y));
                each(on_line.map(|(x, y)| Wythoff(x, y)).collect())
            }
            Fibonacci(n, cap) => each((1..=cap.min(n)).map(|k| Fibonacci(n - k, 2 * k)).collect()),
            Boxes(a, b) => each(
                [a, b]
                    .into_iter()
                    .flat_map(|kept| (1..kept).map(move |k| Boxes(k, kept - k)))
                    .collect(),
            ),
            King(a, b) => {
                let steps = [(a - 1, b), (a, b - 1), (a - 1, b - 1)];
                each(
                    steps
                        .into_iter()
                        .filter(|&(x, y)| x * y > 0)
                        .map(|(x, y)| King(x, y))
                        .collect(),
                )
            }
            Turtles(heads) => {
                each(turns(&heads, 1, |coins| coins.len() <= 2).map(Turtles).collect())
            }
            MockTurtles(heads) => {
                each(turns(&heads, 0, |coins| coins.len() <= 3).map(MockTurtles).collect())
            }
            Ruler(heads) => {
                let is_run = |coins: &[u32]| coins.windows(2).all(|pair| pair[0] + 1 == pair[1]);
                each(turns(&heads, 1, is_run).map(Ruler).collect())
            }
            Corners(heads) => {
                let rectangles = heads.iter().flat_map(|&[x, y]| {
                    (0..x).flat_map(move |a| (0..y).map(move |b| [[a, b], [a, y], [x, b], [x, y]]))
                });
                each(rectangles.map(|corners| Corners(&heads ^ &corners.into())).collect())
            }
            Staircase(steps) => {
                let moves = (0..steps.len()).flat_map(|at| (1..=steps[at]).map(move |k| (at, k)));
                let moved = |(at, k): (usize, u32)| {
                    let mut with_ground = [&[0], &steps[..]].concat();
                    with_ground[at + 1] -= k;
                    with_ground[at] += k;
                    Staircase(with_ground.split_off(1))
                };
                each(moves.map(moved).collect())
            }
            Moore(most, heaps) => {
                let mut lists = vec![Vec::new()];
                for &heap in &heaps {
                    let longer =
                        |list: Vec<u32>| (0..=heap).map(move |n| [&list, &[n][..]].concat());
                    lists = lists.into_iter().flat_map(longer).collect();
                }
                let changed =
                    |list: &[u32]| list.iter().zip(&heaps).filter(|(a, b)| a != b).count();
                lists.retain(|list| (1..=most).contains(&changed(list)));
                each(lists.into_iter().map(|list| Moore(most, list)).collect())
            }
            Chomp(rows) => {
                let cells =
                    (0..rows.len()).flat_map(|row| (0..rows[row]).map(move |column| (row, column)));
                let bite = |(row, column): (usize, u32)| {
                    let lengths = rows
                        .iter()
                        .enumerate()
                        .map(|(at, &length)| if at < row { length } else { length.min(column) });
                    Chomp(lengths.filter(|&length| length > 0).collect())
                };
                each(cells.skip(1).map(bite).collect())
            }
            Cram(columns, cells) => {
                let pairs = (0..cells.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
                let fits = |&(a, b): &(usize, usize)| {
                    let apart = (a / columns - b / columns) + (a % columns).abs_diff(b % columns);
                    cells[a] && cells[b] && apart == 1
                };
                let cover = |(a, b)| {
                    Cram(
                        columns,
                        (0..cells.len()).map(|at| cells[at] && at != a && at != b).collect(),
                    )
                };
                each(pairs.filter(fits).map(cover).collect())
            }
            Queens(n, gone) => {
                let attacks = |a: u32, b: u32| {
                    let apart = [(a / n).abs_diff(b / n), (a % n).abs_diff(b % n)];
                    apart.contains(&0) || apart[0] == apart[1]
                };
                let place = |queen: u32| {
                    let is_gone = |cell: &u32| gone.contains(cell) || attacks(queen - 1, cell - 1);
                    Queens(n, (1..=n * n).filter(is_gone).collect())
                };
                each((1..=n * n).filter(|cell| !gone.contains(cell)).map(place).collect())
            }
            Divisors(set) => each(
                set.iter()
                    .map(|taken| Divisors(set.iter().copied().filter(|n| taken % n != 0).collect()))
                    .collect(),
            ),
        }
    }
}

fn text(sum: &[Piece]) -> String {
    sum.iter().map(Piece::text).collect::<Vec<_>>().join(" + ")
}

fn options(sum: &[Piece]) -> Vec<Vec<Piece>> {
    let at = |index: usize| {
        sum[index]
            .options()
            .into_iter()
            .map(move |parts| [&sum[..index], &parts, &sum[index + 1..]].concat())
    };
    (0..sum.len()).flat_map(at).collect()
}

fn wins(mut sum: Vec<Piece>, is_misere: bool, known: &mut HashMap<Vec<Piece>, bool>) -> bool {
    sum.sort();
    if let Some(&wins) = known.get(&sum) {
        return wins;
    }
    let next = options(&sum);
    let result = if next.is_empty() {
        is_misere
    } else {
        next.into_iter().any(|next| !wins(next, is_misere, known))
    };
    known.insert(sum, result);
    result
}

fn piece(size: u32) -> impl Strategy<Value = Piece> {
    let heap = || 0..2 * size;
    let bar = |mut rows: Vec<u32>| {
        rows.sort_by(|a, b| b.cmp(a));
        Chomp(rows)
    };
    prop_oneof![
        heap().prop_map(Nim),
        (1..6u32, heap()).prop_map(|(m, n)| Bash(m, n)),
        (heap(), 1..5u32, 0..5u32).prop_map(|(left, m, total)| CountTo(left + total, m, total)),
        (1..5u32, 0..5u32, heap()).prop_map(|(p, extra, n)| Take(p, p + extra, n)),
        (btree_set(1..8u32, 1..4), heap()).prop_map(|(set, n)| Subtract(set, n)),
        heap().prop_map(Squares),
        (any::<bool>(), vec(0..8u32, 1..4), heap())
            .prop_map(|(free, digits, n)| Octal(free, digits, n)),
        heap().prop_map(Unequal),
        btree_set(1..=size.min(7), 0..4).prop_map(Turtles),
        btree_set(0..size.min(6), 0..4).prop_map(MockTurtles),
        btree_set(1..=size.min(7), 0..4).prop_map(Ruler),
        btree_set([0..size.min(8) / 2, 0..3], 0..4).prop_map(Corners),
        vec(0..size.min(8) / 2, 1..5).prop_map(Staircase),
        (1..4usize, vec(0..=size.min(8) / 2, 1..=size.min(8) as usize / 2))
            .prop_map(|(most, heaps)| Moore(most, heaps)),
        (0..=size).prop_map(Lasker),
        (0..=size, 0..=size).prop_map(|(a, b)| Wythoff(a, b)),
        (heap(), heap()).prop_map(|(n, cap)| Fibonacci(n, cap)),
        (1..=size, 1..=size).prop_map(|(a, b)| Boxes(a, b)),
        (1..=size, 1..=size).prop_map(|(a, b)| King(a, b)),
        vec(1..=size.min(6), 1..=size.min(10) as usize / 2).prop_map(bar),
        btree_set(1..=2 * size, 0..size.min(9) as usize).prop_map(Divisors),
        (2..=size.min(5))
            .prop_flat_map(|n| btree_set(1..=n * n, 0..3).prop_map(move |gone| Queens(n, gone))),
        (1..=size.min(8) as usize / 2, 1..=size.min(8) as usize / 2).prop_flat_map(
            |(rows, columns)| {
                vec(prop::bool::weighted(0.85), rows * columns)
                    .prop_map(move |cells| Cram(columns, cells))
            }
        ),
    ]
}

fn check(sum: &[Piece], is_misere: bool) {
    let (mut solver, mut known) = (solver(is_misere), HashMap::new());
    let solution = solve_with(&mut solver, &text(sum));
    let won = wins(sum.to_vec(), is_misere, &mut known);
    assert_eq!(solution.outcome, Some(Outcome::win_if(won)));

    let losses = options(sum).into_iter().filter(|next| !wins(next.clone(), is_misere, &mut known));
    let mut expected: Vec<_> =
        losses.map(|next| solver.position(&text(&next)).unwrap().to_string()).collect();
    let mut found: Vec<_> = solution.moves.iter().map(|winning| winning.to.to_string()).collect();
    expected.sort();
    found.sort();
    assert_eq!(found, expected);
    assert!(solution.moves_complete);

    assert_eq!(solution.grundy.is_none(), is_misere);
    if let Some(value) = solution.grundy {
        assert!(!wins([sum, &[Nim(value.to_u32().unwrap())]].concat(), false, &mut known));
    }

    let mut detail = Detail::default();
    (detail.line, detail.explain) = (true, true);
    let line = solver.solve(&solution.position, detail).unwrap().line.unwrap();
    assert!(line.complete);
    assert_eq!(line.turns.len() % 2 == 1, won != is_misere);
}

/// With less effort fewer moves may be listed, but the winner and each listed move must be right.
fn check_in_haste(sum: &[Piece], is_misere: bool, bits: u32) {
    let (mut solver, mut known) = (hasty_solver(is_misere, bits), HashMap::new());
    let solution = solve_with(&mut solver, &text(sum));
    assert_eq!(solution.outcome, Some(Outcome::win_if(wins(sum.to_vec(), is_misere, &mut known))));
    let losses = options(sum).into_iter().filter(|next| !wins(next.clone(), is_misere, &mut known));
    let expected: Vec<_> = losses.map(|next| solver.position(&text(&next)).unwrap()).collect();
    assert!(solution.moves.iter().all(|winning| expected.contains(&winning.to)));
    assert!(!solution.moves_complete || solution.moves.len() == expected.len());
}

proptest! {
    #![proptest_config(seeded(1200))]

    #[test]
    fn lowered_thresholds_change_no_answer(sum in vec(piece(4), 1..4), is_misere: bool, bits in 10..32u32) {
        check_in_haste(&sum, is_misere, bits);
    }

    #[test]
    fn single_positions_equal_minimax(piece in piece(12), is_misere: bool) {
        check(&[piece], is_misere);
    }

    #[test]
    fn sums_equal_minimax(sum in vec(piece(4), 2..4), is_misere: bool) {
        check(&sum, is_misere);
    }

    #[test]
    fn misere_subtraction_games_equal_minimax(heaps in vec((btree_set(1..9u32, 1..5), 0..24u32), 2..4)) {
        check(&heaps.into_iter().map(|(set, n)| Subtract(set, n)).collect::<Vec<_>>(), true);
    }
}
