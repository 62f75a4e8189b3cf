//! An edited text that still borrows its unchanged parts, so that a large input is not held twice.

use std::borrow::Cow;

use super::layout::BOM;

/// No piece is empty.
#[derive(Default)]
pub(crate) struct Pieces<'s>(Vec<Cow<'s, str>>);

impl<'s> Pieces<'s> {
    pub(crate) fn push(&mut self, piece: impl Into<Cow<'s, str>>) {
        let piece = piece.into();
        // Where line ends are mixed, a CR and an LF that meet here are two breaks and must not become one.
        if piece.starts_with('\n') && self.0.last().is_some_and(|last| last.ends_with('\r')) {
            self.0.push("\n".into());
        }
        self.0.extend(Some(piece).filter(|piece| !piece.is_empty()));
    }

    /// Adds another text, without its byte order mark.
    pub(crate) fn append(&mut self, mut other: Self) {
        if let Some(first) = other.0.first_mut().filter(|first| !self.is_empty() && first.starts_with(BOM)) {
            *first = first[BOM.len()..].to_owned().into();
        }
        other.0.into_iter().for_each(|piece| self.push(piece));
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn first_line(&self) -> &str {
        self.0.first().and_then(|first| first.trim_start_matches(BOM).split(['\r', '\n']).next()).unwrap_or_default()
    }

    pub(super) fn is_inside_line(&self) -> bool {
        self.0.last().is_some_and(|last| last != BOM && !last.ends_with(['\r', '\n']))
    }

    pub(super) fn ends_in_word(&self) -> bool {
        self.is_inside_line() && self.0.last().is_some_and(|last| !last.ends_with([' ', '\t', '"', '\'', ']', '}']))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|piece| &**piece)
    }
}

impl From<String> for Pieces<'_> {
    fn from(text: String) -> Self {
        let mut pieces = Self::default();
        pieces.push(text);
        pieces
    }
}
