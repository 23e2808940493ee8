//! Observes items again. Those of one source share an observer, so the source is read once.

pub mod reference;
pub mod stored;
mod typed;

use std::collections::HashMap;
use std::path::PathBuf;

use checks::{Item, Observation, Observer, Target};
use diagnostics::Progress;
use meaning::Excerpt;
use rayon::prelude::*;
use record::Place;
use text::GitId;

use self::reference::Reference;
use crate::policy::Commands;
use crate::screen::{self, Threat};
use crate::{Workspace, pin};

/// How an item stands against its source.
#[derive(Clone, Debug)]
pub enum Status {
    Holds(Found),
    /// The check ran, and did not give what the item says. `hit` tells whether it found anything.
    Lapsed {
        why: String,
        hit: bool,
    },
    /// By design, the check was not run.
    Withheld(String),
    /// The check could not be run to its end.
    Error(String),
}

#[derive(Clone, Debug, Default)]
pub struct Found {
    pub place: Option<Place>,
    pub context: Option<String>,
    /// More than `context`, and with any secret still in it.
    pub excerpt: Option<Box<Excerpt>>,
    pub moved: bool,
    /// How the text around the span has changed, if it has.
    pub doubt: Option<String>,
    /// Why an absence may be none: what a looser reading of its question finds.
    pub near_hit: Option<String>,
    /// What a command or a server gave this time, in place of the item's span.
    pub span: Option<String>,
    /// It was found in a kept copy, and the source itself was not asked.
    pub in_snapshot: bool,
    pub threat: Option<Box<Threat>>,
}

/// An item's status, with the observation behind it if that was of the source itself. The match
/// that answers to the item comes first.
pub(crate) type Recheck = (Status, Option<Observation>);

#[derive(Debug)]
pub struct Rechecker<'a> {
    pub workspace: &'a Workspace,
    pub commands: &'a Commands,
    pub refetch: bool,
    pub progress: &'a dyn Progress,
}

/// What an item needs before it can be looked at.
#[derive(PartialEq, Eq, Hash)]
enum Need<'a> {
    Nothing,
    Path(PathBuf),
    Pinned(&'a std::path::Path, Option<&'a GitId>, Option<&'a GitId>),
    Url(&'a str),
    Git,
    Command(&'a [String], Option<&'a str>),
}

impl Rechecker<'_> {
    /// Why an item's own source will not be asked, if it will not.
    pub fn withheld(&self, item: &Item<'_>) -> Option<String> {
        let Some(check) = item.check.as_deref() else {
            return Reference::of(item, self.workspace)
                .is_none()
                .then(|| "it was typed, and names no file of the repository".to_owned());
        };
        match check.target() {
            _ if check.is_redacted() => {
                Some("its check held a secret, which was not stored".to_owned())
            }
            Target::Command(words) if !self.commands.allow(words) => {
                Some(self.commands.why_refused())
            }
            Target::Url(_) if !self.refetch => {
                Some("it needs the network, and so --refetch".to_owned())
            }
            _ => None,
        }
    }

    /// What `then` makes of the look at each item, in order. Sources are read side by side. Commands
    /// come last and one at a time, since they share the work tree and may write to it.
    pub fn each<T: Send>(
        &self,
        items: &[&Item<'_>],
        then: impl Fn(usize, Recheck, &Observer) -> T + Sync,
    ) -> Vec<T> {
        let mut groups: HashMap<Need<'_>, Vec<usize>> = HashMap::new();
        for (index, item) in items.iter().enumerate() {
            groups.entry(self.need(item)).or_default().push(index);
        }
        let (mut commands, others): (Vec<_>, Vec<_>) =
            groups.into_iter().partition(|(need, _)| matches!(need, Need::Command(..)));
        commands.sort_by_key(|(_, indices)| indices[0]);

        self.progress.begin(items.len() as u64);
        let run = |(need, indices): &(Need<'_>, Vec<usize>)| {
            self.progress.working_on(&items[indices[0]].source);
            let folder = if let Need::Command(_, folder) = need { *folder } else { None };
            let observer = self.workspace.observer(folder);
            let checkout = if let Need::Pinned(path, commit, blob) = need {
                Some(pin::then(self.workspace, path, *commit, *blob))
            } else {
                None
            };
            let answer = |&index: &usize| {
                let (look, observer) = match &checkout {
                    None => (self.look(items[index], &observer), &observer),
                    Some(Ok(Some(pinned))) => {
                        (self.look(items[index], &pinned.observer), &pinned.observer)
                    }
                    Some(Ok(None)) => {
                        let why =
                            format!("history has no such version of {}", &*items[index].source);
                        ((Status::Lapsed { why, hit: false }, None), &observer)
                    }
                    Some(Err(error)) => ((Status::Error(error.to_string()), None), &observer),
                };
                self.progress.advance();
                (index, then(index, look, observer))
            };
            indices.iter().map(answer).collect::<Vec<_>>()
        };
        let mut results: Vec<_> =
            system::threads::in_pool(|| others.par_iter().flat_map_iter(run).collect());
        results.extend(commands.iter().flat_map(run));
        results.sort_unstable_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }

    fn need<'i>(&self, item: &'i Item<'_>) -> Need<'i> {
        match item.check.as_deref().map(|check| check.target()) {
            None => Reference::of(item, self.workspace)
                .map_or(Need::Nothing, |reference| Need::Path(reference.path)),
            Some(Target::Path(path)) if item.pinned => {
                Need::Pinned(path, item.commit.as_ref(), item.blob.as_ref())
            }
            Some(Target::Path(path)) => Need::Path(path.to_owned()),
            Some(Target::Url(url)) => Need::Url(url),
            Some(Target::Git(_)) => Need::Git,
            Some(Target::Command(words)) => Need::Command(words, item.working_folder.as_deref()),
        }
    }

    /// What holds is screened too.
    fn look(&self, item: &Item<'_>, observer: &Observer) -> Recheck {
        let (status, observation) = self.look_only(item, observer);
        let Status::Holds(found @ Found { in_snapshot: false, .. }) = status else {
            return (status, observation);
        };
        let threat = match item.check.as_deref().zip(observation.as_ref()) {
            Some((check, observation)) => {
                screen::observation(check, observation, observer, &self.workspace.screened)
            }
            None => Reference::of(item, self.workspace).map_or(Ok(None), |typed| {
                screen::file(&typed.path, observer, &self.workspace.screened)
            }),
        };
        (
            threat.map_or_else(
                |error| Status::Error(error.to_string()),
                |threat| Status::Holds(Found { threat: threat.map(Box::new), ..found }),
            ),
            observation,
        )
    }

    fn look_only(&self, item: &Item<'_>, observer: &Observer) -> Recheck {
        let withheld = self.withheld(item);
        match (item.check.as_deref(), withheld) {
            (Some(check), withheld) if let Some(quotation) = check.web_quotation() => {
                match (
                    stored::in_snapshot(item, check, quotation, self.workspace, observer),
                    withheld,
                ) {
                    (Status::Holds(_), Some(why)) if self.refetch => (Status::Withheld(why), None),
                    (status, Some(_)) => (status, None),
                    // The page answers for itself, but `refresh` needs it even if the copy is broken.
                    (broken @ Status::Error(_), None) => {
                        (broken, stored::look(item, check, observer).1)
                    }
                    (_, None) => stored::look(item, check, observer),
                }
            }
            (_, Some(why)) => (Status::Withheld(why), None),
            (Some(check), None) => stored::look(item, check, observer),
            (None, None) => (typed::look(item, self.workspace, observer), None),
        }
    }
}
