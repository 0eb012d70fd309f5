//! One form for the pieces that a symmetry of the board, or a slide over its grid, makes equal.

use std::hint::select_unpredictable;

use crate::boards::Cells;
use crate::boards::cells::Mask;

/// How many images are worked out side by side.
const LANES: usize = 4;
/// With more symmetries than this, tables by bytes would leave the processor's cache. The board is
/// then a torus or the like, on which a slide is one of the symmetries.
const FEW_SYMMETRIES: usize = 32;

pub(super) struct Canonical<M> {
    /// For each few symmetries, each digit of a mask and each value of it: the images of those cells.
    images: Vec<[M; LANES]>,
    digits: usize,
    has_byte_digits: bool,
    slides: Option<Slides<M>>,
}

struct Slides<M> {
    first_column: M,
    /// For each cell, the first of its row.
    row_starts: [u8; Cells::CAPACITY],
}

impl<M: Mask> Slides<M> {
    #[inline(always)]
    fn cornered(&self, piece: M) -> M {
        let mut piece = piece >> usize::from(self.row_starts[piece.first() % Cells::CAPACITY]);
        while !piece.meets(self.first_column) {
            piece = piece >> 1;
        }
        piece
    }
}

impl<M: Mask> Canonical<M> {
    /// `group` has the image of each cell under each symmetry. With `columns`, the board is a grid on
    /// which the moves are the same everywhere.
    pub fn new(group: &[Vec<u8>], count: usize, columns: Option<usize>) -> Self {
        let is_few = group.len() <= FEW_SYMMETRIES;
        let (bits, mut images) = (if is_few { 8 } else { 4 }, Vec::<[M; LANES]>::new());
        let digits = count.div_ceil(bits).max(1);
        for few in group.chunks(LANES).filter(|_| group.len() > 1) {
            let image = |cell: usize| -> [M; LANES] {
                std::array::from_fn(|lane| match few[lane % few.len()].get(cell) {
                    Some(&image) => M::of(Cells::only(image.into())),
                    None => M::EMPTY,
                })
            };
            for digit in 0..digits {
                let start = images.len();
                images.push([M::EMPTY; LANES]);
                for one in (digit * bits..(digit + 1) * bits).map(image) {
                    for without in start..images.len() {
                        images.push(std::array::from_fn(|lane| images[without][lane] | one[lane]));
                    }
                }
            }
        }
        let slides = columns.filter(|_| is_few).map(|columns| Slides {
            first_column: M::of((0..count).step_by(columns).collect()),
            row_starts: std::array::from_fn(|cell| (cell - cell % columns) as u8),
        });
        Self { images, digits, has_byte_digits: is_few, slides }
    }

    /// One of the images of a piece, which must have a cell.
    #[inline(always)]
    pub fn of(&self, piece: M) -> M {
        match &self.slides {
            // A shift to the first cell is the same for all slides of a piece, and needs no loop.
            Some(slides) => slides.cornered(self.least::<8>(piece, |image| image >> image.first())),
            None if self.has_byte_digits => self.least::<8>(piece, |image| image),
            None => self.least::<4>(piece, |image| image),
        }
    }

    /// The image with the least key.
    #[inline(always)]
    fn least<const BITS: usize>(&self, piece: M, key: impl Fn(M) -> M) -> M {
        let mut least = (key(piece), piece);
        for tables in self.images.chunks_exact(self.digits << BITS) {
            let (mut images, mut rest) = ([M::EMPTY; LANES], piece);
            for table in tables.chunks_exact(1 << BITS) {
                let part = &table[usize::from(rest.first_byte()) % (1 << BITS)];
                for lane in 0..LANES {
                    images[lane] = images[lane] | part[lane];
                }
                rest = rest >> BITS;
            }
            for image in images {
                let key = key(image);
                least = select_unpredictable(key < least.0, (key, image), least);
            }
        }
        least.1
    }
}
