//! The error for a missing file names the directory where this run really looks.

use serde_json::{Value, json};

use crate::kustomize::{build, function};
use crate::support::*;

fn reading_a_file() -> Value {
    json!({"secretGenerator": [{"name": "login", "envs": ["login.env"]}]})
}

/// The run fails and names the directory, and passes once the file is there.
#[track_caller]
fn assert_starts_at(scratch: &Scratch, directory: &str, description: &str, run: impl Fn() -> Run) {
    let absolute = scratch.path().join(directory).canonicalize().unwrap();
    let failed = run();
    // kpt quotes what a function says once more.
    let said = (failed.err + &failed.out).replace('\\', "");
    assert!(failed.code != 0 && said.contains(&format!("Paths start at {absolute:?}, {description}")), "{said}");
    scratch.write(&format!("{directory}/login.env"), "A=1\n");
    run().ok();
    std::fs::remove_file(absolute.join("login.env")).unwrap();
}

#[test]
fn in_a_pipe_paths_start_beside_the_configuration_or_at_the_working_directory() {
    let scratch = Scratch::new();
    assert_starts_at(&scratch, ".", "the working directory", || scratch.render(&[], reading_a_file()));
    let run = scratch.yaml("app/fn.yaml", &[config(reading_a_file())]).run(&[BINARY, "app/fn.yaml"]);
    assert!(run.err.contains("Paths start at \"app\".\n"), "{}", run.err);
}

#[test]
#[ignore = "needs kustomize"]
fn under_kustomize_paths_start_at_the_kustomization_that_lists_the_function() {
    let scratch = Scratch::new();
    scratch.yaml("base/web.yaml", &[deployment("web", "login")]);
    scratch.yaml("top/kustomization.yaml", &[json!({"resources": ["../base"]})]);
    let plugin = scratch.path().join("plugins/secretlink.fn/v1/secretlink");
    std::fs::create_dir_all(&plugin).unwrap();
    std::os::unix::fs::symlink(BINARY, plugin.join("SecretLink")).unwrap();
    let home = format!("KUSTOMIZE_PLUGIN_HOME={}", scratch.path().join("plugins").display());
    for list in ["transformers", "generators"] {
        scratch.yaml("base/kustomization.yaml", &[json!({"resources": ["web.yaml"], list: ["functions/fn.yaml"]})]);
        scratch.yaml("base/functions/fn.yaml", &[function(reading_a_file())]);
        assert_starts_at(&scratch, "base", "the directory of the kustomization", || build(&scratch, "top"));
        scratch.yaml("base/functions/fn.yaml", &[config(reading_a_file())]);
        let as_legacy_plugin = || scratch.run(&["env", &home, "kustomize", "build", "--enable-alpha-plugins", "top"]);
        assert_starts_at(&scratch, "base", "the directory of the kustomization", as_legacy_plugin);
    }
}

#[test]
#[ignore = "needs kpt"]
fn under_kpt_paths_start_at_the_package_for_render_and_at_the_caller_for_eval() {
    let scratch = Scratch::new();
    let pipeline = json!({"pipeline": {"mutators": [{"exec": BINARY, "configPath": "functions/fn.yaml"}]}});
    scratch.yaml("pkg/Kptfile", &[resource("kpt.dev/v1 Kptfile", "pkg", pipeline)]);
    scratch.yaml("pkg/functions/fn.yaml", &[config(reading_a_file())]);
    let render = || scratch.run(&["kpt", "fn", "render", "--allow-exec", "pkg"]);
    assert_starts_at(&scratch, "pkg", "the package's directory", render);
    let eval = || scratch.run(&["kpt", "fn", "eval", "pkg", "--exec", BINARY, "--fn-config", "pkg/functions/fn.yaml"]);
    assert_starts_at(&scratch, ".", "the working directory", eval);
}
