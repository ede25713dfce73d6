//! Ctrl-C ends the command at once, except while that would leave a draft behind.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use signal_hook::consts::TERM_SIGNALS;
use signal_hook::{flag, low_level};

struct Gate {
    is_open: Arc<AtomicBool>,
    /// The last signal that came, or 0.
    signal: Arc<AtomicUsize>,
}

static GATE: LazyLock<Mutex<Gate>> = LazyLock::new(|| {
    let gate = Gate { is_open: Arc::new(true.into()), signal: Arc::default() };
    for &signal in TERM_SIGNALS {
        let ends = flag::register_conditional_default(signal, gate.is_open.clone());
        // Without a handler, a signal still ends the command.
        ends.and_then(|_| flag::register_usize(signal, gate.signal.clone(), signal as usize)).ok();
    }
    Mutex::new(gate)
});

/// A signal that comes during some short work takes effect after it.
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    let gate = GATE.lock().unwrap_or_else(PoisonError::into_inner);
    gate.is_open.store(false, SeqCst);
    let result = work();
    gate.is_open.store(true, SeqCst);
    if let signal @ 1.. = gate.signal.load(SeqCst) {
        low_level::emulate_default_handler(signal as i32).ok();
    }
    result
}
