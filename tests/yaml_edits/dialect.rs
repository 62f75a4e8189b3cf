//! The dialect: what kustomize and kubectl read, and what only JSON or YAML 1.2 allows.

use secretlink::yaml::{Edits, Node, Tree};

use crate::model::Model;
use crate::{edited, independent, models};

/// Each text with a plainer spelling of what kustomize 5.8 makes of it.
const KUSTOMIZE: [(&str, &str); 22] = [
    ("a: [\n\t\"x\",\n\ty\n]", "a: [x, 'y']"),
    ("a: {b: [\nc]}", "a: {b: [c]}"),
    ("a: \"it\\'s\nso\"", "a: it's so"),
    ("a: &k b\n*k: x", "{a: b, b: x}"),
    ("a: &k b\nc: {*k:x}", "{a: b, c: {b: x}}"),
    ("a: |\n      \n    # c\nb: 1", "{a: '', b: 1}"),
    ("a:\n|\n x\n", "a: \"x\\n\""),
    ("a: |#c\n x", "a: x"),
    ("a: 'x'#c\nb: [x]#c", "{a: x, b: [x]}"),
    ("a: b\n---#c\nd: e", "a: b\n---\nd: e"),
    ("a: [kubectl, -f, -]", "a: [kubectl, -f, '-']"),
    ("a: [b:, ?c: d]", "a: ['b:', {c: d}]"),
    ("a: &x:y z", "a: ':y z'"),
    ("a: |-\n  one\u{2028}  two\n  three\u{2029}b: c", "{a: \"one\\Ltwo\\nthree\", b: c}"),
    ("a: |\n  one\u{2028}b: c", "{a: \"one\\L\", b: c}"),
    ("a: 'one \u{2028}  two'", "a: \"one\\Ltwo\""),
    ("a: one\u{85}  two # c\u{85}b: c", "{a: one two, b: c}"),
    ("a: >\n  one\u{2028}  two\n  three\n", "a: \"one\\Ltwo three\\n\""),
    ("a: !binary aGk=\nb: !!binary aGk=", "{a: aGk=, b: hi}"),
    ("a: !thing null\nb: !!null 'null'", "{a: 'null', b: null}"),
    ("a: &a {b: c}\nd:\n  !!merge <<: *a", "{a: {b: c}, d: {b: c}}"),
    ("%TAG !k! tag:yaml.org,2002:\n---\na: !k!binary aGk=", "a: hi"),
];

/// kustomize refuses these, or reads them only after a JSON parser has.
const OTHERS: [(&str, &str); 15] = [
    ("{} 1", "{}\n---\n1"),
    ("{\"a\": \"\\ud83d\\ude00\\/\"}", "a: 😀/"),
    ("{\"a\": \"\\ud83d.\"}", "a: \u{fffd}."),
    ("{\n\t\"a\"\n\t:\n\t[\n\t\t1\n\t]\n}", "a: [1]"),
    ("{\"a\":1}{\"b\":2}\nnull", "a: 1\n---\nb: 2\n---\nnull"),
    ("{\"a\": \"x \u{85}\u{2028} y\"}", "a: \"x \\N\\L y\""),
    ("%YAML 1.2\n---\na: b\n...\nc: d", "a: b\n---\nc: d"),
    ("a: b\n\u{feff}c: d", "{a: b, c: d}"),
    ("a: &é.x b\nc: *é.x", "{a: b, c: b}"),
    ("a: &x:y b\nc: *x:y", "{a: b, c: b}"),
    ("a: x\u{7f}\u{9f}", "a: \"x\\x7f\\x9f\""),
    ("a: one\u{2028}two", "a: \"one\\Ltwo\""),
    ("a: [http://x?y, :80, ?]", "a: ['http://x?y', ':80', '?']"),
    ("a:\n-\tb\n\t\n- |\n  \tc", "a: [b, \"\\tc\"]"),
    ("a: [!!str]", "a: ['']"),
];

fn read(text: &str) -> Vec<Model> {
    models(&Tree::parse(text.to_owned()).unwrap_or_else(|error| panic!("{error}: {text:?}")))
}

#[test]
fn each_form_has_its_meaning_and_keeps_it_under_an_edit() {
    for (text, plainer) in KUSTOMIZE.into_iter().chain(OTHERS) {
        let mut intended = independent(plainer).unwrap();
        assert_eq!(read(text), intended, "{text:?}");
        let output = edited(text, |root, edits| {
            if root.is_map() {
                edits.set(root, "z", "two\nlines\n".into());
            }
        });
        for document in &mut intended {
            if let Model::Map(entries) = document {
                entries.insert("z".to_owned(), Model::Scalar(Some("two\nlines\n".to_owned())));
            }
        }
        assert_eq!(read(&output), intended, "{text:?} became {output:?}");
    }
    let long_key = "k".repeat(2000);
    assert_eq!(read(&format!("{{\"{long_key}\": 1}}")), independent(&format!("? {long_key}\n: 1")).unwrap());
}

