//! Checks the arguments against each other, and resolves them once into what a command needs.

use std::path::{Path, PathBuf};

use clap::CommandFactory;

use super::arguments::{Arguments, CheckFormat, Command, DiffFormat, FieldspecsFormat, RefsFormat, Restrictor};
use crate::suggest;

/// kustomize sets this for a legacy exec plugin, whose configuration is a temporary copy.
const PLUGIN_ROOT: &str = "KUSTOMIZE_PLUGIN_CONFIG_ROOT";

pub(super) struct Request {
    pub(super) task: Task,
    /// The files, directories and `-` to read resources from. Under `diff` this is NEW.
    pub(super) input: Vec<PathBuf>,
    /// Whether the input is standard input only because the user named nothing else.
    pub(super) defaults_to_stdin: bool,
    pub(super) options: Options,
}

pub(super) enum Task {
    /// The default command, which generates and links.
    Run {
        strict: bool,
    },
    Check(CheckFormat),
    Refs(RefsFormat),
    Fieldspecs(FieldspecsFormat),
    Diff {
        old: PathBuf,
        format: DiffFormat,
    },
    Schema,
    Completions(clap_complete::Shell),
}

/// What the command line says about the configuration.
pub(super) struct Options {
    pub(super) config: Option<PathBuf>,
    pub(super) namespace: Option<String>,
    /// Whether the configuration's paths must stay inside its directory.
    pub(super) restricted: bool,
    /// The kustomization's directory, if kustomize has started us as a legacy plugin.
    pub(super) plugin_root: Option<PathBuf>,
}

pub(super) fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

impl Request {
    /// The error says what is wrong with the usage.
    pub(super) fn resolve(arguments: Arguments) -> Result<Self, String> {
        let Arguments { positional_config, inputs, strict, shared, command } = arguments;
        if let Some(command) = positional_config.as_deref().and_then(mistyped_command) {
            return Err(format!("there is no such configuration or command; did you mean '{command}'?"));
        }
        let mut input = inputs.files;
        let (task, more_input) = match command {
            None => (Task::Run { strict }, Vec::new()),
            Some(Command::Check { inputs, format }) => (Task::Check(format), inputs.files),
            Some(_) if strict => return Err("--strict belongs to the default command".to_owned()),
            Some(Command::Refs { inputs, format }) => (Task::Refs(format), inputs.files),
            Some(Command::Fieldspecs { inputs, format }) => (Task::Fieldspecs(format), inputs.files),
            Some(Command::Diff { old, new, format }) if input.is_empty() => (Task::Diff { old, format }, vec![new]),
            Some(Command::Diff { .. }) => return Err("diff takes OLD and NEW, not --filename".to_owned()),
            Some(Command::Schema) => (Task::Schema, Vec::new()),
            Some(Command::Completions { shell }) => (Task::Completions(shell), Vec::new()),
        };
        input.extend(more_input);
        let defaults_to_stdin = input.is_empty() && matches!(task, Task::Run { .. } | Task::Check(_) | Task::Refs(_));
        if defaults_to_stdin {
            input.push("-".into());
        }
        if positional_config.is_some() && shared.config.is_some() {
            return Err("give the configuration once, as CONFIG or with --config".to_owned());
        }
        let options = Options {
            plugin_root: std::env::var_os(PLUGIN_ROOT).filter(|_| positional_config.is_some()).map(PathBuf::from),
            config: positional_config.or(shared.config),
            namespace: shared.namespace,
            restricted: shared.load_restrictor == Restrictor::RootOnly,
        };
        let old = if let Task::Diff { old, .. } = &task { Some(old) } else { None };
        if input.iter().chain(old).chain(&options.config).filter(|path| is_stdin(path)).count() > 1 {
            return Err("standard input can be read only once; name the other input by its path".to_owned());
        }
        Ok(Self { task, input, defaults_to_stdin, options })
    }
}

/// A misspelled command is parsed as CONFIG. This gives the command that the user probably meant.
fn mistyped_command(config: &Path) -> Option<String> {
    let word = config.to_str().filter(|_| !config.exists())?;
    suggest::nearest(word, Arguments::command().get_subcommands().map(clap::Command::get_name)).map(str::to_owned)
}
