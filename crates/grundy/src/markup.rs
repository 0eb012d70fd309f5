//! Users' text, made safe to put in a picture.

/// Whether a character would act on a terminal or on the order of text, or is not allowed in XML.
fn is_unsafe(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// At most `most` characters, all of them printable.
pub(crate) fn clipped(text: &str, most: usize) -> String {
    let is_long = text.chars().nth(most).is_some();
    let kept = text.chars().take(most - usize::from(is_long));
    kept.map(|character| if is_unsafe(character) { '\u{fffd}' } else { character })
        .chain(is_long.then_some('…'))
        .collect()
}

/// Text for an XML element or attribute.
pub(crate) fn xml_text(text: &str) -> String {
    let entities = [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\"", "&quot;")];
    entities
        .iter()
        .fold(clipped(text, usize::MAX), |text, (sign, entity)| text.replace(sign, entity))
}
