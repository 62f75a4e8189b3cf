//! `hash` renames only what is safe to rename, and says why it left the rest.

use serde_json::{Value, json};

use crate::producers::{external, sealed};
use crate::support::*;

fn everything() -> Value {
    json!({"hash": [{"name": "*"}], "checksums": "all", "strict": true})
}

fn custom(spec: &str) -> Value {
    resource("backup.example.com/v1 Source", "s", json!({"spec": yaml(spec)}))
}

fn labelled(item: Value, key: &str, value: &str) -> Value {
    with(item, json!({"metadata": {"labels": {key: value}}}))
}

#[test]
fn selectors_choose_by_kind_name_namespace_and_labels() {
    let items = [labelled(secret("shop/login"), "rotate", "often"), deployment("shop/web", "login")];
    let cases = [
        ("{}", true),
        ("{kind: Secret, name: 'log*', namespace: shop, labels: {rotate: often}}", true),
        ("{kind: ConfigMap}", false),
        ("{name: log}", false),
        ("{namespace: default}", false),
        ("{labels: {rotate: never}}", false),
    ];
    for (selector, selects) in cases {
        let run = render(&items, json!({"hash": [yaml(selector)]}));
        assert_eq!(names(&run.one("Deployment")), [if selects { SECRET } else { "login" }; 2], "{selector}");
    }
    assert_eq!(render(&items, json!({"hash": [{}], "external": ["login"]})).items(), items);
}

#[test]
fn each_source_is_renamed_where_nothing_speaks_against_it() {
    let sources = [secret("login"), sealed("cluster-wide"), external("fetch", json!({"target": {"name": "login"}}))];
    for source in sources {
        // The name stands in many fields that are known to mean something else.
        let web = labelled(deployment("login", "login"), "app", "login");
        let web = with(web, json!({"spec": {"template": {"spec": {"serviceAccountName": "login"}}}}));
        let run = render(&[source.clone(), web.clone()], everything());
        let ordered = render(&[annotated(source, NEEDS_HASH, "true"), web], json!({}));
        assert_eq!(run.items(), ordered.items());
        assert_ne!(names(&run.one("Deployment"))[1], "login");
        assert_eq!(render(&run.items(), everything()).items(), run.items());
    }
}

#[test]
fn where_a_rename_is_not_safe_a_checksum_serves_and_the_reason_is_given() {
    let plain = || secret("login");
    let prometheus = resource("monitoring.coreos.com/v1 Prometheus", "p", json!({"spec": {"secrets": ["login"]}}));
    let job = resource("batch/v1 Job", "once", json!({"spec": {"template": {"spec": pod_spec("login")}}}));
    let class = resource("storage.k8s.io/v1 StorageClass", "fast", json!({"parameters": {"userSecretName": "login"}}));
    let issuer = resource("cert-manager.io/v1 ClusterIssuer", "ca", json!({"spec": {"ca": {"secretName": "login"}}}));
    let encrypted = |item| with(item, json!({"sops": {"mac": "ENC[x]"}}));
    let cases = [
        (vec![plain(), custom("{repository: login}"), resource("Service", "login", json!({}))], "would still be named"),
        (vec![plain(), custom("{existingSecret: login}")], "no rule rewrites"),
        (vec![plain(), custom("{image: {auth: login}}")], "would still be named"),
        (
            vec![plain(), annotated(custom("{secretRef: {name: login}}"), "secretlink.fn/ignore", "true")],
            "keeps its references",
        ),
        (vec![plain(), encrypted(custom("{secretRef: {name: login}}"))], "encrypted"),
        (vec![plain(), prometheus], "side effect"),
        (vec![plain(), job], "refuses to update"),
        (vec![plain(), class], "refuses to update"),
        (vec![plain(), secret("far/login"), issuer], "several objects"),
        (vec![plain(), with(plain(), json!({"data": {"A": "Mg=="}}))], "more than one source"),
        (vec![labelled(plain(), "app.kubernetes.io/managed-by", "Helm")], "Helm chart"),
        (vec![resource("Secret", "login", json!({}))], "has no keys"),
        (vec![encrypted(plain())], "MAC"),
        (vec![sealed("strict")], "sealed for this very name"),
        (
            vec![external("fetch", json!({"target": {"name": "login"}})), custom("{waitFor: fetch}")],
            "would still be named",
        ),
    ];
    for (mut items, reason) in cases {
        items.push(deployment("web", "login"));
        let run = render(&items, everything());
        assert_eq!(run.items()[..items.len() - 1], items[..items.len() - 1], "{reason}");
        assert!(
            names(&run.one("Deployment")) == ["login"; 2] && checksum(&run.one("Deployment")).is_some(),
            "{reason}"
        );
        let result = &yaml(&run.out)["results"][0];
        assert!(
            result["tags"]["code"] == "not-hashed" && text(&result["message"]).contains(reason),
            "{reason}: {result}"
        );
    }
}

#[test]
fn what_only_a_program_could_want_keeps_its_name() {
    let role = json!({"rules": [{"resources": ["secrets"], "resourceNames": ["login"]}]});
    let cases = [
        vec![secret("login")],
        vec![secret("login"), resource("rbac.authorization.k8s.io/v1 Role", "reader", role)],
        vec![secret("argocd-secret"), deployment("web", "argocd-secret")],
        vec![secret("shop/login"), deployment("shop/web", "login"), deployment("unplaced", "login")],
    ];
    for items in cases {
        assert_eq!(secretlink(&["--hash", "*"], dump(&items)).items(), items);
    }
}

#[test]
fn objects_that_name_each_other_keep_their_names() {
    let map = |name, next| resource("ConfigMap", name, json!({"data": {"next": next}}));
    let rule = json!([{"kind": "ConfigMap", "fieldSpecs": [{"kind": "ConfigMap", "path": "data/next"}]}]);
    let items = [map("one", "two"), map("two", "one")];
    assert_eq!(render(&items, with(everything(), json!({"nameReference": rule}))).items(), items);
}

#[test]
fn in_a_package_a_selector_matches_the_name_without_its_suffix() {
    let in_package = |item| annotated(item, "internal.config.kubernetes.io/path", "all.yaml");
    let fields = json!({"hash": [{"name": "login"}]});
    let before = [with(secret("login"), json!({"data": {"A": "Mg=="}})), deployment("web", "login")].map(in_package);
    let mut edited = render(&before, fields.clone()).items();
    edited[0]["data"]["A"] = "MQ==".into();
    assert_eq!(render(&edited, fields).items(), [secret(SECRET), deployment("web", SECRET)].map(in_package));
}
