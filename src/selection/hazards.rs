//! What the rest of the input would make of a rename.

use foldhash::{HashMap, HashSet};

use super::candidates::Reason;
use crate::fieldspec::Action;
use crate::krm::{GroupKind, Resource};
use crate::mention;
use crate::object::{Object, ObjectId, Relation, Store};
use crate::part::Part;
use crate::resolve::{self, Link, Lookup, Resolver, Target};
use crate::setup::Setup;
use crate::yaml::Node;

/// What is known about the uses of the candidates.
pub(super) struct Hazards<'a> {
    store: &'a Store<'a>,
    setup: &'a Setup<'a>,
    candidates: &'a HashSet<ObjectId>,
    /// The first reason that was found against each.
    pub(super) reasons: HashMap<ObjectId, Reason>,
    pub(super) used: HashSet<ObjectId>,
    /// The names that have been ruled out in every namespace.
    ruled_out: HashSet<(GroupKind<'a>, &'a str)>,
}

fn field(resource: &Resource<'_>, node: Node<'_>) -> String {
    format!("{} at {}", resource.reference(), resource.node.path_to(node.key()))
}

impl<'a> Hazards<'a> {
    pub(super) fn find(
        candidates: &'a HashSet<ObjectId>,
        parts: [Part<'a>; 2],
        store: &'a Store<'a>,
        setup: &'a Setup<'a>,
    ) -> Self {
        let (reasons, used, ruled_out) = Default::default();
        let mut hazards = Self { store, setup, candidates, reasons, used, ruled_out };
        let references = parts.into_iter().flat_map(|part| part.fixed);
        for (id, fixed) in resolve::fixed_names(references, |id, _| candidates.contains(&id), store, setup) {
            hazards
                .reasons
                .insert(id, format!("is opened by a fixed name. {}", fixed.explanation().trim_end_matches('.')));
        }
        for links in parts.into_iter().flat_map(|part| Link::by_name(part.links)) {
            hazards.links(links);
        }
        hazards.mentions(parts);
        hazards
    }

    /// Holds a reason against all that a name could mean.
    fn rule_out(&mut self, lookup: Lookup<'a>, ids: &[ObjectId], reason: impl Fn() -> Reason) {
        let sees_all = lookup.reach.is_anywhere();
        if sees_all && !self.ruled_out.insert((lookup.kind, lookup.name)) {
            return;
        }
        let namesakes = self.namesakes(lookup).filter(|_| sees_all);
        for id in ids.iter().copied().chain(namesakes).filter(|id| self.candidates.contains(id)) {
            self.reasons.entry(id).or_insert_with(&reason);
        }
    }

    /// The objects that have a name in any namespace.
    fn namesakes(&self, lookup: Lookup<'a>) -> impl Iterator<Item = ObjectId> + use<'a> {
        let find = |relation| self.store.find(lookup.kind, lookup.name, relation, None);
        find(Relation::Final).iter().chain(find(Relation::Produced)).map(|alias| alias.id)
    }

    /// `links` are those of one name in one field.
    fn links(&mut self, links: &'a [Link<'a>]) {
        for link in links.iter().filter(|link| !link.reference.resource.is_local()) {
            let (reference, spec, lookup) = (&link.reference, &link.reference.rule.spec, Lookup::of(&link.reference));
            let ids =
                if let Target::Elsewhere(id) = &link.target { std::slice::from_ref(id) } else { link.target.objects() };
            let sees_several = reference.reach.is_anywhere() && self.namesakes(lookup).nth(1).is_some();
            let hazard = match &link.target {
                _ if ids.is_empty() => continue,
                Target::Elsewhere(_) => "which looks in another namespace or states none",
                _ if reference.rule.action() != Action::Rewrite => "which no rule rewrites",
                _ if reference.frozen => "which keeps its references",
                _ if spec.immutable => "which the API server refuses to update",
                _ if spec.note.is_some() => "where a new name has a side effect",
                _ if self.setup.edit_breaks(reference.resource) => {
                    "which is encrypted with a MAC that covers the field"
                }
                _ if !reference.in_list && (sees_several || links.len() > 1) => "which could mean several objects",
                // A permission, or a list of what to watch, shows that some program knows the name, but not from where.
                _ if spec.optional => continue,
                _ => {
                    self.used.extend(ids);
                    continue;
                }
            };
            self.rule_out(lookup, ids, || {
                format!("is named by {}, {hazard}", field(reference.resource, reference.node))
            });
        }
    }

    fn mentions(&mut self, parts: [Part<'a>; 2]) {
        let (store, resolver) = (self.store, Resolver::new(self.store, self.setup));
        let mut sought: HashSet<&str> = HashSet::default();
        // A producer is renamed with its Secret, so its own name must not remain either.
        let mut producers: HashMap<(&str, Option<&str>), ObjectId> = HashMap::default();
        for id in self.candidates.iter().filter(|id| !self.reasons.contains_key(id)) {
            let object: &Object<'a> = &store[*id];
            sought.extend(object.former_names.iter().map(|(name, _)| &**name).chain([&*object.name]));
            producers.extend(object.producer().map(|producer| ((producer.name, producer.namespace), *id)));
        }
        sought.extend(producers.keys().map(|(name, _)| *name));
        for mention in parts.into_iter().flat_map(|part| mention::search(part, &sought, store).mentions) {
            let reason = || format!("would still be named by {}", field(mention.resource, mention.node));
            for (lookup, _) in mention.lookups() {
                match resolver.resolve(lookup) {
                    Target::Elsewhere(id) if resolver.may_share_namespace(lookup, id) => {
                        self.rule_out(lookup, &[id], reason)
                    }
                    target => self.rule_out(lookup, target.objects(), reason),
                }
            }
            if let Some(id) = producers.get(&(mention.name, mention.resource.namespace)) {
                self.reasons.entry(*id).or_insert_with(reason);
            }
        }
    }
}
