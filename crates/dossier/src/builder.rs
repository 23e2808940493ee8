//! One build or refresh, from the plan to the stored snapshot.

use std::collections::BTreeMap;

use diagnostics::Progress;
use evidence::entail::Model;
use ledger::Moment;
use ledger::generated_sources::IfEmpty;
use serde::Serialize;

use crate::adapters::tells_of_guess;
use crate::adapters::{self, Services};
use crate::assemble::Proposals;
use crate::claim::Predicate;
use crate::client::Client;
use crate::plan::{Plan, web_address};
use crate::proposals::{self, Proposal};
use crate::rejection::Rejection;
use crate::snapshot::Rank;
use crate::{
    Choice, Error, Fault, Refusal, Request, Result, Settings, Snapshot, Store, assemble, assistant,
    permitted, words,
};

/// Its builds share one client, so that a host's limit holds across them.
pub(crate) struct Builder<'d> {
    store: &'d Store,
    settings: Settings,
    client: Client,
}

impl std::fmt::Debug for Builder<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Builder").field("store", &self.store).finish_non_exhaustive()
    }
}

#[derive(Debug)]
pub(crate) struct Built {
    pub snapshot: Snapshot,
    pub previous: Option<Snapshot>,
    /// On the claims of `--claims` that were rejected. These are told, and not stored.
    pub verdicts: Vec<Verdict>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Verdict {
    /// Its place in the file, from 1.
    pub claim: usize,
    pub rejection: Rejection,
}

impl<'d> Builder<'d> {
    pub(crate) fn new(store: &'d Store, settings: Settings, reach: web::AddressPolicy) -> Self {
        Self { store, client: Client::new(reach, settings.pace_loopback), settings }
    }

    pub(crate) fn build(&self, request: &Request, progress: &dyn Progress) -> Result<Built> {
        let previous = self.store.find(&request.name)?;
        let plan = request.plan(previous.as_ref().map(|it| &it.plan), &self.settings)?;
        permitted::plan(&plan, &self.settings)?;
        let proposals =
            request.claims.as_deref().map(proposals::read).transpose()?.unwrap_or_default();
        let (mut snapshot, rejections) = self.research(plan, &proposals, None, progress)?;
        let passed =
            proposals.into_iter().zip(&rejections).filter(|(_, rejection)| rejection.is_none());
        // One that repeats a row of a page passes on the row's own quotation, and may have added anything to it.
        let may_be_stored = |it: &Proposal| {
            permitted::may_store(&it.quote, &snapshot.plan.subject)
                && permitted::may_store(&it.value, &snapshot.plan.subject)
        };
        snapshot.plan.proposals =
            passed.map(|(proposal, _)| proposal).filter(may_be_stored).collect();
        let verdicts = (1..)
            .zip(rejections)
            .filter_map(|(claim, rejection)| Some(Verdict { claim, rejection: rejection? }))
            .collect();
        Ok(Built { snapshot: self.store.keep(snapshot, IfEmpty::Begin)?, previous, verdicts })
    }

    pub(crate) fn refresh(&self, name: &str, progress: &dyn Progress) -> Result<Built> {
        let last = self.store.snapshot(name, None)?;
        permitted::plan(&last.plan, &self.settings)?;
        let (mut snapshot, rejections) =
            self.research(last.plan.clone(), &last.plan.proposals, Some(&last), progress)?;
        snapshot.notes.extend(last.notes.iter().filter(|it| tells_of_guess(it)).cloned());
        // One whose page could not be read gets another chance.
        let mut stays = rejections
            .iter()
            .map(|rejection| matches!(rejection, None | Some(Rejection::SourceUnread)));
        snapshot.plan.proposals.retain(|_| stays.next() == Some(true));
        Ok(Built {
            snapshot: self.store.keep(snapshot, IfEmpty::Refuse)?,
            previous: Some(last),
            verdicts: Vec::new(),
        })
    }

    fn research(
        &self,
        mut plan: Plan,
        proposals: &[Proposal],
        last: Option<&Snapshot>,
        progress: &dyn Progress,
    ) -> Result<(Snapshot, Vec<Option<Rejection>>)> {
        let taken = Moment::now();
        let proposed = proposals.iter().filter(|it| Predicate::proposed(&it.predicate).is_some());
        let proposed = proposed.filter_map(|it| web_address(&it.source).ok()).collect();
        // The pages behind the last facts are read again, so that a diff can say what they dropped.
        let facts = last.iter().flat_map(|last| {
            last.claims.iter().filter(|it| !it.predicate.is_event()).map(|it| last.source_of(it))
        });
        let cited = facts
            .filter(|it| matches!(it.rank, Rank::Site | Rank::ThirdParty))
            .map(|it| it.url.clone())
            .collect();
        let services = Services {
            client: &self.client,
            settings: &self.settings,

            progress,
            can_ask: last.is_none(),
        };
        let mut gathered = adapters::gather(&mut plan, proposed, cited, services)?;
        let has_read = !gathered.documents.is_empty() || gathered.unattributed > 0;
        let pages = gathered.documents.iter().map(|it| &it.0);
        let assisted = assistant::propose(
            &self.settings.extract_command,
            pages,
            &plan.subject,
            &mut gathered.notes,
        );
        let model = plan.entail.then(|| Model::named(self.settings.model.as_deref()));
        let all =
            Proposals { list: &[proposals, &assisted].concat(), model: model.as_ref(), progress };
        let (snapshot, mut rejections) = assemble::snapshot(plan, taken, gathered, &all, last)?;
        rejections.truncate(proposals.len());

        let notes =
            String::from_iter(snapshot.notes.iter().map(|note| format!("\n{}", note.line())));
        if !has_read {
            Err(Error::Unable(Fault::NothingRead { notes }))
        } else if snapshot.plan.subject.is_person && snapshot.claims.is_empty() {
            Err(Error::Refused(Refusal::NoCapacity { notes }))
        } else {
            is_one_person(&snapshot).map(|()| (snapshot, rejections))
        }
    }
}

/// With only a name to go by, roles at two employers may be those of two people.
fn is_one_person(snapshot: &Snapshot) -> Result<()> {
    let Plan { subject, sources, .. } = &snapshot.plan;
    if !subject.is_person || subject.site.is_some() || !sources.is_empty() {
        return Ok(());
    }
    let employer = |role: &str| {
        let after =
            [" at ", " of ", " for ", ", "].iter().find_map(|joint| role.rsplit_once(joint));
        words::folded(after.map_or(role, |it| it.1)).into_iter().find(|word| word != "the")
    };
    let roles = snapshot.claims.iter().filter(|it| it.predicate == Predicate::Role);
    let roles = BTreeMap::from_iter(roles.map(|it| (employer(&it.value), it)));
    if roles.values().all(|a| roles.values().all(|b| a.source == b.source)) {
        return Ok(());
    }
    let choices = roles.values().map(|it| Choice {
        label: it.value.clone(),
        answer: format!("--source {}", snapshot.source_of(it).url),
    });
    Err(Error::which(&subject.name, choices.collect()))
}
