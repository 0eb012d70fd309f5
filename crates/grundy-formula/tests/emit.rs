//! Emitted code is compiled and run, and must agree with `Expr::value`.

use std::process::Command;
use std::sync::Arc;

use grundy_core::Budget;
use grundy_formula::Binary::*;
use grundy_formula::{
    Argument, Binary, Expr, Fold, Function, Language, Point, Signature, Slice, Source, emit,
    python_expression,
};
use grundy_logic::{Logic, Numeration, Term, Var};
use grundy_rules::{Datum, Module};

const A: Expr = Expr::Number(0);
const B: Expr = Expr::Number(1);
const PARAMETER: Expr = Expr::Number(2);
const BIG: i64 = 1_000_000_000_000_000_000;

fn op(a: impl Into<Expr>, operator: Binary, b: impl Into<Expr>) -> Expr {
    Expr::Binary(operator, Box::new([a.into(), b.into()]))
}

fn not(a: Expr) -> Expr {
    Expr::Not(a.into())
}

fn choose(condition: Expr, a: impl Into<Expr>, b: impl Into<Expr>) -> Expr {
    Expr::If(Box::new([condition, a.into(), b.into()]))
}

fn signature(arguments: &[(&str, Argument)], is_outcome: bool) -> Signature {
    let arguments = arguments.iter().map(|&(name, kind)| (name.to_owned(), kind)).collect();
    Signature { arguments, parameters: vec![("M".into(), 5)], is_outcome, has_ties: false }
}

fn numeric_formulas() -> Vec<Expr> {
    use Function::*;
    let operators = [Add, Subtract, Multiply, FloorDivide, Modulo, ShiftRight, And, Or, Xor];
    let conditions = [Equal, NotEqual, Less, LessOrEqual];
    let mut all = Vec::new();
    for operator in operators.into_iter().chain(conditions).chain([Min, Max, Gcd, Power]) {
        let nested = op(op(3, operator, A), Subtract, op(B, operator, -2));
        all.extend([op(A, operator, B), not(op(7, operator, B)), nested]);
    }
    for connect in [Expr::and, Expr::or] {
        let nested = op(connect(3.into(), A), Subtract, connect(B, (-2).into()));
        all.extend([connect(A, B), not(connect(7.into(), B)), nested]);
    }
    let unary = [Abs, Isqrt, Popcount, BitLength, V2, FactorCount, DistinctFactorCount];
    let more = [LeastFactor, PrimeCount, LeastZeckendorf, ZeckendorfCount];
    all.extend(unary.into_iter().chain(more).map(|function| Expr::Call(function, vec![A])));
    all.push(Expr::Call(NimProduct, vec![A, B]));
    for numeration in [Numeration::Binary, Numeration::Zeckendorf] {
        let (logic, variables) =
            (Logic::new(numeration, &Budget::default()), [Var::fresh(), Var::fresh()]);
        let [a, b] = variables.map(Term::from);
        let remainder = logic.modulo(&logic.subtract(&a, &b).unwrap(), &3.into()).unwrap();
        let cases = [1, 2].map(|own| (logic.equal(&remainder, &own.into()).unwrap(), own as u32));
        all.push(Expr::Automaton(logic.automaton(&cases, &variables).unwrap().into(), vec![A, B]));
    }
    let halved = Expr::Recurse(vec![op(A, FloorDivide, 2), B]);
    all.extend([
        1.into(),
        not(Expr::InRecurrence { first: vec![1, 12], coefficients: vec![1, 2], operand: A.into() }),
        Expr::InRecurrence { first: vec![1], coefficients: vec![10], operand: A.into() },
        op(A, ShiftLeft, op(B, Modulo, 60)),
        op(op(A, Xor, B), And, op(A, Multiply, -1)),
        op(choose(A, 1000, 3), Multiply, op(BIG, Add, choose(choose(B, A, 0), 1, 2))),
        Expr::Call(Isqrt, vec![op(op(A, Multiply, A), Multiply, 5)]),
        op(A, Modulo, op(PARAMETER, Add, 1)),
        Expr::Table(vec![0, 1, -4], op(A, Modulo, 3).into()),
        not(Expr::Among(A.into(), vec![1, 12, BIG])),
        Expr::Exceptions(vec![(0, 4), (12, 0)], Box::new([A, op(B, FloorDivide, A)])),
        Expr::Exceptions(vec![(0, 4), (12, 0)], Box::new([A, op(A, Less, B)])),
        choose(op(A, LessOrEqual, 0), 0, choose(op(A, Modulo, 2), not(halved.clone()), halved)),
    ]);
    all
}

