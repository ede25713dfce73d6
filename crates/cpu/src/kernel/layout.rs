//! Turns a program into steps, and gives each value a place in the frame that it shares with others in turn.

use std::ops::Range;

use rustc_hash::FxHashMap;
use shadelab_ir::TextureAccess;
use shadelab_ir::scalar::{self, Op, Program, Rate, Value};

use super::schedule::schedule;
use super::{Kernel, Operand, PLANS, Resources, Step, TextureStep, TraceStep};

pub fn lay_out(program: &Program, resources: &dyn Resources, width: usize) -> Kernel {
    let mut lowering = Lowering {
        program,
        kernel: Kernel { width, traced: program.traces().next().map(|_| program.clone()), ..Kernel::default() },
        broadcast: FxHashMap::default(),
        tables: FxHashMap::default(),
        numbers: program.values.len(),
        readers: FxHashMap::default(),
        planned: Vec::new(),
        is_alike: Vec::new(),
    };
    for (value, instruction) in program.values.iter() {
        match instruction.op {
            Op::Texture(read) => *lowering.readers.entry((read.access, &instruction.operands)).or_default() += 1,
            Op::Live => lowering.kernel.live = lowering.operand(value),
            Op::Input(input) => {
                let (operand, inputs) = (lowering.operand(value), &mut lowering.kernel.inputs);
                inputs.resize(inputs.len().max(input as usize + 1), None);
                inputs[input as usize] = Some(operand);
            }
            _ => {}
        }
    }
    lowering.body(resources);
    lowering.kernel.outputs = program.outputs.iter().map(|&output| lowering.operand(output)).collect();
    allocate(&mut lowering.kernel, lowering.numbers);
    lowering.kernel
}

/// Until [`allocate`] has run, a varying operand's offset is just the number of its value.
struct Lowering<'a> {
    program: &'a Program,
    kernel: Kernel,
    broadcast: FxHashMap<Value, u32>,
    tables: FxHashMap<&'a [Value], Range<usize>>,
    numbers: usize,
    /// How many textures are read at each place, and the places of such reads since the last branch.
    readers: FxHashMap<Place<'a>, usize>,
    planned: Vec<Place<'a>>,
    /// Of each value, once a lookup has asked.
    is_alike: Vec<bool>,
}

/// How and where a texture is read.
type Place<'a> = (TextureAccess, &'a [Value]);

fn numbered(number: usize) -> Operand {
    Operand { offset: number as u32, varies: true, is_last_use: false }
}

impl<'a> Lowering<'a> {
    fn operand(&mut self, value: Value) -> Operand {
        if self.program.rate(value) == Rate::Varying {
            return numbered(value.index());
        }
        let offset = *self.broadcast.entry(value).or_insert_with(|| {
            self.kernel.broadcast.push(value);
            self.kernel.broadcast.len() as u32 - 1
        });
        Operand { offset, ..Operand::default() }
    }

    fn body(&mut self, resources: &dyn Resources) {
        let program = self.program;
        let mut texture_steps = FxHashMap::default();
        // The `Skip` step of each open stretch, with what a loop carries.
        let (mut open, mut guards) = (Vec::new(), program.loop_guards().into_iter());
        for step in schedule(program) {
            if !matches!(step, scalar::Step::Compute(_)) {
                self.planned.clear();
            }
            let (mask, carried) = match step {
                scalar::Step::Compute(value) => {
                    self.compute(value, resources, &mut texture_steps);
                    continue;
                }
                scalar::Step::Skip(mask) => (mask, Vec::new()),
                scalar::Step::Loop(carried, _) => {
                    self.carry(&carried, 0);
                    (carried[0], carried)
                }
                scalar::Step::EndSkip | scalar::Step::EndLoop => {
                    let (start, carried): (usize, Vec<Value>) = open.pop().expect("stretches are balanced");
                    self.carry(&carried, 1);
                    let steps = &mut self.kernel.steps;
                    steps.push(match carried.first() {
                        Some(mask) => Step::Repeat {
                            mask: numbered(mask.index()),
                            start,
                            guard: guards.next().expect("each loop has a guard"),
                        },
                        None => Step::End,
                    });
                    let last = steps.len() - 1;
                    if let Step::Skip { end, .. } = &mut steps[start] {
                        *end = last;
                    }
                    continue;
                }
            };
            open.push((self.kernel.steps.len(), carried));
            let mask = self.operand(mask);
            self.kernel.steps.push(Step::Skip { mask, end: 0 });
        }
    }

