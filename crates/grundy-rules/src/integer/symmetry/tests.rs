use std::collections::BTreeSet;

use fastrand::Rng;
use grundy_core::{Budget, Convention};

use super::{Symmetry, arranged, search};
use crate::RuleFile;
use crate::integer::{Goal, IntegerRules, IntegerSolver, Shape, Tuning, specialise};

fn compiled(source: &str, shape: &Shape) -> (RuleFile, IntegerRules) {
    let budget = &Budget::default();
    let source = format!("from grundy import Sum\n{source}");
    let file = RuleFile::load("rules.py", &source, &[], budget).unwrap();
    let rules = specialise(&file, shape, budget).unwrap_or_else(|_| panic!("{source}"));
    (file, rules)
}

/// For rules on one tuple `h`.
fn order(source: &str, arity: usize) -> u32 {
    let (file, rules) = compiled(source, &Shape::Tuple(vec![Shape::flat(arity)]));
    let symmetry = Symmetry::of(&rules, &Budget::default());
    assert_eq!(file.difference(), None, "{source}");
    symmetry.map_or(1, |symmetry| symmetry.order().try_into().unwrap())
}

const NIM: &str = "def moves(h):
 for i, size in enumerate(h):
  for k in range(size): yield h[:i] + (k,) + h[i + 1:]
";

#[test]
fn the_usual_spellings_are_read() {
    let ring = "def moves(h):
 n = len(h)
 for i in range(n):
  j = (i + 1) % n
  for x in range(h[i] + 1):
   for y in range(h[j] + 1):
    if (x, y) == (h[i], h[j]): continue
    new = list(h)
    new[i] = x
    new[j] = y
    yield tuple(new)
";
    let sowing = "def moves(h):
 for i in range(len(h)):
  new = list(h)
  new[i] -= 2
  new[i - 1] += 1
  if new[i] >= 0: yield tuple(new)
";
    let counting = "def moves(h):
 for i in range(len(h)):
  k = 1
  while k * k <= h[i]:
   if k > max(h) - min(h): break
   yield h[:i] + (h[i] - k * k,) + h[i + 1:]
   k += 1
";
    let cases = [
        (NIM.to_owned(), 7, 5040),
        (
            NIM.replace(
                "yield h[:i] + (k,) + h[i + 1:]",
                "yield tuple(sorted(h[:i] + (k,) + h[i + 1:]))",
            ),
            7,
            5040,
        ),
        (NIM.replace("range(size)", "range(i % 2, size)"), 5, 12),
        (NIM.replace("range(size)", "range(i, size)"), 3, 1),
        (format!("{NIM}def legal(h): return all(x < 9 for x in h)"), 4, 24),
        (format!("{NIM}def legal(h): return h[0] <= h[1]"), 4, 2),
        (format!("{NIM}def legal(h): return sum(1 for x in h if x > 2) != 2"), 4, 24),
        (format!("{NIM}def terminal(h):\n for x in h:\n  if x == 3: return 'loss'"), 4, 24),
        (format!("{NIM}def terminal(h):\n if h[0] == 3: return 'loss'"), 4, 6),
        (ring.to_owned(), 7, 14),
        (ring.to_owned(), 4, 8),
        (ring.replace("in range(n)", "in range(n - 1)"), 5, 2),
        (sowing.to_owned(), 6, 6),
        (counting.to_owned(), 4, 24),
        // A fault at one position is one at the symmetric ones.
        (format!("{NIM} 1 // (h[0] - 500)"), 3, 2),
        (NIM.replace("range(size)", "range(size - (i == 0 and size == 10**9))"), 3, 2),
    ];
    for (source, arity, expected) in cases {
        assert_eq!(order(&source, arity), expected, "{source}");
    }
}

#[test]
fn a_wrong_symmetry_leaves_the_file_to_the_interpreter() {
    let shape = Shape::Tuple(vec![Shape::flat(3)]);
    let (file, lopsided) = compiled(&NIM.replace("range(size)", "range(i, size)"), &shape);
    let corrupted = IntegerRules { original: lopsided.original, ..compiled(NIM, &shape).1 };
    assert!(Symmetry::of(&corrupted, &Budget::default()).is_none());
    assert!(file.difference().unwrap().contains("a symmetry of the rules"));
}

/// Each moves from `(A, B, C, D)` to a smaller sum.
const MOVES: [&str; 12] = [
    "for x in range(A): yield [x;B;C;D]",
    "if A > B: yield [A - 1;B;C;D]",
    "if A > 1 and C != 2: yield [A - 2;B + 1;C;D]",
    "for x in range(A):\n  for y in range(B + 1): yield [x;y;C;D]",
    "for x in range(1, min(A, B) + 1):\n  if x == C: break\n  yield [A - x;B - x;C;D]",
    "for x in range(A):\n  if x % 2 == D % 2: continue\n  yield [x;B;C;D]",
    "k = 1\n while k <= A:\n  yield [A - k;B;C;D]\n  k += 2",
    "k = 1\n while k <= A:\n  yield [A - k;B;C;D]\n  k += k",
    "if A == 3 and B == 1: return",
    "if A: yield [A // 2 if B > C else A - 1;B;C;D]",
    "if A > B > 0: yield [A % B;C;B;D]",
    "if A and B: yield Sum(([A - 1;0;C;D]), ([0;B - 1;0;0]))",
];

