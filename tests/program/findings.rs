//! What `check` and a normal run report, and when they keep quiet.

use serde_json::{Value, json};

use crate::support::*;

fn pod(selector: &str) -> Value {
    resource(
        "Pod",
        "web",
        json!({"spec": {"containers": [{"env": [{"valueFrom": {"secretKeyRef": yaml(selector)}}]}]}}),
    )
}

fn check(items: &[Value]) -> Run {
    secretlink(&["check"], dump(items))
}

#[test]
fn check_is_quiet_on_healthy_input() {
    let account = resource("ServiceAccount", "robot", json!({}));
    let cases = [
        vec![deployment("web", "login"), secret("login")],
        vec![deployment("web", "${NAME}")],
        vec![pod("{name: absent, key: B, optional: true}")],
        vec![pod("{name: login, key: B}"), resource("Secret", "login", json!({"stringData": {"B": "2"}}))],
        vec![pod("{name: login, key: A}"), with(secret("login"), json!({"data": {"A": "ENC[x]"}, "sops": {}}))],
        vec![deployment("web", "login"), resource("external-secrets.io/v1 ExternalSecret", "login", json!({}))],
        vec![deployment("web", "db-app"), resource("postgresql.cnpg.io/v1 Cluster", "db", json!({}))],
        vec![resource("Pod", "web", json!({"spec": {"volumes": [{"configMap": {"name": "kube-root-ca.crt"}}]}}))],
        vec![account.clone(), token("token", "robot"), pod("{name: token, key: ca.crt}")],
        vec![account, token("token", "default")],
        vec![token("token", "made-elsewhere")],
        vec![annotated(deployment("web", "absent"), "secretlink.fn/ignore", "true")],
    ];
    for items in cases {
        assert_eq!(check(&items).ok().err, "");
    }
}

