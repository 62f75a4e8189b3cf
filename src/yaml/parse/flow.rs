//! Reads a map or list in brackets, which covers JSON. As in kustomize, indentation does not matter there.

use super::builder::{Builder, Leaf};
use super::cursor::{Cursor, Dialect};
use super::keys;
use super::properties::{self, Properties};
use super::scalars::{self, Context};
use crate::yaml::raw::{Fault, Kind, Parsed, Style};

/// Reads an alias, or a quoted or plain scalar.
pub(super) fn leaf(cursor: &mut Cursor<'_>, context: Context) -> Parsed<Leaf> {
    let start = cursor.at;
    if cursor.byte() != b'*' {
        return scalars::inline(cursor, context).map(Leaf::Scalar);
    }
    properties::name(cursor)?;
    Ok(Leaf::Alias(start..cursor.at))
}

/// The cursor stands at `[` or `{`. The builder limits the depth, and so this recursion.
pub(super) fn collection<'t>(cursor: &mut Cursor<'t>, builder: &mut Builder<'t>) -> Parsed {
    let start = cursor.at;
    let (kind, closer) = if cursor.byte() == b'{' { (Kind::Map, b'}') } else { (Kind::List, b']') };
    builder.open_flow(kind, Style::Flow, start)?;
    cursor.at += 1;
    cursor.skip_gap();
    while cursor.byte() != closer {
        if is_past_document(cursor) {
            return Err(Fault::syntax(start, "a bracket is not closed"));
        }
        entry(cursor, builder, kind)?;
        cursor.skip_gap();
        match cursor.byte() {
            b',' => cursor.at += 1,
            b':' => return Err(Fault::syntax(cursor.at, "a colon cannot stand here; quote the value, or add a comma")),
            next if next == closer || is_past_document(cursor) => {}
            _ => return Err(Fault::syntax(cursor.at, "a comma or a closing bracket is missing")),
        }
        cursor.skip_gap();
    }
    cursor.at += 1;
    cursor.may_start_entry = false;
    builder.close(cursor.at)
}

fn is_past_document(cursor: &Cursor<'_>) -> bool {
    cursor.byte() == 0 || cursor.is_at_document_marker()
}

fn is_past_node(cursor: &Cursor<'_>) -> bool {
    matches!(cursor.byte(), b',' | b']' | b'}') || cursor.is_at_indicator(b':') || is_past_document(cursor)
}

/// One entry of a map, or one item of a list, which may be a `key: value` pair.
fn entry<'t>(cursor: &mut Cursor<'t>, builder: &mut Builder<'t>, parent: Kind) -> Parsed {
    let start = cursor.at;
    let needs_blank = cursor.dialect == Dialect::Yaml12;
    let is_explicit = cursor.byte() == b'?' && (!needs_blank || cursor.is_at_indicator(b'?'));
    if is_explicit {
        cursor.at += 1;
        cursor.skip_gap();
    }
    let is_key = is_explicit || parent == Kind::Map;
    let properties = Properties::read(cursor, true)?;
    if matches!(cursor.byte(), b'[' | b'{') {
        builder.annotate(properties)?;
        return if is_key { Err(keys::not_a_scalar(start)) } else { collection(cursor, builder) };
    }
    if is_past_node(cursor) {
        if cursor.byte() == b':' || (is_key && cursor.at > start) {
            return Err(keys::missing(start));
        }
        if properties.is_empty() {
            return Err(Fault::syntax(start, "a comma or bracket stands where a value should"));
        }
        builder.annotate(properties)?;
        builder.omitted(start);
        return Ok(());
    }
    let first = leaf(cursor, Context::Flow)?;
    let first_end = cursor.at;
    cursor.skip_gap();
    let has_value = cursor.byte() == b':';
    let is_bare_pair = parent == Kind::List && (is_key || has_value);
    if is_bare_pair {
        builder.open_flow(Kind::Map, Style::BarePair, start)?;
    }
    builder.annotate(properties)?;
    builder.leaf(first)?;
    if has_value {
        value(cursor, builder)?;
    } else if is_key {
        builder.omitted(first_end);
    }
    if is_bare_pair { builder.close_pair() } else { Ok(()) }
}

/// The cursor stands at the colon.
fn value<'t>(cursor: &mut Cursor<'t>, builder: &mut Builder<'t>) -> Parsed {
    cursor.at += 1;
    let colon_end = cursor.at;
    cursor.skip_gap();
    builder.annotate(Properties::read(cursor, true)?)?;
    if matches!(cursor.byte(), b'[' | b'{') {
        collection(cursor, builder)
    } else if is_past_node(cursor) {
        builder.omitted(colon_end);
        Ok(())
    } else {
        builder.leaf(leaf(cursor, Context::Flow)?)
    }
}
