//! Follows a conversation, and keeps what each call did. Of a tool's output only a summary stays.

mod act;
mod calls;
mod line;
mod matches;
mod reading;
mod results;
mod scratch;

use std::collections::VecDeque;
use std::ops::Range;
use std::path::Path;

pub use self::act::Call;
pub(crate) use self::act::{Act, Action, Edit, Role, Run, Status};
use self::line::CommandLine;
pub(crate) use self::matches::{Matches, Origin, Pattern};
use self::results::Job;
use self::scratch::CreatedFiles;
use crate::event::{Event, Place};
use crate::files;
use crate::tools::Tool;

/// What a report may tell of, by the starts of words.
pub(crate) const TOPICS: [&str; 10] =
    ["test", "build", "compil", "lint", "clippy", "type", "commit", "push", "pull request", "pr "];

#[derive(Default)]
pub(crate) struct Session {
    pub(crate) acts: Vec<Act>,
    pub(crate) calls: usize,
    /// How many acts came before this turn.
    pub(crate) turn_start: usize,
    /// The last line that could not be read.
    pub(crate) damage: Option<Place>,
    pub(crate) matches: Matches,
    root: String,
    folder: String,
    is_stashed: bool,
    made: CreatedFiles,
    waiting: VecDeque<Waiting>,
    jobs: VecDeque<Job>,
}

/// A call that has no result yet.
struct Waiting {
    call: Call,
    acts: Range<usize>,
    wants: Wants,
}

enum Wants {
    CommandLine(CommandLine),
    /// More of a job's output.
    Poll {
        job: String,
        is_increment: bool,
    },
    Fetch(String),
    Search(String),
    Report,
    Outcome,
}

impl Session {
    pub(crate) fn seeking(matches: Matches) -> Self {
        Self { matches, ..Self::default() }
    }

    pub(crate) fn take(&mut self, place: Place, event: Event) {
        let nobody = Call { place, ..Call::default() };
        match event {
            Event::Session(_) => *self = Self::seeking(std::mem::take(&mut self.matches).cleared()),
            Event::Folder(folder) => {
                self.folder = files::join("", &folder);
                if self.root.is_empty() || !Path::new(&self.folder).starts_with(&self.root) {
                    self.root.clone_from(&self.folder);
                }
            }
            Event::Prompt(words) => {
                self.turn_start = self.acts.len();
                self.matches.read(&words, Origin::User, &nobody, self.acts.len());
            }
            Event::Call { id, tool, arguments, .. } => {
                self.call(Call { id, ..nobody }, &tool, Tool::of(&tool, &arguments))
            }
            Event::Result { id: Some(id), output } => {
                let at = self.waiting.iter().position(|it| it.call.id == id);
                match at.and_then(|at| self.waiting.remove(at)) {
                    Some(waiting) => self.result(waiting, &output),
                    None => self.matches.read(&output.text, Origin::Tool, &nobody, self.acts.len()),
                }
            }
            Event::Result { id: None, output } => {
                std::mem::take(&mut self.waiting)
                    .into_iter()
                    .for_each(|it| self.result(it, &output));
            }
            Event::Finished { job, output } => drop(self.resume(&job, &output, true)),
            Event::Hearsay(words) => self.hearsay(&nobody.with(["a report"]), &words),
            Event::Picture => self.push(nobody.with(["a picture"]), Action::Unshown),
            Event::Damaged => self.damage = Some(place),
            Event::Said(_) => {}
        }
    }

    fn push(&mut self, call: Call, action: Action) {
        self.acts.push(Act {
            call,
            action,
            status: Status::Unknown("has no result in the transcript"),
        });
    }

    fn hearsay(&mut self, call: &Call, report: &str) {
        self.matches.read(report, Origin::Hearsay, call, self.acts.len());
        let report = report.to_lowercase();
        let topics = TOPICS.into_iter().filter(|topic| report.contains(topic)).collect();
        self.acts.push(Act {
            call: call.clone(),
            action: Action::Hearsay(topics),
            status: Status::Succeeded,
        });
    }
}
