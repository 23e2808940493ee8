//! How each command of a command line ended. They share one output and one exit code, and
//! `| tail` or `; echo` hides that code.

use std::ops::Range;

use super::reading::StepResult;
use super::{Act, Action, Role, Run, Status};
use crate::commands::Kind;
use crate::event::{Exit, Output};
use crate::files;
use crate::output::OutputSummary;
use crate::shell::{Command, Then};
use crate::words::{is_among, number_after};

#[derive(Default)]
pub(super) struct CommandLine {
    pub(super) script: String,
    pub(super) steps: Vec<Step>,
    /// It may have changed files that it does not name as an edit would, or tell of changed ones.
    pub(super) may_write: bool,
}

pub(super) struct Step {
    pub(super) command: Command,
    acts: Range<usize>,
    /// It runs something, and does not only read or edit.
    pub(super) is_active: bool,
}

/// What is known of one command's exit code.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ExitCode {
    Code(i64),
    /// The line ended with this code, and the command is one of those that may have given it.
    Shared(i64),
    Hidden,
}

impl Step {
    pub(super) fn new(command: Command, acts: Range<usize>, is_active: bool) -> Self {
        Self { command, acts, is_active }
    }

    pub(super) fn words(&self) -> impl Iterator<Item = &str> {
        self.command.words.iter().map(String::as_str)
    }
}

impl CommandLine {
    /// The text that it prints of its own accord.
    pub(super) fn echoed(&self) -> String {
        let own = |command: &Command| match command.program() {
            "echo" | "printf" => Some(command.words.join(" ")),
            "cat" => command.input.clone(),
            "python" | "python3" | "node" => {
                Some(command.words.join(" ") + command.input.as_deref().unwrap_or_default())
            }
            _ => None,
        };
        Vec::from_iter(self.steps.iter().filter_map(|it| own(&it.command))).join("\n")
    }

    /// The part of it whose addresses were opened, and whose hashes git knew.
    pub(super) fn fetched(&self, output: &Output) -> Option<String> {
        // What an agent says in a commit or a pull request is only its own word.
        let writes_message = |step: &Step| {
            let words = Vec::from_iter(
                step.words().filter(|it| it.starts_with(char::is_alphabetic) || *it == "-m"),
            );
            match (step.command.program(), words.get(1..).unwrap_or_default()) {
                ("git", words) => words.first() == Some(&"commit") || words.contains(&"-m"),
                ("gh", [_, verb, ..]) => is_among("comment create edit review", verb),
                _ => false,
            }
        };
        let is_fetch = |step: &&Step| {
            is_among("curl gh git wget", step.command.program()) && !writes_message(step)
        };
        let fetches = Vec::from_iter(self.steps.iter().filter(is_fetch).flat_map(Step::words));
        let has_fetched = matches!(output.exit, Exit::Code(0) | Exit::Unknown)
            && !fetches.is_empty()
            && !output.text.contains("404 Not Found");
        has_fetched.then(|| {
            if self.steps.iter().any(writes_message) {
                fetches.join(" ")
            } else {
                self.script.clone()
            }
        })
    }

    pub(super) fn edits_between_runs(&self) -> bool {
        let after_first = self.steps.iter().skip_while(|it| !it.is_active);
        after_first.skip_while(|it| it.is_active || it.acts.is_empty()).any(|it| it.is_active)
    }

    /// The names of the files that a run's output goes to.
    pub(super) fn logs(&self) -> impl Iterator<Item = &str> {
        let redirects =
            self.steps.iter().filter(|it| it.is_active).flat_map(|it| &it.command.redirects);
        let copies = self
            .steps
            .iter()
            .filter(|it| it.command.program() == "tee")
            .filter_map(|it| it.words().last());
        redirects
            .map(|it| &*it.0)
            .chain(copies)
            .filter(|it| !it.starts_with("/dev/"))
            .map(files::name)
    }

    /// The names of those that it shows, if it does nothing else.
    pub(super) fn read_files(&self) -> impl Iterator<Item = &str> {
        let is_passive = self.steps.iter().all(|it| !it.is_active);
        let readers = self
            .steps
            .iter()
            .filter(move |it| is_passive && is_among("cat grep rg sed tail", it.command.program()));
        readers
            .filter_map(|it| it.words().last().filter(|it| it.contains(['.', '/'])))
            .map(files::name)
    }

