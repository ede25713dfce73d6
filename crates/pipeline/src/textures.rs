//! Textures as values, and the device's textures behind them. Files are decoded when a frame is first submitted.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use shadelab_device::{Device, Filter, Sampler, Surface, Target, TextureId, TextureKind, Wrap};
use shadelab_scene::{Anisotropy, ColorSpace, Import, TextureSource, TextureValue, default_texture, load_texture};
use shadelab_source::{Diagnostic, Diagnostics, FileSystem, Span, Symbol};

use crate::tables;

/// What a texture variable is set to.
#[derive(Clone, Copy, Debug)]
pub struct Texture {
    pub image: Image,
    pub sampler: Sampler,
    /// `NAME_ST`.
    pub tiling: [f32; 4],
    /// `NAME_HDR`.
    pub decode: [f32; 4],
    /// Where it is set.
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum Image {
    /// One of Unity's own, such as `white`, of whichever kind the variable takes.
    Named(Symbol),
    /// What [`Textures`] holds for a scene's file or render texture.
    Slot(usize),
    Device(Resident),
}

/// A texture on the device.
#[derive(Clone, Copy, Debug)]
pub struct Resident {
    pub id: TextureId,
    pub kind: TextureKind,
    pub is_array: bool,
    pub size: [u32; 2],
}

const FORCED_TAPS: u8 = 9;
pub const PLAIN_DECODE: [f32; 4] = [1.0, 1.0, 0.0, 0.0];

impl Texture {
    pub fn new(image: Image, filter: Filter, wrap: Wrap) -> Self {
        let sampler = Sampler { filter, wrap: [wrap; 3], ..Sampler::default() };
        Self { image, sampler, tiling: [1.0, 1.0, 0.0, 0.0], decode: PLAIN_DECODE, span: Span::NONE }
    }

    pub fn named(name: Symbol) -> Self {
        Self::new(Image::Named(name), Filter::Bilinear, Wrap::Clamp)
    }
}

/// A texture that passes draw to, with its description.
#[derive(Clone, Copy, Debug)]
pub struct RenderTarget {
    pub id: TextureId,
    pub target: Target,
}

impl RenderTarget {
    pub fn resident(self) -> Resident {
        let Target { kind, size, layers, .. } = self.target;
        Resident { id: self.id, kind, is_array: kind.is_array(layers), size }
    }

    pub fn texture(self, filter: Filter) -> Texture {
        Texture::new(Image::Device(self.resident()), filter, Wrap::Clamp)
    }
}

impl From<RenderTarget> for Surface {
    fn from(target: RenderTarget) -> Self {
        target.id.into()
    }
}

/// A file that a slot waits for.
struct Request {
    slot: usize,
    source: TextureSource,
    import: Import,
    span: Span,
}

pub struct Decoded(Request, Result<Arc<shadelab_device::Texture>, Diagnostic>);

/// One of Unity's own textures: its name, its kind, and whether it is an array.
pub type Named = (Symbol, TextureKind, bool);

pub struct Textures {
    space: ColorSpace,
    numbers: FxHashMap<(TextureSource, Import), usize>,
    slots: Vec<Option<Resident>>,
    requests: Vec<Request>,
    anisotropy: Anisotropy,
    /// Those that have a layer for each eye.
    pub eye_targets: Vec<TextureId>,
    named: FxHashMap<Named, TextureId>,
}

impl Textures {
    pub fn new(space: ColorSpace, anisotropy: Anisotropy) -> Self {
        let (numbers, named) = Default::default();
        Self { space, numbers, slots: Vec::new(), requests: Vec::new(), anisotropy, eye_targets: Vec::new(), named }
    }

