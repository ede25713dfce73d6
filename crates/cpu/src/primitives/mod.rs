//! The stages before the rasteriser. They turn draws into points, lines and triangles in clip space, and know nothing
//! of targets.
//!
//! Work is cut into tasks whose output has a known bound. As many run at once as fit a budget, so however much a draw
//! amplifies its mesh, it takes little memory. The cuts do not depend on the number of threads.

mod geometry;
mod patches;
mod run;
mod tessellator;
mod vertex;

use std::borrow::Cow;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;
use shadelab_device::{Draw, Mesh};
use shadelab_source::{Code, Diagnostic};

use self::geometry::GeometryJob;
use self::patches::{Patches, Tessellation};
use self::run::PrimitiveJob;
pub use self::run::Vertices;
use crate::Fallible;
use crate::kernel::Job;
use crate::link::{Front, PrimitiveStage};
use crate::stage::StageCode;

/// About how many words the tasks that run at once may put out, and how many a wave holds.
const BUDGET: usize = 8 << 20;
/// About how many words one task puts out, where it can be cut that small.
const TASK: usize = 128 << 10;
/// What the rasteriser needs for a primitive, in words.
const PRIMITIVE_WORDS: usize = 28;
/// The most vertices that tessellation and a geometry program may make of one draw.
const MAX_MADE: u64 = 1 << 30;

/// Some of the primitives of one draw.
pub struct Primitives<'a> {
    pub draw: usize,
    pub vertices: Vertices,
    pub indices: Cow<'a, [u32]>,
    /// How many indices each has.
    pub size: usize,
    /// `SV_PrimitiveID` of each. If there are none, it counts up to `period` over and over.
    ids: Vec<u32>,
    period: usize,
}

impl Primitives<'_> {
    pub fn count(&self) -> usize {
        self.indices.len() / self.size
    }

    pub fn id(&self, primitive: usize) -> u32 {
        let counted = || if primitive < self.period { primitive } else { primitive % self.period } as u32;
        self.ids.get(primitive).copied().unwrap_or_else(counted)
    }

    /// How many vertices of each are drawn, and which. With no geometry program to see them, neighbours are dropped.
    pub fn corners(&self) -> (usize, [usize; 3]) {
        match self.size {
            1 => (1, [0, 0, 0]),
            2 => (2, [0, 1, 1]),
            4 => (2, [1, 2, 2]),
            6 => (3, [0, 2, 4]),
            _ => (3, [0, 1, 2]),
        }
    }

    /// A vertex of a primitive, or its last if it has fewer.
    pub fn vertex(&self, primitive: usize, vertex: usize) -> &[f32] {
        self.vertices.get(self.indices[primitive * self.size + vertex.min(self.size - 1)] as usize)
    }

    fn words(&self) -> usize {
        self.vertices.words.len() + self.count() * PRIMITIVE_WORDS
    }
}

/// A draw, with the stages before the rasteriser ready to run.
pub struct Source<'a> {
    mesh: &'a Mesh,
    front: &'a Front,
    instances: u32,
    /// Whole primitives of `size` indices each, and the vertices that they lie among.
    indices: &'a [u32],
    size: usize,
    vertices: Range<u32>,
    vertex: Job<'a>,
    tessellation: Option<Tessellation<'a>>,
    geometry: Option<GeometryJob<'a>>,
    made: AtomicU64,
}

impl<'a> Source<'a> {
    pub fn new(draw: &Draw, mesh: &'a Mesh, front: &'a Front, job: impl Fn(&StageCode) -> Job<'a>) -> Self {
        let (indices, vertices) = match &draw.indices {
            Some(range) if range.len() < mesh.indices.len() => {
                let own = &mesh.indices[range.start as usize..range.end as usize];
                (own, own.iter().copied().min().unwrap_or(0)..own.iter().max().map_or(0, |last| last + 1))
            }
            _ => (&mesh.indices[..], 0..mesh.vertex_count() as u32),
        };
        let size = front.patch_size.unwrap_or(draw.topology.vertices());
        let indices = &indices[..indices.len() / size * size];
        let ready = |stage: &'a PrimitiveStage| PrimitiveJob { job: job(&stage.code), inputs: &stage.inputs };
        let tessellation = front.tessellation.as_ref().map(|stages| Tessellation {
            hull: &stages.hull,
            control_points: ready(&stages.control_points),
            constants: ready(&stages.constants),
            domain: ready(&stages.domain),
        });
        let geometry = front.geometry.as_ref().map(|(role, stage)| GeometryJob { role: *role, job: ready(stage) });
        let vertex = job(&front.vertex);
        let made = AtomicU64::default();
        Self { mesh, front, instances: draw.instances, indices, size, vertices, vertex, tessellation, geometry, made }
    }

    /// Counts what will be made of some primitives, before the time is spent on it.
    fn amplify(&self, primitives: usize) -> Fallible<()> {
        let each = self.geometry.as_ref().map_or(1, |stage| stage.role.instances * stage.role.max_vertices);
        let made = primitives as u64 * u64::from(each);
        if self.made.fetch_add(made, Ordering::Relaxed) + made > MAX_MADE {
            let message = format!("this can make more than {MAX_MADE} vertices of one draw");
            let hint = "lower the tessellation factors or `maxvertexcount`";
            return Err(Diagnostic::error(Code::LimitExceeded, self.front.amplifier, message).hint(hint).into());
        }
        Ok(())
    }

    pub fn submitted(&self) -> u64 {
        (self.indices.len() / self.size) as u64 * u64::from(self.instances)
    }

