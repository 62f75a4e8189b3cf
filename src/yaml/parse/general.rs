//! Reads any token outside brackets: a document marker, a directive, an indicator, a key or a value.

use super::builder::{Builder, Slot};
use super::cursor::Cursor;
use super::properties::Properties;
use super::scalars::Context;
use super::{block_scalar, flow, keys};
use crate::yaml::raw::{Fault, Kind, Parsed};

const TAB: &str = "a tab indents this line; use spaces";

/// Where a token stands.
#[derive(Clone, Copy)]
struct Position {
    at: usize,
    column: usize,
    may_start_entry: bool,
    /// A tab stands where the indentation of the open collection needs a space.
    is_tabbed: bool,
}

pub(super) fn token<'t>(cursor: &mut Cursor<'t>, builder: &mut Builder<'t>) -> Parsed {
    if cursor.is_at_document_marker() {
        return document_marker(cursor, builder);
    }
    if cursor.at == cursor.line_start && cursor.byte() == b'%' {
        return directives(cursor, builder);
    }
    let spaces = cursor.spaces_before_tab().filter(|spaces| builder.column().is_some_and(|column| *spaces <= column));
    let position = Position {
        at: cursor.at,
        column: spaces.unwrap_or(cursor.at - cursor.line_start),
        may_start_entry: cursor.may_start_entry,
        is_tabbed: spaces.is_some(),
    };
    if matches!(cursor.byte(), b'-' | b'?' | b':') && cursor.layout.is_blank(cursor.at + 1) {
        return indicator(cursor, builder, position);
    }
    cursor.may_start_entry = false;
    node(cursor, builder, position)
}

fn document_marker(cursor: &mut Cursor<'_>, builder: &mut Builder<'_>) -> Parsed {
    builder.end_document()?;
    if cursor.byte() == b'-' {
        builder.slot = Slot::Open(cursor.at + 3);
    }
    cursor.at += 3;
    cursor.may_start_entry = false;
    Ok(())
}

/// Only `%TAG` has an effect. `%YAML` does not change the dialect.
fn directives<'t>(cursor: &mut Cursor<'t>, builder: &mut Builder<'t>) -> Parsed {
    let (layout, start) = (cursor.layout, cursor.at);
    builder.end_document()?;
    while cursor.at == cursor.line_start && cursor.byte() == b'%' {
        let end = layout.line_end(cursor.at);
        let mut words = layout.text[cursor.at..end].split_ascii_whitespace();
        if let (Some("%TAG"), Some(handle), Some(prefix)) = (words.next(), words.next(), words.next()) {
            builder.handles.insert(handle, prefix);
        }
        cursor.at = end;
        cursor.skip_gap();
    }
    if !(cursor.is_at_document_marker() && cursor.byte() == b'-') {
        return Err(Fault::syntax(start, "a line starts with %, and no --- follows it; quote the key"));
    }
    Ok(())
}

/// `-`, or the `?` or `:` of an explicit key.
fn indicator(cursor: &mut Cursor<'_>, builder: &mut Builder<'_>, position: Position) -> Parsed {
    let Position { at, column, .. } = position;
    check_entry(position, "a dash, question mark or colon cannot stand here; quote the value")?;
    match cursor.byte() {
        b'-' => builder.start_entry(Kind::List, at, column)?,
        b'?' => builder.start_entry(Kind::Map, at, column)?,
        _ => {
            builder.dedent(column, false)?;
            if !builder.has_key_without_value(column) {
                return Err(keys::missing(at));
            }
        }
    }
    cursor.at += 1;
    builder.slot = Slot::Open(cursor.at);
    Ok(())
}

/// A key with its colon, a value, or an anchor or tag whose node starts on a later line.
fn node<'t>(cursor: &mut Cursor<'t>, builder: &mut Builder<'t>, position: Position) -> Parsed {
    let layout = cursor.layout;
    let properties = Properties::read(cursor, false)?;
    let first = cursor.byte();
    if matches!(first, b'|' | b'>') {
        // kustomize lets a bare header stand in the column of its key or dash.
        let is_bare = properties.is_empty() && !position.is_tabbed;
        builder.dedent(position.column, true)?;
        check_value(builder, Position { column: position.column + usize::from(is_bare), ..position })?;
        builder.annotate(properties)?;
        builder.scalar(block_scalar::read(cursor, builder.column().unwrap_or(0))?);
        return Ok(());
    }
    builder.dedent(position.column, false)?;
    if matches!(first, b'[' | b'{' | b'#') || layout.is_line_end(cursor.at) {
        check_value(builder, position)?;
        if builder.slot == Slot::Optional {
            builder.slot = Slot::Open(cursor.at);
        }
        builder.annotate(properties)?;
        return if matches!(first, b'[' | b'{') { flow::collection(cursor, builder) } else { Ok(()) };
    }
    if cursor.is_at_indicator(b':') {
        return Err(keys::missing(cursor.at));
    }
    let leaf = flow::leaf(cursor, Context::Block(builder.indent()))?;
    cursor.at = layout.past_spaces_and_tabs(cursor.at);
    if !cursor.is_at_indicator(b':') {
        check_value(builder, position)?;
        builder.annotate(properties)?;
        return builder.leaf(leaf);
    }
    if layout.line_end(position.at) < cursor.at {
        return Err(Fault::syntax(cursor.at, "this key continues the value above; check the indentation and colons"));
    }
    check_entry(position, "a colon and a space stand inside a value; quote the value")?;
    builder.start_entry(Kind::Map, position.at, position.column)?;
    builder.annotate(properties)?;
    builder.leaf(leaf)?;
    cursor.at += 1;
    builder.slot = Slot::Open(cursor.at);
    Ok(())
}

fn check_entry(position: Position, problem: &str) -> Parsed {
    match position {
        Position { is_tabbed: true, at, .. } => Err(Fault::syntax(at, TAB)),
        Position { may_start_entry: false, at, .. } => Err(Fault::syntax(at, problem)),
        _ => Ok(()),
    }
}

/// A value needs an indicator that waits for it, and must lie deeper than that.
fn check_value(builder: &Builder<'_>, position: Position) -> Parsed {
    if builder.slot != Slot::Filled && builder.column().is_none_or(|column| column < position.column) {
        return Ok(());
    }
    let problem = match position {
        Position { is_tabbed: true, .. } => TAB,
        Position { may_start_entry: true, .. } => "this line has no key or dash; add a colon, or check its indentation",
        _ => "text follows a finished value; quote the whole value",
    };
    Err(Fault::syntax(position.at, problem))
}
