//! Games with a parameter, or with an argument that no move changes.

use super::{Claim, assert_all, integers};

const BASH: &str = "M = 5\ndef moves(n): return [n - k for k in range(1, min(n, M) + 1)]";
const TAKE: &str = "P, Q = 3, 7\nMISERE = True
def moves(n): return [0] if 0 < n < P else [n - k for k in range(P, min(Q, n) + 1)]";

fn subtracting(amounts: &str) -> String {
    format!("def moves(n, a): return [(n - k, a) for k in {amounts} if k <= n]")
}

fn assert_conditions<const N: usize>(claims: [(&str, &str, &[i64], &'static str); N]) {
    let claims = claims
        .map(|(rules, formula, lows, about)| (Claim::new(rules, formula, integers(lows)), about));
    assert_all(claims, |ended, about| match ended {
        Ok(theorem) => {
            theorem.general().unwrap().conditions().map_or("given".to_owned(), |it| it.join(", "))
                == about
        }
        Err(_) => about == "unproved",
    });
}

#[test]
fn the_classics_are_proved_for_all_parameters() {
    let two = "A, B = 2, 7\ndef moves(n): return [n - k for k in (A, B) if k <= n]";
    let count_to = "N, M = 100, 10
def terminal(n): return 'loss' if n >= N else None
def moves(n): return range(n + 1, n + M + 1)";
    let one_or = "K = 4\ndef moves(n): return [n - k for k in (1, K) if k <= n]";
    let period = "n % (2 * a + a % 2)";
    assert_conditions([
        (BASH, "n % (M + 1)", &[0], "M >= 0"),
        (&BASH.replace('5', "10**9"), "n % (M + 1)", &[1], "M >= 0"),
        (TAKE, "win n % (P + Q) == 0 or n % (P + Q) > P", &[1], "P >= 1, P <= Q"),
        (TAKE, "win n > 0 and (n - 1) % (P + Q) >= P", &[1], "P >= 1, P <= Q"),
        (
            &TAKE.replace("True", "False").replace("[0]", "[]"),
            "win n % (P + Q) >= P",
            &[0],
            "P >= 1, P <= Q",
        ),
        ("P = 3\ndef moves(n): return range(n - P + 1)", "n // P", &[0], "P >= 1"),
        (two, "win n % (A + B) // A % 2 == 1 or n % (A + B) >= B", &[0], "A >= 1, A <= B"),
        (count_to, "win n < N and (N - n) % (M + 1) != 0", &[0], "N >= 0, M >= 0"),
        (one_or, "2 if n % (K + 1) == K else n % (K + 1) % 2", &[0], "K >= 1, K % 2 == 0"),
        (&one_or.replace('4', "5"), "n % 2", &[0], "K >= 0, K % 2 == 1"),
        (&subtracting("[a]"), "n // a % 2", &[1, 1], "given"),
        (
            &subtracting("(1, 2, a)"),
            "win n % 3 if a % 3 else n % (a + 1) == a or n % (a + 1) % 3",
            &[0, 3],
            "given",
        ),
        (
            &subtracting("(1, a, a + 1)"),
            &format!("{period} % 2 + 2 * ({period} >= a + a % 2)"),
            &[0, 2],
            "given",
        ),
        (
            "M = 3\ndef moves(a, b): return [(a - k, b) for k in range(1, min(a, M) + 1)] + [(a, b - k) for k in range(1, min(b, M) + 1)]",
            "win a % (M + 1) != b % (M + 1)",
            &[0, 0],
            "M >= 0",
        ),
    ]);
}

#[test]
fn what_is_wrong_only_for_a_large_parameter_is_proved_only_for_the_given_one() {
    let (right, from_0) = ("n % (M + 1)", &[0][..]);
    let after = |line: &str| format!("{BASH}\n{line}");
    assert_conditions([
        (&BASH.replace("n, M", "n, M, 1000"), right, from_0, "given"),
        (&BASH.replace("n - k for", "n - k + (M == 10**9 + 1) for"), right, from_0, "given"),
        (BASH, "n % (min(M, 1000) + 1)", from_0, "given"),
        (BASH, "n % (M + 1) + 0 // (M - 1001)", from_0, "given"),
        (&after("MISERE = M > 1000"), right, from_0, "given"),
        (&after("if M > 1000:\n    def legal(n): return n != 3"), right, from_0, "given"),
        (&after("if M > 1000:\n    def terminal(n): return 'win'"), right, from_0, "given"),
        (&after("if M > 1000: M = 7"), right, from_0, "unproved"),
        (
            "M = 2\nT = [1, M]\nif M > 1000: T.append(3)\ndef moves(n): return [n - k for k in T if k <= n]",
            "n % 3",
            from_0,
            "unproved",
        ),
        (&subtracting("[min(a, 1000)]"), "n // a % 2", &[0, 1], "unproved"),
        (&subtracting("[a]"), "n // a % 2", &[0, 0], "unproved"),
        (&subtracting("[a]"), "n // a % 2 if n // a != 10**6 else 1", &[0, 1], "unproved"),
    ]);
}