    /// A scene's texture. `default` names the one to use if it gives no picture.
    pub fn value(&mut self, value: &TextureValue, span: Span, default: &str, is_normal_slot: bool) -> Texture {
        let normal_map = is_normal_slot && matches!(value.source, TextureSource::File(_) | TextureSource::Array(_));
        let (is_color, is_linear) = (!normal_map && value.srgb.unwrap_or(true), self.space == ColorSpace::Linear);
        let import = Import {
            srgb: is_color && is_linear,
            encodes_floats: is_color && !is_linear,
            normal_map,
            mipmaps: value.mipmaps.unwrap_or(true),
        };
        let image = match &value.source {
            TextureSource::Default => Image::Named(default.into()),
            TextureSource::RenderTexture(name) => Image::Slot(self.drawn_slot(name)),
            source => Image::Slot(self.slot(source, import, span)),
        };
        let tiling = [value.tiling[0], value.tiling[1], value.offset[0], value.offset[1]];
        let mut sampler = value.sampler();
        sampler.anisotropy = match self.anisotropy {
            Anisotropy::Disabled => 0,
            Anisotropy::Forced if value.anisotropy != Some(0) && import.mipmaps => sampler.anisotropy.max(FORCED_TAPS),
            _ => sampler.anisotropy,
        };
        Texture { image, sampler, tiling, decode: PLAIN_DECODE, span }
    }

    fn drawn_slot(&mut self, name: &str) -> usize {
        let import = Import { srgb: false, encodes_floats: false, normal_map: false, mipmaps: false };
        *self.numbers.entry((TextureSource::RenderTexture(name.into()), import)).or_insert_with(|| {
            self.slots.push(None);
            self.slots.len() - 1
        })
    }

    /// Says which target a render texture's name stands for.
    pub fn set_drawn(&mut self, name: &str, resident: Resident) {
        let slot = self.drawn_slot(name);
        self.slots[slot] = Some(resident);
    }

    fn slot(&mut self, source: &TextureSource, import: Import, span: Span) -> usize {
        *self.numbers.entry((source.clone(), import)).or_insert_with(|| {
            let slot = self.slots.len();
            self.slots.push(None);
            self.requests.push(Request { slot, source: source.clone(), import, span });
            slot
        })
    }

    /// Releases the textures that are not to be kept, and forgets those that could not be loaded.
    pub fn retain(&mut self, is_kept: impl Fn(&TextureSource) -> bool, device: &mut dyn Device) {
        self.requests.clear();
        self.numbers.retain(|(source, _), &mut slot| {
            let is_drawn = matches!(source, TextureSource::RenderTexture(_));
            self.slots[slot]
                .take_if(|_| !is_drawn && !is_kept(source))
                .into_iter()
                .for_each(|own| device.release_texture(own.id));
            is_drawn || self.slots[slot].is_some()
        });
    }

    /// Decodes the files that have been asked for since the last time.
    pub fn decode(&mut self, files: &dyn FileSystem) -> Vec<Decoded> {
        let decode = |request: Request| {
            let texture = load_texture(files, &request.source, request.import, request.span);
            Decoded(request, texture)
        };
        std::mem::take(&mut self.requests).into_par_iter().map(decode).collect()
    }

    pub fn upload(&mut self, decoded: Vec<Decoded>, device: &mut dyn Device, diagnostics: &mut Diagnostics) {
        for Decoded(request, texture) in decoded {
            self.slots[request.slot] = diagnostics.report(texture).map(|texture| Resident {
                id: device.create_texture(&texture),
                kind: texture.kind,
                is_array: texture.is_array,
                size: texture.levels[0][0].size,
            });
        }
    }

    /// `None` for a named image.
    pub fn resident(&self, image: Image) -> Option<Resident> {
        match image {
            Image::Named(_) => None,
            Image::Slot(slot) => self.slots[slot],
            Image::Device(resident) => Some(resident),
        }
    }

    /// `None` until it is created.
    pub fn named(&self, named: Named) -> Option<TextureId> {
        self.named.get(&named).copied()
    }

    pub fn create_named(&mut self, named @ (name, kind, is_array): Named, device: &mut dyn Device) {
        self.named.entry(named).or_insert_with(|| {
            let texture = tables::table(&name, self.space).filter(|table| table.kind == kind).unwrap_or_else(|| {
                // Unity's other named textures are 2D, so any other kind of slot gets grey in their place.
                let exists = (kind == TextureKind::Flat && !is_array) || name.to_ascii_lowercase().starts_with("black");
                let image = default_texture(if exists { &name } else { "" }, self.space == ColorSpace::Linear);
                shadelab_device::Texture::repeating(kind, image)
            });
            device.create_texture(&texture)
        });
    }
}
