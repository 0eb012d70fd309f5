//! Nothing is proved from a form that differs from the interpreter.

use grundy_core::{Budget, Convention};
use grundy_rules::RuleFile;
use grundy_rules::integer::{IntegerRules, Shape, specialise};

use crate::{Problem, Prover, Region};

pub(super) fn load(source: &str) -> RuleFile {
    RuleFile::load("rules.py", source, &[], &Budget::default()).unwrap()
}

pub(super) fn form(file: &RuleFile) -> IntegerRules {
    specialise(file, &Shape::flat(file.arguments().len()), &Budget::default()).unwrap()
}

fn is_prepared(rules: IntegerRules, axes: usize) -> bool {
    let (region, convention) = (Region::of(vec![(0, None); axes]), Convention::Normal);
    let mut prover = Prover::new(Problem { rules, start: None, region, convention });
    prover.prepare(&Budget::default()).is_ok()
}

#[test]
fn a_corrupted_form_forbids_the_proof() {
    let one = "def moves(n):\n if n > 0: yield n - 1\n";
    let two = "def moves(a, b):\n for k in range(a): yield k, b\n";
    for (plain, axes, odd) in [
        (one, 1, " if n == 3: yield 0"),
        (one, 1, " if n == 7 * 10**6: yield 0"),
        (one, 1, " if n.bit_length() > 40: yield 0"),
        (one, 2, " if n > 4: yield 0"),
        (one, 1, "def legal(n): return n != 500"),
        (one, 1, "def terminal(n): return 'win' if n == 2 else None"),
        (two, 2, " if b == 12345: yield a, 0"),
    ] {
        let odd = format!("{plain}{odd}");
        assert!(is_prepared(form(&load(&odd)), axes), "{odd}");
        // A form may also have too much, but is compared only where the file's own numbers suggest.
        let mention = "\nUNUSED = 7 * 10**6, 500, 12345";
        for (real, mistaken) in [(&*odd, plain), (&format!("{plain}{mention}"), &odd)] {
            let file = load(real);
            let right = form(&file);
            let rules = IntegerRules { original: right.original.clone(), ..form(&load(mistaken)) };
            assert!(!is_prepared(rules, axes), "{real}\nas\n{mistaken}");
            assert!(file.difference().unwrap().contains("the prover's translation"));
            assert!(!is_prepared(right, axes));
        }
    }
}
