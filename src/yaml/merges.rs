//! What `<<` brings into a map.

use foldhash::HashSet;

use super::index::{Index, MergedKey};
use super::node::Node;
use super::raw::Mark;

impl<'t> Node<'t> {
    pub(super) fn merges(self) -> bool {
        self.raw().has(Mark::Merges)
    }

    /// The maps that `<<` brings in, the strongest first. As in kubectl, a second `<<` wins over the first.
    pub(crate) fn merged_maps(self) -> Vec<Node<'t>> {
        let Some(index) = self.merge_index() else { return Vec::new() };
        let keys = &index.keys(&self.tree.nodes, &self.tree.text, self.id).merging;
        keys.iter().rev().flat_map(|key| self.child(key + 1).one_or_many()).collect()
    }

    /// Each merged map that writes a key, at any depth and the strongest first, with the id of that key.
    pub(super) fn merged_keys(self, wanted: &str) -> impl Iterator<Item = (Node<'t>, u32)> {
        let all = self.merge_index().map_or(&[][..], |index| index.merged.get_or_init(|| self.sorted_merged_keys()));
        let first = all.partition_point(|key| self.key_text(key.id) < wanted);
        let keys = all[first..].iter().take_while(move |key| self.key_text(key.id) == wanted);
        keys.map(move |key| (Self { id: key.map, shift: self.shift + key.shift, ..self }, key.id))
    }

    fn merge_index(self) -> Option<&'t Index> {
        self.tree.index(self.id).filter(|_| self.merges())
    }

    fn sorted_merged_keys(self) -> Vec<MergedKey> {
        let mut keys = Vec::new();
        Self { shift: 0, ..self }.list_merged_keys(&mut keys);
        keys.sort_by_key(|key| self.key_text(key.id));
        keys
    }

    fn list_merged_keys(self, keys: &mut Vec<MergedKey>) {
        for map in self.merged_maps() {
            keys.extend(map.own_pairs().map(|(id, _)| MergedKey { id, map: map.id, shift: map.shift }));
            map.list_merged_keys(keys);
        }
    }

    #[cold]
    pub(super) fn merged_entries(self) -> Vec<(&'t str, Node<'t>)> {
        let mut seen: HashSet<&str> = self.own_entries().map(|(key, _)| key).collect();
        self.merged_maps().into_iter().flat_map(Self::entries).filter(|(key, _)| seen.insert(key)).collect()
    }
}

#[cfg(test)]
mod tests {
    use crate::yaml::Tree;

    #[test]
    fn a_lookup_finds_the_very_node_that_the_entries_list() {
        let text = "
            a: &a {w: a, x: a, y: a, y: again}
            b: &b {<<: *a, x: b, z: b}
            c: &c {<<: [{z: inline, <<: {v: deep}}, *b], <<: {w: second}, own: c}
            d: [*c, {<<: *c, x: d}, *c]
        ";
        let tree = Tree::parse(text.to_owned()).unwrap();
        let root = tree.documents().next().unwrap();
        for (map, x) in root.get("d").unwrap().items().chain(root.get("c")).zip(["b", "d", "b", "b"]) {
            let found = ["own", "v", "w", "x", "y", "z", "none", "<<"].map(|key| map.text_at(key).unwrap_or("-"));
            assert_eq!(found, ["c", "deep", "second", x, "again", "inline", "-", "-"]);
            for (key, value) in map.entries() {
                assert_eq!(map.get(key).unwrap().key(), value.key(), "{key}");
                assert_eq!(map.key_node(key).unwrap().text(), Some(key));
            }
        }
    }
}
