//! Generators and `needs-hash`.

use std::collections::BTreeMap;

use base64::prelude::*;
use serde_json::{Value, json};

use crate::support::*;

fn decode(value: &Value) -> Vec<u8> {
    BASE64_STANDARD.decode(text(value).replace('\n', "")).unwrap()
}

fn entries(map: &Value, read: fn(&Value) -> Vec<u8>) -> BTreeMap<String, Vec<u8>> {
    map.as_object().into_iter().flatten().map(|(key, value)| (key.clone(), read(value))).collect()
}

fn generating(generators: &[Value]) -> Value {
    json!({"secretGenerator": generators})
}

#[test]
fn names_and_data_are_kustomizes() {
    let vectors: Vec<Value> = serde_json::from_str(&testdata("generator-vectors.json")).unwrap();
    assert_eq!(vectors.len(), 110);
    for vector in vectors {
        let scratch = Scratch::new();
        for (path, content) in entries(&vector["files"], decode) {
            scratch.write(&path, content);
        }
        let is_secret = vector["kind"] == "Secret";
        let field = if is_secret { "secretGenerator" } else { "configMapGenerator" };
        let run = scratch.write("fn.json", json!({field: [vector["generator"]]}).to_string()).run(&[BINARY, "fn.json"]);
        let made = run.one(text(&vector["kind"]));
        let mut data = entries(&made["data"], if is_secret { decode } else { |value| text(value).into() });
        data.extend(entries(&made["binaryData"], decode));
        assert_eq!((name(&made), data), (text(&vector["name"]), entries(&vector["data"], decode)), "{}", vector["id"]);
        assert_eq!(
            scratch.write("made.yaml", &run.out).run(&[BINARY, "fn.json", "-f", "made.yaml"]).ok().out,
            run.out,
            "{}",
            vector["id"]
        );
    }
}

#[test]
fn a_changed_source_replaces_the_earlier_object_and_moves_its_references() {
    let changed = generating(&[login(json!({"literals": ["B=2"]}))]);
    let first = render(&[deployment("shop/web", "login")], generating_login()).items();
    assert_eq!(render(&first, changed.clone()).items(), render(&[deployment("shop/web", "login")], changed).items());
}

#[test]
fn turning_the_suffix_off_moves_references_back() {
    let first = render(&[deployment("web", "login")], generating_login()).items();
    let run = render(&first, with(generating_login(), json!({"generatorOptions": {"disableNameSuffixHash": true}})));
    assert_eq!(run.items(), [deployment("web", "login"), secret("login")]);
}

#[test]
fn create_never_overwrites_a_different_object() {
    let mine = resource("Secret", "login", json!({"stringData": {"other": "value"}}));
    let run = render(std::slice::from_ref(&mine), generating_login());
    assert_eq!((run.code, run.codes()), (1, vec!["generator-conflict"]));
    assert_eq!(load(&run.out)[0]["items"], json!([mine]));
    assert_eq!(render(&[secret("login")], generating_login()).items(), [secret(SECRET)]);
}

#[test]
fn merge_keeps_string_data_and_says_what_it_resets() {
    let fields = json!({"type": "example.com/custom", "immutable": true, "stringData": {"A": "old", "B": "2"}, "metadata": {"finalizers": ["f"]}});
    let run = render(&[resource("Secret", "login", fields)], generating(&[login(json!({"behavior": "merge"}))]));
    assert_eq!(run.items(), [with(secret("login"), json!({"data": {"B": "Mg=="}, "metadata": {"finalizers": ["f"]}}))]);
    assert_eq!(run.err.matches("warning[merge-resets]").count(), 2);
}

