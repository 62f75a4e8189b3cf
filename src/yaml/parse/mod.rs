//! Text to nodes, in the dialect of go-yaml, which kustomize, kubectl and Helm use.
//!
//! The parser also accepts what only JSON or YAML 1.2 allows. A few forms mean one thing to go-yaml and another in
//! YAML 1.2. They get the second meaning only in a text that cannot be read with the first.

mod block_scalar;
mod builder;
mod cursor;
mod flow;
mod general;
mod keys;
mod properties;
mod scalars;
mod tags;

use std::ops::Range;

use serde::de::IgnoredAny;

use self::builder::Builder;
use self::cursor::{Cursor, Dialect};
use super::layout::{BOM, Layout, UNICODE_BREAKS};
use super::raw::{Fault, Nodes, Parsed};

/// The nodes or the fault, and the layout that their offsets are to be read with.
pub(super) fn parse(text: &str) -> (Parsed<Nodes>, Layout<'_>) {
    let holds = |wanted: &&str| memchr::memmem::find(text.as_bytes(), wanted.as_bytes()).is_some();
    // kubectl reads JSON as JSON, where these characters end no line.
    let unicode_breaks = !text.is_ascii() && UNICODE_BREAKS.iter().any(holds) && json_values(text).is_none();
    let layout = Layout { text, unicode_breaks };
    if let Some(at) = memchr::memchr(0, text.as_bytes()) {
        return (Err(Fault::syntax(at, "a NUL character stands here; save the file as UTF-8")), layout);
    }
    let whole = std::iter::once(0..text.len());
    let fault = match read(layout, Dialect::Kustomize, whole.clone()) {
        Ok(nodes) => return (Ok(nodes), layout),
        Err(fault) => fault,
    };
    if let Some(values) = json_values(text).filter(|values| values.len() > 1) {
        return (read(layout, Dialect::Kustomize, values), layout);
    }
    let narrow = Layout { text, unicode_breaks: false };
    match read(narrow, Dialect::Yaml12, whole) {
        Ok(nodes) => (Ok(nodes), narrow),
        Err(_) => (Err(with_template_hint(fault, layout)), layout),
    }
}

/// Reads each part of the text as a stream of documents.
fn read(layout: Layout<'_>, dialect: Dialect, parts: impl IntoIterator<Item = Range<usize>>) -> Parsed<Nodes> {
    let mut builder = Builder::new(layout.text);
    for part in parts {
        let mut cursor = Cursor::new(Layout { text: &layout.text[..part.end], ..layout }, dialect, part.start);
        loop {
            cursor.skip_gap();
            if cursor.at == part.end {
                break;
            }
            general::token(&mut cursor, &mut builder)?;
        }
        builder.end_document()?;
    }
    Ok(builder.finish())
}

/// The values of a text that is JSON. Several may follow each other with no `---`, as jq prints them.
fn json_values(text: &str) -> Option<Vec<Range<usize>>> {
    let first = text.len() - text.trim_start_matches(BOM).len();
    let mut values = serde_json::Deserializer::from_str(&text[first..]).into_iter::<IgnoredAny>();
    let (mut parts, mut start) = (Vec::new(), first);
    while let Some(value) = values.next() {
        value.ok()?;
        let end = first + values.byte_offset();
        parts.push(start..end);
        start = end;
    }
    Some(parts)
}

fn with_template_hint(mut fault: Box<Fault>, layout: Layout<'_>) -> Box<Fault> {
    if layout.text[layout.line_start(fault.offset)..layout.line_end(fault.offset)].contains("{{") {
        fault.problem.push_str("; if this is a template, render it first");
    }
    fault
}
