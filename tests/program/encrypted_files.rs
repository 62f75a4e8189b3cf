//! Files that SOPS has encrypted, as a generator's sources.

use base64::prelude::*;
use serde_json::{Value, json};

use crate::support::*;

/// The layouts that sops writes, with made-up ciphertext and no key.
fn layouts() -> Vec<String> {
    let layouts = [
        "A=@\nsops_lastmodified=2026-01-01T00:00:00Z\nsops_mac=@\nsops_version=3.13.1\n",
        "A: @\nsops:\n    mac: @\n    version: 3.13.1\n",
        "{\n\t\"data\": \"@\",\n\t\"sops\": {\n\t\t\"mac\": \"@\",\n\t\t\"version\": \"3.13.1\"\n\t}\n}\n",
        "{\"A\":\"@\",\"sops\":{\"mac\":\"@\"}}\n",
        "[db]\nA = @\n\n[sops]\nmac          = @\nversion      = 3.13.1\n",
    ];
    let layouts = layouts.map(|layout| layout.replace('@', "ENC[AES256_GCM,data:AA==,iv:AA==,tag:AA==,type:str]"));
    layouts.iter().flat_map(|layout| [layout.clone(), format!("\u{feff}{}", layout.replace('\n', "\r\n"))]).collect()
}

fn generate(scratch: &Scratch, fields: Value) -> Run {
    scratch.render(&[], json!({"secretGenerator": [with(json!({"name": "login"}), fields)]}))
}

/// The file is refused under `envs`. Returns what a Secret holds when it is under `files`.
#[track_caller]
fn pass_whole(scratch: &Scratch, file: &str) -> Vec<u8> {
    for format in ["kustomize", "dotenv"] {
        let run = generate(scratch, json!({"envs": [file], "envFormat": format}));
        assert!(run.code == 1 && run.codes() == ["encrypted"] && run.err.contains(file), "{}", run.err);
    }
    let made = generate(scratch, json!({"files": [file], "trimNewline": true, "emitStringData": true})).one("Secret");
    BASE64_STANDARD.decode(text(&made["data"][file]).replace('\n', "")).unwrap()
}

#[test]
fn an_encrypted_file_is_refused_under_envs_and_passes_whole_under_files() {
    for layout in layouts() {
        assert_eq!(pass_whole(Scratch::new().write("login.enc", &layout), "login.enc"), layout.as_bytes());
    }
}

#[test]
fn an_encrypted_value_is_merged_neither_onto_nor_from() {
    for (layout, format) in layouts().iter().zip(["properties", "yaml", "json"].iter().cycle()) {
        let scratch = Scratch::new();
        scratch.write("encrypted", layout).write("plain", "{}");
        for [old, new] in [["encrypted", "plain"], ["plain", "encrypted"]] {
            let merge = json!({"behavior": "merge", "mergeValues": [{"key": "K", "format": format}]});
            let giving = |file| json!({"name": "login", "files": [format!("K={file}")]});
            let run = scratch.render(&[], json!({"secretGenerator": [giving(old), with(giving(new), merge)]}));
            assert_eq!((run.code, run.codes()), (1, vec!["encrypted"]), "{layout}");
        }
    }
}

#[test]
fn a_plain_file_that_only_resembles_one_is_read() {
    let lines = ["sops_version=3.13.1", "sops_mac=none", "mac=ENC[x]", "A=sops_mac=ENC[x]", "#sops_mac=ENC[x]"];
    let embedded = r#"B={"sops":{"mac":"ENC[x]"}}"#;
    let scratch = Scratch::new();
    scratch.write("a.env", lines.join("\n") + "\n" + embedded);
    assert_eq!(generate(&scratch, json!({"envs": ["a.env"]})).one("Secret")["data"].as_object().unwrap().len(), 5);
}

#[test]
#[ignore = "needs sops and age"]
fn what_the_real_sops_encrypts_is_recognised_and_still_decrypts() {
    let scratch = Scratch::new();
    scratch.run(&["age-keygen", "-o", "key.txt"]).ok();
    let recipient = scratch.run(&["age-keygen", "-y", "key.txt"]).ok().out;
    let files = [
        ("a.env", "A=hunter2\n"),
        ("a.yaml", "A: hunter2\n---\nB: 1\n"),
        ("a.json", "{\"A\": \"hunter2\"}\n"),
        ("a.ini", "[db]\nA = hunter2\n"),
        ("a.bin", "hunter2\n"),
    ];
    for (file, plain) in files {
        scratch.write(file, plain).run(&["sops", "encrypt", "--in-place", "--age", recipient.trim(), file]).ok();
        let passed = pass_whole(&scratch, file);
        assert_eq!(passed, scratch.read(file).as_bytes());
        let decrypted = scratch.write(file, passed).run(&["env", "SOPS_AGE_KEY_FILE=key.txt", "sops", "decrypt", file]);
        assert!(decrypted.ok().out.contains("hunter2"), "{file}");
    }
}
