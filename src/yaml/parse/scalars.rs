//! Reads plain and quoted scalars, and folds their lines as go-yaml does.

use std::ops::Range;

use super::cursor::{Cursor, Dialect, is_flow_indicator};
use crate::yaml::layout::Layout;
use crate::yaml::raw::{Fault, Parsed, Style};

pub(super) struct Scanned {
    pub(super) span: Range<usize>,
    pub(super) style: Style,
    /// The value, unless it stands verbatim in the text.
    pub(super) decoded: Option<String>,
}

/// Where a plain scalar stands, which decides what ends it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Context {
    /// A further line belongs to the scalar if it has at least this indentation.
    Block(usize),
    Flow,
}

/// Reads a quoted or plain scalar.
pub(super) fn inline(cursor: &mut Cursor<'_>, context: Context) -> Parsed<Scanned> {
    let next = cursor.at + 1;
    let starts_plain = match cursor.byte() {
        b'"' | b'\'' => return quoted(cursor),
        b':' if context == Context::Flow && is_flow_indicator(cursor.layout.byte(next)) => false,
        b'-' | b'?' | b':' => !cursor.layout.is_blank(next),
        b'|' | b'>' => context == Context::Flow,
        b'&' | b'!' | b'%' | b'@' | b'`' => false,
        first => !is_flow_indicator(first),
    };
    match starts_plain {
        true => Ok(plain(cursor, context)),
        false => Err(Fault::syntax(cursor.at, "a character cannot stand here; quote the value")),
    }
}

pub(super) fn plain(cursor: &mut Cursor<'_>, context: Context) -> Scanned {
    let (layout, start) = (cursor.layout, cursor.at);
    let mut end = plain_line_end(cursor, start, context);
    let mut decoded: Option<String> = None;
    loop {
        let gap = layout.past_spaces_and_tabs(end);
        let (line, next) = past_breaks(layout, gap);
        let is_indented = match context {
            Context::Block(indent) => layout.past_spaces(line) - line >= indent,
            Context::Flow => true,
        };
        if next == gap || !is_indented || layout.byte(next) == b'#' {
            break;
        }
        let next_end = plain_line_end(cursor, next, context);
        let joins_another_file = context != Context::Flow && layout.is_bom(line);
        if next_end == next || layout.is_document_marker(line) || joins_another_file {
            break;
        }
        let value = decoded.get_or_insert_with(|| layout.text[start..end].to_owned());
        fold(layout, gap..next, value);
        value.push_str(&layout.text[next..next_end]);
        end = next_end;
    }
    cursor.at = end;
    Scanned { span: start..end, style: Style::Plain, decoded }
}

/// Where the words of a plain scalar end on this line.
fn plain_line_end(cursor: &Cursor<'_>, start: usize, context: Context) -> usize {
    let (layout, in_flow) = (cursor.layout, context == Context::Flow);
    let (mut at, mut end) = (start, start);
    loop {
        let ends = match layout.byte(at) {
            b' ' | b'\t' => {
                at += 1;
                continue;
            }
            b'#' => end < at,
            b':' if layout.is_blank(at + 1) => true,
            b':' => in_flow && cursor.dialect == Dialect::Yaml12 && is_flow_indicator(layout.byte(at + 1)),
            b',' | b'[' | b']' | b'{' | b'}' => in_flow,
            0 | b'\n' | b'\r' | 0xc2 | 0xe2 => layout.is_line_end(at),
            _ => false,
        };
        if ends {
            return end;
        }
        at += 1;
        end = at;
    }
}

/// Skips line breaks and the blanks after them. Gives the start of the last line and of its first word.
fn past_breaks(layout: Layout<'_>, mut at: usize) -> (usize, usize) {
    let mut line = at;
    while layout.break_length(at) > 0 {
        line = layout.past_break(at);
        at = layout.past_spaces_and_tabs(line);
    }
    (line, at)
}

/// What the line break at an offset adds to a value. Only U+2028 and U+2029 stay what they are.
pub(super) fn break_value(layout: Layout<'_>, at: usize) -> &str {
    match layout.break_length(at) {
        0 => "",
        3 => &layout.text[at..at + 3],
        _ => "\n",
    }
}

/// Adds the value of a gap that starts with a line break: a lone break is a space, and of several the first is dropped.
fn fold(layout: Layout<'_>, gap: Range<usize>, value: &mut String) {
    let second = layout.past_spaces_and_tabs(layout.past_break(gap.start));
    match break_value(layout, gap.start) {
        "\n" if second == gap.end => value.push(' '),
        "\n" => {}
        kept => value.push_str(kept),
    }
    push_breaks(layout, second..gap.end, value);
}

