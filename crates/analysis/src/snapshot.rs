//! A shader as it stands now, and the search for a variant that compiles a given line of it.

use std::cell::{OnceCell, RefCell};
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use shadelab_check::Reach;
use shadelab_compiler::{Compiler, Program, StageKind};
use shadelab_hlsl::editing::{Lenient, preprocess_leniently};
use shadelab_hlsl::{IncludeRequest, Includer, Switches, Token, Unit};
use shadelab_shaderlab::editing::{code_blocks, mended};
use shadelab_shaderlab::{CodeBlock, Language, Pass, PassKind, Shader};
use shadelab_source::{Diagnostic, Diagnostics, SourceFile, Span, Symbol};

use crate::Place;
use crate::workspace::State;

pub struct Snapshot<'a> {
    pub state: &'a State,
    pub compiler: Compiler,
    /// With an end for each block that is left open.
    pub file: Arc<SourceFile>,
    pub shader: Shader,
    pub blocks: Vec<CodeBlock>,
    passes: Vec<(Pass, OnceCell<Option<Program>>)>,
    reaches: RefCell<FxHashMap<(usize, Span), Reach>>,
}

/// An include, or a block of the shader.
pub struct Code {
    pub file: Arc<SourceFile>,
    pub span: Span,
    pub unit: Arc<Unit>,
    block: Option<CodeBlock>,
}

impl Code {
    pub fn copy(&self) -> Unit {
        Unit::new(self.unit.tokens().into())
    }

    /// With its branches one after the other, as if it had no conditionals.
    pub fn every_branch(&self) -> Unit {
        let mut unit = self.copy();
        unit.take_all_branches();
        unit
    }
}

/// One stage of one variant of one pass.
#[derive(Clone, PartialEq, Debug)]
pub struct Lens {
    pub pass: usize,
    pub keywords: Vec<Symbol>,
    stage: StageKind,
    /// A place that no variant compiles, such as one for another platform, and whose branches are taken all the same.
    forced: Option<u32>,
}

/// The compiler's includes, with one unit in place of another.
struct Swap<'a> {
    compiler: &'a Compiler,
    old: &'a Unit,
    new: &'a Unit,
}

impl<'a> Swap<'a> {
    fn unit(&self, unit: &'a Unit) -> &'a Unit {
        if std::ptr::eq(unit, self.old) { self.new } else { unit }
    }
}

impl Includer for Swap<'_> {
    fn include(&self, request: IncludeRequest) -> Result<(&Unit, Option<&Diagnostic>), Diagnostic> {
        self.compiler.include(request).map(|(unit, warning)| (self.unit(unit), warning))
    }

    fn line(&self, span: Span) -> usize {
        self.compiler.line(span)
    }
}

/// Whether a block is a pass's program or feeds it.
fn uses(pass: &Pass, block: CodeBlock) -> bool {
    pass.block().is_some_and(|own| own == block || pass.settings.feeding(own).any(|include| include == block))
}

impl<'a> Snapshot<'a> {
    pub fn new(state: &'a State, path: &Path) -> Option<Self> {
        let compiler = state.compiler_for(path);
        let file = compiler.sources.add(path, mended(&compiler.read(path, Span::NONE).ok()?.text), false);
        let shader = shadelab_shaderlab::parse(&file, &mut Diagnostics::default());
        let mut blocks = code_blocks(&file);
        blocks.retain(|block| block.language != Language::Glsl);
        let mut passes: Vec<_> =
            shader.passes().filter(|pass| blocks.iter().any(|&block| uses(pass, block))).cloned().collect();
        passes.sort_by_cached_key(|pass| compiler.unmet_requirement(&pass.settings).is_some());
        // A block that an error has cut off from its pass, or that has none yet, is a program of its own.
        for &block in &blocks {
            if !passes.iter().any(|pass| uses(pass, block)) {
                let (span, kind) = (block.span, PassKind::Program(block));
                passes.push(Pass { span, extent: span, name: None, settings: Default::default(), kind });
            }
        }
        let passes = passes.into_iter().map(|pass| (pass, OnceCell::new())).collect();
        Some(Self { state, compiler, file, shader, blocks, passes, reaches: RefCell::default() })
    }

    pub fn place(&self, span: Span) -> Option<Place> {
        Place::of(span, &self.compiler.sources)
    }

