//! Rule files in plain Python, as impartial games.
//!
//! A file is lowered to one small [`ir`]. The interpreter runs all of it, and
//! [`CompiledRules`] runs most of it as native code. Rules over integers are
//! also specialised to an [`integer`] form, which compiles to native code and shows when a game is
//! one that a faster engine knows. Rules on a board may be read as a [`placement`] game.

mod arithmetic;
mod canonical;
mod compile;
mod compiled_rules;
mod constant;
mod datum;
mod effects;
mod encoding;
mod error;
mod fault;
#[cfg(feature = "native")]
mod flat;
mod history;
pub mod integer;
pub mod ir;
#[cfg(feature = "native")]
mod jit;
mod library;
mod list_parameters;
mod lower;
mod machine;
mod module;
mod options;
mod parameters;
pub mod placement;
mod position;
mod printing;
mod rule_file;
mod score;
mod setting;
mod stack;
mod thresholds;
mod value;
mod walk;

pub use compiled_rules::CompiledRules;
pub use constant::Constant;
pub use datum::Datum;
pub use fault::Fault;
pub use list_parameters::with_lists;
pub use module::Module;
pub use position::Position;
pub use printing::redirect_print;
pub use rule_file::RuleFile;
pub use walk::Node;
