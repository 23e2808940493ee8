//! The status of one command, from what is known of its exit code and from the output.

use super::line::{CommandLine, ExitCode};
use super::{Action, Role, Run, Status};
use crate::commands::{Kind, kinds_named};
use crate::event::{Exit, Output};
use crate::output::OutputSummary;
use crate::shell::Then;
use crate::words::{has_any, is_among, pull_requests, words_of};

/// `timeout` and the hosts end a command with these.
const STOPPED: [i64; 4] = [124, 130, 137, 143];
const HIDDEN: &str = "has its exit code hidden, and its output does not tell";
const SKIPPED: &str = "comes after `||`, and may not have run";

/// What the output says of one command.
pub(super) struct StepResult<'r> {
    pub(super) line: &'r CommandLine,
    pub(super) index: usize,
    pub(super) ending: ExitCode,
    pub(super) digest: &'r OutputSummary,
    pub(super) output: &'r Output,
}

impl StepResult<'_> {
    pub(super) fn other(&self, action: &mut Action) -> Status {
        let is_shown = match action {
            Action::Commit => self.digest.has_commit,
            Action::Push(branches) => {
                branches.clone_from(&self.digest.pushed);
                !branches.is_empty()
            }
            Action::PullRequest(numbers) => {
                *numbers = pull_requests(&self.output.text);
                !numbers.is_empty() && !self.output.text.contains("already exists")
            }
            _ => false,
        };
        let is_idle = matches!(action, Action::Commit)
            && ["nothing to commit", "no changes added"]
                .iter()
                .any(|it| self.output.text.contains(it));
        match (&*action, self.ending) {
            _ if is_shown => Status::Succeeded,
            (Action::Probe, _) if self.digest.has_http_error => {
                Status::Failed("got an error".to_owned())
            }
            _ if !matches!(action, Action::Edit(_)) && self.may_have_been_skipped() => {
                Status::Unknown(SKIPPED)
            }
            (_, ExitCode::Code(0)) => Status::Succeeded,
            (_, ExitCode::Code(code)) if STOPPED.contains(&code) => {
                Status::Unknown("was stopped, perhaps after its work")
            }
            (_, ExitCode::Code(code)) => self.failure(code),
            (Action::Edit(_), _) if self.has_complained() => Status::Unknown(HIDDEN),
            (Action::Edit(_), _) => Status::Succeeded,
            _ if is_idle => Status::Failed("found nothing to commit".to_owned()),
            _ => self.by_output(),
        }
    }

    /// `is_before_tests` says that a later command of the line got as far as a summary of tests.
    pub(super) fn run(&self, run: &mut Run, has_counts: bool, is_before_tests: bool) -> Status {
        let (digest, then) = (self.digest, self.line.steps[self.index].command.then);
        if run.role == Role::Ci && !has_counts {
            return self.ci(run);
        }
        if matches!(run.role, Role::Bundle | Role::Hook | Role::Check) {
            let ticked =
                digest.ticked.iter().filter(|_| run.check.kinds.first() != Some(&Kind::Tests));
            let new =
                Vec::from_iter(digest.started.iter().chain(ticked).filter(|it| !run.is(**it)));
            run.check.kinds.extend(new);
        }
        run.has_warnings = digest.has_warnings;
        if has_counts
            && digest.counts.map(|it| it.passed + it.failed)
                >= run.counts.map(|it| it.passed + it.failed)
        {
            (run.counts, run.are_counts_rough) = (digest.counts, digest.are_counts_rough);
            run.numbers.clone_from(&digest.numbers);
            run.check.kinds.push(Kind::Tests);
        }
        match self.ending {
            ExitCode::Code(code)
                if STOPPED.contains(&code) && digest.counts.is_none_or(|it| it.failed == 0) =>
            {
                Status::NotRun("was stopped before its end")
            }
            _ if has_counts || (is_before_tests && run.is(Kind::Tests)) => {
                let status = self.tests(run);
                if let (Status::Succeeded, ExitCode::Code(code @ 1..)) = (&status, self.ending) {
                    run.later_failure = Some(self.failure(code));
                }
                status
            }
            _ if self.may_have_been_skipped() => Status::Unknown(SKIPPED),
            _ if digest.lacks_tests && run.is(Kind::Tests) => Status::NotRun("ran no test"),
            ExitCode::Code(0) => Status::Succeeded,
            _ if is_before_tests && then == Then::And => Status::Succeeded,
            _ if run.role == Role::Hook && (digest.has_commit || !digest.pushed.is_empty()) => {
                Status::Succeeded
            }
            _ if digest.lacks_program && self.is_last_active() => {
                Status::NotRun("could not be started")
            }
            ExitCode::Code(code) => self.failure(code),
            _ if run.is(Kind::Tests)
                && let Some(line) = &digest.trouble =>
            {
                Status::Failed(format!("printed {line:?}"))
            }
            // Tests say that they pass, where a linter may say nothing.
            _ if run.check.kinds.first() == Some(&Kind::Tests)
                && self.by_output() == Status::Succeeded =>
            {
                if self.output.text.contains("BUILD SUCCESS") {
                    Status::Succeeded
                } else {
                    Status::Unknown(HIDDEN)
                }
            }
            _ => self.by_output(),
        }
    }

    fn tests(&self, run: &Run) -> Status {
        let OutputSummary { counts, trouble, is_known_runner, is_unfinished, .. } = self.digest;
        let counts = counts.unwrap_or_default();
        let is_guess = !is_known_runner && self.ending == ExitCode::Code(0) && counts.passed == 0;
        match self.ending {
            _ if is_guess => Status::Succeeded,
            _ if counts.failed > 0 && self.line.edits_between_runs() => {
                Status::Unknown("shares its output with a run before an edit")
            }
            _ if counts.failed > 0 => {
                Status::Failed(format!("gave {} passed, {} failed", counts.passed, counts.failed))
            }
            ExitCode::Code(0) if trouble.is_some() => {
                Status::Unknown("exited with 0, and printed what looks like a failure")
            }
            _ if let Some(line) = trouble => Status::Failed(format!("printed {line:?}")),
            _ if counts.passed == 0
                && self.digest.are_counts_rough
                && !self.output.text.contains("no tests to run") =>
            {
                Status::Unknown("is shown only in part")
            }
            _ if counts.passed == 0 => Status::NotRun("ran no test"),
            ExitCode::Hidden
                if let Some(line) =
                    self.digest.error.as_ref().filter(|it| it.starts_with("FAIL ")) =>
            {
                Status::Failed(format!("printed {line:?}"))
            }
            ExitCode::Hidden if self.digest.is_in_parts && self.may_lack_failures() => {
                Status::Unknown("is shown only in part")
            }
            ExitCode::Code(1..) if self.has_missed_coverage() => Status::Succeeded,
            ExitCode::Code(code @ 1..) if run.role == Role::Check => self.failure(code),
            _ if *is_unfinished && self.ending != ExitCode::Code(0) => {
                Status::Unknown("is not shown to its end")
            }
            _ => Status::Succeeded,
        }
    }

    /// A listing of checks, each with its name and its state.
    fn ci(&self, run: &mut Run) -> Status {
        let text = self.output.text.to_lowercase();
        let passing =
            text.split(['\n', '{']).filter(|it| it.starts_with('✓') || has_any(it, "pass success"));
        run.check.kinds = passing.take(200).flat_map(kinds_named).collect();
        let is_open = text.lines().any(|it| it.starts_with("x "))
            || has_any(&text, "fail failure pending queued");
        if is_open || run.check.kinds.is_empty() {
            Status::Unknown("does not show that check to have passed")
        } else {
            Status::Succeeded
        }
    }

    /// For a command whose own exit code is not known.
    fn by_output(&self) -> Status {
        let is_alone = self.line.steps.iter().filter(|it| it.is_active).count() == 1;
        match (&self.digest.error, self.ending, &self.output.exit) {
            (.., Exit::Running(_)) => Status::Unknown("had not ended"),
            (Some(line), ..) if is_alone => Status::Failed(format!("printed {line:?}")),
            (Some(_), ExitCode::Shared(code), _) if self.is_last_active() => self.failure(code),
            (None, ExitCode::Hidden, Exit::Code(0 | 1) | Exit::Unknown)
                if self.is_end_shown() && !self.digest.may_have_error =>
            {
                Status::Succeeded
            }
            _ => Status::Unknown(HIDDEN),
        }
    }

    /// The words of the command that its output is piped to, in lower case, if it is one of these.
    fn filter(&self, programs: &str) -> Option<String> {
        let next = self
            .line
            .steps
            .get(self.index + 1)
            .filter(|_| self.line.steps[self.index].command.then == Then::Pipe)?;
        is_among(programs, next.command.program())
            .then(|| next.command.words.join(" ").to_lowercase())
    }

    fn is_cut_by_head(&self) -> bool {
        let limit = |words: String| {
            words_of(&words).find_map(|it| it.trim_start_matches('n').parse().ok()).unwrap_or(10)
        };
        self.filter("head").is_some_and(|words| self.digest.lines >= limit(words))
    }

    /// Whether it may go on, or only the lines of a pass were let through.
    fn may_lack_failures(&self) -> bool {
        let wants_passes = |words: String| {
            has_any(&words, "ok pass") && !words.contains("fail") && !words.contains(" -v")
        };
        matches!(self.output.exit, Exit::Running(_))
            || self.is_cut_by_head()
            || self.filter("grep rg").is_some_and(wants_passes)
    }

    /// As in `git diff --quiet || git commit`, where silence may mean that it never ran.
    fn may_have_been_skipped(&self) -> bool {
        self.line.steps[..self.index].last().is_some_and(|it| it.command.then == Then::Or)
            && self.output.exit == Exit::Code(0)
            && text::is_blank(&self.output.text)
    }

    /// Runners exit with an error if too little was covered, although every test passed.
    fn has_missed_coverage(&self) -> bool {
        let is_shortfall = |line: &str| {
            line.contains("coverage")
                && has_any(
                    line,
                    "below dropped fail failed failure minimum required threshold thresholds",
                )
        };
        self.output.text.to_lowercase().lines().any(is_shortfall)
    }

    /// As in "rm: cannot remove".
    fn has_complained(&self) -> bool {
        let start = format!("{}: ", self.line.steps[self.index].command.program());
        self.output.text.lines().any(|line| line.starts_with(&start))
    }

    fn is_last_active(&self) -> bool {
        self.line.steps[self.index + 1..].iter().all(|it| !it.is_active)
    }

    /// Whether an error at the end of its output would be seen.
    fn is_end_shown(&self) -> bool {
        let own = &self.line.steps[self.index].command;
        let is_shown_later = |file: &str| {
            self.line.steps[self.index + 1..].iter().any(|it| it.words().any(|it| it == file))
        };
        own.then != Then::Background
            && !self.is_cut_by_head()
            && self.filter("grep rg").is_none_or(|words| {
                has_any(&words, "error errors fail failed warning") || words.contains(" -v")
            })
            && own.redirects.iter().all(|(file, _)| {
                is_shown_later(file) || (file == "/dev/null" && self.digest.lines > 0)
            })
    }

    fn failure(&self, code: i64) -> Status {
        let line = self
            .digest
            .error
            .as_ref()
            .map_or(String::new(), |line| format!(" and printed {line:?}"));
        Status::Failed(format!("exited with {code}{line}"))
    }
}
