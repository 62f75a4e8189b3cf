//! `mergeValues`: a key's new value is merged into its old one.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::kustomize::{build, function};
use crate::support::*;

fn merging(format: &str, new: &str) -> Value {
    let listed = json!([{"key": "app", "format": format}]);
    json!({"name": "settings", "behavior": "merge", "literals": [format!("app='{new}'")], "mergeValues": listed})
}

fn settings(old: &str) -> Value {
    resource("ConfigMap", "settings", json!({"data": {"app": old}}))
}

/// The result, which a second run must leave as it is.
#[track_caller]
fn merged(format: &str, old: &str, new: &[&str]) -> String {
    let fields = json!({"configMapGenerator": new.iter().map(|new| merging(format, new)).collect::<Vec<_>>()});
    let first = render(&[settings(old)], fields.clone()).items();
    assert_eq!(render(&first, fields).items(), first, "a second run on {old:?} and {new:?}");
    text(&first[0]["data"]["app"]).to_owned()
}

#[track_caller]
fn assert_merges(format: &str, cases: &[[&str; 3]]) {
    let results = cases.iter().map(|[old, new, expected]| (old, new, expected, merged(format, old, &[new])));
    let wrong: Vec<_> = results.filter(|(_, _, expected, result)| result != *expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_old_yaml_keeps_its_comments_and_order() {
    assert_merges(
        "yaml",
        &[
            ["# top\nb: 1  # one\n\na: 2\n", "c: 3\nb: 4\n", "# top\nb: 4  # one\n\na: 2\nc: 3\n"],
            ["a: 1 # c\nb: 2", "a: {x: 1, y: null}", "a: # c\n  x: 1\nb: 2"],
            ["a: # c\n  x: 1\nb: # d\n", "a: 1\nb: 2", "a: 1 # c\nb: 2 # d\n"],
            ["a: [1, 2] # c\nb: # d\n  - 1\n", "a: [3]\nb: [4, null]", "a: [3] # c\nb: # d\n  - 4\n  - null\n"],
            ["a: {} # c\nb: []\n", "a: {x: 1}\nb:\n- x: null", "a: # c\n  x: 1\nb:\n- x: null\n"],
            ["a: 1\nb: 2\nc: 3\n", "b:\nd: ~", "a: 1\nc: 3\n"],
            ["a: '#' # c\n", "a: |\n  x\n  y\n", "a: | # c\n  x\n  y\n"],
            ["a: | # c\n  x\nb: 1\n", "a: y", "a: y # c\nb: 1\n"],
            ["\u{feff}a: 1\r\nb:\r\n  c: 2\r\n", "\u{feff}b:\n  d: 3\n", "\u{feff}a: 1\r\nb:\r\n  c: 2\r\n  d: 3\r\n"],
            ["---\na: 1\n---\n", "---\nb: 2\n...\n", "---\na: 1\nb: 2\n---\n"],
            ["a: 1\na: 2\n", "a: null\nb: 1", "b: 1\n"],
        ],
    );
}

#[test]
fn scalars_and_keys_keep_their_spelling() {
    #[rustfmt::skip]
    let spellings = [
        "yes", "\"yes\"", "012", "'012'", "1e3", "1_000", "0x1F", "2001-01-01", "\"2001-01-01\"", "1:30", ".inf", "''",
        "'it''s'", "http://a/?b=[c]", "${N}", "a b", "!env HOME", "!!binary /w==", "12345678901234567890123", "\"a\\nb\"",
    ];
    for spelling in spellings {
        let new = format!("a: {spelling}\nb: {spelling}\nc: {spelling}\n{spelling}:\n- {spelling}\n");
        assert_eq!(merged("yaml", "a: 1\nb: \"x\"\nc: !!int 1\n", &[&new]), new);
    }
    assert_merges(
        "yaml",
        &[
            ["8080: a\non: [x]\n", "8080: {b: 1}\non: y", "8080:\n  b: 1\non: y\n"],
            ["a: {b: 1}\n", "a:\n  c: x, y\n  d: no\n  e: |\n    z\n", "a: {b: 1, c: \"x, y\", d: no, e: \"z\\n\"}\n"],
            ["a: 1\n", "b: >-\n  x\n  y\nc: !t |\n  x\n", "a: 1\nb: \"x y\"\nc: !t \"x\\n\"\n"],
        ],
    );
}

#[test]
fn a_change_does_not_travel_through_an_anchor() {
    let old = "base: &b {t: 1, u: 2001-01-01}\none:\n  <<: *b\ntwo: *b\n";
    assert_merges(
        "yaml",
        &[
            [old, "one: {t: 2}", "base: &b {t: 1, u: 2001-01-01}\none:\n  <<: *b\n  t: 2\ntwo: *b\n"],
            [old, "one: {t: null}", "base: &b {t: 1, u: 2001-01-01}\none:\n  <<: {u: 2001-01-01}\ntwo: *b\n"],
            ["a: &x {t: 1}\nb: *x\n", "a: {t: 2}", "a: &x {t: 2}\nb: {t: 1}\n"],
            ["a: &x {t: 1}\nb: *x\n", "b:\n  t: x, y", "a: &x {t: 1}\nb: {t: \"x, y\"}\n"],
            ["a: &x '1'\nb: *x\n", "b: 1", "a: &x '1'\nb: 1\n"],
            ["a: &x 1\n", "b: &x {c: 1}\nd: {<<: *x, e: 2}", "a: &x 1\nb:\n  c: 1\nd:\n  e: 2\n  c: 1\n"],
        ],
    );
}

#[test]
fn values_that_are_empty_or_no_maps() {
    assert_merges(
        "yaml",
        &[
            ["", "# new\na: 1 # c\nb: null\n", "# new\na: 1 # c\n"],
            ["# only\n# comments", "---\na: 1\n", "# only\n# comments\n---\na: 1\n"],
            ["# c\n{}\n", "a: 1\n", "# c\na: 1\n"],
            ["# c\na: 1\n", "# new\na: null\n", "# c\n{}\n"],
            ["a: 1\n", "# nothing\n", "a: 1\n"],
            ["a: 1\n", "- b\n", "- b\n"],
            ["a: 1\n", "null", "null"],
            ["- b\n", "a: {b: null}\n", "a: {}\n"],
        ],
    );
    let without_key = resource("ConfigMap", "settings", json!({"data": {"other": "1"}}));
    let run = render(&[without_key], json!({"configMapGenerator": [merging("yaml", "a: 1\nb: null\n")]}));
    assert_eq!(run.one("ConfigMap")["data"], json!({"other": "1", "app": "a: 1\n"}));
}

#[test]
fn json_stays_json() {
    #[rustfmt::skip]
    let cases = [
        ["{\n  \"a\": 1\n}\n", r#"{"b": {"c": 1.0, "d": null}}"#, "{\n  \"a\": 1,\n  \"b\": {\n    \"c\": 1.0\n  }\n}\n"],
        [r#"{"a":"x"}"#, r#"{"a":12345678901234567890123}"#, r#"{"a":12345678901234567890123}"#],
        [r#"{"a": 1}"#, r#"{"a": "\ud83d\ude00\/"}"#, r#"{"a": "\ud83d\ude00\/"}"#],
        [r#"{"a": 1}"#, "a: yes\n80: [0x10, 'x', ~, .5]\nb: |\n  x\n", r#"{"a": true, "80": [16, "x", null, 0.5], "b": "x\n"}"#],
        ["\u{feff}{\r\n\t\"a\": 1\r\n}", r#"{"a": 2}"#, "\u{feff}{\r\n\t\"a\": 2\r\n}"],
    ];
    assert_merges("json", &cases);
    assert_merges("yaml", &cases);
    assert_merges(
        "json",
        &[["", "a: x", "{\"a\": \"x\"}\n"], ["[1]", "{\"a\": 1}", "{\"a\": 1}"], ["{}", "[1]", "[1]"]],
    );
}

fn random(rng: &mut Rng, depth: usize) -> Value {
    match rng.u8(if depth == 0 { 0..4 } else { 0..10 }) {
        0 => Value::Null,
        1 => rng.i8(..).into(),
        2 | 3 => rng.choice(["a", "", "a: b # c", "x\ny\n", " x\n", "[", "1", "é\u{2028}"]).into(),
        4 => (0..rng.usize(..3)).map(|_| random(rng, depth - 1)).collect(),
        _ => random_map(rng, depth - 1),
    }
}

fn random_map(rng: &mut Rng, depth: usize) -> Value {
    (0..rng.usize(..5)).map(|_| (rng.choice(["a", "b", "c", "1", "x, y"]).unwrap(), random(rng, depth))).collect()
}

/// RFC 7386, section 2.
fn merge_patch(target: Value, patch: &Value) -> Value {
    let Some(patch) = patch.as_object() else { return patch.clone() };
    let mut target = target.as_object().cloned().unwrap_or_default();
    for (key, value) in patch {
        let old = target.remove(key).unwrap_or_default();
        if !value.is_null() {
            target.insert(key.clone(), merge_patch(old, value));
        }
    }
    target.into()
}

#[test]
fn random_values_merge_as_rfc_7386_says() {
    let (mut rng, mut items, mut generators, mut expected) = (Rng::with_seed(7), Vec::new(), Vec::new(), Vec::new());
    for case in 0..1000 {
        let (name, format) = (format!("case-{case}"), ["yaml", "json"][case % 2]);
        let spell = |rng: &mut Rng| {
            let value = if rng.u8(..10) == 0 { random(rng, 1) } else { random_map(rng, 3) };
            let style = rng.usize(..if format == "json" { 2 } else { 5 });
            let text = [value.to_string(), format!("{value:#}")].get(style).cloned();
            (text.unwrap_or_else(|| serde_yaml::to_string(&value).unwrap()), value)
        };
        let (old, mut value) = spell(&mut rng);
        items.push(with(settings(&old), json!({"metadata": {"name": name}})));
        for _ in 0..rng.usize(1..=3) {
            let (new, patch) = spell(&mut rng);
            generators.push(with(merging(format, &new), json!({"name": name})));
            value = merge_patch(value, &patch);
        }
        expected.push((format, old, value));
    }
    let fields = json!({"configMapGenerator": generators});
    let first = render(&items, fields.clone()).items();
    let second = render(&first, fields).items();
    assert_eq!(second.len(), expected.len());
    for ((made, again), (format, old, value)) in first.iter().zip(second).zip(expected) {
        let result = text(&made["data"]["app"]);
        let read = if format == "json" { serde_json::from_str(result).unwrap() } else { yaml(result) };
        assert_eq!((read, &again), (value, made), "from {old}");
    }
}

#[test]
fn properties_merge_by_key() {
    assert_merges(
        "properties",
        &[
            ["# a=0\n! b\na=1\n\nb=2\n", "# c\nc=4\nb=3\n", "# a=0\n! b\na=1\n\nb=3\nc=4\n"],
            ["a = 1\n  b: 2\nc 3\nd\n", "a=5\nb = 6\nc=7\nd=8", "a = 5\n  b: 6\nc=7\nd=8\n"],
            ["a=1,\\\n  b=2\nc=3\\\\\nd=4\n", "a=5\nb=6\nd=7,\\\n  8\n", "a=5\nc=3\\\\\nd=7,\\\n  8\nb=6\n"],
            ["# a\\\nb=1", "b=2", "# a\\\nb=2"],
            ["a=1", "b=2", "a=1\nb=2\n"],
            ["a=1\\", "b=2\\", "a=1\\\n\nb=2\n"],
            ["\u{feff}a=1\r\nb=2\r\n", "\u{feff}b=3\\\n 4\nc=5\n", "\u{feff}a=1\r\nb=3\\\r\n 4\r\nc=5\r\n"],
            ["a=1\na=2\n", "a=3\nb=4\nb=5\na=\n", "a=\na=\nb=5\n"],
            ["a\\ b=1\na\\:b=2\n\\u0041=3\n", "a=0\na\\ b=4\nA=5\n", "a\\ b=4\na\\:b=2\n\\u0041=5\na=0\n"],
            ["export A=1\nexport B=2\n", "export B=3\n", "export A=1\nexport B=3\n"],
            ["", "a=1\n", "a=1\n"],
        ],
    );
    assert_eq!(merged("properties", "a=1\n", &["b=2\nc=3", "b=4"]), "a=1\nb=4\nc=3\n");
}

#[test]
fn a_secret_is_merged_however_it_spells_the_old_value_and_gets_a_new_name() {
    let generator = |value: &str| json!({"name": "settings", "literals": [format!("app={value}")]});
    let generate = |items: &[Value], list: Value| render(items, json!({"secretGenerator": list})).items();
    let (user, merge) = (deployment("web", "settings"), merging("yaml", "b: 2"));
    let expected = generate(std::slice::from_ref(&user), json!([generator("a: 1\nb: 2\n")]));
    for content in [json!({"data": {"app": encode("a: 1\n")}}), json!({"stringData": {"app": "a: 1\n"}})] {
        let old = annotated(resource("Secret", "settings", content), NEEDS_HASH, "true");
        assert_eq!(generate(&[user.clone(), old], json!([merge])), expected);
    }
    let replacing = with(generator("a: 1\n"), json!({"behavior": "merge"}));
    let in_turn = json!([generator("z: 0"), merging("yaml", "y: 0"), replacing, merge]);
    assert_eq!(generate(&[user], in_turn.clone()), expected);
    assert_eq!(generate(&expected, in_turn), expected);
}

#[test]
fn a_value_that_cannot_be_merged_is_named_by_key_and_line_and_not_shown() {
    let cases: [(&str, &[u8], &[u8], &str); 12] = [
        ("yaml", b"a: 1", b"a: 1\nb: *hunter", "line 2 of the new"),
        ("yaml", b"a: 1\nb: hunter: x", b"a: 1", "line 2 of the old"),
        ("yaml", b"a: 1\n---\nb: hunter", b"a: 1", "line 3 of the old"),
        ("yaml", b"a: 1", b"a: 1\n---\nb: hunter", "line 3 of the new"),
        ("yaml", b"a: hunter\n\xff", b"a: 1", "line 2 of the old"),
        ("yaml", b"a: 1", b"a: 1\nb: !hunter [x]", "line 2 of the new"),
        ("json", b"\na: hunter", b"{}", "line 2 of the old"),
        ("json", b"{}", b"{\"a\": 1,\n\"b\": hunter}", "line 2 of the new"),
        ("json", b"{}", b"hunter", "line 1 of the new"),
        ("json", b"{}", b"a: hunter\nb: .inf", "line 2 of the new"),
        ("properties", b"a=\\\nhunter\n\0", b"a=1", "line 3 of the old"),
        ("properties", b"a=1", b"a=1\n[hunter]", "line 2 of the new"),
    ];
    for (format, old, new, place) in cases {
        let merge = with(merging(format, ""), json!({"literals": null, "files": ["app=new"]}));
        let fields = json!({"secretGenerator": [{"name": "settings", "files": ["app=old"]}, merge]});
        let run = Scratch::new().write("old", old).write("new", new).render(&[], fields);
        let parts = ["secretGenerator \"settings\"", "\"app\"", "secretGenerator[1].mergeValues[0]", place];
        assert!(run.code == 1 && parts.iter().all(|part| run.err.contains(part)), "{place}: {}", run.err);
        assert!(!(run.err + &run.out).contains("hunter"));
    }
}

#[test]
fn merge_values_that_would_do_nothing_or_two_things_are_refused() {
    let entry = |key: &str| json!({"key": key, "format": "yaml"});
    for (fields, cause) in [
        (json!({"behavior": null}), "without behavior: merge"),
        (json!({"behavior": "replace"}), "without behavior: merge"),
        (json!({"mergeValues": [entry("app"), entry("app")]}), "a second time"),
        (json!({"mergeValues": [entry("other")]}), "gives no value"),
        (json!({"mergeValues": [{"key": "app"}]}), "format"),
        (json!({"mergeValues": [{"key": "app", "format": "toml"}]}), "properties"),
    ] {
        let run = render(&[settings("a: 1")], json!({"configMapGenerator": [with(merging("yaml", "b: 2"), fields)]}));
        assert!(run.codes() == ["invalid-config"] && run.err.contains(cause), "{cause}: {}", run.err);
    }
}

#[test]
#[ignore = "needs kustomize"]
fn an_overlay_merges_into_the_file_of_its_base() {
    let giving = |value: &str| json!({"secretGenerator": [{"name": "settings", "literals": [format!("app={value}")]}]});
    let (scratch, web) = (Scratch::new(), json!({"resources": ["web.yaml"]}));
    scratch.yaml("base/web.yaml", &[deployment("web", "settings")]).yaml("base/fn.yaml", &[function(giving("a: 1\n"))]);
    let overlay = |base: Value, new: &str, lists: Value| {
        scratch.yaml("base/kustomization.yaml", &[with(web.clone(), base)]);
        scratch.yaml("top/fn.yaml", &[function(json!({"secretGenerator": [merging("yaml", new)]}))]);
        let top = json!({"resources": ["../base"], "namePrefix": "prod-", "transformers": ["fn.yaml"]});
        build(scratch.yaml("top/kustomization.yaml", &[with(top, lists)]), "top")
    };
    let expected = overlay(giving("a: 1\nb: 2\n"), "", json!({"transformers": null})).one("Secret");
    for base in [giving("a: 1\n"), json!({"generators": ["fn.yaml"]})] {
        let run = overlay(base, "b: 2", json!({}));
        assert_eq!(run.one("Secret"), expected);
        assert_eq!(names(&run.one("Deployment")), [name(&expected); 2]);
    }
    let refused = overlay(giving("a: 1\n"), "b: 2", json!({"generators": ["fn.yaml"]}));
    assert!(refused.code != 0 && refused.err.contains("under transformers: only"), "{}", refused.err);
}
