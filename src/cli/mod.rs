//! Arguments, files and exit status.

mod arguments;
mod commands;
mod outcome;
mod read;
mod request;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};

use crate::config;
use crate::finding::Finding;
use crate::krm::Input;
use arguments::Arguments;
use outcome::{Outcome, Status};
use read::Settings;
use request::{Request, Task};

/// Runs the program with the process's arguments.
pub fn main() -> ExitCode {
    // A panic's own message can quote the text that was being handled, which may be a secret.
    std::panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        let _ = writeln!(io::stderr(), "error: secretlink has a bug at {place}; please report it");
    }));
    let request = Request::resolve(Arguments::parse())
        .unwrap_or_else(|problem| Arguments::command().error(ErrorKind::ArgumentConflict, problem).exit());
    if request.defaults_to_stdin && io::stdin().is_terminal() {
        let _ = write!(anstream::stderr(), "{}", Arguments::command().render_help().ansi());
        return ExitCode::from(Status::Unusable as u8);
    }
    execute(&request).unwrap_or_else(|error| Outcome::refusal(Status::of_error(&error), error).deliver())
}

fn execute(request: &Request) -> Result<ExitCode, Finding> {
    let mut settings = Settings::read(&request.options)?;
    let sources = read::sources(&request.input, &mut settings.findings)?;
    let input = Input::read(&sources)?;
    let outcome = match &request.task {
        Task::Run { strict } => commands::run(&input, &settings, *strict),
        Task::Check(format) => commands::check(&input, &settings, *format),
        Task::Refs(format) => commands::refs(&input, &settings, *format)?,
        Task::Fieldspecs(format) => commands::fieldspecs(&input, &settings, *format, !request.input.is_empty())?,
        Task::Diff { old, format } => {
            let old_sources = read::sources(std::slice::from_ref(old), &mut settings.findings)?;
            // Under `diff` the status 1 means a difference, so every error gives 2.
            commands::diff(&Input::read(&old_sources)?, &input, &settings, *format)
                .unwrap_or_else(|error| Outcome::refusal(Status::Unusable, error))
        }
        Task::Schema => Outcome::printing(config::json_schema()),
        Task::Completions(shell) => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "secretlink", &mut script);
            Outcome::printing(String::from_utf8_lossy(&script).into_owned())
        }
    };
    Ok(outcome.deliver())
}
