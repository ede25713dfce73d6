//! Finds a variant that compiles a given line.

use biodivine_lib_bdd::Bdd;
use shadelab_compiler::{Compiler, Program, StageKind};
use shadelab_source::{Span, Symbol};

use crate::logic::Logic;
use crate::space::Space;

/// Which variants of a program compile each part of one file or block.
pub struct Reach {
    space: Space,
    logic: Logic,
    stages: Vec<StageKind>,
    /// From each place on, up to the next.
    conditions: Vec<(u32, Bdd)>,
}

impl Reach {
    pub fn new(compiler: &Compiler, program: &Program, text: Span) -> Self {
        let space = Space::new(program, true);
        let logic = Logic::new(&space, program);
        let conditions = compiler.conditions(program, &logic.switches(&space, program), &logic.all(), text);
        Self { space, logic, stages: program.stages().collect(), conditions }
    }

    /// The keywords of a variant that compiles the text at an offset and is near the default one, and the stage.
    pub fn keywords(&self, offset: u32) -> Option<(Vec<Symbol>, StageKind)> {
        let start = self.conditions.iter().map(|&(start, _)| start).filter(|&start| start <= offset).max()?;
        let (_, allowed) = self.conditions.iter().find(|(own, allowed)| *own == start && !allowed.is_false())?;
        let mut allowed = allowed.clone();
        let mut choose = |axis, options: usize| {
            let narrowed = (0..options).map(|option| (option, allowed.restrict(&self.logic.spelling(axis, option))));
            let (option, rest) = narrowed.into_iter().find(|(_, rest)| !rest.is_false())?;
            allowed = rest;
            Some(option)
        };
        let mut keywords = Vec::new();
        for (index, axis) in self.space.axes.iter().enumerate() {
            let option = choose(index, axis.len())?;
            keywords.extend(axis[option].iter().filter(|_| option > 0));
        }
        Some((keywords, self.stages[choose(self.space.axes.len(), self.stages.len())?]))
    }
}
