//! What an invocation told, as steps inside calls and loops.

use shadelab_compiler::StageKind;
use shadelab_ir::instrument::{Event, Leaf};
use shadelab_ir::{Kind, Shape};
use shadelab_source::{SourceMap, Span, Symbol};

use super::is_authored;
use super::listen::{Identity, Invocation, Sites, Told};

/// How much a pixel's history tells beyond the author's fragment programs.
#[derive(Clone, Copy, Default, Debug)]
pub struct Detail {
    /// The vertex program, at the corners of each triangle.
    pub vertices: bool,
    /// The insides of the include library, of built-in shaders and of generated passes.
    pub library: bool,
}

/// A scalar, vector or matrix.
#[derive(Clone, PartialEq, Debug)]
pub struct Value {
    /// As it would be written, such as `i.uv`. It is empty for what is in no variable.
    pub name: String,
    pub kind: Kind,
    pub shape: Shape,
    /// The bits of each component, row by row.
    pub words: Vec<u32>,
}

impl Value {
    pub fn type_name(&self) -> String {
        self.kind.name_in(self.shape)
    }

    pub fn numbers(&self) -> impl Iterator<Item = f64> {
        self.words.iter().map(|&word| match self.kind {
            Kind::Bool => (word != 0).into(),
            Kind::Int => (word as i32).into(),
            Kind::Uint => word.into(),
            _ => f32::from_bits(word).into(),
        })
    }

    pub fn is_finite(&self) -> bool {
        self.numbers().all(f64::is_finite)
    }
}

#[derive(Clone, PartialEq, Debug)]
pub enum Action {
    /// Its values are the result and the `out` arguments, and its steps are the function's.
    Call(Symbol),
    /// A function starts, with its arguments.
    Arguments,
    Store,
    Return,
    If,
    Switch,
    /// Its steps are the passes.
    Loop,
    /// Counted from 1. Its value is the loop's counter.
    Pass(usize),
    Clip,
    Discard,
    /// An operation that makes a NaN or an infinity.
    NotFinite,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub action: Action,
    pub span: Span,
    pub values: Vec<Value>,
    pub steps: Vec<Step>,
}

/// One invocation of a stage.
#[derive(Clone, Debug)]
pub struct Run {
    pub stage: StageKind,
    /// Which of the mesh's vertices it is for, in the vertex stage.
    pub vertex: Option<u32>,
    /// Those that the functions in `steps` read.
    pub uniforms: Vec<Value>,
    /// They end where the pixel is discarded.
    pub steps: Vec<Step>,
    /// Whether it took more steps than are kept.
    pub is_cut: bool,
}

/// Where a NaN or an infinity arose.
pub struct Origin {
    pub span: Span,
    pub value: Value,
    /// Whether it came in from the stage before.
    pub is_input: bool,
    /// The calls that it is inside of, innermost first, each with its function.
    pub calls: Vec<(Span, Symbol)>,
}

impl Told {
    fn values(&self, sites: &Sites) -> Vec<Value> {
        let value = |&Leaf { ref name, kind, shape, first }| Value {
            name: name.clone(),
            kind,
            shape,
            words: self.words[first..][..shape.components()].to_vec(),
        };
        sites.all[self.site].leaves.iter().map(value).collect()
    }
}

impl Invocation {
    fn all_told(&self) -> impl Iterator<Item = &Told> {
        self.told.iter().chain(self.last.iter().filter(|_| !self.is_cut))
    }

    pub fn origin(&self, sites: &Sites) -> Option<Origin> {
        let (index, all) = (self.origin?, Vec::from_iter(self.told.iter().chain(&self.last)));
        // A call's place is told as it ends, and its function as it starts.
        let (mut functions, mut calls, mut depth) = (Vec::new(), Vec::new(), 0usize);
        for (at, told) in all.iter().enumerate() {
            match sites.all[told.site].event {
                Event::Enter(name) if at <= index => functions.push(name),
                Event::Leave if at <= index => drop(functions.pop()),
                Event::Enter(_) => depth += 1,
                Event::Leave if depth > 0 => depth -= 1,
                Event::Leave => calls.extend(functions.pop().map(|name| (sites.all[told.site].span, name))),
                _ => {}
            }
        }
        // Nobody wrote the entry point's call.
        calls.pop();
        let site = &sites.all[all[index].site];
        let is_input = calls.is_empty() && matches!(site.event, Event::Enter(_));
        let value = all[index].values(sites).into_iter().find(|value| !value.is_finite())?;
        Some(Origin { span: site.span, value, is_input, calls })
    }

