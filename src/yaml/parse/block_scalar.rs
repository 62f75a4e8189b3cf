//! Reads a scalar under `|` or `>`.

use super::cursor::Cursor;
use super::scalars::{Scanned, break_value};
use crate::yaml::layout::Layout;
use crate::yaml::raw::{Fault, Parsed, Style};

/// The span runs from the header to the end of the last line, blank ones included. The cursor moves to the next line.
pub(super) fn read(cursor: &mut Cursor<'_>, parent_column: usize) -> Parsed<Scanned> {
    let (layout, start, folds) = (cursor.layout, cursor.at, cursor.byte() == b'>');
    let Header { chomping, indent, mut end } = header(layout, start)?;
    let indent = match indent {
        Some(indent) => parent_column + indent,
        None => first_indentation(layout, layout.past_break(end)).max(parent_column + 1),
    };
    let mut value = String::new();
    // The break of the last line with content, and those of the blank lines since, wait for what follows.
    let (mut line_break, mut blank_lines) = ("", String::new());
    let mut was_indented = false;
    let mut line = layout.past_break(end);
    while line < layout.text.len() {
        let content = layout.past_spaces(line).min(line + indent);
        let is_blank = layout.is_line_end(content);
        if !is_blank && content < line + indent {
            break;
        }
        end = layout.line_end(content);
        line = layout.past_break(end);
        if is_blank {
            blank_lines.push_str(break_value(layout, end));
            continue;
        }
        let is_indented = matches!(layout.byte(content), b' ' | b'\t');
        if folds && line_break == "\n" && !was_indented && !is_indented {
            line_break = if blank_lines.is_empty() { " " } else { "" };
        }
        value.extend([line_break, &blank_lines, &layout.text[content..end]]);
        blank_lines.clear();
        (line_break, was_indented) = (break_value(layout, end), is_indented);
    }
    match chomping {
        Some(b'-') => {}
        Some(_) => value.extend([line_break, &blank_lines]),
        None => value.push_str(line_break),
    }
    cursor.start_line(line);
    Ok(Scanned { span: start..end, style: Style::Block, decoded: Some(value) })
}

struct Header {
    /// `-` drops the final line breaks and `+` keeps them all.
    chomping: Option<u8>,
    indent: Option<usize>,
    /// The end of the header's line.
    end: usize,
}

fn header(layout: Layout<'_>, start: usize) -> Parsed<Header> {
    let (mut chomping, mut indent) = (None, None);
    let mut at = start + 1;
    loop {
        match layout.byte(at) {
            sign @ (b'-' | b'+') if chomping.is_none() => chomping = Some(sign),
            digit @ b'1'..=b'9' if indent.is_none() => indent = Some(usize::from(digit - b'0')),
            _ => break,
        }
        at += 1;
    }
    at = layout.past_spaces_and_tabs(at);
    if layout.byte(at) != b'#' && !layout.is_line_end(at) {
        return Err(Fault::syntax(
            at,
            "text follows | or > on its line; quote the value, or start it on the next line",
        ));
    }
    Ok(Header { chomping, indent, end: layout.line_end(at) })
}

/// The deepest indentation up to the first line with content. Unlike YAML 1.2, go-yaml counts the blank lines too.
fn first_indentation(layout: Layout<'_>, mut line: usize) -> usize {
    let mut deepest = 0;
    loop {
        let content = layout.past_spaces(line);
        deepest = deepest.max(content - line);
        if layout.break_length(content) == 0 {
            return deepest;
        }
        line = layout.past_break(content);
    }
}
