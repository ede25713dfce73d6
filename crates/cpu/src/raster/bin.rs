//! Culls primitives, and lists for each tile the triangles that may touch it.

use std::ops::Range;

use rayon::prelude::*;
use shadelab_device::{Cull, Rect, Statistics};

use super::clip::{Clipper, Corner, Projected, Visibility};
use super::{Extent, PreparedDraw, SUBPIXELS};
use crate::primitives::Primitives;
use crate::target::plane::tile_counts;
use crate::target::window::TILE;

/// How many triangles, of one draw or of many, one thread takes at a time.
const RUN: usize = 4096;

/// A triangle that is clockwise on the target and covers at least the box of a pixel's centre.
#[derive(Clone, Copy)]
pub struct Triangle {
    pub corners: [Corner; 3],
    /// Where each vertex's words start: in its batch's, or if it was cut in its [`Bins::cut_words`].
    pub words: [u32; 3],
    pub is_cut: bool,
    pub is_front: bool,
    /// It stands for a thin line between its first two corners.
    pub is_line: bool,
    /// Its edges alone would let it cover pixels outside its bounds.
    pub is_confined: bool,
    /// It is no larger than a tile.
    pub is_small: bool,
    pub batch: u32,
    pub layer: u16,
    pub primitive: u32,
    /// The first and last pixel on each axis.
    pub bounds: [[u16; 2]; 2],
}

/// A run of triangles.
#[derive(Default)]
pub struct Bins {
    pub cut_words: Vec<f32>,
    triangles: Vec<Triangle>,
    /// The triangles' numbers, tile by tile; and where each tile's start.
    sorted: Vec<u32>,
    starts: Vec<u32>,
}

/// Some primitives of each of some batches.
type Run = Vec<(usize, Range<usize>)>;

pub(super) fn bin(draws: &[PreparedDraw], batches: &[Primitives], corners: &[Projected], extent: Extent) -> Vec<Bins> {
    let (mut runs, mut room): (Vec<Run>, _) = (Vec::new(), 0);
    for (batch, primitives) in batches.iter().enumerate() {
        let mut rest = 0..primitives.count();
        while !rest.is_empty() {
            if room == 0 {
                runs.push(Vec::new());
                room = RUN;
            }
            let taken = rest.len().min(room);
            runs.last_mut().into_iter().for_each(|run| run.push((batch, rest.start..rest.start + taken)));
            (rest.start, room) = (rest.start + taken, room - taken);
        }
    }
    let bin_run = |run: Run| {
        let count = run.iter().map(|(_, range)| range.len()).sum();
        let mut bins = Bins { triangles: Vec::with_capacity(count), ..Bins::default() };
        for (batch, range) in run {
            let mut binner = Binner::new(&mut bins, &draws[batches[batch].draw], extent);
            binner.add_batch(&batches[batch], batch as u32, range, &corners[batch]);
        }
        bins.sort(extent);
        bins
    };
    runs.into_par_iter().map(bin_run).collect()
}

/// Adds one draw's primitives to a run.
pub(super) struct Binner<'a> {
    bins: &'a mut Bins,
    prepared: &'a PreparedDraw<'a>,
    pub extent: Extent,
    /// On each axis, the first and last pixel that may be drawn.
    limits: [[i32; 2]; 2],
    /// Whether those are the target's own.
    is_unlimited: bool,
    pub counts: Statistics,
}

impl<'a> Binner<'a> {
    fn new(bins: &'a mut Bins, prepared: &'a PreparedDraw<'a>, extent: Extent) -> Self {
        let whole = extent.size.map(|side| [0, side as i32 - 1]);
        let narrow = |limits: [[i32; 2]; 2], rect: Rect| {
            [0, 1].map(|axis| {
                let ends = [rect.origin[axis], rect.origin[axis].saturating_add(rect.size[axis])];
                let [start, end] = ends.map(|at| at.min(extent.size[axis]) as i32);
                [limits[axis][0].max(start), limits[axis][1].min(end - 1)]
            })
        };
        let limits = [prepared.draw.viewport, prepared.draw.scissor].into_iter().flatten().fold(whole, narrow);
        Self { bins, prepared, extent, limits, is_unlimited: limits == whole, counts: Statistics::default() }
    }

