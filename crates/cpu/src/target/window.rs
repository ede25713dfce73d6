//! One tile of a plane, and its way to and from the blocks that are drawn to.

use fearless_simd::{Level, u64x8};
use shadelab_device::Format;

use super::format::{decode, encode, words};
use super::samples::Splits;
use crate::simd::*;

/// The side of a tile, and of a block, in pixels.
pub const TILE: usize = 64;
pub const BLOCK: usize = 4;
/// Blocks in a row of a tile, and in all of it.
pub const BLOCKS_ACROSS: usize = TILE / BLOCK;
pub const BLOCKS: usize = BLOCKS_ACROSS * BLOCKS_ACROSS;

/// Where each lane of a block lies in it. Its quads run down its left half, then down its right.
pub const LANE_X: [i32; LANES] = [0, 1, 0, 1, 0, 1, 0, 1, 2, 3, 2, 3, 2, 3, 2, 3];
pub const LANE_Y: [i32; LANES] = [0, 0, 1, 1, 2, 2, 3, 3, 0, 0, 1, 1, 2, 2, 3, 3];

/// The red, green, blue and alpha of a block.
pub type Block = [Lanes; 4];
/// The words of a pixel.
pub type Texel = [u32; 4];

/// One word of a row of blocks, and each word of one.
pub type Row = [Lanes; BLOCKS_ACROSS];
pub type Strip = [Row; 4];

#[derive(Clone, Copy, PartialEq)]
pub enum Contents {
    Stored,
    /// Every sample is this, though memory does not say so yet.
    Cleared(Texel),
    /// And memory says so.
    Filled(Texel),
}

impl Contents {
    pub fn clear(&mut self, texel: Texel) {
        if *self != Self::Filled(texel) {
            *self = Self::Cleared(texel);
        }
    }

    pub fn uniform(self) -> Option<Texel> {
        if let Self::Cleared(texel) | Self::Filled(texel) = self { Some(texel) } else { None }
    }
}

#[derive(Clone)]
pub struct TileState {
    pub contents: Contents,
    /// They count only while it is stored.
    pub splits: Splits,
}

/// How a row of pixels is stored: as a line for each word of a colour, which is the mean of its samples, or as a line for
/// each sample of a depth.
#[derive(Clone, Copy)]
pub struct Layout {
    pub format: Format,
    pub samples: usize,
}

impl Layout {
    pub fn lines(self) -> usize {
        if self.format == Format::Depth { self.samples } else { words(self.format) }
    }
}

/// A tile to read.
pub struct View<'a> {
    pub layout: Layout,
    pub state: &'a TileState,
    /// Its part of each line, if it is stored.
    pub lines: Vec<&'a [u32]>,
}

/// A tile to write.
pub struct Window<'a> {
    pub layout: Layout,
    pub state: &'a mut TileState,
    pub lines: Vec<&'a mut [u32]>,
}

pub fn splat(color: [f32; 4]) -> Block {
    color.map(|channel| Lanes::splat(channel.to_bits()))
}

/// The block and lane of a pixel of a tile.
pub fn locate(x: usize, y: usize) -> (usize, usize) {
    (y / BLOCK * BLOCKS_ACROSS + x / BLOCK, x % BLOCK / 2 * 8 + y % BLOCK * 2 + x % 2)
}

/// A colour that is drawn in one format, as the other stores it.
pub fn texel(level: Level, color: [f32; 4], formats: [Format; 2]) -> Texel {
    let mut strip = Strip::default();
    encode_strip(level, &mut [splat(color); BLOCKS_ACROSS], formats, &mut strip);
    strip.map(|word| word[0].0[0])
}

#[inline(never)]
pub fn encode_strip(level: Level, blocks: &mut [Block; BLOCKS_ACROSS], formats: [Format; 2], strip: &mut Strip) {
    with_simd!(level, simd => encode(simd, blocks, formats, strip))
}

