//! Keywords that nothing declares, and too many that something does.

use rustc_hash::FxHashSet;
use shadelab_compiler::{Compiler, SetKind};
use shadelab_shaderlab::Shader;
use shadelab_source::{Code, Diagnostic, Symbol};

use crate::logic::Logic;
use crate::shader::ProgramPass;
use crate::space::{Space, product};

/// A `[Toggle]` is also the way to show a plain number as a tick box. So its keyword is missed only if the code tests
/// it, or if nothing reads the number either.
pub fn undeclared(compiler: &Compiler, shader: &Shader, passes: &[ProgramPass]) -> Vec<Diagnostic> {
    // Such a shader only passes its properties on to its Fallback.
    if shader.subshaders.is_empty() {
        return Vec::new();
    }
    let declared: FxHashSet<_> = passes.iter().flat_map(|each| each.program.pragmas.all_keywords()).collect();
    let words = std::cell::LazyCell::new(|| Words::of(compiler, passes));
    let mut found = Vec::new();
    for property in &shader.properties {
        let keywords = property.keywords();
        let is_missing = |keyword: &Symbol| !declared.contains(keyword) && !words.in_pragmas.contains(keyword);
        let missing = || keywords.iter().copied().filter(is_missing);
        let tested = missing().find(|keyword| words.named.contains(keyword) && !words.defined.contains(keyword));
        let is_idle = || {
            let is_read = words.named.contains(&property.name) || is_read_by_state(compiler, shader, property.name);
            missing().count() == keywords.len() && shader.custom_editor.is_none() && !is_read
        };
        if let Some(keyword) = tested.or_else(|| missing().next().filter(|_| is_idle())) {
            let message = format!("`{}` sets the keyword `{keyword}`, and no pragma declares it", property.name);
            let all: Vec<_> = keywords.iter().map(|keyword| keyword.as_str()).collect();
            let warning = Diagnostic::warning(Code::UndeclaredKeyword, property.span, message)
                .hint(format!("add `#pragma shader_feature_local {}`", all.join(" ")));
            let mut names: Vec<_> = declared.iter().map(|keyword| keyword.as_str()).collect();
            names.retain(|name| name.len().abs_diff(keyword.len()) < 2 && !all.contains(name));
            found.push(warning.suggest(&keyword, names));
        }
    }
    found
}

fn is_read_by_state(compiler: &Compiler, shader: &Shader, property: Symbol) -> bool {
    let mut commands = shader.passes().flat_map(|pass| &pass.settings.commands);
    commands.any(|command| compiler.sources.text(command.span).is_some_and(|text| text.contains(&*property)))
}

/// The names in a shader's programs and in all that they can include.
#[derive(Default)]
struct Words {
    named: FxHashSet<Symbol>,
    defined: FxHashSet<Symbol>,
    /// Such a keyword may be declared for another platform, or skipped on purpose.
    in_pragmas: FxHashSet<Symbol>,
}

impl Words {
    fn of(compiler: &Compiler, passes: &[ProgramPass]) -> Self {
        let (mut words, mut seen) = (Self::default(), FxHashSet::default());
        for ProgramPass { program, .. } in passes {
            let space = Space::new(program, false);
            let logic = Logic::new(&space, program);
            let survey = compiler.survey(program, &logic.switches(&space, program), &logic.all());
            let units = survey.map_or_else(|| program.units(), |survey| survey.units);
            for unit in units.into_iter().filter(|unit| seen.insert(std::ptr::from_ref(*unit))) {
                words.named.extend(unit.tokens().iter().map(|token| token.text));
                words.defined.extend(unit.macro_names());
                let starts = ["shader_feature", "multi_compile", "skip_variants"];
                let lines = unit.pragmas().filter(|line| {
                    line.first().is_some_and(|name| starts.iter().any(|own| name.text.starts_with(own)))
                });
                words.in_pragmas.extend(lines.flatten().map(|token| token.text));
            }
        }
        words
    }
}

/// Counts what the author's own `multi_compile` lines make, since every build holds all of those. The scriptable
/// pipelines strip theirs.
pub fn over_budget(each: &ProgramPass, budget: u64) -> Option<Diagnostic> {
    let sets = || each.program.pragmas.keyword_sets.iter().filter(|set| set.kind == SetKind::MultiCompile);
    let count = product(sets().map(|set| set.options.len()));
    let first =
        sets().next().filter(|_| count > budget as f64 && each.pass.settings.tags.render_pipeline().is_empty())?;
    let message = format!("the `multi_compile` lines of this pass make more than {budget} variants");
    let hint = format!(
        "they make {}; with `shader_feature`, a build holds only those that materials use",
        crate::report::amount(count)
    );
    Some(Diagnostic::warning(Code::VariantBudget, first.span, message).hint(hint))
}
