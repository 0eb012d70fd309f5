//! The `.lean` files, of which a document holds those that it needs.

use crate::{NoForm, Result};

macro_rules! library {
    ($($name:ident),* $(,)?) => {
        &[$((stringify!($name), include_str!(concat!("../lean/", stringify!($name), ".lean")))),*]
    };
}

const FILES: &[(&str, &str)] = library![
    Abs,
    AutoBits,
    AutoCounts,
    AutoFibonacci,
    AutoGames,
    AutoGiven,
    AutoGolden,
    AutoLinear,
    AutoNumeration,
    AutoProduct,
    AutoProjection,
    AutoSimulation,
    AutoTable,
    AutoTerms,
    Automaton,
    BitCount,
    BitLength,
    Bits,
    Bounded,
    Choices,
    Folds,
    Game,
    Heaps,
    Induction,
    Isqrt,
    Linear,
    Listing,
    Masks,
    Mex,
    Misere,
    Periods,
    Sorted,
    Splitting,
    SpragueGrundy,
    Table,
    Tuples,
    V2,
    Value,
    Zeckendorf,
];

/// The files that a document has so far.
#[derive(Default)]
pub(crate) struct Included(Vec<&'static str>);

impl Included {
    /// The text of those among `names` and their imports that are new, each after its imports.
    pub fn add(&mut self, names: &[&str]) -> Result<String> {
        let mut text = String::new();
        for &wanted in names {
            let Some(&(name, source)) = FILES.iter().find(|file| file.0 == wanted) else {
                return Err(NoForm(format!("the Lean library has no part for {wanted}")));
            };
            if !self.0.contains(&name) {
                self.0.push(name);
                let (imports, body): (Vec<_>, Vec<_>) =
                    source.lines().partition(|line| line.starts_with("import "));
                text +=
                    &self.add(&Vec::from_iter(imports.iter().map(|it| &it["import ".len()..])))?;
                text += body.join("\n").trim();
                text += "\n\n";
            }
        }
        Ok(text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_library_is_complete_and_assumes_nothing() {
        let names: Vec<_> = FILES.iter().map(|file| file.0).collect();
        let text = Included::default().add(&names).unwrap();
        let words: Vec<_> = text.split(|letter: char| !letter.is_alphanumeric()).collect();
        assert!(!words.contains(&"sorry") && !words.contains(&"axiom"));
        let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/lean")).unwrap();
        assert_eq!(folder.count(), names.len());
    }
}
