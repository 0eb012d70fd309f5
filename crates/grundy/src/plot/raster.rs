//! SVG to PNG, with a font of its own so that every machine draws the same picture.

use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg::{self, Font, FontData, FontKey, FontResolver};

use crate::error::{Error, InputError};

/// Pixels for each unit of the SVG: sharp in print and on dense screens.
const SCALE: f32 = 2.0;
const MOST_PIXELS: f32 = 32e6;
const REGULAR: FontKey = FontKey(0);
const BOLD: FontKey = FontKey(1);

struct DejaVu;

impl FontResolver for DejaVu {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        Some(if font.weight() >= 600 { BOLD } else { REGULAR })
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        let font = if key == BOLD { dejavu::sans::bold() } else { dejavu::sans::regular() };
        Some(FontData::new(font, 0))
    }
}

/// Turns one of this crate's SVG pictures into a PNG file.
pub(crate) fn svg_to_png(svg: &str) -> Result<Vec<u8>, Error> {
    let failure = |reason: String| InputError::new(format!("cannot make a PNG: {reason}"));
    let resolvers = usvg::Resolvers { font: &DejaVu, ..usvg::Resolvers::default() };
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers)
        .map_err(|error| failure(error.to_string()))?;
    let (width, height) = (tree.size().width(), tree.size().height());
    let scale = SCALE.min((MOST_PIXELS / (width * height)).sqrt());
    let mut pixmap = Pixmap::new((width * scale).ceil() as u32, (height * scale).ceil() as u32)
        .ok_or_else(|| failure("the picture is too large".into()))?;
    pixmap.fill(Color::WHITE);
    resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixmap.as_mut());
    Ok(pixmap.encode_png().map_err(|error| failure(error.to_string()))?)
}
