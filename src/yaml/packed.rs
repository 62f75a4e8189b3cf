//! Stores nodes in eight bytes each, since at their full size they would take more memory than the text.

use std::ops::Range;

use super::raw::{Kind, Raw, Style};

const LENGTH_BITS: u32 = 16;
const LINK_BITS: u32 = 10;
const KINDS: [Kind; 4] = [Kind::Scalar, Kind::Alias, Kind::Map, Kind::List];
const KIND_SHIFT: u32 = LENGTH_BITS + LINK_BITS;
const STYLE_SHIFT: u32 = KIND_SHIFT + 2;
const UNPACKED: u32 = 1 << 31;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Packed {
    /// For a node that does not fit, its position in `unpacked`.
    start: u32,
    /// From the lowest bit: length, link, kind and style. For a node that does not fit, only its kind and `UNPACKED`.
    rest: u32,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct PackedNodes {
    packed: Vec<Packed>,
    /// The few that are long, tagged or marked.
    unpacked: Vec<Raw>,
}

impl PackedNodes {
    pub(super) fn with_capacity(capacity: usize) -> Self {
        Self { packed: Vec::with_capacity(capacity), unpacked: Vec::new() }
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.packed.shrink_to_fit();
    }

    #[inline]
    pub(super) fn len(&self) -> u32 {
        self.packed.len() as u32
    }

    #[inline(always)]
    pub(super) fn kind(&self, id: u32) -> Kind {
        KINDS[(self.packed[id as usize].rest >> KIND_SHIFT) as usize % KINDS.len()]
    }

    /// The nodes in its subtree.
    #[inline(always)]
    pub(super) fn size(&self, id: u32) -> u32 {
        if self.simple_scalar(id).is_some() { 1 } else { self.get(id).size() }
    }

    /// The span of a short plain scalar on one line, without tag or mark. Most nodes are of that sort, and in them all
    /// bits but the length are zero.
    #[inline(always)]
    pub(super) fn simple_scalar(&self, id: u32) -> Option<Range<usize>> {
        let Packed { start, rest } = self.packed[id as usize];
        (rest < 1 << LENGTH_BITS).then_some(start as usize..start as usize + rest as usize)
    }

    #[inline(always)]
    pub(super) fn get(&self, id: u32) -> Raw {
        let Packed { start, rest } = self.packed[id as usize];
        if rest >= UNPACKED {
            std::hint::cold_path();
            return self.unpacked[start as usize];
        }
        let (length, link) = (rest % (1 << LENGTH_BITS), (rest >> LENGTH_BITS) % (1 << LINK_BITS));
        let style = match rest >> STYLE_SHIFT {
            0 => Style::Plain,
            1 => Style::SingleQuoted,
            2 => Style::DoubleQuoted,
            3 => Style::Omitted,
            4 => Style::Block,
            5 => Style::Flow,
            _ => Style::BarePair,
        };
        Raw::new(start as usize..(start + length) as usize, self.kind(id), style, link)
    }

    #[inline(always)]
    pub(super) fn push(&mut self, raw: Raw) {
        let packed = self.pack(raw);
        self.packed.push(packed);
    }

    #[inline(always)]
    pub(super) fn update(&mut self, id: u32, change: impl FnOnce(&mut Raw)) {
        let mut raw = self.get(id);
        change(&mut raw);
        match self.packed[id as usize] {
            Packed { start, rest: UNPACKED.. } => self.unpacked[start as usize] = raw,
            _ => self.packed[id as usize] = self.pack(raw),
        }
    }

    #[inline(always)]
    fn pack(&mut self, raw: Raw) -> Packed {
        let (length, kind) = (raw.end - raw.start, (raw.kind as u32) << KIND_SHIFT);
        if length >= 1 << LENGTH_BITS || raw.link >= 1 << LINK_BITS || raw.is_tagged_or_marked() {
            std::hint::cold_path();
            self.unpacked.push(raw);
            return Packed { start: self.unpacked.len() as u32 - 1, rest: UNPACKED | kind };
        }
        Packed { start: raw.start, rest: (raw.style as u32) << STYLE_SHIFT | kind | raw.link << LENGTH_BITS | length }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::yaml::raw::Mark;

    #[test]
    fn every_node_comes_back_as_it_went_in() {
        use Style::*;
        let mut nodes = PackedNodes::default();
        for style in [Plain, SingleQuoted, DoubleQuoted, Omitted, Block, Flow, BarePair] {
            for kind in KINDS {
                for (length, link) in [(0, 0), (65_535, 0), (65_536, 0), (65_535, 1023), (65_536, 1), (1, 1024)] {
                    let (id, mut raw) = (nodes.len(), Raw::new(7..7 + length, kind, style, link));
                    nodes.push(raw);
                    assert_eq!((nodes.get(id), nodes.kind(id), nodes.size(id)), (raw, kind, raw.size()));
                    let is_simple = (style, kind, link) == (Plain, Kind::Scalar, 0) && length < 65_536;
                    assert_eq!(nodes.simple_scalar(id), is_simple.then(|| raw.span()));
                    nodes.update(id, |raw| raw.mark(Mark::Indexed));
                    raw.mark(Mark::Indexed);
                    assert_eq!((nodes.get(id), nodes.kind(id), nodes.size(id)), (raw, kind, raw.size()));
                    assert_eq!(nodes.simple_scalar(id), None);
                }
            }
        }
    }
}
