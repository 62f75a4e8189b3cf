//! Generators that shape their content: globs, `trimNewline` and `emitStringData`.

use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::support::*;

fn reading(scratch: &Scratch, files: &[&str]) -> Run {
    scratch.render(&[], json!({"configMapGenerator": [{"name": "boards", "files": files}]}))
}

/// Each file holds its own path.
fn boards() -> Scratch {
    let scratch = Scratch::new();
    for path in
        ["top.json", "b/a.json", "b/c.json", "b/n.md", "b/.h.json", "b/d.json/e.json", "b/.git/g.json", "x/a.json"]
    {
        scratch.write(path, path);
    }
    symlink("..", scratch.path().join("b/d.json/loop")).unwrap();
    scratch
}

#[test]
fn a_glob_matches_as_in_a_shell() {
    let scratch = boards();
    for (pattern, expected) in [
        ("b/*.json", "b/a.json b/c.json"),
        ("./b/*", "b/a.json b/c.json b/n.md"),
        ("*.json", "top.json"),
        ("b/.*", "b/.h.json"),
        ("*/c.json", "b/c.json"),
        ("b/**/*.json", "b/a.json b/c.json b/d.json/e.json"),
        ("b/**/**", "b/a.json b/c.json b/d.json/e.json b/n.md"),
        ("b/[a-b]*", "b/a.json"),
        ("b/*.{md,txt}", "b/n.md"),
        ("x/../b/?.m*", "b/n.md"),
    ] {
        let made = reading(&scratch, &[pattern]).one("ConfigMap");
        let by_name = reading(&scratch, &expected.split(' ').collect::<Vec<_>>()).one("ConfigMap");
        assert_eq!(made, by_name, "{pattern}");
    }
    assert_eq!(reading(&scratch, &["K=b/*.md"]).one("ConfigMap")["data"], json!({"K": "b/n.md"}));
    scratch.write("b/*.json", "itself");
    assert_eq!(reading(&scratch, &["K=b/*.json"]).one("ConfigMap")["data"], json!({"K": "itself"}));
}

#[test]
fn a_glob_that_cannot_give_keys_says_why() {
    let scratch = boards();
    for (pattern, cause) in [
        ("b/*.toml", "\"b/*.toml\" that matches no file"),
        ("absent/*.json", "matches no file"),
        ("b/*/", "matches no file"),
        ("b/[*", "cannot be read"),
        ("K=b/*.json", "several files: b/a.json, b/c.json"),
        ("*/a.json", "(b/a.json), and the second at files[0] (x/a.json)"),
    ] {
        let run = reading(&scratch, &[pattern]);
        assert!(run.code == 1 && run.err.contains(cause), "{pattern}: {}", run.err);
    }
}

#[test]
fn a_glob_stays_inside_the_configurations_directory() {
    let scratch = Scratch::new();
    scratch.write("outside/A", "1").write("app/files/.keep", "");
    symlink("../outside", scratch.path().join("app/directory")).unwrap();
    symlink("../../outside/A", scratch.path().join("app/files/A")).unwrap();
    let absolute = format!("{}/outside/*", scratch.path().display());
    for pattern in
        ["../outside/*", "../o*/A", "directory/*", "d*/A", "files/*", "**/A", "f*/../../outside/A", &absolute]
    {
        scratch.yaml("app/fn.yaml", &[config(json!({"secretGenerator": [{"name": "login", "files": [pattern]}]}))]);
        let run = scratch.run(&[BINARY, "app/fn.yaml"]);
        assert!(run.code == 1 && run.err.contains("lies outside"), "{pattern}: {}", run.err);
        let run = scratch.run(&[BINARY, "app/fn.yaml", "--load-restrictor", "LoadRestrictionsNone"]);
        assert_eq!(run.items(), [secret(SECRET)], "{pattern}");
    }
}

fn generating(generator: Value) -> Value {
    json!({"secretGenerator": [generator]})
}

#[test]
fn two_env_files_with_one_key_are_both_named() {
    let scratch = Scratch::new();
    scratch.write("a.env", "B=1\nA=1\n").write("b.env", "A=2\n");
    let run = scratch.render(&[], generating(json!({"name": "login", "envs": ["a.env", "b.env"]})));
    assert!(["a.env:2", "b.env:1", "behavior: merge"].iter().all(|part| run.err.contains(part)), "{}", run.err);
}

#[test]
fn trim_newline_removes_one_line_end_from_each_file() {
    let cases: [(&[u8], &[u8]); 9] = [
        (b"1", b"1"),
        (b"1\n", b"1"),
        (b"1\r\n", b"1"),
        (b"1\r", b"1"),
        (b"1\n\n", b"1\n"),
        (b" 1 \n", b" 1 "),
        (b"\n", b""),
        (b"\xff\xfe1\0\r\0\n\0", b"\xff\xfe1\0"),
        (b"\xfe\xff\x001\0\n", b"\xfe\xff\x001"),
    ];
    for (saved, trimmed) in cases {
        let scratch = Scratch::new();
        let generator = json!({"name": "login", "files": ["K=a/A", "b", "c/*"], "literals": ["L=1\n"]});
        let render = |content: &[u8], trims: bool| {
            scratch.write("a/A", content).write("b/B", content).write("c/C", content);
            scratch.render(&[], generating(with(generator.clone(), json!({"trimNewline": trims})))).one("Secret")
        };
        assert_eq!(render(saved, true), render(trimmed, false), "{saved:?}");
    }
}
