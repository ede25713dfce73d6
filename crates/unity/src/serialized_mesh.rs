//! Meshes that Unity saved as assets, from version 5 on.

use glam::{Mat4, Vec3};
use half::f16;
use shadelab_device::Attribute;
use shadelab_source::{Code, Diagnostic};

use crate::file::Object;
use crate::geometry::{BlendShape, Bone, Frame, Geometry, strongest};
use crate::node::Node;

const TRIANGLES: usize = 0;
const QUADS: usize = 2;
/// Each stream of vertices starts at a multiple of this.
const STREAM_ALIGNMENT: usize = 16;
/// Some meshes are given infinite bounds, which have no middle.
const MAX_EXTENT: f32 = 1e12;

#[derive(Clone, Copy)]
enum Component {
    Float,
    Half,
    /// So many bytes, signed or not, and what they are divided by.
    Integer(usize, bool, f32),
}

const UNORM8: Component = Component::Integer(1, false, 255.0);
/// Unity's `VertexAttributeFormat`.
const FORMATS: [Component; 12] = [
    Component::Float,
    Component::Half,
    UNORM8,
    Component::Integer(1, true, 127.0),
    Component::Integer(2, false, 65535.0),
    Component::Integer(2, true, 32767.0),
    Component::Integer(1, false, 1.0),
    Component::Integer(1, true, 1.0),
    Component::Integer(2, false, 1.0),
    Component::Integer(2, true, 1.0),
    Component::Integer(4, false, 1.0),
    Component::Integer(4, true, 1.0),
];

impl Component {
    fn size(self) -> usize {
        match self {
            Self::Float => 4,
            Self::Half => 2,
            Self::Integer(size, ..) => size,
        }
    }

    fn read(self, bytes: &[u8]) -> f32 {
        let bits = little_endian(&bytes[..self.size()]);
        match self {
            Self::Float => f32::from_bits(bits),
            Self::Half => f16::from_bits(bits as u16).to_f32(),
            Self::Integer(_, false, scale) => bits as f32 / scale,
            Self::Integer(size, true, scale) => ((bits << (32 - 8 * size)) as i32 >> (32 - 8 * size)) as f32 / scale,
        }
    }
}

fn little_endian(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte))
}

pub fn read(object: &Object) -> Result<Geometry, Diagnostic> {
    let fields = &*object.fields;
    let left_out = |why: &str| Diagnostic::warning(Code::LeftOut, object.span, format!("this mesh is left out: {why}"));
    let damaged =
        || Diagnostic::error(Code::InvalidAsset, object.span, "this mesh's vertices or triangles are damaged");
    if fields["m_MeshCompression"].is_on() {
        return Err(left_out("it is compressed"));
    }
    if fields["m_SubMeshes"].items().iter().any(|submesh| ![TRIANGLES, QUADS].contains(&submesh["topology"].count())) {
        return Err(left_out("it has lines or points"));
    }
    let mut geometry = Geometry { attributes: attributes(fields).ok_or_else(damaged)?, ..Geometry::default() };
    geometry.submeshes = submeshes(fields, geometry.vertex_count()).ok_or_else(damaged)?;
    geometry.bounds = own_bounds(fields);
    read_skin(fields, &mut geometry);
    geometry.shapes = shapes(&fields["m_Shapes"]).ok_or_else(damaged)?;
    Ok(geometry)
}

pub fn own_bounds(mesh: &Node) -> Option<[Vec3; 2]> {
    Some(&mesh["m_LocalAABB"]).filter(|saved| !saved.is_null()).map(|saved| bounds(saved, [Vec3::ZERO; 2]))
}

/// The lowest and highest corner of a saved box. What an override leaves out is that of the box that is given.
pub fn bounds(saved: &Node, [low, high]: [Vec3; 2]) -> [Vec3; 2] {
    let centre = saved["m_Center"].vec3(low.midpoint(high));
    let extent = saved["m_Extent"].vec3((high - low) / 2.0).abs().min(Vec3::splat(MAX_EXTENT));
    [centre - extent, centre + extent]
}