#[test]
fn merge_onto_a_hashed_object_hashes_again() {
    let merge = generating(&[login(json!({"behavior": "merge", "literals": ["B=2"]}))]);
    let expected =
        render(&[deployment("web", "login")], generating(&[login(json!({"literals": ["A=1", "B=2"]}))])).items();
    assert_eq!(render(&[deployment("web", SECRET), secret(SECRET)], merge.clone()).items(), expected);
    assert_eq!(
        render(&[deployment("web", "login"), annotated(secret("login"), NEEDS_HASH, "true")], merge.clone()).items(),
        expected
    );
    assert_eq!(render(&expected, merge).items(), expected);
}

#[test]
fn a_hand_written_object_is_hashed_by_content_however_it_is_spelled() {
    for content in [
        json!({"stringData": {"A": "1"}}),
        json!({"data": {"A": "MQ\n=="}}),
        json!({"data": {"A": "Mg=="}, "stringData": {"A": "1"}}),
    ] {
        let mine = resource("Secret", "login", content);
        let run = render(&[deployment("web", "login"), annotated(mine.clone(), NEEDS_HASH, "true")], json!({}));
        assert_eq!(run.items(), [deployment("web", SECRET), with(mine, json!({"metadata": {"name": SECRET}}))]);
    }
}

#[test]
fn tokens_and_encrypted_objects_are_not_hashed() {
    let run = render(&[annotated(token("robot", "robot"), NEEDS_HASH, "true")], json!({}));
    assert_eq!((run.items(), run.codes()), (vec![token("robot", "robot")], vec!["not-hashed"]));
    let encrypted = with(secret("login"), json!({"sops": {"version": "3"}}));
    assert_eq!(render(&[annotated(encrypted.clone(), NEEDS_HASH, "true")], json!({})).codes(), ["encrypted"]);
    assert_eq!(render(&[encrypted], generating(&[login(json!({"behavior": "merge"}))])).code, 1);
}

#[test]
fn a_generator_takes_its_referrers_namespace() {
    let role = resource(
        "rbac.authorization.k8s.io/v1 ClusterRole",
        "reader",
        json!({"rules": [{"resources": ["secrets"], "resourceNames": ["login"]}]}),
    );
    assert_eq!(
        render(&[deployment("shop/web", "login"), role], generating_login()).one("Secret"),
        secret(&format!("shop/{SECRET}"))
    );

    let users = [deployment("shop/web", "login"), deployment("blog/web", "login")];
    let refused = render(&users, generating_login());
    assert!(refused.codes() == ["ambiguous-namespace"] && refused.err.contains("blog, shop"));
    let copies = render(&users, generating(&[login(json!({"namespaces": ["shop", "blog"]}))]));
    assert_eq!(copies.all("Secret"), ["shop", "blog"].map(|namespace| secret(&format!("{namespace}/{SECRET}"))));

    let mixed = [deployment("shop/web", "login"), deployment("other", "login")];
    assert_eq!(render(&mixed, generating_login()).code, 1);
    assert_eq!(
        render(&mixed, with(generating_login(), json!({"defaultNamespace": "shop"}))).one("Secret"),
        secret(SECRET)
    );
}

#[test]
fn what_the_api_server_would_refuse_is_refused() {
    let cases = [
        (json!({"name": "Bad_Name"}), "invalid name"),
        (json!({"name": "n".repeat(243)}), "242"),
        (json!({"namespace": "a.b"}), "invalid namespace"),
        (json!({"literals": ["..a=1"]}), "invalid key"),
        (json!({"literals": [format!("A={}", "x".repeat((1 << 20) + 1))]}), "1048576"),
        (json!({"options": {"labels": {"a b": "c"}}}), "label key"),
        (json!({"options": {"labels": {"a": "-"}}}), "value for the label"),
        (json!({"options": {"annotations": {"a/b/c": "d"}}}), "annotation key"),
        (json!({"options": {"annotations": {"a": "x".repeat(1 << 18)}}}), "262144"),
        (json!({"type": "kubernetes.io/tls"}), "tls.crt"),
        (json!({"type": "kubernetes.io/dockercfg", "literals": [".dockercfg=[]"]}), "JSON object"),
        (json!({"type": "kubernetes.io/basic-auth"}), "username or password"),
        (json!({"type": "kubernetes.io/ssh-auth", "literals": ["ssh-privatekey="]}), "ssh-privatekey"),
        (json!({"type": "kubernetes.io/service-account-token"}), "service-account.name"),
    ];
    for (fields, cause) in cases {
        let run = render(&[], generating(&[login(fields)]));
        assert!(
            run.code == 1 && run.err.contains(cause) && run.err.contains("secretGenerator"),
            "{cause}: {}",
            run.err
        );
    }
}

