//! The intermediate representation, at two levels.
//!
//! A [`Module`] is typed and structured, and keeps functions, vectors, names and source positions. [`flatten`] turns
//! one of its entry points into a [`scalar::Program`]: inlined, in SSA form, made of a few dozen primitives, with
//! masks in place of branches. Every choice that affects a result's bits (fusing into FMA, the formula of an
//! intrinsic) is made while flattening, so whatever is done to a program afterwards cannot change a picture.

#![cfg_attr(not(test), deny(clippy::disallowed_methods))]

mod arena;
mod flatten;
pub mod instrument;
mod interface;
mod module;
mod role;
pub mod scalar;
mod texture;
mod types;

pub use arena::{Arena, Id};
pub use flatten::{MAX_GEOMETRY_SCALARS, Options, evaluate_constant, flatten, reached_expressions};
pub use interface::{Interface, Stage, SystemValue, Varying};
pub use module::*;
pub use role::{Assembly, Domain, Geometry, Hull, Partitioning, Role, Tessellated};
pub use texture::{Dimension, Level, TextureAccess, TextureOp};
pub use types::{
    BufferKind, Field, Interpolation, Kind, Object, Semantic, Shape, Struct, Topology, Type, Types, cast_source,
};
