//! `secretlink fieldspecs`: the effective table, or the part of it that some manifests use.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};

use super::escape::visible;
use crate::fieldspec::{Action, Format, Pattern, Rule};
use crate::krm::names;
use crate::reference::{Reach, Reference};
use crate::yaml::{Node, NodeKey};

/// One rule for one kind of referrer.
pub(crate) struct Row<'a> {
    /// Empty or with `*` for any; `core` is the empty group.
    pub(super) group: &'a str,
    pub(super) version: &'a str,
    pub(super) kind: &'a str,
    pub(super) path: Pattern,
    pub(super) rule: &'a Rule,
    pub(super) known_to_kustomize: bool,
    /// What the manifests show, if there are any.
    pub(super) evidence: Option<Evidence>,
}

#[derive(Clone, Copy)]
pub(super) struct Evidence {
    /// Each use is the whole string.
    pub(super) whole: bool,
    /// Each use has a `namespace` beside its `name`.
    pub(super) with_namespace: bool,
    /// Some use looks outside the referrer's namespace.
    pub(super) crosses_namespaces: bool,
    /// The same path holds one of the names without meaning this kind.
    pub(super) clashes: bool,
}

/// A row for each group and kind that a rule states.
pub(crate) fn of_table(rules: &[Rule]) -> Vec<Row<'_>> {
    fn or_any(names: &[String]) -> impl Iterator<Item = &str> {
        names.iter().map(String::as_str).chain(names.is_empty().then_some(""))
    }
    let mut rows = Vec::new();
    for rule in rules {
        for (group, kind) in
            or_any(&rule.spec.group).flat_map(|group| or_any(&rule.spec.kind).map(move |kind| (group, kind)))
        {
            let row = |version| Row {
                group,
                version,
                kind,
                path: rule.path.clone(),
                rule,
                known_to_kustomize: rule.spec.kustomize,
                evidence: None,
            };
            rows.extend(or_any(&rule.spec.version).map(row));
        }
    }
    rows
}

/// A row for each path at which a reference was found, with its wildcards spelled out.
pub(crate) fn of_references<'a>(references: &'a [Reference<'a>]) -> Vec<Row<'a>> {
    let mut by_path: BTreeMap<_, Vec<&Reference<'a>>> = BTreeMap::new();
    for reference in references.iter().filter(|reference| names::is_name(reference.name) && !reference.rule.spec.fixed)
    {
        let (resource, action) = (reference.resource, reference.rule.action());
        by_path
            .entry((resource.group(), resource.kind, reference.keys(), reference.kind(), action))
            .or_default()
            .push(reference);
    }
    let mentions = Mentions::of(references);
    by_path.values().map(|uses| row_of_uses(uses, &mentions)).collect()
}

/// Every field of the referrers that holds the name of some reference, whether it is a reference or not.
struct Mentions<'a> {
    names: HashSet<&'a str>,
    /// By the referrer and the keys that lead to the field.
    fields: HashMap<(NodeKey, Vec<&'a str>), Vec<Node<'a>>>,
}

impl<'a> Mentions<'a> {
    fn of(references: &[Reference<'a>]) -> Self {
        let names = references.iter().map(|reference| reference.name).collect();
        let mut mentions = Self { names, fields: HashMap::default() };
        for root in referrers(references.iter()) {
            mentions.visit(root.key(), root, &mut Vec::new());
        }
        mentions
    }

    fn visit(&mut self, referrer: NodeKey, node: Node<'a>, keys: &mut Vec<&'a str>) {
        if node.text().is_some_and(|text| self.names.contains(text)) {
            self.fields.entry((referrer, keys.clone())).or_default().push(node);
        }
        node.items().for_each(|item| self.visit(referrer, item, keys));
        for (key, value) in node.entries() {
            keys.push(key);
            self.visit(referrer, value, keys);
            keys.pop();
        }
    }
}

/// The root of each resource that has one of these references. A resource's references stand together.
fn referrers<'r, 'a: 'r>(references: impl Iterator<Item = &'r Reference<'a>>) -> Vec<Node<'a>> {
    let mut roots: Vec<_> = references.map(|reference| reference.resource.node).collect();
    roots.dedup_by_key(|root| root.key());
    roots
}

/// `uses` share their referrer's kind, their path and their target's kind.
fn row_of_uses<'a>(uses: &[&Reference<'a>], mentions: &Mentions<'a>) -> Row<'a> {
    let (first, keys) = (uses[0], uses[0].keys());
    let path = Pattern::of_keys(keys.iter().copied().map(Some));
    let (names, nodes): (BTreeSet<_>, BTreeSet<_>) = uses.iter().map(|one| (one.name, one.node.key())).unzip();
    let at_path = |root: Node<'a>| mentions.fields.get(&(root.key(), keys.clone()));
    let mut others = referrers(uses.iter().copied())
        .into_iter()
        .filter_map(at_path)
        .flatten()
        .filter(|node| !nodes.contains(&node.key()));
    let has_namespace =
        |one: &&Reference<'_>| matches!(one.reach, Reach::Stated(..)) && one.holder.get("namespace").is_some();
    let crosses = |one: &&Reference<'_>| {
        one.reach.stated().zip(one.resource.namespace).is_some_and(|(there, here)| there != here)
    };
    let evidence = Evidence {
        whole: uses.iter().all(|one| one.node.text() == Some(one.name)),
        with_namespace: keys.last() == Some(&"name") && uses.iter().all(has_namespace),
        crosses_namespaces: uses.iter().any(crosses),
        clashes: others.any(|node| node.text().is_some_and(|text| names.contains(text))),
    };
    Row {
        group: Some(first.resource.group()).filter(|group| !group.is_empty()).unwrap_or("core"),
        version: "",
        kind: first.resource.kind,
        path,
        rule: first.rule,
        known_to_kustomize: uses.iter().all(|one| one.known_to_kustomize),
        evidence: Some(evidence),
    }
}