    fn compute(&mut self, value: Value, resources: &dyn Resources, texture_steps: &mut FxHashMap<Value, usize>) {
        let program = self.program;
        let (target, sources) = (numbered(value.index()), &program.values[value].operands);
        let step = match program.values[value].op {
            Op::Primitive(op) => {
                let mut operands = [Operand::default(); 3];
                operands.iter_mut().zip(sources).for_each(|(operand, &source)| *operand = self.operand(source));
                Step::Primitive { op, target, operands }
            }
            Op::Lookup => {
                let table = self.tables.entry(&sources[1..]).or_insert_with(|| {
                    let first = self.kernel.tables.len();
                    self.kernel.tables.extend(sources[1..].iter().chain(&[Program::ZERO]));
                    first..self.kernel.tables.len()
                });
                let table = table.clone();
                if self.is_alike.is_empty() {
                    self.is_alike = alike_in_all_lanes(program);
                }
                Step::Lookup {
                    table,
                    target,
                    index: self.operand(sources[0]),
                    is_alike: self.is_alike[sources[0].index()],
                }
            }
            Op::Texture(read) => {
                texture_steps.insert(value, self.kernel.steps.len());
                let (plan, follows) = self.plan((read.access, sources));
                Step::Texture(Box::new(TextureStep {
                    plan,
                    follows,
                    access: read.access,
                    texture: resources.texture(read.texture),
                    sampler: if read.access.takes_sampler() { resources.sampler(read.sampler) } else { usize::MAX },
                    mask: self.operand(sources[0]),
                    operands: sources[1..].iter().map(|&source| self.operand(source)).collect(),
                    results: [None; 4],
                }))
            }
            Op::Trace(_) => Step::Trace(Box::new(TraceStep {
                value,
                operands: sources.iter().map(|&own| self.operand(own)).collect(),
            })),
            Op::Channel(channel) => {
                if let Step::Texture(read) = &mut self.kernel.steps[texture_steps[&sources[0]]] {
                    read.results[usize::from(channel)] = Some(target);
                }
                return;
            }
            op => unreachable!("{op:?} is not computed"),
        };
        self.kernel.steps.push(step);
    }

    /// The plan for a read, and whether an earlier read has left its own there. Those that share take turns.
    fn plan(&mut self, place: Place<'a>) -> (usize, bool) {
        const SHARED: usize = PLANS - 1;
        if self.readers[&place] == 1 {
            return (0, false);
        }
        let earlier =
            (self.planned.len().saturating_sub(SHARED)..self.planned.len()).find(|&at| self.planned[at] == place);
        let turn = earlier.unwrap_or(self.planned.len());
        self.planned.extend(earlier.is_none().then_some(place));
        (1 + turn % SHARED, earlier.is_some())
    }

    /// Sets all of a loop's carried values at once, each from its operand number `which`.
    fn carry(&mut self, carried: &[Value], which: usize) {
        let mut copies = Vec::new();
        for &value in carried {
            let next = self.program.values[value].operands[which];
            let mut source = self.operand(next);
            if self.program.values[next].op == Op::Carried {
                // It may be overwritten by an earlier copy.
                let held = numbered(self.numbers);
                self.numbers += 1;
                self.kernel.steps.push(Step::Copy { target: held, source });
                source = held;
            }
            copies.push(Step::Copy { target: numbered(value.index()), source });
        }
        self.kernel.steps.extend(copies);
    }
}

/// Which values cannot differ between lanes, as a loop's counter and what is made of it cannot.
fn alike_in_all_lanes(program: &Program) -> Vec<bool> {
    let may_be = |op| !matches!(op, Op::Input(_) | Op::Live | Op::Texture(_));
    let mut is_alike: Vec<_> = program.values.iter().map(|(_, instruction)| may_be(instruction.op)).collect();
    let mut users = vec![Vec::new(); is_alike.len()];
    for (value, instruction) in program.values.iter() {
        let varying = instruction.operands.iter().filter(|&&operand| program.rate(operand) == Rate::Varying);
        varying.for_each(|operand| users[operand.index()].push(value.index()));
    }
    let mut pending: Vec<_> = (0..is_alike.len()).filter(|&value| !is_alike[value]).collect();
    while let Some(value) = pending.pop() {
        pending.extend(users[value].iter().filter(|&&user| std::mem::replace(&mut is_alike[user], false)));
    }
    is_alike
}

