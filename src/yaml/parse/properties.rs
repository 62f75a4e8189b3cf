//! Reads anchors, tags and the names of aliases.

use std::ops::Range;

use super::cursor::{Cursor, Dialect, is_flow_indicator};
use crate::yaml::raw::{Fault, Parsed};

/// The anchor and the tag before a node.
#[derive(Default)]
pub(super) struct Properties<'t> {
    pub(super) anchor: Option<&'t str>,
    pub(super) tag: Option<Range<usize>>,
    /// Where the last of them ends.
    pub(super) end: usize,
}

impl<'t> Properties<'t> {
    pub(super) fn is_empty(&self) -> bool {
        self.anchor.is_none() && self.tag.is_none()
    }

    pub(super) fn add(&mut self, more: Self) -> Parsed {
        if (self.anchor.is_some() && more.anchor.is_some()) || (self.tag.is_some() && more.tag.is_some()) {
            return Err(Fault::syntax(more.end, "a value has two anchors or tags; quote one that starts with & or !"));
        }
        *self = Self { anchor: more.anchor.or(self.anchor), tag: more.tag.or(self.tag.take()), end: more.end };
        Ok(())
    }

    /// Reads those at the cursor and the blanks after them. Inside brackets they may stand on several lines.
    pub(super) fn read(cursor: &mut Cursor<'t>, in_flow: bool) -> Parsed<Self> {
        let mut all = Self::default();
        loop {
            let (anchor, tag) = match cursor.byte() {
                b'&' => (Some(name(cursor)?), None),
                b'!' => (None, Some(tag(cursor)?)),
                _ => return Ok(all),
            };
            all.add(Self { anchor, tag, end: cursor.at })?;
            match in_flow {
                true => cursor.skip_gap(),
                false => cursor.at = cursor.layout.past_spaces_and_tabs(cursor.at),
            }
        }
    }
}

/// Reads the name after `&` or `*`.
pub(super) fn name<'t>(cursor: &mut Cursor<'t>) -> Parsed<&'t str> {
    let (layout, start) = (cursor.layout, cursor.at + 1);
    let mut end = start;
    while matches!(layout.byte(end), b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'-' | b'_') {
        end += 1;
    }
    // kustomize ends a name at `:` or `?`, and refuses the other characters that YAML 1.2 allows in it.
    if !(cursor.dialect == Dialect::Kustomize && end > start && matches!(layout.byte(end), b':' | b'?')) {
        while !layout.is_blank(end) && !is_flow_indicator(layout.byte(end)) {
            end += 1;
        }
    }
    if end == start {
        return Err(Fault::syntax(start, "an anchor or alias has no name; quote a value that starts with & or *"));
    }
    cursor.at = end;
    Ok(&layout.text[start..end])
}

fn tag(cursor: &mut Cursor<'_>) -> Parsed<Range<usize>> {
    let (layout, start) = (cursor.layout, cursor.at);
    let is_verbatim = layout.byte(start + 1) == b'<';
    let ends_at_comma = cursor.dialect == Dialect::Yaml12 && !is_verbatim;
    let mut end = start + 1 + usize::from(is_verbatim);
    while layout.byte(end).is_ascii_alphanumeric() || b"-_;/?:@&=+$,.!~*'()[]%#".contains(&layout.byte(end)) {
        if ends_at_comma && is_flow_indicator(layout.byte(end)) {
            break;
        }
        end += 1;
    }
    let is_closed = is_verbatim && layout.byte(end) == b'>';
    end += usize::from(is_closed);
    let is_delimited = layout.is_blank(end) || matches!(layout.byte(end), b',' | b']' | b'}');
    if is_closed != is_verbatim || !is_delimited {
        return Err(Fault::syntax(start, "a tag is malformed; quote a value that starts with !"));
    }
    cursor.at = end;
    Ok(start..end)
}
