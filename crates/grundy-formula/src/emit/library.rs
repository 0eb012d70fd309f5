//! The helpers that emitted code may call, and names that keep clear of them.

use super::Language;
use crate::language::Signature;

const PYTHON_WORDS: &str = "False None True and as assert async await break class continue def \
    del elif else except finally for from global if import in is lambda nonlocal not or pass raise \
    return try while with yield abs all any bin chr enumerate int iter len list main map max min \
    next ord pow print range set sorted sum sys tuple zip";
const NATIVE_WORDS: &str = "abstract alignas alignof and and_eq as asm assert async auto await \
    become bitand bitor bool box break case catch char char16_t char32_t char8_t class co_await \
    co_return co_yield compl concept const const_cast consteval constexpr constinit continue crate \
    decltype default delete do double dyn dynamic_cast else enum errno explicit export extern false \
    final float fn for friend gen goto i128 i64 if impl in inline int let linux long loop macro main match \
    mod move mut mutable namespace new noexcept not not_eq nullptr operator or or_eq override priv \
    private protected pub public ref register reinterpret_cast requires return self short signed \
    sizeof static static_assert static_cast std stderr stdin stdout struct super switch template \
    this thread_local throw trait true try type typedef typeid typename typeof union unix unsafe \
    unsigned unsized use using virtual void volatile wchar_t where while wide at_most decimal_of xor xor_eq yield";

/// Each helper's name and source. A helper comes after those that it uses.
fn helpers(language: Language) -> impl DoubleEndedIterator<Item = (&'static str, &'static str)> {
    let text = match language {
        Language::Python => include_str!("helpers/python.txt"),
        Language::Cpp => include_str!("helpers/cpp.txt"),
        Language::Rust => include_str!("helpers/rust.txt"),
    };
    text.split('@').filter_map(|block| block.split_once('\n')).map(|(a, b)| (a.trim(), b.trim()))
}

/// The helpers that `code` needs, in order.
pub(super) fn helpers_for(code: &str, language: Language) -> Vec<&'static str> {
    let mut needed: Vec<&str> = Vec::new();
    for (name, source) in helpers(language).rev() {
        let mentions = |text: &&str| {
            let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
            words.into_iter().any(|word| word == name)
        };
        if needed.iter().chain([&code]).any(mentions) {
            needed.insert(0, source);
        }
    }
    needed
}

/// Hands out names that differ from each other, from keywords and from helpers.
pub(super) struct Names {
    language: Language,
    taken: Vec<String>,
}

impl Names {
    pub fn new(language: Language) -> Self {
        let words = if language == Language::Python { PYTHON_WORDS } else { NATIVE_WORDS };
        let reserved = words.split(' ').chain(["f"]).chain(helpers(language).map(|(name, _)| name));
        Self { language, taken: reserved.map(str::to_owned).collect() }
    }

    pub fn fresh(&mut self, wanted: &str) -> String {
        let is_plain = wanted.starts_with(|c: char| c.is_ascii_alphabetic())
            && wanted.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let mut name = match self.language {
            _ if !is_plain => "argument".to_owned(),
            Language::Python => wanted.to_owned(),
            // Capitals are for macros in C++, and for constants in Rust.
            _ => wanted.to_ascii_lowercase(),
        };
        while self.taken.contains(&name) {
            name.push('_');
        }
        self.taken.push(name.clone());
        name
    }

    /// Parameters are named first, since a caller may set them by name.
    pub fn rename(&mut self, signature: &Signature) -> Signature {
        let mut renamed = signature.clone();
        renamed.parameters.iter_mut().for_each(|(name, _)| *name = self.fresh(name));
        renamed.arguments.iter_mut().for_each(|(name, _)| *name = self.fresh(name));
        renamed
    }
}
