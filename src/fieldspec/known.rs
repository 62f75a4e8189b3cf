//! Objects that the table knows by name: those that a cluster provides, and those that must keep their name.

use std::sync::LazyLock;

use serde::Deserialize;

use super::embedded::parse_embedded;
use super::format::Names;
use super::glob;
use super::globs::Globs;
use crate::yaml::OneOrMany;

/// An entry of `provided` or `fixedNames`.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct KnownObject {
    kind: String,
    name: Names,
    /// Empty for any namespace. A `None` stands for an object that states none.
    #[serde(default)]
    namespace: OneOrMany<Option<String>>,
    #[serde(default)]
    note: String,
}

/// One name of a built-in entry, as `build.rs` writes it.
struct BuiltIn {
    kind: &'static str,
    name: &'static str,
    namespaces: &'static [Option<&'static str>],
    note: &'static str,
}

/// One of the two lists of all built-in files. It needs no parsing, because a run consults it for every object.
pub(super) struct BuiltInList {
    /// Sorted by name.
    exact: &'static [BuiltIn],
    /// Each name that holds a `*`, with the text that stands before the first.
    patterns: &'static [(&'static str, BuiltIn)],
}

include!(concat!(env!("OUT_DIR"), "/known.rs"));

/// The keys that the cluster fills into a token Secret.
pub(crate) static TOKEN_KEYS: LazyLock<Vec<String>> =
    LazyLock::new(|| parse_embedded(include_str!(concat!(env!("OUT_DIR"), "/token-keys.json"))));

/// The namespace of the object that is looked for.
#[derive(Clone, Copy)]
pub(super) enum Whereabouts<'a> {
    In(&'a str),
    Unstated,
    Anywhere,
}

pub(super) struct KnownObjects {
    user: Vec<KnownObject>,
    /// Positions in `user`, by name.
    user_names: Globs<usize>,
    built_in: &'static BuiltInList,
}

impl KnownObjects {
    pub(super) fn new(user: Vec<KnownObject>, built_in: &'static BuiltInList) -> Self {
        let mut user_names = Globs::default();
        for (position, entry) in user.iter().enumerate() {
            entry.name.iter().for_each(|name| user_names.insert(name.split('*'), position));
        }
        Self { user, user_names, built_in }
    }

    /// The note of the entry that covers an object. The user's entries come first.
    pub(super) fn find(&self, kind: &str, whereabouts: Whereabouts<'_>, name: &str) -> Option<&str> {
        let mut note = None;
        self.user_names.for_each_match(name, |position| {
            let entry = &self.user[position];
            if entry.kind == kind && whereabouts.is_among(&entry.namespace) {
                note.get_or_insert(entry.note.as_str());
            }
        });
        note.or_else(|| {
            let mut entries = self.built_in.named(name);
            Some(entries.find(|entry| entry.kind == kind && whereabouts.is_among(entry.namespaces))?.note)
        })
    }
}

impl BuiltInList {
    fn named(&self, name: &str) -> impl Iterator<Item = &'static BuiltIn> {
        let first = self.exact.partition_point(|entry| entry.name < name);
        let exact = self.exact[first..].iter().take_while(move |entry| entry.name == name);
        let patterns =
            self.patterns.iter().filter(move |(start, entry)| name.starts_with(start) && glob(entry.name, name));
        exact.chain(patterns.map(|(_, entry)| entry))
    }
}

impl Whereabouts<'_> {
    fn is_among(self, namespaces: &[Option<impl AsRef<str>>]) -> bool {
        namespaces.is_empty()
            || match self {
                Self::In(namespace) => namespaces.iter().flatten().any(|pattern| glob(pattern.as_ref(), namespace)),
                Self::Unstated => namespaces.iter().any(Option::is_none),
                Self::Anywhere => true,
            }
    }
}
