//! What a run may remove from a kpt package, tested on the ResourceList that kpt sends.

use serde_json::{Value, json};

use crate::support::*;

const MARK: &str = "secretlink.fn/generated-by";

fn in_file(item: Value, path: &str) -> Value {
    annotated(item, "internal.config.kubernetes.io/path", path)
}

fn named(name: &str, fields: Value) -> Value {
    resource("secretlink.fn/v1 SecretLink", name, fields)
}

fn secrets_left(others: &[Value], configuration: Value) -> usize {
    let made = in_file(annotated(secret(SECRET), MARK, "secretlink"), "secret_login.yaml");
    let items = [&[made], others].concat();
    let list = json!({"apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList", "items": items, "functionConfig": configuration});
    secretlink(&[], dump(&[list])).all("Secret").iter().filter(|secret| name(secret) == SECRET).count()
}

#[test]
fn only_the_configuration_that_made_an_object_removes_it() {
    let other_generator = json!({"secretGenerator": [login(json!({"name": "other"}))]});
    let strangers = [
        Value::Null,
        resource("ConfigMap", "function-input", json!({"data": {"checksums": "true"}})),
        resource("ConfigMap", "secretlink", json!({})),
        json!({"kind": "SecretLink", "checksums": true}),
        with(json!({"kind": "Kustomization"}), other_generator),
        named("another", json!({})),
    ];
    for stranger in strangers {
        assert_eq!(secrets_left(&[], stranger.clone()), 1, "{stranger}");
    }
    assert_eq!(secrets_left(&[], named("secretlink", json!({}))), 0);
}

#[test]
fn a_configuration_of_the_same_name_leaves_what_the_packages_own_still_generates() {
    let own = [in_file(named("secretlink", generating_login()), "fn.yaml")];
    assert_eq!(secrets_left(&own, named("secretlink", json!({"checksums": true}))), 1);
    let changed = json!({"secretGenerator": [login(json!({"literals": ["A=2"], "namespace": "moved"}))]});
    assert_eq!(secrets_left(&own, named("secretlink", changed)), 0);
}
