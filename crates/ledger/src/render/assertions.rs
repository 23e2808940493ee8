//! Assertions, with their quotations and history.

use diagnostics::wording::{counted, quoted};
use record::Integrity;

use super::{Render, joined, list, notes};
use crate::assertions::{Asserted, Assertion, Carried, Citation, Context, History, Queue, Shown};
use crate::names::label;

impl Render for Citation {
    fn lines(&self) -> Vec<String> {
        let text = match &self.untrusted_text {
            Some(text) => {
                format!("untrusted> {}", text::collapse_spaces(text))
            }
            None => "withheld, since the source gives orders".to_owned(),
        };
        let doubt = if self.integrity == Integrity::Clean {
            String::new()
        } else {
            format!(", {}", self.integrity)
        };
        let mail = self.mail.iter().flat_map(Render::lines).collect();
        [
            vec![format!("  {}, {}{doubt}", self.source, self.locator)],
            mail,
            vec![format!("  {text}")],
        ]
        .concat()
    }
}

impl Render for Assertion {
    fn lines(&self) -> Vec<String> {
        let it = &self.statement;
        let by = self.reviewed_by.as_ref().map_or_else(|| "policy".to_owned(), ToString::to_string);
        let parts = [
            Some(format!("{} risk", label(it.risk))),
            Some(format!(
                "from {}{}",
                self.producer,
                it.via.as_ref().map(|via| format!(" via {via}")).unwrap_or_default()
            )),
            it.confidence.map(|confidence| format!("confidence {confidence}")),
            it.effective.as_ref().map(|day| {
                format!(
                    "{} {day}",
                    if self.in_effect { "in effect since" } else { "not in effect until" }
                )
            }),
            self.supersedes.as_ref().map(|old| format!("in place of {old}")),
        ];
        let status = match self.status.name() {
            "proposed" => "proposed".to_owned(),
            status => format!("{status} by {by}"),
        };
        let head = [
            Some(format!("{}  {status}  {}  {}", self.id, self.state, self.freshness)),
            Some(format!("  claim: {}", it.claim)),
            it.value.as_ref().map(|value| {
                format!("  {}: {value}", joined(it.subject.iter().chain(&it.predicate)))
            }),
            Some(format!("  {}", joined(parts.iter().flatten()))),
        ];
        let rivals = self.contested_by.iter().map(|it| {
            format!(
                "  CONTESTED by {}, {}: {}",
                it.id,
                it.status.name(),
                it.value.as_deref().unwrap_or_default()
            )
        });
        let more = (self.more_rivals > 0)
            .then(|| format!("  and by {}", counted(self.more_rivals as u64, "other value")));
        let warnings = notes(&self.warnings).map(|note| format!("  {note}"));
        head.into_iter()
            .flatten()
            .chain(rivals)
            .chain(more)
            .chain(self.citations.iter().flat_map(Render::lines))
            .chain(warnings)
            .collect()
    }
}

impl Render for Shown {
    fn lines(&self) -> Vec<String> {
        self.assertion.lines()
    }
}

impl Render for Asserted {
    fn lines(&self) -> Vec<String> {
        list(&self.assertions, "assertion")
    }
}

impl Render for Carried {
    fn lines(&self) -> Vec<String> {
        let left = self
            .left
            .iter()
            .map(|it| format!("{}  LEFT  {}: {}", it.id, quoted(&it.claim), it.reason));
        let count = counted(self.assertions.len() as u64, "assertion");
        let sum = format!("{count} carried to {}, {} left", self.source, self.left.len());
        self.assertions.iter().flat_map(Render::lines).chain(left).chain([sum]).collect()
    }

    fn holds(&self) -> bool {
        self.left.is_empty()
    }
}

impl Render for Context {
    fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for it in &self.quotations {
            lines.extend(it.about.lines());
            lines.push(format!("  {}", it.citation.locator));
            let Some(words) = &it.citation.untrusted_text else { continue };
            let text = format!("{}⟦{words}⟧{}", it.untrusted_before, it.untrusted_after);
            lines.extend(
                text.lines()
                    .filter(|it| !text::is_blank(it))
                    .map(|it| format!("  untrusted> {it}")),
            );
        }
        lines
    }
}

impl Render for Queue {
    fn lines(&self) -> Vec<String> {
        list(&self.items, "assertion")
    }
}

impl Render for History {
    fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for version in &self.versions {
            lines.push(format!(
                "{}  {}",
                version.id,
                version.claim.as_deref().unwrap_or("(erased with its source)")
            ));
            for event in &version.events {
                let by = if event.by_policy { "policy, on an act of " } else { "" };
                let reason =
                    event.reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
                lines.push(format!(
                    "  {}  {} by {by}{}{reason}",
                    event.at,
                    event.status.name(),
                    event.actor
                ));
            }
        }
        lines
    }
}
