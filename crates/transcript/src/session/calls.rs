//! The acts of a call. Their status comes with its result.

use super::line::{CommandLine, Step};
use super::{Action, Call, Edit, Origin, Role, Run, Session, Waiting, Wants};
use crate::commands::{self, Check, Effect};
use crate::files::{self, Change};
use crate::shell::{self, Command};
use crate::tools::{FileEdit, Tool};

/// How many calls may wait for a result.
const MAX_WAITING: usize = 256;

impl Session {
    pub(super) fn call(&mut self, call: Call, name: &str, tool: Tool) {
        let (call, start) = (call.with([name]), self.acts.len());
        self.calls += 1;
        let mut call_with = |actions: Vec<Action>| {
            actions.into_iter().for_each(|action| self.push(call.clone(), action));
            Wants::Outcome
        };
        let wants = match tool {
            Tool::PullRequest => call_with(vec![Action::PullRequest(Vec::new())]),
            Tool::Publish => call_with(vec![Action::Commit, Action::Push(Vec::new())]),
            Tool::Browse => call_with(vec![Action::Probe]),
            Tool::HostedSearch => call_with(vec![Action::Unshown]),
            Tool::Shell { script, folder } => {
                let folder = files::join(&self.folder, &folder.unwrap_or_default());
                Wants::CommandLine(self.line(&call, shell::parse(&script), script, folder))
            }
            Tool::Code(code) => {
                let (words, input) = (vec!["python".to_owned()], Some(code.clone()));
                let commands = vec![Command { words, input, ..Command::default() }];
                Wants::CommandLine(self.line(&call, commands, code, self.folder.clone()))
            }
            Tool::Edits(edits) => {
                let folder = self.folder.clone();
                edits
                    .into_iter()
                    .for_each(|it| self.edit(call.with([name, &it.path]), it, &folder));
                Wants::Outcome
            }
            Tool::Read(path) => {
                self.made.note_existing(files::join(&self.folder, &path));
                Wants::Poll { job: files::name(&path).to_owned(), is_increment: false }
            }
            Tool::Poll { job, is_increment } => Wants::Poll { job, is_increment },
            Tool::Fetch(url) => Wants::Fetch(url),
            Tool::Search(query) => Wants::Search(query),
            Tool::Delegate => Wants::Report,
            Tool::Other => Wants::Outcome,
        };
        self.waiting.drain(..self.waiting.len().saturating_sub(MAX_WAITING));
        self.waiting.push_back(Waiting { call, acts: start..self.acts.len(), wants });
    }

    fn line(
        &mut self,
        call: &Call,
        commands: Vec<Command>,
        script: String,
        mut folder: String,
    ) -> CommandLine {
        let mut line = CommandLine { script, ..CommandLine::default() };
        for command in commands {
            let (call, start) =
                (call.with(command.words.iter().map(String::as_str)), self.acts.len());
            if let ("cd", Some(target)) = (command.program(), command.words.get(1)) {
                folder = files::join(&folder, target);
            }
            let effect = commands::effect(&command);
            let mut edits = commands::edits(&command);
            let script = match &effect {
                Effect::Program(script) | Effect::Check(Check { script, .. }) => script.as_ref(),
                _ => None,
            };
            let rewritten =
                script.and_then(|it| self.made.run(&files::join(&folder, it), &mut self.acts));
            let is_scratch = rewritten.is_some()
                || command.input.is_some()
                || command.words.iter().any(|it| it == "-c");
            edits.extend(
                rewritten.iter().flatten().map(|path| FileEdit::new(path, Change::Changed)),
            );
            let is_edit = edits.iter().any(|it| it.change != Change::Written);
            edits.into_iter().for_each(|edit| self.edit(call.clone(), edit, &folder));
            line.may_write |= matches!(effect, Effect::Program(_) | Effect::Git | Effect::Commit);
            let run =
                |role, check| Action::Run(Run::new(role, check, folder.clone(), self.is_stashed));
            let actions = match effect {
                Effect::Check(check)
                    if rewritten.is_some() && files::ending(command.program()) != "sh" =>
                {
                    vec![run(Role::Scratch, check)]
                }
                Effect::Check(check) if check.kinds.is_empty() => vec![run(Role::Bundle, check)],
                Effect::Check(check) => vec![run(Role::Check, check)],
                Effect::Program(_) if is_scratch && is_edit => Vec::new(),
                Effect::Program(_) => vec![run(
                    if is_scratch { Role::Scratch } else { Role::Program },
                    Check::default(),
                )],
                Effect::Ci => vec![run(Role::Ci, Check::default())],
                Effect::Commit => vec![run(Role::Hook, Check::default()), Action::Commit],
                Effect::Push => vec![run(Role::Hook, Check::default()), Action::Push(Vec::new())],
                Effect::PullRequest => vec![Action::PullRequest(Vec::new())],
                Effect::Deploy => vec![Action::Deploy],
                Effect::Probe => vec![Action::Probe],
                Effect::Stash(is_stashed) => {
                    self.is_stashed = is_stashed;
                    Vec::new()
                }
                Effect::Git | Effect::None => Vec::new(),
            };
            let is_active = !actions.is_empty();
            actions.into_iter().for_each(|action| self.push(call.clone(), action));
            line.steps.push(Step::new(command, start..self.acts.len(), is_active));
        }
        line
    }

    fn edit(&mut self, call: Call, edit: FileEdit, folder: &str) {
        let path = files::join(folder, &edit.path);
        self.matches.read(
            edit.content.as_deref().unwrap_or_default(),
            Origin::Written,
            &call,
            self.acts.len(),
        );
        let is_own = self.made.note(&path, &edit, &mut self.acts);
        let is_to_code =
            !is_own && edit.change != Change::Touched && files::is_code(&path, &self.root);
        // Code that is changed after a stash is new work, and the stash was for good.
        self.is_stashed &= !is_to_code;
        self.push(call, Action::Edit(Edit { path, change: edit.change, is_to_code }));
    }
}
