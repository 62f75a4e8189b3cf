//! The rules of each kind that occurs in an input, from all sources.

use foldhash::HashMap;

use super::crd::Definitions;
use super::format::{self, FieldSpec};
use super::matcher::Matcher;
use super::{Pattern, Rule, Table, Tier};
use crate::krm::Resource;
use crate::parallel;

/// Defaults for the references at or below a path.
pub(crate) struct Scope {
    pub(crate) path: Pattern,
    pub(crate) spec: FieldSpec,
}

pub(crate) struct PodTemplate {
    pub(crate) path: Pattern,
    pub(crate) restarts: bool,
}

pub(crate) struct KindRules {
    pub(crate) rules: Vec<Rule>,
    pub(crate) scopes: Vec<Scope>,
    /// Numbers the rules' paths and then the scopes'.
    pub(crate) matcher: Matcher,
    pub(crate) cluster_scoped: bool,
    pub(crate) pod_templates: Vec<PodTemplate>,
}

pub(crate) struct Catalog<'a> {
    table: &'a Table,
    definitions: Definitions<'a>,
    /// By `apiVersion` and kind.
    kinds: HashMap<(&'a str, &'a str), KindRules>,
}

impl<'a> Catalog<'a> {
    /// Covers the kinds of `resources`. CRDs among them and among `more_crds` are learned from.
    pub(crate) fn new(
        table: &'a Table,
        resources: impl Iterator<Item = &'a Resource<'a>> + Clone,
        more_crds: &[Resource<'a>],
    ) -> Self {
        let definitions =
            Definitions::new(more_crds.iter().chain(resources.clone().map(|resource| -> &Resource<'a> { resource })));
        let samples: HashMap<_, _> =
            resources.map(|resource| ((resource.api_version, resource.kind), resource)).collect();
        let samples: Vec<_> = samples.into_iter().collect();
        let kinds = parallel::map(&samples, |(key, sample)| (*key, KindRules::new(table, &definitions, sample)));
        Self { table, definitions, kinds: kinds.into_iter().collect() }
    }

    pub(crate) fn of(&self, resource: &Resource<'a>) -> Option<&KindRules> {
        self.kinds.get(&(resource.api_version, resource.kind))
    }

    /// Every rule that the table states or a CRD gives, whatever kinds the input has.
    pub(crate) fn all_rules(&self) -> Vec<Rule> {
        let sources = self.table.files(|_| true);
        let mut rules = self.table.rules(&sources, |file| &file.name_reference, None, &|_| true);
        if self.table.inference {
            rules.extend(self.definitions.all_rules());
            rules.extend(self.table.rules(&sources, |file| &file.inferred, Some(Tier::Shape), &|_| true));
        }
        rules
    }
}

impl KindRules {
    fn new(table: &Table, definitions: &Definitions<'_>, sample: &Resource<'_>) -> Self {
        let (group, version, kind) = (sample.group(), sample.version(), sample.kind);
        let selected = |spec: &FieldSpec| spec.selects(group, version, kind);
        let sources = table.files(|embedded| embedded.concerns(group, kind));
        let files = || sources.iter().map(|file| file.content);
        let complete = files().flat_map(|file| &file.complete).any(|selector| selector.selects(group, kind));

        let mut rules = table.rules(&sources, |file| &file.name_reference, None, &selected);
        let definition = definitions.get(group, kind);
        if table.inference && !complete {
            let shapes = table.rules(&sources, |file| &file.inferred, Some(Tier::Shape), &selected);
            rules.extend(definition.and_then(|definition| definition.rules(version, &shapes)).unwrap_or(shapes));
        }
        // In a complete kind only what names that kind is suspected.
        let suspected = |spec: &FieldSpec| selected(spec) && !(complete && spec.kind.is_empty());
        rules.extend(table.rules(&sources, |file| &file.suspected, Some(Tier::Suspect), &suspected));

        let mut scopes = Vec::new();
        for spec in files().flat_map(|file| &file.scopes).filter(|spec| selected(spec)) {
            let paths = spec.path.iter().filter_map(|path| Pattern::parse(path).ok());
            let paths = paths.chain(spec.path.is_empty().then(Pattern::default));
            scopes.extend(paths.map(|path| Scope { path, spec: spec.clone() }));
        }
        let pod_templates = (files().flat_map(|file| &file.pod_templates))
            .filter(|template| format::selects_group(&template.group, group) && format::selects(&template.kind, kind))
            .filter_map(|template| {
                Some(PodTemplate { path: Pattern::parse(&template.path).ok()?, restarts: template.restarts })
            });
        Self {
            matcher: Matcher::new(rules.iter().map(|rule| &rule.path).chain(scopes.iter().map(|scope| &scope.path))),
            cluster_scoped: table.is_cluster_scoped(group, kind)
                || definition.is_some_and(|crd| crd.is_cluster_scoped()),
            pod_templates: pod_templates.collect(),
            rules,
            scopes,
        }
    }
}
