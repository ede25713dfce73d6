//! How the manifest, the debugger and the workbench write values in JSON.

use serde_json::{Map, Value, json};

pub fn extend(object: &mut Map<String, Value>, fields: Value) {
    if let Value::Object(fields) = fields {
        object.extend(fields);
    }
}

/// With the digits that tell an `f32` apart, and no more.
pub fn number(number: f32) -> Value {
    json!((number + 0.0).to_string().parse::<f64>().ok())
}

pub fn numbers(all: &[f32]) -> Value {
    all.iter().copied().map(number).collect()
}

/// A variant's name as WebGPU would spell it: `LessEqual` is `less-equal`.
pub fn spell(variant: impl std::fmt::Debug) -> String {
    let letters = format!("{variant:?}");
    let spelt = letters
        .char_indices()
        .flat_map(|(at, c)| (at > 0 && c.is_uppercase()).then_some('-').into_iter().chain(c.to_lowercase()));
    spelt.collect()
}
