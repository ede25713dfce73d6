use shadelab_ir::{Kind, Semantic};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Attribute {
    Position,
    Normal,
    Tangent,
    Color,
    TexCoord(u8),
    BlendWeights,
    BlendIndices,
}

impl Attribute {
    /// The attribute that Unity feeds to a vertex input.
    pub fn for_semantic(semantic: Semantic) -> Option<Self> {
        Some(match (semantic.name.as_str(), semantic.index) {
            ("POSITION" | "SV_POSITION", 0) => Self::Position,
            ("NORMAL", 0) => Self::Normal,
            ("TANGENT", 0) => Self::Tangent,
            ("COLOR", 0) => Self::Color,
            ("TEXCOORD", set @ 0..8) => Self::TexCoord(set as u8),
            ("BLENDWEIGHT" | "BLENDWEIGHTS", 0) => Self::BlendWeights,
            ("BLENDINDICES", 0) => Self::BlendIndices,
            _ => return None,
        })
    }

    /// A component as an input of this kind holds it.
    #[inline]
    pub fn bits(number: f32, kind: Kind) -> u32 {
        match kind {
            Kind::Bool => u32::from(number != 0.0).wrapping_neg(),
            Kind::Int => number as i32 as u32,
            Kind::Uint => number as u32,
            _ => number.to_bits(),
        }
    }
}

/// What a list of indices makes up.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Topology {
    Points,
    Lines,
    /// Clockwise from the front in Unity's left-handed space.
    #[default]
    Triangles,
    /// A line with a neighbour before and after it, for a geometry program.
    LinesAdjacent,
    /// A triangle with a neighbour after each corner, for a geometry program.
    TrianglesAdjacent,
}

impl Topology {
    /// How many indices a primitive takes.
    pub fn vertices(self) -> usize {
        [1, 2, 3, 4, 6][self as usize]
    }
}

/// Vertices, and a list of them that draws take their primitives from.
#[derive(Clone, Default, Debug)]
pub struct Mesh {
    /// One value for each vertex. Components that the data lacks are 0, or 1 for `w`.
    pub attributes: Vec<(Attribute, Vec<[f32; 4]>)>,
    /// Each is less than the number of vertices.
    pub indices: Vec<u32>,
}

impl Mesh {
    /// The indices in threes.
    pub fn triangles(&self) -> &[[u32; 3]] {
        self.indices.as_chunks().0
    }

    pub fn vertex_count(&self) -> usize {
        self.attributes.first().map_or(0, |(_, values)| values.len())
    }

    /// A value for each vertex; or, for an attribute that the mesh lacks, the one value that Unity gives them all.
    pub fn values(&self, wanted: Attribute) -> &[[f32; 4]] {
        match (self.attributes.iter().find(|(attribute, _)| *attribute == wanted), wanted) {
            (Some((_, values)), _) => values,
            (None, Attribute::TexCoord(set @ 1..)) => self.values(Attribute::TexCoord(set - 1)),
            (None, Attribute::Color) => &[[1.0; 4]],
            (None, Attribute::Normal) => &[[0.0, 0.0, 1.0, 1.0]],
            (None, Attribute::Tangent) => &[[1.0, 0.0, 0.0, 1.0]],
            (None, _) => &[[0.0, 0.0, 0.0, 1.0]],
        }
    }

    /// The lowest and highest corner of the box round the vertices.
    pub fn bounds(&self) -> [[f32; 3]; 2] {
        let extreme = |pick: fn(f32, f32) -> f32| {
            [0, 1, 2].map(|axis| self.values(Attribute::Position).iter().map(|at| at[axis]).reduce(pick).unwrap_or(0.0))
        };
        [extreme(f32::min), extreme(f32::max)]
    }
}
