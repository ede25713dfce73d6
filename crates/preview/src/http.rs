//! Requests: who may make them, and what each means.
//!
//! No request names a file. The page's own files are in the binary, and a picture comes as its bytes.

use std::collections::HashMap;
use std::io::{Cursor, Read};
use std::sync::mpsc;
use std::time::Duration;

use include_dir::{Dir, include_dir};
use shadelab::debug::Detail;
use shadelab::workbench::{Adjustments, MAX_PICTURE_BYTES};
use tiny_http::{Header, Method, Request, Response};

use crate::answers::Question;
use crate::worker::{Message, Shared};

static PAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/page");

const MAX_ADJUSTMENT_BYTES: usize = 4 << 20;
/// How long a wait for a change is kept open.
const PATIENCE: Duration = Duration::from_secs(25);
const HEADERS: [(&str, &str); 5] = [
    (
        "Content-Security-Policy",
        "default-src 'self'; img-src 'self' blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
    ("Referrer-Policy", "same-origin"),
    ("Cache-Control", "no-store"),
];

pub struct Reply {
    status: u16,
    content_type: &'static str,
    /// They are sent one after the other, which spares copying a picture.
    parts: [Vec<u8>; 2],
}

impl Reply {
    pub fn ok(content_type: &'static str, body: impl Into<Vec<u8>>) -> Self {
        Self { status: 200, content_type, parts: [body.into(), Vec::new()] }
    }

    pub fn followed_by(mut self, rest: Vec<u8>) -> Self {
        self.parts[1] = rest;
        self
    }

    fn text(status: u16, text: impl ToString) -> Self {
        Self { status, ..Self::ok("text/plain; charset=utf-8", text.to_string()) }
    }
}

pub fn respond(mut request: Request, shared: &Shared) {
    let Reply { status, content_type, parts: [first, rest] } =
        route(&mut request, shared).unwrap_or_else(|refusal| refusal);
    let headers = HEADERS.into_iter().chain([("Content-Type", content_type)]);
    let headers =
        headers.map(|(name, value)| Header::from_bytes(name, value).expect("the headers are ASCII")).collect();
    let length = first.len() + rest.len();
    let response =
        Response::new(status.into(), headers, Cursor::new(first).chain(Cursor::new(rest)), Some(length), None);
    // A page that has gone needs no answer.
    request.respond(response.with_chunked_threshold(usize::MAX)).ok();
}

/// Any web page can send requests to the loopback address: in its own name, or in a name that it has made to lead here.
fn is_from_the_page(request: &Request) -> bool {
    let header =
        |name| request.headers().iter().find(|header| header.field.equiv(name)).map(|header| header.value.as_str());
    let Some(host) = header("Host") else { return false };
    // Any port will do, since a tunnel may have moved it.
    let (name, port) = host.split_once(':').unwrap_or((host, "80"));
    let is_link_to_the_page =
        request.url() == "/" && *request.method() == Method::Get && header("Sec-Fetch-Dest") == Some("document");
    matches!(name, "127.0.0.1" | "localhost")
        && port.parse::<u16>().is_ok()
        && header("Origin").is_none_or(|origin| origin.strip_prefix("http://") == Some(host))
        && (header("Sec-Fetch-Site").is_none_or(|site| matches!(site, "same-origin" | "none")) || is_link_to_the_page)
}

fn route(request: &mut Request, shared: &Shared) -> Result<Reply, Reply> {
    if !is_from_the_page(request) {
        return Err(Reply::text(403, "the preview answers only its own page, at 127.0.0.1 or localhost"));
    }
    let target = request.url().to_owned();
    let (path, query) = target.split_once('?').unwrap_or((&target, ""));
    let query: HashMap<_, _> = url::form_urlencoded::parse(query.as_bytes()).collect();
    let text = |name: &str| query.get(name).map(ToString::to_string).unwrap_or_default();
    let number =
        |name: &str| text(name).parse::<u32>().map_err(|_| Reply::text(400, format!("`{name}` must be a number")));
    let question = match (request.method(), path) {
        (Method::Get, "/version") => {
            return Ok(Reply::text(200, shared.version.wait(number("known")?.into(), PATIENCE)));
        }
        (Method::Get, path) => return page(path).ok_or_else(|| Reply::text(404, "the page has no such part")),
        (Method::Post, "/picture") => {
            let added = shared.input.add_picture(&text("name"), body(request, MAX_PICTURE_BYTES)?);
            return added.map(|number| Reply::text(200, number)).map_err(|why| Reply::text(400, why));
        }
        (Method::Post, "/frame") => Question::Frame,
        (Method::Post, "/buffer") => Question::Buffer { draw: number("draw")? as usize, name: text("name") },
        (Method::Post, "/pixel") => {
            let detail = Detail { vertices: text("vertices") == "true", library: text("library") == "true" };
            Question::Pixel { at: [number("x")?, number("y")?], detail }
        }
        (Method::Post, "/not-finite") => Question::NotFinite,
        (Method::Post, "/description") => Question::Description { material: text("material") },
        (Method::Post, "/thumbnail") => Question::Thumbnail { material: text("material"), property: text("property") },
        (Method::Post, "/material-file") => Question::MaterialFile { material: text("material") },
        (Method::Post, "/scene-file") => Question::SceneFile,
        _ => return Err(Reply::text(404, "there is no such question")),
    };
    let adjustments =
        Adjustments::from_json(&body(request, MAX_ADJUSTMENT_BYTES)?).map_err(|why| Reply::text(400, why))?;
    let (replies, reply) = mpsc::channel();
    shared.messages.send(Message::Asked(Box::new((question, adjustments, replies)))).ok();
    reply.recv().map_err(|_| Reply::text(500, "the preview has stopped"))
}

fn page(path: &str) -> Option<Reply> {
    let name = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let content_type = match name.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => return None,
    };
    Some(Reply::ok(content_type, PAGE.get_file(name)?.contents()))
}

fn body(request: &mut Request, most: usize) -> Result<Vec<u8>, Reply> {
    let mut bytes = Vec::new();
    request.as_reader().take(most as u64 + 1).read_to_end(&mut bytes).map_err(|error| Reply::text(400, error))?;
    if bytes.len() > most {
        Err(Reply::text(413, format!("that is larger than {} MiB", most >> 20)))
    } else {
        Ok(bytes)
    }
}
