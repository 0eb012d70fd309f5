//! Rule files in plain Python, as impartial games.
//!
//! A file is lowered to one small [`ir`]. The interpreter runs all of it. Rules over integers are
//! also specialised to an [`integer`] form, which compiles to native code and shows when a game is
//! one that a faster engine knows.

pub mod integer;

pub mod ir;