    fn instance_words(&self) -> usize {
        self.vertices.len() * self.vertex.kernel.outputs.len() + self.indices.len() / self.size * PRIMITIVE_WORDS
    }
}

enum Work<'a> {
    /// A draw, and some of its instances.
    Vertex(usize, Range<u32>),
    Hull(&'a Tessellation<'a>, Arc<Primitives<'a>>, Range<usize>),
    Domain(&'a Tessellation<'a>, Arc<Patches<'a>>, Range<usize>),
    Geometry(&'a GeometryJob<'a>, Arc<Primitives<'a>>, Range<usize>),
    Done(Primitives<'a>),
}

struct Task<'a> {
    work: Work<'a>,
    /// About the most that it puts out.
    words: usize,
}

/// Cuts `0..count` into tasks, for items that each put out so many words.
fn cut<'a>(count: usize, each: usize, work: impl Fn(Range<usize>) -> Work<'a>) -> impl Iterator<Item = Task<'a>> {
    let step = (TASK / each.max(1)).max(1);
    let ranges = (0..count).step_by(step).map(move |first| first..count.min(first + step));
    ranges.map(move |range| Task { words: range.len() * each, work: work(range) })
}

/// The primitives of a pass, in order.
pub struct Stream<'a> {
    sources: &'a [Source<'a>],
    tasks: VecDeque<Task<'a>>,
}

impl<'a> Stream<'a> {
    pub fn new(sources: &'a [Source<'a>]) -> Self {
        let tasks =
            sources.iter().enumerate().filter(|(_, source)| source.submitted() > 0).flat_map(|(draw, source)| {
                let work =
                    move |instances: Range<usize>| Work::Vertex(draw, instances.start as u32..instances.end as u32);
                cut(source.instances as usize, source.instance_words(), work)
            });
        Self { sources, tasks: tasks.collect() }
    }

    pub fn is_done(&self) -> bool {
        self.tasks.is_empty()
    }

    pub fn next_wave(&mut self) -> Fallible<Vec<Primitives<'a>>> {
        let (mut wave, mut words) = (Vec::new(), 0);
        while words < BUDGET {
            match self.tasks.pop_front() {
                Some(Task { work: Work::Done(primitives), words: own }) => {
                    wave.push(primitives);
                    words += own;
                }
                Some(task) => self.advance(task)?,
                None => break,
            }
        }
        Ok(wave)
    }

    /// Takes a task, and as many after it as fit, one stage further.
    fn advance(&mut self, first: Task<'a>) -> Fallible<()> {
        let totals =
            self.tasks.iter().scan(first.words, |total, task| Some(std::mem::replace(total, *total + task.words)));
        let count = totals.take_while(|&before| before < BUDGET).count();
        let taken: Vec<_> = std::iter::once(first).chain(self.tasks.drain(..count)).map(|task| task.work).collect();
        let next: Vec<_> = taken.into_par_iter().map(|work| work.run(self.sources)).collect::<Fallible<_>>()?;
        next.into_iter().flatten().rev().for_each(|task| self.tasks.push_front(task));
        Ok(())
    }
}

impl<'a> Work<'a> {
    /// Gives the tasks that follow from it.
    fn run(self, sources: &'a [Source<'a>]) -> Fallible<Vec<Task<'a>>> {
        Ok(match self {
            Self::Vertex(draw, instances) => {
                let primitives = sources[draw].shade(draw, instances)?;
                let Some(stages) = &sources[draw].tessellation else {
                    sources[draw].amplify(if sources[draw].geometry.is_some() { primitives.count() } else { 0 })?;
                    return Ok(to_geometry(sources, primitives));
                };
                let primitives = Arc::new(primitives);
                cut(primitives.count(), stages.patch_words(), |range| Self::Hull(stages, primitives.clone(), range))
                    .collect()
            }
            Self::Hull(stages, primitives, range) => {
                let patches = stages.shade_patches(primitives, range)?;
                let made = patches.kept.iter().map(|(_, factors)| 2 * factors.most_segments().pow(2));
                sources[patches.primitives.draw].amplify(made.sum())?;
                to_domains(stages, Arc::new(patches))
            }
            Self::Domain(stages, patches, range) => to_geometry(sources, stages.shade_domains(&patches, range)?),
            Self::Geometry(stage, primitives, range) => done(stage.shade(&primitives, range)?),
            Self::Done(primitives) => done(primitives),
        })
    }
}

/// Patches differ greatly in what they put out, so each task takes as many as fill it.
fn to_domains<'a>(stages: &'a Tessellation<'a>, patches: Arc<Patches<'a>>) -> Vec<Task<'a>> {
    let (mut tasks, mut first, mut words) = (Vec::new(), 0, 0);
    for (index, (_, factors)) in patches.kept.iter().enumerate() {
        words += stages.domain_words(factors);
        if words >= TASK || index + 1 == patches.kept.len() {
            tasks.push(Task { work: Work::Domain(stages, patches.clone(), first..index + 1), words });
            (first, words) = (index + 1, 0);
        }
    }
    tasks
}

fn to_geometry<'a>(sources: &'a [Source<'a>], primitives: Primitives<'a>) -> Vec<Task<'a>> {
    let Some(stage) = &sources[primitives.draw].geometry else { return done(primitives) };
    let (count, primitives) = (primitives.count() * stage.role.instances as usize, Arc::new(primitives));
    cut(count, stage.words(), |range| Work::Geometry(stage, primitives.clone(), range)).collect()
}

fn done(primitives: Primitives) -> Vec<Task> {
    vec![Task { words: primitives.words(), work: Work::Done(primitives) }]
}