#[test]
fn an_error_has_its_line_and_quotes_nothing() {
    let cases = [
        ("a: 1\u{2028}b: hunter2: x", 2, "quote the value"),
        ("a: 1\r\nb: \"hunter2\\q\"", 2, "backslash"),
        ("a: 1\rb: *hunter2", 2, "no anchor"),
        ("a:\n\thunter2: x", 2, "tab"),
        ("a: [hunter2\n---\nb: 1", 1, "bracket is not closed"),
        ("a:\n    b: 1\n  hunter2: 2", 3, "indentation"),
        ("a: 1\nhunter2\n", 2, "no key"),
        ("a: 1\n{{- if .hunter2 }}\n", 2, "template"),
        ("a:\n&x |\n  hunter2", 2, "indentation"),
        ("a:\n\t|\n  hunter2", 2, "tab"),
        ("a: @hunter2", 1, "quote the value"),
        ("a: \"x\" hunter2", 1, "quote the whole value"),
    ];
    for (text, line, cause) in cases {
        let error = Tree::parse(text.to_owned()).err().unwrap().to_string();
        assert!(error.starts_with(&format!("line {line}:")) && error.contains(cause), "{text:?}: {error}");
        assert!(!error.contains("hunter2"), "{error}");
    }
}

#[test]
fn a_block_scalar_keeps_a_line_separator_at_its_end() {
    let text = "a:\n  b: |\n    x\u{2028}c: 1\n";
    let added = edited(text, |root, edits| edits.set(root.get("a").unwrap(), "d", "y\n".into()));
    assert_eq!(read(&added), independent("{a: {b: \"x\\L\", d: \"y\\n\"}, c: 1}").unwrap());
    assert_eq!(read(&edited(text, |root, edits| edits.remove(root, "c"))), independent("a: {b: \"x\\L\"}").unwrap());
    let commented = "a: |\n x\u{2028}b: 1\u{2028}# c\nd: 1\n";
    assert_eq!(edited(commented, |root, edits| edits.remove(root, "b")), "a: |\n x\u{2028}# c\nd: 1\n");
}

#[test]
fn the_last_of_a_repeated_key_wins_and_no_edit_uncovers_the_first() {
    // A large map is searched through its index.
    for others in [0, 100] {
        let rest: String = (0..others).map(|number| format!("k{number}: x\n")).collect();
        let text = format!("a: one\n{rest}'a': two\nb: x\na: three\n");
        let tree = Tree::parse(text.clone()).unwrap();
        let root = tree.documents().next().unwrap();
        assert_eq!(root.get("a").and_then(Node::text), Some("three"));
        assert_eq!(root.entries().count(), others + 2);
        assert_eq!(edited(&text, |root, edits| edits.set(root, "a", "new".into())), text.replace("three", "new"));
        assert_eq!(edited(&text, |root, edits| edits.remove(root, "a")), format!("{rest}b: x\n"));
    }
    assert_eq!(read("<<: {a: 1, b: 1}\n<<: {a: 2}"), independent("{a: 2, b: 1}").unwrap());
}

#[test]
fn an_alias_that_is_written_out_keeps_its_tags_and_types() {
    let fields =
        "b: !!binary /w==, c: !!binary \"aGk=\", d: !!int \"1\", e: !own 2, on: 2001-01-01, f: !!set {g: null}";
    let rename: for<'t> fn(Node<'t>, &mut Edits<'t>) =
        |root, edits| edits.set_text(root.get("y").unwrap().get("name").unwrap(), "new");
    for alias in ["*x", "{<<: *x}"] {
        let text = format!("x: &x {{name: old, {fields}}}\ny: {alias}\n");
        assert_eq!(edited(&text, rename), text.replace("*x", &format!("{{name: new, {fields}}}")));
    }
    assert_eq!(edited("y: {name: !!int 1}", rename), "y: {name: !!str new}");
    assert_eq!(edited("y:\n  name: &x:old", rename), "y:\n  name: &x new");
}

#[test]
fn an_alias_is_written_out_as_a_key_only_where_it_is_one() {
    let remove = |text| edited(text, |root, edits| edits.remove(root, "a"));
    assert_eq!(remove("a: &x b\nc: {*x:d}\n"), "c: {\"b\":d}\n");
    assert_eq!(remove("a: &x [b]\nc: *x\n:d: e\n"), "c: [b]\n:d: e\n");
}

#[test]
fn many_keys_can_be_set_twice() {
    let output = edited("a: 1\n", |root, edits| {
        for value in ["first", "second"] {
            (0..50).for_each(|number| edits.set(root, &format!("k{number}"), value.into()));
        }
    });
    assert_eq!(output, (0..50).fold("a: 1\n".to_owned(), |text, number| format!("{text}k{number}: second\n")));
}
