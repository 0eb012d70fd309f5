//! Pictures as text. The glyphs carry the meaning, so colour is only a help.

use super::axis::Axis;
use super::board::Board;
use super::cells::{BLANK, Cells, DRAW, LOSS, WIN};
use super::palette::{self, Rgb};
use super::sequence::Levels;
use super::{Figure, Picture};
use crate::markup::clipped;

const SEQUENCE_ROWS: usize = 20;
const SHADES: [&str; 4] = ["░", "▒", "▓", "█"];

pub fn draw(picture: &Picture, width: usize, colour: bool) -> String {
    let heading = [&picture.title].into_iter().chain(&picture.captions);
    let mut lines: Vec<_> = heading.map(|line| clipped(line, 120)).collect();
    match &picture.figure {
        Figure::Sequence(axis) => sequence(&mut lines, picture, axis, width, colour),
        Figure::Board(board) => boards(&mut lines, &picture.cells, board, width, colour),
        Figure::Frames(frames) => lines.extend(frames.terminal()),
        Figure::Marked(marked) => lines.extend(marked.terminal(picture.cells.largest.is_some())),
    }
    lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}

fn sequence(lines: &mut Vec<String>, picture: &Picture, axis: &Axis, width: usize, colour: bool) {
    let levels = Levels::new(&picture.cells, SEQUENCE_ROWS);
    let margin = picture.cells.digits().unwrap_or(0).max(4);
    let room = width - margin - 2;
    let columns = axis.count.min(room);
    let pitch =
        (room / columns).min(if axis.names.is_empty() { 2 } else { axis.label_width() + 1 });
    let dot = |code: u32| {
        let glyph = if code == WIN { "*" } else { glyph(code) };
        let is_tinted = colour && matches!(code, LOSS | WIN);
        if is_tinted {
            format!("\x1b[38;5;{}m{glyph}\x1b[0m", ansi(palette::dot(code)))
        } else {
            glyph.to_owned()
        }
    };
    for (row, codes) in levels.bins(columns).iter().enumerate().rev() {
        let dots: String = codes.iter().map(|&code| dot(code) + &" ".repeat(pitch - 1)).collect();
        lines.push(format!("{:>margin$} │{dots}", levels.label(row)));
    }
    let column_of =
        |index: usize| (index as u64 * columns as u64 / axis.count as u64) as usize * pitch;
    let mut rule = vec!['─'; columns * pitch];
    let mut legend = format!("{} the player to move loses   {} wins", dot(LOSS), dot(WIN));
    if picture.cells.has_draws() {
        legend += "   = draws";
    }
    if let Some(found) = picture.repetition.filter(|found| found.start < axis.count as i64) {
        let last = (found.start + found.length).min(axis.count as i64) as usize - 1;
        rule[column_of(found.start as usize)..column_of(last) + pitch].fill('━');
        legend += "   ━ one period";
    }
    lines.push(format!("{:margin$} └{}", "", String::from_iter(rule)));
    lines.push(labels(axis, margin + 2, columns * pitch, width, column_of));
    lines.push(legend);
}

fn boards(lines: &mut Vec<String>, cells: &Cells, board: &Board, width: usize, colour: bool) {
    let margin = board.along.label_width();
    let room = width.saturating_sub(margin + 2).max(8);
    let digits = cells.digits().map(|digits| digits + 1);
    let digits = digits.filter(|digits| digits * board.across.count <= room);
    let pitch = digits.unwrap_or(if 2 * board.across.count <= room { 2 } else { 1 });
    let panels = board.tiles(cells, [room / pitch, room]);
    let tile = |code: u32, pitch: usize| {
        let text = match cells.largest {
            Some(_) if code < WIN && digits.is_some() => format!("{:>pitch$}", cells.number(code)),
            _ if cells.zero.is_some() => format!("{:>pitch$}", glyph(cells.outcome(code))),
            Some(_) if (1..WIN).contains(&code) && colour => " ".repeat(pitch),
            Some(largest) if (1..WIN).contains(&code) => {
                SHADES[(u64::from(code - 1) * 4 / u64::from(largest)) as usize].repeat(pitch)
            }
            _ => format!("{:>pitch$}", glyph(code)),
        };
        if !colour || code == BLANK {
            return text;
        }
        let ground = cells.colour(code);
        format!("\x1b[38;5;{};48;5;{}m{text}\x1b[0m", ansi(palette::ink_on(ground)), ansi(ground))
    };
    lines.extend(panels[0].caption(cells));
    for (index, tiles) in panels.iter().enumerate() {
        lines.extend(board.panel_title(index).map(|title| format!("\n{title}")));
        lines.push(board.along.name.clone());
        for (row, codes) in tiles.codes.chunks(tiles.columns).enumerate() {
            let row = if board.is_folded { row } else { tiles.rows() - 1 - row };
            let text: String = codes.iter().map(|&code| tile(code, pitch)).collect();
            lines.push(format!("{:>margin$} │{text}", board.along.label(row * tiles.block[1])));
        }
        let length = tiles.columns * pitch;
        lines.push(format!("{:margin$} └{}", "", "─".repeat(length)));
        lines.push(labels(&board.across, margin + 1 + pitch, length, width, |index| {
            index / tiles.block[0] * pitch
        }));
    }
    let mut legend: Vec<_> = cells
        .kinds()
        .map(|(code, meaning)| match (code, digits) {
            (LOSS, Some(_)) => meaning.to_owned(),
            _ => format!("{} {meaning}", tile(code, 1)),
        })
        .collect();
    if cells.zero.is_some() && digits.is_some() {
        legend = vec!["by how much the player to move ends ahead".to_owned()];
    } else if let (Some(largest @ 1..), None, None) = (cells.largest, digits, cells.zero) {
        let scale = (0..8).map(|step| tile(1 + (step * u64::from(largest - 1) / 7) as u32, 1));
        legend.push(format!("1 {} {largest}", scale.collect::<String>()));
    }
    lines.push(legend.join("   "));
}

/// The labels under an axis, each starting at its own column.
fn labels(
    axis: &Axis,
    indent: usize,
    length: usize,
    width: usize,
    column_of: impl Fn(usize) -> usize,
) -> String {
    let mut line = String::new();
    for index in axis.ticks(length / (axis.label_width() + 1)) {
        let (start, label) = (indent + column_of(index), axis.label(index));
        if let Some(gap @ 1..) = start.checked_sub(line.chars().count())
            && start + label.chars().count() <= width
        {
            line += &(" ".repeat(gap) + &label);
        }
    }
    format!("{line}\n{:indent$}{:^length$}", "", axis.name).trim_end().to_owned()
}

fn glyph(code: u32) -> &'static str {
    match code {
        BLANK => " ",
        LOSS => "#",
        DRAW => "=",
        _ => "·",
    }
}

/// The nearest of the 216 colours that nearly every terminal has.
fn ansi(colour: Rgb) -> u8 {
    let [red, green, blue] =
        colour.map(|level| if level < 48 { 0 } else { ((level - 35) / 40).max(1) });
    16 + 36 * red + 6 * green + blue
}
