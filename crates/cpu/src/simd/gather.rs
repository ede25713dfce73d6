//! Loads in which each lane, or each quad, has a place of its own.

#![allow(unsafe_code, reason = "unchecked vector loads")]

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;
use std::ptr::read_volatile;

use fearless_simd::{u32x4, u32x8, u64x4};

use super::*;

/// For each set of quads, and each lane: where that lane is once those quads are moved together.
static PACKED_LANES: [Lanes; 1 << QUADS] = {
    let (mut table, mut at) = ([Lanes([0; LANES]); 1 << QUADS], 0);
    while at < LANES << QUADS {
        let (quads, lane) = (at / LANES, at % LANES);
        table[quads].0[lane] = (quads & ((1 << (lane / QUAD)) - 1)).count_ones() * QUAD as u32 + (lane % QUAD) as u32;
        at += 1;
    }
    table
};

#[cfg(target_arch = "x86_64")]
impl From<Lanes> for __m512i {
    #[inline(always)]
    fn from(lanes: Lanes) -> Self {
        // SAFETY: both are 64 bytes of plain bits.
        unsafe { std::mem::transmute::<Lanes, Self>(lanes) }
    }
}

#[cfg(target_arch = "x86_64")]
impl From<__m512i> for Lanes {
    #[inline(always)]
    fn from(register: __m512i) -> Self {
        // SAFETY: both are 64 bytes of plain bits.
        unsafe { std::mem::transmute::<__m512i, Self>(register) }
    }
}

/// The lane of each table that the low four bits of each index name.
#[inline(always)]
pub fn pick<S: Simd, const N: usize>(tables: [&Lanes; N], indices: U<S>) -> [U<S>; N] {
    let (simd, mut picked) = (indices.simd, [indices; N]);
    match const { native_lanes::<S>() } {
        #[cfg(target_arch = "x86_64")]
        16 => {
            for (picked, table) in picked.iter_mut().zip(&tables) {
                // SAFETY: the token proves AVX-512.
                let own = unsafe { _mm512_permutexvar_epi32(Lanes::of::<S>(indices).into(), (**table).into()) };
                *picked = Lanes::from(own).words(simd);
            }
        }
        _ if indices.simd_eq(indices[0]).all_true() => {
            for (picked, table) in picked.iter_mut().zip(&tables) {
                *picked = U::splat(simd, table.0[indices[0] as usize % LANES]);
            }
        }
        _ => {
            for (picked, table) in picked.iter_mut().zip(&tables) {
                *picked = pick_each(table, Lanes::of::<S>(indices)).words(simd);
            }
        }
    }
    picked
}

#[inline(never)]
fn pick_each(table: &Lanes, indices: Lanes) -> Lanes {
    Lanes(indices.0.map(|index| table.0[index as usize % LANES]))
}

/// Moves the quads at the start of `packed` apart, to those that `quads` has a bit for. The others hold anything.
#[inline(always)]
pub fn spread<S: Simd>(simd: S, packed: &[u32; LANES], quads: u8) -> U<S> {
    let lanes = &PACKED_LANES[usize::from(quads) % (1 << QUADS)];
    if const { native_lanes::<S>() == 16 } {
        return pick([&Lanes(*packed)], lanes.words(simd))[0];
    }
    let (packed, mut own) = (packed.as_chunks::<QUAD>().0, [u32x4::splat(simd, 0); QUADS]);
    for (quad, own) in own.iter_mut().enumerate() {
        *own = u32x4::load_array(simd, packed[lanes.0[quad * QUAD] as usize / QUAD % QUADS]);
    }
    own[0].combine(own[1]).combine(own[2].combine(own[3]))
}

/// The word at each index. An index past the end reads the last.
#[inline(always)]
pub fn gather<S: Simd>(words: &[u32], indices: U<S>) -> U<S> {
    let last = words.len().checked_sub(1).expect("there is a word to load").min(i32::MAX as usize);
    let (simd, mut lanes) = (indices.simd, indices.min(last as u32).to_array());
    #[cfg(target_arch = "x86_64")]
    if const { native_lanes::<S>() == 16 } {
        // SAFETY: the token proves AVX-512, and no index is negative or past the last.
        let loaded = unsafe { _mm512_i32gather_epi32::<4>(Lanes(lanes).into(), words.as_ptr().cast()) };
        return Lanes::from(loaded).words(simd);
    }
    for lane in &mut lanes {
        // SAFETY: no index is past the last.
        *lane = unsafe { *words.get_unchecked(read_volatile(lane) as usize) };
    }
    U::load_array(simd, lanes)
}

