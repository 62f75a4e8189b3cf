//! Old names that stay behind are found without a rule for their field, and so are names that must stay fixed.

use serde_json::{Value, json};

use crate::support::*;

fn custom(name: &str, spec: &str) -> Value {
    resource("backup.example.com/v1 Source", name, json!({"spec": yaml(spec)}))
}

fn running(container: &str) -> Value {
    resource("PodTemplate", "web", json!({"template": {"spec": {"containers": [yaml(container)]}}}))
}

fn holding(text: &str) -> Value {
    resource("ConfigMap", "templates", json!({"data": {"worker.yaml": text}}))
}

/// The results of a normal run, without `unused`.
fn results(items: &[Value], fields: Value) -> Vec<Value> {
    let all = yaml(&render(items, fields).ok().out)["results"].as_array().cloned().unwrap_or_default();
    all.into_iter().filter(|result| result["tags"]["code"] != "unused").collect()
}

fn codes(items: &[Value], fields: Value) -> Vec<String> {
    results(items, fields).iter().map(|result| text(&result["tags"]["code"]).to_owned()).collect()
}

#[test]
fn each_remaining_name_comes_with_a_fieldspec_that_links_it_or_silences_it() {
    let in_shop = format!("shop/{SECRET}");
    let cases = [
        ("name-remains", custom("s", "{restic: {repository: login}}"), SECRET),
        ("name-remains", custom("s", "{image: {auth: login}}"), SECRET),
        ("name-remains", custom("s", "{validation: {ca: login}}"), SECRET),
        ("name-remains", custom("s", "{serviceAccount: {pullWith: [login]}}"), SECRET),
        ("name-remains", custom("shop/s", "{from: [shop/login]}"), &in_shop),
        ("name-remains", custom("far/s", "{from: shop/login}"), &in_shop),
        ("name-remains", custom("far/s", "{from: {name: login, namespace: shop}}"), &in_shop),
        ("name-remains", running("{args: [-c, 'kubectl get secret login -o json']}"), SECRET),
        ("unlinked-name", running("{args: [--secret, login]}"), SECRET),
        ("unlinked-name", running("{command: [/bin/serve, start, --secret, login]}"), SECRET),
        ("unlinked-name", running("{args: [--secret, shop/login]}"), &in_shop),
        ("unlinked-name", running("{args: [-c, 'serve --tls-secret shop/login']}"), &in_shop),
        ("unlinked-name", running("{env: [{name: DB_SECRET, value: login}]}"), SECRET),
        ("unlinked-name", holding("spec:\n  envFrom:\n  - secretRef:\n      name: login\n"), SECRET),
        ("unlinked-name", holding(r#"{"from": {"kind": "Secret", "name": "login"}}"#), SECRET),
        ("unlinked-name", holding("{{ if .tls }}\nsecretName: login\n{{ end }}"), SECRET),
    ];
    for (code, item, target) in cases {
        let items = [item, secret(target)];
        let found = results(&items, json!({}));
        assert_eq!(
            found.iter().map(|result| text(&result["tags"]["code"])).collect::<Vec<_>>(),
            [code],
            "{}",
            items[0]
        );
        assert!(secretlink(&[], dump(&items)).ok().err.contains(code));
        let message = text(&found[0]["message"]);
        let mut pasted = yaml(&message[message.find("  nameReference:").unwrap()..]);
        assert_eq!(dump(&render(&items, pasted.clone()).items()[..1]), dump(&items[..1]).replace("login", SECRET));
        assert_eq!(codes(&items, pasted.clone()), [""; 0]);
        assert_eq!(codes(&items, with(pasted.clone(), json!({"strict": true}))), [""; 0]);
        pasted["nameReference"][0]["fieldSpecs"][0]["action"] = "ignore".into();
        assert_eq!(codes(&items, pasted), [""; 0]);
    }
}

#[test]
fn a_word_that_may_mean_something_else_is_not_reported() {
    let mention = || custom("s", "{repository: login}");
    let cases = [
        vec![custom("s", "{a: login-page, b: login.example.com, c: my_login, selector: {app: login}}")],
        vec![custom("s", "{target: {kind: Service, name: login}, image: 'team/login:1'}")],
        vec![custom("s", "{store: {group: vault.example.com, kind: Secret, name: login}}")],
        vec![custom("far/s", "{repository: login}")],
        vec![custom("s", "{image: {repository: team/login}, serviceAccount: {name: login}, port: {name: login}}")],
        vec![annotated(custom("s", "{}"), "kubernetes.io/description", "Shows the login page.")],
        vec![resource("ConfigMap", "settings", json!({"data": {"_example": "# See login for more."}}))],
        vec![annotated(mention(), "secretlink.fn/ignore", "true")],
        vec![resource("Secret", "other", json!({"stringData": {"password": "login"}}))],
        vec![mention(), resource("Service", "login", json!({}))],
        vec![mention(), resource("Service", "login/web", json!({}))],
        vec![mention(), running("{name: login}")],
        vec![mention(), resource("Service", "web", json!({"metadata": {"labels": {"app": "login"}}}))],
        vec![running("{args: [--secret, login]}"), secret("login")],
    ];
    for mut items in cases {
        items.push(secret(&format!("default/{SECRET}")));
        assert_eq!(codes(&items, json!({})), [""; 0], "{}", items[0]);
    }
    assert_eq!(codes(&[mention(), secret(SECRET)], json!({"external": ["login"]})), [""; 0]);
}

#[test]
fn a_telling_place_is_reported_even_where_the_name_is_shared() {
    let rest = dump(&[secret(SECRET), resource("Service", "login", json!({}))]);
    let alias = "apiVersion: example.com/v1\nkind: Press\nmetadata: {name: p}\nspec:\n  secretRef: {name: &n login}\n  watch: *n\n";
    for first in [alias.to_owned(), dump(&[running("{args: [--secret, login]}")])] {
        assert_eq!(secretlink(&[], format!("{first}---\n{rest}")).ok().codes(), ["unlinked-name"]);
    }
}

#[test]
fn the_advice_says_when_its_fieldspec_would_also_rewrite_a_namesake() {
    let message = |container| {
        let items = [running(container), secret(SECRET), resource("Service", "login", json!({}))];
        text(&results(&items, json!({}))[0]["message"]).to_owned()
    };
    let caution = "The same word at template.spec.containers[0].args[0] may mean something else";
    assert!(message("{args: [--service=login, --secret=login]}").contains(caution));
    assert!(message("{args: ['serve --service login --secret login']}").contains(caution));
    assert!(!message("{args: [--secret=login], command: [login]}").contains("The same word"));
}

#[test]
fn generated_config_maps_are_searched_too() {
    let generators =
        json!({"configMapGenerator": [{"name": "settings", "literals": ["app.yaml=existingSecret: login"]}]});
    let found = results(&[], with(generating_login(), generators));
    assert_eq!(
        (found.len(), &found[0]["field"]["path"], &found[0]["file"]),
        (1, &json!("data.app.yaml"), &Value::Null)
    );
}

#[test]
fn a_suffix_on_an_object_that_is_opened_by_a_fixed_name_is_reported() {
    let generating = |field: &str, name: &str| json!({field: [login(json!({"name": name}))]});
    let alertmanager = |spec| resource("monitoring.coreos.com/v1 Alertmanager", "main", json!({"spec": spec}));
    assert_eq!(codes(&[], generating("configMapGenerator", "argocd-cm")), ["fixed-name"]);
    assert_eq!(codes(&[], generating("secretGenerator", "argocd-cm")), [""; 0]);
    assert_eq!(codes(&[alertmanager(json!({}))], generating("secretGenerator", "alertmanager-main")), ["fixed-name"]);
    let named = alertmanager(json!({"configSecret": "alertmanager-main"}));
    assert_eq!(codes(&[named], generating("secretGenerator", "alertmanager-main")), [""; 0]);
    let hashed_by_kustomize = secret(&SECRET.replace("login", "argocd-secret"));
    assert_eq!(secretlink(&["check"], dump(&[hashed_by_kustomize])).codes(), ["fixed-name"]);
}

#[test]
fn the_fieldspec_for_a_flag_leaves_the_other_arguments_alone() {
    let items =
        [running("{args: [--secret=login, --service=login]}"), secret(SECRET), resource("Service", "login", json!({}))];
    let message = text(&results(&items, json!({}))[0]["message"]).to_owned();
    let pasted = yaml(&message[message.find("  nameReference:").unwrap()..]);
    assert_eq!(render(&items, pasted).items()[0], running(&format!("{{args: [--secret={SECRET}, --service=login]}}")));
}
