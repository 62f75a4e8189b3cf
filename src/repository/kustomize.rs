//! Runs the real kustomize.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::thread;

use wait_timeout::ChildExt;

use super::checkout::shell_word;
use super::options::Options;
use crate::files::{self, MAX_INPUT, Unreadable};
use crate::finding::{Code, Finding, Place};

const NO_RESTRICTOR: &str = "--load-restrictor=LoadRestrictionsNone";

pub(super) struct Kustomize<'a> {
    program: PathBuf,
    /// As the user would type them.
    words: [&'static str; 2],
    options: &'a Options,
}

/// One run. Its directory is absolute, so it can be taken neither for a flag nor for a URL.
pub(super) struct Job<'a> {
    pub(super) directory: &'a Path,
    pub(super) unrestricted: bool,
    pub(super) stdin: String,
}

impl<'a> Job<'a> {
    pub(super) fn new(directory: &'a Path) -> Self {
        Self { directory, unrestricted: false, stdin: String::new() }
    }
}

impl<'a> Kustomize<'a> {
    pub(super) fn find(options: &'a Options) -> Result<Self, Finding> {
        for words in [["kustomize", "build"], ["kubectl", "kustomize"]] {
            if let Ok(program) = which::which(words[0]) {
                return Ok(Self { program, words, options });
            }
        }
        Err(Finding::new(Code::InvalidInput, Place::default(), "-k needs kustomize or kubectl, and PATH has neither")
            .advise("Install one of them, or pipe a finished build into secretlink. The container image has neither."))
    }

    /// The command that the user can run on a directory, which is given as a shell word.
    pub(super) fn command_line(&self, directory: &str, unrestricted: bool) -> String {
        let flags = self.options.flags.iter().map(|flag| shell_word(flag));
        let words = self.words.map(str::to_owned).into_iter().chain([directory.to_owned()]).chain(flags);
        words.chain(unrestricted.then(|| NO_RESTRICTOR.to_owned())).collect::<Vec<_>>().join(" ")
    }

    /// The output, or why there is none. What kustomize says on stderr is never read.
    pub(super) fn run(&self, job: Job<'_>) -> Result<Vec<u8>, String> {
        let mut command = Command::new(&self.program);
        command.arg(self.words[1]).arg(job.directory).args(&self.options.flags);
        command.args(job.unrestricted.then_some(NO_RESTRICTOR));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).env("GIT_TERMINAL_PROMPT", "0");
        if !self.options.allow_remote {
            // A second guard behind the scan: git refuses every transport that this does not list.
            command.env("GIT_ALLOW_PROTOCOL", "");
        }
        let mut child =
            command.spawn().map_err(|error| format!("{} cannot start ({})", self.words[0], error.kind()))?;
        let output = self.finish(&mut child, job.stdin);
        if output.is_err() {
            let _ = child.kill().and_then(|()| child.wait());
        }
        output
    }

    fn finish(&self, child: &mut Child, input: String) -> Result<Vec<u8>, String> {
        let (name, timeout) = (self.words[0], self.options.timeout);
        let too_slow = || format!("{name} passes the limit of {} s, which --build-timeout sets", timeout.as_secs());
        let (stdin, stdout) = child.stdin.take().zip(child.stdout.take()).ok_or("it has no pipes")?;
        let (sender, receiver) = mpsc::channel();
        // The thread is not joined, because a plugin that outlives kustomize can keep the pipe open.
        let exchange = move || {
            // kustomize reads all its input before it writes. If it ends early, its exit status tells.
            let _ = { stdin }.write_all(input.as_bytes());
            let _ = sender.send(files::read_limited(stdout, 0, MAX_INPUT));
        };
        thread::Builder::new().spawn(exchange).map_err(|error| format!("a thread cannot start ({})", error.kind()))?;
        let output = receiver.recv_timeout(timeout).map_err(|_| too_slow())?;
        let output = output.map_err(|problem: Unreadable| format!("its output {problem}"))?;
        match child.wait_timeout(timeout) {
            Ok(Some(status)) if status.success() => Ok(output),
            Ok(None) => Err(too_slow()),
            _ => Err(format!("{name} reports an error")),
        }
    }
}