/// Formulas, each with its signature and the points to try.
fn cases() -> Vec<(Expr, Signature, Vec<Point>)> {
    use {Argument::Number, Fold as F, Slice::*, Source::*};
    let pairs = [
        (0, 1),
        (1, 0),
        (12, 18),
        (-7, 2),
        (7, -2),
        (1681, 37),
        (999_983, 3),
        (BIG, BIG - 1),
        (BIG - 1, 7),
        (1_000_003 * 999_983, BIG),
    ];
    let points = pairs.map(|(a, b)| Point { numbers: [a, b, 5][..].into(), structure: None });
    let mut cases = Vec::new();
    for (index, formula) in numeric_formulas().into_iter().enumerate() {
        let names = [["a", "b"], ["int", "gcd"], ["m", "f"], ["lambda", "type"]][index % 4];
        for is_outcome in [false, true] {
            let signature = signature(&names.map(|name| (name, Number)), is_outcome);
            cases.push((formula.clone(), signature, points.to_vec()));
        }
    }
    let tuples = [&[][..], &[1], &[1, 1, 4, 0, 4], &[BIG, 3, BIG, BIG - 1]].map(|heaps| {
        Datum::Tuple(heaps.iter().map(|&heap: &i64| Datum::Int(heap.into())).collect())
    });
    let texts = ["", "+", "-++-+++--+"].map(|text| Datum::Text(text.into()));
    let sources = [
        Heaps,
        Differences,
        Gaps,
        Multiplicities,
        BitColumns,
        PairXors,
        OddPlaces,
        Places('+'),
        Runs('-'),
    ];
    let folds = [F::Xor, F::Sum, F::Max, F::Min, F::Any, F::Leading, F::CountOfMax, F::CountOfMin];
    let slices = [Even, Odd, EvenFromEnd, OddFromEnd, First, Last].map(|slice| (F::Sum, slice));
    for source in sources {
        let (kind, data) = match source {
            Places(_) | Runs(_) => (Argument::Text, &texts[..]),
            _ => (Argument::Tuple, &tuples[..]),
        };
        let point = |datum: &Datum| Point {
            numbers: [5][..].into(),
            structure: Some(Arc::new(datum.clone())),
        };
        for (index, (fold, slice)) in
            folds.map(|fold| (fold, All)).into_iter().chain(slices).enumerate()
        {
            if source != Multiplicities || (slice == All && fold != F::Leading) {
                let body = [op(B, Modulo, A), B, op(B, Xor, op(B, Subtract, 1))][index % 3].clone();
                let formula = Expr::Fold(fold, source, slice, body.into());
                cases.push((
                    formula,
                    signature(&[("x", kind)], false),
                    data.iter().map(point).collect(),
                ));
            }
        }
        let length = Expr::Fold(F::Sum, source, All, Expr::from(1).into());
        cases.push((length, signature(&[("i", kind)], false), data.iter().map(point).collect()));
    }
    cases
}

fn arguments(point: &Point, language: Language) -> String {
    match point.structure.as_deref() {
        None => format!("{}, {}", point.numbers[0], point.numbers[1]),
        Some(Datum::Text(text)) => format!("{text:?}"),
        Some(tuple) if language == Language::Python => tuple.to_string(),
        Some(tuple) => {
            let items = tuple.to_string().replace(['(', ')'], "");
            if language == Language::Cpp { format!("{{{items}}}") } else { format!("&[{items}]") }
        }
    }
}

