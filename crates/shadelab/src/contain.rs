//! Keeps a mistake of shadelab's own to the input that it was made on, so that a folder's run goes on.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use rayon::ThreadPool;
use shadelab_source::{Code, Diagnostic, Diagnostics, Span};

/// Makes an error of a panic.
pub(crate) fn contain<T>(input: Option<&Path>, work: impl FnOnce() -> T) -> Result<T, Diagnostic> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let why = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        let input = input.map_or("this scene".into(), |path| format!("`{}`", path.display()));
        let message = format!("shadelab went wrong on {input}: {}", why.unwrap_or("it panicked"));
        Diagnostic::error(Code::InternalError, Span::NONE, message).hint("this is a bug; please report it")
    })
}

/// Does the same for work on a pool's threads.
pub(crate) fn attempt<T: Send>(
    pool: &ThreadPool,
    input: Option<&Path>,
    diagnostics: &mut Diagnostics,
    work: impl FnOnce(&mut Diagnostics) -> Option<T> + Send,
) -> Option<T> {
    let outcome = pool.install(|| contain(input, || work(diagnostics)));
    diagnostics.report(outcome)?
}
