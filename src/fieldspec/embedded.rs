//! The files of `fieldspecs/`, as `build.rs` has cut and indexed them. A piece is parsed when a kind first needs it, so
//! a larger table does not slow the start.

use std::sync::OnceLock;

use serde::de::DeserializeOwned;

use super::format::Entry;
use super::index::Row;
use super::part::Part;

pub(super) struct Embedded<T> {
    json: &'static str,
    parsed: OnceLock<Box<T>>,
}

// It defines PARTS, their INDEX, and SHAPES sorted by name.
include!(concat!(env!("OUT_DIR"), "/table.rs"));

/// Reads data that `build.rs` has embedded. Going on with empty data would give wrong results in silence.
#[expect(clippy::expect_used, reason = "the data is fixed at build time, and a test parses each file")]
pub(crate) fn parse_embedded<T: DeserializeOwned>(json: &str) -> T {
    serde_json::from_str(json).expect("a file in fieldspecs/ does not fit its format")
}

impl<T: DeserializeOwned> Embedded<T> {
    const fn new(json: &'static str) -> Self {
        Self { json, parsed: OnceLock::new() }
    }

    pub(super) fn get(&self) -> &T {
        self.parsed.get_or_init(|| parse_embedded(self.json))
    }
}

pub(super) fn shape(name: &str) -> Option<&'static [Entry]> {
    let position = SHAPES.binary_search_by_key(&name, |(name, _)| name).ok()?;
    Some(SHAPES[position].1.get())
}
