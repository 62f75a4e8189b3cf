//! The parser's place in the text.

use crate::yaml::layout::{BOM, Layout};

/// Which reading holds for the few forms that mean one thing to kustomize and another in YAML 1.2:
/// U+0085, U+2028 and U+2029; `&a:b`; and `?a`, `a:,` and `!tag,` inside brackets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    Kustomize,
    Yaml12,
}

#[derive(Clone, Copy)]
pub(super) struct Cursor<'t> {
    pub(super) layout: Layout<'t>,
    pub(super) dialect: Dialect,
    pub(super) at: usize,
    /// The start of the last line that began with a gap, not inside a scalar.
    pub(super) line_start: usize,
    /// Only indentation, `-`, `?` and `:` precede on this line, so a key or a dash may stand here.
    pub(super) may_start_entry: bool,
}

impl<'t> Cursor<'t> {
    pub(super) fn new(layout: Layout<'t>, dialect: Dialect, at: usize) -> Self {
        let mut cursor = Self { layout, dialect, at, line_start: at, may_start_entry: true };
        cursor.start_line(at);
        cursor
    }

    #[inline]
    pub(super) fn byte(&self) -> u8 {
        self.layout.byte(self.at)
    }

    /// Whether this character stands here with a blank after it.
    pub(super) fn is_at_indicator(&self, indicator: u8) -> bool {
        self.byte() == indicator && self.layout.is_blank(self.at + 1)
    }

    pub(super) fn is_at_document_marker(&self) -> bool {
        self.at == self.line_start && self.layout.is_document_marker(self.at)
    }

    /// The spaces at the start of the line, if they and a tab are all that precedes.
    pub(super) fn spaces_before_tab(&self) -> Option<usize> {
        let spaces_end = self.layout.past_spaces(self.line_start);
        let tabbed = spaces_end < self.at && self.layout.past_spaces_and_tabs(spaces_end) == self.at;
        tabbed.then(|| spaces_end - self.line_start)
    }

    /// A byte order mark, which stands where two files were joined, takes up no column.
    pub(super) fn start_line(&mut self, mut at: usize) {
        while self.layout.is_bom(at) {
            at += BOM.len();
        }
        (self.at, self.line_start, self.may_start_entry) = (at, at, true);
    }

    /// Skips white space and comments. As in kustomize, a comment needs no blank before it here.
    #[inline]
    pub(super) fn skip_gap(&mut self) {
        loop {
            self.at = self.layout.past_spaces_and_tabs(self.at);
            if self.byte() == b'#' {
                self.at = self.layout.line_end(self.at);
            }
            match self.layout.break_length(self.at) {
                0 => return,
                length => self.start_line(self.at + length),
            }
        }
    }
}

pub(super) fn is_flow_indicator(byte: u8) -> bool {
    matches!(byte, b',' | b'[' | b']' | b'{' | b'}')
}
