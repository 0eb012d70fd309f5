//! Lean identifiers for Python's names.

/// Lean's keywords without an underscore.
const KEYWORDS: &str = "abbrev at attribute axiom bif break by calc catch class coinductive continue \
    def deriving do dsimproc elab else end example exists export extends finally for forall from fun \
    generalizing have haveI hiding idbg if import in include inductive infix infixl infixr initialize \
    instance let letI local macro match matches meta mut mutual namespace nofun nomatch noncomputable \
    nonrec notation omit opaque open partial postfix prefix private protected public renaming repeat \
    reprove return scoped seal section show simproc sorry structure suffices syntax then theorem try \
    universe unless unsafe unseal until using variable where while with Prop Sort Type";

/// How Lean's other keywords begin. There are too many to list, and they come and go.
const KEYWORD_STEMS: &str = "add_decl assert_not binder_ builtin_ by_ cbv_ coinductive_ dbg_ declare_ \
    decreasing_ def_ deprecated_ docs_ dsimproc_ elab_ eval_ grind_ include_ inductive_ inferInstance \
    init_ leading_ let_ logNamed macro_ match_ max_prec mod_cast nat_lit no_index norm_cast partial_ \
    recommended_ register_ run_ set_ show_ simproc_ StateRefT tactic_ termination_ test_ext throw \
    trailing_ unif_ unlock_ with_ without_";

/// What a variable would hide, or be taken for in a pattern.
const IN_USE: &str = "And Claim Classical Domain Exists False Formula Game HasValue Iff Induction Int Legal Linear List Listing Loses Lost \
    Moves Nat Or Py Sums Choices True Wins Won covers differs false formula game id isFalse isTrue lastLosses listed losses max min \
    natural none parts proof reaches rfl some stays true winning";

/// The nearest name that is safe as a variable.
pub(crate) fn identifier(python: &str) -> String {
    let words = python.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
    if !name.starts_with(|first: char| first.is_ascii_alphabetic())
        || KEYWORD_STEMS.split_whitespace().any(|stem| name.starts_with(stem))
    {
        format!("x{name}")
    } else if KEYWORDS.split_whitespace().chain(IN_USE.split_whitespace()).any(|word| word == name)
    {
        name + "_"
    } else {
        name
    }
}

/// A name for a bound variable that differs from all others until [`unused`] takes its tag off.
pub(crate) fn tagged(python: &str, tag: usize) -> String {
    format!("{}#{tag}", identifier(python))
}

/// The identifier itself, or with a number if that is taken.
pub(crate) fn unused(wanted: &str, taken: &[String]) -> String {
    let plain = wanted.split('#').next().unwrap_or(wanted);
    let numbered = (2..).map(|number| format!("{plain}_{number}"));
    let mut candidates = std::iter::once(plain.to_owned()).chain(numbered);
    candidates.find(|name| !taken.contains(name)).expect("there is no end to the candidates")
}

/// Gives out identifiers that all differ.
#[derive(Clone, Default)]
pub(crate) struct Names(Vec<String>);

impl Names {
    pub fn fresh(&mut self, python: &str) -> String {
        let name = unused(&identifier(python), &self.0);
        self.0.push(name.clone());
        name
    }

    pub fn each(&mut self, python: &[String]) -> Vec<String> {
        python.iter().map(|name| self.fresh(name)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_names_become_plain_and_stay_apart() {
        let python = ["n", "end", "end_", "_", "石", "heaps[0]", "set_option", "game"];
        let lean = Names::default().each(&python.map(str::to_owned));
        assert_eq!(lean, ["n", "end_", "end__2", "x_", "x", "heaps_0", "xset_option", "game_"]);
    }
}
