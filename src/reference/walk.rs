//! One pass over a resource, which finds the fields that its kind's rules point at.

use std::ops::Range;

use super::choice::{Candidate, choose};
use super::reach::Scope;
use super::{Reach, Reference};
use crate::fieldspec::{Action, Catalog, Format, Mark, Rule, Siblings, States, Tier};
use crate::krm::{Resource, names};
use crate::parallel;
use crate::yaml::Node;

/// This many resources share one walk's stacks, and are worth a thread.
const BATCH: usize = 256;

/// All references, in the order of the input.
pub(crate) fn find_references<'a>(resources: &'a [Resource<'a>], catalog: &'a Catalog<'a>) -> Vec<Reference<'a>> {
    let batches = parallel::consume(resources.chunks(BATCH).collect(), |batch| {
        let mut walk = Walk::default();
        batch.iter().for_each(|resource| walk.resource(resource, catalog));
        walk.found
    });
    let mut references = Vec::with_capacity(batches.iter().map(Vec::len).sum());
    batches.into_iter().for_each(|batch| references.extend(batch));
    references
}

#[derive(Default)]
struct Walk<'a> {
    states: States<'a>,
    /// Those that enclose the present node, the outermost first.
    scopes: Vec<Scope<'a>>,
    /// The rules that end at the present node or at a map above it, the outermost first.
    matched: Vec<Match<'a>>,
    /// Room for `choose`, kept to save an allocation for each field.
    candidates: Vec<Candidate<'a>>,
    /// The verdicts for the previous name in the present list.
    verdicts: Vec<bool>,
    found: Vec<Reference<'a>>,
}

/// Where the walk stands.
#[derive(Clone, Copy)]
struct Position<'a> {
    resource: &'a Resource<'a>,
    /// The nearest map above.
    holder: Node<'a>,
    in_list: bool,
    /// The previous item of the list was a scalar too, so it had the same rules and siblings.
    follows_scalar: bool,
    frozen: bool,
    silenced: Silenced,
}

#[derive(Clone, Copy)]
struct Match<'a> {
    rule: &'a Rule,
    siblings: Siblings<'a>,
}

/// The tiers that an `ignore` above has switched off.
#[derive(Clone, Copy, Default)]
struct Silenced(u8);

impl Silenced {
    fn with(self, tier: Tier) -> Self {
        // Where shapes stop guessing, a warning is still of use.
        Self(self.0 | if tier == Tier::Shape { 1 << tier as u8 } else { u8::MAX << tier as u8 })
    }

    fn has(self, tier: Tier) -> bool {
        self.0 & (1 << tier as u8) != 0
    }
}

impl<'a> Walk<'a> {
    fn resource(&mut self, resource: &'a Resource<'a>, catalog: &'a Catalog<'a>) {
        let Some(kind) = catalog.of(resource) else { return };
        self.states.restart(&kind.matchers);
        self.scopes.push(Scope::Resource { namespace: resource.namespace, cluster_scoped: kind.cluster_scoped });
        let position = Position {
            resource,
            holder: resource.node,
            in_list: false,
            follows_scalar: false,
            frozen: resource.opts_out(),
            silenced: Silenced::default(),
        };
        self.visit(resource.node, position, 0..0);
        self.scopes.clear();
    }

    /// `handed_down` is where `matched` has the rules that end at the map of which this node is the `name`.
    fn visit(&mut self, node: Node<'a>, mut position: Position<'a>, handed_down: Range<usize>) {
        if node.is_list() {
            (position.in_list, position.follows_scalar) = (true, false);
            for item in node.items() {
                self.visit(item, position, 0..0);
                position.follows_scalar = !item.is_map() && !item.is_list();
            }
            return;
        }
        let (enclosing_scopes, first_match) = (self.scopes.len(), self.matched.len());
        self.matched.extend_from_within(handed_down);
        self.read_marks(node, &mut position);
        if node.is_map() {
            self.visit_entries(node, position, first_match..self.matched.len());
        } else if self.matched.len() > first_match {
            self.decide(node, position, first_match);
        }
        self.scopes.truncate(enclosing_scopes);
        self.matched.truncate(first_match);
    }

