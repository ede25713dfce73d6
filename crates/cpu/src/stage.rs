//! One stage of a program: what it binds, and its kernels.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use shadelab_device::{Binding, Bindings, Draw, UniformBinding};
use shadelab_ir::scalar::{LoopGuard, Op, Program, Uniform, Value};
use shadelab_ir::{Kind, Module, Shape, Type, VariableId};

use crate::CpuOptions;
use crate::kernel::{Job, Kernel, Resources};
use crate::texture::SampledTexture;

/// How many settings of its switches a stage gets a kernel of its own for. Further ones test them as they run.
const MAX_SPECIALIZATIONS: usize = 64;

/// Where in a draw the stage finds each thing that it reads.
#[derive(Default)]
struct Places {
    first_words: FxHashMap<VariableId, usize>,
    textures: FxHashMap<Uniform, usize>,
    samplers: FxHashMap<Uniform, usize>,
}

impl Resources for Places {
    fn texture(&self, uniform: Uniform) -> usize {
        self.textures[&uniform]
    }

    fn sampler(&self, uniform: Uniform) -> usize {
        self.samplers[&uniform]
    }
}

/// The value of each switch.
type Setting = Vec<(Value, u32)>;

struct Specialized {
    program: Program,
    kernel: Arc<Kernel>,
}

pub struct StageCode {
    program: Program,
    places: Places,
    /// A material's switches. Each setting of them is compiled apart, with what it turns off folded away.
    conditions: Vec<Value>,
    specialized: Mutex<FxHashMap<Setting, Arc<Specialized>>>,
}

impl StageCode {
    /// Adds what an optimised program reads to `bindings`.
    pub fn new(program: Program, module: &Module, bindings: &mut Bindings) -> Self {
        let binding = |uniform: Uniform| {
            let declared = &module.variables[uniform.variable].declared;
            Binding { name: declared.name, span: declared.span }
        };
        let mut places = Places::default();
        let mut words = bindings.uniforms.iter().map(|uniform| uniform.words()).sum();
        for (_, instruction) in program.values.iter() {
            match instruction.op {
                Op::Uniform(uniform) if !places.first_words.contains_key(&uniform.variable) => {
                    let ty = module.variables[uniform.variable].declared.ty;
                    let innermost = std::iter::successors(Some(ty), |ty| {
                        if let Type::Array(element, _) = ty { Some(module.types[*element]) } else { None }
                    });
                    let (kind, shape) =
                        innermost.last().and_then(Type::numeric).unwrap_or((Kind::Float, Shape::Scalar));
                    let components = module.types.components(ty);
                    bindings.uniforms.push(UniformBinding {
                        binding: binding(uniform),
                        kind,
                        shape,
                        elements: components / shape.components(),
                    });
                    places.first_words.insert(uniform.variable, words);
                    words += components;
                }
                Op::Texture(read) => {
                    places.textures.entry(read.texture).or_insert_with(|| {
                        push(&mut bindings.textures, (binding(read.texture), read.access.dimension))
                    });
                    if read.access.takes_sampler() {
                        places
                            .samplers
                            .entry(read.sampler)
                            .or_insert_with(|| push(&mut bindings.samplers, binding(read.sampler)));
                    }
                }
                _ => {}
            }
        }
        Self { conditions: program.uniform_conditions(), program, places, specialized: Mutex::default() }
    }

    pub fn loops(&self) -> Vec<LoopGuard> {
        self.program.loop_guards()
    }

    /// The first word of each uniform variable that its conditions depend on.
    pub fn switches(&self) -> impl Iterator<Item = usize> {
        let (mut pending, mut seen) = (self.conditions.clone(), vec![false; self.program.values.len()]);
        let feeding = std::iter::from_fn(move || {
            let instruction = &self.program.values[pending.pop()?];
            pending.extend(instruction.operands.iter().filter(|own| !std::mem::replace(&mut seen[own.index()], true)));
            Some(instruction.op)
        });
        feeding.filter_map(
            |op| if let Op::Uniform(own) = op { Some(self.places.first_words[&own.variable]) } else { None },
        )
    }

    pub fn job<'a>(&self, draw: &'a Draw, textures: Vec<&'a SampledTexture>, options: CpuOptions) -> Job<'a> {
        let word =
            |uniform: Uniform| draw.uniforms[self.places.first_words[&uniform.variable] + uniform.component as usize];
        let mut known = Vec::new();
        if options.optimize && !self.conditions.is_empty() {
            let values = self.program.evaluate_uniforms(word);
            known.extend(self.conditions.iter().map(|&condition| (condition, values[condition.index()])));
        }
        let specialized = {
            let mut cache = self.specialized.lock().expect("compiling a kernel does not panic");
            if cache.len() >= MAX_SPECIALIZATIONS && !cache.contains_key(&known) {
                known.clear();
            }
            let compile = |known: &Vec<_>| {
                let program = if known.is_empty() { self.program.clone() } else { self.program.specialize(known) };
                Arc::new(Specialized {
                    kernel: Arc::new(Kernel::new(&program, &self.places, options.level(), options.uses_jit())),
                    program,
                })
            };
            cache.entry(known).or_insert_with_key(compile).clone()
        };
        Job::new(
            specialized.kernel.clone(),
            options.level(),
            &specialized.program.evaluate_uniforms(word),
            textures,
            &draw.samplers,
        )
    }
}

fn push<T>(list: &mut Vec<T>, item: T) -> usize {
    list.push(item);
    list.len() - 1
}