impl Lanes {
    /// For lanes that will be loaded one by one, which must wait for the upper half of a 64-byte store to reach the cache.
    #[inline(always)]
    pub fn set_by_halves<S: Simd>(&mut self, vector: U<S>) {
        #[cfg(target_arch = "x86_64")]
        if const { native_lanes::<S>() == 16 } {
            let parts: [__m256i; 2] = bytemuck::cast(vector.to_array());
            let halves: &mut [__m256i; 2] = bytemuck::cast_mut(self);
            // SAFETY: these are references. `volatile` keeps the stores from being joined.
            return unsafe {
                std::ptr::write_volatile(&mut halves[0], parts[0]);
                std::ptr::write_volatile(&mut halves[1], parts[1]);
            };
        }
        *self = Self::of::<S>(vector);
    }
}

/// The greatest index that [`load_quads`] takes with this offset.
#[inline(always)]
pub fn last_index(words: &[u32], offset: usize) -> u32 {
    u32::try_from(words.len().checked_sub(offset + 4).expect("there are four words to load")).unwrap_or(u32::MAX)
}

/// For each offset, the last of which is the greatest: the four words that lie so far past each index. Those of a quad's
/// first lane fill that quad of the first vector, and so on.
#[inline(always)]
pub fn load_quads<S: Simd, const N: usize>(
    simd: S,
    words: &[u32],
    indices: &Lanes,
    offsets: [usize; N],
) -> [[U<S>; 4]; N] {
    let greatest = u32x8::from_slice(simd, &indices.0[..8]).max(u32x8::from_slice(simd, &indices.0[8..]));
    assert!(greatest.simd_le(last_index(words, offsets[N - 1])).all_true(), "the indices are in range");
    let mut loaded = [[U::splat(simd, 0); 4]; N];
    macro_rules! lane {
        ($lane:literal) => {
            let mut quads = [[u32x4::splat(simd, 0); QUADS]; N];
            for quad in 0..QUADS {
                // SAFETY: this is a reference. `volatile` keeps the index from being picked out of a register, which is slower.
                let index = unsafe { read_volatile(&indices.0[quad * QUAD + $lane]) } as usize;
                for (quads, &offset) in quads.iter_mut().zip(&offsets) {
                    // SAFETY: the assertion puts four words at this index and any offset up to the last.
                    let four = unsafe { words.as_ptr().add(offset.min(offsets[N - 1])).add(index).cast::<[u32; 4]>().read() };
                    quads[quad] = u32x4::load_array(simd, four);
                }
            }
            for (loaded, quads) in loaded.iter_mut().zip(&quads) {
                loaded[$lane] = quads[0].combine(quads[1]).combine(quads[2].combine(quads[3]));
            }
        };
    }
    lane!(0);
    lane!(1);
    lane!(2);
    lane!(3);
    loaded
}

/// The four words from each index on, as one vector for each word. An index past the end reads the last four.
#[inline(always)]
pub fn load_fours<S: Simd>(words: &[u32], indices: U<S>) -> [U<S>; 4] {
    let mut stored = Lanes::default();
    stored.set_by_halves(indices.min(last_index(words, 0)));
    transpose_quads(load_quads(indices.simd, words, &stored, [0])[0])
}

/// The first four words of four rows, as the lanes of a block.
#[inline(always)]
pub fn load_block<S: Simd>(simd: S, words: &[u32], pitch: usize, is_flipped: bool) -> Lanes {
    assert!(pitch.checked_mul(3).and_then(|last| words.get(last..)).is_some_and(|rest| rest.len() >= 4));
    let mut rows = [u32x4::splat(simd, 0); 4];
    for (y, row) in rows.iter_mut().enumerate() {
        let first = if is_flipped { 3 - y } else { y } * pitch;
        // SAFETY: the assertion puts four words in the last row.
        *row = u32x4::load_array(simd, unsafe { words.as_ptr().add(first).cast::<[u32; 4]>().read() });
    }
    let (upper, lower): (u64x4<S>, u64x4<S>) = (rows[0].combine(rows[1]).bitcast(), rows[2].combine(rows[3]).bitcast());
    let (left, right) = upper.deinterleave(lower);
    Lanes::of::<S>(left.combine(right))
}