fn run(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn agrees(language: Language) {
    let (mut definitions, mut calls, mut expected) = (String::new(), String::new(), Vec::new());
    let mut cases = cases();
    // Beyond what `Expr::value` factors: a prime, a square and a strong pseudoprime.
    let hard = [(BIG - 11, 1), (999_999_937 * 999_999_937, 2), (341_550_071_728_321, 2)];
    let points = hard.map(|(a, b)| Point { numbers: [a, b, 5][..].into(), structure: None });
    cases.push((Expr::Call(Function::FactorCount, vec![A]), cases[0].1.clone(), points.to_vec()));
    for (index, (formula, signature, points)) in cases.iter().enumerate() {
        let code = emit(formula, signature, language).unwrap();
        definitions += &match language {
            Language::Python => format!("m{index} = {{}}\nexec({code:?}, m{index})\n"),
            Language::Cpp => format!("namespace m{index} {{\n{code}}}\n"),
            _ => format!("mod m{index} {{\n{code}}}\n"),
        };
        for point in points {
            let known = (index + 1 == cases.len()).then(|| point.numbers[1].into());
            let Some(value) = known.or(formula.value(point)) else { continue };
            let arguments = arguments(point, language);
            calls += &match language {
                Language::Python => format!("print(m{index}['f']({arguments}))\n"),
                _ => format!("show(m{index}::f({arguments}));\n"),
            };
            let value =
                if signature.is_outcome { (value != 0).to_string() } else { value.to_string() };
            expected.push((value, format!("f({arguments}) of\n{code}")));
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let (source, program) = (folder.path().join("source"), folder.path().join("program"));
    let text = match language {
        Language::Python => definitions + &calls,
        Language::Cpp => format!(
            "#include <algorithm>\n#include <cstdio>\n#include <string>\n#include <vector>\n{definitions}
            std::string digits(__int128 n) {{ return n < 0 ? '-' + digits(-n) : (n > 9 ? digits(n / 10) : \"\") + char('0' + n % 10); }}
            void show(bool b) {{ puts(b ? \"true\" : \"false\"); }}
            template <class T> void show(T n) {{ puts(digits(n).c_str()); }}
            int main() {{ {calls} }}"
        ),
        _ => format!("#![allow(dead_code)] {definitions} fn show(n: impl ToString) {{ println!(\"{{}}\", n.to_string()); }} fn main() {{ {calls} }}"),
    };
    std::fs::write(&source, text).unwrap();
    let printed = if language == Language::Python {
        run(Command::new("python3").arg(&source))
    } else {
        let (compiler, flags) = match language {
            Language::Cpp => ("g++", ["-std=c++17", "-xc++"]),
            _ => ("rustc", ["--edition=2021", "-Dwarnings"]),
        };
        run(Command::new(compiler).args(flags).arg(&source).arg("-o").arg(&program));
        run(&mut Command::new(&program))
    };
    assert_eq!(printed.lines().count(), expected.len());
    for (line, (value, call)) in printed.lines().zip(expected) {
        assert_eq!(line.to_lowercase(), value, "{call}");
    }
}

#[test]
fn python_agrees() {
    agrees(Language::Python);
}

#[test]
fn our_own_interpreter_agrees() {
    let budget = Budget::default();
    for (formula, signature, points) in cases() {
        let code = emit(&formula, &signature, Language::Python).unwrap();
        let module = Module::load("formula", &code, &[], &budget).unwrap();
        for point in points {
            let Some(value) = formula.value(&point) else { continue };
            let arguments = match point.structure.as_deref() {
                Some(structure) => vec![structure.clone()],
                None => point.numbers[..2].iter().map(|&n| Datum::Int(n.into())).collect(),
            };
            let expected = if signature.is_outcome {
                Datum::Bool(value != 0)
            } else {
                Datum::Int(value.into())
            };
            assert_eq!(module.call("f", &arguments, &budget).unwrap(), expected, "{code}");
        }
    }
}

#[test]
fn cpp_agrees() {
    agrees(Language::Cpp);
}

#[test]
fn rust_agrees() {
    agrees(Language::Rust);
}

#[test]
fn expressions_read_as_a_person_writes_them() {
    for (formula, is_outcome, text) in [
        (op(A, Modulo, 3), true, "a % 3 != 0"),
        (not(op(A, LessOrEqual, B)), true, "a > b"),
        (op(2, Less, op(A, Xor, B)), true, "(a ^ b) > 2"),
        (not(Expr::Among(A.into(), vec![1, 4])), true, "a not in (1, 4)"),
        (0.into(), true, "False"),
        (op(op(A, Add, -1), Xor, op(B, And, 1)), false, "(a - 1) ^ (b & 1)"),
        (Expr::Exceptions(vec![(0, 4), (2, 0)], Box::new([A, B])), false, "{0: 4, 2: 0}.get(a, b)"),
    ] {
        let signature = signature(&[("a", Argument::Number), ("b", Argument::Number)], is_outcome);
        assert_eq!(python_expression(&formula, &signature), text);
    }
}

#[test]
fn only_python_takes_trees() {
    let formula = Expr::Fold(Fold::Xor, Source::Children, Slice::All, op(B, Add, 1).into());
    let signature = signature(&[("tree", Argument::Tuple)], false);
    let python = emit(&formula, &signature, Language::Python).unwrap();
    assert!(python.ends_with("return xor(f(x) + 1 for x in tree)\n"));
    assert_eq!(emit(&formula, &signature, Language::Cpp), None);
}
