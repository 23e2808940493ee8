//! Whether each `path:line` of a citing document names a line that exists.

use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use audit::Repository;
use audit::places::{self, Place, Places};
use checks::Observer;
use evidence::Workspace;
use evidence::recheck::Status;
use evidence::recheck::reference::Reference;

pub(super) struct Files<'w> {
    workspace: &'w Workspace,
    observer: Observer,
    places: Places<'w>,
}

/// A part of a text whose digits are no numbers of its sentence.
pub(super) enum Mention {
    Url,
    /// With what is wrong with it, if anything.
    Reference(Box<Target>, Option<Box<Status>>),
}

/// What a `path:line` points at.
#[derive(Clone, Debug)]
pub(crate) struct Target {
    /// The files that its name may mean, from the root.
    pub(crate) files: Vec<PathBuf>,
    pub(crate) lines: Vec<RangeInclusive<u64>>,
}

impl<'w> Files<'w> {
    pub(super) fn beside(
        document: &Path,
        repository: &'w Repository,
        workspace: &'w Workspace,
    ) -> Self {
        Self {
            workspace,
            observer: workspace.observer(None),
            places: Places::beside(document, repository),
        }
    }

    pub(super) fn mentions(&self, text: &str) -> Vec<(Range<usize>, Mention)> {
        let judged = |mention| {
            let places::Mention::Place(place) = mention else { return Mention::Url };
            let fault = place.lines.iter().find_map(|lines| self.fault(&place, lines));
            let files =
                place.files.iter().filter_map(|file| self.workspace.sandbox.locate(file).ok());
            Mention::Reference(
                Box::new(Target { files: files.collect(), lines: place.lines }),
                fault.map(Box::new),
            )
        };
        self.places
            .mentions(text)
            .into_iter()
            .map(|(range, mention)| (range, judged(mention)))
            .collect()
    }

    /// `None` if one of its files has the lines.
    fn fault(&self, place: &Place, lines: &RangeInclusive<u64>) -> Option<Status> {
        let fault = |file: &PathBuf| match self.workspace.sandbox.locate(file) {
            Ok(_) => Reference { path: file.clone(), lines: Some(lines.clone()) }
                .fault(self.workspace, &self.observer),
            Err(_) => Some(Status::Withheld(format!("{} is not in the repository", place.name))),
        };
        place.files.iter().map(fault).collect::<Option<Vec<_>>>()?.into_iter().next()
    }
}
