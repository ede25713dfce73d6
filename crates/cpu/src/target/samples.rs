//! Colours with several samples to a pixel.
//!
//! Away from edges a pixel's samples are all alike, and are held once. Only a block that an edge has split holds each.

use fearless_simd::Level;
use shadelab_device::Format;

use super::format::words;
use super::window::{
    BLOCKS, BLOCKS_ACROSS, Block, Contents, Layout, Row, Strip, View, Window, decode_strip, encode_strip, fill,
};
use crate::simd::*;

pub const MAX_SAMPLES: usize = 8;

/// The samples of a stored tile's split blocks. The plane itself has their means.
#[derive(Clone, Default)]
pub struct Splits {
    blocks: Vec<u16>,
    /// Each word of a strip of samples, strip after strip. A block's samples are side by side.
    rows: Vec<Row>,
}

/// A tile's colours while it is drawn to.
#[derive(Default)]
pub struct ColorTile {
    /// The blocks of each sample in turn. The first sample of a block that is not split stands for all.
    pub blocks: Vec<Block>,
    pub is_split: Vec<bool>,
}

impl ColorTile {
    pub fn load(&mut self, level: Level, view: &View, clear: Option<Block>) {
        let Layout { format, samples } = view.layout;
        self.blocks.resize(self.blocks.len().max(samples * BLOCKS), Block::default());
        self.is_split.clear();
        self.is_split.resize(BLOCKS, false);
        match clear {
            Some(block) => return fill(level, &mut self.blocks[..BLOCKS], block),
            None => view.load(level, &mut self.blocks[..BLOCKS]),
        }
        let splits = &view.state.splits;
        if view.state.contents != Contents::Stored || splits.blocks.is_empty() {
            return;
        }
        let mut decoded = [Block::default(); BLOCKS_ACROSS];
        for (blocks, rows) in splits.blocks.chunks(BLOCKS_ACROSS / samples).zip(splits.rows.chunks(words(format))) {
            decode_strip(level, rows, format, &mut decoded);
            for (&block, own) in blocks.iter().zip(decoded.chunks(samples)) {
                self.is_split[usize::from(block)] = true;
                let places = self.blocks[usize::from(block)..].iter_mut().step_by(BLOCKS);
                places.zip(own).for_each(|(place, sample)| *place = *sample);
            }
        }
    }

    #[inline(always)]
    pub fn split(&mut self, block: usize, samples: usize) {
        if !std::mem::replace(&mut self.is_split[block], true) {
            let color = self.blocks[block];
            for sample in 1..samples {
                self.blocks[sample * BLOCKS + block] = color;
            }
        }
    }

    /// It was drawn in the format `from`, and is spoilt.
    pub fn store(&mut self, level: Level, from: Format, window: &mut Window) {
        if window.layout.samples > 1 {
            self.resolve(level, from, window.layout, &mut window.state.splits);
        }
        window.store(level, from, &mut self.blocks[..BLOCKS]);
    }

    /// Puts the split blocks by, and leaves the mean of each in its first sample.
    fn resolve(&mut self, level: Level, from: Format, Layout { format, samples }: Layout, splits: &mut Splits) {
        splits.blocks.clear();
        splits.blocks.extend((0..BLOCKS as u16).filter(|&block| self.is_split[usize::from(block)]));
        splits.rows.clear();
        let (mut strip, mut gathered) = (Strip::default(), [Block::default(); BLOCKS_ACROSS]);
        for blocks in splits.blocks.chunks(BLOCKS_ACROSS / samples) {
            with_simd!(level, _simd => {
                for (&block, own) in blocks.iter().zip(gathered.chunks_mut(samples)) {
                    for (sample, own) in own.iter_mut().enumerate() {
                        *own = self.blocks[sample * BLOCKS + usize::from(block)];
                    }
                }
            });
            encode_strip(level, &mut gathered, [from, format], &mut strip);
            splits.rows.extend_from_slice(&strip[..words(format)]);
            decode_strip(level, &strip, format, &mut gathered);
            with_simd!(level, simd => {
                for (&block, own) in blocks.iter().zip(gathered.chunks_mut(samples)) {
                    self.blocks[usize::from(block)] = mean(simd, own);
                }
            });
        }
    }
}

/// By halves, so that the mean of equal samples is exact.
#[inline(always)]
fn mean<S: Simd>(simd: S, mut samples: &mut [Block]) -> Block {
    while samples.len() > 1 {
        let (first, second) = samples.split_at_mut(samples.len() / 2);
        for (first, second) in first.as_flattened_mut().iter_mut().zip(second.as_flattened()) {
            *first = Lanes::of::<S>((first.floats(simd) + second.floats(simd)) * 0.5);
        }
        samples = first;
    }
    samples[0]
}
