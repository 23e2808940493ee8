//! Packs, and the actions that rest on them.

use diagnostics::wording::counted;

use super::{Render, joined, list, notes, when};
use crate::actions::{Action, Actions};
use crate::names::label;
use crate::pack::{Contents, Pack, Validity};

impl Render for Pack {
    fn lines(&self) -> Vec<String> {
        let Some(id) = &self.id else {
            let why = if self.truncated {
                "what bears on the query does not fit the budget"
            } else if self.has_no_terms {
                "the query has only common words, which are not searched; add another word"
            } else {
                "nothing that you may see in this matter bears on the query"
            };
            return vec![format!("ABSTAINED  {why}")];
        };
        let parts = [
            Some(counted(self.items.len() as u64, "assertion")),
            (!self.passages.is_empty()).then(|| counted(self.passages.len() as u64, "passage")),
            Some(format!("{} of {} characters", self.used, self.budget)),
            self.as_of.as_ref().map(|time| format!("as of {time}")),
            when(self.truncated, "more was left out"),
            (!self.unmatched.is_empty())
                .then(|| format!("nothing on: {}", self.unmatched.join(" "))),
        ];
        let head = [format!("{id}  {}", joined(parts.iter().flatten())), self.notice.to_owned()];
        [head.into(), body(&self.items, &self.passages, &self.sources)].concat()
    }

    fn holds(&self) -> bool {
        !self.abstained
    }
}

impl Render for Contents {
    fn lines(&self) -> Vec<String> {
        let head = format!("{}  issued to {}", self.id, self.actor);
        [vec![head], body(&self.items, &self.passages, &self.sources)].concat()
    }
}

fn body(items: &[impl Render], passages: &[impl Render], sources: &[impl Render]) -> Vec<String> {
    let mut lines = Vec::from_iter(items.iter().flat_map(Render::lines));
    lines.extend(when(!passages.is_empty(), "passages, which nobody has reviewed:"));
    lines.extend(passages.iter().flat_map(Render::lines));
    lines.extend(sources.iter().flat_map(Render::lines));
    lines
}

impl Render for Validity {
    fn lines(&self) -> Vec<String> {
        [format!("{}  {}", if self.valid { "VALID" } else { "CHANGED" }, self.id)]
            .into_iter()
            .chain(notes(&self.changes))
            .collect()
    }

    fn holds(&self) -> bool {
        self.valid
    }
}

impl Render for Action {
    fn lines(&self) -> Vec<String> {
        let approver =
            self.approver.as_ref().map(|name| format!(", approver {name}")).unwrap_or_default();
        let head = format!(
            "{}  {}  on {}, proposer {}{approver}",
            self.id,
            label(self.status),
            self.pack,
            self.proposer
        );
        [head]
            .into_iter()
            .chain(self.action.split('\n').map(|line| format!("  action> {line}")))
            .chain(notes(&self.warnings))
            .collect()
    }
}

impl Render for Actions {
    fn lines(&self) -> Vec<String> {
        list(&self.actions, "action")
    }
}
