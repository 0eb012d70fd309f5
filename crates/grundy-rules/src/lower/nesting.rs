//! Refuses absurd nesting from the tokens alone, before the parser spends memory on it.

use ruff_python_ast::token::TokenKind as Token;
use ruff_python_parser::{Mode, lexer};

use super::MOST_DEPTH;
use crate::error::{Error, Result};
use crate::ir::Span;

/// Higher than [`MOST_DEPTH`], so that lowering, which can mark the place, usually speaks first.
const MOST_PENDING: usize = 10 * MOST_DEPTH;

/// The tokens inside one pair of brackets that may still be open in the parser.
#[derive(Default)]
struct Level {
    operators: usize,
    /// A comma does not close these.
    lambdas: usize,
}

pub fn check(source: &str) -> Result<()> {
    let mut tokens = lexer::lex(source, Mode::Module);
    let (mut outer, mut level, mut pending) = (Vec::new(), Level::default(), 0);
    loop {
        match tokens.next_token() {
            Token::EndOfFile => return Ok(()),
            Token::Lpar | Token::Lsqb | Token::Lbrace => {
                level.operators += 1;
                pending += 1;
                outer.push(std::mem::take(&mut level));
            }
            Token::Rpar | Token::Rsqb | Token::Rbrace => {
                if let Some(enclosing) = outer.pop() {
                    pending -= level.operators + level.lambdas;
                    level = enclosing;
                }
            }
            Token::Comma => pending -= std::mem::take(&mut level.operators),
            Token::Newline => (outer, level, pending) = Default::default(),
            Token::Lambda => {
                level.lambdas += 1;
                pending += 1;
            }
            token if token.is_operator() || token.is_keyword() => {
                level.operators += 1;
                pending += 1;
            }
            _ => {}
        }
        if pending > MOST_PENDING {
            return Err(Error::new(message()).into_refusal());
        }
    }
}

pub fn too_deep(place: Span) -> Error {
    Error::new(message())
        .into_refusal()
        .at(place)
        .help("each operator or `elif` in a chain counts as a level")
}

fn message() -> String {
    format!("the code is nested more than {MOST_DEPTH} levels deep")
}