impl Row<'_> {
    /// `Deployment.apps`
    pub(super) fn referrer(&self) -> String {
        let kind = if self.kind.is_empty() { "*" } else { self.kind };
        if ["", "core"].contains(&self.group) { kind.to_owned() } else { format!("{kind}.{}", self.group) }
    }

    fn remarks(&self) -> String {
        let spec = &self.rule.spec;
        let action = match self.rule.action() {
            Action::Rewrite => None,
            Action::Warn => Some(if spec.fixed { "fixed" } else { "warn" }),
            Action::Produces => Some("produces"),
            Action::Ignore => Some("ignore"),
        };
        let format = match self.rule.format() {
            Format::Name => None,
            Format::NamespacedName => Some("namespace/name"),
            Format::Word => Some("word"),
        };
        let required = spec.when.iter().map(|condition| (condition, "="));
        let excluded = spec.unless.iter().map(|condition| (condition, "!="));
        let conditions = required.chain(excluded).map(|((key, alternatives), sign)| {
            let alternatives: Vec<&str> = alternatives.iter().map(|value| value.as_deref().unwrap_or("null")).collect();
            format!("{key}{sign}{}", if alternatives.is_empty() { "null".to_owned() } else { alternatives.join("|") })
        });
        let flags =
            [action, format, self.known_to_kustomize.then_some("kustomize")].into_iter().flatten().map(str::to_owned);
        flags.chain(conditions).chain(spec.present.iter().map(|path| format!("{path}?"))).collect::<Vec<_>>().join(" ")
    }
}

/// One line for each row, in columns that tabs separate.
pub(crate) fn list(rows: &[Row<'_>]) -> String {
    let line = |row: &Row<'_>| {
        let target = if row.rule.target.is_empty() { "-" } else { &row.rule.target };
        let columns = [&*row.referrer(), &row.path.to_string(), target, &row.rule.source(), &row.remarks()]
            .map(|column| visible(column).into_owned());
        columns.join("\t").trim_end().to_owned() + "\n"
    };
    let lines: BTreeSet<String> = rows.iter().map(line).collect();
    ["REFERRER\tPATH\tTARGET\tRULE\tREMARKS\n".to_owned()].into_iter().chain(lines).collect()
}
