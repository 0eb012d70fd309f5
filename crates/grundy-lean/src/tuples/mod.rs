//! Theorems on tuples of any length, where a move changes one item and reads no other.
//!
//! Such a game is the sum of its items. So the proof is about one item, and a theorem of the library
//! does the rest: that of Sprague and Grundy, or under misère play that of `Misere.lean`.

mod invariant;
mod proof;
mod samples;
mod statement;

use grundy_core::Budget;

pub(crate) use self::statement::TupleStatement;
use crate::document::Document;
use crate::{Result, Subject};

pub(crate) fn document(subject: &Subject, budget: &Budget) -> Result<Document> {
    let statement = TupleStatement::new(subject)?;
    Ok(Document {
        definitions: statement.definitions(),
        claim: statement.claim(),
        needs: statement.needs(),
        checks: samples::checks(&statement, subject, budget)?,
        proof: proof::prove(&statement, budget)?,
    })
}
