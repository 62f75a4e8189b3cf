//! One pass over a resource, which finds the fields that its kind's rules point at.

use super::{Reach, Reference};
use crate::fieldspec::{Action, Catalog, FieldSpec, Format, KindRules, Rule, Siblings, States, Tier};
use crate::krm::{Resource, names};
use crate::parallel;
use crate::yaml::Node;

/// All references, in the order of the input.
pub(crate) fn find_references<'a>(resources: &'a [Resource<'a>], catalog: &'a Catalog<'a>) -> Vec<Reference<'a>> {
    parallel::gather(resources, |resource, found| {
        let Some(kind) = catalog.of(resource) else { return };
        let states = States::new(&kind.matcher);
        let mut walk = Walk { resource, kind, frozen: resource.opts_out(), states, scopes: Vec::new(), found };
        let place = Position { holder: resource.node, in_list: false, silenced: Silenced::default() };
        walk.visit(resource.node, place, &[]);
    })
}

struct Walk<'a, 'w> {
    resource: &'a Resource<'a>,
    kind: &'a KindRules,
    frozen: bool,
    states: States<'a>,
    /// Those that enclose the present node, the outermost first.
    scopes: Vec<&'a FieldSpec>,
    found: &'w mut Vec<Reference<'a>>,
}

#[derive(Clone, Copy)]
struct Position<'a> {
    /// The nearest map above.
    holder: Node<'a>,
    in_list: bool,
    silenced: Silenced,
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

#[derive(Clone, Copy)]
struct Candidate<'a> {
    rule: &'a Rule,
    /// The map above the holder, if the rule's path ends at the holder.
    outer: Option<Node<'a>>,
}

