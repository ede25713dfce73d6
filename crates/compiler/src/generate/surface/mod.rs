//! Surface shaders. The author's code is compiled alone first, to learn what it needs; each pass is then written
//! round it.

mod analysis;
mod lighting;
mod options;
mod passes;
mod signature;
mod survey;
mod tessellation;
mod varyings;

use std::sync::Arc;

use shadelab_ir::Field;
use shadelab_shaderlab::{CodeBlock, Language, Pass, PassKind};
use shadelab_source::{Code, Diagnostic, Diagnostics, Symbol, sym};

use self::analysis::{FRAME_MARKER, Fact, Findings, Member, analyze};
use self::options::Options;
pub use self::options::{LIGHTING_MODELS, surface_flags};
use self::signature::Signature;
use self::survey::{Set, Survey};
use super::text::When;
use super::{Draft, Text};
use crate::{Compiler, Pragmas, Program, StageKind};

/// All that the passes are written from.
struct Surface {
    options: Options,
    language: Language,
    signature: Signature,
    /// The members of `Input` that are given a value.
    members: Vec<(Member, When)>,
    writes_normal: When,
    has_internal_data: When,
    fills_input: When,
    has_tangent: When,
    /// Defines the macros that these conditions test.
    conditions: Text,
    /// The members of a vertex with their types.
    vertex: Vec<(String, Field)>,
    /// A vertex has an instance's number, when there is one.
    has_instance_id: bool,
    /// The keywords that the author declares.
    keywords: Vec<Symbol>,
}

impl Compiler {
    pub(super) fn surface_passes(
        &self,
        pass: &Pass,
        block: CodeBlock,
        diagnostics: &mut Diagnostics,
    ) -> Option<Vec<Pass>> {
        let (program, options, pragmas) = self.analysis_program(pass, block, diagnostics)?;
        let (origin, authored) = (options.span, authored_blocks(pass, block));
        let surface = self.study(&program, options, pragmas.keywords().collect(), diagnostics)?;
        diagnostics.report(surface.drafts().iter().map(|draft| self.adopt(draft, pass, &authored, origin)).collect())
    }

    /// The author's code alone, with what a surface shader is given before it.
    pub(crate) fn surface_program(&self, pass: &Pass, block: CodeBlock) -> Option<Program> {
        Some(self.analysis_program(pass, block, &mut Diagnostics::default())?.0)
    }

    /// Also gives the author's own pragmas. The program's have one more keyword set, which may hide one of those.
    fn analysis_program(
        &self,
        pass: &Pass,
        block: CodeBlock,
        diagnostics: &mut Diagnostics,
    ) -> Option<(Program, Options, Pragmas)> {
        let pragmas = self.program(block, &pass.settings, diagnostics)?.pragmas;
        let Some(origin) = pragmas.surface else {
            let error = Diagnostic::error(Code::InvalidPragma, pass.span, "this program has no `#pragma surface`");
            return diagnostics.report(Err(error.hint("a vertex and fragment program belongs in a `Pass { }`")));
        };
        let file = self.sources.file(origin)?;
        let line = shadelab_hlsl::lex(&file.text[file.range(origin)], origin);
        let options = Options::parse(line.get(3..).unwrap_or_default(), origin, diagnostics)?;
        let draft = analysis_draft(&options, &pragmas, block.language);
        let analysis = diagnostics.report(self.adopt(&draft, pass, &authored_blocks(pass, block), origin))?;
        let PassKind::Program(tail) = analysis.kind else { return None };
        Some((self.program(tail, &analysis.settings, diagnostics)?, options, pragmas))
    }