#[inline(never)]
pub fn decode_strip(level: Level, rows: &[Row], format: Format, blocks: &mut [Block; BLOCKS_ACROSS]) {
    with_simd!(level, simd => decode(simd, rows, format, blocks))
}

/// With the widest stores that there are.
#[inline(never)]
pub fn fill<T: Copy>(level: Level, blocks: &mut [T], value: T) {
    with_simd!(level, _simd => blocks.fill(value))
}

/// Fills a row of blocks from every `step`th line, of which there are four unless the target ends.
#[inline(never)]
fn read_lines(level: Level, lines: &[&[u32]], step: usize, row: &mut Row) {
    with_simd!(level, simd => {
        for (part, blocks) in row.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
            let mut rows = [u64x8::splat(simd, 0); BLOCK];
            for (y, row) in rows.iter_mut().enumerate() {
                let rest = lines.get(y * step).and_then(|line| line.get(part * LANES..)).unwrap_or_default();
                *row = U::load_array(simd, if let Some(words) = rest.first_chunk() { *words } else { padded(rest) }).bitcast();
            }
            for (block, pairs) in blocks.iter_mut().zip(&interleave_four(rows)) {
                *block = Lanes(pairs.bitcast::<U<_>>().to_array());
            }
        }
    })
}

#[cold]
fn padded(words: &[u32]) -> [u32; LANES] {
    std::array::from_fn(|lane| words.get(lane).copied().unwrap_or(0))
}

#[inline(never)]
fn write_lines(level: Level, row: &Row, step: usize, lines: &mut [&mut [u32]]) {
    with_simd!(level, simd => {
        for (part, [a, b, c, d]) in row.as_chunks::<BLOCK>().0.iter().enumerate() {
            let (even, odd) = a.words(simd).bitcast::<u64x8<_>>().deinterleave(b.words(simd).bitcast::<u64x8<_>>());
            let later = c.words(simd).bitcast::<u64x8<_>>().deinterleave(d.words(simd).bitcast::<u64x8<_>>());
            let ((first, third), (second, fourth)) = (even.deinterleave(later.0), odd.deinterleave(later.1));
            for (y, pairs) in [first, second, third, fourth].iter().enumerate() {
                let rest = lines.get_mut(y * step).and_then(|line| line.get_mut(part * LANES..)).unwrap_or_default();
                let words = pairs.bitcast::<U<_>>().to_array();
                match rest.first_chunk_mut() {
                    Some(whole) => *whole = words,
                    None => write_part(words, rest),
                }
            }
        }
    })
}

#[cold]
fn write_part(words: [u32; LANES], rest: &mut [u32]) {
    rest.copy_from_slice(&words[..rest.len()]);
}

impl View<'_> {
    /// The colour of every pixel, if the tile has been cleared.
    fn uniform(&self, level: Level) -> Option<Block> {
        let (texel, mut decoded) = (self.state.contents.uniform()?, [Block::default(); BLOCKS_ACROSS]);
        decode_strip(level, &texel.map(|word| [Lanes::splat(word); BLOCKS_ACROSS]), self.layout.format, &mut decoded);
        Some(decoded[0])
    }

    /// Fills a tile's blocks, as if it had one sample to a pixel.
    pub fn load(&self, level: Level, blocks: &mut [Block]) {
        if let Some(block) = self.uniform(level) {
            return fill(level, blocks, block);
        }
        let mut strip = Strip::default();
        for (index, blocks) in (0..self.lines.len().div_ceil(BLOCK * self.layout.lines())).zip(blocks.as_chunks_mut().0)
        {
            self.load_strip(level, index, &mut strip, blocks);
        }
    }

    fn load_strip(&self, level: Level, index: usize, strip: &mut Strip, blocks: &mut [Block; BLOCKS_ACROSS]) {
        let (format, step) = (self.layout.format, self.layout.lines());
        for (word, row) in strip[..words(format)].iter_mut().enumerate() {
            read_lines(level, &self.lines[index * BLOCK * step + word..], step, row);
        }
        decode_strip(level, strip, format, blocks);
    }

    /// Fills the blocks of each sample in turn, for depth and stencil, which are one word as they stand.
    pub fn load_words(&self, level: Level, blocks: &mut [Lanes]) {
        if let Some([word, ..]) = self.state.contents.uniform() {
            return fill(level, blocks, Lanes::splat(word));
        }
        let (rows, samples) = (blocks.as_chunks_mut().0, self.layout.samples);
        for (index, lines) in self.lines.chunks(BLOCK * samples).enumerate() {
            for sample in 0..samples {
                read_lines(level, &lines[sample..], samples, &mut rows[sample * BLOCKS_ACROSS + index]);
            }
        }
    }
}

