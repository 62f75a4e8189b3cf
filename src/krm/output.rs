//! Writes the input back in the form that it came in, with a run's changes.

use foldhash::HashSet;

use super::{Input, Source};
use crate::finding::Code;
use crate::parallel;
use crate::yaml::{self, Edits, Node, NodeKey, Pieces, Syntax, Value};

/// The tags that `report::results` writes.
const OUR_TAGS: [&str; 2] = ["code", "line"];

/// All that a run changes. The default changes nothing.
#[derive(Default)]
pub(crate) struct Output<'t> {
    pub(crate) edits: Edits<'t>,
    pub(crate) added: Vec<Value>,
    /// Items of a ResourceList.
    pub(crate) removed: HashSet<NodeKey>,
}

impl<'t> Output<'t> {
    /// `results` go only into a ResourceList.
    pub(crate) fn render<'s: 't>(mut self, input: &Input<'s>, results: Vec<Value>) -> Pieces<'s> {
        if let Some(wrapper) = input.wrapper {
            self.change_items(wrapper);
        }
        if let Some(list) = input.resource_list() {
            self.replace_results(list, results);
        }
        input.skipped.iter().for_each(|(_, root)| self.edits.drop_document(*root));
        let skipped: HashSet<NodeKey> = input.skipped.iter().map(|(_, root)| root.key()).collect();
        let has_resources =
            |source: &&Source| !source.from_directory || source.documents().any(|root| !skipped.contains(&root.key()));
        let text = match &input.sources.iter().filter(has_resources).collect::<Vec<_>>()[..] {
            [source] if self.added.is_empty() => self.edits.pieces(&source.tree, false),
            sources => self.stream(sources),
        };
        // The process is about to end, which frees many small values faster than dropping them does.
        std::mem::forget(self);
        text
    }

    fn change_items(&mut self, wrapper: Node<'t>) {
        let added = std::mem::take(&mut self.added);
        match wrapper.get("items").filter(|items| items.items().next().is_some()) {
            Some(items) => {
                if !self.removed.is_empty() {
                    self.edits.remove_items(items, |item| self.removed.contains(&item.key()));
                }
                added.into_iter().for_each(|item| self.edits.push(items, item));
            }
            None if added.is_empty() => {}
            None => self.edits.set(wrapper, "items", Value::List(added)),
        }
    }

    /// Replaces the results of an earlier run of ours, and keeps those of other functions.
    fn replace_results(&mut self, list: Node<'t>, ours: Vec<Value>) {
        let earlier = || list.get("results").into_iter().flat_map(Node::items);
        let foreign = earlier().filter(|result| !is_our_result(*result));
        let results: Vec<Value> = foreign.map(|result| self.edits.evaluate(result)).chain(ours).collect();
        if !results.is_empty() {
            self.edits.set(list, "results", Value::List(results));
        } else if earlier().next().is_some() {
            self.edits.remove(list, "results");
        }
    }

    fn stream<'s: 't>(&self, sources: &[&'s Source]) -> Pieces<'s> {
        let is_bare_json = |source: &&Source| {
            source.tree.syntax().json && !source.tree.text().lines().any(|line| line.starts_with("---"))
        };
        let json = !sources.is_empty() && sources.iter().all(is_bare_json);
        let syntax = Syntax { json, ..sources.last().map_or(Syntax::YAML, |source| source.tree.syntax()) };
        let texts = sources.iter().map(|source| self.edits.pieces(&source.tree, true));
        let mut out = Pieces::default();
        for text in texts.chain(parallel::map(&self.added, |object| yaml::document(object, syntax).into())) {
            if !json && !out.is_empty() && text.first_line() != "---" {
                // A directive may only follow a document that has been ended.
                out.push(if text.first_line().starts_with('%') { "..." } else { "---" });
                out.push(syntax.newline);
            }
            out.append(text);
        }
        out
    }
}

/// A result does not name the function that wrote it, and others use `tags.code` too. So ours are known by the form
/// that every release has given them: one of our codes, no other tag, and a sentence that starts with the resource.
fn is_our_result(result: Node<'_>) -> bool {
    let (Some(tags), Some(message)) = (result.get("tags"), result.text_at("message")) else { return false };
    let kind = result.get("resourceRef").and_then(|resource| resource.text_at("kind"));
    Code::ALL.iter().any(|code| tags.text_at("code") == Some(code.name()))
        && tags.entries().all(|(tag, _)| OUR_TAGS.contains(&tag))
        && message.starts_with(kind.unwrap_or_default())
        && message.lines().next().is_some_and(|headline| headline.ends_with('.'))
}
