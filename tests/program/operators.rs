//! Each operator's case in `testdata/operators`. CONTRIBUTING.md explains the comments that say what must happen.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::*;

fn files_in(directory: &str) -> BTreeSet<String> {
    let names = fs::read_dir(Path::new(PROJECT).join(directory))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.ends_with(".yaml")).collect()
}

/// Runs `judge` on each document of each case, and fails with all that it complains of.
fn judge_documents(judge: impl Fn(&str) -> Vec<String>) {
    let mut complaints = Vec::new();
    for file in files_in("testdata/operators") {
        for (number, document) in testdata(&format!("operators/{file}")).split("---\n").enumerate() {
            let place = format!("{file}, document {}", number + 1);
            complaints.extend(judge(document).into_iter().map(|complaint| format!("{place}: {complaint}")));
        }
    }
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}

/// The words of the comment at the end of a line.
fn marks(line: &str) -> Vec<&str> {
    line.split_once(" # ").map_or(Vec::new(), |(_, comment)| comment.split(", ").collect())
}

/// The kinds and names on the lines such as `# writes: Secret one other/two`.
fn claims<'a>(document: &'a str, verb: &str) -> Vec<(&'a str, &'a str)> {
    let prefix = format!("# {verb}: ");
    let lines = document.lines().filter_map(|line| line.strip_prefix(&prefix)?.split_once(' '));
    lines.flat_map(|(kind, names)| names.split(' ').map(move |name| (kind, name))).collect()
}

/// The code of each warning and error of a run, and of each `produced-name`, which shows that a rule is `produces`.
fn warnings(items: &[Value], fields: Value) -> Vec<String> {
    let list = load(&render(items, fields).out).remove(0);
    let counts = |result: &&Value| result["severity"] != "info" || result["tags"]["code"] == "produced-name";
    let results = list["results"].as_array().into_iter().flatten().filter(counts);
    let mut codes: Vec<String> = results.map(|result| text(&result["tags"]["code"]).to_owned()).collect();
    codes.sort();
    codes
}

fn generators() -> Value {
    let generators = json!([
        login(json!({"name": "subject", "namespace": "default"})),
        login(json!({"name": "remote", "namespace": "other"})),
    ]);
    json!({"secretGenerator": generators, "configMapGenerator": generators, "defaultNamespace": "default"})
}

#[test]
fn every_operator_has_a_case_and_a_line_in_the_docs() {
    let general = ["inferred", "kubernetes", "pods", "storage", "suspected"].map(|name| format!("{name}.yaml"));
    assert_eq!(&files_in("fieldspecs") - &BTreeSet::from(general), files_in("testdata/operators"));
    let page = fs::read_to_string(Path::new(PROJECT).join("docs/operators.md")).unwrap();
    for file in files_in("testdata/operators") {
        assert!(page.contains(&format!("`{}`", file.trim_end_matches(".yaml"))), "{file}");
    }
}

#[test]
fn exactly_the_marked_lines_are_rewritten() {
    assert_rewrites(true);
}

/// Inference finds many of the same fields, and would hide the loss of a rule.
#[test]
fn the_table_needs_no_inference() {
    assert_rewrites(false);
}

fn assert_rewrites(inference: bool) {
    let scratch = Scratch::new();
    scratch.yaml("fn.yaml", &[config(with(generators(), json!({"inference": inference})))]);
    judge_documents(|document| {
        if !document.lines().any(|line| !marks(line).is_empty()) {
            return Vec::new();
        }
        let run = scratch.write("case.yaml", document).run(&[BINARY, "fn.yaml", "-f", "case.yaml"]).ok();
        let mut linked = run.out.lines();
        let mut complaints = Vec::new();
        for line in document.lines() {
            let suffix = match marks(line).first() {
                _ if !inference && marks(line).contains(&"by shape") => "",
                Some(&"Secret") => SECRET.trim_start_matches("login"),
                Some(&"ConfigMap") => CONFIG_MAP.trim_start_matches("login"),
                _ => "",
            };
            let expected =
                line.replace("subject", &format!("subject{suffix}")).replace("remote", &format!("remote{suffix}"));
            let found = linked.next().unwrap_or_default();
            if found != expected {
                complaints.push(format!("{found:?} should be {expected:?}"));
            }
        }
        complaints
    });
}

#[test]
fn exactly_the_marked_warnings_are_given() {
    judge_documents(|document| {
        let is_code = |mark: &&str| !["Secret", "ConfigMap", "stays", "by shape"].contains(mark);
        let mut expected: Vec<&str> = document.lines().flat_map(marks).filter(is_code).collect();
        expected.sort_unstable();
        let found = warnings(&load(document), generators());
        Vec::from_iter((found != expected).then(|| format!("the warnings are {found:?}, and should be {expected:?}")))
    });
}

#[test]
fn a_pod_can_use_what_a_controller_writes_and_nothing_else() {
    let is_there = |document: &str, kind: &str, name: &str| {
        let (namespace, name) = name.split_once('/').unwrap_or(("default", name));
        let selector = if kind == "Secret" { "secretKeyRef" } else { "configMapKeyRef" };
        let variable = json!({"name": "A", "valueFrom": {selector: {"name": name, "key": "password"}}});
        let pod =
            resource("Pod", &format!("{namespace}/probe"), json!({"spec": {"containers": [{"env": [variable]}]}}));
        let input = format!("{document}---\n{}", dump(&[pod]));
        let findings = secretlink(&["check", "--format", "json", "-n", "default"], input).json();
        !findings.as_array().unwrap().iter().any(|finding| finding["resourceRef"]["name"] == "probe")
    };
    judge_documents(|document| {
        let absent = claims(document, "writes").into_iter().filter(|(kind, name)| !is_there(document, kind, name));
        let present = claims(document, "lacks").into_iter().filter(|(kind, name)| is_there(document, kind, name));
        let absent = absent.map(|(kind, name)| format!("{kind} {name} should be written"));
        absent.chain(present.map(|(kind, name)| format!("{kind} {name} should not be written"))).collect()
    });
}

#[test]
fn a_suffix_is_reported_exactly_on_the_fixed_names() {
    let is_fixed = |document: &str, kind: &str, name: &str| {
        // The document may be the very object, with the annotations that make its name fixed.
        let mut items = load(document);
        let own = items.pop_if(|item| item["kind"] == kind && item["metadata"]["name"] == name);
        items.push(annotated(own.unwrap_or_else(|| resource(kind, name, json!({}))), NEEDS_HASH, "true"));
        warnings(&items, json!({})).iter().any(|code| code == "fixed-name")
    };
    judge_documents(|document| {
        let missed = claims(document, "fixed").into_iter().filter(|(kind, name)| !is_fixed(document, kind, name));
        let reported = claims(document, "free").into_iter().filter(|(kind, name)| is_fixed(document, kind, name));
        let missed = missed.map(|(kind, name)| format!("{kind} {name} should be fixed"));
        missed.chain(reported.map(|(kind, name)| format!("{kind} {name} should be free"))).collect()
    });
}