    fn study(
        &self,
        program: &Program,
        options: Options,
        keywords: Vec<Symbol>,
        diagnostics: &mut Diagnostics,
    ) -> Option<Surface> {
        let compile = |keywords: &[Symbol], diagnostics: &mut Diagnostics| {
            let mut variant = program.variant(keywords, &[], false);
            variant.others = StageKind::ALL.iter().flat_map(|&stage| program.keywords(&variant, stage)).collect();
            self.compile(program, &variant, StageKind::Fragment, diagnostics)
        };
        let mut own = Diagnostics::default();
        let Some(stage) = compile(&[], &mut own) else {
            diagnostics.extend(own.into_iter().filter(Diagnostic::is_error));
            return None;
        };
        let first = Arc::new(diagnostics.report(analyze(&stage, &options))?);
        diagnostics.report(varyings::check_interpolators(&first, &options, program.pragmas.target))?;

        // What does not compile in another variant is found again, with its keywords, when that variant is compiled.
        let analyze_other = |keywords: &[Symbol]| {
            let with_keywords = |error: Diagnostic| {
                let names: Vec<_> = keywords.iter().map(|keyword| keyword.as_str()).collect();
                error.note(options.span, format!("in the variant with {}", names.join(" ")))
            };
            let stage = compile(keywords, &mut Diagnostics::default());
            stage.map(|stage| analyze(&stage, &options).map_err(with_keywords)).transpose()
        };
        // The first set is the analysis's own, for the question below. There is none past the limit on keywords.
        let sets: Vec<Set> = program.pragmas.keyword_sets.get(1..)?.iter().map(|set| set.options.clone()).collect();
        let instancing = sym!("INSTANCING_ON");
        let numbers_instances = |findings: &Findings| findings.vertex.iter().any(|(_, own)| *own.name == *"instanceID");
        let has_instance_id =
            matches!(first.signature.vertex.as_str(), "appdata_base" | "appdata_tan" | "appdata_full")
                || analyze_other(&[instancing]).is_ok_and(|findings| findings.as_ref().is_some_and(numbers_instances));

        let mut survey = diagnostics.report(Survey::new(sets, first.clone(), &analyze_other, options.span))?;
        let mut conditions = Text::default();
        let facts = diagnostics.report(settle(&mut survey, &mut conditions))?;
        let when =
            |wanted| facts.iter().find(|(fact, _)| *fact == wanted).map_or(When::Never, |(_, when)| when.clone());
        let [writes_normal, has_internal_data, fills_input, has_tangent] =
            [Fact::WritesNormal, Fact::HasInternalData, Fact::FillsInput, Fact::HasTangent].map(when);
        let members = facts.into_iter().filter_map(|(fact, when)| match fact {
            Fact::Has(member) => Some((member, when)),
            _ => None,
        });
        Some(Surface {
            options,
            language: program.block().language,
            signature: first.signature.clone(),
            members: members.collect(),
            writes_normal,
            has_internal_data,
            fills_input,
            has_tangent,
            conditions,
            vertex: first.vertex.clone(),
            has_instance_id,
            keywords,
        })
    }
}

fn authored_blocks(pass: &Pass, block: CodeBlock) -> Vec<CodeBlock> {
    pass.settings.feeding(block).chain([block]).collect()
}

/// When each fact that matters holds. A condition is given a macro, which is defined before the author's code can
/// define or undefine a keyword.
fn settle(survey: &mut Survey, macros: &mut Text) -> Result<Vec<(Fact, When)>, Diagnostic> {
    let mut settled: Vec<(Fact, When)> = Vec::new();
    loop {
        // A variant that was not analysed may read what no other does.
        let matters = |fact: &Fact| match fact {
            Fact::Has(member) if survey.is_complete => survey.findings().any(|each| each.read.contains(&member.name)),
            _ => true,
        };
        let is_open = |fact: &&Fact| settled.iter().all(|(own, _)| own != *fact) && matters(fact);
        let next = survey.findings().flat_map(|findings| &findings.facts).find(is_open);
        let Some(fact) = next.cloned() else { return Ok(settled) };
        let when = survey.condition(&fact)?.map_or(When::Always, |condition| {
            let mut name = match &fact {
                Fact::Has(member) => format!("SURFACE_HAS_{}", member.name),
                Fact::HasInternalData => "SURFACE_HAS_INTERNAL_DATA".to_owned(),
                Fact::WritesNormal => "SURFACE_WRITES_NORMAL".to_owned(),
                Fact::HasTangent => "SURFACE_HAS_TANGENT".to_owned(),
                Fact::FillsInput => "SURFACE_FILLS_INPUT".to_owned(),
            };
            // A member may have another type in another variant.
            while macros.as_str().contains(&format!(" {name}\n")) {
                name.push('_');
            }
            macros.add(format!("#if {condition}\n#define {name}\n#endif"));
            When::If(format!("defined({name})"))
        });
        settled.push((fact, when));
    }
}

/// The author's code with an entry point that does nothing.
fn analysis_draft(options: &Options, pragmas: &Pragmas, language: Language) -> Draft {
    let mut head = Text::default();
    head.add("#pragma multi_compile _ INSTANCING_ON");
    passes::includes(&mut head, options, true);
    // These are switched while drawing, so nothing behind them may be folded away.
    for keyword in &pragmas.dynamic_keywords {
        head.add(format!("#undef {keyword}\nbool {keyword};"));
    }
    head.add(format!(
        "#define SHADER_TARGET_SURFACE_ANALYSIS 1
        float {FRAME_MARKER};
        {}
        #define WorldReflectionVector(data, normal) (data.worldRefl + (normal) * {FRAME_MARKER})
        #define WorldNormalVector(data, normal) ((normal) + {FRAME_MARKER})",
        passes::internal_data(),
    ));
    let mut tail = Text::default();
    tail.add(
        "#pragma fragment frag_surf
        float4 surfaceProbe_ST;
        float4 frag_surf(appdata_full v) : SV_Target { TRANSFORM_TEX(v.texcoord, surfaceProbe); return 0; }",
    );
    Draft { state: Text::default(), language, head, tail }
}