    /// Gives each of its acts a status. A later reading of a job's output only adds to what is known.
    pub(super) fn settle(&self, acts: &mut [Act], output: &Output) {
        let has_run = self.steps.iter().any(|it| it.is_active);
        let is_filtered =
            self.steps.iter().any(|it| is_among("grep head rg sed tail", it.command.program()));
        let digest = if has_run {
            OutputSummary::of(&output.text, &self.echoed(), is_filtered)
        } else {
            OutputSummary::default()
        };
        let owner = self.owner_of_counts(acts, &digest);
        for (index, step) in self.steps.iter().enumerate() {
            let ending = self.ending(index, output);
            for at in step.acts.clone() {
                let Act { action, status, .. } = &mut acts[at];
                let reading = StepResult { line: self, index, ending, digest: &digest, output };
                let new = match action {
                    _ if output.exit == Exit::Refused => Status::NotRun("was refused or stopped"),
                    Action::Run(run) => reading.run(run, owner == Some(at), owner > Some(at)),
                    other => reading.other(other),
                };
                if !matches!(new, Status::Unknown(_)) || matches!(status, Status::Unknown(_)) {
                    *status = new;
                }
            }
        }
    }

    /// The last run of tests, or else the last run that may have printed a runner's summary.
    fn owner_of_counts(&self, acts: &[Act], digest: &OutputSummary) -> Option<usize> {
        digest.counts?;
        let runs = self.steps.iter().flat_map(|it| it.acts.clone()).filter_map(|at| {
            match &acts[at].action {
                Action::Run(run) => Some((at, run)),
                _ => None,
            }
        });
        let is_summary =
            digest.is_known_runner && digest.counts.is_some_and(|it| it.passed + it.failed > 0);
        let rank = |run: &Run| match run.role {
            _ if run.is(Kind::Tests) => Some(2),
            Role::Bundle => Some(1),
            _ => is_summary.then_some(0),
        };
        runs.filter_map(|(at, run)| Some((rank(run)?, at))).max().map(|it| it.1)
    }

    fn ending(&self, index: usize, output: &Output) -> ExitCode {
        let (own, later) = (&self.steps[index].command, &self.steps[index + 1..]);
        let options = || {
            self.steps[..index]
                .iter()
                .take(3)
                .filter(|it| it.command.program() == "set")
                .flat_map(Step::words)
        };
        let (has_errexit, has_pipefail) =
            (options().any(|it| it.starts_with("-e")), options().any(|it| it == "pipefail"));
        let is_lost = own.then == Then::Background || (own.then == Then::Pipe && !has_pipefail);
        let joints =
            self.steps[index..self.steps.len() - 1].iter().take(100).map(|it| it.command.then);
        // `echo $?` tells of the commands that `|` and `&&` join before it, and of no earlier one.
        let joined =
            joints.clone().take_while(|then| matches!(then, Then::And | Then::Pipe)).count();
        let echoed =
            later.iter().take(3).take(joined + 1).enumerate().find_map(|(between, step)| {
                Some((&later[..between], echoed_code(&step.command, is_lost, &output.text)?))
            });
        if let Some((between, code)) = echoed {
            let is_shared = code != 0 && between.iter().any(|it| it.is_active);
            return if is_shared { ExitCode::Shared(code) } else { ExitCode::Code(code) };
        }
        // `set -e` lets a command fail before `&&` or `||`.
        let ends_script = has_errexit
            && joints.clone().find(|then| *then != Then::Pipe) == Some(Then::Regardless);
        let reaches_end =
            ends_script || joints.clone().all(|then| matches!(then, Then::And | Then::Pipe));
        match output.exit {
            _ if is_lost || !reaches_end => ExitCode::Hidden,
            Exit::Code(0) => ExitCode::Code(0),
            Exit::Code(code)
                if later.iter().all(|it| is_among("echo tail tee", it.command.program())) =>
            {
                ExitCode::Code(code)
            }
            Exit::Code(code) => ExitCode::Shared(code),
            _ => ExitCode::Hidden,
        }
    }
}

/// From `echo "exit: $?"`.
fn echoed_code(command: &Command, is_lost: bool, output: &str) -> Option<i64> {
    let words = command.words.get(1..).filter(|_| command.program() == "echo")?.join(" ");
    let label =
        words.split_once("${PIPESTATUS[0]}").or(words.split_once("$?").filter(|_| !is_lost))?.0;
    let mut lines =
        output.lines().filter(|line| line.starts_with(label) && line.len() < words.len() + 4);
    let code = lines.next().and_then(|line| number_after(line, label))?;
    lines.all(|line| number_after(line, label) == Some(code)).then_some(code)
}
