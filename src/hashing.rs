//! The one decision on whether an object of the input gets a suffix.

use std::borrow::Cow;

use crate::content::{BOOTSTRAP_TOKEN, Content, Kind, SERVICE_ACCOUNT_TOKEN, suffix, validate};
use crate::finding::{Code, Finding};
use crate::host::Host;
use crate::krm::{Resource, annotation};
use crate::object::{Object, Origin, Suffix};
use crate::yaml::{Edits, Node, Scalar};

pub(crate) enum Decision {
    Hash,
    /// It keeps its name. If it asked for a suffix, the finding says why it gets none.
    Keep(Option<Finding>),
    LeaveToHost,
}

pub(crate) fn decide(object: &Object<'_>) -> Decision {
    let Some(resource) = object.manifest().filter(|_| object.content_kind().is_some()) else {
        return Decision::Keep(None);
    };
    let refuse = |code, problem, cure: &str| {
        Decision::Keep(Some(Finding::new(code, resource.own_place(), problem).advise(cure)))
    };
    if !resource.asks_for_hash() {
        Decision::Keep(None)
    } else if is_token(resource) {
        let cure = format!("Remove the annotation {}.", annotation::NEEDS_HASH);
        refuse(Code::NotHashed, "is a token Secret, so it keeps its name", &cure)
    } else if object.suffix == Suffix::Pending {
        Decision::LeaveToHost
    } else if resource.is_encrypted() {
        refuse(Code::Encrypted, "is encrypted, so it cannot be hashed", "Decrypt it before secretlink runs.")
    } else if resource.name.is_empty() {
        refuse(Code::InvalidObject, "asks for a suffix but has no name", "Add metadata.name.")
    } else {
        Decision::Hash
    }
}

/// The cluster fills the one kind of token and finds the other by its name.
fn is_token(resource: &Resource<'_>) -> bool {
    resource.node.text_at("type").is_some_and(|stated| [SERVICE_ACCOUNT_TOKEN, BOOTSTRAP_TOKEN].contains(&stated))
}

/// The name without the suffix from an earlier run. Where the output is kept, the content may have been edited since.
pub(crate) fn stem<'a>(object: &Object<'_>, name: &'a str, host: &Host<'_>) -> &'a str {
    // Ten digits are far likelier a date than a hash.
    let may_be_ours = |suffix: &str| host.keeps_output() && !suffix.bytes().all(|byte| byte.is_ascii_digit());
    let ours = suffix::split(name).filter(|(_, suffix)| object.suffix == Suffix::Verified || may_be_ours(suffix));
    ours.map_or(name, |(stem, _)| stem)
}

/// The suffix that a generator would give a hand-written object, however that spells its keys. With `folds`, its
/// values are about to be written as base64, so their spelling cannot be wrong.
pub(crate) fn suffix_for(kind: Kind, resource: &Resource<'_>, stem: &str, folds: bool) -> Result<String, Finding> {
    if let Some(map) = map_with_unquoted_value(kind, resource).filter(|_| !folds) {
        return Err(Finding::new(Code::InvalidObject, resource.place(map), "has a number or boolean as a value")
            .advise("Quote it; the API server takes only strings."));
    }
    let content = Content::read(kind, resource)?.canonical().without_suffix_of(resource.name);
    let has_account = resource.annotation(annotation::SERVICE_ACCOUNT).is_some();
    validate::room_for_suffix(stem)
        .and_then(|()| validate::keys_and_size(&content))
        .and_then(|()| validate::secret_type(&content, has_account))
        .map_err(|refusal| {
            Finding::new(Code::InvalidObject, resource.own_place(), refusal.problem).advise(refusal.cure)
        })?;
    Ok(suffix::of_content(&content))
}

/// The map of keys in which a value is no string to kubectl.
fn map_with_unquoted_value<'a>(kind: Kind, resource: &Resource<'a>) -> Option<Node<'a>> {
    let is_typed =
        |value: Node<'_>| matches!(value.scalar(), Some(Scalar::Bool(_) | Scalar::Integer(_) | Scalar::Float(_)));
    let mut maps = ["data", kind.second_field()].into_iter().filter_map(|field| resource.node.get(field));
    maps.find(|map| map.entries().any(|(_, value)| is_typed(value)))
}

/// Gives an object of the input its suffix. One that has it already is not renamed.
pub(crate) fn rename<'a>(object: &mut Object<'a>, stem: Cow<'a, str>, suffix: &str) {
    let name = [&stem, "-", suffix].concat();
    object.suffix = Suffix::New;
    if name != object.name {
        object.rename(stem, name);
    }
}

/// Gives a hashed object the suffix of its edited content, hashed as it was before. Says whether the name changes.
pub(crate) fn rehash<'r>(object: &mut Object<'_>, resource: &Resource<'r>, edits: &Edits<'r>) -> Result<bool, Finding> {
    let (Some(kind), Some((stem, old))) = (object.content_kind(), suffix::split(&object.name)) else {
        return Ok(false);
    };
    let is_written_whole = matches!(object.origin, Origin::Generator(_)) || object.suffix == Suffix::Pending;
    let new = match &object.content {
        Some(content) if is_written_whole => suffix::of_content(content),
        _ if object.suffix != Suffix::New && suffix::as_written(kind, resource, &Edits::default()) == old => {
            suffix::as_written(kind, resource, edits)
        }
        _ => {
            let mut content = Content::read(kind, resource)?.canonical();
            content.take_edits(resource, edits);
            suffix::of_content(&content.without_suffix_of(resource.name))
        }
    };
    if new == old {
        return Ok(false);
    }
    let name = format!("{stem}-{new}");
    match object.suffix {
        Suffix::Pending => object.name = name.into(),
        _ => object.rename(object.name.clone(), name),
    }
    Ok(true)
}
