//! The parts that every SVG picture shares.

use base64::Engine;

use super::Picture;
use super::axis::Axis;
use super::palette::{Rgb, hex};
use crate::markup::{clipped, xml_text};

/// A generous width for one character of a label.
pub const LETTER: f64 = 7.7;
const MARGIN: f64 = 20.0;

#[derive(Clone, Copy)]
pub struct Area {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Area {
    pub fn right(self) -> f64 {
        self.left + self.width
    }

    pub fn bottom(self) -> f64 {
        self.top + self.height
    }

    fn attributes(self) -> String {
        let Self { left, top, width, height } = self;
        format!(r#"x="{left:.1}" y="{top:.1}" width="{width:.1}" height="{height:.1}""#)
    }
}

pub struct Canvas {
    title: String,
    body: String,
    width: f64,
    /// Where the heading ends.
    pub top: f64,
}

pub fn text_width(text: &str) -> f64 {
    LETTER * text.chars().count() as f64
}

impl Canvas {
    pub fn new(picture: &Picture, extra_caption: Option<String>) -> Self {
        let title = clipped(&picture.title, 72);
        let width = 1.45 * text_width(&title) + 2.0 * MARGIN;
        let mut canvas = Self { title: xml_text(&title), body: String::new(), width, top: 32.0 };
        canvas.text([MARGIN, canvas.top], r#"font-size="17" font-weight="bold""#, &title);
        for caption in picture.captions.iter().chain(&extra_caption) {
            let caption = clipped(caption, 120);
            canvas.top += 19.0;
            canvas.width = canvas.width.max(0.9 * text_width(&caption) + 2.0 * MARGIN);
            canvas.text([MARGIN, canvas.top], r##"fill="#555""##, &caption);
        }
        canvas.top += 20.0;
        canvas
    }

    pub fn text(&mut self, [x, y]: [f64; 2], style: &str, text: &str) {
        self.body +=
            &format!("<text x=\"{x:.1}\" y=\"{y:.1}\" {style}>{}</text>\n", xml_text(text));
    }

    pub fn centred(&mut self, place: [f64; 2], text: &str) {
        self.text(place, r#"text-anchor="middle""#, text);
    }

    pub fn upright(&mut self, [x, y]: [f64; 2], anchor: &str, text: &str) {
        let style = format!(r#"text-anchor="{anchor}" transform="rotate(-90 {x:.1} {y:.1})""#);
        self.text([x, y], &style, text);
    }

    /// Names a vertical axis. A name of a letter or two reads better unturned.
    pub fn axis_name(&mut self, [x, y]: [f64; 2], name: &str) {
        if name.chars().count() <= 2 {
            self.centred([x - 2.0, y + 4.0], name);
        } else {
            self.upright([x, y], "middle", name);
        }
    }

    pub fn fill(&mut self, area: Area, colour: Rgb) {
        self.body += &format!("<rect {} fill=\"{}\"/>\n", area.attributes(), hex(colour));
    }

    pub fn frame(&mut self, area: Area) {
        self.body += &format!("<rect {} fill=\"none\" stroke=\"#444\"/>\n", area.attributes());
    }

    pub fn path(&mut self, outline: &str, style: &str) {
        if !outline.is_empty() {
            self.body += &format!("<path d=\"{outline}\" {style}/>\n");
        }
    }

    pub fn disc(&mut self, [x, y]: [f64; 2], radius: f64, colour: Rgb) {
        let half = |across: f64| format!("a{radius} {radius} 0 1 0 {across} 0");
        let outline =
            format!("M{:.1} {y:.1}{}{}", x - radius, half(2.0 * radius), half(-2.0 * radius));
        self.path(&outline, &format!(r##"fill="{}" stroke="#444""##, hex(colour)));
    }

    /// Stretches rows of RGBA pixels over `area`.
    pub fn image(&mut self, area: Area, columns: usize, pixels: &[[u8; 4]]) {
        let mut file = Vec::new();
        let mut encoder =
            png::Encoder::new(&mut file, columns as u32, (pixels.len() / columns) as u32);
        encoder.set_color(png::ColorType::Rgba);
        let written = encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(pixels.as_flattened()));
        written.expect("whole rows of pixels encode into memory");
        self.body += &format!(
            "<image {} preserveAspectRatio=\"none\" image-rendering=\"optimizeSpeed\" \
             style=\"image-rendering:pixelated\" href=\"data:image/png;base64,{}\"/>\n",
            area.attributes(),
            base64::engine::general_purpose::STANDARD.encode(file)
        );
    }

    pub fn tick_left(&mut self, x: f64, y: f64, label: &str) {
        self.path(&format!("M{x:.1} {y:.1}h-4"), r##"stroke="#444""##);
        self.text([x - 7.0, y + 4.0], r#"text-anchor="end""#, label);
    }

    /// Draws an axis under `area`, and returns where it ends.
    pub fn axis_below(&mut self, area: Area, axis: &Axis, x_of: impl Fn(usize) -> f64) -> f64 {
        let (label, y) = (LETTER * axis.label_width() as f64, area.bottom());
        let is_named = !axis.names.is_empty();
        let is_upright = is_named && (label + 4.0) * axis.count as f64 > area.width;
        let most = if is_named { axis.count } else { (area.width / (label + 12.0)) as usize };
        for index in axis.ticks(if is_named { most } else { most.min(21) }) {
            let x = x_of(index);
            self.path(&format!("M{x:.1} {y:.1}v4"), r##"stroke="#444""##);
            if is_upright {
                self.upright([x + 4.0, y + 8.0], "end", &axis.label(index));
            } else {
                self.centred([x, y + 18.0], &axis.label(index));
            }
        }
        let end = y + 26.0 + if is_upright { label } else { 12.0 };
        self.centred([area.left + area.width / 2.0, end], &axis.name);
        self.width = self.width.max(area.right() + label / 2.0 + MARGIN);
        end
    }

    /// A line of swatches.
    pub fn legend(
        &mut self,
        [mut x, y]: [f64; 2],
        entries: impl Iterator<Item = (Rgb, &'static str)>,
    ) {
        for (colour, meaning) in entries {
            self.fill(Area { left: x, top: y - 11.0, width: 13.0, height: 13.0 }, colour);
            self.text([x + 19.0, y], "", meaning);
            x += 0.85 * text_width(meaning) + 42.0;
        }
        self.width = self.width.max(x);
    }

    pub fn finish(self, right: f64, bottom: f64) -> String {
        let (width, height) = (self.width.max(right + MARGIN).ceil(), (bottom + MARGIN).ceil());
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"DejaVu Sans, Verdana, sans-serif\" font-size=\"12\">\n\
             <title>{}</title>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{}</svg>\n",
            self.title, self.body
        )
    }
}
