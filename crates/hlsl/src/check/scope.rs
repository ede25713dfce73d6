use rustc_hash::FxHashMap;
use shadelab_source::{Span, Symbol};

#[derive(Clone, Copy)]
pub struct Binding<T> {
    pub value: T,
    pub span: Span,
    /// A `for` loop's counter outlives its loop in FXC, and yields to, or hides, any namesake.
    pub is_loop_counter: bool,
    depth: usize,
}

/// Nested scopes as one table, with a log of what each declaration hid.
pub struct Scopes<T> {
    bindings: FxHashMap<Symbol, Binding<T>>,
    hidden: Vec<(Symbol, Option<Binding<T>>)>,
    /// Where each open scope starts in `hidden`.
    starts: Vec<usize>,
}

impl<T> Default for Scopes<T> {
    fn default() -> Self {
        Self { bindings: FxHashMap::default(), hidden: Vec::new(), starts: Vec::new() }
    }
}

impl<T: Copy> Scopes<T> {
    pub fn get(&self, name: Symbol) -> Option<T> {
        self.bindings.get(&name).map(|binding| binding.value)
    }

    /// Only if it is declared inside a function.
    pub fn get_local(&self, name: Symbol) -> Option<T> {
        self.bindings.get(&name).filter(|binding| binding.depth > 0).map(|binding| binding.value)
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.bindings.keys().map(|name| name.as_str())
    }

    pub fn iter(&self) -> impl Iterator<Item = (Symbol, Binding<T>)> {
        self.bindings.iter().map(|(&name, &binding)| (name, binding))
    }

    /// Gives the declaration that this one clashes with.
    pub fn declare(&mut self, name: Symbol, span: Span, value: T, is_loop_counter: bool) -> Option<Binding<T>> {
        let depth = self.starts.len();
        let previous = self.bindings.insert(name, Binding { value, span, is_loop_counter, depth });
        self.hidden.push((name, previous));
        previous.filter(|previous| previous.depth == depth && !previous.is_loop_counter && !is_loop_counter)
    }

    pub fn open(&mut self) {
        self.starts.push(self.hidden.len());
    }

    pub fn close(&mut self) {
        let start = self.starts.pop().expect("scopes are balanced");
        for (name, previous) in self.hidden.drain(start..).rev() {
            match previous {
                Some(binding) => self.bindings.insert(name, binding),
                None => self.bindings.remove(&name),
            };
        }
    }
}
