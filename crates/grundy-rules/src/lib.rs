//! Rule files in plain Python, as impartial games.
//!
//! A file is lowered to one small [`ir`]. The interpreter runs all of it. Rules over integers are
//! also specialised to an [`integer`] form, which compiles to native code and shows when a game is
//! one that a faster engine knows.

mod arithmetic;
mod compile;
mod constant;
mod datum;
mod effects;
mod error;
mod fault;
mod history;
pub mod integer;
pub mod ir;
mod library;
mod lower;
mod machine;
mod module;
mod options;
mod parameters;
mod position;
mod rule_file;
mod setting;
mod stack;
mod thresholds;
mod value;
mod walk;

pub use constant::Constant;
pub use datum::Datum;
pub use fault::Fault;
pub use module::Module;
pub use position::Position;
pub use rule_file::RuleFile;
