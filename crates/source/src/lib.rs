//! Source files, positions in them, and diagnostics. Every other crate builds on this one.

mod code;
mod diagnostic;
mod files;
mod map;
mod paths;
mod privacy;
mod render;
mod symbol;

pub use code::Code;
pub use diagnostic::{Diagnostic, Diagnostics, Severity, nearest};
pub use files::{Disk, FileSystem, MemoryFiles, decode, read_error_code};
pub use map::{Location, SourceFile, SourceMap, Span, Spanned};
pub use paths::{extension, folders_above, identity, normalize};
pub use privacy::{is_in_sight, is_shader_source, place_under, real_path};
pub use render::{Style, printable};
pub use symbol::Symbol;
