//! The built-in table: every field of a built-in kind, and each operator's case.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::json;

use crate::support::*;

pub struct Row {
    pub item: serde_json::Value,
    pub path: String,
    pub expected: &'static str,
    pub known_to_kustomize: bool,
}

/// One resource for each row of core-refs.tsv, with `login` in its field.
pub fn core_references() -> Vec<Row> {
    let table = testdata("core-refs.tsv");
    let row = |(number, line): (usize, &str)| {
        let columns: Vec<&str> = line.split('\t').collect();
        let [api_version, kind, path, target, namespace_path, conditions, _, kustomize] = columns[..] else {
            panic!("{line}")
        };
        let mut item = resource(&format!("{api_version} {kind}"), &format!("case-{number}"), json!({}));
        *at(&mut item, path) = "login".into();
        if !namespace_path.is_empty() {
            *at(&mut item, namespace_path) = "default".into();
        }
        for (key, value) in conditions.split(';').filter_map(|condition| condition.split_once('=')) {
            *at(&mut item, &format!("{}/{key}", path.rsplit_once('/').unwrap().0)) = value.into();
        }
        Row {
            item,
            path: path.to_owned(),
            expected: if target == "Secret" { SECRET } else { CONFIG_MAP },
            known_to_kustomize: kustomize == "yes",
        }
    };
    table.lines().filter(|line| !line.starts_with('#')).skip(1).enumerate().map(row).collect()
}

#[test]
fn every_built_in_reference_is_rewritten() {
    let rows = core_references();
    assert_eq!(rows.len(), 317);
    let items: Vec<_> = rows.iter().map(|row| row.item.clone()).collect();
    for (row, mut item) in rows.iter().zip(render(&items, with(generating_both(), json!({"inference": false}))).items())
    {
        assert_eq!(at(&mut item, &row.path), row.expected, "{} {}", row.item["kind"], row.path);
    }
}

#[test]
fn exactly_the_fields_that_kustomize_fixes_are_left_to_it() {
    let rows = core_references();
    let awaiting = |item| annotated(item, "internal.config.kubernetes.io/needsHashSuffix", "enabled");
    let targets = [secret("login"), resource("ConfigMap", "login", json!({"data": {"A": "1"}}))].map(awaiting);
    let items = rows.iter().map(|row| row.item.clone()).chain(targets);
    let items: Vec<_> = items.map(|item| annotated(item, "kustomize.config.k8s.io/id", "id")).collect();
    for (row, mut item) in rows.iter().zip(render(&items, json!({})).items()) {
        let expected = if row.known_to_kustomize { "login" } else { row.expected };
        assert_eq!(at(&mut item, &row.path), expected, "{} {}", row.item["kind"], row.path);
    }
}

fn files_in(directory: &str) -> BTreeSet<String> {
    let names = fs::read_dir(Path::new(PROJECT).join(directory))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.ends_with(".yaml")).collect()
}

#[test]
fn every_operator_has_a_case_and_a_line_in_the_docs() {
    let general =
        ["add-ons", "inferred", "kubernetes", "pods", "storage", "suspected"].map(|name| format!("{name}.yaml"));
    assert_eq!(&files_in("fieldspecs") - &BTreeSet::from(general), files_in("testdata/operators"));
    let page = fs::read_to_string(Path::new(PROJECT).join("docs/operators.md")).unwrap();
    assert_eq!(
        files_in("testdata/operators")
            .into_iter()
            .find(|file| !page.contains(&format!("`{}`", file.trim_end_matches(".yaml")))),
        None
    );
}

/// In a case, each line with `subject` says in a comment what becomes of it.
#[test]
fn operators_follow_their_cases() {
    let generators = json!([login(json!({"name": "subject"}))]);
    let scratch = Scratch::new();
    scratch.yaml("fn.yaml", &[config(json!({"secretGenerator": generators, "configMapGenerator": generators}))]);
    for file in files_in("testdata/operators") {
        let case = testdata(&format!("operators/{file}"));
        let run = scratch.write(&file, &case).run(&[BINARY, "fn.yaml", "-f", &file]).ok();
        assert!(case.contains("subject") && run.out.lines().count() > case.lines().count(), "{file}");
        for (line, linked) in case.lines().zip(run.out.lines()) {
            let expected = match line.rsplit_once("# ").map(|(_, mark)| mark) {
                Some("Secret") => line.replace("subject", &SECRET.replace("login", "subject")),
                Some("ConfigMap") => line.replace("subject", &CONFIG_MAP.replace("login", "subject")),
                _ => line.to_owned(),
            };
            assert_eq!(linked, expected, "{file}");
        }
    }
}