impl<'a> Walk<'a, '_> {
    /// `handed_down`: rules that end at the map of which this node is the `name`.
    fn visit(&mut self, node: Node<'a>, mut position: Position<'a>, handed_down: &[Candidate<'a>]) {
        if node.is_list() {
            return node.items().for_each(|item| self.visit(item, Position { in_list: true, ..position }, &[]));
        }
        let enclosing = self.scopes.len();
        let mut candidates = handed_down.to_vec();
        let outer = node.is_map().then_some(position.holder);
        let siblings =
            Siblings { root: self.resource.node, holder: if node.is_map() { node } else { position.holder }, outer };
        for number in self.states.accepted() {
            match self.kind.rules.get(number) {
                None => self.scopes.push(&self.kind.scopes[number - self.kind.rules.len()].spec),
                Some(rule) if rule.action() != Action::Ignore => candidates.push(Candidate { rule, outer }),
                Some(rule) if siblings.satisfy(&rule.spec, node) => {
                    position.silenced = position.silenced.with(rule.tier)
                }
                Some(_) => {}
            }
        }
        if node.is_map() {
            for (key, value) in node.entries() {
                let handed_down = if key == "name" { &candidates[..] } else { &[] };
                let above = self.states.enter(key);
                if !self.states.is_empty() || !handed_down.is_empty() {
                    self.visit(value, Position { holder: node, in_list: false, ..position }, handed_down);
                }
                self.states.leave(above);
            }
        } else if !candidates.is_empty() {
            self.decide(node, position, candidates);
        }
        self.scopes.truncate(enclosing);
    }

    fn siblings(&self, position: Position<'a>, candidate: &Candidate<'a>) -> Siblings<'a> {
        Siblings { root: self.resource.node, holder: position.holder, outer: candidate.outer }
    }

    /// Picks among the rules that match one scalar.
    fn decide(&mut self, node: Node<'a>, position: Position<'a>, mut candidates: Vec<Candidate<'a>>) {
        let mut declined: Vec<&Rule> = Vec::new();
        candidates.retain(|candidate| {
            let rule = candidate.rule;
            let applies = self.siblings(position, candidate).satisfy(&rule.spec, node);
            if !applies && rule.tier <= Tier::Crd && rule.action() == Action::Rewrite && !rule.path.reaches_any_depth()
            {
                declined.push(rule);
            }
            applies && !position.silenced.has(rule.tier)
        });
        // A rule that knows this very field and declines it overrules a guess.
        let overruled =
            |guess: &Rule| declined.iter().any(|rule| rule.tier < guess.tier && rule.target == guess.target);
        candidates.retain(|candidate| candidate.rule.tier <= Tier::Table || !overruled(candidate.rule));
        // kustomize's format has no conditions, so its users list a typed reference under each kind.
        if let Some(kind) = (candidates.len() > 1).then(|| position.holder.text_at("kind")).flatten()
            && candidates.iter().any(|candidate| candidate.rule.target == kind && candidate.rule.tier != Tier::Suspect)
        {
            candidates.retain(|candidate| candidate.rule.target == kind);
        }

        self.record_fixed(node, position, &mut candidates);

        let rank = |rule: &Rule| (rule.tier, std::cmp::Reverse(rule.action()));
        let Some(best) = candidates.iter().map(|candidate| rank(candidate.rule)).min() else { return };
        candidates.sort_by_key(|candidate| {
            (&candidate.rule.target, rank(candidate.rule), std::cmp::Reverse(detail(candidate.rule)))
        });
        for same_target in candidates.chunk_by(|one, other| one.rule.target == other.rule.target) {
            let any = |test: fn(&FieldSpec) -> bool| same_target.iter().any(|candidate| test(&candidate.rule.spec));
            // One field can make several objects, but refers to a kind only once.
            let chosen = same_target.iter().filter(|candidate| rank(candidate.rule) == best);
            for candidate in chosen.take(if best.1.0 == Action::Produces { usize::MAX } else { 1 }) {
                self.record(node, position, candidate, any(|spec| spec.kustomize));
            }
        }
    }

    /// Records and takes out the rules for fixed names. They stand beside their source's other rules and displace
    /// those of weaker sources, but a stronger source that rewrites the field overrules them.
    fn record_fixed(&mut self, node: Node<'a>, position: Position<'a>, candidates: &mut Vec<Candidate<'a>>) {
        let fixed: Vec<_> = candidates.extract_if(.., |candidate| candidate.rule.spec.fixed).collect();
        for candidate in fixed {
            let tier = candidate.rule.tier;
            if !candidates.iter().any(|other| other.rule.tier < tier && other.rule.action() == Action::Rewrite) {
                self.record(node, position, &candidate, false);
                candidates.retain(|other| other.rule.tier <= tier);
            }
        }
    }

    fn record(&mut self, node: Node<'a>, position: Position<'a>, candidate: &Candidate<'a>, known_to_kustomize: bool) {
        let (rule, siblings) = (candidate.rule, self.siblings(position, candidate));
        let Some(text) = node.text().filter(|text| !text.is_empty()) else { return };
        let specs = || std::iter::once(&rule.spec).chain(self.scopes.iter().rev().copied());
        let ends_at_map = candidate.outer.is_some();
        let reach = Reach::of(self.resource, self.kind.cluster_scoped, siblings, ends_at_map, specs());
        let optional = rule.format() == Format::Word
            || rule.spec.fixed
            || specs().any(|spec| spec.optional)
            || position.holder.get("optional").is_some_and(Node::is_true);
        let mut push = |start: usize, name: &'a str, reach| {
            let whole = name.len() == text.len();
            self.found.push(Reference {
                resource: self.resource,
                rule,
                node,
                holder: position.holder,
                name,
                start,
                reach,
                optional,
                in_list: position.in_list && whole,
                ends_at_map,
                known_to_kustomize: known_to_kustomize && whole,
                frozen: self.frozen,
            });
        };
        match (rule.format(), text.split_once('/')) {
            (Format::NamespacedName, Some((namespace, name))) if names::is_namespace(namespace) => {
                push(namespace.len() + 1, name, Reach::Stated(namespace, None));
            }
            (Format::Word, _) => words(text).for_each(|(start, word)| push(start, word, reach)),
            _ => push(0, text, reach),
        }
    }
}

/// How much a rule says about its field.
fn detail(rule: &Rule) -> usize {
    let spec = &rule.spec;
    let stated = [&spec.namespace_field, &spec.namespace_path, &spec.controller_namespace, &spec.key_field, &spec.note];
    stated.iter().filter(|option| option.is_some()).count()
        + usize::from(spec.optional)
        + usize::from(spec.format.is_some())
}

/// The whole words that could be names, each with its offset. A full stop at the end is no part of a word.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let words = text.split(|character: char| !character.is_alphanumeric() && !"-._".contains(character));
    let names = words.map(|word| word.trim_end_matches('.')).filter(|word| names::is_name(word));
    names.map(move |word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}
