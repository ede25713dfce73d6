//! A tile's life: loaded, drawn to, and stored. One that nothing touches is left alone.

use std::cell::RefCell;
use std::sync::{Mutex, OnceLock};

use fearless_simd::Level;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use shadelab_device::{ColorAttachment, Compare, Format, RenderPass, Surface};

use super::batch::Batch;
use super::bin::{Bins, Triangle};
use super::scan::{ScanBuffers, Scanner};
use super::{Extent, Geometry, PreparedDraw};
use crate::Fallible;
use crate::simd::*;
use crate::target::StoredTarget;
use crate::target::plane::{Plane, tile_counts};
use crate::target::samples::ColorTile;
use crate::target::window::{BLOCKS, TILE, View, Window, splat, texel};

#[derive(Default)]
pub struct Pixels {
    /// For each attachment.
    pub colors: Vec<ColorTile>,
    /// The blocks of each sample in turn.
    pub depth: Vec<Lanes>,
    pub stencil: Vec<Lanes>,
}

/// A thread's working memory.
#[derive(Default)]
pub struct Buffers {
    pub pixels: Pixels,
    pub frame: Vec<Lanes>,
    pub scan: ScanBuffers,
    pub batch: Batch,
}

thread_local! {
    static BUFFERS: RefCell<Buffers> = RefCell::default();
}

#[derive(Clone, Copy)]
enum Role {
    /// With what it is blended in, and cleared to.
    Color(Format, Option<[f32; 4]>),
    Depth,
    Stencil,
}

struct Attached<'a> {
    role: Role,
    plane: &'a mut Plane,
    first_tile: usize,
    is_stored: bool,
}

enum Part<'a> {
    Read(View<'a>),
    Write(Window<'a>),
}

pub struct Attachments<'a> {
    pub(super) extent: Extent,
    /// The colours come first. Depth and stencil are here only if a draw needs them.
    planes: Vec<Attached<'a>>,
    /// The tiles that earlier waves of a large pass have drawn to. They wait unrounded, so waves cannot be told apart.
    parked: Mutex<FxHashMap<usize, Pixels>>,
}

impl<'a> Attachments<'a> {
    /// Clears the targets, which are the colours' and then the depth's. `None` if there are none.
    pub fn open(
        level: Level,
        pass: &RenderPass,
        draws: &[PreparedDraw],
        targets: &'a mut [StoredTarget],
    ) -> Option<Self> {
        let (colors, depth) = targets.split_at_mut(pass.colors.len());
        let (mut planes, mut extent) = (Vec::new(), None);
        let mut attach = |role, plane: &'a mut Plane, surface: Surface, clear, is_used: bool, is_stored| {
            let (layers, own) = (surface.layer..surface.layer + pass.layers, (plane.size, plane.layout.samples));
            assert!(*extent.get_or_insert(own) == own, "a pass's surfaces have one size and number of samples");
            if let Some(texel) = clear {
                plane.clear(layers.clone(), texel);
            }
            planes.extend(is_used.then_some(Attached {
                role,
                first_tile: plane.tiles_of(layers).start,
                plane,
                is_stored,
            }));
        };
        for (&ColorAttachment { surface, clear, blend_format }, stored) in pass.colors.iter().zip(colors) {
            let formats = [blend_format.unwrap_or(stored.target.format), stored.target.format];
            let (plane, texel) =
                (&mut stored.levels[surface.level as usize], clear.map(|own| texel(level, own, formats)));
            attach(Role::Color(formats[0], clear), plane, surface, texel, true, true);
        }
        if let (Some(own), [StoredTarget { levels, stencil, .. }]) = (pass.depth, depth) {
            let states = || draws.iter().map(|prepared| &prepared.state);
            let writes = states().any(|state| state.depth.write);
            let tests = writes || states().any(|state| state.depth.compare != Compare::Always);
            let clear = own.clear_depth.map(|depth| [depth.to_bits(), 0, 0, 0]);
            attach(Role::Depth, &mut levels[0], own.surface, clear, tests, writes && !own.discard);
            let (plane, clear) = (stencil.as_mut().expect("this is a depth target"), own.clear_stencil);
            let is_used = draws.iter().any(|prepared| prepared.depth_stencil.stencil.is_some());
            attach(
                Role::Stencil,
                plane,
                own.surface,
                clear.map(|value| [value.into(), 0, 0, 0]),
                is_used,
                !own.discard,
            );
        }
        let (size, samples) = extent?;
        Some(Self { extent: Extent { level, size, layers: pass.layers, samples }, planes, parked: Mutex::default() })
    }

    pub(super) fn formats(&self) -> Vec<Format> {
        self.planes
            .iter()
            .map_while(|own| if let Role::Color(format, _) = own.role { Some(format) } else { None })
            .collect()
    }

    pub(super) fn draw(&mut self, geometry: &Geometry, is_last: bool) -> Fallible<()> {
        let parked = || self.parked.lock().expect("parking a tile does not panic");
        let waiting = parked();
        let is_due = |tile: &usize| {
            geometry.bins.iter().any(|bins| !bins.in_tile(*tile).is_empty()) || (is_last && waiting.contains_key(tile))
        };
        let tiles: Vec<_> = (0..self.extent.tiles()).filter(is_due).collect();
        drop(waiting);
        let mut sources: Vec<_> = self.planes.iter_mut().map(|own| (own.role, own.parts(&tiles))).collect();
        let work = tiles.iter().map(|&tile| {
            let parts = sources.iter_mut().filter_map(|(role, parts)| Some((*role, parts.next()?)));
            (tile, parts.collect::<Vec<_>>())
        });
        let failure = OnceLock::new();
        // Tiles differ greatly in cost, so each thread takes the next as it comes free.
        work.par_bridge().filter(|_| failure.get().is_none()).for_each(|(tile, mut parts)| {
            BUFFERS.with_borrow_mut(|buffers| {
                let resumed = parked().remove(&tile);
                match resumed {
                    Some(pixels) => buffers.pixels = pixels,
                    None => buffers.pixels.load(geometry, &parts),
                }
                match draw_tile(geometry, tile, buffers) {
                    Ok(()) if is_last => buffers.pixels.store(geometry, &mut parts),
                    Ok(()) => drop(parked().insert(tile, std::mem::take(&mut buffers.pixels))),
                    Err(error) => drop(failure.set(error)),
                }
            })
        });
        failure.into_inner().map_or(Ok(()), Err)
    }
}

