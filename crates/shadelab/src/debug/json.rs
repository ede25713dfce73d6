//! The debugger's findings as JSON.

use serde_json::{Value as Json, json};
use shadelab_ir::Kind;
use shadelab_source::{SourceMap, Span};

use super::text::source_line;
use super::{
    Action, DrawInfo, Extent, Fragment, NotFinite, Painting, PixelHistory, PixelState, Reach, Run, Step, Touch, Value,
};

/// JSON has no number for what is not finite.
fn float(number: f32) -> Json {
    match number {
        f32::INFINITY => json!("Infinity"),
        f32::NEG_INFINITY => json!("-Infinity"),
        _ if number.is_nan() => json!("NaN"),
        _ => crate::json::number(number),
    }
}

/// `json!` would copy the value, and a trace can be large.
fn with(mut object: Json, key: &str, value: Json) -> Json {
    object[key] = value;
    object
}

fn place(sources: &SourceMap, span: Span) -> Json {
    let (line, column) = (source_line(sources, span), sources.locate(span).map(|location| location.column));
    json!(line.map(
        |(path, line, text)| json!({ "file": path.to_string_lossy(), "line": line, "column": column, "text": text })
    ))
}

impl Value {
    pub fn to_json(&self) -> Json {
        let component = |number: f64| match self.kind {
            Kind::Bool => json!(number != 0.0),
            Kind::Int | Kind::Uint => json!(number as i64),
            _ => float(number as f32),
        };
        json!({ "name": self.name, "type": self.type_name(), "value": Vec::from_iter(self.numbers().map(component)) })
    }
}

impl DrawInfo {
    pub fn to_json(&self, sources: &SourceMap) -> Json {
        json!({
            "number": self.number,
            "purpose": self.purpose_name(),
            "object": self.object,
            "shader": self.shader,
            "pass": self.pass,
            "place": place(sources, self.span),
            "keywords": Vec::from_iter(self.keywords.iter().map(|keyword| keyword.as_str())),
            "state": self.commands(),
        })
    }
}

impl PixelHistory {
    pub fn to_json(&self, sources: &SourceMap) -> Json {
        let touch = |Touch { draw, before, after, fragments }: &Touch| {
            let mut entry = draw.to_json(sources);
            (entry["before"], entry["after"]) = (state(before), state(after));
            entry["fragments"] = fragments.iter().map(|own| fragment(own, draw, sources)).collect();
            entry
        };
        with(json!({ "pixel": self.pixel, "color": self.color }), "draws", self.draws.iter().map(touch).collect())
    }
}

fn state(state: &PixelState) -> Json {
    let colors = Vec::from_iter(state.colors.iter().map(|color| color.map(float)));
    json!({ "colors": colors, "depth": state.depth.map(float), "stencil": state.stencil })
}

fn values(values: &[Value]) -> Json {
    values.iter().map(Value::to_json).collect()
}

fn fragment(fragment: &Fragment, draw: &DrawInfo, sources: &SourceMap) -> Json {
    let run = |run: &Run| {
        let entry = json!({ "stage": run.stage.name(), "vertex": run.vertex, "uniforms": values(&run.uniforms), "cut": run.is_cut });
        with(entry, "steps", steps(&run.steps, sources))
    };
    let entry = json!({
        "fate": fragment.fate_name(draw),
        "explanation": fragment.explanation(draw),
        "primitive": fragment.primitive,
        "front": fragment.is_front,
        "samples": fragment.samples,
        "depth": float(fragment.depth),
        "outputs": values(&fragment.outputs),
    });
    with(entry, "runs", fragment.runs.iter().map(run).collect())
}

fn steps(all: &[Step], sources: &SourceMap) -> Json {
    let step = |step: &Step| {
        let mut entry = match step.action {
            Action::Call(function) => json!({ "action": "call", "function": *function }),
            Action::Pass(number) => json!({ "action": "pass", "pass": number }),
            ref plain => json!({ "action": crate::json::spell(plain) }),
        };
        (entry["place"], entry["values"]) = (place(sources, step.span), values(&step.values));
        if matches!(step.action, Action::Call(_) | Action::Loop | Action::Pass(_)) {
            entry["steps"] = steps(&step.steps, sources);
        }
        entry
    };
    all.iter().map(step).collect()
}

impl Painting {
    pub fn to_json(&self) -> Json {
        let Extent { pixels, not_finite, range } = self.extent();
        let [min, max] = [0, 1].map(|end| range.map(|ends| ends[end].map(float)));
        json!({ "pixels": pixels, "not_finite": not_finite, "min": min, "max": max })
    }
}

impl NotFinite {
    pub fn to_json(&self, sources: &SourceMap) -> Json {
        let call = |&(span, function): &(Span, shadelab_source::Symbol)| json!({ "function": *function, "place": place(sources, span) });
        json!({
            "place": place(sources, self.blamed(sources)),
            "origin": place(sources, self.span),
            "value": self.value.to_json(),
            "reaches": match self.reach {
                Reach::Color => json!("color"),
                Reach::Position => json!("position"),
                Reach::Nowhere => Json::Null,
            },
            "stage": self.stage.name(),
            "pixel": self.pixel,
            "vertex": self.vertex,
            "calls": Vec::from_iter(self.calls.iter().map(call)),
            "draw": self.draw.to_json(sources),
        })
    }
}
