use std::path::PathBuf;

use shadelab_device::{Filter, MAX_ANISOTROPY, Sampler, Texture, Wrap};
use toml::de::DeValue;

use crate::Shared;
use crate::reader::Node;

/// A texture as a material refers to it. A setting that is `None` takes its default.
#[derive(Clone, PartialEq, Debug)]
pub struct TextureValue {
    pub source: TextureSource,
    pub tiling: [f32; 2],
    pub offset: [f32; 2],
    pub filter: Option<Filter>,
    /// Along u, v and w.
    pub wrap: Option<[Wrap; 3]>,
    pub anisotropy: Option<u8>,
    pub srgb: Option<bool>,
    pub mipmaps: Option<bool>,
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum TextureSource {
    /// The property keeps the texture that its shader names.
    Default,
    File(PathBuf),
    /// +X, -X, +Y, -Y, +Z, -Z.
    Cube([PathBuf; 6]),
    Array(Vec<PathBuf>),
    CubeArray(Vec<[PathBuf; 6]>),
    /// Slices, from w = 0 on.
    Volume(Vec<PathBuf>),
    RenderTexture(String),
    /// Ready to be sampled, so `srgb` and `mipmaps` do not count.
    Memory(Shared<Texture>),
}

impl TextureSource {
    /// The picture files that it is made of.
    pub fn paths(&self) -> &[PathBuf] {
        match self {
            Self::File(path) => std::slice::from_ref(path),
            Self::Cube(paths) => paths,
            Self::Array(paths) | Self::Volume(paths) => paths,
            Self::CubeArray(cubes) => cubes.as_flattened(),
            Self::Default | Self::RenderTexture(_) | Self::Memory(_) => &[],
        }
    }
}

impl From<TextureSource> for TextureValue {
    fn from(source: TextureSource) -> Self {
        Self {
            source,
            tiling: [1.0; 2],
            offset: [0.0; 2],
            filter: None,
            wrap: None,
            anisotropy: None,
            srgb: None,
            mipmaps: None,
        }
    }
}

impl TextureValue {
    pub fn sampler(&self) -> Sampler {
        Sampler {
            filter: self.filter.unwrap_or_default(),
            wrap: self.wrap.unwrap_or_default(),
            anisotropy: self.anisotropy.unwrap_or_default(),
            ..Sampler::default()
        }
    }

    /// Where only a cube will do, a list of its faces is short for `{ cube = [...] }`.
    pub(crate) fn read_cube(node: Node) -> Option<Self> {
        if node.value.is_array() {
            return Some(TextureSource::Cube(faces(node)?).into());
        }
        let texture = Self::read(node)?;
        // Only its import settings tell whether one file is a cube.
        let is_cube = matches!(texture.source, TextureSource::Cube(_) | TextureSource::File(_));
        if is_cube {
            Some(texture)
        } else {
            node.reject("expected a cube: six pictures, for +X, -X, +Y, -Y, +Z and -Z")
        }
    }

    pub(crate) fn read(node: Node) -> Option<Self> {
        if let DeValue::String(_) = node.value {
            return Some(TextureSource::File(node.path()?).into());
        }

        let default = Self::from(TextureSource::Default);
        node.table(|table| {
            table.allow_one_of(&["file", "cube", "array", "cube_array", "volume", "render_texture"]);
            let file = table.get("file", Node::path).map(TextureSource::File);
            let cube = table.get("cube", faces).map(TextureSource::Cube);
            let array = table.get("array", |node| node.list(Node::path)).map(TextureSource::Array);
            let cubes = table.get("cube_array", |node| node.list(faces)).map(TextureSource::CubeArray);
            let volume = table.get("volume", |node| node.list(Node::path)).map(TextureSource::Volume);
            let drawn = table.get("render_texture", Node::text).map(|name| TextureSource::RenderTexture(name.into()));
            Some(Self {
                source: file.or(cube).or(array).or(cubes).or(volume).or(drawn).unwrap_or(default.source),
                tiling: table.get("tiling", Node::vector).unwrap_or(default.tiling),
                offset: table.get("offset", Node::vector).unwrap_or(default.offset),
                filter: table.get("filter", read_filter),
                wrap: table.get("wrap", read_wrap),
                anisotropy: table.get("aniso", |node| Some(node.integer_in(0..=MAX_ANISOTROPY.into())? as u8)),
                srgb: table.get("srgb", Node::boolean),
                mipmaps: table.get("mipmaps", Node::boolean),
            })
        })
    }
}

pub(crate) fn read_filter(node: Node) -> Option<Filter> {
    node.word(&[("point", Filter::Point), ("bilinear", Filter::Bilinear), ("trilinear", Filter::Trilinear)])
}

pub(crate) fn read_wrap(node: Node) -> Option<[Wrap; 3]> {
    let wraps =
        [("repeat", Wrap::Repeat), ("clamp", Wrap::Clamp), ("mirror", Wrap::Mirror), ("mirror_once", Wrap::MirrorOnce)];
    Some([node.word(&wraps)?; 3])
}

fn faces(node: Node) -> Option<[PathBuf; 6]> {
    node.array(Node::path)
}