/// Some moves under each of a group's permutations, at times with one left out or changed.
fn random_rules(random: &mut Rng) -> String {
    let generators = [[1, 0, 2, 3], [1, 2, 3, 0], [3, 2, 1, 0], [1, 2, 0, 3], [2, 3, 0, 1]];
    let chosen = [(); 2].map(|()| generators[random.usize(..generators.len())]);
    let mut group = BTreeSet::from([vec![0, 1, 2, 3]]);
    for _ in 0..8 {
        let products = group.iter().flat_map(|old| chosen.map(|new| arranged(old, &new)));
        group.extend(products.collect::<Vec<_>>());
    }
    let mut source = "def moves(a, b, c, d):\n".to_owned();
    for _ in 0..random.usize(1..4) {
        let template = MOVES[random.usize(..MOVES.len())];
        let flawed = random.usize(..4 * group.len());
        for (index, permutation) in group.iter().enumerate() {
            let mut line = template.to_owned();
            if index == flawed {
                line = MOVES[random.usize(..MOVES.len())].replace('2', "3");
            }
            while let Some((start, end)) = line.find('[').zip(line.find(']')) {
                let mut coordinates = [""; 4];
                permutation
                    .iter()
                    .zip(line[start + 1..end].split(';'))
                    .for_each(|(&to, it)| coordinates[to] = it);
                let option = coordinates.join(", ");
                line.replace_range(start..=end, &option);
            }
            for (name, &axis) in ['A', 'B', 'C', 'D'].iter().zip(permutation) {
                line = line.replace(*name, ["a", "b", "c", "d"][axis]);
            }
            source += &format!(" {line}\n");
        }
    }
    source + " yield from ()"
}

#[test]
fn random_games_have_the_same_values_with_their_symmetries() {
    let (mut symmetric, budget) = (0, &Budget::default().with_lowered_thresholds(16));
    for seed in 0..100 {
        let random = &mut Rng::with_seed(seed);
        let source = random_rules(random);
        // Without the interpreter's veto, the reading alone must be right.
        let rules = IntegerRules { original: None, ..compiled(&source, &Shape::flat(4)).1 };
        symmetric += usize::from(search::symmetry(&rules).is_some());
        let goals = [Convention::Normal, Convention::Misere].map(Goal::Outcome);
        let goal = if source.contains("Sum") || random.bool() {
            Goal::Grundy
        } else {
            goals[random.usize(..2)]
        };
        let tuning = Tuning { native: seed % 25 == 0, runs: true };
        let mut solvers = [(); 2].map(|()| IntegerSolver::new(&rules, goal, tuning));
        solvers[1].use_symmetry(&rules);
        let roots = [(); 4].map(|()| [(); 4].map(|()| random.i64(0..6)));
        let ranges = [(); 4].map(|()| random.i64(0..2)..=random.i64(2..5));
        let [expected, found] = solvers.map(|mut solver| {
            let mut values: Vec<_> =
                roots.iter().filter_map(|root| solver.solve(root, budget).unwrap()).collect();
            let sink = &mut |batch: &[u32]| {
                values.extend_from_slice(batch);
                Ok(())
            };
            solver.fill(&ranges, budget, sink).unwrap();
            values
        });
        assert!(found == expected, "{source}");
    }
    assert!(symmetric > 35, "{symmetric}");
}

#[test]
fn one_point_of_each_kind_is_visited() {
    let source = "def moves(a, b, c, d):
 for x in range(a):
  for y in range(c): yield x, b, y, d
 for x in range(b):
  for y in range(d): yield a, x, c, y";
    let symmetry = search::symmetry(&compiled(source, &Shape::flat(4)).1).unwrap();
    assert_eq!((symmetry.order(), symmetry.orbits()), (8u32.into(), vec![0; 4]));
    let (mut kinds, mut point, random) = (BTreeSet::new(), vec![0; 4], &mut Rng::with_seed(1));
    loop {
        if symmetry.is_least(&point) {
            let image = symmetry.random_image(&point, random);
            assert_eq!(symmetry.least_image(&image, &[])[..], point);
            assert!(kinds.insert(point.clone()));
        }
        if !symmetry.advance(&mut point, &[(0, 3); 4]) {
            break;
        }
    }
    // Unordered pairs of the 10 unordered pairs.
    assert_eq!(kinds.len(), 55);
}