impl Attached<'_> {
    fn parts<'a>(&'a mut self, tiles: &'a [usize]) -> Box<dyn Iterator<Item = Part<'a>> + Send + 'a> {
        let first = self.first_tile;
        let tiles = tiles.iter().map(move |tile| first + tile);
        if self.is_stored {
            return Box::new(self.plane.windows(tiles).map(Part::Write));
        }
        let plane = &*self.plane;
        Box::new(tiles.map(|tile| Part::Read(plane.view(tile))))
    }
}

fn draw_tile(geometry: &Geometry, tile: usize, buffers: &mut Buffers) -> Fallible<()> {
    for bins in &geometry.bins {
        for run in bins.in_tile(tile).chunk_by(|&a, &b| bins.triangle(a).batch == bins.triangle(b).batch) {
            let batch = &geometry.batches[bins.triangle(run[0]).batch as usize];
            let prepared = &geometry.draws[batch.draw];
            let run = Run {
                geometry,
                prepared,
                origin: geometry.origin(tile),
                bins,
                numbers: run,
                words: &batch.vertices.words,
            };
            let Extent { level, samples, .. } = geometry.extent;
            let plain = match samples == 1 && prepared.statistics.is_none() {
                true => with_best_simd!(level, simd => Scanner::<_, true>::draw(simd, &run, buffers)),
                false => None,
            };
            plain.unwrap_or_else(|| with_simd!(level, simd => Scanner::<_, false>::draw(simd, &run, buffers)))?;
        }
    }
    Ok(())
}

/// Triangles of one draw in one tile.
pub(super) struct Run<'a> {
    pub geometry: &'a Geometry<'a>,
    pub prepared: &'a PreparedDraw<'a>,
    /// The tile's first pixel.
    pub origin: [i32; 2],
    bins: &'a Bins,
    pub numbers: &'a [u32],
    words: &'a [f32],
}

impl<'a> Run<'a> {
    /// Asks for the vertices of the triangle at this place in the run, which were shaded too long ago to be in the cache.
    #[inline(always)]
    pub fn prefetch(&self, index: usize) {
        if let Some(&number) = self.numbers.get(index) {
            for &first in &self.bins.triangle(number).words {
                prefetch(self.words, first as usize);
                prefetch(self.words, first as usize + self.prepared.program.words.len() - 1);
            }
        }
    }

    /// A triangle, and the words that its vertices are among.
    #[inline(always)]
    pub fn triangle(&self, number: u32) -> (&'a Triangle, &'a [f32]) {
        let triangle = self.bins.triangle(number);
        (triangle, if triangle.is_cut { &self.bins.cut_words } else { self.words })
    }
}

impl Geometry<'_> {
    fn origin(&self, tile: usize) -> [i32; 2] {
        let [across, down] = tile_counts(self.extent.size);
        [tile % across, tile / across % down].map(|index| (index * TILE) as i32)
    }
}

impl Pixels {
    fn load(&mut self, geometry: &Geometry, parts: &[(Role, Part)]) {
        let (level, count) = (geometry.extent.level, geometry.extent.samples * BLOCKS);
        self.colors.resize_with(self.colors.len().max(geometry.formats.len()), ColorTile::default);
        for blocks in [&mut self.depth, &mut self.stencil] {
            blocks.resize(blocks.len().max(count), Lanes::default());
        }
        for (index, (role, part)) in parts.iter().enumerate() {
            let mut load = |view: &View| match *role {
                Role::Color(_, clear) => self.colors[index].load(level, view, clear.map(splat)),
                Role::Depth => view.load_words(level, &mut self.depth[..count]),
                Role::Stencil => view.load_words(level, &mut self.stencil[..count]),
            };
            match part {
                Part::Read(view) => load(view),
                Part::Write(window) => load(&window.view()),
            }
        }
    }

    fn store(&mut self, geometry: &Geometry, parts: &mut [(Role, Part)]) {
        let level = geometry.extent.level;
        for (index, (role, part)) in parts.iter_mut().enumerate() {
            let Part::Write(window) = part else { continue };
            match *role {
                Role::Color(format, _) => self.colors[index].store(level, format, window),
                Role::Depth => window.store_words(level, &self.depth),
                Role::Stencil => window.store_words(level, &self.stencil),
            }
        }
    }
}
