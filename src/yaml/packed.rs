//! Stores nodes in eight bytes each, since at their full size they would take more memory than the text.

use super::raw::{Kind, Raw, Style};

const LENGTH_BITS: u32 = 16;
const LINK_BITS: u32 = 10;
const KINDS: [Kind; 4] = [Kind::Map, Kind::List, Kind::Scalar, Kind::Alias];
const UNPACKED: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Packed {
    /// For a node that does not fit, its position in `unpacked`.
    start: u32,
    /// From the lowest bit: length, link, kind and style. Or else `UNPACKED`.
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
    pub(super) fn get(&self, id: u32) -> Raw {
        let Packed { start, rest } = self.packed[id as usize];
        if rest == UNPACKED {
            std::hint::cold_path();
            return self.unpacked[start as usize];
        }
        let (length, rest) = (rest % (1 << LENGTH_BITS), rest >> LENGTH_BITS);
        let (link, rest) = (rest % (1 << LINK_BITS), rest >> LINK_BITS);
        let style = match rest >> 2 {
            0 => Style::Plain,
            1 => Style::SingleQuoted,
            2 => Style::DoubleQuoted,
            3 => Style::Omitted,
            4 => Style::Block,
            5 => Style::Flow,
            _ => Style::BarePair,
        };
        Raw::new(start as usize..(start + length) as usize, KINDS[rest as usize % 4], style, link)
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
            Packed { start, rest: UNPACKED } => self.unpacked[start as usize] = raw,
            _ => self.packed[id as usize] = self.pack(raw),
        }
    }

    #[inline(always)]
    fn pack(&mut self, raw: Raw) -> Packed {
        let length = raw.end - raw.start;
        if length >= 1 << LENGTH_BITS || raw.link >= 1 << LINK_BITS || raw.is_tagged_or_marked() {
            std::hint::cold_path();
            self.unpacked.push(raw);
            return Packed { start: self.unpacked.len() as u32 - 1, rest: UNPACKED };
        }
        let form = (raw.style as u32) << 2 | raw.kind as u32;
        Packed { start: raw.start, rest: (form << LINK_BITS | raw.link) << LENGTH_BITS | length }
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
                for (length, link) in [(0, 0), (65_535, 1023), (65_536, 1), (1, 1024)] {
                    let (id, mut raw) = (nodes.len(), Raw::new(7..7 + length, kind, style, link));
                    nodes.push(raw);
                    assert_eq!(nodes.get(id), raw);
                    nodes.update(id, |raw| raw.mark(Mark::Large));
                    raw.mark(Mark::Large);
                    assert_eq!(nodes.get(id), raw);
                }
            }
        }
    }
}
