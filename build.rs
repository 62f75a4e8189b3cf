//! Embeds `fieldspecs/` as JSON, which loads several times faster than YAML and needs no list of files.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::Value;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[allow(clippy::print_stdout)]
fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=fieldspecs");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let paths = yaml_files("fieldspecs")?;
    let files = paths.iter().map(|path| embedded(path)).collect::<Result<Vec<_>>>()?;
    let contents = paths.iter().map(|path| read(path)).collect::<Result<Vec<_>>>()?;
    let known =
        known_objects("PROVIDED", "provided", &contents)? + &known_objects("FIXED_NAMES", "fixedNames", &contents)?;
    fs::write(out.join("known.rs"), known)?;
    let table = format!("pub(super) static EMBEDDED: [Embedded; {}] = [{}];", files.len(), files.join(",\n"));
    fs::write(out.join("table.rs"), table)?;
    for path in yaml_files("fieldspecs/knowledge")? {
        fs::write(out.join(path.with_extension("json").file_name().unwrap_or_default()), read(&path)?.to_string())?;
    }
    Ok(())
}

/// The Rust for one `Embedded` of src/fieldspec/embedded.rs.
fn embedded(path: &Path) -> Result<String> {
    let (name, file) = (path.file_stem().unwrap_or_default().to_string_lossy(), read(path)?);
    let shapes: Vec<&String> = file["shapes"].as_object().into_iter().flat_map(|shapes| shapes.keys()).collect();
    Ok(format!(
        "Embedded {{ name: {name:?}, subjects: &{:?}, shapes: &{shapes:?}, json: {:?}, parsed: OnceLock::new() }}",
        subjects(&file),
        file.to_string(),
    ))
}

/// For everything in the file that selects referrers: its groups, or else its kinds, or else `*`.
fn subjects(file: &Value) -> Vec<&str> {
    let entries = ["nameReference", "inferred", "suspected"].into_iter().flat_map(|section| list(&file[section]));
    let others =
        ["scopes", "clusterScoped", "complete", "podTemplates"].into_iter().flat_map(|section| list(&file[section]));
    let mut subjects = Vec::new();
    for selector in entries.flat_map(|entry| list(&entry["fieldSpecs"])).chain(others) {
        let stated = [&selector["group"], &file["group"], &selector["kind"]]
            .into_iter()
            .map(list)
            .find(|names| !names.is_empty());
        subjects.extend(stated.map_or(vec!["*"], |names| names.iter().filter_map(Value::as_str).collect()));
    }
    subjects.sort_unstable();
    subjects.dedup();
    subjects
}

/// The Rust for one `BuiltInList` of src/fieldspec/known.rs.
fn known_objects(constant: &str, section: &str, files: &[Value]) -> Result<String> {
    let (mut exact, mut patterns) = (Vec::new(), String::new());
    for entry in files.iter().flat_map(|file| list(&file[section])) {
        let kind = entry["kind"].as_str().ok_or_else(|| format!("an entry of {section} has no kind: {entry}"))?;
        let namespaces: Vec<Option<&str>> = list(&entry["namespace"]).iter().map(Value::as_str).collect();
        let note = entry["note"].as_str().unwrap_or_default();
        for name in list(&entry["name"]).iter().filter_map(Value::as_str) {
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

fn yaml_files(directory: &str) -> Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(directory)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "yaml"));
    paths.sort();
    Ok(paths)
}

fn read(path: &Path) -> Result<Value> {
    let mut value =
        serde_yaml::from_str(&fs::read_to_string(path)?).map_err(|error| format!("{}: {error}", path.display()))?;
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
