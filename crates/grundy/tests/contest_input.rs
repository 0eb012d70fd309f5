//! Rows as tuples, digits as strings, and list parameters.

use grundy::{Batch, BatchForm, Detail, Solver};

const CARDS: &str = "def moves(cards): return [tuple(c for c in cards if c > x) for x in cards]";
const PILES: &str =
    "def moves(p): return [p[:i] + (k,) + p[i + 1:] for i, n in enumerate(p) for k in range(n)]";
const ONES: &str = "def moves(s): return [s[:i] + s[i + 1:] for i in range(len(s)) if s[i] != '0']";
const PAIRS: &str =
    "def moves(s): return [s[:i] + s[i + 2:] for i in range(len(s) - 1) if s[i] != s[i + 1]]";
const SIDES: &str =
    "def moves(row): return [row[1:] if side == 'L' else row[:-1] for side in 'LR' if row]";
const FRONT: &str = "def moves(s, k): return [(s[1:], k)] if s and s[0] == '0' else []";
const MIXED: &str = "
def moves(p): return range(p) if isinstance(p, int) else [p[1:]] * (len(p) > 0)
def positions(): return [(1, 2)]
";
const TURNS: &str = "
def start(s): return s, 0
def moves(s, turn): return [(s[:i] + s[i + 1:], 1 - turn) for i in range(len(s)) if s[i] == '01'[turn]]
";

fn solver_with(rules: &str) -> Solver {
    let mut solver = Solver::default();
    solver.set_file("r.py", rules);
    solver
}

/// The position as it is printed, after checking that this reads back the same.
fn read(rules: &str, typed: &str) -> Result<String, String> {
    let mut solver = solver_with(rules);
    let position = solver.position(&format!("r.py {typed}")).map_err(|error| error.to_string())?;
    assert_eq!(solver.position(&position.to_string()).unwrap(), position);
    Ok(position.to_string().replace("r.py ", ""))
}

#[test]
fn bare_numbers_are_what_the_rules_take() {
    let listed = |positions| format!("{PAIRS}\ndef positions(): return {positions}");
    for (rules, typed, meant) in [
        (CARDS, "4 5 7", "(4, 5, 7)"),
        (CARDS, "457", "(457,)"),
        (CARDS, "0", "(0,)"),
        (PILES, "0, 10^18, -1", "(0, 1000000000000000000, -1)"),
        (PILES, "(1, 2) (3,)", "(1, 2) (3,)"),
        (ONES, "1011001", "'1011001'"),
        (ONES, "0011 10 1a0 1e3 ab", "'0011' '10' '1a0' '1e3' 'ab'"),
        (PAIRS, "0011", "'0011'"),
        (PAIRS, "10 11", "(10, 11)"),
        (&listed("['', '01']"), "1111", "'1111'"),
        (&listed("[(), (0, 1)]"), "1111", "(1111,)"),
        (SIDES, "4 5", "(4, 5)"),
        (FRONT, "0 2", "'0' 2"),
        (TURNS, "1001", "'1001' 0"),
        (TURNS, "1001 1", "'1001' 1"),
        (TURNS, "0011 1", "'0011' 1"),
        (MIXED, "4 5 7", "4 5 7"),
        ("def moves(n): return [n - int(d) for d in str(n) if d != '0']", "101 7", "101 7"),
        ("def moves(n): return [1 // 0] if n == 5 else []", "5", "5"),
    ] {
        assert_eq!(read(rules, typed).as_deref(), Ok(meant), "{rules}");
    }
    for (rules, typed) in [(PAIRS, "101"), (CARDS, "4 05"), (MIXED, "0011")] {
        assert!(read(rules, typed).unwrap_err().contains("this could be a"), "{rules}");
    }
}

#[test]
fn a_counted_case_is_one_tuple_of_any_length() {
    let mut solver = solver_with(PAIRS);
    let game = solver.game("r.py").unwrap();
    let mut batch = Batch::new("3\n0\n1\n101\n2\n4\n5\n".as_bytes(), BatchForm::CountFirst, &game);
    for meant in ["r.py ()", "r.py (101,)", "r.py (4, 5)"] {
        let case = batch.next_case().unwrap().unwrap();
        assert_eq!(case.position(&game).unwrap().to_string(), meant);
    }
}

const TAKE: &str = "
AMOUNTS = [
    1,  # one
]
LEAST, BANNED = 0, (9,)
MOST = max(AMOUNTS + [0])
def moves(n): return [n - k for k in range(1, MOST + 1) if k in AMOUNTS and n - k >= LEAST and n not in BANNED + ()]
";

fn values(game: &str, list_file: &str) -> Result<Vec<u32>, String> {
    let mut solver = solver_with(TAKE);
    solver.set_file("my list.txt", list_file);
    let mut value = |heap| {
        let position = solver.position(&format!("{game} {heap}"))?;
        assert_eq!(solver.position(&position.to_string())?, position);
        Ok(solver.solve(&position, Detail::default())?.grundy.unwrap().to_u32().unwrap())
    };
    (0..7).map(&mut value).collect::<Result<_, grundy::Error>>().map_err(|error| error.to_string())
}

#[test]
fn a_list_parameter_replaces_the_files_own() {
    let expected = Ok(vec![0, 1, 0, 1, 2, 3, 2]);
    for game in ["r.py:AMOUNTS=[1,3,4]", "r.py:AMOUNTS=(1, 3, 2^2),LEAST=(1-1),BANNED=[]"] {
        assert_eq!(values(game, ""), expected, "{game}");
    }
    for file in
        ["1 3 4", "\u{feff}1\r\n\r\n3 # odd\r\n4\r\n", "[\n 1,\n 3,\n 4\n]\n", "\"1\";3;4;;"]
    {
        assert_eq!(values("r.py:AMOUNTS=@\"my list.txt\",LEAST=0", file), expected, "{file}");
    }
    assert_eq!(values("r.py:BANNED=[1]", ""), Ok(vec![0, 0, 1, 0, 1, 0, 1]));
}

#[test]
fn a_bad_list_is_refused() {
    for (given, file, complaint) in [
        ("LEAST=[1]", "", "the lists are AMOUNTS, BANNED"),
        ("AMOUNTS=[[1,2],[3]]", "", "no other lists"),
        ("AMOUNTS=[1,2", "", "no closing"),
        ("AMOUNTS=[1],AMOUNTS=[2]", "", "given twice"),
        ("AMOUNTS=@missing.txt", "", "cannot read missing.txt"),
        ("AMOUNTS=@'my list.txt'", "# none", "holds no numbers"),
        ("AMOUNTS=@'my list.txt'", "1\n2.5", "line 2"),
        ("AMOUNTS=@'my list.txt'", "1,000", "could be the one number"),
        ("AMOUNTS=@'my list.txt'", "(1, 2)\n(3, 4)", "no other lists"),
        ("AMOUNTS=@'my list.txt'", "[1, 2", "no closing"),
    ] {
        let error = values(&format!("r.py:{given}"), file).unwrap_err();
        assert!(error.contains(complaint), "{given} {file}: {error}");
    }
}

#[test]
fn a_proof_is_about_the_given_list() {
    let mut solver =
        solver_with("S = [1]\ndef moves(n, m): return [(n - k, m) for k in S if k <= n]");
    let position = solver.position("r.py:S=[1,2] 3*10^17+2 0").unwrap();
    assert_eq!(solver.solve(&position, Detail::default()).unwrap().grundy, Some(2u32.into()));
}
