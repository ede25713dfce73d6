//! From a module of ours to one of naga's.
//!
//! Three things are settled on the way, since no target would take them. Constants are folded, because WGSL refuses a
//! constant expression that divides by zero. Textures and samplers are followed to their declarations: they leave the
//! types that hold them, and a function is copied for each set that it is called with. And what the survey found no
//! use for reads as zero.

mod body;
mod buffer;
mod call;
mod constant;
mod entry;
mod expression;
mod global;
mod guard;
mod hashing;
mod intrinsic;
mod matrix;
mod operator;
mod place;
mod statement;
mod texture;
mod types;
mod value;

use naga::diagnostic_filter::{
    DiagnosticFilter, DiagnosticFilterNode, FilterableTriggeringRule, Severity, StandardFilterableTriggeringRule,
};
use naga::{Function, GlobalVariable, Handle};
use rustc_hash::FxHashMap;
use shadelab_ir::scalar::Uniform;
use shadelab_ir::{FunctionId, Module, Type, Types, VariableId};
use shadelab_source::Diagnostic;

use self::body::Body;
use self::call::{Signature, Specialized};
use self::global::Global;
use self::value::Words;
use crate::bindings::Bindings;
use crate::survey::Survey;
use crate::{Options, Target};

type Lower<T> = Result<T, Box<Diagnostic>>;
type Expr = Handle<naga::Expression>;
/// The name of a function of our own, and the types of its arguments.
type HelperKey = (&'static str, Vec<Handle<naga::Type>>);

const NOWHERE: naga::Span = naga::Span::UNDEFINED;

struct Lowerer<'a> {
    survey: &'a Survey<'a>,
    source: &'a Module,
    types: &'a Types,
    bindings: &'a Bindings,
    options: &'a Options,
    /// Whether each array is the one field of a struct.
    boxes_arrays: bool,
    module: naga::Module,
    layouter: naga::proc::Layouter,
    /// The function being written.
    body: Body,
    /// The author's functions that are being written, innermost last.
    open: Vec<FunctionId>,
    lowered_types: FxHashMap<Type, Option<Handle<naga::Type>>>,
    functions: FxHashMap<Signature, Specialized>,
    helpers: FxHashMap<HelperKey, (Handle<Function>, Type)>,
    globals: FxHashMap<VariableId, Global>,
    /// What gives each static its first value.
    initializers: Vec<(VariableId, Handle<Function>)>,
    /// Constant arrays that are indexed at run time.
    tables: FxHashMap<(Type, Words), Handle<GlobalVariable>>,
    /// By binding.
    resources: FxHashMap<u32, Handle<GlobalVariable>>,
    /// What the words of objects stand for, from 1.
    objects: Vec<Uniform>,
    discarded: Option<Handle<GlobalVariable>>,
    /// What the invocation's loops have cost so far, if they are guarded.
    spent: Option<Handle<GlobalVariable>>,
    /// Where constant operations are spelt out to be evaluated.
    scratch: Module,
}

pub fn lower(survey: &Survey, bindings: &Bindings, options: &Options) -> Lower<naga::Module> {
    let module = attempt(survey, bindings, options, false)?;
    // GLSL ES 3.00 has no arrays of arrays, but it has arrays of structs of arrays.
    let element = |ty: &naga::Type| {
        if let naga::TypeInner::Array { base, .. } = ty.inner { Some(&module.types[base]) } else { None }
    };
    let nests_arrays = module.types.iter().any(|(_, ty)| element(ty).and_then(element).is_some());
    if nests_arrays && options.target == Target::Gles { attempt(survey, bindings, options, true) } else { Ok(module) }
}

fn attempt(survey: &Survey, bindings: &Bindings, options: &Options, boxes_arrays: bool) -> Lower<naga::Module> {
    let mut lowerer = Lowerer {
        survey,
        source: &survey.module,
        types: &survey.module.types,
        bindings,
        options,
        boxes_arrays,
        module: naga::Module::default(),
        layouter: naga::proc::Layouter::default(),
        body: Body::default(),
        open: Vec::new(),
        lowered_types: FxHashMap::default(),
        functions: FxHashMap::default(),
        helpers: FxHashMap::default(),
        globals: FxHashMap::default(),
        initializers: Vec::new(),
        tables: FxHashMap::default(),
        resources: FxHashMap::default(),
        objects: Vec::new(),
        discarded: None,
        spent: None,
        scratch: Module::default(),
    };
    lowerer.declare_buffers();
    lowerer.entry_point()?;

    // HLSL takes derivatives wherever it likes.
    let mut module = lowerer.module;
    let triggering_rule = FilterableTriggeringRule::Standard(StandardFilterableTriggeringRule::DerivativeUniformity);
    let filter =
        DiagnosticFilterNode { inner: DiagnosticFilter { new_severity: Severity::Off, triggering_rule }, parent: None };
    let leaf = Some(module.diagnostic_filters.append(filter, NOWHERE));
    let entry_points = module.entry_points.iter_mut().map(|entry| &mut entry.function);
    let functions = module.functions.iter_mut().map(|(_, function)| function).chain(entry_points);
    functions.for_each(|function| function.diagnostic_filter_leaf = leaf);
    module.diagnostic_filter_leaf = leaf;
    Ok(module)
}
