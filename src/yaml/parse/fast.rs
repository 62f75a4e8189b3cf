//! The fast path: whole lines of the form `- key: value`, as programs write them.
//!
//! It reads a line only if it is sure of it, and otherwise stops before the token in doubt. The general parser then
//! reads up to the next line, so an anchor or an odd key slows down one line and no more. Both work on one builder,
//! and both use the same readers for quoted scalars, block scalars, folded lines and brackets.

use super::builder::{Builder, Slot};
use super::cursor::Cursor;
use super::scalars::{self, Context, Scanned};
use super::{block_scalar, flow};
use crate::yaml::layout::Layout;
use crate::yaml::raw::{Kind, Parsed};

/// The one gate. The scanner below knows only the line breaks of ASCII.
pub(super) fn applies(cursor: &Cursor<'_>) -> bool {
    cursor.may_start_entry && !cursor.layout.unicode_breaks && cursor.layout.past_spaces(cursor.line_start) == cursor.at
}

/// Reads lines from the first token of one, and leaves the cursor at the first token that it declines. The steps for
/// a plain line are forced inline, because calls would cost about as much as their work.
#[inline(never)]
pub(super) fn lines<'t>(cursor: &mut Cursor<'t>, builder: &mut Builder<'t>) -> Parsed {
    while line(cursor, builder)? {}
    cursor.skip_gap();
    Ok(())
}

/// Says whether it has read the whole line and stands at the first token of the next.
#[inline(always)]
fn line<'t>(cursor: &mut Cursor<'t>, builder: &mut Builder<'t>) -> Parsed<bool> {
    let layout = cursor.layout;
    let is_item = cursor.byte() == b'-' && layout.byte(cursor.at + 1) == b' ';
    if is_item {
        builder.start_entry(Kind::List, cursor.at, cursor.at - cursor.line_start)?;
        builder.slot = Slot::Open(cursor.at + 1);
        cursor.at = layout.past_spaces(cursor.at + 2);
    }
    let start = cursor.at;
    let mut words = plain_words(layout, start);
    // In the first column, `-` and `.` may start a document marker.
    if start == cursor.line_start && matches!(layout.byte(start), b'-' | b'.') {
        return Ok(false);
    }
    match words {
        Some(Words { end, stop }) if layout.byte(stop) == b':' => {
            builder.start_entry(Kind::Map, start, start - cursor.line_start)?;
            builder.plain_key(start..end);
            builder.slot = Slot::Open(stop + 1);
            (cursor.at, cursor.may_start_entry) = (layout.past_spaces(stop + 1), false);
            if cursor.byte() == b'\n' {
                return Ok(next_line(cursor));
            }
            words = plain_words(layout, cursor.at);
        }
        _ if is_item => {}
        _ => return Ok(false),
    }
    match words {
        Some(words) if layout.byte(words.stop) != b':' => Ok(plain_value(cursor, builder, words)),
        Some(_) => Ok(false),
        None => other_value(cursor, builder),
    }
}

#[inline(always)]
fn plain_value(cursor: &mut Cursor<'_>, builder: &mut Builder<'_>, words: Words) -> bool {
    let before = *cursor;
    let indent = builder.indent();
    cursor.at = words.stop;
    let is_at_token = next_line(cursor);
    // A token that is not indented deeper cannot continue the scalar.
    if is_at_token && cursor.at - cursor.line_start < indent {
        builder.plain(before.at..words.end);
        return true;
    }
    *cursor = before;
    let scalar = scalars::plain(cursor, Context::Block(indent));
    finish_scalar(cursor, builder, scalar)
}

/// Adds a scalar that one of the shared readers has read, unless it may be a key.
fn finish_scalar(cursor: &mut Cursor<'_>, builder: &mut Builder<'_>, scalar: Scanned) -> bool {
    if cursor.layout.byte(cursor.layout.past_spaces_and_tabs(cursor.at)) == b':' {
        cursor.at = scalar.span.start;
        return false;
    }
    builder.scalar(scalar);
    next_line(cursor)
}

#[inline(never)]
fn other_value<'t>(cursor: &mut Cursor<'t>, builder: &mut Builder<'t>) -> Parsed<bool> {
    match cursor.byte() {
        b'\n' | b'\r' | b'#' => {}
        b'"' | b'\'' => {
            let scalar = scalars::quoted(cursor)?;
            return Ok(finish_scalar(cursor, builder, scalar));
        }
        b'[' | b'{' => flow::collection(cursor, builder)?,
        b'|' | b'>' => {
            builder.scalar(block_scalar::read(cursor, builder.column().unwrap_or(0))?);
            cursor.skip_gap();
            return Ok(applies(cursor));
        }
        _ => return Ok(false),
    }
    Ok(next_line(cursor))
}

/// Moves to the next token, and says whether only spaces precede it on its line.
#[inline(always)]
fn next_line(cursor: &mut Cursor<'_>) -> bool {
    let layout = cursor.layout;
    if cursor.byte() == b'\n' {
        let token = find(layout, cursor.at + 1, |word| word ^ each(b' '));
        if layout.byte(token).is_ascii_graphic() && layout.byte(token) != b'#' {
            (cursor.line_start, cursor.at, cursor.may_start_entry) = (cursor.at + 1, token, true);
            return true;
        }
    }
    cursor.may_start_entry = false;
    cursor.skip_gap();
    applies(cursor)
}

/// One line of a plain scalar.
#[derive(Clone, Copy)]
struct Words {
    end: usize,
    /// The colon, comment or line break that ends it.
    stop: usize,
}

/// `None` unless a plain scalar surely starts here and its line holds no tab.
#[inline(always)]
fn plain_words(layout: Layout<'_>, start: usize) -> Option<Words> {
    match layout.byte(start) {
        b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'/' | b'.' | b'_' | b'$' | b'(' | b'^' | b'~' | b'+' | b'\\' => {}
        // Any other script. 0xef may start a byte order mark.
        0xc2..=0xee | 0xf0.. => {}
        b'-' if layout.byte(start + 1).is_ascii_graphic() => {}
        _ => return None,
    }
    let mut stop = start;
    loop {
        stop = find(layout, stop + 1, |word| {
            below(word, b' ') | below(word ^ each(b':'), 1) | below(word ^ each(b'#'), 1)
        });
        match layout.byte(stop) {
            b'\n' | b'\r' => break,
            b':' if matches!(layout.byte(stop + 1), b' ' | b'\n' | b'\r') => break,
            b'#' if layout.byte(stop - 1) == b' ' => break,
            b':' | b'#' => {}
            _ => return None,
        }
    }
    let mut end = stop;
    while layout.byte(end - 1) == b' ' {
        end -= 1;
    }
    Some(Words { end, stop })
}

/// Searches eight bytes at a time, which beats `memchr` on short lines. `hits` sets bits in the wanted bytes of a word,
/// and must want the zeros that pad the end of the text.
#[inline(always)]
fn find(layout: Layout<'_>, mut at: usize, hits: impl Fn(u64) -> u64) -> usize {
    loop {
        let word = match layout.text.as_bytes()[at..].first_chunk() {
            Some(bytes) => *bytes,
            None => std::array::from_fn(|offset| layout.byte(at + offset)),
        };
        match hits(u64::from_le_bytes(word)) {
            0 => at += 8,
            found => return at + found.trailing_zeros() as usize / 8,
        }
    }
}

const fn each(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

/// Sets a bit in the first byte that is less than the limit. The bytes after that one may be wrong.
const fn below(word: u64, limit: u8) -> u64 {
    word.wrapping_sub(each(limit)) & !word & each(0x80)
}
