//! The parts of what the parser gives: a node that remembers its byte span, or a fault.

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
    Scalar,
    Alias,
    Map,
    List,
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
    /// The collection has so many children, or may merge so many, that searching it needs an index.
    Indexed = 4,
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

    pub(super) fn is_tagged_or_marked(&self) -> bool {
        self.tag != Tag::None || self.marks != 0
    }

    /// Whether this key names an entry of its map.
    pub(super) fn names_entry(&self) -> bool {
        !self.has(Mark::MergeKey) && !self.has(Mark::Shadowed)
    }
}
