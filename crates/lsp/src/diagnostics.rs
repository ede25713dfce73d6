//! The thread that checks files and publishes what it finds.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

use gen_lsp_types::{Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, PublishDiagnosticsParams, Uri};
use lsp_server::{Connection, Notification};
use shadelab::Severity;
use shadelab::editor::{Change, Depth, Problem, Watcher, Workspace};

use crate::files::{Locator, uri_of};

/// How long the typing must stop before all variants are checked.
const PAUSE: Duration = Duration::from_millis(400);

/// An open file's URI as the editor spells it, and the number of its text.
pub type Edition = (Uri, i32);

/// The thread ends when this is dropped.
pub struct Publisher {
    changes: Sender<(Change, Option<Edition>)>,
    interruption: Arc<AtomicBool>,
}

impl Publisher {
    pub fn start(workspace: Workspace, connection: &Connection) -> Self {
        let (watcher, (changes, received), sender) = (Watcher::new(workspace), channel(), connection.sender.clone());
        let interruption = watcher.interruption();
        let publish =
            move |params| drop(sender.send(Notification::new("textDocument/publishDiagnostics".into(), params).into()));
        std::thread::spawn(move || watch(watcher, &received, publish));
        Self { changes, interruption }
    }

    pub fn tell(&self, change: Change, edition: Option<Edition>) {
        drop(self.changes.send((change, edition)));
        self.interruption.store(true, Ordering::SeqCst);
    }
}

impl Drop for Publisher {
    fn drop(&mut self) {
        // The channel is closed first, or the thread could take up its work again.
        self.changes = channel().0;
        self.interruption.store(true, Ordering::SeqCst);
    }
}

fn watch(
    mut watcher: Watcher,
    changes: &Receiver<(Change, Option<Edition>)>,
    publish: impl Fn(PublishDiagnosticsParams),
) {
    let (interruption, mut editions) = (watcher.interruption(), HashMap::new());
    loop {
        interruption.store(false, Ordering::SeqCst);
        let patience = match watcher.due() {
            Some(Depth::Quick) => Duration::ZERO,
            Some(Depth::Thorough) => PAUSE,
            None => Duration::MAX,
        };
        match changes.recv_timeout(patience) {
            Ok((change, edition)) => {
                match (&change, edition) {
                    (Change::Text(path, _), Some((uri, version))) => {
                        drop(editions.insert(path.clone(), (uri, Some(version))))
                    }
                    (Change::Closed(path), _) => drop(editions.entry(path.clone()).and_modify(|own| own.1 = None)),
                    _ => {}
                }
                watcher.apply(change);
            }
            Err(RecvTimeoutError::Timeout) => {
                for (path, problems) in catch_unwind(AssertUnwindSafe(|| watcher.step())).unwrap_or_default() {
                    let mut locator = Locator::default();
                    let diagnostics = problems.iter().filter_map(|problem| diagnostic(problem, &mut locator)).collect();
                    if let Some((uri, version)) = editions.get(&path).cloned().or_else(|| Some((uri_of(&path)?, None)))
                    {
                        publish(PublishDiagnosticsParams { uri, version, diagnostics });
                    }
                }
            }
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}

fn diagnostic(problem: &Problem, locator: &mut Locator) -> Option<Diagnostic> {
    let note = |(place, message): &(_, String)| {
        Some(DiagnosticRelatedInformation { location: locator.locate(place)?, message: message.clone() })
    };
    Some(Diagnostic {
        related_information: Some(problem.notes.iter().filter_map(note).collect()),
        range: locator.locate(&problem.place)?.range,
        severity: Some(match problem.severity {
            Severity::Error => DiagnosticSeverity::Error,
            Severity::Warning => DiagnosticSeverity::Warning,
        }),
        code: Some(problem.code.name().to_owned().into()),
        code_description: None,
        source: Some("shadelab".into()),
        message: problem.message.clone().into(),
        tags: None,
        data: None,
    })
}
