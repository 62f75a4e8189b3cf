//! The user's fieldspecs and the embedded ones, and their expansion into rules.

use super::embedded::{EMBEDDED, Embedded};
use super::format::{Entry, FieldSpec, File};
use super::known::{FIXED_NAMES, KnownObjects, PROVIDED, Whereabouts};
use super::{Action, Pattern, Rule, Tier};
use crate::finding::{Code, Finding, Place};
use crate::suggest;

/// Shapes that use shapes could otherwise multiply without bound.
const MAX_EXPANSION: usize = 100_000;

pub(crate) struct Table {
    /// By name, in the order given.
    user: Vec<(String, File)>,
    pub(super) inference: bool,
    provided: KnownObjects,
    fixed_names: KnownObjects,
}

#[derive(Clone, Copy)]
pub(super) struct TableFile<'a> {
    name: &'a str,
    tier: Tier,
    pub(super) content: &'a File,
}

/// What a run of `expand` has in common.
struct Expansion<'a> {
    origin: &'a str,
    tier: Tier,
    rules: &'a mut Vec<Rule>,
    /// The shapes that are being expanded.
    open: Vec<&'a str>,
}

impl Table {
    pub(crate) fn new(user: Vec<(String, File)>, inference: bool) -> Result<Self, Finding> {
        let provided = user.iter().flat_map(|(_, file)| file.provided.clone()).collect();
        let fixed_names = user.iter().flat_map(|(_, file)| file.fixed_names.clone()).collect();
        let table = Self {
            user: user.into_iter().map(|(name, file)| (name, file.with_group_spread())).collect(),
            inference,
            provided: KnownObjects::new(provided, &PROVIDED),
            fixed_names: KnownObjects::new(fixed_names, &FIXED_NAMES),
        };
        for file in table.files(|_| false) {
            let refuse = |problem| {
                Finding::new(Code::InvalidConfig, Place::default(), format!("fieldspecs of {}: {problem}", file.name))
            };
            table.validate(file).map_err(refuse)?;
        }
        Ok(table)
    }

