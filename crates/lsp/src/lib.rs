//! The Language Server Protocol over shadelab's [`editor`](shadelab::editor) module. It knows nothing of shaders.
//!
//! Requests are answered on the thread that serves. Files are checked on another, so that neither waits for the other.

mod answers;
mod diagnostics;
mod files;
mod lines;

use std::collections::VecDeque;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gen_lsp_types::{
    DidChangeTextDocumentParams, DidChangeWatchedFilesParams, DidOpenTextDocumentParams, DocumentSymbolParams,
    TextDocumentContentChangeEvent as Edit,
};
pub use lsp_server::Connection;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, from_value, json};
use shadelab::Disk;
use shadelab::editor::{Change, Configure, Settings, Workspace, workspace};

use crate::diagnostics::{Edition, Publisher};
use crate::files::path_of;
use crate::lines::Lines;

/// The files whose changes on disk can change what a shader means.
const WATCHED: &str =
    "**/{*.shader,*.cginc,*.hlsl,*.cg,shadelab.toml,manifest.json,package.json,ProjectSettings.asset}";

/// Serves on standard input and output. See [`serve`].
pub fn serve_standard_streams(
    configure: impl Fn(&Path) -> Result<Settings, String> + Send + Sync + 'static,
) -> io::Result<()> {
    let (connection, threads) = Connection::stdio();
    let outcome = serve(connection, configure);
    // The reader knows best why the messages ended. After any other failure it may still be waiting for input.
    match outcome {
        Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => Err(error),
        _ => threads.join().and(outcome),
    }
}

/// Serves one editor until it asks for the end. `configure` gives the settings for a file.
pub fn serve(
    connection: Connection,
    configure: impl Fn(&Path) -> Result<Settings, String> + Send + Sync + 'static,
) -> io::Result<()> {
    let (id, client) = connection.initialize_start().map_err(io::Error::other)?;
    let uris = client["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
    let folders: Vec<PathBuf> = uris.chain([&client["rootUri"]]).filter_map(|uri| path_of(uri.as_str()?)).collect();
    let configure: Configure = Arc::new(move |path| {
        let mut settings = configure(path)?;
        settings.compiler.trees.extend(folders.iter().cloned());
        Ok(settings)
    });
    let start = || workspace(Arc::new(Disk), configure.clone());
    let mut server = Server { workspace: start()?, publisher: Publisher::start(start()?, &connection) };
    connection.initialize_finish(id, greeting()).map_err(io::Error::other)?;
    let send = |message: Message| connection.sender.send(message).map_err(io::Error::other);
    if client["capabilities"]["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true {
        let watch = json!({
            "id": "files",
            "method": "workspace/didChangeWatchedFiles",
            "registerOptions": { "watchers": [{ "globPattern": WATCHED }] },
        });
        send(Request::new(0.into(), "client/registerCapability".into(), json!({ "registrations": [watch] })).into())?;
    }
    let (mut waiting, mut is_shut_down) = (VecDeque::new(), false);
    while let Some(message) = waiting.pop_front().or_else(|| connection.receiver.recv().ok()) {
        waiting.extend(connection.receiver.try_iter());
        match message {
            Message::Request(request) if request.method == "shutdown" => {
                is_shut_down = true;
                send(Response::new_ok(request.id, ()).into())?;
            }
            Message::Request(request) if waiting.iter().any(|later| cancels(later, &request)) => {
                send(Response::new_err(request.id, ErrorCode::RequestCanceled as i32, "cancelled".into()).into())?;
            }
            Message::Request(request) => send(server.respond(request).into())?,
            Message::Notification(notification) if notification.method == "exit" => break,
            Message::Notification(notification) => {
                server.take(notification).unwrap_or_else(|error| eprintln!("a notification makes no sense: {error}"));
            }
            Message::Response(_) => {}
        }
    }
    let left = || io::Error::new(io::ErrorKind::UnexpectedEof, "the editor left without a `shutdown` request");
    is_shut_down.then_some(()).ok_or_else(left)
}

fn cancels(message: &Message, request: &Request) -> bool {
    matches!(message, Message::Notification(own) if own.method == "$/cancelRequest" && own.params["id"] == json!(request.id))
}

fn greeting() -> Value {
    json!({
        "serverInfo": { "name": "shadelab", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "textDocumentSync": { "openClose": true, "change": 2, "save": true },
            "completionProvider": { "triggerCharacters": [".", "#", "\"", "/", "["] },
            "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "documentSymbolProvider": true,
        },
    })
}

struct Server {
    workspace: Workspace,
    publisher: Publisher,
}

impl Server {
    fn respond(&mut self, Request { id, method, params }: Request) -> Response {
        let fail = |code: ErrorCode, message: String| Response::new_err(id.clone(), code as i32, message);
        match catch_unwind(AssertUnwindSafe(|| answers::answer(&mut self.workspace, &method, params))) {
            Ok(Ok(Some(result))) => Response::new_ok(id, result),
            Ok(Ok(None)) => fail(ErrorCode::MethodNotFound, format!("`{method}` is not supported")),
            Ok(Err(error)) => fail(ErrorCode::InvalidParams, error.to_string()),
            Err(_) => fail(ErrorCode::InternalError, "shadelab has a bug here; the server's log has the place".into()),
        }
    }

    fn take(&mut self, Notification { method, params }: Notification) -> serde_json::Result<()> {
        // These two have the same fields as that request.
        let named =
            |params| from_value(params).map(|params: DocumentSymbolParams| path_of(&params.text_document.uri.0));
        match &*method {
            "textDocument/didOpen" => {
                let document = from_value::<DidOpenTextDocumentParams>(params)?.text_document;
                let change = path_of(&document.uri.0).map(|path| Change::Text(path, document.text.into()));
                self.apply(change, Some((document.uri, document.version)));
            }
            "textDocument/didChange" => {
                let DidChangeTextDocumentParams { text_document: document, content_changes } = from_value(params)?;
                let change = path_of(&document.text_document_identifier.uri.0).and_then(|path| {
                    let text = content_changes.into_iter().fold(self.workspace.text(&path)?.to_string(), edited);
                    Some(Change::Text(path, text.into()))
                });
                self.apply(change, Some((document.text_document_identifier.uri, document.version)));
            }
            "textDocument/didClose" => self.apply(named(params)?.map(Change::Closed), None),
            "textDocument/didSave" => self.apply(named(params)?.map(Change::Disk), None),
            "workspace/didChangeWatchedFiles" => {
                for event in from_value::<DidChangeWatchedFilesParams>(params)?.changes {
                    self.apply(path_of(&event.uri.0).map(Change::Disk), None);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// There is no change for what is not a file.
    fn apply(&mut self, change: Option<Change>, edition: Option<Edition>) {
        if let Some(change) = change {
            self.publisher.tell(change.clone(), edition);
            self.workspace.apply(change);
        }
    }
}

fn edited(mut text: String, edit: Edit) -> String {
    match edit {
        Edit::TextDocumentContentChangeWholeDocument(whole) => whole.text,
        Edit::TextDocumentContentChangePartial(part) => {
            let lines = Lines::new(&text);
            let [start, end] = [part.range.start, part.range.end].map(|position| lines.offset(&text, position));
            text.replace_range(start..end.max(start), &part.text);
            text
        }
    }
}
