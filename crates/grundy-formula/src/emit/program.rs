//! A whole program for a judge: `f`, and a `main` that reads the number of cases and then each.
//!
//! A case is laid out as most statements have it: first the numbers, with each tuple's length in the
//! tuple's place, and then the items of each tuple and each string.

use grundy_rules::Datum;

use super::library::Names;
use super::{Language, emit, listed};
use crate::language::{Argument, Expr, Signature};

/// Where a program gets one argument of `f`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    /// It is read.
    Read,
    /// It is a tuple that is read and then sorted.
    Ascending,
    /// The same, largest first.
    Descending,
    /// It is the same in every case, and is not read.
    Fixed(Datum),
}

/// An argument that is read.
struct Variable<'a> {
    name: &'a str,
    kind: Argument,
    input: &'a Input,
    /// The name of its length, if it is a tuple.
    length: String,
}

struct Main<'a> {
    language: Language,
    tokens: String,
    cases: String,
    variables: Vec<Variable<'a>>,
}

/// `None` unless it is a number, a tuple of numbers or plain ASCII, which need no escapes.
fn literal(value: &Datum, language: Language) -> Option<String> {
    let number = |value: &Datum| match value {
        Datum::Int(number) => Some(number.to_string()),
        Datum::Bool(flag) => Some(u8::from(*flag).to_string()),
        _ => None,
    };
    let is_plain = |c: char| (' '..='~').contains(&c) && !matches!(c, '"' | '\\' | '?');
    match value {
        Datum::Text(text) => text.chars().all(is_plain).then(|| format!("\"{text}\"")),
        Datum::Tuple(items) => {
            let items = listed(items.iter().map(number).collect::<Option<Vec<_>>>()?);
            Some(match language {
                Language::Python => value.to_string(),
                Language::Cpp => format!("{{{items}}}"),
                Language::Rust => format!("&[{items}]"),
            })
        }
        _ => number(value),
    }
}

impl Main<'_> {
    fn read_number(&self, name: &str, is_length: bool) -> String {
        let (tokens, kind) = (&self.tokens, if is_length { "usize" } else { "i64" });
        match self.language {
            Language::Python => format!("{name} = int(next({tokens}))"),
            Language::Cpp => format!("long long {name};\nstd::cin >> {name};"),
            Language::Rust => {
                format!("let {name}: {kind} = {tokens}.next().unwrap().parse().unwrap();")
            }
        }
    }

    fn read_text(&self, name: &str) -> String {
        let tokens = &self.tokens;
        match self.language {
            Language::Python => format!("{name} = next({tokens})"),
            Language::Cpp => format!("std::string {name};\nstd::cin >> {name};"),
            Language::Rust => format!("let {name} = {tokens}.next().unwrap();"),
        }
    }

    fn read_tuple(&self, Variable { name, input, length, .. }: &Variable) -> String {
        let tokens = &self.tokens;
        let (python, cpp, rust) = match input {
            Input::Ascending => (
                format!("\n{name}.sort()"),
                format!("\nstd::sort({name}.begin(), {name}.end());"),
                format!("\n{name}.sort();"),
            ),
            Input::Descending => (
                format!("\n{name}.sort(reverse=True)"),
                format!("\nstd::sort({name}.rbegin(), {name}.rend());"),
                format!("\n{name}.sort_by(|a, b| b.cmp(a));"),
            ),
            _ => Default::default(),
        };
        match self.language {
            Language::Python => {
                format!("{name} = [int(next({tokens})) for _ in range({length})]{python}")
            }
            Language::Cpp => format!(
                "std::vector<long long> {name}({length});\n\
                 for (long long& _ : {name}) std::cin >> _;{cpp}"
            ),
            Language::Rust => format!(
                "let {}{name}: Vec<i64> = {tokens}.by_ref().take({length}).map(|x| x.parse().unwrap()).collect();{rust}",
                if rust.is_empty() { "" } else { "mut " }
            ),
        }
    }

    /// What a case holds, in words, and the code that reads it.
    fn case(&self) -> (String, String) {
        let (mut first, mut then) = (Vec::new(), Vec::new());
        for variable @ Variable { name, kind, length, .. } in &self.variables {
            match kind {
                Argument::Number => first.push((name.to_string(), self.read_number(name, false))),
                Argument::Text => then.push((name.to_string(), self.read_text(name))),
                Argument::Tuple => {
                    first.push((format!("the length of {name}"), self.read_number(length, true)));
                    then.push((format!("the items of {name}"), self.read_tuple(variable)));
                }
            }
        }
        let (words, code): (Vec<_>, Vec<_>) = first.into_iter().chain(then).unzip();
        let lines = code.iter().flat_map(|code| code.lines());
        (listed(words), lines.flat_map(|line| ["        ", line, "\n"]).collect())
    }

    fn source(&self, call: &str, is_outcome: bool, may_be_wide: bool) -> String {
        let (Self { tokens, cases, .. }, (words, reads)) = (self, self.case());
        let about = format!("Input: the number of cases, and for each: {words}.");
        match self.language {
            Language::Python => {
                let answer = if is_outcome {
                    format!("\"First\" if {call} else \"Second\"")
                } else {
                    call.into()
                };
                format!(
                    r#"

# {about}
def main():
    {tokens} = iter(sys.stdin.read().split())
    for _ in range(int(next({tokens}))):
{reads}        print({answer})


if __name__ == "__main__":
    main()
"#
                )
            }
            Language::Cpp => {
                let (helper, answer) = match (is_outcome, may_be_wide) {
                    (true, _) => ("", format!("({call} ? \"First\" : \"Second\")")),
                    (_, true) => (DECIMAL, format!("decimal_of({call})")),
                    _ => ("", call.into()),
                };
                format!(
                    r#"{helper}
// {about}
int main() {{
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    long long {cases} = 0;
    for (std::cin >> {cases}; {cases} > 0; {cases}--) {{
{reads}        if (!std::cin) return 1;
        std::cout << {answer} << '\n';
    }}
}}
"#
                )
            }
            Language::Rust => {
                let answer = if is_outcome {
                    format!("if {call} {{ \"First\" }} else {{ \"Second\" }}")
                } else {
                    call.into()
                };
                format!(
                    r#"
// {about}
fn main() {{
    let {tokens} = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut {tokens} = {tokens}.split_whitespace();
    let {cases}: usize = {tokens}.next().unwrap().parse().unwrap();
    let {cases} = (0..{cases}).map(|_| {{
{reads}        format!("{{}}\n", {answer})
    }});
    print!("{{}}", {cases}.collect::<String>());
}}
"#
                )
            }
        }
    }
}

