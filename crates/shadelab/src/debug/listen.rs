//! Picks invocations out of the batches that a traced draw runs, and keeps all that they tell.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, MutexGuard};

use shadelab_compiler::StageKind;
use shadelab_device::{Fate, Invocations, Listener, Operands};
use shadelab_ir::Type;
use shadelab_ir::instrument::{Event, Site};
use shadelab_ir::scalar::{Op, Program, Value};

/// How much one invocation may tell, and those of one draw at a pixel together. A loop can run for millions of steps.
const MAX_TOLD: usize = 200_000;
/// What each may tell once that is spent.
const LEAST_TOLD: usize = 2_000;

/// What each invocation tells first.
pub fn system_values(stage: StageKind) -> &'static [(&'static str, Type)] {
    match stage {
        StageKind::Vertex => &[("SV_VertexID", Type::UINT)],
        StageKind::Fragment => &[
            ("SV_Position", Type::FLOAT4),
            ("SV_Coverage", Type::UINT),
            ("SV_PrimitiveID", Type::UINT),
            ("SV_IsFrontFace", Type::BOOL),
        ],
        _ => &[],
    }
}

/// Which invocation of its stage one is.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Identity {
    Vertex(u32),
    /// `at` is a column and a row of the target. With no samples, it runs only for its neighbours' derivatives.
    Pixel {
        at: [u32; 2],
        depth: f32,
        samples: u32,
        primitive: u32,
        is_front: bool,
    },
    Other,
}

impl Identity {
    fn new(stage: StageKind, word: impl Fn(usize) -> u32) -> Self {
        match stage {
            StageKind::Vertex => Self::Vertex(word(0)),
            StageKind::Fragment => Self::Pixel {
                at: [0, 1].map(|axis| f32::from_bits(word(axis)) as u32),
                depth: f32::from_bits(word(2)),
                samples: word(4),
                primitive: word(5),
                is_front: word(6) != 0,
            },
            _ => Self::Other,
        }
    }

    /// Vertices come first, and pixels as a picture is read. A target's last row is the picture's top.
    fn order(self) -> (u8, u32, u32) {
        match self {
            Self::Vertex(vertex) => (0, vertex, 0),
            Self::Other => (1, 0, 0),
            Self::Pixel { at: [x, row], .. } => (2, !row, x),
        }
    }
}

/// Those of all stages of a program. Each list has an entry for each site.
#[derive(Default)]
pub struct Sites {
    pub all: Vec<Site>,
    pub stages: Vec<StageKind>,
    /// Whether a NaN or an infinity there is worth telling even if it is not put out.
    pub are_suspect: Vec<bool>,
}

pub struct Told {
    pub site: usize,
    pub words: Vec<u32>,
    trace: Value,
}

pub struct Invocation {
    pub stage: StageKind,
    pub identity: Identity,
    pub told: Vec<Told>,
    /// What the entry point put out, even if not all before it was kept.
    pub last: Option<Told>,
    pub is_cut: bool,
    /// Where a NaN or infinity arose among what was told: one that was put out, or else the first in authored code.
    pub origin: Option<usize>,
}

pub enum Wanted {
    /// A column and a row of the target.
    Pixel([u32; 2]),
    Vertices(Vec<u32>),
    /// The first with a NaN or an infinity in authored code.
    NotFinite,
    /// The first before the fragment stage that puts one out.
    NotFiniteOutput,
}

pub struct Ear {
    sites: Arc<Sites>,
    wanted: Wanted,
    heard: Mutex<Heard>,
}

#[derive(Default)]
pub struct Heard {
    pub invocations: Vec<Invocation>,
    pub fates: Vec<Fate>,
}

impl Ear {
    pub fn new(sites: &Arc<Sites>, wanted: Wanted) -> Arc<Self> {
        Arc::new(Self { sites: sites.clone(), wanted, heard: Mutex::default() })
    }

    pub fn take(&self) -> Heard {
        std::mem::take(&mut self.heard())
    }

