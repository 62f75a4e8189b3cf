//! Whole builds, beside kustomize on its own.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::{Result, SECRETLINK, workload};

const RUNS: usize = 5;
const SMALL_BUILDS: usize = 300;

/// `$0` is secretlink.
fn shell(directory: &Path, line: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", line, SECRETLINK]).current_dir(directory);
    command
}

/// The median seconds of each shell line. They take turns, so that a busy spell of the machine slows all alike.
fn medians(directory: &Path, lines: &[&str], runs: usize) -> Result<Vec<f64>> {
    let mut times = vec![Vec::new(); lines.len()];
    for _ in 0..runs {
        for (line, times) in lines.iter().zip(&mut times) {
            let started = Instant::now();
            if !shell(directory, line).stdout(Stdio::null()).stderr(Stdio::null()).status()?.success() {
                return Err(format!("{line} failed").into());
            }
            times.push(started.elapsed().as_secs_f64());
        }
    }
    times.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
    Ok(times.iter().map(|times| times[runs / 2]).collect())
}

pub(crate) fn one_large(root: &Path) -> Result<()> {
    const PIPE: &str = "kustomize build plain | \"$0\"";
    const BUILD: &str = "\"$0\" -k plain";
    const TRANSFORMER: &str = "kustomize build --enable-alpha-plugins --enable-exec listed";
    println!("\n| 1,000 resources | Route | Time | Beside `kustomize build` |\n|---|---|---|---|");
    for (title, prefix) in [("No prefix", ""), ("With a prefix", "prod-")] {
        workload::write_routes(root, 1_000, prefix, SECRETLINK)?;
        let mut routes = vec![("`-k`", BUILD), ("transformer", TRANSFORMER)];
        // A pipe cannot link through a prefix.
        routes.extend(prefix.is_empty().then_some(("pipe", PIPE)));
        let expected = shell(root, "kustomize build taught").output()?.stdout;
        for (name, line) in &routes {
            if expected.is_empty() || shell(root, line).output()?.stdout != expected {
                return Err(format!("the {name} route differs from kustomize with a configurations file").into());
            }
        }
        routes.insert(0, ("`kustomize build`", "kustomize build plain"));
        let times = medians(root, &routes.iter().map(|(_, line)| *line).collect::<Vec<_>>(), RUNS)?;
        for ((name, _), time) in routes.iter().zip(&times) {
            println!("| {title} | {name} | {time:.2} s | {:.2} |", time / times[0]);
        }
    }
    Ok(())
}

pub(crate) fn many_small(root: &Path) -> Result<()> {
    workload::write_repository(root, SMALL_BUILDS)?;
    let cores = std::thread::available_parallelism()?;
    let listed = String::from_utf8(shell(root, "\"$0\" refs -k . '*-login'").output()?.stdout)?;
    if listed.lines().filter(|line| line.starts_with("Secret")).count() != fs::read_dir(root.join("apps"))?.count() {
        return Err("secretlink has not built every application".into());
    }
    let kustomize = format!("ls -d apps/* | xargs -n 1 -P {cores} kustomize build");
    let times = medians(root, &[&kustomize, "\"$0\" check -k ."], 3)?;
    println!("\n| Flux builds | `kustomize build` on {cores} cores | `check -k` | Ratio |\n|---|---|---|---|");
    println!("| {SMALL_BUILDS} | {:.1} s | {:.1} s | {:.2} |", times[0], times[1], times[1] / times[0]);
    Ok(())
}
