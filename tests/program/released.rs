//! An upgrade changes nothing that an earlier release wrote, and so restarts no pod. See `testdata/released`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::support::*;

fn package() -> BTreeMap<String, String> {
    files_in(&Path::new(PROJECT).join("testdata/released/package"))
}

fn files_in(directory: &Path) -> BTreeMap<String, String> {
    let entries = fs::read_dir(directory).unwrap().map(Result::unwrap);
    entries.map(|entry| (entry.file_name().into_string().unwrap(), fs::read_to_string(entry.path()).unwrap())).collect()
}

fn copy_of_package() -> Scratch {
    let scratch = Scratch::new();
    for (name, text) in package() {
        scratch.write(&name, text);
    }
    scratch
}

fn run_in(scratch: &Scratch, resource_list: &str) -> Run {
    finish(command(&[BINARY]).current_dir(scratch.path()).write_stdin(resource_list)).ok()
}

#[test]
fn the_same_input_gets_the_same_names_and_checksums() {
    let configuration = "testdata/released/package/secretlink.yaml";
    let expected = testdata("released/pipe/output.yaml");
    for input in ["input", "output"] {
        let run = secretlink(&[configuration], testdata(&format!("released/pipe/{input}.yaml")));
        assert_eq!(run.ok().out, expected);
    }
}

#[test]
fn a_rendered_package_comes_back_as_it_is() {
    let sent = testdata("released/resource-list.yaml");
    let returned = run_in(&copy_of_package(), &sent).out;
    assert_eq!(returned.split("results:\n").next(), Some(&*sent));
}

#[test]
fn what_the_release_generated_is_replaced_in_its_file() {
    let sent = testdata("released/resource-list.yaml");
    let run = run_in(copy_of_package().write("settings.env", "COLOUR=red"), &sent);
    let (before, after) = (yaml(&sent)["items"].as_array().unwrap().clone(), run.items());
    let in_file = |item: &&serde_json::Value| {
        item["metadata"]["annotations"]["internal.config.kubernetes.io/path"] == "configmap_settings.yaml"
    };
    let (old, new) = (before.iter().find(in_file).unwrap(), after.iter().find(in_file).unwrap());
    assert!(after.len() == before.len() && new["data"]["COLOUR"] == "red" && !run.out.contains(name(old)));
    assert_eq!(run.out.matches(name(new)).count(), 2);
}

#[test]
fn the_releases_results_are_replaced() {
    let (scratch, sent) = (copy_of_package(), testdata("released/resource-list.yaml"));
    let with_results = sent.clone() + &testdata("released/results.yaml");
    assert_eq!(yaml(&run_in(&scratch, &with_results).out), yaml(&run_in(&scratch, &sent).out));
}

#[test]
#[ignore = "needs kpt"]
fn kpt_renders_the_package_without_a_change() {
    let scratch = copy_of_package();
    scratch.run(&["kpt", "fn", "render", "--allow-exec"]).ok();
    assert_eq!(files_in(scratch.path()), package());
}
