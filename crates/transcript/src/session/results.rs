//! Gives a call's acts their status, from its result or from a job's later output.

use super::line::CommandLine;
use super::{Action, Call, Origin, Session, Status, Waiting, Wants, matches};
use crate::event::{Exit, Output};
use crate::words::pull_requests;

/// How many jobs are remembered, and how much of each one's last output, in bytes.
const MAX_JOBS: usize = 32;
const JOB_TAIL: usize = 64 << 10;
/// The name of a job that the transcript does not name.
const UNNAMED: &str = "";

/// A command line whose output comes later.
pub(super) struct Job {
    /// The host's name for it, and the files that its output goes to.
    names: Vec<String>,
    line: CommandLine,
    output: Output,
}

impl Session {
    pub(super) fn result(&mut self, Waiting { call, acts, wants }: Waiting, output: &Output) {
        let (text, mut origin) = (&output.text, Origin::Tool);
        match wants {
            Wants::CommandLine(line) => return self.line_result(&call, line, output),
            Wants::Report => return self.hearsay(&call, text),
            Wants::Poll { .. } if text.contains("<task_type>local_agent") => {
                return self.hearsay(&call, text);
            }
            Wants::Poll { job, is_increment } => {
                if self.resume(&job, output, is_increment)
                    || (is_increment && self.resume(UNNAMED, output, true))
                {
                    origin = Origin::Program;
                }
            }
            Wants::Fetch(url) if status_of_tool(output) == Status::Succeeded => {
                self.matches.read(&url, origin, &call, self.acts.len());
            }
            Wants::Search(query) => {
                let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
                return self.matches.read(
                    if first.contains(&query) { rest } else { text },
                    origin,
                    &call,
                    self.acts.len(),
                );
            }
            // Its error repeats the address.
            Wants::Fetch(_) => return,
            Wants::Outcome => {
                for act in &mut self.acts[acts] {
                    act.status = status_of_tool(output);
                    match &mut act.action {
                        Action::PullRequest(numbers) => *numbers = pull_requests(text),
                        Action::Edit(edit) if text.contains("has been updated") => {
                            self.made.note_existing(edit.path.clone())
                        }
                        _ => {}
                    }
                }
            }
        }
        self.matches.read(text, origin, &call, self.acts.len());
    }

    fn line_result(&mut self, call: &Call, line: CommandLine, output: &Output) {
        let call = line
            .steps
            .iter()
            .rfind(|it| it.is_active)
            .or_else(|| {
                line.steps.iter().find(|it| !matches!(it.words().next(), Some("cd" | "echo")))
            })
            .map_or(call.clone(), |it| call.with(it.words()));
        let origin = if line.may_write { Origin::Program } else { Origin::Tool };
        self.matches.read_output(&output.text, &line.echoed(), origin, &call, self.acts.len());
        if let Some(fetched) = line.fetched(output) {
            self.matches.read(&fetched, Origin::Tool, &call, self.acts.len());
        }
        if line.may_write {
            self.matches.read(&line.script, Origin::Argument, &call, self.acts.len());
        }
        line.settle(&mut self.acts, output);
        line.read_files().for_each(|file| {
            _ = self.resume(file, &Output { text: output.text.clone(), exit: Exit::Unknown }, false)
        });
        let mut names = Vec::from_iter(line.logs().map(str::to_owned));
        if let Exit::Running(job) = &output.exit {
            names.extend([job.clone(), format!("{job}.output")]);
        }
        // A script may print a command's output, and not the name under which it goes on.
        if output.exit == Exit::Unknown && line.steps.iter().any(|it| it.is_active) {
            names.push(UNNAMED.to_owned());
        }
        if !names.is_empty() {
            self.jobs.truncate(MAX_JOBS);
            let output = Output { text: tail(&output.text).to_owned(), exit: output.exit.clone() };
            self.jobs.push_front(Job { names, line, output });
        }
    }

    /// Gives a job more of its output. Returns whether there is one of that name.
    pub(super) fn resume(&mut self, name: &str, more: &Output, is_increment: bool) -> bool {
        let Some(Job { names, line, output }) =
            self.jobs.iter_mut().find(|it| it.names.iter().any(|own| own == name))
        else {
            return false;
        };
        // The exit code of a reading is not the job's.
        let is_polled = name == UNNAMED || names.contains(&format!("{name}.output"));
        if is_polled && matches!(more.exit, Exit::Code(_)) && !matches!(output.exit, Exit::Code(_))
        {
            output.exit = more.exit.clone();
        }
        let earlier = if is_increment { &*output.text } else { "" };
        let text = format!("{earlier}{}", matches::without_line_numbers(&more.text));
        let whole = Output { text, exit: output.exit.clone() };
        line.settle(&mut self.acts, &whole);
        output.text = tail(&whole.text).to_owned();
        true
    }
}

/// For a tool that is no shell.
fn status_of_tool(output: &Output) -> Status {
    let first = output.text.trim_start().lines().next().unwrap_or_default();
    let is_error =
        ["Error", "ERROR", "error", "Failed", "apply_patch verification failed", "No replacement"];
    match output.exit {
        Exit::Code(0) => Status::Succeeded,
        Exit::Unknown if !is_error.iter().any(|it| first.starts_with(it)) => Status::Succeeded,
        Exit::Refused => Status::NotRun("was refused"),
        _ => Status::Failed("failed".to_owned()),
    }
}

fn tail(text: &str) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(JOB_TAIL))..]
}
