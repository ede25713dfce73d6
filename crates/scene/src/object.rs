use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{BVec3, Mat4, Vec3};
use shadelab_device::{Attribute, Mesh};
use shadelab_source::{Diagnostic, Span, Spanned};

use crate::reader::{Node, Table, choose, is_file_name, one_line, resolve, unwritten};
use crate::{Assignment, Material, Primitive, ProbeUsage, Shared, TextureValue, Transform, Visibility};

#[derive(Clone, Debug)]
pub struct Object {
    pub span: Span,
    pub mesh: Spanned<MeshSource>,
    pub to_world: Mat4,
    /// The lowest and highest corner of the box that it is culled and sorted by, in its own space. `None` is the box
    /// round its vertices.
    pub bounds: Option<[Vec3; 2]>,
    /// One for each submesh. A submesh with none is not drawn, and any left over draw the last submesh again.
    pub materials: Vec<Material>,
    pub visibility: Visibility,
    pub reflection_probes: ProbeUsage,
    /// Among the opaque objects, and among the rest, a lower one is drawn first, whatever its queue.
    pub sorting_order: i32,
    pub sorting_group: Option<SortingGroup>,
    pub lightmap: Option<Spanned<Lightmap>>,
    /// If there are any, these are drawn in the object's place.
    pub instances: Vec<Instance>,
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum MeshSource {
    Primitive(Primitive),
    File(PathBuf),
    Memory(Shared<Vec<Submesh>>),
}

/// What one material draws. Those of a mesh share its vertices, and so their numbers.
#[derive(Clone, Debug)]
pub struct Submesh {
    pub mesh: Arc<Mesh>,
    /// Among the mesh's.
    pub indices: Range<u32>,
}

impl From<Arc<Mesh>> for Submesh {
    fn from(mesh: Arc<Mesh>) -> Self {
        Self { indices: 0..mesh.indices.len() as u32, mesh }
    }
}

impl Submesh {
    pub fn triangles(&self) -> &[[u32; 3]] {
        self.mesh.indices[self.indices.start as usize..self.indices.end as usize].as_chunks().0
    }

    /// The lowest and highest corner of the box round its vertices.
    pub fn bounds(&self) -> [Vec3; 2] {
        if self.indices.len() == self.mesh.indices.len() {
            return self.mesh.bounds().map(Vec3::from);
        }
        let positions = self.mesh.values(Attribute::Position);
        let used = self.triangles().as_flattened().iter().filter_map(|&vertex| positions.get(vertex as usize));
        [Vec3::min, Vec3::max].map(|pick| used.clone().map(|at| Vec3::from_slice(at)).reduce(pick).unwrap_or_default())
    }
}

/// How an object is sorted with others as if they were one.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct SortingGroup {
    /// Stands in for the middle of the object's bounds.
    pub position: Vec3,
    /// Among objects that are equally far away, a lower one is drawn first.
    pub rank: usize,
}

/// Baked light, found by the mesh's second UV set. The texture's tiling and offset are `unity_LightmapST`.
#[derive(Clone, PartialEq, Debug)]
pub struct Lightmap {
    pub texture: TextureValue,
}

#[derive(Clone, Debug)]
pub struct Instance {
    /// To the object's space.
    pub to_object: Mat4,
    /// A `MaterialPropertyBlock`.
    pub properties: Vec<Assignment>,
}

impl Object {
    /// At the origin, with the settings of a new Mesh Renderer.
    pub fn new(mesh: MeshSource, material: Material) -> Self {
        Self {
            span: Span::NONE,
            mesh: unwritten(mesh),
            to_world: Mat4::IDENTITY,
            bounds: None,
            materials: vec![material],
            visibility: Visibility::default(),
            reflection_probes: ProbeUsage::Blend,
            sorting_order: 0,
            sorting_group: None,
            lightmap: None,
            instances: Vec::new(),
        }
    }

    /// Of the boxes round its submeshes, in the world.
    pub fn corners(&self) -> impl Iterator<Item = Vec3> {
        self.mesh.value.submeshes().into_iter().map(|submesh| submesh.bounds()).flat_map(move |[low, high]| {
            let corner = move |bits: u8| Vec3::select(BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), high, low);
            (0..8).map(move |bits| self.to_world.transform_point3(corner(bits)))
        })
    }

    pub(crate) fn read(node: Node) -> Option<Self> {
        node.table(|table| {
            let mut object = Self::new(MeshSource::Primitive(Primitive::Sphere), Material::read(table));
            for key in Material::KEYS {
                table.allow_one_of(&["materials", key]);
            }
            object.span = node.span;
            object.mesh = table.spanned("mesh", MeshSource::read).unwrap_or(object.mesh);
            object.to_world = read_placement(table);
            table.set("materials", &mut object.materials, |node| node.list(Material::read_table));
            object.visibility = Visibility::read(table);
            table.set("reflection_probes", &mut object.reflection_probes, ProbeUsage::read);
            object.lightmap = table.spanned("lightmap", |node| Some(Lightmap { texture: TextureValue::read(node)? }));
            object.instances = table.list("instances", Instance::read);
            Some(object)
        })
    }
}

fn read_placement(table: &mut Table) -> Mat4 {
    for key in ["position", "rotation", "look_at", "scale"] {
        table.allow_one_of(&["matrix", key]);
    }
    let scale = table.get("scale", Node::point).unwrap_or(Vec3::ONE);
    let placed = Transform { scale, ..Transform::default() }.placed(table);
    let rows = table.get("matrix", |node| node.array(Node::vector));
    rows.map_or(placed.matrix(), |rows| Mat4::from_cols_array_2d(&rows).transpose())
}

impl Instance {
    fn read(node: Node) -> Option<Self> {
        node.table(|table| {
            let properties = table.get("properties", Assignment::read_all).unwrap_or_default();
            Some(Self { to_object: read_placement(table), properties })
        })
    }
}

impl MeshSource {
    /// A file that has not been loaded has none.
    pub fn submeshes(&self) -> Vec<Submesh> {
        match self {
            Self::Primitive(primitive) => vec![primitive.mesh().clone().into()],
            Self::Memory(submeshes) => submeshes.to_vec(),
            Self::File(_) => Vec::new(),
        }
    }

    /// A primitive's name, or a file's path from `folder`.
    pub fn parse(text: &str, folder: &Path) -> Result<Self, String> {
        Self::named(text, Span::NONE, folder).map_err(one_line)
    }

    fn read(node: Node) -> Option<Self> {
        node.accept(Self::named(node.text()?, node.span, node.folder()))
    }

    fn named(text: &str, span: Span, folder: &Path) -> Result<Self, Diagnostic> {
        if is_file_name(text) {
            Ok(Self::File(resolve(text, folder)))
        } else {
            choose(text, span, Primitive::WORDS).map(Self::Primitive)
        }
    }
}