impl Step {
    /// What the step reads, and what it writes.
    fn places(&mut self) -> (Vec<&mut Operand>, Vec<&mut Operand>) {
        let (mut reads, writes) = match self {
            Self::Primitive { target, operands, .. } => (operands.iter_mut().collect(), vec![target]),
            Self::Copy { target, source } | Self::Lookup { target, index: source, .. } => (vec![source], vec![target]),
            Self::Texture(read) => (
                read.operands.iter_mut().chain([&mut read.mask]).collect(),
                read.results.iter_mut().flatten().collect(),
            ),
            Self::Skip { mask, .. } | Self::Repeat { mask, .. } => (vec![mask], Vec::new()),
            Self::Trace(trace) => (trace.operands.iter_mut().collect(), Vec::new()),
            Self::End => (Vec::new(), Vec::new()),
        };
        reads.retain(|operand| operand.varies);
        (reads, writes)
    }
}

/// The step after which each value is no longer needed.
fn last_uses(kernel: &mut Kernel, numbers: usize) -> Vec<usize> {
    let (mut born, mut last_use) = (vec![None; numbers], vec![0; numbers]);
    // The first and last step of each open loop.
    let mut loops: Vec<(usize, usize)> = Vec::new();
    for at in 0..kernel.steps.len() {
        loops.pop_if(|(_, end)| *end < at);
        if let Step::Skip { end, .. } = kernel.steps[at]
            && matches!(kernel.steps[end], Step::Repeat { .. })
        {
            loops.push((at, end));
        }
        let (reads, writes) = kernel.steps[at].places();
        for target in &writes {
            born[target.offset as usize].get_or_insert(at);
        }
        for number in reads.iter().chain(&writes).map(|operand| operand.offset as usize) {
            // A value from before a loop is needed in every pass.
            let outermost = loops.iter().find(|(start, _)| born[number] < Some(*start));
            last_use[number] = last_use[number].max(outermost.map_or(at, |(_, end)| *end));
        }
    }
    kernel
        .outputs
        .iter()
        .filter(|output| output.varies)
        .for_each(|output| last_use[output.offset as usize] = usize::MAX);
    last_use
}

fn allocate(kernel: &mut Kernel, numbers: usize) {
    let last_use = last_uses(kernel, numbers);
    let (mut offsets, mut free) = (vec![None; numbers], Vec::new());
    let mut expiring = vec![Vec::new(); kernel.steps.len()];
    // An unused operand is vector 0, so there must be one.
    let (width, mut length) = (kernel.width as u32, kernel.broadcast.len().max(1) as u32);
    // Each input has a spare vector after it, which writing a batch's last quads may spill into.
    for _ in kernel.inputs.iter().flatten() {
        free.push(length);
        length += width + 1;
    }
    let mut place = |operand: &mut Operand, free: &mut Vec<u32>, expiring: &mut [Vec<u32>]| {
        let number = operand.offset as usize;
        operand.offset = *offsets[number].get_or_insert_with(|| {
            let offset = free.pop().unwrap_or_else(|| (length, length += width).0);
            expiring.get_mut(last_use[number]).into_iter().for_each(|list| list.push(offset));
            offset
        });
    };
    for input in kernel.inputs.iter_mut().flatten().chain([&mut kernel.live]) {
        place(input, &mut free, &mut expiring);
    }
    for (at, step) in kernel.steps.iter_mut().enumerate() {
        // A loop's mask is read again in its next pass.
        let goes_back = matches!(step, Step::Repeat { .. });
        let (reads, writes) = step.places();
        for operand in reads {
            operand.is_last_use = last_use[operand.offset as usize] == at && !goes_back;
            place(operand, &mut free, &mut expiring);
        }
        // Every step reads a vector's operands before it writes that vector's results, so they can share a place.
        free.append(&mut expiring[at]);
        writes.into_iter().for_each(|target| place(target, &mut free, &mut expiring));
        free.append(&mut expiring[at]);
    }
    kernel.outputs.iter_mut().filter(|output| output.varies).for_each(|output| place(output, &mut free, &mut expiring));
    kernel.frame_length = length as usize;
}
