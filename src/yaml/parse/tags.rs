//! What a tag makes of a scalar for kustomize and kubectl.

use base64::prelude::{BASE64_STANDARD, Engine};
use foldhash::HashMap;

use crate::yaml::raw::Tag;

const CORE: &str = "tag:yaml.org,2002:";

/// The prefix for each handle that a `%TAG` directive of the current document declares.
pub(super) type Handles<'t> = HashMap<&'t str, &'t str>;

/// The meaning of a tag as it is written, and the value if the tag changes it.
pub(super) fn apply(written: &str, handles: &Handles<'_>, value: &str) -> (Tag, Option<String>) {
    if written == "!" {
        return (Tag::None, None);
    }
    match core_name(written, handles).as_deref() {
        Some("binary") => binary(value),
        Some("int" | "float" | "bool" | "null") => (Tag::Typed, None),
        Some("merge") => (Tag::None, None),
        _ => (Tag::Text, None),
    }
}

/// `int` for `!!int` and for its other spellings.
fn core_name(written: &str, handles: &Handles<'_>) -> Option<String> {
    let (prefix, suffix) = match written.strip_prefix("!<") {
        Some(verbatim) => ("", verbatim.trim_end_matches('>')),
        None => {
            let (handle, suffix) = written.split_at(written[1..].find('!').map_or(1, |at| at + 2));
            (handles.get(handle).copied().unwrap_or(if handle == "!!" { CORE } else { handle }), suffix)
        }
    };
    // A declared prefix can be long, and is not worth copying for each tag if it rules out a short name.
    let full = (prefix.len() < 2 * CORE.len()).then(|| format!("{prefix}{suffix}"))?;
    full.strip_prefix(CORE).map(str::to_owned)
}

fn binary(encoded: &str) -> (Tag, Option<String>) {
    let bytes = BASE64_STANDARD.decode(encoded.split_whitespace().collect::<String>()).ok();
    match bytes.and_then(|bytes| String::from_utf8(bytes).ok()) {
        Some(text) => (Tag::EncodedText, Some(text)),
        None => (Tag::Bytes, None),
    }
}