    pub fn run(&self, sites: &Sites, sources: &SourceMap, detail: Detail) -> Run {
        let root = Step { action: Action::Loop, span: Span::NONE, values: Vec::new(), steps: Vec::new() };
        let (mut tree, mut uniforms, mut is_over) = (Tree { open: vec![root] }, Vec::<Value>::new(), false);
        for (index, told) in self.all_told().enumerate() {
            let (site, values) = (&sites.all[told.site], told.values(sites));
            let step = |action| Step { action, span: site.span, values: values.clone(), steps: Vec::new() };
            match site.event {
                _ if is_over => tree.pass_over(site.event, site.span),
                Event::Uniform => {
                    let is_shown = detail.library || tree.function().is_some_and(|span| is_authored(sources, span));
                    let is_new = values.iter().all(|value| uniforms.iter().all(|known| known.name != value.name));
                    uniforms.extend(values.into_iter().filter(|_| is_shown && is_new));
                }
                Event::Enter(name) => tree.open.push(Step {
                    values: Vec::new(),
                    steps: vec![step(Action::Arguments)],
                    ..step(Action::Call(name))
                }),
                Event::Leave => tree.leave(site.span, values),
                Event::LoopStart => tree.open.push(step(Action::Loop)),
                Event::Pass => {
                    tree.close_while(|action| matches!(action, Action::Pass(_)));
                    let earlier = tree.top().steps.iter().rev().find_map(|own| match own.action {
                        Action::Pass(number) => Some(number),
                        _ => None,
                    });
                    tree.open.push(step(Action::Pass(earlier.unwrap_or(0) + 1)));
                }
                Event::LoopEnd => {
                    tree.close_while(|action| matches!(action, Action::Pass(_)));
                    tree.close();
                }
                Event::Compute if self.origin == Some(index) => tree.top().steps.push(step(Action::NotFinite)),
                Event::Begin | Event::Compute => {}
                Event::Store => tree.top().steps.push(step(Action::Store)),
                Event::Return => tree.top().steps.push(step(Action::Return)),
                Event::If => tree.top().steps.push(step(Action::If)),
                Event::Switch => tree.top().steps.push(step(Action::Switch)),
                Event::Clip => {
                    is_over = values.iter().flat_map(Value::numbers).any(|number| number < 0.0);
                    tree.top().steps.push(step(Action::Clip));
                }
                Event::Discard => {
                    is_over = true;
                    tree.top().steps.push(Step { span: find_discard(sources, site.span), ..step(Action::Discard) });
                }
            }
        }
        tree.close_while(|_| true);
        let mut steps = std::mem::take(&mut tree.top().steps);
        // The entry point's steps stand for themselves. Before it come the first values of static variables.
        if let Some(entry) = steps.pop() {
            steps.extend(entry.steps);
        }
        let vertex = if let Identity::Vertex(vertex) = self.identity { Some(vertex) } else { None };
        let steps = if detail.library { steps } else { authored(steps, sources) };
        Run { stage: self.stage, vertex, uniforms, steps, is_cut: self.is_cut }
    }
}

/// The calls, loops and passes that have not ended, outermost first, under a root.
struct Tree {
    open: Vec<Step>,
}

impl Tree {
    fn top(&mut self) -> &mut Step {
        self.open.last_mut().expect("the root is never closed")
    }

    /// Until a call ends, its span is its function's.
    fn function(&self) -> Option<Span> {
        self.open.iter().rfind(|step| matches!(step.action, Action::Call(_))).map(|step| step.span)
    }

    fn close(&mut self) {
        let closed = self.open.split_off((self.open.len() - 1).max(1));
        self.top().steps.extend(closed);
    }

    fn close_while(&mut self, is_closed: impl Fn(&Action) -> bool) {
        while self.open.len() > 1 && is_closed(&self.top().action) {
            self.close();
        }
    }

    fn leave(&mut self, call: Span, values: Vec<Value>) {
        self.close_while(|action| !matches!(action, Action::Call(_)));
        (self.top().span, self.top().values) = (call, values);
        self.close();
    }

    /// A discarded pixel runs on. Of that, only the places of the calls that it was in are of use.
    fn pass_over(&mut self, event: Event, span: Span) {
        match event {
            Event::Enter(name) => {
                self.open.push(Step { action: Action::Call(name), span, values: vec![], steps: vec![] })
            }
            Event::Leave if matches!(self.top(), Step { action: Action::Call(_), steps, .. } if steps.is_empty()) => {
                drop(self.open.pop())
            }
            Event::Leave => self.leave(span, Vec::new()),
            _ => {}
        }
    }
}

/// The steps in the author's files, also where the library calls a function of theirs.
fn authored(steps: Vec<Step>, sources: &SourceMap) -> Vec<Step> {
    let kept = |step: Step| {
        let steps = authored(step.steps, sources);
        if is_authored(sources, step.span) { vec![Step { steps, ..step }] } else { steps }
    };
    steps.into_iter().flat_map(kept).collect()
}

/// The first `discard` from a place on, or that place if it is in a macro.
fn find_discard(sources: &SourceMap, before: Span) -> Span {
    let found = sources.file(before).filter(|_| before.macro_text == 0).and_then(|file| {
        let start = file.range(before).start;
        let at = start + file.text[start..].find("discard")?;
        Some(file.span(at..at + "discard".len()))
    });
    found.unwrap_or(before)
}