/// Asks for the cache line of an item, which need not be there.
#[inline(always)]
pub fn prefetch<T>(_items: &[T], _index: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has this hint, and it reads nothing.
    unsafe {
        _mm_prefetch::<_MM_HINT_T0>(_items.as_ptr().wrapping_add(_index).cast());
    }
}

/// In each quad, lane `i` of vector `j` becomes lane `j` of vector `i`.
#[inline(always)]
pub fn transpose_quads<S: Simd>([a, b, c, d]: [U<S>; 4]) -> [U<S>; 4] {
    let (simd, rows) = (a.simd, [Lanes::of::<S>(a), Lanes::of::<S>(b), Lanes::of::<S>(c), Lanes::of::<S>(d)]);
    #[cfg(target_arch = "x86_64")]
    macro_rules! transposed {
        ($rows:expr, $low:ident, $high:ident, $low_pairs:ident, $high_pairs:ident) => {{
            let [a, b, c, d] = $rows;
            let ([first, second], [third, fourth]) = ([$low(a, b), $low(c, d)], [$high(a, b), $high(c, d)]);
            [
                $low_pairs(first, second),
                $high_pairs(first, second),
                $low_pairs(third, fourth),
                $high_pairs(third, fourth),
            ]
        }};
    }
    let [a, b, c, d]: [Lanes; 4] = match const { native_lanes::<S>() } {
        // SAFETY: the token proves AVX-512.
        #[cfg(target_arch = "x86_64")]
        16 => unsafe {
            let [a, b, c, d] = transposed!(
                [rows[0].into(), rows[1].into(), rows[2].into(), rows[3].into()],
                _mm512_unpacklo_epi32,
                _mm512_unpackhi_epi32,
                _mm512_unpacklo_epi64,
                _mm512_unpackhi_epi64
            );
            [a.into(), b.into(), c.into(), d.into()]
        },
        // SAFETY: the token proves AVX2.
        #[cfg(target_arch = "x86_64")]
        8 => unsafe {
            let mut halves: [[__m256i; 2]; 4] = bytemuck::cast(rows);
            let [a, b, c, d] = &mut halves;
            for ((a, b), (c, d)) in a.iter_mut().zip(b).zip(c.iter_mut().zip(d)) {
                [*a, *b, *c, *d] = transposed!(
                    [*a, *b, *c, *d],
                    _mm256_unpacklo_epi32,
                    _mm256_unpackhi_epi32,
                    _mm256_unpacklo_epi64,
                    _mm256_unpackhi_epi64
                );
            }
            bytemuck::cast(halves)
        },
        _ => transpose_each_quad(simd, rows),
    };
    [a.words(simd), b.words(simd), c.words(simd), d.words(simd)]
}

#[inline]
fn transpose_each_quad<S: Simd>(simd: S, rows: [Lanes; 4]) -> [Lanes; 4] {
    let mut quads: [[[u32; QUAD]; QUADS]; 4] = bytemuck::cast(rows);
    for quad in 0..QUADS {
        let own = interleave_four(quads.each_ref().map(|row| u32x4::load_array(simd, row[quad])));
        quads.iter_mut().zip(&own).for_each(|(row, own)| row[quad] = own.to_array());
    }
    bytemuck::cast(quads)
}

/// The first lane of each, then the second of each, and so on.
#[inline(always)]
pub fn interleave_four<S: Simd, V: SimdBase<S>>([a, b, c, d]: [V; 4]) -> [V; 4] {
    let ((low_even, high_even), (low_odd, high_odd)) = (a.interleave(c), b.interleave(d));
    let ((first, second), (third, fourth)) = (low_even.interleave(low_odd), high_even.interleave(high_odd));
    [first, second, third, fourth]
}