    fn add_batch(&mut self, primitives: &Primitives, batch: u32, range: Range<usize>, projected: &Projected) {
        let (clipper, vertices) = (Clipper::new(self.prepared, self.extent), &primitives.vertices);
        let (size, places) = primitives.corners();
        let (Projected { corners, outside }, stride) = (projected, vertices.stride);
        self.counts.primitives = range.len() as u64;
        for (own, number) in
            primitives.indices[range.start * primitives.size..].chunks_exact(primitives.size).zip(range)
        {
            let indices @ [a, b, c] = [own[places[0]] as usize, own[places[1]] as usize, own[places[2]] as usize];
            let layer = self.prepared.program.layer.map_or(0, |word| vertices.get(indices[0])[word].to_bits());
            // Made anew for each use, so that the usual one stays in registers.
            macro_rules! whole {
                () => {
                    Triangle {
                        corners: [corners[a], corners[b], corners[c]],
                        words: [(a * stride) as u32, (b * stride) as u32, (c * stride) as u32],
                        is_cut: false,
                        is_front: true,
                        is_line: false,
                        is_confined: false,
                        is_small: false,
                        batch,
                        layer: if layer < self.extent.layers { layer as u16 } else { 0 },
                        primitive: primitives.id(number),
                        bounds: [[0; 2]; 2],
                    }
                };
            }
            match clipper.visibility([outside[a], outside[b], outside[c]]) {
                Visibility::Invalid => self.counts.invalid += 1,
                Visibility::Hidden => self.counts.clipped += 1,
                Visibility::Whole if size == 3 => self.add_triangle(whole!()),
                Visibility::Whole if size == 2 => self.add_line(whole!()),
                Visibility::Whole => self.add_point(whole!()),
                Visibility::Partial(planes) => {
                    let polygon = clipper.cut(&indices.map(|index| vertices.get(index))[..size], planes);
                    self.add_polygon(whole!(), size, &clipper, polygon);
                }
            }
        }
        self.prepared.count(self.counts);
    }

    /// Adds what clipping has left of a primitive with `size` vertices. It counts as its first piece does.
    #[inline(never)]
    fn add_polygon(&mut self, whole: Triangle, size: usize, clipper: &Clipper, polygon: Vec<f32>) {
        let (stride, added) = (self.prepared.program.words.len(), self.bins.triangles.len());
        let (before, mut first_counts) = (self.counts, None);
        let projected = clipper.project(&polygon).corners;
        for last in size - 1..projected.len() {
            let fan = [0, (last - 1).max(1), last];
            let corners = fan.map(|vertex| projected[vertex]);
            let words = fan.map(|vertex| (self.bins.cut_words.len() + vertex * stride) as u32);
            let piece = Triangle { corners, words, is_cut: true, ..whole };
            if size == 2 {
                self.add_line(piece)
            } else {
                self.add_triangle(piece)
            }
            first_counts.get_or_insert(self.counts);
        }
        self.counts = first_counts.unwrap_or(Statistics { clipped: before.clipped + 1, ..before });
        if self.bins.triangles.len() > added {
            self.counts = before;
            self.bins.cut_words.extend(polygon);
        }
    }

    /// How far a sample may be from its pixel's centre.
    pub fn margin(&self) -> i32 {
        if self.extent.samples > 1 { SUBPIXELS * 7 / 16 } else { 0 }
    }

    #[inline(always)]
    fn add_triangle(&mut self, mut triangle: Triangle) {
        let area = triangle.area();
        triangle.is_front = (area > 0) == self.prepared.draw.clockwise_is_front;
        if area == 0 {
            self.counts.degenerate += 1;
        } else if self.prepared.state.cull == if triangle.is_front { Cull::Front } else { Cull::Back } {
            self.counts.culled += 1;
        } else {
            if area < 0 {
                // The first vertex stays first, since flat values come from it.
                let ([a, b, c], [first, second, third]) = (triangle.corners, triangle.words);
                (triangle.corners, triangle.words) = ([a, c, b], [first, third, second]);
            }
            self.place(triangle, triangle.reach(self.margin()));
        }
    }