    pub fn program(&self, pass: usize) -> Option<&Program> {
        let (pass, program) = self.passes.get(pass)?;
        program.get_or_init(|| self.compiler.authored_program(pass)).as_ref()
    }

    pub fn block(&self, block: CodeBlock) -> Code {
        Code { file: self.file.clone(), span: block.span, unit: self.compiler.block_unit(&block), block: Some(block) }
    }

    /// The Cg/HLSL that holds an offset. There is none in ShaderLab, nor in an include with no token.
    pub fn code(&self, path: &Path, offset: usize) -> Option<Code> {
        if path == self.file.path {
            return self.block_at(offset).map(|block| self.block(block));
        }
        let unit = self.compiler.included_unit(path)?;
        let file = self.compiler.sources.file(unit.tokens().first()?.span)?;
        Some(Code { span: file.span(0..file.text.len()), file, unit, block: None })
    }

    /// Whether what is declared at a place can be seen from a block.
    pub fn sees(&self, block: CodeBlock, place: &Place) -> bool {
        let declaring = self.block_at(place.range.start).filter(|_| place.file.path == self.file.path);
        declaring.is_none_or(|other| self.passes.iter().any(|(pass, _)| uses(pass, block) && uses(pass, other)))
    }

    pub fn block_at(&self, offset: usize) -> Option<CodeBlock> {
        let at = self.file.span(offset..offset).start;
        self.blocks.iter().copied().find(|block| block.span.start < at && at <= block.span.end)
    }

    /// Whether some variant includes a file.
    pub fn reads(&self, path: &Path) -> bool {
        path == self.file.path
            || self.code(path, 0).is_some_and(|code| self.reach(&code, code.span.start, &[]).is_some())
    }

    /// Preprocesses a program with `unit` in the place of some of its code.
    pub fn preprocess(&self, lens: &Lens, code: &Code, mut unit: Unit, tail: &[Token]) -> Option<Lenient> {
        lens.forced.into_iter().for_each(|offset| unit.take_branches_at(offset));
        let (program, swap) =
            (self.program(lens.pass)?, Swap { compiler: &self.compiler, old: &code.unit, new: &unit });
        let units: Vec<_> = program.units().into_iter().map(|unit| swap.unit(unit)).collect();
        let on = program.switches(&program.variant(&lens.keywords, &[], false), lens.stage);
        Some(preprocess_leniently(&units, Switches { names: &program.switches, on: &on }, &swap, tail))
    }

    /// A variant that compiles the text at an offset, the default one if it does, preprocessed up to there.
    pub fn reach(&self, code: &Code, offset: u32, tail: &[Token]) -> Option<(Lens, Lenient)> {
        let is_fed = |pass: &usize| code.block.is_none_or(|block| uses(&self.passes[*pass].0, block));
        let passes = || (0..self.passes.len()).filter(is_fed);
        let plain = |pass| Lens { pass, keywords: Vec::new(), stage: StageKind::Fragment, forced: None };
        let surveyed = |pass, offset| {
            let (program, mut reaches) = (self.program(pass)?, self.reaches.borrow_mut());
            let reach =
                reaches.entry((pass, code.span)).or_insert_with(|| Reach::new(&self.compiler, program, code.span));
            reach.keywords(offset).map(|(keywords, stage)| Lens { pass, keywords, stage, forced: None })
        };
        // The survey tells what holds after a directive, and the one that starts at the offset has not been read.
        let first = code.unit.tokens().first().map_or(0, |token| token.span.start);
        let before = offset.saturating_sub(1).max(first);
        let recent = self
            .state
            .lenses
            .borrow()
            .get(&code.file.path)
            .filter(|lens| passes().any(|own| own == lens.pass))
            .cloned();
        let searched = passes().filter_map(|pass| surveyed(pass, before));
        let entering = passes().map(|pass| surveyed(pass, first).unwrap_or(plain(pass)));
        let forced = entering.map(|lens| Lens { forced: Some(offset), ..lens });
        let (lens, text) = passes().map(plain).chain(recent).chain(searched).chain(forced).find_map(|lens| {
            let text = self.preprocess(&lens, code, code.unit.cut(offset), tail)?;
            text.tail.is_some().then_some((lens, text))
        })?;
        if lens.forced.is_none() && lens != plain(lens.pass) && self.state.open.contains_key(&code.file.path) {
            self.state.lenses.borrow_mut().insert(code.file.path.clone(), lens.clone());
        }
        Some((lens, text))
    }
}
