//! All the variants of a program, as one choice along each of some axes.

use shadelab_compiler::{Program, Variant, gamma_keyword};
use shadelab_source::Symbol;

/// The keywords of each option.
pub type Axis = Vec<Vec<Symbol>>;
/// An option of each axis. All zeros is the default variant.
pub type Choice = Vec<usize>;

pub struct Space {
    /// The program's keyword sets, and then stereo if it is asked for.
    pub axes: Vec<Axis>,
    sets: usize,
    /// The keyword of the gamma colour space, if that is the one: it is on in every variant.
    pub always: Option<Symbol>,
}

impl Space {
    pub fn new(program: &Program, stereo: bool) -> Self {
        let mut axes: Vec<_> = program.pragmas.keyword_sets.iter().map(|set| set.options.clone()).collect();
        let (sets, keyword) = (axes.len(), Symbol::new(program.platform.stereo_keyword()));
        if stereo && !program.pragmas.keywords().any(|declared| declared == keyword) {
            axes.push(vec![Vec::new(), vec![keyword]]);
        }
        Self { axes, sets, always: None }
    }

    pub fn in_gamma(self, gamma: bool) -> Self {
        Self { always: gamma.then(gamma_keyword), ..self }
    }

    pub fn count(&self) -> f64 {
        product(self.axes.iter().map(Vec::len))
    }

    pub fn nth(&self, mut index: usize) -> Choice {
        let digit = |axis: &Axis| {
            let option = index % axis.len();
            index /= axis.len();
            option
        };
        self.axes.iter().map(digit).collect()
    }

    pub fn variant(&self, choice: &[usize]) -> Variant {
        let others = self.axes.iter().zip(choice).skip(self.sets).flat_map(|(axis, &option)| &axis[option]);
        Variant { options: choice[..self.sets].to_vec(), others: others.copied().chain(self.always).collect() }
    }

    pub fn keyword_count(&self, choice: &[usize]) -> usize {
        self.axes.iter().zip(choice).map(|(axis, &option)| axis[option].len()).sum()
    }
}

/// Real shaders are far past any integer.
pub fn product(sizes: impl Iterator<Item = usize>) -> f64 {
    sizes.map(|size| size as f64).product::<f64>().min(f64::MAX)
}
