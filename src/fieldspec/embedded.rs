//! The files of `fieldspecs/`. Each is parsed when a kind first needs it, so a larger table does not slow the start.

use std::sync::OnceLock;

use serde::de::DeserializeOwned;

use super::{File, glob};

/// What `build.rs` has noted about one file.
pub(super) struct Embedded {
    pub(super) name: &'static str,
    /// Patterns for the groups that it speaks of, or for the kinds where it states no group.
    subjects: &'static [&'static str],
    pub(super) shapes: &'static [&'static str],
    json: &'static str,
    parsed: OnceLock<File>,
}

include!(concat!(env!("OUT_DIR"), "/table.rs"));

/// Reads data that `build.rs` has embedded. Going on with empty data would give wrong results in silence.
#[expect(clippy::expect_used, reason = "the data is fixed at build time, and a test parses each file")]
pub(crate) fn parse_embedded<T: DeserializeOwned>(json: &str) -> T {
    serde_json::from_str(json).expect("a file in fieldspecs/ does not fit its format")
}

impl Embedded {
    pub(super) fn concerns(&self, group: &str, kind: &str) -> bool {
        let group = if group.is_empty() { "core" } else { group };
        self.subjects.iter().any(|subject| glob(subject, group) || glob(subject, kind))
    }

    pub(super) fn file(&self) -> &File {
        self.parsed.get_or_init(|| File::with_group_spread(parse_embedded(self.json)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_files_parse_and_their_shapes_are_unique() {
        for embedded in &EMBEDDED {
            assert_eq!(
                serde_json::from_str::<File>(embedded.json).err().map(|error| error.to_string()),
                None,
                "{}",
                embedded.name
            );
        }
        let mut shapes: Vec<_> = EMBEDDED.iter().flat_map(|embedded| embedded.shapes).collect();
        shapes.sort();
        assert_eq!(shapes.windows(2).find(|pair| pair[0] == pair[1]), None);
    }
}
