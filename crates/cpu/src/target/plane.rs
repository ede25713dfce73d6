//! The memory of one mip level of a target, with what each of its tiles holds.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::Level;
use rayon::prelude::*;

use super::window::{BLOCKS, Block, Contents, Layout, TILE, Texel, TileState, View, Window, locate};
use crate::memory::Memory;

#[derive(Clone)]
pub struct Plane {
    pub layout: Layout,
    pub size: [u32; 2],
    /// The rows of each layer in turn. Samplers share it; a write while one does takes a copy.
    pub memory: Arc<Memory>,
    /// Row by row, for each layer in turn.
    tiles: Vec<TileState>,
}

/// How many tiles go across and down.
pub fn tile_counts(size: [u32; 2]) -> [usize; 2] {
    size.map(|side| (side as usize).div_ceil(TILE))
}

impl Plane {
    pub fn new(layout: Layout, size: [u32; 2], layers: u32) -> Self {
        // A sampler loads four words at a time, from any texel on and from the row under it.
        let words = size[0] as usize * layout.lines() * (size[1] as usize * layers as usize + 1) + 3;
        let empty = TileState { contents: Contents::Filled([0; 4]), splits: Default::default() };
        let tiles = vec![empty; tile_counts(size).iter().product::<usize>() * layers as usize];
        Self { layout, size, memory: Arc::new(Memory::new(words)), tiles }
    }

    /// The numbers of the tiles of some layers.
    pub fn tiles_of(&self, layers: Range<u32>) -> Range<usize> {
        let each: usize = tile_counts(self.size).iter().product();
        layers.start as usize * each..layers.end as usize * each
    }

    pub fn clear(&mut self, layers: Range<u32>, texel: Texel) {
        let tiles = self.tiles_of(layers);
        self.tiles[tiles].iter_mut().for_each(|state| state.contents.clear(texel));
    }

    pub fn view(&self, tile: usize) -> View<'_> {
        let ([across, down], [width, height]) = (tile_counts(self.size), self.size.map(|side| side as usize));
        let (left, top, layer) = (tile % across * TILE, tile / across % down * TILE, tile / across / down);
        let (state, lines) = (&self.tiles[tile], self.layout.lines());
        let rows = if state.contents == Contents::Stored { TILE.min(height - top) } else { 0 };
        let band = &self.memory[(layer * height + top) * lines * width..][..rows * lines * width];
        let lines = band.chunks(width).map(|line| &line[left..width.min(left + TILE)]).collect();
        View { layout: self.layout, state, lines }
    }

    /// A window on each of some tiles, whose numbers must rise.
    pub fn windows(&mut self, tiles: impl IntoIterator<Item = usize>) -> impl Iterator<Item = Window<'_>> + Send {
        let (layout, across) = (self.layout, tile_counts(self.size)[0]);
        let [width, height] = self.size.map(|side| side as usize);
        let mut wanted = vec![false; self.tiles.len()];
        tiles.into_iter().for_each(|tile| wanted[tile] = true);
        let row = width * layout.lines();
        let layers = Arc::make_mut(&mut self.memory).chunks_exact_mut(row * height);
        let bands = layers.flat_map(move |layer| layer.chunks_mut(row * TILE)).zip(self.tiles.chunks_mut(across));
        bands.enumerate().flat_map(move |(index, (band, states))| {
            let (wanted, count) = (&wanted[index * across..][..across], band.len() / width);
            let open = |(state, &is_wanted): (_, &bool)| {
                is_wanted.then(|| Window { layout, state, lines: Vec::with_capacity(count) })
            };
            let mut windows: Vec<_> = states.iter_mut().zip(wanted).map(open).collect();
            for line in band.chunks_mut(width).take(if wanted.contains(&true) { count } else { 0 }) {
                for (part, window) in line.chunks_mut(TILE).zip(&mut windows) {
                    if let Some(window) = window {
                        window.lines.push(part);
                    }
                }
            }
            windows.into_iter().flatten()
        })
    }

    /// Makes memory say what every tile holds.
    pub fn settle(&mut self) {
        let is_cleared = |&tile: &usize| matches!(self.tiles[tile].contents, Contents::Cleared(_));
        let cleared: Vec<_> = (0..self.tiles.len()).filter(is_cleared).collect();
        if !cleared.is_empty() {
            self.windows(cleared).par_bridge().for_each(|mut window| window.settle());
        }
    }

    /// Fills some layers from as many of another plane's.
    pub fn copy(&mut self, level: Level, layers: Range<u32>, from: &Self, first_layer: u32) {
        assert!(self.size == from.size && self.layout.samples == 1, "a copy goes to one sample of the same size");
        let sources = from.tiles_of(first_layer..first_layer).start..;
        let pairs = self.windows(self.tiles_of(layers)).zip(sources).par_bridge();
        pairs.for_each(|(mut window, tile)| window.copy(level, &from.view(tile)));
    }

    /// Of a depth, the first sample of each pixel.
    pub fn read(&self, level: Level, layer: u32) -> Vec<[f32; 4]> {
        let (width, across) = (self.size[0] as usize, tile_counts(self.size)[0]);
        let (first, mut pixels) = (self.tiles_of(layer..layer).start, vec![[0.0; 4]; width * self.size[1] as usize]);
        pixels.par_chunks_mut(width * TILE).enumerate().for_each(|(index, band)| {
            let mut blocks = vec![Block::default(); BLOCKS];
            for column in 0..across {
                self.view(first + index * across + column).load(level, &mut blocks);
                for (y, row) in band.chunks_mut(width).enumerate() {
                    for (x, pixel) in row[column * TILE..].iter_mut().take(TILE).enumerate() {
                        let (block, lane) = locate(x, y);
                        *pixel = [0, 1, 2, 3].map(|channel| f32::from_bits(blocks[block][channel].0[lane]));
                    }
                }
            }
        });
        pixels
    }

    pub fn write(&mut self, level: Level, layer: u32, pixels: &[[f32; 4]]) {
        let (width, across, format) = (self.size[0] as usize, tile_counts(self.size)[0], self.layout.format);
        self.windows(self.tiles_of(layer..layer + 1)).enumerate().par_bridge().for_each(|(tile, mut window)| {
            let mut blocks = vec![Block::default(); BLOCKS];
            for (y, row) in pixels.chunks(width).skip(tile / across * TILE).take(TILE).enumerate() {
                for (x, pixel) in row[tile % across * TILE..].iter().take(TILE).enumerate() {
                    let (block, lane) = locate(x, y);
                    (0..4).for_each(|channel| blocks[block][channel].0[lane] = pixel[channel].to_bits());
                }
            }
            window.store(level, format, &mut blocks);
        });
    }
}
