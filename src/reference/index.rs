//! Decides what each reference names.

use std::cell::RefCell;

use foldhash::{HashMap, HashSet};

use super::names::{Alias, Name, Names};
use super::target::Objects;
use super::{Link, Naming, Object, Reach, Reference, Relation, Target, kustomize};
use crate::config::Config;
use crate::content::{Kind, suffix};
use crate::fieldspec::{Action, Table};
use crate::krm::{Host, Resource, annotation};

pub(crate) struct Index<'a> {
    names: Names<'a>,
    /// What controllers write, by kind and name, with the namespaces. `None` is all of them.
    produced: HashMap<(&'a str, String), HashSet<Option<&'a str>>>,
    /// Thousands of references may see the same thousands of namespaces.
    seen_anywhere: RefCell<HashMap<(Name<'a>, Relation), Objects<'a>>>,
    host: &'a Host<'a>,
    config: &'a Config<'a>,
    table: &'a Table,
}

impl<'a> Index<'a> {
    pub(crate) fn new(
        objects: &'a [Object<'a>],
        references: &'a [Reference<'a>],
        host: &'a Host<'a>,
        config: &'a Config<'a>,
        table: &'a Table,
    ) -> Self {
        let names = Names::new(objects, config.default_namespace());
        let mut index =
            Self { names, produced: HashMap::default(), seen_anywhere: RefCell::default(), host, config, table };
        let reaches_cluster = |reference: &&Reference<'_>| !reference.resource.is_annotated(annotation::LOCAL_CONFIG);
        for reference in
            references.iter().filter(|reference| reference.rule.action() == Action::Produces).filter(reaches_cluster)
        {
            let (templates, namespace) = (&reference.rule.spec.names, index.namespace_of(reference));
            let names = templates.iter().map(|template| template.replace("{}", reference.name));
            for name in names.chain(templates.is_empty().then(|| reference.name.to_owned())) {
                index.produced.entry((reference.kind(), name)).or_default().insert(namespace);
            }
        }
        index
    }

    /// Where a field may name objects of several kinds, only the likeliest readings remain.
    pub(crate) fn link(&self, references: &'a [Reference<'a>]) -> Vec<Link<'a>> {
        let mut links = Vec::with_capacity(references.len());
        for readings in references.chunk_by(Reference::coincides) {
            let first = links.len();
            let referring = readings
                .iter()
                .filter(|reference| reference.rule.action() != Action::Produces && !reference.rule.spec.fixed);
            links.extend(referring.map(|reference| Link { reference, target: self.resolve(reference) }));
            if let Some(best) =
                links[first..].iter().map(|link| link.target.certainty()).max().filter(|_| links.len() > first + 1)
            {
                let readings = links.split_off(first);
                links.extend(readings.into_iter().filter(|link| link.target.certainty() == best));
            }
        }
        links
    }

    /// `None` is any namespace.
    pub(crate) fn namespace_of(&self, reference: &Reference<'a>) -> Option<&'a str> {
        reference.reach.namespace(self.config.default_namespace())
    }

    pub(crate) fn is_produced(&self, reference: &Reference<'a>) -> bool {
        let namespaces = (!self.produced.is_empty())
            .then(|| self.produced.get(&(reference.kind(), reference.name.to_owned())))
            .flatten();
        let namespace = self.namespace_of(reference);
        namespaces.is_some_and(|namespaces| {
            namespace.is_none() || namespaces.contains(&None) || namespaces.contains(&namespace)
        })
    }

    /// The object that this run renames from the name in a field.
    pub(crate) fn renamed_from(&self, reference: &Reference<'a>) -> Option<&'a Object<'a>> {
        self.visible(reference, reference.name, Relation::Replaced).first().copied()
    }

    /// The newer generation that this run makes beside the hashed object that a field names.
    pub(crate) fn successor(&self, reference: &Reference<'a>, object: &Object<'a>) -> Option<&'a Object<'a>> {
        let is_leftover = object.naming == Naming::Proven
            && object.resource.is_some_and(|resource| resource.annotation(annotation::GENERATED_BY).is_none());
        let newer = is_leftover.then(|| self.visible(reference, suffix::stem(reference.name), Relation::Replaced))?;
        newer
            .first()
            .copied()
            .filter(|newer| newer.namespace == object.namespace && !self.config.is_external(reference.name))
    }

    fn resolve(&self, reference: &Reference<'a>) -> Target<'a> {
        let name = reference.name;
        if let Some(target) = self.through_history(reference, name) {
            return target;
        }
        let replaced = || self.visible(reference, name, Relation::Replaced);
        if let Some(real) = self.visible(reference, name, Relation::Final).first() {
            let foreign = |object: &Object<'_>| {
                self.host.package().is_some_and(|package| {
                    package.owns(reference.resource) && object.resource.is_some_and(|resource| !package.owns(resource))
                })
            };
            return match (foreign(real), reference.in_list) {
                (true, _) if !replaced().is_empty() => Target::Moved(replaced()),
                (_, true) if !replaced().is_empty() => {
                    Target::Moved([*real].iter().chain(&*replaced()).copied().collect())
                }
                _ => Target::Found(real),
            };
        }
        let replaced = replaced();
        if !replaced.is_empty() {
            return Target::Moved(replaced);
        }
        if self.config.is_external(name) || self.is_produced(reference) {
            return Target::Supplied;
        }
        let proven = self.visible(reference, name, Relation::Stem);
        if !proven.is_empty() {
            return Target::Moved(self.narrowed(proven, reference));
        }
        if self.table.provides(reference.kind(), self.namespace_of(reference), name) {
            return Target::Supplied;
        }
        self.outdated(reference).or_else(|| self.elsewhere(reference).map(Target::Elsewhere)).unwrap_or(Target::Missing)
    }

    fn through_history(&self, reference: &Reference<'a>, name: &'a str) -> Option<Target<'a>> {
        if !matches!(self.host, Host::Transformer) {
            return None;
        }
        let all = |namespace| {
            self.names.get((reference.kind(), name), Relation::History, namespace).iter().map(|alias| alias.object)
        };
        let fitting = |namespace| all(namespace).filter(|object| is_of_group(object, reference)).collect::<Vec<_>>();
        let candidates = match reference.reach {
            Reach::Stated(stated, _) => kustomize::by_stated_namespace(
                fitting(None),
                stated,
                reference.resource.namespace,
                self.config.default_namespace(),
            ),
            _ => self.namespaces_to_try(reference).map(fitting).find(|found| !found.is_empty()).or_else(|| {
                let is_cluster_scoped =
                    |resource: &Resource<'_>| self.table.is_cluster_scoped(resource.group(), resource.kind);
                Kind::named(reference.kind())
                    .is_none()
                    .then(|| fitting(None))
                    .filter(|all| all.first().and_then(|object| object.resource).is_some_and(is_cluster_scoped))
            })?,
        };
        let chosen = distinct(kustomize::by_affixes(candidates, reference).into_iter());
        Some(match chosen[..] {
            [] => return None,
            [object, ..] if name == reference.name && kustomize::will_fix(reference, object) => {
                Target::LeftToKustomize(object)
            }
            [object] if object.name == reference.name => Target::Found(object),
            _ => Target::Moved(chosen),
        })
    }

    /// A name with a suffix that no object has.
    fn outdated(&self, reference: &Reference<'a>) -> Option<Target<'a>> {
        let (stem, _) = suffix::split(reference.name).filter(|_| Kind::named(reference.kind()).is_some())?;
        let in_kustomize = matches!(self.host, Host::Transformer);
        let from_history = self.through_history(reference, stem);
        let lookups = [Relation::Replaced, Relation::Stem, Relation::Final].into_iter();
        let others = lookups.map(|relation| self.narrowed(self.visible(reference, stem, relation), reference));
        let mut candidates = from_history.map(|target| target.objects().into()).into_iter().chain(others);
        let objects = candidates.find(|objects: &Objects<'a>| {
            !objects.is_empty() && objects.iter().take(2).all(|object| object.may_have_had_suffix())
        })?;
        let moves = self.host.package().is_some() || (in_kustomize && !reference.known_to_kustomize);
        Some(if moves { Target::Moved(objects) } else { Target::Pinned(objects[0]) })
    }

    fn elsewhere(&self, reference: &Reference<'a>) -> Option<&'a Object<'a>> {
        let name = (reference.kind(), reference.name);
        let default = self.config.default_namespace().apply(None);
        let order = [Relation::Replaced, Relation::History, Relation::Stem, Relation::Final];
        let first = |relation| {
            [Some(default), None].into_iter().find_map(|namespace| self.names.get(name, relation, namespace).first())
        };
        let other = |alias: &&Alias<'_>| self.namespace_of(reference).is_some_and(|own| own != alias.namespace);
        order.into_iter().filter_map(first).find(other).map(|alias| alias.object)
    }

    /// Under kustomize, sibling tenants share names.
    fn narrowed(&self, objects: Objects<'a>, reference: &Reference<'a>) -> Objects<'a> {
        let tenants = objects.len() > 1 && matches!(self.host, Host::Transformer);
        let chosen = if tenants { kustomize::by_affixes(objects.to_vec(), reference) } else { Vec::new() };
        if chosen.is_empty() { objects } else { chosen.into() }
    }

    /// One namespace, or the likely ones and then all.
    fn namespaces_to_try(&self, reference: &Reference<'a>) -> impl Iterator<Item = Option<&'a str>> + use<'a> {
        let likely = match reference.reach {
            Reach::Anywhere(usual) => [usual, reference.resource.namespace],
            _ => [None, None],
        };
        likely.into_iter().flatten().map(Some).chain([self.namespace_of(reference)])
    }

    /// The objects with this name that a reference can see, one for each final name.
    fn visible(&self, reference: &Reference<'a>, name: &'a str, relation: Relation) -> Objects<'a> {
        let name = (reference.kind(), name);
        let found =
            self.namespaces_to_try(reference).map(|namespace| (namespace, self.names.get(name, relation, namespace)));
        let Some((namespace, aliases)) = found.into_iter().find(|(_, aliases)| !aliases.is_empty()) else {
            return Objects::default();
        };
        let objects =
            || distinct(aliases.iter().map(|alias| alias.object).filter(|object| is_of_group(object, reference)));
        match namespace.is_none() && reference.rule.target_group.is_none() {
            true => self.seen_anywhere.borrow_mut().entry((name, relation)).or_insert_with(objects).clone(),
            false => objects(),
        }
    }
}

fn is_of_group(object: &Object<'_>, reference: &Reference<'_>) -> bool {
    let group = || object.resource.map_or("", |resource| resource.group());
    reference.rule.target_group.as_ref().is_none_or(|wanted| wanted == group())
}

fn distinct<'a>(objects: impl Iterator<Item = &'a Object<'a>>) -> Objects<'a> {
    let mut objects: Vec<_> = objects.collect();
    // Of two with one identity, applying keeps the later.
    objects.reverse();
    objects.sort_by_key(|object| &object.name);
    objects.dedup_by_key(|object| &object.name);
    objects.into()
}
