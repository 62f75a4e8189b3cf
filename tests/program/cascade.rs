//! An edit to a hashed object's content gives it a new suffix.

use serde_json::{Value, json};

use crate::support::*;

/// A ConfigMap's keys `secret` and `next` name a Secret and a ConfigMap.
fn rules() -> Value {
    json!({"nameReference": [
        {"kind": "Secret", "fieldSpecs": [{"kind": "ConfigMap", "path": "data/secret"}]},
        {"kind": "ConfigMap", "fieldSpecs": [{"kind": "ConfigMap", "path": "data/next"}]},
    ]})
}

fn generating(maps: &[(&str, &str)]) -> Value {
    let generators: Vec<_> = maps.iter().map(|(name, literal)| json!({"name": name, "literals": [literal]})).collect();
    json!({"configMapGenerator": generators})
}

/// What a generator with no reference to link makes of one literal.
fn plain(name: &str, literal: &str) -> Value {
    render(&[], generating(&[(name, literal)])).one("ConfigMap")
}

fn mounting(name: &str) -> Value {
    resource("PodTemplate", "web", json!({"template": {"spec": {"volumes": [{"configMap": {"name": name}}]}}}))
}

fn asking(name: &str, data: Value) -> Value {
    annotated(resource("ConfigMap", name, json!({"data": data})), NEEDS_HASH, "true")
}

#[test]
fn suffixes_cascade_however_the_objects_got_theirs() {
    let inner = plain("inner", &format!("secret={SECRET}"));
    let outer = plain("outer", &format!("next={}", name(&inner)));
    let stale = plain("inner", "secret=login");
    let stale_outer = plain("outer", &format!("next={}", name(&stale)));
    let cases = [
        (vec![mounting(name(&stale_outer)), stale_outer, stale], json!({})),
        (
            vec![
                mounting("outer"),
                asking("outer", json!({"next": "inner"})),
                asking("inner", json!({"secret": "login"})),
            ],
            json!({}),
        ),
        (vec![mounting("outer")], generating(&[("outer", "next=inner"), ("inner", "secret=login")])),
    ];
    for (mut items, fields) in cases {
        items.push(secret(SECRET));
        let fields = with(rules(), fields);
        let run = render(&items, fields.clone());
        assert_eq!((run.all("ConfigMap"), &*run.err), (vec![outer.clone(), inner.clone()], ""));
        assert_eq!(run.one("PodTemplate"), mounting(name(&outer)));
        assert_eq!(render(&run.items(), fields).items(), run.items());
    }
}

#[test]
fn the_name_that_kustomize_will_give_follows_the_edit() {
    let pending = resource("ConfigMap", "inner", json!({"data": {"secret": "login"}}));
    let pending =
        annotated(renamed_by_kustomize(pending, "inner"), "internal.config.kubernetes.io/needsHashSuffix", "enabled");
    let press = resource("example.com/v1 Press", "p", json!({"spec": {"configMapRef": {"name": "inner"}}}));
    let run = render(&[pending, press, secret(SECRET)], rules());
    assert_eq!(run.one("Press")["spec"]["configMapRef"]["name"], name(&plain("inner", &format!("secret={SECRET}"))));
}

#[test]
fn a_mention_of_its_own_name_is_linked_without_a_new_suffix() {
    let unlinked = plain("own", "next=own");
    let expected = with(unlinked.clone(), json!({"data": {"next": name(&unlinked)}}));
    let cases = [
        (vec![unlinked.clone()], json!({})),
        (vec![asking("own", json!({"next": "own"}))], json!({})),
        (vec![], generating(&[("own", "next=own")])),
    ];
    for (items, fields) in cases {
        let fields = with(rules(), fields);
        assert_eq!(render(&items, fields.clone()).items(), std::slice::from_ref(&expected));
        let again = render(&[expected.clone(), mounting("own")], fields);
        assert_eq!(again.items(), [expected.clone(), mounting(name(&expected))]);
    }
}

#[test]
fn a_longer_cycle_is_an_error() {
    let run = render(&[], with(rules(), generating(&[("one", "next=two"), ("two", "next=one")])));
    assert_eq!((run.code, run.codes()), (1, vec!["reference-cycle"]));
}

#[test]
fn a_reference_in_folded_string_data_is_linked_and_encoded() {
    let mine = resource("Secret", "mine", json!({"stringData": {"other": "login"}}));
    let rule = json!([{"kind": "Secret", "fieldSpecs": [{"kind": "Secret", "path": "stringData/other"}]}]);
    let run = render(&[mine, secret(SECRET)], json!({"foldStringData": true, "nameReference": rule}));
    assert_eq!(run.items()[0]["data"]["other"], encode(SECRET));
}