    /// The user's files, then the embedded ones that are wanted.
    pub(super) fn files(&self, wanted: impl Fn(&Embedded) -> bool) -> Vec<TableFile<'_>> {
        let user = self.user.iter().map(|(name, content)| TableFile { name, tier: Tier::User, content });
        let embedded = EMBEDDED.iter().filter(|embedded| wanted(embedded));
        user.chain(embedded.map(|embedded| TableFile {
            name: embedded.name,
            tier: Tier::Table,
            content: embedded.file(),
        }))
        .collect()
    }

    fn validate(&self, file: TableFile<'_>) -> Result<(), String> {
        let content = file.content;
        let scopes = content.scopes.iter().flat_map(|scope| scope.path.iter());
        for path in scopes.chain(content.pod_templates.iter().map(|template| &template.path)) {
            Pattern::parse(path).map_err(|error| error.to_string())?;
        }
        let mut expansion = Expansion { origin: file.name, tier: file.tier, rules: &mut Vec::new(), open: Vec::new() };
        let lists =
            [&content.name_reference, &content.inferred, &content.suspected].into_iter().chain(content.shapes.values());
        lists.into_iter().try_for_each(|entries| self.expand(entries, &|_| true, None, &mut expansion))
    }

    /// The rules of one section whose fieldspecs pass a filter.
    pub(super) fn rules(
        &self,
        files: &[TableFile<'_>],
        section: fn(&File) -> &Vec<Entry>,
        tier: Option<Tier>,
        wanted: &dyn Fn(&FieldSpec) -> bool,
    ) -> Vec<Rule> {
        let mut rules = Vec::new();
        for file in files {
            let mut expansion =
                Expansion { origin: file.name, tier: tier.unwrap_or(file.tier), rules: &mut rules, open: Vec::new() };
            // `new` has validated the user's files, and a test validates ours.
            let _ = self.expand(section(file.content), wanted, None, &mut expansion);
        }
        rules
    }

    fn expand<'a>(
        &'a self,
        entries: &'a [Entry],
        wanted: &dyn Fn(&FieldSpec) -> bool,
        outer: Option<(&Pattern, &FieldSpec)>,
        expansion: &mut Expansion<'a>,
    ) -> Result<(), String> {
        for entry in entries {
            for written in entry.field_specs.iter().filter(|spec| wanted(spec)) {
                let spec = outer.map_or_else(|| written.clone(), |(_, outer)| written.within(outer));
                if written.path.is_empty() && entry.shape.is_none() {
                    return Err("a fieldspec has no path; add one such as spec/secretRef/name".to_owned());
                }
                if written.path.iter().any(|path| path.starts_with("spec.") || path.starts_with("metadata.")) {
                    return Err("a path has dots between its keys; write slashes, as in spec/secretRef/name".to_owned());
                }
                let paths = written.path.iter().map(|path| Pattern::parse(path).map_err(|error| error.to_string()));
                for path in paths.chain(written.path.is_empty().then(|| Ok(Pattern::default()))) {
                    let path = path.map(|path| outer.map_or_else(|| path.clone(), |(above, _)| above.join(&path)))?;
                    self.expand_path(entry, path, &spec, expansion)?;
                }
            }
        }
        Ok(())
    }

    fn expand_path<'a>(
        &'a self,
        entry: &'a Entry,
        path: Pattern,
        spec: &FieldSpec,
        expansion: &mut Expansion<'a>,
    ) -> Result<(), String> {
        match (&entry.shape, &entry.kind) {
            _ if expansion.rules.len() > MAX_EXPANSION => Err(format!("they pass the limit of {MAX_EXPANSION} paths")),
            (Some(_), Some(_)) => Err("an entry has both kind and shape; keep one".to_owned()),
            (None, None) if spec.action != Some(Action::Ignore) => {
                Err("an entry has no kind; name the target, such as kind: Secret".to_owned())
            }
            (Some(shape), None) if expansion.open.contains(&&**shape) => {
                Err(format!("the shape {shape:?} uses itself; use ** instead"))
            }
            (Some(shape), None) => {
                expansion.open.push(shape);
                self.expand(self.shape(shape)?, &|_| true, Some((&path, spec)), expansion)?;
                expansion.open.pop();
                Ok(())
            }
            (None, kind) => {
                expansion.rules.push(Rule {
                    target: kind.clone().unwrap_or_default(),
                    target_group: entry.group.clone().filter(|group| !group.is_empty() && group != "core"),
                    path,
                    spec: spec.clone(),
                    tier: expansion.tier,
                    origin: expansion.origin.to_owned(),
                });
                Ok(())
            }
        }
    }

    fn shape(&self, name: &str) -> Result<&[Entry], String> {
        // The built-in files come last, and a user's shape must not change what they mean.
        let found = self
            .files(|embedded| embedded.shapes.contains(&name))
            .into_iter()
            .rev()
            .find_map(|file| file.content.shapes.get(name));
        found.map(Vec::as_slice).ok_or_else(|| {
            let known =
                self.files(|_| true).into_iter().flat_map(|file| file.content.shapes.keys().map(String::as_str));
            let hint = suggest::nearest(name, known).map(|nearest| format!("; did you mean {nearest:?}?"));
            format!("there is no shape {name:?}{}", hint.unwrap_or_default())
        })
    }

    pub(crate) fn is_cluster_scoped(&self, group: &str, kind: &str) -> bool {
        self.files(|embedded| embedded.concerns(group, kind))
            .iter()
            .flat_map(|file| &file.content.cluster_scoped)
            .any(|selector| selector.selects(group, kind))
    }

    /// Whether the cluster has this object without any manifest. No namespace means any.
    pub(crate) fn provides(&self, kind: &str, namespace: Option<&str>, name: &str) -> bool {
        self.provided.find(kind, namespace.map_or(Whereabouts::Anywhere, Whereabouts::In), name).is_some()
    }

    /// The note that says which program opens an object by this very name. No namespace means that it states none.
    #[cfg_attr(not(test), allow(dead_code))]
    pub(crate) fn fixed_name(&self, kind: &str, namespace: Option<&str>, name: &str) -> Option<&str> {
        self.fixed_names.find(kind, namespace.map_or(Whereabouts::Unstated, Whereabouts::In), name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_embedded_files_are_valid() {
        let table = Table::new(Vec::new(), true).unwrap();
        for file in table.files(|_| true) {
            assert_eq!(table.validate(file), Ok(()), "{}", file.name);
        }
    }

    #[test]
    fn a_common_name_is_fixed_only_in_its_programs_namespace() {
        let table = Table::new(Vec::new(), true).unwrap();
        let cases = [
            ("ConfigMap", None, "argocd-cm", Some("Argo CD")),
            ("ConfigMap", Some("gitops"), "argocd-cm", Some("Argo CD")),
            ("Secret", None, "argocd-cm", None),
            ("ConfigMap", Some("tekton-pipelines"), "feature-flags", Some("Tekton")),
            ("ConfigMap", Some("shop"), "feature-flags", None),
            ("ConfigMap", None, "feature-flags", None),
            ("ConfigMap", Some("knative-serving"), "config-domain", Some("Knative")),
            ("ConfigMap", None, "aws-auth", Some("EKS")),
            ("ConfigMap", Some("shop"), "aws-auth", None),
            ("ConfigMap", Some("kube-system"), "coredns", None),
        ];
        for (kind, namespace, name, program) in cases {
            let note = table.fixed_name(kind, namespace, name);
            assert_eq!(note.map(|note| note.contains(program.unwrap_or_default())), program.map(|_| true), "{name}");
        }
    }
}
