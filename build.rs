//! Embeds `fieldspecs/` as JSON, which loads several times faster than YAML, in small pieces with an index.

#[expect(dead_code, reason = "only the library looks things up")]
#[path = "src/fieldspec/index.rs"]
mod index;

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::{Value, json};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The sections that select no referrers. All others are cut into parts.
const GLOBAL_SECTIONS: [&str; 4] = ["group", "shapes", "provided", "fixedNames"];

#[allow(clippy::print_stdout)]
fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=fieldspecs");
    if env::var("TARGET")?.ends_with("-linux-gnu") {
        // With GCC's unwinder linked in, no run has to load libgcc_s, which takes nearly a tenth of a small one.
        println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let (mut files, mut parts) = (Vec::new(), Vec::new());
    for path in yaml_files("fieldspecs")? {
        let file = read(&path)?;
        parts.extend(split(&path.file_stem().unwrap_or_default().to_string_lossy(), &file));
        files.push(file);
    }
    fs::write(out.join("table.rs"), indexed_parts(&parts)? + &shapes(&files)?)?;
    let known = known_objects("PROVIDED", "provided", &files)? + &known_objects("FIXED_NAMES", "fixedNames", &files)?;
    fs::write(out.join("known.rs"), known)?;
    for path in yaml_files("fieldspecs/knowledge")? {
        fs::write(out.join(path.with_extension("json").file_name().unwrap_or_default()), read(&path)?.to_string())?;
    }
    Ok(())
}

/// Cuts a file into the JSON of each `Part` of src/fieldspec/part.rs.
fn split(origin: &str, file: &Value) -> Vec<Value> {
    let mut parts: Vec<Value> = Vec::new();
    for (section, items) in file.as_object().into_iter().flatten() {
        if GLOBAL_SECTIONS.contains(&section.as_str()) {
            continue;
        }
        for mut item in list(items).iter().flat_map(one_for_each_fieldspec) {
            let selector = if item.get("fieldSpecs").is_some() { &mut item["fieldSpecs"][0] } else { &mut item };
            if selector["group"].is_null() && !file["group"].is_null() {
                selector["group"] = file["group"].clone();
            }
            let [group, version, kind] = ["group", "version", "kind"].map(|key| list(&selector[key]));
            let subject = json!({"group": group, "version": version, "kind": kind});
            let position = parts.iter().position(|part| part["subject"] == subject).unwrap_or_else(|| {
                parts.push(json!({"origin": origin, "subject": subject, "content": {}}));
                parts.len() - 1
            });
            let items = &mut parts[position]["content"][section];
            *items = [list(items), &[item]].concat().into();
        }
    }
    parts
}

/// An entry may hold fieldspecs for different referrers. Any other item stays whole.
fn one_for_each_fieldspec(item: &Value) -> Vec<Value> {
    let Some(specs) = item.get("fieldSpecs") else { return vec![item.clone()] };
    let with_only = |spec: &Value| {
        let mut entry = item.clone();
        entry["fieldSpecs"] = json!([spec]);
        entry
    };
    list(specs).iter().map(with_only).collect()
}

/// The Rust for `PARTS` and `INDEX` of src/fieldspec/embedded.rs.
fn indexed_parts(parts: &[Value]) -> Result<String> {
    let mut rust = format!("pub(super) static PARTS: [Embedded<Part>; {}] = [\n", parts.len());
    let mut rows = Vec::new();
    for (number, part) in parts.iter().enumerate() {
        writeln!(rust, "Embedded::new({:?}),", part.to_string())?;
        rows.extend(index::rows(&texts(&part["subject"]["group"]), &texts(&part["subject"]["kind"]), number));
    }
    rows.sort_unstable();
    Ok(rust + &format!("];\npub(super) static INDEX: &[Row<&str>] = &{rows:?};\n"))
}

/// The Rust for `SHAPES` of src/fieldspec/embedded.rs.
fn shapes(files: &[Value]) -> Result<String> {
    let mut shapes = BTreeMap::new();
    for (name, entries) in files.iter().filter_map(|file| file["shapes"].as_object()).flatten() {
        if shapes.insert(name, entries.to_string()).is_some() {
            return Err(format!("two files in fieldspecs/ define the shape {name}; rename one").into());
        }
    }
    let mut rust = format!("pub(super) static SHAPES: [(&str, Embedded<Vec<Entry>>); {}] = [\n", shapes.len());
    for (name, json) in shapes {
        writeln!(rust, "({name:?}, Embedded::new({json:?})),")?;
    }
    Ok(rust + "];\n")
}

/// The Rust for one `BuiltInList` of src/fieldspec/known.rs.
fn known_objects(constant: &str, section: &str, files: &[Value]) -> Result<String> {
    let (mut exact, mut patterns) = (Vec::new(), String::new());
    for entry in files.iter().flat_map(|file| list(&file[section])) {
        let kind = entry["kind"].as_str().ok_or_else(|| format!("an entry of {section} has no kind: {entry}"))?;
        let namespaces: Vec<Option<&str>> = list(&entry["namespace"]).iter().map(Value::as_str).collect();
        let note = entry["note"].as_str().unwrap_or_default();
        for name in texts(&entry["name"]) {
            let rust =
                format!("BuiltIn {{ kind: {kind:?}, name: {name:?}, namespaces: &{namespaces:?}, note: {note:?} }}");
            match name.split_once('*') {
                Some((start, _)) => patterns += &format!("({start:?}, {rust}),\n"),
                None => exact.push((name, rust + ",\n")),
            }
        }
    }
    exact.sort();
    let exact: String = exact.into_iter().map(|(_, rust)| rust).collect();
    Ok(format!(
        "pub(super) static {constant}: BuiltInList = BuiltInList {{ exact: &[{exact}], patterns: &[{patterns}] }};\n"
    ))
}

/// A list that may be written as its only item, or left out.
fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(if value.is_null() { &[] } else { std::slice::from_ref(value) }, Vec::as_slice)
}

fn texts(value: &Value) -> Vec<&str> {
    list(value).iter().filter_map(Value::as_str).collect()
}

fn yaml_files(directory: &str) -> Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(directory)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "yaml"));
    paths.sort();
    Ok(paths)
}

fn read(path: &Path) -> Result<Value> {
    let mut yaml: serde_yaml::Value =
        serde_yaml::from_str(&fs::read_to_string(path)?).map_err(|error| format!("{}: {error}", path.display()))?;
    yaml.apply_merge()?;
    let mut value = serde_json::to_value(yaml)?;
    spell_conditions(&mut value, false);
    Ok(value)
}

/// Conditions compare text, so `when: {enabled: true}` means the word.
fn spell_conditions(value: &mut Value, in_condition: bool) {
    match value {
        Value::Object(map) => map
            .iter_mut()
            .for_each(|(key, child)| spell_conditions(child, in_condition || key == "when" || key == "unless")),
        Value::Array(items) => items.iter_mut().for_each(|item| spell_conditions(item, in_condition)),
        Value::Bool(_) | Value::Number(_) if in_condition => *value = Value::String(value.to_string()),
        _ => {}
    }
}
