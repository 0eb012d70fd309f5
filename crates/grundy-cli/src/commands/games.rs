//! `grundy games`.

use std::io::{self, Write};

use crate::terminal::Terminal;

pub fn run(terminal: &mut Terminal) -> io::Result<()> {
    for game in grundy::games() {
        if terminal.json {
            terminal.json_line(game)?;
            continue;
        }
        let aliases = if game.aliases.is_empty() {
            String::new()
        } else {
            format!(" (also {})", game.aliases.join(", "))
        };
        writeln!(terminal, "{}{aliases}\n    {}", game.name, game.rule)?;
        writeln!(
            terminal,
            "    Position: {}\n    Example:  grundy solve {}\n",
            game.position, game.example
        )?;
    }
    Ok(())
}
