//! What the parser gives: a flat list of nodes that remember their byte spans, or a fault.

use std::ops::Range;

pub(super) const MAX_DEPTH: usize = 200;

/// A parse error that is still placed by byte offset.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Fault {
    pub(super) offset: usize,
    pub(super) problem: String,
}

impl Fault {
    /// The box keeps the parser's results small enough for a register.
    #[cold]
    pub(super) fn new(offset: usize, problem: impl Into<String>) -> Box<Self> {
        Box::new(Self { offset, problem: problem.into() })
    }

    #[cold]
    pub(super) fn syntax(offset: usize, problem: &str) -> Box<Self> {
        Self::new(offset, format!("not valid YAML or JSON: {problem}"))
    }

    #[cold]
    pub(super) fn too_deep(offset: usize) -> Box<Self> {
        Self::new(offset, format!("nesting passes the limit of {MAX_DEPTH} levels; flatten the document"))
    }
}

pub(super) type Parsed<T = ()> = Result<T, Box<Fault>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Map,
    List,
    Scalar,
    Alias,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    Plain,
    SingleQuoted,
    DoubleQuoted,
    /// A value that was left out, as in `key:`.
    Omitted,
    /// An indented collection, or a scalar under `|` or `>`.
    Block,
    Flow,
    /// `key: value` inside a flow list: a map without braces.
    BarePair,
}

/// What a tag makes of a scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tag {
    None,
    /// `!!str`, or a tag that kubectl does not know.
    Text,
    /// `!!int` and the like, under which even a quoted scalar is read as a plain one.
    Typed,
    /// `!!binary` that decodes to UTF-8, which is then the value.
    EncodedText,
    /// Other `!!binary`. The value stays encoded.
    Bytes,
}

/// A rare fact about a node, which takes one bit.
#[derive(Clone, Copy)]
pub(super) enum Mark {
    /// The map has a `<<` key.
    Merges = 1,
    /// The map has a key more than once.
    Repeats = 2,
    /// The collection has so many children that searching it needs an index.
    Large = 4,
    /// The key is `<<`.
    MergeKey = 8,
    /// The key comes again later in its map, so this entry does not count.
    Shadowed = 16,
}

/// One node. Its children follow it in the list, keys and values in turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Raw {
    /// The span leaves out anchor and tag.
    pub(super) start: u32,
    pub(super) end: u32,
    /// Collection: nodes in the subtree. Alias: distance back to the anchor.
    /// Scalar: 0 if the value stands verbatim in the text, else its number in `decoded`.
    pub(super) link: u32,
    pub(super) kind: Kind,
    pub(super) style: Style,
    pub(super) tag: Tag,
    marks: u8,
}

impl Raw {
    pub(super) fn new(span: Range<usize>, kind: Kind, style: Style, link: u32) -> Self {
        Self { start: span.start as u32, end: span.end as u32, link, kind, style, tag: Tag::None, marks: 0 }
    }

    pub(super) fn span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub(super) fn size(&self) -> u32 {
        if matches!(self.kind, Kind::Map | Kind::List) { self.link } else { 1 }
    }

    pub(super) fn is_block_scalar(&self) -> bool {
        self.kind == Kind::Scalar && self.style == Style::Block
    }

    pub(super) fn has(&self, mark: Mark) -> bool {
        self.marks & mark as u8 != 0
    }

    pub(super) fn mark(&mut self, mark: Mark) {
        self.marks |= mark as u8;
    }

    /// Whether this key names an entry of its map.
    pub(super) fn names_entry(&self) -> bool {
        !self.has(Mark::MergeKey) && !self.has(Mark::Shadowed)
    }
}

/// The ids of a key that its map already had, and of that map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Repeat {
    pub(super) key: u32,
    pub(super) map: u32,
}

/// Nodes without their text. The side lists are sorted by id.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Nodes {
    pub(super) raw: Vec<Raw>,
    pub(super) decoded: Vec<Box<str>>,
    /// Where the tag of each tagged node is written.
    pub(super) tags: Vec<(u32, Range<usize>)>,
    /// The collections that are marked as large.
    pub(super) large: Vec<u32>,
    pub(super) repeats: Vec<Repeat>,
    pub(super) has_aliases: bool,
}

impl Nodes {
    pub(super) fn at(&self, id: u32) -> &Raw {
        &self.raw[id as usize]
    }

    /// The ids of the nodes that follow each other from `first` up to `end`.
    pub(super) fn siblings(&self, first: u32, end: u32) -> impl Iterator<Item = u32> + '_ {
        let mut next = first;
        std::iter::from_fn(move || {
            let id = next;
            (id < end).then(|| {
                next += self.at(id).size();
                id
            })
        })
    }

    pub(super) fn children(&self, id: u32) -> impl Iterator<Item = u32> + '_ {
        self.siblings(id + 1, id + self.at(id).size())
    }

    /// The ids of all keys that are written in a map. Each value has the id after its key's.
    pub(super) fn keys(&self, id: u32) -> impl Iterator<Item = u32> + '_ {
        let map = self.at(id);
        let end = id + if map.kind == Kind::Map { map.link } else { 0 };
        let mut next = id + 1;
        std::iter::from_fn(move || {
            let key = next;
            (key < end).then(|| {
                next += 1 + self.at(key + 1).size();
                key
            })
        })
    }

    pub(super) fn roots(&self) -> impl Iterator<Item = u32> + '_ {
        self.siblings(0, self.raw.len() as u32)
    }

    /// The anchored node of an alias, and any other node itself.
    pub(super) fn resolve(&self, id: u32) -> u32 {
        let raw = self.at(id);
        if raw.kind == Kind::Alias { id - raw.link } else { id }
    }

    #[inline]
    pub(super) fn scalar<'a>(&'a self, text: &'a str, id: u32) -> Option<&'a str> {
        let raw = self.at(id);
        match (raw.kind, raw.link, raw.style) {
            (Kind::Scalar, 0, Style::Plain) => text.get(raw.span()),
            (Kind::Map | Kind::List, ..) => None,
            _ => self.other_scalar(text, id),
        }
    }

    fn other_scalar<'a>(&'a self, text: &'a str, id: u32) -> Option<&'a str> {
        let raw = self.at(self.resolve(id));
        let Range { start, end } = raw.span();
        match (raw.kind, raw.link, raw.style) {
            (Kind::Scalar, 0, Style::SingleQuoted | Style::DoubleQuoted) => text.get(start + 1..end - 1),
            (Kind::Scalar, 0, _) => text.get(start..end),
            (Kind::Scalar, number, _) => Some(&self.decoded[number as usize - 1]),
            _ => None,
        }
    }

    pub(super) fn tag_span(&self, id: u32) -> Option<Range<usize>> {
        let position = self.tags.binary_search_by_key(&id, |(tagged, _)| *tagged).ok()?;
        Some(self.tags[position].1.clone())
    }
}