    fn visit_entries(&mut self, map: Node<'a>, position: Position<'a>, matched: Range<usize>) {
        let position = Position { holder: map, in_list: false, follows_scalar: false, ..position };
        for (key, value) in map.entries() {
            let handed_down = if !matched.is_empty() && key == "name" { matched.clone() } else { 0..0 };
            let above = self.states.enter(key);
            if !self.states.is_empty() || !handed_down.is_empty() {
                self.visit(value, position, handed_down);
            }
            self.states.leave(above);
        }
    }

    /// Notes what the paths that end at this node say.
    fn read_marks(&mut self, node: Node<'a>, position: &mut Position<'a>) {
        let (holder, outer) = if node.is_map() { (node, Some(position.holder)) } else { (position.holder, None) };
        for mark in self.states.marks() {
            let siblings = Siblings { root: position.resource.node, holder, outer };
            match mark {
                Mark::Scope(spec) => self.scopes.push(Scope::Declared { spec }),
                Mark::Rule(rule) if rule.action() != Action::Ignore => self.matched.push(Match { rule, siblings }),
                Mark::Rule(rule) if siblings.satisfy(&rule.spec, node) => {
                    position.silenced = position.silenced.with(rule.tier);
                }
                Mark::Rule(_) => {}
            }
        }
    }

    /// Records what the rules from `first_match` on make of one scalar.
    fn decide(&mut self, node: Node<'a>, position: Position<'a>, first_match: usize) {
        let mut candidates = std::mem::take(&mut self.candidates);
        for (number, &Match { rule, siblings }) in self.matched[first_match..].iter().enumerate() {
            // A long list of names often stands beside another long list, which must not be read for each name.
            let known = self.verdicts.get(number).filter(|_| position.follows_scalar && !rule.spec.tests_value());
            candidates.push(Candidate {
                rule,
                siblings,
                applies: known.copied().unwrap_or_else(|| siblings.satisfy(&rule.spec, node)),
                silenced: position.silenced.has(rule.tier),
                known_to_kustomize: rule.spec.kustomize,
            });
        }
        if position.in_list {
            self.verdicts.clear();
            self.verdicts.extend(candidates.iter().map(|candidate| candidate.applies));
        }
        choose(&mut candidates);
        for candidate in candidates.drain(..) {
            self.record(node, position, &candidate);
        }
        self.candidates = candidates;
    }

    fn record(&mut self, node: Node<'a>, position: Position<'a>, candidate: &Candidate<'a>) {
        let Some(text) = node.text().filter(|text| !text.is_empty()) else { return };
        let rule = candidate.rule;
        let reach = Reach::of(&rule.spec, candidate.siblings, &self.scopes);
        let optional = rule.format() == Format::Word
            || rule.spec.fixed
            || rule.spec.optional
            || self.scopes.iter().any(|scope| matches!(scope, Scope::Declared { spec, .. } if spec.optional))
            || position.holder.get("optional").is_some_and(Node::is_true);
        let mut push = |start: usize, name: &'a str, reach| {
            let whole = name.len() == text.len();
            self.found.push(Reference {
                resource: position.resource,
                rule,
                node,
                holder: position.holder,
                name,
                start: start as u32,
                reach,
                optional,
                in_list: position.in_list && whole,
                ends_at_map: candidate.siblings.outer.is_some(),
                known_to_kustomize: candidate.known_to_kustomize && whole,
                frozen: position.frozen,
            });
        };
        match rule.format() {
            Format::Word => words(text).for_each(|(start, word)| push(start, word, reach)),
            Format::NamespacedName
                if let Some((namespace, name)) = text.split_once('/')
                    && names::is_namespace(namespace) =>
            {
                push(namespace.len() + 1, name, Reach::Stated(namespace, None));
            }
            Format::NamespacedName | Format::Name => push(0, text, reach),
        }
    }
}

/// The whole words that could be names, each with its offset. A full stop at the end is no part of a word.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let words = text.split(|character: char| !character.is_alphanumeric() && !"-._".contains(character));
    let names = words.map(|word| word.trim_end_matches('.')).filter(|word| names::is_name(word));
    names.map(move |word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}
