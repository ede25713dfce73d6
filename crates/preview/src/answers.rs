//! What the page can ask of the workbench.

use std::time::Instant;

use serde_json::{Value, json};
use shadelab::debug::{Detail, FrameView};
use shadelab::workbench::{Adjustments, Download, Workbench};
use shadelab::{Diagnostic, Diagnostics, SourceMap, Style};

use crate::http::Reply;

pub enum Question {
    Frame,
    /// A buffer, by its name, as a draw leaves it.
    Buffer {
        draw: usize,
        name: String,
    },
    Pixel {
        at: [u32; 2],
        detail: Detail,
    },
    NotFinite,
    Description {
        material: String,
    },
    Thumbnail {
        material: String,
        property: String,
    },
    MaterialFile {
        material: String,
    },
    SceneFile,
}

impl Question {
    /// A reply is the length of some JSON as four bytes, that JSON, and any picture. The JSON's `answer` is null if
    /// there is none, and then its `diagnostics` say why.
    pub fn answer(&self, bench: &mut Workbench, adjustments: &Adjustments, diagnostics: &mut Diagnostics) -> Reply {
        let (start, mut picture) = (Instant::now(), Vec::new());
        let answer = self.work(bench, adjustments, &mut picture, diagnostics);
        let diagnostics = Vec::from_iter(diagnostics.iter().map(|own| diagnostic(own, bench.sources())));
        let milliseconds = start.elapsed().as_secs_f64() * 1000.0;
        let head = json!({ "answer": answer, "diagnostics": diagnostics, "milliseconds": milliseconds }).to_string();
        Reply::ok("application/octet-stream", [&(head.len() as u32).to_le_bytes(), head.as_bytes()].concat())
            .followed_by(picture)
    }

    fn work(
        &self,
        bench: &mut Workbench,
        adjustments: &Adjustments,
        picture: &mut Vec<u8>,
        diagnostics: &mut Diagnostics,
    ) -> Option<Value> {
        let sources = bench.sources();
        let download = |Download { name, text, notes }| json!({ "name": name, "text": text, "notes": notes });
        Some(match self {
            Self::Frame => {
                let (renderer, time) = bench.renderer(adjustments, diagnostics)?;
                let image = renderer.draw(time, diagnostics)?.to_image(false);
                let size = [image.width(), image.height()];
                *picture = image.into_raw();
                json!({ "size": size, "animated": bench.is_animated() })
            }
            Self::Buffer { draw, name } => {
                let (renderer, time) = bench.renderer(adjustments, diagnostics)?;
                let FrameView { draws, view } = renderer.frame_view(time, *draw, name, diagnostics)?;
                let view = view.map(|view| {
                    let described = json!({
                        "draw": view.draw,
                        "buffers": Vec::from_iter(view.buffers.iter().map(|(_, name)| name)),
                        "shown": view.buffers[view.shown].1,
                        "size": [view.image.width(), view.image.height()],
                        "full_size": view.size,
                        "legend": view.legend,
                    });
                    *picture = view.image.into_raw();
                    described
                });
                json!({ "draws": Vec::from_iter(draws.iter().map(|draw| draw.to_json(sources))), "view": view })
            }
            Self::Pixel { at, detail } => {
                let (renderer, time) = bench.renderer(adjustments, diagnostics)?;
                renderer.pixel_history(time, *at, *detail, diagnostics)?.to_json(sources)
            }
            Self::NotFinite => {
                let (renderer, time) = bench.renderer(adjustments, diagnostics)?;
                let found = renderer.find_not_finite(time, diagnostics)?;
                json!({
                    "found": found.as_ref().map(|found| diagnostic(&found.to_diagnostic(sources), sources)),
                    "pixel": found.and_then(|found| found.picture_pixel()),
                })
            }
            Self::Description { material } => bench.describe(&adjustments.setting, material, diagnostics)?,
            Self::Thumbnail { material, property } => {
                *picture = bench.thumbnail(adjustments, material, property)?;
                json!({})
            }
            Self::MaterialFile { material } => download(bench.material_file(adjustments, material, diagnostics)?),
            Self::SceneFile => download(bench.scene_file(adjustments, diagnostics)?),
        })
    }
}

fn diagnostic(diagnostic: &Diagnostic, sources: &SourceMap) -> Value {
    let text = diagnostic.render(sources, Style::Plain);
    json!({
        "error": diagnostic.is_error(),
        "code": diagnostic.code.name(),
        "message": diagnostic.message,
        "detail": text.split_once('\n').map_or("", |(_, rest)| rest),
    })
}
