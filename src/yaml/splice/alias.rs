//! Keeps an edit from leaking through an anchor: an alias that should now differ from it is written out.

use super::Splicer;
use crate::yaml::aliases::Use;
use crate::yaml::node::Node;
use crate::yaml::raw::Style;
use crate::yaml::value::Value;

impl<'t> Splicer<'_, 't> {
    pub(super) fn aliases(&mut self) {
        for &Use { id, is_key, merging_map } in &self.tree.aliases.uses {
            let (alias, anchor) = (Node::home(self.tree, id), Node::home(self.tree, self.tree.nodes.resolve(id)));
            let anchor_is_gone = self.is_gone(anchor.id);
            if self.is_gone(id) || !(anchor_is_gone || self.edits.touch(alias) || self.edits.touch(anchor)) {
                continue;
            }
            let visible = |value: Value| match (value, merging_map) {
                (Value::Map(mut entries), Some(map)) => {
                    entries.retain(|(key, _)| !self.overrides(Node::home(self.tree, map), key));
                    Value::Map(entries)
                }
                (value, _) => value,
            };
            if anchor_is_gone || visible(self.edits.evaluate(alias)) != visible(self.edits.evaluate(anchor)) {
                self.replace_alias(id, alias, is_key);
            }
        }
    }

    fn replace_alias(&mut self, id: u32, alias: Node<'t>, is_key: bool) {
        let span = self.tree.nodes.at(id).span();
        let next = self.layout.next_token(span.end);
        let mut writer = self.writer();
        // In `{*key:value}` only a quote could end the key in the same way.
        let has_tight_colon = self.layout.byte(next) == b':' && !self.layout.is_blank(next + 1);
        if is_key && (has_tight_colon || alias.raw().style == Style::Omitted) {
            writer.double_quoted(alias.spelling().unwrap_or_default());
        } else {
            self.write_out(alias, &mut writer);
        }
        self.replace(span, id, writer.out);
    }

    /// Whether a map will have a key of its own that hides a merged one.
    fn overrides(&self, map: Node<'t>, key: &str) -> bool {
        let changes = self.edits.collections.get(&map.key()).map(|(_, changes)| changes);
        map.own_value(key)
            .is_some_and(|id| !matches!(changes.and_then(|changes| changes.replaced.get(&id)), Some(None)))
    }
}
