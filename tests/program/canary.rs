//! No secret value reaches a message: a canary is planted wherever a value can stand, in valid and broken input.

use fastrand::Rng;
use secretlink::yaml::{Node, Tree};
use serde_json::{Value, json};

use crate::support::*;

/// CANARY marks the places. The first file is the input and the second the configuration.
const FILES: [(&str, &str); 3] = [
    (
        "input.yaml",
        "apiVersion: v1\nkind: Secret\nmetadata:\n  name: mine\n  annotations:\n    kustomize.config.k8s.io/needs-hash: \"true\"\n    \
         copy: '{\"B\":\"CANARY\"}'\ndata:\n  A: ENCODED\nstringData:\n  B: CANARY\n  C: |\n    CANARY\n    CANARY\n---\n\
         apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec:\n  containers:\n  - name: web\n    args: [--client-secret=CANARY]\n    env:\n    \
         - {name: A, value: CANARY}\n    - valueFrom: {secretKeyRef: {name: login, key: Z}}\n---\n\
         apiVersion: example.com/v1\nkind: Press\nmetadata: {name: press}\nspec:\n  clientSecret: CANARY\n",
    ),
    (
        "fn.yaml",
        "apiVersion: secretlink.fn/v1\nkind: SecretLink\nfoldStringData: true\nsecretGenerator:\n- name: login\n  envs: [a.env]\n  \
         literals:\n  - A=CANARY\n  - B=\"CANARY\"\n  - .dockerconfigjson=CANARY\n- name: mine\n  behavior: merge\n  literals: [D=CANARY]\n",
    ),
    ("a.env", "X=CANARY\nexport Y = 'CANARY' # CANARY\nZ2=CANARY=\n"),
];

#[rustfmt::skip]
const SLIPS: [&str; 26] = [
    "*CANARY", "&CANARY", "!CANARY", "\"CANARY", "'CANARY", "CANARY: x", "{CANARY}", "[CANARY", "@CANARY", "%CANARY", "CANARY\0",
    "\"\\CANARY\"", "|CANARY", "\nCANARY", "\n  CANARY: CANARY", "\"x\nCANARY\nCANARY\n\"", "\nCANARY==\nCANARY==", "\n  - CANARY",
    "\n  files: [P=CANARY]", "\n  envs: [P=CANARY]", "\n  behavior: CANARY", "\n  type: kubernetes.io/dockerconfigjson",
    "\n  files: [CANARY]", "\n  env: CANARY", "\nconfigurations: [CANARY]", "\ncrds: [CANARY]",
];

fn spoil(text: &str, rng: &mut Rng) -> String {
    let places: Vec<_> = text.match_indices("CANARY").chain(text.match_indices("ENCODED")).collect();
    let (at, word) = places[rng.usize(..places.len())];
    let line = text[..at].rfind('\n').map_or(0, |start| start + 1);
    let end = at + text[at..].find('\n').unwrap() + 1;
    match rng.u8(..7) {
        0 => [&text[..end], &text[line..]].concat(),
        1 => [&text[..line], text[line..].trim_start_matches([' ', '-'])].concat(),
        // The key, or its separator, is lost.
        2 => [&text[..at - rng.usize(1..=3)], &text[at..]].concat(),
        _ => [&text[..at], SLIPS[rng.usize(..SLIPS.len())], &text[at + word.len()..]].concat(),
    }
}

fn has_key(node: Node<'_>, word: &str) -> bool {
    node.items().any(|item| has_key(item, word))
        || node.entries().any(|(key, child)| key.contains(word) || has_key(child, word))
}

