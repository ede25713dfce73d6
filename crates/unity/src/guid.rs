//! Finds the file that has a GUID, without a `Library` folder to ask.
//!
//! Only the `.meta` files of the wanted kind of asset are read, from the referring file outwards, and the search ends at
//! the first that matches.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use shadelab_compiler::Compiler;
use shadelab_source::extension;

use crate::assets::{Cache, meta_path};

/// A `.meta` file has its GUID on the second line.
const HEAD_SIZE: usize = 256;
/// How many times a whole shelf is gone through, in all, before it gets an index.
const SEARCHES_BEFORE_INDEXING: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Guid(u128);

impl Guid {
    /// That of Unity's shaders and materials.
    pub const BUILT_IN: Self = Self(0xf << 60);

    pub fn parse(digits: &[u8]) -> Option<Self> {
        u128::from_str_radix(str::from_utf8(digits.get(..32)?).ok()?, 16).ok().filter(|&bits| bits != 0).map(Self)
    }

    /// Whether it names one of the two files of assets that come with Unity.
    pub fn is_built_in(self) -> bool {
        self == Self::BUILT_IN || self.0 == 0xe << 60
    }
}

impl fmt::Display for Guid {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:032x}", self.0)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Kind {
    Shader,
    Material,
    Texture,
    Mesh,
    Prefab,
}

impl Kind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Shader => "shader",
            Self::Material => "material",
            Self::Texture => "texture",
            Self::Mesh => "mesh",
            Self::Prefab => "prefab",
        }
    }

    /// The endings of the files that may hold one: the usual ones, and the rest.
    fn extensions(self) -> [&'static str; 2] {
        match self {
            Self::Shader => ["shader", "shadergraph surfshader orlshader scshader asset"],
            Self::Material => ["mat", "asset prefab fbx obj gltf glb vrm dae blend ttf otf"],
            Self::Texture => [
                "png jpg jpeg tga tif tiff bmp gif psd exr hdr cubemap rendertexture",
                "asset texture2d dds ktx psb iff pict prefab ttf otf fbx gltf glb vrm",
            ],
            Self::Mesh => ["fbx obj gltf glb vrm mesh", "asset prefab dae blend 3ds dxf max ma mb c4d skp spm st"],
            Self::Prefab => ["prefab", "fbx obj gltf glb vrm dae blend 3ds dxf max ma mb c4d skp spm st"],
        }
    }
}

/// Files of some endings in one tree.
#[derive(Default)]
struct Shelf {
    /// Sorted by path, with their GUIDs once they have been read.
    files: Vec<(PathBuf, OnceLock<Option<Guid>>)>,
    /// How many steps all searches have taken.
    steps: AtomicUsize,
    /// The files that have each GUID. It is made when searching has cost more than that would.
    index: OnceLock<FxHashMap<Guid, Vec<usize>>>,
}

#[derive(Default)]
pub struct Guids {
    shelves: Cache<(PathBuf, &'static str), Arc<Shelf>>,
    /// By the folder that asked, since a copied sample may share its GUIDs with the original.
    found: Cache<(Guid, Kind, PathBuf), Option<PathBuf>>,
}

impl Guids {
    pub fn find(&self, compiler: &Compiler, guid: Guid, kind: Kind, from: &Path) -> Option<PathBuf> {
        self.found.get((guid, kind, from.with_file_name("")), || {
            compiler.projects.asset_roots(from).into_iter().find_map(|root| {
                let search = |extensions| self.shelf(compiler, &root, extensions).search(compiler, guid, from);
                kind.extensions().into_iter().find_map(search)
            })
        })
    }

    fn shelf(&self, compiler: &Compiler, root: &Path, extensions: &'static str) -> Arc<Shelf> {
        self.shelves.get((root.to_owned(), extensions), || {
            let extensions: Vec<_> = extensions.split(' ').collect();
            let files = compiler.projects.files_in(root).iter().filter(|path| extensions.contains(&&*extension(path)));
            let mut files: Vec<_> = files.map(|path| (path.clone(), OnceLock::new())).collect();
            files.sort_by(|(first, _), (second, _)| first.as_os_str().cmp(second.as_os_str()));
            Arc::new(Shelf { files, ..Shelf::default() })
        })
    }
}

impl Shelf {
    /// A search goes to either side of `from` in turn.
    fn search(&self, compiler: &Compiler, wanted: Guid, from: &Path) -> Option<PathBuf> {
        let middle = self.files.partition_point(|(path, _)| path.as_os_str() < from.as_os_str());
        let step_to = |place: usize| place.checked_sub(middle).map_or_else(|| 2 * (middle - place) - 1, |far| 2 * far);
        let length = 2 * self.files.len();
        let found = if self.steps.load(Ordering::Relaxed) > SEARCHES_BEFORE_INDEXING * length {
            self.index(compiler).get(&wanted)?.iter().copied().min_by_key(|&place| step_to(place))
        } else {
            let found = (0..length).into_par_iter().by_exponential_blocks().find_map_first(|step| {
                let place =
                    if step.is_multiple_of(2) { middle + step / 2 } else { middle.checked_sub(step / 2 + 1)? };
                (self.guid(compiler, place)? == wanted).then_some(place)
            });
            self.steps.fetch_add(found.map_or(length, step_to), Ordering::Relaxed);
            found
        };
        found.map(|place| self.files[place].0.clone())
    }

    fn guid(&self, compiler: &Compiler, place: usize) -> Option<Guid> {
        let (path, guid) = self.files.get(place)?;
        *guid.get_or_init(|| read_guid(compiler, path))
    }

    fn index(&self, compiler: &Compiler) -> &FxHashMap<Guid, Vec<usize>> {
        self.index.get_or_init(|| {
            let mut index = FxHashMap::<_, Vec<_>>::default();
            for (guid, place) in (0..self.files.len()).filter_map(|place| Some((self.guid(compiler, place)?, place))) {
                index.entry(guid).or_default().push(place);
            }
            index
        })
    }
}

pub fn read_guid(compiler: &Compiler, asset: &Path) -> Option<Guid> {
    let head = compiler.files.read_start(&meta_path(asset), HEAD_SIZE).ok()?;
    head.split(|&byte| byte == b'\n').find_map(|line| Guid::parse(line.strip_prefix(b"guid:")?.trim_ascii()))
}
