//! Sources, and their deletion.

use diagnostics::wording::counted;
use record::{Freshness, Integrity};

use super::{Render, joined, list, notes, when};
use crate::Ingested;
use crate::mail::Mail;
use crate::retention::Erasure;
use crate::sources::{Related, Saved, Source, Sources};

impl Render for Mail {
    fn lines(&self) -> Vec<String> {
        let parts = [
            self.sender.as_ref().map(|it| format!("from {it}")),
            self.sent_at.as_ref().map(|it| format!("sent {}", it.day())),
            self.subject.as_ref().map(|it| format!("subject {it}")),
        ];
        vec![format!("  mail> {}", joined(parts.iter().flatten()))]
    }
}

impl Render for Saved {
    fn lines(&self) -> Vec<String> {
        self.source.lines()
    }
}

impl Render for Source {
    fn lines(&self) -> Vec<String> {
        let inside = self.inside.as_ref();
        let screening =
            inside.map(|it| &it.facts.screening).filter(|it| it.integrity != Integrity::Clean);
        let parts = [
            Some(format!("version {}", self.version)),
            inside.and_then(|it| Some(format!("in {}", it.matter.as_ref()?))),
            Some(format!("behind {}", self.wall)),
            inside.and_then(|it| {
                Some(format!("only in the conversation {}", it.conversation.as_ref()?))
            }),
            self.attached_to.as_ref().map(|message| format!("attached to {message}")),
            screening.map(|it| format!("{} ({})", it.integrity, joined(&it.signs))),
            when(inside.is_some_and(|it| !it.facts.is_whole()), "only quotations kept"),
            inside.and_then(|it| {
                Some(format!("cannot be quoted ({})", it.facts.unquotable.as_ref()?))
            }),
            when(self.freshness == Freshness::Stale, "STALE"),
            self.retain_until.as_ref().map(|day| format!("kept until {day}")),
            when(self.held, "held"),
        ];
        let name = inside.map(|it| format!("{}  ", it.facts.name)).unwrap_or_default();
        let mail = inside.and_then(|it| it.facts.mail()).into_iter().flat_map(|it| it.lines());
        [format!("{}  {name}{}", self.id, joined(parts.iter().flatten()))]
            .into_iter()
            .chain(mail)
            .collect()
    }
}

impl Render for Related {
    fn lines(&self) -> Vec<String> {
        let thread =
            (self.thread.len() > 1).then(|| format!("- its thread: {}", joined(&self.thread)));
        [&self.source]
            .into_iter()
            .chain(&self.attachments)
            .flat_map(Render::lines)
            .chain(thread)
            .collect()
    }
}

impl Render for Ingested {
    fn lines(&self) -> Vec<String> {
        let duplicate =
            when(self.duplicate, "- the matter has these bytes already, and nothing was added");
        self.related.lines().into_iter().chain(duplicate).chain(notes(&self.warnings)).collect()
    }
}

impl Render for Sources {
    fn lines(&self) -> Vec<String> {
        list(&self.sources, "source")
    }
}

impl Render for Erasure {
    fn lines(&self) -> Vec<String> {
        let (sources, erased) = (
            counted(self.deleted.len() as u64, "source"),
            counted(self.erased_assertions as u64, "assertion"),
        );
        let held = self.held.iter().map(|id| format!("- {id} is past its last day, and held"));
        let copies = self.copies.iter().map(|id| format!("- {id} has the same bytes, and is kept"));
        [format!(
            "{sources} deleted, {erased} erased, {} left with less evidence",
            self.weakened_assertions
        )]
        .into_iter()
        .chain(held)
        .chain(copies)
        .collect()
    }
}
