//! Misère sums that tameness or a quotient decides.

use grundy_core::Outcome;
use grundy_core::misere::Tame;

use crate::game::Position;
use crate::methods::{Product, TameSum};

type Paragraphs = Vec<Option<String>>;

const MOST_LINES: usize = 30;

/// Two columns, as far as they are worth reading.
fn listing(lines: impl Iterator<Item = (String, String)>, last: (&str, String)) -> String {
    let mut lines: Vec<_> = lines.take(MOST_LINES + 1).collect();
    if let Some(excess) = lines.get_mut(MOST_LINES) {
        *excess = ("...".to_owned(), String::new());
    }
    lines.push((last.0.to_owned(), last.1));
    let width = lines.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0).min(60);
    let line = |(name, value): &(_, _)| format!("  {name:width$}  {value}").trim_end().to_owned();
    lines.iter().map(line).collect::<Vec<_>>().join("\n")
}

pub(super) fn tame(position: &Position, sum: &TameSum) -> Paragraphs {
    let Some(total) = sum.total() else {
        let reason = "This position is wild, but one move leaves a sum of tame games, which plays as misère Nim,\n\
                      and that sum is a loss.";
        return vec![Some(reason.to_owned())];
    };
    let lead = "These games are tame: under misère play each adds as a Nim position of its normal Grundy value.\n\
                That position is firm if it has a heap above 1, and otherwise fickle.";
    let described = |tame: &Tame| {
        let kind = if tame.is_firm() { "firm" } else { "fickle" };
        format!("{kind}, value {}", tame.value())
    };
    let components = || position.components.iter().zip(&sum.known);
    let known =
        components().filter_map(|(part, tame)| Some((part.to_string(), described(tame.as_ref()?))));
    let others: Vec<_> =
        components().filter(|(_, tame)| tame.is_none()).map(|(part, _)| part.to_string()).collect();
    let others = sum
        .others
        .iter()
        .filter(|_| !others.is_empty())
        .map(|tame| (others.join(" + "), described(tame)));
    let (rule, losing) = match total.is_firm() {
        true => ("With a firm part, the sum is played as under normal play", 0),
        false => ("With no firm part, the sum is the endgame of misère Nim", 1),
    };
    let conclusion = format!(
        "{rule}: a nim-sum of {losing} loses.\nHere it is {}, so the player to move {}.",
        total.value(),
        if total.outcome() == Outcome::Loss { "loses" } else { "wins" }
    );
    vec![
        Some(lead.to_owned()),
        Some(listing(known.chain(others), ("sum", described(&total)))),
        Some(conclusion),
    ]
}

pub(super) fn quotient(
    position: &Position,
    product: &Product,
    outcome: Option<Outcome>,
) -> Paragraphs {
    let shown_by = match (&product.games[..], product.solved) {
        ([game], None) => format!("\nIt is the `quotient` of {game}."),
        ([game], Some(solved)) => {
            format!("\nIt is the `quotient` of {game} for heaps up to {}.", solved - 1)
        }
        _ => String::new(),
    };
    let lead = format!(
        "Under misère play these heaps have a quotient of {} elements, which was verified against the\n\
         rules. Each heap has an element, and the product of the elements decides a sum.{shown_by}",
        product.order
    );
    let factors = position.components.iter().zip(&product.words);
    let factors = factors.map(|(heap, word)| (heap.to_string(), word.to_string()));
    let conclusion = match outcome {
        Some(Outcome::Loss) => "is a losing element. No move leads from one of those to another",
        _ => "is not a losing element, so some move leads to one, unless the game is over",
    };
    vec![
        Some(lead),
        Some(listing(factors, ("product", product.total.to_string()))),
        Some(format!("The product {conclusion}.")),
    ]
}
