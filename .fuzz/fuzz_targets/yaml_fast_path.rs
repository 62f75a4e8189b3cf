//! With and without the fast path, any text gives the same nodes or the same error.
#![no_main]

use secretlink::yaml::Trial;

libfuzzer_sys::fuzz_target!(|text: &str| {
    assert_eq!(Trial::with_fast_path(text), Trial::without_fast_path(text), "{text:?}");
});
