//! Finishes an edited text. Placeholders become the scalars that they stand for, and an entry that the editor wrote
//! anew gets back the spelling of its key and the comment on its first line.

use std::ops::Range;

use super::patch::{Placeholders, Spelling};
use crate::yaml::{Node, Tree};

struct Restorer<'t> {
    text: &'t str,
    old_text: &'t str,
    placeholders: &'t Placeholders<'t>,
    replacements: Vec<(Range<usize>, String)>,
}

pub(super) fn restore<'t>(edited: &'t Tree, old: &'t Tree, placeholders: &'t Placeholders<'t>) -> String {
    let text = edited.text();
    let mut restorer = Restorer { text, old_text: old.text(), placeholders, replacements: Vec::new() };
    for (root, old_root) in edited.documents().zip(old.documents()) {
        restorer.visit(root, Some(old_root), false);
    }
    restorer.replacements.sort_by_key(|(range, _)| range.start);
    let (mut restored, mut at) = (String::with_capacity(text.len()), 0);
    for (range, replacement) in &restorer.replacements {
        restored.extend([&text[at..range.start.max(at)], replacement]);
        at = at.max(range.end);
    }
    restored + &text[at..]
}

impl<'t> Restorer<'t> {
    fn visit(&mut self, node: Node<'t>, old: Option<Node<'t>>, in_flow: bool) {
        if !node.is_written_here() {
            return;
        }
        match self.placeholders.get(node) {
            Some(Spelling::Yaml(scalar)) => self.replacements.push((node.span(), scalar.respelled(in_flow))),
            Some(Spelling::Json(text)) => self.replacements.push((node.span(), text.clone())),
            None => {}
        }
        let in_flow = in_flow || node.is_flow();
        node.items().for_each(|item| self.visit(item, None, in_flow));
        node.merged_maps().into_iter().for_each(|merged| self.visit(merged, old, in_flow));
        for (name, value) in node.own_entries() {
            let old_entry = old.and_then(|old| old.key_node(name).zip(old.get(name)));
            self.visit(value, old_entry.map(|(_, old_value)| old_value), in_flow);
            let Some(key) = node.key_node(name).filter(|key| key.is_written_here()) else { continue };
            self.visit(key, None, in_flow);
            if let Some((old_key, old_value)) = old_entry {
                self.restore_key(key, old_key, in_flow);
                if !in_flow && old_key.is_written_here() {
                    self.restore_comment((key, value), (old_key, old_value));
                }
            }
        }
    }

    fn restore_key(&mut self, key: Node<'t>, old: Node<'t>, in_flow: bool) {
        if key.written() != old.written() && key.tag().is_none() && old.is_one_line() {
            self.replacements.push((key.span(), old.respelled(in_flow)));
        }
    }

    fn restore_comment(&mut self, entry: (Node<'t>, Node<'t>), old: (Node<'t>, Node<'t>)) {
        let (rest, old_rest) = (rest_of_line(self.text, entry), rest_of_line(self.old_text, old));
        if let Some(comment) = comment_in(&self.old_text[old_rest]).filter(|_| !self.text[rest.clone()].contains('#')) {
            self.replacements.push((rest.end..rest.end, comment.to_owned()));
        }
    }
}

/// What follows a key on its line, and follows the value too if that ends there.
fn rest_of_line(text: &str, (key, value): (Node<'_>, Node<'_>)) -> Range<usize> {
    let start = key.span().end;
    let end = text[start..].find(['\r', '\n']).map_or(text.len(), |length| start + length);
    if (start..=end).contains(&value.span().end) { value.span().end..end } else { start..end }
}

/// With the blanks before it. After a quote, `#` may be part of a string that goes on below.
fn comment_in(rest: &str) -> Option<&str> {
    let before = &rest[..rest.find('#')?];
    let code = before.trim_end_matches([' ', '\t']);
    (code.len() < before.len() && !code.contains(['"', '\''])).then(|| &rest[code.len()..])
}