impl Window<'_> {
    pub fn view(&self) -> View<'_> {
        let stored = self.lines.iter().take_while(|_| self.state.contents == Contents::Stored);
        View { layout: self.layout, state: self.state, lines: stored.map(|line| &**line).collect() }
    }

    /// Stores a tile's blocks, which were drawn in the format `from`, and spoils them.
    pub fn store(&mut self, level: Level, from: Format, blocks: &mut [Block]) {
        let (mut strip, count) = (Strip::default(), self.lines.len().div_ceil(BLOCK * self.layout.lines()));
        for (index, blocks) in (0..count).zip(blocks.as_chunks_mut().0) {
            self.store_strip(level, from, index, &mut strip, blocks);
        }
    }

    fn store_strip(
        &mut self,
        level: Level,
        from: Format,
        index: usize,
        strip: &mut Strip,
        blocks: &mut [Block; BLOCKS_ACROSS],
    ) {
        let (format, step) = (self.layout.format, self.layout.lines());
        self.state.contents = Contents::Stored;
        encode_strip(level, blocks, [from, format], strip);
        for (word, row) in strip[..step].iter().enumerate() {
            write_lines(level, row, step, &mut self.lines[index * BLOCK * step + word..]);
        }
    }

    pub fn store_words(&mut self, level: Level, blocks: &[Lanes]) {
        self.state.contents = Contents::Stored;
        let (rows, samples) = (blocks.as_chunks().0, self.layout.samples);
        for (index, lines) in self.lines.chunks_mut(BLOCK * samples).enumerate() {
            for sample in 0..samples {
                write_lines(level, &rows[sample * BLOCKS_ACROSS + index], samples, &mut lines[sample..]);
            }
        }
    }

    /// Carries out a clear.
    pub fn settle(&mut self) {
        if let Contents::Cleared(texel) = self.state.contents {
            let words = texel[..words(self.layout.format)].iter().cycle();
            self.lines.iter_mut().zip(words).for_each(|(line, &word)| line.fill(word));
            self.state.contents = Contents::Filled(texel);
        }
    }

    /// Takes the pixels of a tile of the same size, resolved to one sample.
    pub fn copy(&mut self, level: Level, from: &View) {
        let format = self.layout.format;
        match (from.state.contents.uniform(), from.layout.format == format) {
            (Some(own), true) => self.state.contents.clear(own),
            (None, true) => {
                self.state.contents = Contents::Stored;
                let first_samples = from.lines.chunks(from.layout.lines()).flat_map(|row| &row[..words(format)]);
                self.lines.iter_mut().zip(first_samples).for_each(|(line, source)| line.copy_from_slice(source));
            }
            _ if let Some(block) = from.uniform(level) => {
                let color = block.map(|channel| f32::from_bits(channel.0[0]));
                self.state.contents.clear(texel(level, color, [format; 2]));
            }
            _ => {
                let (mut strip, mut blocks) = (Strip::default(), [Block::default(); BLOCKS_ACROSS]);
                for index in 0..self.lines.len().div_ceil(BLOCK * self.layout.lines()) {
                    from.load_strip(level, index, &mut strip, &mut blocks);
                    self.store_strip(level, format, index, &mut strip, &mut blocks);
                }
            }
        }
    }
}
