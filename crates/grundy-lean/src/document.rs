//! The whole file: the statement, the check of the translation, and the proof.

use grundy_core::Convention;

use crate::library::Included;
use crate::print::joined;
use crate::{Result, Subject};

/// How a claim is proved.
pub(crate) struct Proof {
    /// Files of the library.
    pub needs: Vec<&'static str>,
    /// It ends with `theorem proof : Claim`.
    pub text: String,
    /// Whether it uses `native_decide`.
    pub is_native: bool,
}

pub(crate) struct Document {
    /// The game, the domain and the formula.
    pub definitions: String,
    /// The proposition that `main` states.
    pub claim: String,
    /// The files of the library that those two rely on.
    pub needs: Vec<&'static str>,
    /// Compares the rules with the interpreter. It may use `Listing` and `Bounded`.
    pub checks: String,
    pub proof: Proof,
}

const OPTIONS: &str = "\
set_option linter.all false
set_option linter.unusedVariables false
set_option linter.unusedSimpArgs false
set_option maxHeartbeats 0
set_option maxRecDepth 100000
set_option synthInstance.maxHeartbeats 0
set_option synthInstance.maxSize 100000
";

/// Line comments, which nothing in the text can end. Letters that could hide code are spelt out.
fn comment(text: &str) -> String {
    let shown = |letter: char| match letter {
        '\t' => "    ".to_owned(),
        '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => letter.escape_unicode().to_string(),
        _ if letter.is_control() => letter.escape_unicode().to_string(),
        _ => letter.to_string(),
    };
    let line = |line: &str| format!("-- {}", String::from_iter(line.chars().map(shown)));
    text.lines().map(|it| line(it).trim_end().to_owned() + "\n").collect()
}

fn heading(subject: &Subject, is_native: bool) -> String {
    let play = if subject.convention == Convention::Misere { "misère" } else { "normal" };
    let mut lines = vec![
        format!("{}, under {play} play.", subject.title),
        format!(
            "Written by Grundy {} for Lean 4.33. `lean FILE` checks it.",
            env!("CARGO_PKG_VERSION")
        ),
        "Only part 1 has to be read: the theorem `main` at the end states its `Claim`.".to_owned(),
    ];
    if is_native {
        lines.push("The proof uses `native_decide`, and so trusts Lean's compiler too.".to_owned());
    }
    let given = subject.file.parameters().iter().map(|(name, value)| format!("{name} = {value}"));
    let given = match joined(given, ", ") {
        none if none.is_empty() => none,
        given => format!(", run with {given},"),
    };
    if !subject.file.parameters().is_empty() {
        lines.push(
            "It covers other values of a parameter only if the `Claim` names that.".to_owned(),
        );
    }
    let source = subject.file.module().source().1.trim();
    lines.push(format!(
        "\nThe rules{given} have the SHA-256 digest\n{}\n",
        crate::digest(subject.file)
    ));
    lines.extend(source.lines().map(|line| format!("    {line}")));
    comment(&lines.join("\n"))
}

impl Document {
    pub fn text(&self, subject: &Subject) -> Result<String> {
        let Self { definitions, claim, needs, checks, proof } = self;
        let mut included = Included::default();
        let (heading, basics) = (heading(subject, proof.is_native), included.add(needs)?);
        let (listing, lemmas) =
            (included.add(&["Listing", "Bounded"])?, included.add(&proof.needs)?);
        Ok(format!(
            "{heading}\n{OPTIONS}
/-! ## 1. The statement -/

{basics}{definitions}
def Claim : Prop :=
  {claim}

/-! ## 2. The rules above give the interpreter's moves, at some small positions -/

{listing}{checks}
/-! ## 3. The proof -/

{lemmas}{}

theorem main :
  {claim} :=
  proof

#print axioms main
",
            proof.text.trim_end()
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_escapes_a_comment() {
        let text = comment("a -/ b\r#exit\n\n\u{202e}/- c\r\n");
        assert_eq!(text, "-- a -/ b\\u{d}#exit\n--\n-- \\u{202e}/- c\n");
    }
}
