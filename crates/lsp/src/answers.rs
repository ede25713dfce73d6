//! The requests, and their answers in the protocol's terms.

use std::path::PathBuf;
use std::sync::Arc;

use gen_lsp_types::{
    CompletionItem, CompletionItemKind, DocumentSymbolParams, MarkupContent, MarkupKind, ReferenceParams, SymbolKind,
    TextDocumentPositionParams, TextEdit,
};
use serde_json::{Result, Value, from_value, json};
use shadelab::editor::{Description, Entry, Kind, Workspace};

use crate::files::{Locator, path_of};
use crate::lines::{Lines, units};

/// An open file.
struct Document {
    path: PathBuf,
    text: Arc<str>,
    lines: Lines,
}

impl Document {
    fn new(workspace: &Workspace, uri: &str) -> Option<Self> {
        let path = path_of(uri)?;
        let text = workspace.text(&path)?.clone();
        Some(Self { path, lines: Lines::new(&text), text })
    }

    fn range(&self, range: &std::ops::Range<usize>) -> gen_lsp_types::Range {
        self.lines.range(&self.text, range)
    }
}

/// `None` for a method that is not supported.
pub fn answer(workspace: &mut Workspace, method: &str, params: Value) -> Result<Option<Value>> {
    let mut at = |params: TextDocumentPositionParams,
                  ask: &dyn Fn(&mut Workspace, &Document, usize) -> Option<Value>| {
        let document = Document::new(workspace, &params.text_document.uri.0)?;
        ask(workspace, &document, document.lines.offset(&document.text, params.position))
    };
    let answer = match method {
        "textDocument/completion" => at(from_value(params)?, &completion),
        "textDocument/hover" => at(from_value(params)?, &hover),
        "textDocument/signatureHelp" => at(from_value(params)?, &signature_help),
        "textDocument/definition" => at(from_value(params)?, &|workspace, document, offset| {
            Some(json!(Locator::default().locate(&workspace.describe(&document.path, offset)?.0.place?)))
        }),
        "textDocument/references" => {
            let ReferenceParams { context, text_document_position_params: place, .. } = from_value(params)?;
            at(place, &|workspace, document, offset| {
                let places = workspace.references(&document.path, offset, context.include_declaration);
                let mut locator = Locator::default();
                Some(json!(places.iter().filter_map(|place| locator.locate(place)).collect::<Vec<_>>()))
            })
        }
        "textDocument/documentSymbol" => {
            let document = Document::new(workspace, &from_value::<DocumentSymbolParams>(params)?.text_document.uri.0);
            document.map(|document| symbols(&workspace.outline(&document.path), &document))
        }
        _ => return Ok(None),
    };
    Ok(Some(answer.unwrap_or_default()))
}

fn kinds(kind: Kind) -> (CompletionItemKind, SymbolKind) {
    match kind {
        Kind::Local | Kind::Global | Kind::Uniform => (CompletionItemKind::Variable, SymbolKind::Variable),
        Kind::Field => (CompletionItemKind::Field, SymbolKind::Field),
        Kind::Function | Kind::Intrinsic => (CompletionItemKind::Function, SymbolKind::Function),
        Kind::Type => (CompletionItemKind::Struct, SymbolKind::Struct),
        Kind::Macro => (CompletionItemKind::Constant, SymbolKind::Constant),
        Kind::Property => (CompletionItemKind::Property, SymbolKind::Property),
        Kind::Keyword => (CompletionItemKind::Keyword, SymbolKind::Key),
        Kind::Value => (CompletionItemKind::EnumMember, SymbolKind::EnumMember),
        Kind::File => (CompletionItemKind::File, SymbolKind::File),
        Kind::Folder => (CompletionItemKind::Folder, SymbolKind::File),
        Kind::Group => (CompletionItemKind::Module, SymbolKind::Namespace),
    }
}

fn markdown(value: String) -> Option<MarkupContent> {
    (!value.is_empty()).then_some(MarkupContent { kind: MarkupKind::Markdown, value })
}

fn completion(workspace: &mut Workspace, document: &Document, offset: usize) -> Option<Value> {
    let found = workspace.complete(&document.path, offset);
    let replaced = found.replaced.map(|range| document.range(&range));
    let item = |(rank, Description { name, kind, declaration, about, .. })| CompletionItem {
        kind: Some(kinds(kind).0),
        detail: declaration.lines().next().map(str::to_owned),
        documentation: markdown(about).map(Into::into),
        sort_text: Some(format!("{rank:05}")),
        text_edit: replaced.map(|range| TextEdit { range, new_text: name.clone() }.into()),
        label: name,
        ..CompletionItem::default()
    };
    let items: Vec<_> = found.items.into_iter().enumerate().map(item).collect();
    Some(json!({ "isIncomplete": found.is_partial, "items": items }))
}

fn hover(workspace: &mut Workspace, document: &Document, offset: usize) -> Option<Value> {
    let (Description { declaration, about, .. }, range) = workspace.describe(&document.path, offset)?;
    // No run of backticks in the author's text may close the block.
    let fence = "`".repeat(3 + declaration.matches('`').count());
    let text = format!("{fence}hlsl\n{declaration}\n{fence}\n{about}");
    Some(json!({ "contents": markdown(text), "range": document.range(&range) }))
}

fn signature_help(workspace: &mut Workspace, document: &Document, offset: usize) -> Option<Value> {
    let found = workspace.signatures(&document.path, offset)?;
    let signature = |form: &Description| {
        let label = form.declaration.lines().next().unwrap_or_default();
        let ranges = form.parameters().into_iter().flatten().map(|range| [range.start, range.end]);
        let ranges = ranges.filter_map(|[start, end]| Some([units(label.get(..start)?), units(label.get(..end)?)]));
        let parameters: Vec<_> = ranges.map(|range| json!({ "label": range })).collect();
        json!({ "label": label, "parameters": parameters, "documentation": markdown(form.about.clone()).map_or(json!(""), |about| json!(about)) })
    };
    let signatures: Vec<_> = found.forms.iter().map(signature).collect();
    Some(json!({ "signatures": signatures, "activeSignature": found.form, "activeParameter": found.argument }))
}

fn symbols(entries: &[Entry], document: &Document) -> Value {
    let symbol = |entry: &Entry| {
        let mut symbol = json!({
            "name": entry.name,
            "kind": kinds(entry.kind).1,
            "range": document.range(&entry.range),
            "selectionRange": document.range(&entry.name_range),
        });
        // The macro would copy them at each level.
        symbol["children"] = symbols(&entry.children, document);
        symbol
    };
    entries.iter().map(symbol).collect()
}
