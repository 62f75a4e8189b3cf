//! Measures what a tree would be with its aliases expanded, without expanding them.

use super::raw::{Fault, Kind, MAX_DEPTH, Mark, Parsed};
use super::table::Nodes;

/// Aliases may add this many nodes, plus `BUDGET_PER_NODE` for each node that is written out.
const BUDGET: u64 = 50_000;
const BUDGET_PER_NODE: u64 = 10;
/// A long scalar or tag costs as much as one node for each of these.
const BYTES_PER_NODE: u64 = 64;

/// Numbers every node of the expanded tree, so that two uses of one anchor can be told apart.
#[derive(Default)]
pub(super) struct Aliases {
    /// The number of each written node, and the total last. Empty without aliases, when it equals the id.
    numbers: Vec<u32>,
    /// In the order of the text.
    pub(super) uses: Vec<Use>,
}

#[derive(Clone, Copy)]
pub(super) struct Use {
    pub(super) id: u32,
    pub(super) is_key: bool,
    pub(super) merging_map: Option<u32>,
}

struct Open {
    id: u32,
    end: u32,
    /// `None` for a list.
    next_key: Option<u32>,
}

impl Aliases {
    pub(super) fn number(&self, id: u32) -> u32 {
        self.numbers.get(id as usize).copied().unwrap_or(id)
    }

    pub(super) fn measure(nodes: &Nodes) -> Parsed<Self> {
        let mut aliases = Self::default();
        if !nodes.has_aliases {
            return Ok(aliases);
        }
        let count = nodes.raw.len() as usize;
        let budget = BUDGET + BUDGET_PER_NODE * count as u64;
        let mut heights = vec![0u8; count];
        let mut open: Vec<Open> = Vec::new();
        let (mut total, mut added) = (0u64, 0u64);
        for id in 0..nodes.raw.len() {
            let raw = nodes.at(id);
            while open.pop_if(|collection| collection.end <= id).is_some() {}
            let map = open.last_mut().filter(|parent| parent.next_key == Some(id));
            let is_key = map.is_some();
            if let Some(map) = map {
                map.next_key = Some(id + 1 + nodes.at(id + 1).size());
            }
            aliases.numbers.push(total as u32);
            total += nodes.tag_span(id).map_or(0, |tag| tag.len() as u64 / BYTES_PER_NODE);
            let height = match raw.kind {
                Kind::Alias => {
                    let anchor = nodes.resolve(id);
                    let weight = aliases.number(anchor + nodes.at(anchor).size()) - aliases.number(anchor);
                    total += u64::from(weight);
                    added += u64::from(weight);
                    aliases.uses.push(Use { id, is_key, merging_map: merging_map(nodes, &open, id) });
                    heights[anchor as usize]
                }
                Kind::Scalar => {
                    total += 1 + u64::from(raw.end - raw.start) / BYTES_PER_NODE;
                    0
                }
                Kind::Map | Kind::List => {
                    total += 1;
                    open.push(Open { id, end: id + raw.link, next_key: (raw.kind == Kind::Map).then_some(id + 1) });
                    0
                }
            };
            if added > budget || total > u64::from(u32::MAX) {
                let problem = format!("aliases expand past the limit of {budget} nodes; write fewer levels of aliases");
                return Err(Fault::new(raw.start as usize, problem));
            }
            if open.len() + usize::from(height) > MAX_DEPTH {
                return Err(Fault::too_deep(raw.start as usize));
            }
            for (above, collection) in (height + 1..).zip(open.iter().rev()) {
                let known = &mut heights[collection.id as usize];
                if *known >= above {
                    break;
                }
                *known = above;
            }
        }
        aliases.numbers.push(total as u32);
        Ok(aliases)
    }
}

/// The map in which this alias is the value of `<<`, or an item of that value.
fn merging_map(nodes: &Nodes, open: &[Open], alias: u32) -> Option<u32> {
    let (map, value) = match open {
        [.., map, list] if nodes.at(list.id).kind == Kind::List => (map.id, list.id),
        [.., map] => (map.id, alias),
        [] => return None,
    };
    nodes.at(value - 1).has(Mark::MergeKey).then_some(map)
}