fn push_breaks(layout: Layout<'_>, gap: Range<usize>, value: &mut String) {
    let mut at = layout.past_spaces_and_tabs(gap.start);
    while at < gap.end {
        value.push_str(break_value(layout, at));
        at = layout.past_spaces_and_tabs(layout.past_break(at));
    }
}

pub(super) fn quoted(cursor: &mut Cursor<'_>) -> Parsed<Scanned> {
    let (layout, start, quote) = (cursor.layout, cursor.at, cursor.byte());
    let unclosed = || Fault::syntax(start, "a quote is not closed");
    let next_word = |gap: usize| match past_breaks(layout, gap) {
        (line, _) if layout.unicode_break_length(gap) == 0 && layout.is_document_marker(line) => Err(unclosed()),
        (_, word) => Ok(word),
    };
    let mut value = String::new();
    // The text from `copied` to `at` belongs to the value as it stands.
    let (mut copied, mut at) = (start + 1, start + 1);
    loop {
        let is_special = |byte: &u8| *byte == quote || matches!(byte, b'\\' | b'\n' | b'\r' | 0xc2 | 0xe2);
        at += layout.text.as_bytes()[at..].iter().position(is_special).ok_or_else(unclosed)?;
        match layout.byte(at) {
            b'\'' if layout.byte(at + 1) == b'\'' => {
                value.push_str(&layout.text[copied..=at]);
                at += 2;
            }
            b'\'' | b'"' => break,
            b'\\' if quote == b'"' && layout.break_length(at + 1) > 0 => {
                value.push_str(&layout.text[copied..at]);
                let second_line = layout.past_break(at + 1);
                at = next_word(at + 1)?;
                push_breaks(layout, second_line..at, &mut value);
            }
            b'\\' if quote == b'"' => {
                value.push_str(&layout.text[copied..at]);
                let problem = "a backslash starts no known escape; double it, or use single quotes";
                let (character, length) = escape(&layout.text[at..]).ok_or_else(|| Fault::syntax(at, problem))?;
                value.push(character);
                at += length;
            }
            _ if layout.break_length(at) > 0 => {
                value.push_str(layout.text[copied..at].trim_end_matches([' ', '\t']));
                let gap = at..next_word(at)?;
                at = gap.end;
                fold(layout, gap, &mut value);
            }
            _ => {
                at += 1;
                continue;
            }
        }
        copied = at;
    }
    cursor.at = at + 1;
    let decoded = (copied > start + 1).then(|| value + &layout.text[copied..at]);
    let style = if quote == b'"' { Style::DoubleQuoted } else { Style::SingleQuoted };
    Ok(Scanned { span: start..at + 1, style, decoded })
}

/// The character for the escape at the start of a text, and the escape's length.
fn escape(text: &str) -> Option<(char, usize)> {
    let hex = |digits: Range<usize>| text.get(digits)?.chars().try_fold(0, |code, c| Some(code * 16 + c.to_digit(16)?));
    let character = match *text.as_bytes().get(1)? {
        b'x' => return Some((char::from_u32(hex(2..4)?)?, 4)),
        b'U' => return Some((char::from_u32(hex(2..10)?)?, 10)),
        // JSON writes a character beyond U+FFFF as two escapes. kubectl reads half of such a pair as U+FFFD.
        b'u' => {
            let first = hex(2..6)? as u16;
            let second = hex(8..12).filter(|_| text[6..].starts_with("\\u")).unwrap_or(0) as u16;
            let character = char::decode_utf16([first, second]).next()?.unwrap_or(char::REPLACEMENT_CHARACTER);
            return Some((character, 6 * character.len_utf16()));
        }
        b'0' => '\0',
        b'a' => '\x07',
        b'b' => '\x08',
        b't' => '\t',
        b'n' => '\n',
        b'v' => '\x0b',
        b'f' => '\x0c',
        b'r' => '\r',
        b'e' => '\x1b',
        b'N' => '\u{85}',
        b'_' => '\u{a0}',
        b'L' => '\u{2028}',
        b'P' => '\u{2029}',
        itself @ (b' ' | b'\t' | b'"' | b'\'' | b'/' | b'\\') => char::from(itself),
        _ => return None,
    };
    Some((character, 2))
}
