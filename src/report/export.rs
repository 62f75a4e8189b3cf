//! A `configurations:` file for what kustomize lacks, for places where no plugin may run.

use std::collections::{BTreeMap, BTreeSet};

use super::fieldspecs::Row;
use crate::fieldspec::{Action, Format, Table, Tier};
use crate::finding::{Code, Finding, Place};
use crate::yaml::{self, Syntax, Value};

/// A referrer's group, version and kind, and the path.
type Spec<'a> = (&'a str, &'a str, &'a str, String);

/// Returns the file, and what it cannot say.
pub(crate) fn kustomize(rows: &[Row<'_>], table: &Table) -> (String, Vec<Finding>) {
    let mut specs: BTreeMap<(&str, Option<&str>), BTreeSet<Spec<'_>>> = BTreeMap::new();
    let mut losses: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
    let key = |row: &Row<'_>| (row.referrer(), row.path.clone());
    let ignored: BTreeSet<_> = rows
        .iter()
        .filter(|row| row.rule.tier == Tier::User && row.rule.action() != Action::Rewrite)
        .map(key)
        .collect();
    for row in rows
        .iter()
        .filter(|row| row.rule.action() == Action::Rewrite && !row.known_to_kustomize && !ignored.contains(&key(row)))
    {
        let paths = paths(row, table);
        if let Some(loss) = paths.as_ref().err().copied().or_else(|| caveat(row)) {
            losses.entry(loss).or_default().insert(format!("{} {}", row.referrer(), row.path));
        }
        let (group, version) = if row.group == "core" { ("", "v1") } else { (row.group, row.version) };
        for path in paths.unwrap_or_default() {
            specs
                .entry((&row.rule.target, row.rule.target_group.as_deref()))
                .or_default()
                .insert((group, version, row.kind, path));
        }
    }
    for row in rows.iter().filter(|row| row.rule.action() == Action::Warn && row.evidence.is_some()) {
        let loss = "these only look like references and are left out; state those that are under nameReference:";
        losses.entry(loss).or_default().insert(format!("{} {}", row.referrer(), row.path));
    }
    let stated = |text: &str| (!text.is_empty()).then(|| Value::from(text));
    let spec = |(group, version, kind, path): Spec<'_>| {
        Value::fields([
            ("group", stated(group)),
            ("version", stated(version)),
            ("kind", stated(kind)),
            ("path", Some(path.into())),
        ])
    };
    let entries = specs.into_iter().map(|((kind, group), specs)| {
        let specs = Value::List(specs.into_iter().map(spec).collect());
        Value::fields([("kind", Some(kind.into())), ("group", group.map(Value::from)), ("fieldSpecs", Some(specs))])
    });
    let file = yaml::document(&Value::fields([("nameReference", Some(Value::List(entries.collect())))]), Syntax::YAML);
    let finding = |(loss, fields): (&str, BTreeSet<String>)| Finding {
        advice: fields.into_iter().collect(),
        ..Finding::new(Code::NotExported, Place::default(), loss)
    };
    (file, losses.into_iter().map(finding).collect())
}

/// The paths in kustomize's notation, or why there are none.
fn paths(row: &Row<'_>, table: &Table) -> Result<Vec<String>, &'static str> {
    const WILDCARD: &str =
        "these have wildcards and are left out; with -f or -k they are spelled out for your manifests:";
    if row.group.contains('*') || row.kind.contains('*') {
        return Err(WILDCARD);
    }
    match row.evidence {
        Some(evidence) if !evidence.whole => {
            return Err("these hold the name inside a longer string and are left out:");
        }
        Some(evidence) if evidence.clashes => return Err("these hold one name for several kinds and are left out:"),
        None if row.rule.format() == Format::Word => {
            return Err("these hold names inside a longer string and are left out:");
        }
        None if row.rule.is_conditional() => {
            return Err(
                "these depend on other fields and are left out; with -f or -k they are exported where that is safe:",
            );
        }
        _ => {}
    }
    // kustomize moves a namespace field only where the path ends at the map.
    let ends_at_map = row.evidence.map_or_else(
        || {
            row.rule.spec.namespace_field.as_deref() == Some("namespace")
                && table.is_cluster_scoped(row.group, row.kind)
        },
        |evidence| evidence.with_namespace,
    );
    let join = |mut keys: Vec<&str>| {
        keys.pop_if(|key| ends_at_map && *key == "name");
        keys.iter().map(|key| key.replace('/', "\\/")).collect::<Vec<_>>().join("/")
    };
    Ok(row.path.spelled_out().ok_or(WILDCARD)?.into_iter().map(join).collect())
}

fn caveat(row: &Row<'_>) -> Option<&'static str> {
    match row.evidence {
        Some(evidence) if evidence.crosses_namespaces => {
            Some("these are exported, but kustomize will not follow them into another namespace:")
        }
        Some(_) if row.rule.spec.when.values().any(|alternatives| !alternatives.contains(&None)) => {
            Some("these are exported without their conditions, so kustomize rewrites them whatever kind they name:")
        }
        None if row.rule.format() == Format::NamespacedName => {
            Some("these are exported, but kustomize rewrites only a bare name, not namespace/name:")
        }
        _ => None,
    }
}
