//! A game's rule for someone at its board: with its own numbers, and silent on who wins.

use grundy_core::heap::HeapRule;

use super::GAMES;
use crate::game::{Game, HeapKind};

/// A longer code is not spelled out.
const MOST_DIGITS: u64 = 8;

impl Game {
    /// What a move is, in a sentence or two. [`Match::goal`](crate::Match::goal) says who wins.
    ///
    /// ```
    /// let game = grundy::Solver::default().game("take:3,7")?;
    /// assert!(game.rule().starts_with("Take 3 to 7 stones from one heap."));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn rule(&self) -> String {
        let (name, parameters) = self.name().split_once([':', ' ']).unwrap_or((self.name(), ""));
        let (first, second) = parameters.split_once(',').unwrap_or((parameters, ""));
        let rule = match name {
            "bash" => &format!("Take {} from one heap.", stones("1", first)),
            "count-to" if second == "1" => &format!("Say the next number, up to {first}."),
            "count-to" => &format!("Count on by 1 to {second}, never passing {first}."),
            "take" => &format!(
                "Take {} from one heap. A heap of fewer than {first} must be taken whole.",
                stones(first, second)
            ),
            "subtract" => &format!(
                "Take stones from one heap. The amounts allowed: {}.",
                parameters.replace(',', ", ").replace("..", " to ").replace('-', " ")
            ),
            "moore-nim" => &format!("Take any stones from at least one heap and at most {first}."),
            "wythoff" => {
                "Move the queen any distance left, down, or diagonally between the two. Its row and column are two heaps: a move takes from one, or the same from both."
            }
            "fibonacci-nim" => {
                "Take at most twice as many stones as the last move took. The second number is that cap, and a first move may not take them all."
            }
            "chomp" => {
                "Bite off a piece, with all above it and to its right. Nobody may bite the poisoned corner."
            }
            "cram" => "Cover two neighbouring free squares with a domino.",
            "node-kayles" => "Take a vertex, with its neighbours.",
            "graph" => "Move one token along an arrow. Tokens may share a vertex.",
            "kayles" => {
                "Take one stone, or two neighbouring stones, from anywhere in a heap. A gap splits the heap in two."
            }
            "dawsons-chess" => {
                "Take one stone with its neighbours, from anywhere in a heap. A gap splits the heap in two."
            }
            "dawsons-kayles" => {
                "Take two neighbouring stones from anywhere in a heap. A gap splits the heap in two."
            }
            "officers" => {
                "Take one stone from a heap, leaving the rest as one or two heaps that are not empty."
            }
            _ => match (GAMES.iter().find(|info| info.name == name), self.spelled_code()) {
                (Some(info), _) => info.rule,
                (None, Some(spelled)) => return spelled,
                (None, None) => &format!("The moves are those that {self} defines."),
            },
        };
        rule.to_owned()
    }

    /// The moves of an octal or hexadecimal game, digit by digit.
    fn spelled_code(&self) -> Option<String> {
        let heaps = self.facts().heaps.as_ref().filter(|_| self.facts().rule_file.is_none())?;
        let Some(HeapKind::Rule(rule @ (HeapRule::Octal(_) | HeapRule::Hexadecimal(_)))) =
            &heaps.kind
        else {
            return None;
        };
        let digit = |taken: u64| {
            let leaves = ["no heap", "one heap", "two heaps", "three heaps"].into_iter().zip(0..);
            let left: Vec<_> =
                leaves.filter(|&(_, count)| rule.allows(taken, count)).map(|it| it.0).collect();
            (!left.is_empty()).then(|| format!("take {taken}, leaving {}", left.join(" or ")))
        };
        let most = Some(self.name().rsplit_once('.')?.1.len() as u64)
            .filter(|&most| most <= MOST_DIGITS)?;
        let moves: Vec<_> = (0..=most).filter_map(digit).collect();
        (!moves.is_empty()).then(|| format!("From one heap, {}.", moves.join("; or ")))
    }
}

fn stones(least: &str, most: &str) -> String {
    match least {
        "1" if most == "1" => "1 stone".to_owned(),
        _ if least == most => format!("{least} stones"),
        _ => format!("{least} to {most} stones"),
    }
}
