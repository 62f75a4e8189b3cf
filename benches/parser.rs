//! For each file that is named: the share that takes the fast path, and the speed with and without it.
#![allow(clippy::print_stdout)]

use std::hint::black_box;
use std::time::Instant;

use secretlink::yaml::Trial;

fn megabytes_per_second(text: &str, parse: fn(&str) -> Trial) -> f64 {
    let seconds = |_| {
        let started = Instant::now();
        black_box(parse(text));
        started.elapsed().as_secs_f64()
    };
    text.len() as f64 / 1e6 / (0..15).map(seconds).fold(f64::INFINITY, f64::min)
}

/// Whether the fast path reads all from the first key on.
fn is_wholly_fast(document: &str) -> bool {
    let preamble = document.split_inclusive('\n').take_while(|line| is_blank(line)).map(str::len).sum::<usize>();
    Trial::with_fast_path(&format!("{document}\n")).fast_bytes > document.len() - preamble
}

fn is_blank(line: &str) -> bool {
    matches!(line.trim(), "" | "---") || line.trim_start().starts_with('#')
}

fn main() -> std::io::Result<()> {
    println!("| File | Bytes | Fast | Documents | Wholly fast | MB/s | MB/s without |\n|---|---|---|---|---|---|---|");
    for path in std::env::args().skip(1).filter(|argument| argument != "--bench") {
        let text = std::fs::read_to_string(&path)?;
        let documents: Vec<&str> = text.split("\n---\n").filter(|document| !document.lines().all(is_blank)).collect();
        println!(
            "| {path} | {} | {:.2}% | {} | {} | {:.0} | {:.0} |",
            text.len(),
            100.0 * Trial::with_fast_path(&text).fast_bytes as f64 / text.len() as f64,
            documents.len(),
            documents.iter().filter(|document| is_wholly_fast(document)).count(),
            megabytes_per_second(&text, Trial::with_fast_path),
            megabytes_per_second(&text, Trial::without_fast_path),
        );
    }
    Ok(())
}