    #[inline(always)]
    pub fn place(&mut self, mut triangle: Triangle, reach: [[i32; 2]; 2]) {
        let ([[left, right], [top, bottom]], [[low_x, high_x], [low_y, high_y]]) = (reach, self.limits);
        let bounds @ [[first_x, last_x], [first_y, last_y]] =
            [[left.max(low_x), right.min(high_x)], [top.max(low_y), bottom.min(high_y)]];
        if first_x > last_x {
            return self.counts.clipped += u64::from(right < low_x || left > high_x || low_x > high_x);
        } else if first_y > last_y {
            return self.counts.clipped += u64::from(bottom < low_y || top > high_y || low_y > high_y);
        }
        triangle.bounds = [[first_x as u16, last_x as u16], [first_y as u16, last_y as u16]];
        triangle.is_confined = triangle.is_line || (!self.is_unlimited && bounds != reach);
        triangle.is_small = !triangle.is_line && (right - left).max(bottom - top) < TILE as i32;
        self.bins.triangles.push(triangle);
    }
}

impl Bins {
    /// The numbers of a tile's triangles, in order.
    pub fn in_tile(&self, tile: usize) -> &[u32] {
        &self.sorted[self.starts[tile] as usize..self.starts[tile + 1] as usize]
    }

    pub fn triangle(&self, number: u32) -> &Triangle {
        &self.triangles[number as usize]
    }

    /// A counting sort, which keeps each tile's triangles in order.
    fn sort(&mut self, extent: Extent) {
        let counts = tile_counts(extent.size);
        self.starts = vec![0; extent.tiles() + 1];
        self.triangles.iter().for_each(|triangle| triangle.each_tile(counts, |tile| self.starts[tile] += 1));
        (1..self.starts.len()).for_each(|tile| self.starts[tile] += self.starts[tile - 1]);
        self.sorted = vec![0; self.starts[extent.tiles()] as usize];
        for (number, triangle) in self.triangles.iter().enumerate().rev() {
            triangle.each_tile(counts, |tile| {
                self.starts[tile] -= 1;
                self.sorted[self.starts[tile] as usize] = number as u32;
            });
        }
    }
}

impl Triangle {
    /// Visits the tiles that its bounds touch, in a target with so many across and down.
    #[inline(always)]
    fn each_tile(&self, [across, down]: [usize; 2], mut visit: impl FnMut(usize)) {
        let ([[left, right], [top, bottom]], first_row) = (self.bounds, usize::from(self.layer) * down);
        for row in usize::from(top) / TILE..usize::from(bottom) / TILE + 1 {
            for column in usize::from(left) / TILE..usize::from(right) / TILE + 1 {
                visit((first_row + row) * across + column);
            }
        }
    }

    /// On each axis, the first and last pixel whose centre is within a margin of its corners.
    #[inline(always)]
    pub fn reach(&self, margin: i32) -> [[i32; 2]; 2] {
        let along = |a: i32, b: i32, c: i32| {
            let (low, high) = (a.min(b).min(c) - SUBPIXELS / 2, a.max(b).max(c) - SUBPIXELS / 2);
            [(low - margin + SUBPIXELS - 1) >> SUBPIXELS.ilog2(), (high + margin) >> SUBPIXELS.ilog2()]
        };
        let [a, b, c] = &self.corners;
        [along(a.at[0], b.at[0], c.at[0]), along(a.at[1], b.at[1], c.at[1])]
    }

    /// Twice the area in square subpixels; positive if clockwise, since y runs down.
    #[inline(always)]
    pub fn area(&self) -> i64 {
        let side = |corner: usize, axis: usize| i64::from(self.corners[corner].at[axis] - self.corners[0].at[axis]);
        side(1, 0) * side(2, 1) - side(2, 0) * side(1, 1)
    }
}
