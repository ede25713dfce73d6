//! Values that are the same for every draw of a program, and so can be compiled into it.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use shadelab_ir::{Expr, ExprId, ExprKind, Module, Storage, Type};
use shadelab_source::{Span, Symbol};

/// What is known gets no binding, and neither does what only the branches that it turns off would read.
#[derive(Clone, Default, Debug)]
pub struct Known {
    /// The bits of each component of some global uniforms, matrices row by row. What is left out is zero.
    pub uniforms: FxHashMap<Symbol, Vec<u32>>,
    /// Textures of one colour, such as `white`. Sampling one gives the colour.
    pub colors: FxHashMap<Symbol, [f32; 4]>,
    /// Samplers that clamp where they should mirror once, and on which axes. The shader does the mirroring.
    pub mirrors: FxHashMap<Symbol, [bool; 3]>,
}

impl Known {
    /// The module with each known uniform as an initialised static.
    pub(crate) fn apply(&self, original: &Arc<Module>) -> Arc<Module> {
        let mut module = original.clone();
        if self.uniforms.is_empty() {
            return module;
        }
        let parameters: FxHashSet<_> = original.functions.iter().flat_map(|(_, own)| &own.parameters).collect();
        for (id, variable) in original.variables.iter() {
            let ty = variable.declared.ty;
            if variable.storage == Storage::Uniform
                && let Some(words) = self.uniforms.get(&variable.declared.name)
                && !parameters.contains(&id)
                && !original.types.has_objects(ty)
            {
                let module = Arc::make_mut(&mut module);
                let init = constant(module, ty, words);
                (module.variables[id].storage, module.variables[id].init) = (Storage::Static, Some(init));
            }
        }
        module
    }
}

pub fn constant(module: &mut Module, ty: Type, words: &[u32]) -> ExprId {
    let leaves = module.types.leaves(ty).into_iter().zip(words.iter().copied().chain(std::iter::repeat(0)));
    let mut add = |kind, operands, ty| module.expressions.add(Expr { kind, operands, ty, span: Span::NONE });
    let bits = |leaf, word| if leaf == Type::BOOL && word != 0 { u32::MAX } else { word };
    let operands = leaves.map(|(leaf, word)| add(ExprKind::Constant(bits(leaf, word)), [].into_iter().collect(), leaf));
    let operands = operands.collect();
    add(ExprKind::Compose, operands, ty)
}