/// Streams cannot print 128 bits.
const DECIMAL: &str = r#"
std::string decimal_of(wide n) {
    return n < 0 ? "-" + decimal_of(-n) : (n > 9 ? decimal_of(n / 10) : "") + char('0' + n % 10);
}
"#;

/// What [`emit`] gives, with a `main` that prints each case's value, or `First` or `Second` for its
/// winner. There is one input for each argument. Nested tuples have no such form.
pub fn program(
    formula: &Expr,
    signature: &Signature,
    inputs: &[Input],
    language: Language,
) -> Option<String> {
    if formula.any(&|part| matches!(part, Expr::Fold(_, list, _) if list.is_of_children())) {
        return None;
    }
    let (function, mut names) = (emit(formula, signature, language)?, Names::new(language));
    let renamed = names.rename(signature);
    let [tokens, cases] = ["tokens", "cases"].map(|name| names.fresh(name));
    let (mut main, mut passed) =
        (Main { language, tokens, cases, variables: Vec::new() }, Vec::new());
    for ((name, kind), input) in renamed.arguments.iter().zip(inputs) {
        if let Input::Fixed(value) = input
            && let Some(literal) = literal(value, language)
        {
            passed.push(literal);
            continue;
        }
        let is_lent = language == Language::Rust && *kind == Argument::Tuple;
        passed.push(format!("{}{name}", if is_lent { "&" } else { "" }));
        let length = names.fresh(&format!("{}_length", name.trim_end_matches('_')));
        main.variables.push(Variable { name, kind: *kind, input, length });
    }
    let call = format!("f({})", listed(passed));
    let main = main.source(&call, signature.is_outcome, !formula.has_narrow_result(signature));
    let head = match language {
        Language::Python if function.starts_with("from ") => "import sys\n",
        Language::Python => "import sys\n\n\n",
        Language::Cpp if function.starts_with("#include") => "#include <iostream>\n",
        Language::Cpp => "#include <iostream>\n#include <string>\n\n",
        Language::Rust => "",
    };
    Some(format!("{head}{function}{main}"))
}