#[test]
fn no_value_is_shown_in_any_encoding() {
    let mut statuses = std::collections::BTreeSet::new();
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let canary = format!(
            "{}{}",
            ["hunter2", "Tr0ub4dor", "7"][rng.usize(..3)],
            std::iter::repeat_with(|| rng.lowercase()).take(12).collect::<String>()
        );
        let plant = |text: &str| text.replace("CANARY", &canary).replace("ENCODED", &encode(&canary));
        let (scratch, spoiled) = (Scratch::new(), rng.usize(..=FILES.len()));
        for (index, (name, text)) in FILES.iter().enumerate() {
            scratch.write(name, plant(&if index == spoiled { spoil(text, &mut rng) } else { (*text).to_owned() }));
        }
        scratch.write("old.yaml", plant(&FILES[0].1.replace("CANARY", "CANARY-old")));

        let indent = |text: String| text.replace('\n', "\n  ").replace("\n  ---\n  ", "\n- ");
        scratch.write(
            "list.yaml",
            format!(
                "kind: ResourceList\nitems:\n- {}\nfunctionConfig:\n  {}\n",
                indent(scratch.read("input.yaml")),
                indent(scratch.read("fn.yaml"))
            ),
        );
        let function = scratch.run(&[BINARY, "-f", "list.yaml"]);
        statuses.insert(function.code);
        let mut said = function.err + function.out.split_once("\nresults:").map_or("", |(_, results)| results);
        for arguments in [
            "check -f input.yaml",
            "check -c fn.yaml -f input.yaml --format sarif",
            "refs -f input.yaml",
            "diff old.yaml input.yaml",
        ] {
            let run = scratch.run(&[BINARY].into_iter().chain(arguments.split(' ')).collect::<Vec<_>>());
            assert!((0..=2).contains(&run.code), "seed {seed}: {}", run.err);
            // diff names the keys that changed, and a slip can make a valid key of a value.
            let is_key = arguments.starts_with("diff")
                && Tree::parse(scratch.read("input.yaml"))
                    .is_ok_and(|tree| tree.documents().any(|root| has_key(root, &canary)));
            said += &(if is_key { String::new() } else { run.out.clone() } + &run.err);
        }
        // Base64 depends on the offset, so the canary's middle is looked for at all three.
        let traces =
            (0..3).map(|shift| encode(&canary[shift..shift + 9])).chain([canary[canary.len() - 8..].to_owned()]);
        for trace in traces {
            assert_eq!(said.lines().find(|line| line.contains(&trace)), None, "seed {seed}");
        }
    }
    assert_eq!(statuses, [0, 1, 2].into(), "the slips must reach every outcome");
}

/// One configuration for each field that takes a path.
fn naming(path: &str) -> Vec<Value> {
    let sources = [
        json!({"envs": [path]}),
        json!({"env": path}),
        json!({"files": [path]}),
        json!({"files": [format!("KEY={path}")]}),
    ];
    let generators = sources.map(|source| json!({"secretGenerator": [login(source)]}));
    generators.into_iter().chain([json!({"configurations": [path]}), json!({"crds": [path]})]).collect()
}

#[test]
fn a_password_in_the_place_of_a_path_is_not_shown() {
    let too_long = "hunter".repeat(60);
    #[rustfmt::skip]
    let passwords = [
        "hunter", "hunter2", "hunter.2", ".hunter", "my hunter", "hunter*2", "hunter[*", "hunter\0", "/hunter+Zq9", "/hunter",
        "Zq9/hunter", "P=hunter", "hunter==", "hunter!.txt", "db://me:hunter@host/a.sql", "-----BEGIN\nhunter\n", &too_long,
    ];
    for password in passwords {
        for fields in naming(password) {
            let run = Scratch::new().render(&[], fields.clone());
            let said = run.err + run.out.split_once("\nresults:").unwrap().1;
            assert!(run.code == 1 && !said.contains("hunter"), "{fields}: {said}");
        }
    }
}

#[test]
fn a_mistyped_file_name_is_shown() {
    let scratch = Scratch::new();
    scratch.write("certs/ca", "");
    for path in
        ["absent.txt", "storage.env", ".env", ".env.local", "../outside.txt", "./absent", "certs/ac", "a/id_rsa"]
    {
        for fields in naming(path) {
            let run = scratch.render(&[], fields.clone());
            assert!(run.err.contains(&format!("{path:?} does not exist")), "{fields}: {}", run.err);
        }
    }
}