#[test]
fn a_directory_gives_one_key_for_each_file() {
    let scratch = Scratch::new();
    scratch.write("ports/8080", "on").write("ports/true", "012").write("ports/deeper/skipped", "x");
    let run = scratch.render(&[], json!({"configMapGenerator": [{"name": "ports", "files": ["ports"]}]}));
    assert!(
        run.out.contains("\"8080\": \"on\"\n    \"true\": \"012\"\n") && !run.out.contains("skipped"),
        "{}",
        run.out
    );
}

#[test]
fn paths_stay_inside_the_configurations_directory() {
    let scratch = Scratch::new();
    scratch.write("outside", "1").write("app/inside", "1");
    std::os::unix::fs::symlink("../outside", scratch.path().join("app/link")).unwrap();
    for (path, code) in [("inside", 0), ("../app/inside", 0), ("../outside", 1), ("link", 1)] {
        scratch.yaml("app/fn.yaml", &[config(generating(&[json!({"name": "login", "files": [format!("A={path}")]})]))]);
        assert_eq!(scratch.run(&[BINARY, "app/fn.yaml"]).code, code, "{path}");
        // A host passes no arguments.
        let list = resource_list(&[], generating(&[json!({"name": "login", "files": [format!("A={path}")]})]));
        let hosted = finish(command(&[BINARY]).current_dir(scratch.path().join("app")).write_stdin(list));
        assert_eq!(hosted.code, code, "{path}");
        assert_eq!(
            scratch.run(&[BINARY, "app/fn.yaml", "--load-restrictor", "LoadRestrictionsNone"]).items(),
            [secret(SECRET)]
        );
    }
}

#[test]
fn a_run_that_is_spread_over_threads_keeps_every_object_and_its_order() {
    let stems: Vec<String> = (0..1500).map(|number| format!("login-{number}")).collect();
    let hashed = |stem: &String| SECRET.replace("login", stem);
    let items: Vec<Value> = stems.iter().map(|stem| deployment(stem, stem)).collect();
    let generators: Vec<Value> = stems.iter().map(|stem| login(json!({"name": stem}))).collect();
    let linked = stems.iter().map(|stem| deployment(stem, &hashed(stem)));
    let expected: Vec<Value> = linked.chain(stems.iter().map(|stem| secret(&hashed(stem)))).collect();
    assert!(render(&items, generating(&generators)).items() == expected);
}

#[test]
fn a_kustomization_that_renames_is_no_configuration() {
    let scratch = Scratch::new();
    let run = |fields: Value| {
        scratch.yaml("kustomization.yaml", &[with(generating_login(), fields)]).run(&[BINARY, "kustomization.yaml"])
    };
    assert_eq!(run(json!({"namePrefix": ""})).items(), [secret(SECRET)]);
    let refused = run(json!({"namePrefix": "prod-"}));
    assert_eq!((refused.code, refused.codes(), &*refused.out), (1, vec!["invalid-config"], ""));
    assert!(refused.err.contains("at namePrefix") && refused.err.contains("with -k"), "{}", refused.err);
}

