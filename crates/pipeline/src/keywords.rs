//! The keywords that the engine turns on for a draw, as bits.

use std::ops::{BitAnd, BitOr};

use shadelab_source::Symbol;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Default, Debug)]
pub struct Keywords(u64);

macro_rules! keywords {
    ($($name:ident)*) => {
        #[expect(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Bit { $($name,)* }

        const NAMES: &[&str] = &[$(stringify!($name)),*];

        impl Keywords {
            $(pub const $name: Self = Self(1 << Bit::$name as u32);)*
        }
    };
}

keywords! {
    DIRECTIONAL DIRECTIONAL_COOKIE POINT POINT_COOKIE SPOT LIGHTPROBE_SH VERTEXLIGHT_ON
    SHADOWS_SCREEN SHADOWS_DEPTH SHADOWS_CUBE SHADOWS_SOFT SHADOWS_SPLIT_SPHERES
    FOG_LINEAR FOG_EXP FOG_EXP2 UNITY_HDR_ON SOFTPARTICLES_ON LIGHTMAP_ON INSTANCING_ON STEREO_INSTANCING_ON
}

/// Whether the pipeline turns a keyword on and off by itself.
pub fn is_engine_keyword(name: Symbol) -> bool {
    NAMES.contains(&name.as_str())
}

impl Keywords {
    pub const NONE: Self = Self(0);

    /// Those of the names that the engine sets.
    pub fn among(names: impl IntoIterator<Item = Symbol>) -> Self {
        let bits = names.into_iter().filter_map(|name| NAMES.iter().position(|own| *own == name.as_str()));
        Self(bits.fold(0, |all, bit| all | 1 << bit))
    }

    pub fn names(self) -> impl Iterator<Item = Symbol> {
        NAMES.iter().enumerate().filter(move |(bit, _)| self.0 >> bit & 1 != 0).map(|(_, name)| Symbol::new(name))
    }

    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn intersects(self, other: Self) -> bool {
        self & other != Self::NONE
    }
}

impl BitOr for Keywords {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Keywords {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}