    fn heard(&self) -> MutexGuard<'_, Heard> {
        self.heard.lock().expect("listening does not panic")
    }

    /// The lanes of a batch that are wanted.
    fn choose(&self, batch: &dyn Invocations, stage: StageKind) -> Vec<(usize, Identity)> {
        let (program, sites) = (batch.program(), &*self.sites);
        let (mut identities, mut are_odd) = (Vec::new(), Vec::new());
        let last = program.traces().last();
        batch.rehearse(&mut |trace, operands| {
            let (site, lanes) = (site_of(program, trace), running(operands));
            are_odd.resize(operands.lanes(), false);
            let is_searched = match self.wanted {
                Wanted::NotFinite => sites.are_suspect[site],
                Wanted::NotFiniteOutput => {
                    Some(trace) == last || stage == StageKind::Geometry && sites.are_suspect[site]
                }
                _ => false,
            };
            if sites.all[site].event == Event::Begin {
                identities.extend(lanes.map(|lane| (lane, Identity::new(stage, |word| operands.word(1 + word, lane)))));
            } else if is_searched {
                let is_odd = |lane| floats(&sites.all[site]).any(|word| !is_finite(operands.word(1 + word, lane)));
                lanes.for_each(|lane| are_odd[lane] |= is_odd(lane));
            }
        });
        identities.retain(|&(lane, identity)| match (&self.wanted, identity) {
            (_, Identity::Pixel { samples: 0, .. }) => false,
            (Wanted::Pixel(wanted), Identity::Pixel { at, .. }) => *wanted == at,
            (Wanted::Vertices(wanted), Identity::Vertex(vertex)) => wanted.contains(&vertex),
            _ => are_odd[lane],
        });
        identities
    }

    fn record(
        &self,
        batch: &dyn Invocations,
        stage: StageKind,
        (lane, identity): (usize, Identity),
        room: usize,
    ) -> Invocation {
        let program = batch.program();
        let mut own = Invocation { stage, identity, told: Vec::new(), last: None, is_cut: false, origin: None };
        batch.rehearse(&mut |trace, operands| {
            if operands.word(0, lane) != 0 {
                let words = (1..program.values[trace].operands.len()).map(|word| operands.word(word, lane)).collect();
                let earlier = own.last.replace(Told { site: site_of(program, trace), words, trace });
                own.is_cut = own.told.len() == room;
                own.told.extend(earlier.filter(|_| !own.is_cut));
            }
        });
        Invocation { origin: self.origin(program, &own), ..own }
    }

    /// Follows the program back from a value that is not finite, through nothing that is known to be. So an infinity
    /// that did no harm, such as one in the side of `?:` that was not taken, is not blamed.
    fn origin(&self, program: &Program, invocation: &Invocation) -> Option<usize> {
        let values = |told: &Told| {
            let operands = &program.values[told.trace].operands;
            floats(&self.sites.all[told.site]).map(|word| (operands[1 + word], is_finite(told.words[word]))).collect()
        };
        let all: Vec<Vec<_>> = invocation.told.iter().chain(&invocation.last).map(values).collect();
        let odd = |values: &Vec<(Value, bool)>| Vec::from_iter(values.iter().filter(|own| !own.1).map(|own| own.0));
        let suspect = invocation.told.iter().zip(&all).filter(|(told, _)| self.sites.are_suspect[told.site]);
        let mut suspects = all.last().into_iter().chain(suspect.map(|(_, values)| values)).map(odd);
        let mut pending = suspects.find(|odd| !odd.is_empty())?;

        let ever_odd: HashSet<_> = all.iter().flat_map(odd).collect();
        let sound: HashSet<_> = all.iter().flatten().map(|own| own.0).filter(|own| !ever_odd.contains(own)).collect();
        let mut reached = HashSet::new();
        while let Some(value) = pending.pop() {
            let instruction = &program.values[value];
            let compares = matches!(instruction.op, Op::Primitive(primitive) if primitive.compares());
            if !compares && !sound.contains(&value) && reached.insert(value) {
                pending.extend(&instruction.operands);
            }
        }
        all.iter().position(|values| odd(values).iter().any(|value| reached.contains(value)))
    }
}

impl Listener for Ear {
    fn batch(&self, batch: &dyn Invocations) {
        let Some(first) = batch.program().traces().next() else { return };
        let stage = self.sites.stages[site_of(batch.program(), first)];
        let is_listened_to = match self.wanted {
            Wanted::Pixel(_) => stage == StageKind::Fragment,
            Wanted::Vertices(_) => stage == StageKind::Vertex,
            Wanted::NotFinite => true,
            Wanted::NotFiniteOutput => stage != StageKind::Fragment,
        };
        let chosen = if is_listened_to { self.choose(batch, stage) } else { return };
        if let Wanted::Pixel(_) | Wanted::Vertices(_) = self.wanted {
            // One thread draws a pixel, in order. Vertices are few, and come in any order.
            for lane in chosen {
                let spent: usize = self.heard().invocations.iter().map(|own| own.told.len()).sum();
                let room = if stage == StageKind::Fragment {
                    MAX_TOLD.saturating_sub(spent).max(LEAST_TOLD)
                } else {
                    MAX_TOLD
                };
                let recorded = self.record(batch, stage, lane, room);
                self.heard().invocations.push(recorded);
            }
            return;
        }
        // Holding the lock keeps the first one first, however the threads run.
        let mut heard = self.heard();
        let is_first =
            |(_, own): &(_, Identity)| heard.invocations.iter().all(|best| own.order() < best.identity.order());
        if let Some(lane) = chosen.into_iter().min_by_key(|(_, identity)| identity.order()).filter(is_first) {
            heard.invocations = vec![self.record(batch, stage, lane, MAX_TOLD)];
        }
    }

    fn fate(&self, fate: Fate) {
        if let Wanted::Pixel(_) = self.wanted {
            self.heard().fates.push(fate);
        }
    }
}

fn site_of(program: &Program, trace: Value) -> usize {
    let Op::Trace(site) = program.values[trace].op else { unreachable!("only traces are heard") };
    site as usize
}

fn running(operands: &dyn Operands) -> impl Iterator<Item = usize> {
    (0..operands.lanes()).filter(|&lane| operands.word(0, lane) != 0)
}

/// The places of a site's words that are floats.
fn floats(site: &Site) -> impl Iterator<Item = usize> {
    let leaves = site.leaves.iter().filter(|leaf| leaf.kind.is_float());
    leaves.flat_map(|leaf| leaf.first..leaf.first + leaf.shape.components())
}

fn is_finite(word: u32) -> bool {
    f32::from_bits(word).is_finite()
}
