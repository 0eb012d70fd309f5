//! Colours that colour-blind readers can tell apart: Okabe and Ito's, and viridis.

use super::cells::{BLANK, DRAW, LOSS, WIN};

pub type Rgb = [u8; 3];

pub const WHITE: Rgb = [255; 3];
pub const BLACK: Rgb = [0; 3];
pub const BLUE: Rgb = [0x00, 0x72, 0xb2];
const VERMILION: Rgb = [0xd5, 0x5e, 0x00];
const PALE_BLUE: Rgb = [0xcc, 0xe6, 0xf7];
const PURPLE: Rgb = [0xcc, 0x79, 0xa7];
const GREY: Rgb = [0xc8; 3];

pub fn dot(code: u32) -> Rgb {
    match code {
        LOSS => VERMILION,
        DRAW => BLACK,
        _ => BLUE,
    }
}

pub fn tile(code: u32, largest: Option<u32>) -> Rgb {
    match (code, largest) {
        (BLANK, _) => WHITE,
        (LOSS, None) => VERMILION,
        (DRAW, None) => BLACK,
        (_, None) => PALE_BLUE,
        (LOSS, _) => BLACK,
        (DRAW, _) => PURPLE,
        (WIN, _) => GREY,
        (_, Some(largest)) => {
            // The darkest end is left out, so that losses stand apart.
            let share = f64::from(code - 1) / f64::from(largest.max(2) - 1);
            colorous::VIRIDIS.eval_continuous(1.0 - 0.8 * share).as_array()
        }
    }
}

/// Grey for a draw, and the more blue or vermilion the nearer a lead is to `farthest` or its negative.
pub fn lead(lead: i64, farthest: u32) -> Rgb {
    if lead == 0 {
        return GREY;
    }
    let share = 0.2 + 0.8 * lead.unsigned_abs() as f64 / f64::from(farthest);
    let full = if lead > 0 { BLUE } else { VERMILION };
    full.map(|level| 255 - (share * f64::from(255 - level)) as u8)
}

/// Black or white, whichever reads on `background`.
pub fn ink_on(background: Rgb) -> Rgb {
    let [red, green, blue] = background.map(u32::from);
    if 3 * red + 6 * green + blue > 1250 { BLACK } else { WHITE }
}

pub fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
