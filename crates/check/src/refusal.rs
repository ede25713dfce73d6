//! Reaching a limit takes long, so it is done once for a shader and not for each of its passes and variants.

use std::sync::atomic::{AtomicUsize, Ordering};

use shadelab_source::{Code, Diagnostic};

pub fn is_refusal(diagnostic: &Diagnostic) -> bool {
    diagnostic.code == Code::LimitExceeded
}

/// Of some numbered tasks, the first that has reached a limit. No task up to it is ever left out, so what those find is
/// the same however threads share them.
pub struct FirstRefused(AtomicUsize);

impl FirstRefused {
    pub fn new() -> Self {
        Self(AtomicUsize::new(usize::MAX))
    }

    pub fn note(&self, task: usize) {
        self.0.fetch_min(task, Ordering::Relaxed);
    }

    pub fn get(&self) -> Option<usize> {
        Some(self.0.load(Ordering::Relaxed)).filter(|&task| task != usize::MAX)
    }

    pub fn spares(&self, task: usize) -> bool {
        self.get().is_some_and(|first| task > first)
    }
}
