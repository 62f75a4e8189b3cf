//! Any bytes give an error or valid keys, and what was read survives being written as dotenv and read again.
#![no_main]

use secretlink::{EnvFormat, parse_env};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for format in [EnvFormat::Kustomize, EnvFormat::Dotenv] {
        let Ok(variables) = parse_env(bytes, format) else { continue };
        let mut written = String::new();
        for variable in &variables {
            assert!(variable.key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte)));
            let escaped = variable.value.replace('\\', "\\\\").replace('"', "\\\"").replace('\r', "\\r");
            written += &format!("{}=\"{escaped}\"\n", variable.key);
        }
        let reread = parse_env(written.as_bytes(), EnvFormat::Dotenv).expect("written as valid dotenv");
        assert!(reread.iter().map(|one| (&one.key, &one.value)).eq(variables.iter().map(|one| (&one.key, &one.value))));
    }
});
