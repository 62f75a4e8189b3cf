//! The fast path gives the general parser's nodes or error, and takes what programs write.

use fastrand::Rng;
use proptest::prelude::*;
use secretlink::yaml::Trial;

use crate::{documents, seeded};

const WRITTEN_BY_PROGRAMS: &str = r#"apiVersion: v1 # kpt-set: ${version}
# Source: chart/templates/web.yaml
items:
- name: web
  url: http://example.com:80/#top
  note: a long line that kustomize
    has folded
  quoted: 'it''s
    folded too'

  empty:
  args: ["--port=80", -v]
  script: |-
    a: b
    # text
  list:
    - --flag
    - "quoted"
    -   deeper: {}
        name: é
last: 1
"#;

#[rustfmt::skip]
const DAMAGE: [&str; 32] = [
    " ", "  ", "\t", "\n", "\r", "\r\n", "\n ", "\n    ", ":", ": ", "- ", "-", "? ", "#", " #", "\"", "'", "[", "]", "{", "|",
    "&a ", "*a", "!!str ", "\n---\n", "\n... ", "\n<<: {}\n", "\nlast: 2\n", "\n  name: again\n", "\u{feff}", "\u{1}", "é",
];

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn both_parsers_agree_on_sound_and_damaged_text(seed: u64, aliases: bool) {
        let mut rng = Rng::with_seed(seed);
        for mut text in [documents::random(seed, aliases), WRITTEN_BY_PROGRAMS.to_owned()] {
            for _ in 0..4 {
                prop_assert_eq!(Trial::with_fast_path(&text), Trial::without_fast_path(&text), "{:?}", text);
                let start = text.floor_char_boundary(rng.usize(..=text.len()));
                let end = text.floor_char_boundary(start + rng.usize(..2));
                text.replace_range(start..end, DAMAGE[rng.usize(..DAMAGE.len())]);
            }
        }
    }
}

#[test]
fn it_takes_what_programs_write_and_declines_no_more_than_a_line() {
    for text in [WRITTEN_BY_PROGRAMS.to_owned(), WRITTEN_BY_PROGRAMS.replace('\n', "\r\n")] {
        assert_eq!(Trial::with_fast_path(&text).fast_bytes, text.len());
        assert_eq!(Trial::without_fast_path(&text).fast_bytes, 0);
    }
    let anchored = WRITTEN_BY_PROGRAMS.replace("name: web", "name: &a web");
    assert_eq!(anchored.len() - Trial::with_fast_path(&anchored).fast_bytes, "&a web\n  ".len());
}