fn attributes(mesh: &Node) -> Option<Vec<(Attribute, Vec<[f32; 4]>)>> {
    use Attribute::{BlendIndices, BlendWeights, Color, Normal, Position, Tangent, TexCoord};
    let data = &mesh["m_VertexData"];
    let (channels, count, bytes) =
        (data["m_Channels"].items(), data["m_VertexCount"].count(), data["_typelessdata"].bytes());
    // Unity 2018 moved the tangent forward, and added four sets of UVs and the skin.
    let order: Vec<_> = match channels.len() {
        ..=8 => [Position, Normal, Color]
            .into_iter()
            .chain((0..4).map(TexCoord))
            .take(channels.len().saturating_sub(1))
            .chain([Tangent])
            .collect(),
        _ => [Position, Normal, Tangent, Color]
            .into_iter()
            .chain((0..8).map(TexCoord))
            .chain([BlendWeights, BlendIndices])
            .collect(),
    };
    // Before 2019 there was one more format, for colours, after the floats.
    let has_color_format = mesh["serializedVersion"].count() < 10;
    let format = |channel: &Node| match channel["format"].count() {
        number @ 3.. if has_color_format => FORMATS.get(number - 1).copied(),
        number => FORMATS.get(number).copied(),
    };
    let mut used = Vec::new();
    for (attribute, channel) in
        order.into_iter().zip(channels).filter(|(_, channel)| channel["dimension"].count() & 15 > 0)
    {
        let (format, dimension) = (format(channel)?, channel["dimension"].count() & 15);
        // The oldest files count a colour as one component.
        let dimension = if attribute == Color && dimension == 1 { 4 } else { dimension.min(4) };
        used.push((
            attribute,
            channel["stream"].count().min(3),
            channel["offset"].count().min(1 << 16),
            format,
            dimension,
        ));
    }
    let mut strides = [0; 4];
    for &(_, stream, offset, format, dimension) in &used {
        strides[stream] = strides[stream].max((offset + format.size() * dimension).next_multiple_of(4));
    }
    if count > bytes.len() {
        return None;
    }
    let start = |stream: usize| {
        strides[..stream].iter().map(|stride| (stride * count).next_multiple_of(STREAM_ALIGNMENT)).sum::<usize>()
    };
    let column = |(attribute, stream, offset, format, dimension): (_, usize, usize, Component, usize)| {
        let vertices = bytes.get(start(stream)..)?.get(..strides[stream] * count)?.chunks_exact(strides[stream]);
        let value = |vertex: &[u8]| {
            let component = |index| format.read(&vertex[offset + index * format.size()..]);
            std::array::from_fn(|index| {
                if index < dimension { component(index) } else { f32::from(index == 3 && attribute != BlendWeights) }
            })
        };
        Some((attribute, vertices.map(value).collect()))
    };
    used.into_iter().map(column).collect()
}

fn submeshes(mesh: &Node, vertex_count: usize) -> Option<Vec<Vec<[u32; 3]>>> {
    let (bytes, size) = (mesh["m_IndexBuffer"].bytes(), if mesh["m_IndexFormat"].is_on() { 4 } else { 2 });
    let submesh = |submesh: &Node| {
        let own = bytes.get(submesh["firstByte"].count()..)?.get(..submesh["indexCount"].count().checked_mul(size)?)?;
        let base = submesh["baseVertex"].count() as u32;
        let index = |bytes| little_endian(bytes).checked_add(base).filter(|&index| (index as usize) < vertex_count);
        let indices: Vec<_> = own.chunks_exact(size).map(index).collect::<Option<_>>()?;
        Some(match submesh["topology"].count() {
            QUADS => indices.as_chunks().0.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect(),
            _ => indices.as_chunks().0.to_vec(),
        })
    };
    mesh["m_SubMeshes"].items().iter().map(submesh).collect()
}

fn read_skin(mesh: &Node, geometry: &mut Geometry) {
    let matrix = |saved: &Node| {
        Mat4::from_cols_array(&std::array::from_fn(|at| {
            saved[&format!("e{}{}", at % 4, at / 4)].number().unwrap_or(0.0)
        }))
    };
    let bone = |saved| Bone { name: String::new(), bind_pose: matrix(saved) };
    geometry.bones = mesh["m_BindPose"].items().iter().map(bone).collect();
    let column =
        |wanted| geometry.attributes.iter().find(|(attribute, _)| *attribute == wanted).map(|(_, values)| values);
    let listed = |vertex: &Node| {
        let field = |name: &str, slot| &vertex[&format!("{name}[{slot}]")];
        strongest(
            (0..4).map(|slot| (field("boneIndex", slot).count() as u32, field("weight", slot).number().unwrap_or(0.0))),
        )
    };
    let influences: Vec<_> = match (column(Attribute::BlendIndices), column(Attribute::BlendWeights)) {
        (Some(bones), weights) => {
            let weights = |vertex: usize| weights.map_or([1.0, 0.0, 0.0, 0.0], |weights| weights[vertex]);
            let own = |(vertex, bones): (_, &[f32; 4])| {
                strongest(bones.map(|bone| bone as u32).into_iter().zip(weights(vertex)))
            };
            bones.iter().enumerate().map(own).collect()
        }
        (None, _) => mesh["m_Skin"].items().iter().map(listed).collect(),
    };
    if influences.len() == geometry.vertex_count() {
        geometry.influences = influences;
    }
}

fn shapes(saved: &Node) -> Option<Vec<BlendShape>> {
    let offset =
        |vertex: &Node| (vertex["index"].count() as u32, ["vertex", "normal"].map(|key| vertex[key].vec3(Vec3::ZERO)));
    let frame = |(frame, weight): (&Node, &Node)| {
        let vertices =
            saved["vertices"].items().get(frame["firstVertex"].count()..)?.get(..frame["vertexCount"].count())?;
        Some(Frame { weight: weight.number()?, offsets: vertices.iter().map(offset).collect() })
    };
    let channel = |channel: &Node| {
        let frames = saved["shapes"].items().iter().zip(saved["fullWeights"].items());
        frames
            .skip(channel["frameIndex"].count())
            .take(channel["frameCount"].count())
            .map(frame)
            .collect::<Option<_>>()
            .map(BlendShape)
    };
    saved["channels"].items().iter().map(channel).collect()
}
