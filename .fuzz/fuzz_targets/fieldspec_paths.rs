//! A path prints as text that means the same, and an escaped key matches itself alone.
#![no_main]

use secretlink::Pattern;

libfuzzer_sys::fuzz_target!(|input: (&str, Vec<&str>)| {
    let (text, keys) = input;
    if let Ok(pattern) = Pattern::parse(text) {
        let reread = Pattern::parse(&pattern.to_string()).expect("printed as a valid path");
        assert_eq!(reread, pattern);
        assert_eq!(reread.matches(&keys), pattern.matches(&keys));
    }
    let escape = |key: &&str| {
        ["\\", "/", "|", "*", "["].iter().fold((*key).to_owned(), |key, c| key.replace(c, &format!("\\{c}")))
    };
    if !keys.is_empty() && !keys.contains(&"") {
        let exact = Pattern::parse(&keys.iter().map(escape).collect::<Vec<_>>().join("/")).expect("no empty step");
        assert!(exact.matches(&keys) && !exact.matches(&keys[1..]));
    }
});
