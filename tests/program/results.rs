//! How findings leave the program: on stderr, as `results`, as JSON and as SARIF.

use serde_json::{Value, json};

use crate::support::*;

const PATH: &str = "internal.config.kubernetes.io/path";

fn results(run: &Run) -> Vec<Value> {
    load(&run.out)[0]["results"].as_array().cloned().unwrap_or_default()
}

#[test]
fn a_failed_run_says_why_on_stderr_wherever_else_it_reports() {
    let in_package = [annotated(deployment("web", "absent"), PATH, "web.yaml")];
    let failed = render(&in_package, yaml("{secretGenerator: [{name: login, envs: [absent.env]}]}"));
    assert_eq!((failed.code, failed.codes(), results(&failed).len()), (1, vec!["invalid-source"], 1));
    assert_eq!(render(&in_package, json!({"checkOnly": true})).codes(), ["dangling-reference"]);
    for format in ["json", "sarif"] {
        assert_eq!(secretlink(&["check", "--format", format], dump(&in_package)).codes(), ["dangling-reference"]);
    }
    let warned = render(&[annotated(deployment("web", "logni"), PATH, "web.yaml")], generating_login()).ok();
    assert!(warned.err.is_empty() && warned.out.contains("dangling-reference"), "{}", warned.err);
}

#[test]
fn only_our_own_results_are_replaced() {
    let theirs = yaml(
        "[{message: Too many replicas., severity: error, tags: {code: replica-limit}},
          {message: the volume is unused, severity: info, tags: {code: unused}},
          {message: It is unused., severity: info, tags: {code: unused, tool: other}},
          {message: It is unused., severity: info, resourceRef: {kind: Service, name: web}, tags: {code: unused}}]",
    );
    let input = with(yaml(&resource_list(&[], generating_login())), json!({"results": theirs}));
    let first = secretlink(&[], dump(&[input])).ok();
    assert_eq!((json!(results(&first)[..4]), results(&first).len()), (theirs.clone(), 5));
    let cured = with(yaml(&first.out), json!({"items": [deployment("web", "login")]}));
    assert_eq!(json!(results(&secretlink(&[], dump(&[cured])).ok())), theirs);
}

#[test]
fn a_result_names_the_document_in_its_file() {
    let files = |results: &[Value]| results.iter().map(|result| result["file"].clone()).collect::<Vec<_>>();
    let web = annotated(deployment("web", "absent"), PATH, "all.yaml");
    let third = annotated(web, "internal.config.kubernetes.io/index", "2");
    let expected = vec![json!({"path": "all.yaml", "index": 2}); 2];
    assert_eq!(files(&results(&render(&[third], json!({"checkOnly": true})))), expected);
    let text = format!("---\n# empty\n---\n{}", dump(&[secret("a"), secret("b"), deployment("web", "absent")]));
    let run = Scratch::new().write("all.yaml", text).run(&[BINARY, "check", "-f", "all.yaml", "--format", "json"]);
    assert_eq!(files(run.json().as_array().unwrap()), expected);
}

#[test]
fn a_field_without_a_resource_goes_into_the_message() {
    let result = results(&render(&[], yaml("{secretGenerator: [{name: a, literals: A=1}]}"))).remove(0);
    assert!(result.get("field").is_none() && text(&result["message"]).contains("secretGenerator[0].literals"));
}

#[test]
fn sarif_explains_each_rule_and_raises_no_alert_for_other_yaml() {
    let scratch = Scratch::new();
    scratch.yaml("web.yaml", &[deployment("web", "absent")]).write("values.yaml", "a: 1\n---\nb: 2\n");
    let run = &scratch.run(&[BINARY, "check", "-f", ".", "--format", "sarif"]).json()["runs"][0];
    for rule in run["tool"]["driver"]["rules"].as_array().unwrap() {
        for part in ["shortDescription", "fullDescription", "help"] {
            let said = text(&rule[part]["text"]);
            assert!(!said.is_empty() && said.len() <= 1024 && !said.contains("]("), "{rule}");
        }
    }
    let alerts: Vec<_> = run["results"].as_array().unwrap().iter().map(|result| &result["ruleId"]).collect();
    assert_eq!(alerts, ["dangling-reference"; 2]);
    let notes = run["invocations"][0]["toolExecutionNotifications"].as_array().unwrap();
    assert!(notes.len() == 1 && text(&notes[0]["message"]["text"]).contains("values.yaml"), "{notes:?}");
}

#[test]
fn no_report_holds_a_character_that_cannot_be_seen() {
    let hidden = ['\u{1b}', '\u{7f}', '\u{9b}', '\u{ad}', '\u{200b}', '\u{202e}', '\u{2066}', '\u{3164}', '\u{e0041}'];
    let odd = format!("caf\u{e9}{}", String::from_iter(hidden));
    let press = resource("example.com/v1 Press", &odd, json!({"spec": {&odd: {"secretRef": {"name": "absent"}}}}));
    let scratch = Scratch::new();
    scratch.yaml(&format!("app/{odd}.yaml"), std::slice::from_ref(&press)).write("empty.yaml", "");
    for arguments in [
        "check -f app",
        "check -f app --format json",
        "check -f app --format sarif",
        "refs -f app",
        "refs -f app --format json",
        "refs -f app --format mermaid",
        "fieldspecs -f app",
        "diff empty.yaml app",
        "diff empty.yaml app --format json",
    ] {
        let run = scratch.run(&[BINARY].into_iter().chain(arguments.split(' ')).collect::<Vec<_>>());
        let said = run.out + &run.err;
        assert!(said.contains("caf\u{e9}") && !said.contains(hidden), "{arguments}: {said:?}");
    }
    let result = &scratch.run(&[BINARY, "check", "-f", "app", "--format", "json"]).json()[0];
    assert!(result["resourceRef"]["name"] == odd && !text(&result["message"]).contains(hidden), "{result}");
}

#[test]
fn past_the_limit_findings_are_counted() {
    let volumes = vec![json!({"secret": {"secretName": "absent"}}); 10_007];
    let items = [resource("Pod", "web", json!({"spec": {"volumes": volumes}})), token("token", "robot")];
    let items = [items[0].clone(), with(items[1].clone(), json!({"immutable": true}))];
    let run = render(&items, json!({"checkOnly": true}));
    let rest = "7 more with this code";
    assert!(run.code == 1 && run.err.contains(rest) && run.err.contains("token-never-filled"), "{}", run.err);
    assert_eq!((run.out.matches("code: dangling-reference").count(), run.out.contains(rest)), (10_001, true));
    let check = |format| secretlink(&["check", "--format", format], dump(&items));
    let (json, sarif) = (check("json"), check("sarif"));
    assert_eq!((json.code, json.json().as_array().unwrap().len(), json.out.contains(rest)), (1, 10_002, true));
    assert_eq!((sarif.code, sarif.json()["runs"][0]["results"].as_array().unwrap().len()), (1, 1_002));
    assert!(sarif.out.contains("9007 more with this code"));
}

#[test]
#[ignore = "needs kustomize"]
fn a_builds_result_names_the_document_in_the_source_file() {
    let scratch = Scratch::new();
    scratch.write("kustomization.yaml", "resources: [a.yaml, b.yaml]").yaml("a.yaml", &[secret("a"), secret("b")]);
    scratch.yaml("b.yaml", &[secret("c"), deployment("web", "absent")]);
    let results = scratch.run(&[BINARY, "check", "-k", ".", "--format", "json"]).json();
    assert_eq!(results[0]["file"], json!({"path": "b.yaml", "index": 1}));
}
