//! Checks one `.shader` file: every pass of every SubShader.

use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use shadelab_compiler::{Compiler, Platform, Program, StageKind};
use shadelab_shaderlab::{Pass, PassKind, Shader};
use shadelab_source::{Code, Diagnostic, Diagnostics, Span, Symbol};

use crate::lints::{self, Properties};
use crate::refusal::{FirstRefused, is_refusal};
use crate::{CheckOptions, Checked, Coverage, Finding, identity};

/// A pass with a program of its own, or a generated one, for one platform.
pub struct ProgramPass {
    pub subshader: usize,
    pub pass: Pass,
    pub program: Program,
}

pub fn check(compiler: &Compiler, path: &Path, options: &CheckOptions) -> Checked {
    check_with(compiler, path, options, &[])
}

/// Where only the default variant is asked for, also checks the one that each list of keywords selects.
pub fn check_with(compiler: &Compiler, path: &Path, options: &CheckOptions, also: &[Vec<Symbol>]) -> Checked {
    let mut diagnostics = Diagnostics::default();
    let mut checked = Checked { path: path.to_owned(), findings: Vec::new(), coverage: Coverage::default() };
    if let Some(shader) = compiler.load(path, Span::NONE, &mut diagnostics) {
        let (passes, left_out) = program_passes(compiler, &shader, &options.platforms, &mut diagnostics);
        checked.coverage.passes_left_out = left_out;
        let properties = Properties::new(&shader);
        let refused = FirstRefused::new();
        let check = |(index, each): (usize, &ProgramPass)| {
            let check = || crate::program::check(compiler, &each.program, &properties, options, also);
            let (findings, coverage) = (!refused.spares(index)).then(check)?;
            if findings.iter().any(|finding| is_refusal(&finding.diagnostic)) {
                refused.note(index);
            }
            Some((findings, coverage))
        };
        let mut outcomes: Vec<_> = passes.par_iter().enumerate().filter_map(check).collect();
        outcomes.truncate(refused.get().map_or(usize::MAX, |first| first + 1));
        checked.coverage.passes_left_out += passes.len() - outcomes.len();
        for (findings, coverage) in outcomes {
            checked.findings.extend(findings);
            checked.coverage += coverage;
        }
        let is_whole = left_out == 0 && !diagnostics.has_errors() && !checked.has_errors();
        diagnostics.extend(lints::in_shader(compiler, path, &shader, &passes, is_whole, options));
    }
    checked.findings.extend(diagnostics.into_iter().map(Finding::from));
    tidy(compiler, &mut checked.findings);
    checked
}

/// Also says how many were left out.
pub fn program_passes(
    compiler: &Compiler,
    shader: &Shader,
    platforms: &[Platform],
    diagnostics: &mut Diagnostics,
) -> (Vec<ProgramPass>, usize) {
    let (mut found, mut left_out) = (Vec::new(), Vec::new());
    let mut glsl = 0;
    for (subshader, pass) in shader
        .subshaders
        .iter()
        .enumerate()
        .flat_map(|(index, subshader)| subshader.passes.iter().map(move |pass| (index, pass)))
    {
        if diagnostics.iter().any(is_refusal) {
            break;
        }
        if let Some(requirement) = compiler.unmet_requirement(&pass.settings) {
            left_out.push((requirement.name.span, "this requirement is not met".to_owned()));
            continue;
        }
        if pass.is_glsl() {
            diagnostics.push(Diagnostic::warning(Code::NotChecked, pass.span, "a `GLSLPROGRAM` is not checked"));
            glsl += 1;
            continue;
        }
        if let PassKind::Use(_) = pass.kind {
            // Only the name is this shader's affair. The pass is checked with the file that it is written in.
            let mut all = Diagnostics::default();
            compiler.used_passes(pass, &mut all);
            diagnostics
                .extend(all.into_iter().filter(|found| matches!(found.code, Code::UnknownShader | Code::ShaderCycle)));
        }
        for pass in compiler.generate(pass, diagnostics).unwrap_or_default() {
            let PassKind::Program(block) = pass.kind else { continue };
            for &platform in platforms {
                let Some(program) = compiler.program_for(platform, block, &pass.settings, diagnostics) else {
                    continue;
                };
                if program.pragmas.traces_rays {
                    left_out.push((compiler.place_of(&program), "this program is for ray tracing".to_owned()));
                    continue;
                }
                let geometry = program.pragmas.entry(StageKind::Geometry).filter(|_| platform == Platform::Metal);
                if program.pragmas.runs_here && geometry.is_none() {
                    found.push(ProgramPass { subshader, pass: pass.clone(), program });
                    continue;
                }
                left_out.push((compiler.place_of(&program), format!("this program is not for {}", platform.name())));
                if let Some(entry) = geometry.filter(|_| program.pragmas.runs_here) {
                    diagnostics.extend(lints::geometry_on_metal(shader, subshader, entry.span));
                }
            }
        }
    }
    if let Some((span, why)) = left_out.first().filter(|_| found.is_empty() && !diagnostics.has_errors()) {
        diagnostics.push(Diagnostic::warning(Code::NotChecked, *span, format!("no pass was checked: {why}")));
    }
    (found, left_out.len() + glsl)
}

/// Keeps each finding once, as it is on the first platform and with the fewest keywords, and sorts them by place.
pub fn tidy(compiler: &Compiler, findings: &mut Vec<Finding>) {
    findings.sort_by_key(|finding| (finding.platform as usize, finding.keywords.len()));
    let mut seen = FxHashSet::default();
    findings.retain(|finding| {
        let (code, place, message) = identity(&finding.diagnostic);
        seen.insert((code, place, message.to_owned()))
    });
    findings.sort_by_cached_key(|finding| {
        let place = compiler.sources.locate(finding.diagnostic.span);
        (place.map(|place| (place.path, place.line, place.column)), finding.diagnostic.message.clone())
    });
}
