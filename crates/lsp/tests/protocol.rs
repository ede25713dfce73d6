//! What a well-behaved editor does not show: `editors/neovim` tests the rest.

use lsp_server::{ErrorCode, Message};
use serde_json::{Value, json};
use shadelab::editor::Settings;
use shadelab_lsp::{Connection, serve};

/// Sends all the messages before the server starts. Gives each answer's result or error code, and whether it ended well.
fn answers(messages: &[Value]) -> (Vec<Result<Value, i32>>, bool) {
    let (server, client) = Connection::memory();
    let start = [json!({ "id": 0, "method": "initialize", "params": {} }), json!({ "method": "initialized" })];
    for message in start.iter().chain(messages).chain([&json!({ "method": "exit" })]) {
        client.sender.send(serde_json::from_value(message.clone()).unwrap()).unwrap();
    }
    let is_ok = serve(server, |_| Ok(Settings::default())).is_ok();
    let answer = |message| match message {
        Message::Response(response) => Some(response.response_result.map_err(|error| error.code)),
        _ => None,
    };
    (client.receiver.try_iter().filter_map(answer).skip(1).collect(), is_ok)
}

fn hover(id: u32, uri: &str) -> Value {
    let params = json!({ "textDocument": { "uri": uri }, "position": { "line": 9, "character": 9 } });
    json!({ "id": id, "method": "textDocument/hover", "params": params })
}

#[test]
fn a_bad_message_gets_an_error_and_the_server_goes_on() {
    let (found, is_ok) = answers(&[
        json!({ "method": "textDocument/didOpen", "params": 3 }),
        json!({ "id": 1, "method": "textDocument/hover", "params": {} }),
        json!({ "id": 2, "method": "textDocument/rename", "params": {} }),
        hover(3, "file:///never/opened.shader"),
        hover(4, "untitled:1"),
        hover(5, "untitled:1"),
        json!({ "method": "$/cancelRequest", "params": { "id": 5 } }),
        json!({ "id": 6, "method": "shutdown" }),
    ]);
    let [invalid, unknown, cancelled] =
        [ErrorCode::InvalidParams, ErrorCode::MethodNotFound, ErrorCode::RequestCanceled].map(|code| Err(code as i32));
    assert_eq!(found, [invalid, unknown, Ok(Value::Null), Ok(Value::Null), cancelled, Ok(Value::Null)]);
    assert!(is_ok);
}

#[test]
fn leaving_without_a_shutdown_is_a_failure() {
    assert_eq!(answers(&[]), (Vec::new(), false));
}
