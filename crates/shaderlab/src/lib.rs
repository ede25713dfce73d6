//! Unity's ShaderLab: the syntax tree and a parser that recovers from errors.
//!
//! Program blocks stay text here, and `Category` blocks are dissolved into their SubShaders.

mod ast;
mod code_block;
mod drawers;
pub mod editing;
mod fixed_function;
pub mod names;
mod parser;
mod properties;
mod scanner;
mod state;
mod tags;
mod values;

pub use ast::*;
pub use parser::{parse, parse_name, parse_pass_body};
pub use tags::Tags;
