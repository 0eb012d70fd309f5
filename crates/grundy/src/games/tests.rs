//! What the built-in games say about themselves is true.

use std::collections::BTreeSet;

use grundy_core::{Budget, Game as _, finished};
use grundy_rules::{Datum, Position, RuleFile};
use num_bigint::BigInt;

use crate::input::Text;
use crate::settings::Settings;

const SIDE: i64 = 9;

/// The moves, each as its components in order. An empty heap is as good as none.
type Moves = BTreeSet<Vec<String>>;

fn normalised(parts: impl Iterator<Item = Vec<Datum>>) -> Vec<String> {
    let empty = [Datum::Int(0.into())];
    let mut parts: Vec<_> = parts.filter(|it| *it != empty).map(|it| format!("{it:?}")).collect();
    parts.sort();
    parts
}

#[test]
fn each_transcript_has_the_moves_of_its_game() {
    let others = ["take:3,4", "take:1,1", "subtract:2..4", "subtract:2,5", "4.3051", "0.007"];
    let (budget, mut compared) = (Budget::default(), 0);
    for text in super::GAMES.iter().map(|info| info.example).chain(others) {
        let Ok(game) = super::read(&mut Text::new(text), &Settings::default(), |_| None) else {
            continue;
        };
        let Some(transcript) = &game.facts().transcript else { continue };
        let file = RuleFile::load("transcript", transcript, &[], &budget).unwrap();
        let count = file.arguments().len() as u32;
        for code in 0..SIDE.pow(count) {
            let point: Vec<BigInt> =
                (0..count).map(|at| (code / SIDE.pow(at) % SIDE).into()).collect();
            let written: Vec<_> = point.iter().cloned().map(Datum::Int).collect();
            let (written, own) = (Position::from_arguments(&written), game.notation().at(&point));
            let own = own.unwrap();
            assert_eq!(
                file.is_legal(&written, &budget).unwrap(),
                own.is_some(),
                "{game} {point:?}"
            );
            let Some(own) = own else { continue };
            let (mut expected, mut found) = (Moves::new(), Moves::new());
            let values = |part: &_| game.notation().values(part);
            let flow = game.rules().options(&own[0], &budget, &mut |parts| {
                expected.insert(normalised(parts.iter().map(values)));
                Ok(())
            });
            assert!(finished(flow).unwrap());
            let flow = file.options(&written, &budget, &mut |parts| {
                found.insert(normalised(parts.iter().map(Position::arguments)));
                Ok(())
            });
            assert!(finished(flow).unwrap());
            assert_eq!(found, expected, "{game} {point:?}");
        }
        compared += 1;
    }
    assert!(compared > 15);
}