#[test]
fn referrers_beside_their_own_object_have_no_say_in_the_namespace() {
    let theirs = annotated(resource("Secret", "b/login", json!({"stringData": {"A": "2"}})), NEEDS_HASH, "true");
    let first =
        render(&[deployment("a/web", "login"), deployment("b/web", "login"), theirs], generating_login()).items();
    assert_eq!(first[3], secret(&format!("a/{SECRET}")));
    assert_eq!(render(&first, generating_login()).items(), first);
}

#[test]
fn of_several_generations_none_is_replaced_and_the_user_is_told() {
    let generation = |value| render(&[], generating(&[login(json!({"literals": [value]}))])).one("Secret");
    let items = [deployment("web", name(&generation("A=2"))), generation("A=2"), generation("A=3")];
    let run = render(&items, generating_login());
    assert_eq!((&run.items()[..3], run.codes()), (&items[..], vec!["pinned-suffix"]));
}

#[test]
fn hand_written_details_survive() {
    let dated = annotated(secret("login-2245678924"), NEEDS_HASH, "true");
    assert_eq!(name(&render(&[dated], json!({})).one("Secret")), "login-2245678924-526mcbf5c2");
    assert_eq!(
        render(&[with(secret("login"), json!({"immutable": true}))], generating_login()).one("Secret")["immutable"],
        true
    );
    let typed = annotated(resource("ConfigMap", "ports", json!({"data": {"A": 80}})), NEEDS_HASH, "true");
    assert_eq!(render(&[typed], json!({})).codes(), ["invalid-object"]);
}

#[test]
fn keys_and_literals_are_read_as_yaml_1_1_readers_read_them() {
    let scratch = Scratch::new();
    scratch.write("fn.yaml", "secretGenerator: [{name: login, literals: [!!binary QT0x]}]\nconfigMapGenerator: [{name: ports, behavior: merge}]");
    let run = scratch.write("input.yaml", "kind: ConfigMap\nmetadata: {name: ports}\ndata: {010: a}\n").run(&[
        BINARY,
        "fn.yaml",
        "-f",
        "input.yaml",
    ]);
    assert!(run.one("Secret") == secret(SECRET) && run.out.contains("{\"010\": a}"), "{}", run.out);
}

#[test]
fn the_warnings_of_one_env_file_are_capped_and_the_rest_counted() {
    let lines: String = (0..1000).map(|number| format!("K{number}='x'\n")).collect();
    let run = Scratch::new().write("a.env", lines).render(&[], generating(&[json!({"name": "a", "envs": ["a.env"]})]));
    assert_eq!(run.one("Secret")["data"].as_object().unwrap().len(), 1000);
    assert!(run.out.matches("code: env-value").count() == 21 && run.err.contains("980 more"), "{}", run.err);
}

#[test]
fn reading_stops_at_a_repeated_key_or_far_past_the_size_limit() {
    let scratch = Scratch::new();
    scratch.write("a.env", "A=1\nA=2\n=unreadable").write("large", vec![b'x'; 9 << 20]);
    let run = scratch.render(&[], generating(&[json!({"name": "a", "envs": ["a.env"]})]));
    assert!(run.err.contains("a second time") && run.err.contains("a.env:2"), "{}", run.err);
    let run = scratch.render(&[], generating(&[json!({"name": "a", "files": ["A=large", "B=large", "absent.txt"]})]));
    assert_eq!(run.codes(), ["invalid-object"]);
}

#[test]
fn each_generator_of_an_object_states_the_shared_labels_anew() {
    let first = login(json!({"options": {"labels": {"a": "first", "b": "first", "c": "first"}}}));
    let second = login(json!({"behavior": "merge", "options": {"labels": {"b": "second"}}}));
    let shared = json!({"generatorOptions": {"labels": {"a": "shared", "b": "shared"}}});
    let made = render(&[deployment("shop/web", "login")], with(generating(&[first, second]), shared)).one("Secret");
    assert_eq!(made["metadata"]["labels"], json!({"a": "shared", "b": "second", "c": "first"}));
    assert_eq!(made["metadata"]["namespace"], "shop");
}
