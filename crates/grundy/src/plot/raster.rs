//! SVG to PNG, with a font of its own so that every machine draws the same picture.

use resvg::tiny_skia::{Color, Pixmap, PixmapPaint, Transform};
use resvg::usvg::{self, Font, FontData, FontKey, FontResolver, ImageKind, Node};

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

/// The image that a node is, within the groups that place it.
fn image_in(node: &Node) -> Option<&usvg::Image> {
    match node {
        Node::Image(image) => Some(image),
        Node::Group(group) if let [only] = group.children() => image_in(only),
        _ => None,
    }
}

/// Draws a node at the top of the tree. resvg would draw the images too, but only with decoders for
/// three formats that no picture uses.
fn draw(node: &Node, scale: Transform, pixmap: &mut Pixmap) -> Option<()> {
    let Some(image) = image_in(node) else {
        let corner = node.abs_layer_bounding_box()?;
        return resvg::render_node(
            node,
            scale.pre_translate(corner.x(), corner.y()),
            &mut pixmap.as_mut(),
        );
    };
    let ImageKind::PNG(file) = image.kind() else { return None };
    let (pixels, place) = (Pixmap::decode_png(file).ok()?, scale.pre_concat(image.abs_transform()));
    pixmap.draw_pixmap(0, 0, pixels.as_ref(), &PixmapPaint::default(), place, None);
    Some(())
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
    for node in tree.root().children() {
        draw(node, Transform::from_scale(scale, scale), &mut pixmap);
    }
    Ok(pixmap.encode_png().map_err(|error| failure(error.to_string()))?)
}

#[cfg(test)]
mod tests {
    use resvg::tiny_skia::Pixmap;

    #[test]
    fn an_embedded_image_is_drawn_in_its_place() {
        let mut red = Pixmap::new(1, 1).unwrap();
        red.fill(resvg::tiny_skia::Color::from_rgba8(255, 0, 0, 255));
        let engine = base64::engine::general_purpose::STANDARD;
        let data = base64::Engine::encode(&engine, red.encode_png().unwrap());
        let svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="10" height="10">
            <image x="2" y="4" width="6" height="2" preserveAspectRatio="none" href="data:image/png;base64,{data}"/>
            <rect x="6" y="4" width="4" height="4"/></svg>"#
        );
        let picture = Pixmap::decode_png(&super::svg_to_png(&svg).unwrap()).unwrap();
        let colour = |(x, y)| picture.pixel(x, y).map(|it| (it.red(), it.green())).unwrap();
        let found = [(3, 9), (5, 9), (11, 11), (11, 13), (13, 9)].map(colour);
        assert_eq!(found, [(255, 255), (255, 0), (255, 0), (255, 255), (0, 0)]);
    }
}