#[test]
fn check_reports_each_fault_by_its_code() {
    let account = resource("ServiceAccount", "robot", json!({}));
    let cases = [
        (vec![deployment("web", "absent")], "dangling-reference"),
        (
            vec![deployment("web", "login"), secret(SECRET), resource("Secret", "login-46f8b28mk5", json!({}))],
            "ambiguous-reference",
        ),
        (vec![deployment("web", "login"), secret(SECRET)], "dangling-reference"),
        (vec![deployment("shop/web", "login"), secret("blog/login")], "namespace-mismatch"),
        (vec![pod("{name: login, key: B}"), secret("login")], "missing-key"),
        (vec![deployment("web", "login-8b6bkhgkkb"), secret(SECRET)], "pinned-suffix"),
        (vec![account.clone(), token("token", "robots")], "token-never-filled"),
        (vec![account, with(token("token", "robot"), json!({"immutable": true}))], "token-never-filled"),
        (vec![annotated(secret("login"), "example.com/copy", r#"{"data":{"A":"MQ=="}}"#)], "secret-in-annotation"),
    ];
    for (items, code) in cases {
        let run = check(&items);
        assert_eq!((run.code, run.codes(), &*run.out), (1, vec![code], ""));
    }
}

#[test]
fn check_allows_for_generators_and_changes_nothing() {
    let items = [deployment("web", "login")];
    assert_eq!(render(&items, with(generating_login(), json!({"checkOnly": true}))).items(), items);
    assert_eq!(render(&items, json!({"checkOnly": true})).code, 1);
}

#[test]
fn check_allows_for_what_kustomize_will_fix_and_no_more() {
    let awaiting = annotated(secret("login"), "internal.config.kubernetes.io/needsHashSuffix", "enabled");
    let run = render(
        &[deployment("web", "login"), awaiting].map(|item| annotated(item, "kustomize.config.k8s.io/id", "id")),
        json!({"checkOnly": true}),
    );
    assert!(run.err.contains("azureFile") && !run.err.contains("envFrom"), "{}", run.err);
}

#[test]
fn a_normal_run_reports_only_what_touches_its_objects() {
    let run = |name| render(&[deployment("web", name)], generating_login()).ok().err;
    assert_eq!((run("made-elsewhere"), run("login2")), (String::new(), String::new()));
    assert!(run("Login ").contains("holds no valid name"));
    assert!(run("logni").contains(&format!("Did you mean {SECRET}?")));
    let prefixed = secretlink(&[], dump(&[deployment("web", "login"), secret(&format!("prod-{SECRET}"))])).ok();
    assert_eq!(prefixed.codes(), ["dangling-reference"]);
}

#[test]
fn a_name_that_has_missed_a_prefix_is_told_how_to_follow() {
    let advises_linking = |reference, object| {
        let run = check(&[deployment("web", reference), secret(object)]);
        assert_eq!(run.codes()[0], "dangling-reference");
        run.err.contains("link the build with `secretlink -k`")
    };
    let prefixed = format!("prod-{SECRET}");
    assert!(advises_linking("login", &prefixed));
    assert!(!advises_linking("prod-logni", &prefixed) && !advises_linking("login", "prod-login"));
}

#[test]
fn the_nearest_name_is_found_among_many() {
    let mut items: Vec<Value> = (0..200).map(|number| secret(&format!("team-{number}-database"))).collect();
    items.push(deployment("web", "team-77-databse"));
    assert!(check(&items).err.contains("Did you mean team-77-database?"));
}

#[test]
fn the_fieldspec_for_an_unlinked_name_works_when_pasted() {
    let container = |container: Value| resource("Pod", "web", json!({"spec": {"containers": [container]}}));
    let cases = [
        resource("example.com/v1 Press", "press", json!({"spec": {"a*b: c": {"existingSecret": "login"}}})),
        annotated(resource("Service", "web", json!({})), "example.com/tls-secret", "login"),
        container(json!({"env": [{"name": "TLS_SECRET_NAME", "value": "login"}]})),
        container(json!({"args": ["--tls-secret=default/login"]})),
    ];
    for item in cases {
        let items = [item];
        let run = render(&items, generating_login());
        assert_eq!((run.codes(), &run.items()[0]), (vec!["unlinked-name"], &items[0]));
        assert_eq!(render(&items, with(generating_login(), json!({"strict": true}))).code, 1);
        let pasted = yaml(&run.err[run.err.find("    nameReference:").unwrap()..]);
        let fixed = render(&items, with(generating_login(), pasted));
        assert_eq!(dump(&fixed.items()[..1]), dump(&items).replace("login", SECRET));
        assert_eq!(fixed.codes(), [""; 0]);
    }
}

#[test]
fn a_rename_with_a_side_effect_is_made_and_announced() {
    let prometheus = [resource("monitoring.coreos.com/v1 Prometheus", "main", json!({"spec": {"secrets": ["login"]}}))];
    let run = render(&prometheus, generating_login());
    assert_eq!(
        (run.codes(), &run.one("Prometheus")["spec"]["secrets"]),
        (vec!["rename-side-effect"], &json!([SECRET]))
    );
    let accepted =
        json!({"nameReference": [{"kind": "Secret", "fieldSpecs": [{"kind": "Prometheus", "path": "spec/secrets"}]}]});
    assert_eq!(render(&prometheus, with(generating_login(), accepted)).ok().err, "");
}

#[test]
fn results_of_other_functions_are_kept_and_ours_are_not_repeated() {
    let input = resource_list(&[], generating_login()) + "results:\n- message: from another function\n";
    let first = secretlink(&[], input).ok().out;
    assert_eq!(load(&first)[0]["results"].as_array().unwrap().len(), 2);
    assert_eq!(load(&secretlink(&[], &*first).ok().out)[0]["results"], load(&first)[0]["results"]);
}

#[test]
fn users_text_stays_text() {
    let items = [deployment("web\u{1b}[2J\"]\nclick r0", "absent")];
    let said = check(&items).err + &secretlink(&["refs"], dump(&items)).ok().out;
    assert!(!said.contains('\u{1b}') && !said.contains("\nclick"), "{said}");
    let graph = secretlink(&["refs", "--format", "mermaid"], dump(&items)).ok().out;
    assert!(graph.contains("r0[\"Deployment web#92;u#123;1b#125;[2J#34;]#92;nclick r0\"]"), "{graph}");
}

#[test]
fn an_unstated_namespace_does_not_hide_an_unlinked_name() {
    let press = [resource("example.com/v1 Press", "shop/press", json!({"spec": {"existingSecret": "login"}}))];
    assert_eq!(render(&press, generating_login()).codes(), ["unlinked-name"]);
    assert_eq!(render(&press, json!({"secretGenerator": [login(json!({"namespace": "blog"}))]})).ok().err, "");
}

#[test]
fn check_counts_merged_keys_and_common_words_are_no_leak() {
    let mine = annotated(resource("Secret", "login", json!({"stringData": {"user": "postgres"}})), NEEDS_HASH, "true");
    let items = [pod("{name: login, key: A}"), annotated(mine, "meta.helm.sh/release-name", "postgres")];
    assert_eq!(
        render(&items, json!({"checkOnly": true, "secretGenerator": [login(json!({"behavior": "merge"}))]})).ok().err,
        ""
    );
}

#[test]
fn check_fails_wherever_the_function_fails() {
    let asking = |fields| annotated(with(secret("shop/login"), fields), NEEDS_HASH, "true");
    let cases = [
        (vec![asking(json!({"data": {"A": "not base64"}}))], json!({})),
        (vec![asking(json!({"data": {"A": 1234}}))], json!({})),
        (vec![asking(json!({"type": "kubernetes.io/tls"}))], json!({})),
        (vec![asking(json!({"sops": {"mac": "ENC[x]"}}))], json!({})),
        (vec![asking(json!({})), pod("{name: login, key: A, optional: true}")], json!({})),
        (
            vec![with(secret("login"), json!({"data": {"A": "!"}})), deployment("web", "login")],
            json!({"checksums": true}),
        ),
        (vec![annotated(token("token", "robot"), NEEDS_HASH, "true")], json!({"strict": true})),
    ];
    for (items, fields) in cases {
        let input = resource_list(&items, fields);
        let (function, check) = (secretlink(&[], &*input), secretlink(&["check"], &*input));
        assert_eq!((function.code, check.code, check.codes()), (1, 1, function.codes()), "{input}");
    }
}

#[test]
fn the_quiet_codes_reach_the_results() {
    let certificate = resource("cert-manager.io/v1 Certificate", "c", json!({"spec": {"secretName": "login"}}));
    let job = resource("batch/v1 Job", "once", json!({"spec": {"template": {"spec": pod_spec("login")}}}));
    let kustomization = json!({"kind": "Kustomization", "resources": ["web.yaml"]});
    let cases = [
        (vec![], config(generating_login()), "unused"),
        (vec![job], config(generating_login()), "immutable-reference"),
        (vec![certificate, deployment("web", "login")], config(generating_login()), "produced-name"),
        (vec![], kustomization, "ignored-fields"),
    ];
    for (items, configuration, code) in cases {
        let list = json!({"kind": "ResourceList", "items": items, "functionConfig": configuration});
        let result = &yaml(&secretlink(&["--strict"], dump(&[list])).ok().out)["results"][0];
        assert_eq!((text(&result["tags"]["code"]), text(&result["severity"])), (code, "info"));
    }
}
