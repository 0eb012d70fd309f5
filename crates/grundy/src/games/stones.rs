//! A heap as a row of stones to click.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::game::{Cell, Extent, Gesture, Piece, Sketch, Surface};

/// The largest heap that is laid out.
pub(super) const MOST_STONES: usize = 100;

/// Which stones a move removes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Taking {
    Nothing,
    /// One click takes a stone and all that follow it.
    FromEnd,
    /// Two clicks take the stones from one to the other, which may split the heap.
    Anywhere,
}

/// `origin` is the heap that it once was. If it `splits` with nothing taken, it has gaps to click.
pub(super) fn sketch(
    heap: &BigUint,
    origin: &BigUint,
    taking: Taking,
    splits: bool,
) -> Option<Sketch> {
    let (count, places) = (heap.to_usize()?, origin.to_usize().filter(|&all| all <= MOST_STONES)?);
    let (mut cells, mut stones, mut gestures) = (Vec::new(), Vec::new(), Vec::new());
    for before in 0..places {
        if splits && before > 0 {
            let numbers = if taking == Taking::Nothing { vec![before] } else { vec![0, before] };
            let gap = cells.len();
            gestures.extend((before < count).then(|| Gesture {
                clicks: vec![gap],
                extent: Extent::Area([gap; 2]),
                numbers,
            }));
            cells.push(Cell { piece: Piece::Gap, name: format!("after stone {before}") });
        }
        stones.extend((before < count).then_some(cells.len()));
        let piece = if before < count { Piece::Stone } else { Piece::Gone };
        cells.push(Cell { piece, name: format!("stone {}", before + 1) });
    }
    for (before, &first) in stones.iter().enumerate() {
        match taking {
            Taking::Nothing => {}
            Taking::FromEnd => gestures.push(Gesture {
                clicks: vec![first],
                extent: Extent::Area([first, stones[count - 1]]),
                numbers: vec![count - before],
            }),
            Taking::Anywhere => {
                gestures.extend(stones[before..].iter().zip(1..).map(|(&last, amount)| Gesture {
                    clicks: vec![first, last],
                    extent: Extent::Area([first, last]),
                    numbers: vec![amount, before],
                }));
            }
        }
    }
    Some(Sketch::row(Surface::Heap, cells, gestures))
}
