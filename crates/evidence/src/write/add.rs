//! `add` and `revise`: a record from a claim and its check.

use checks::{Item, Record, Revision};
use diagnostics::{Outcome, Progress};
use record::{State, Tier};
use scanner::secrets::redact;
use time::OffsetDateTime;

use super::capture::{Capture, Capturer};
use super::ids::Index;
use super::{Claim, Receipt, derive_state, timestamp, warnings};
use crate::entail::{self, EntailOptions, Model, Question};
use crate::policy::Policy;
use crate::recheck::{Rechecker, Status};
use crate::store::{Lock, Store, snapshots};
use crate::support::Excerpts;
use crate::{Error, Role, Workspace, claims, role};

/// One receipt for each claim. Each stands or falls alone, and may depend on an earlier one.
pub fn add(
    claims: Vec<Claim>,
    entail: &EntailOptions,
    workspace: &Workspace,
    progress: &dyn Progress,
) -> Vec<Receipt> {
    // First what needs no check, so that a slip does not cost a run of the tests.
    let mut index = Index::of(&Store::open(workspace));
    progress.begin(claims.len() as u64);
    let mut capturer = Capturer::new(workspace, progress);
    let mut prepare = |claim: Claim| {
        let id = index.id_for(&claim)?;
        index.check_dependencies(&id, &claim.terms)?;
        let draft = Draft::observe(
            &claim,
            Record::blank(&id, claim.check.properties().claim_type),
            &mut capturer,
        )?;
        if draft.is_written(&claim) {
            index.insert(&draft.record);
        }
        progress.advance();
        Ok((claim, draft))
    };
    let mut drafts: Vec<_> =
        claims.into_iter().map(|claim| (claim.id.clone(), prepare(claim))).collect();
    let observed = drafts.iter_mut().filter_map(|(_, draft)| Some(&mut draft.as_mut().ok()?.1));
    // A policy that cannot be read is for `check` to report.
    let policy = Policy::of(workspace).unwrap_or_default();
    if let Err(error) = ask_model(observed, entail, &policy, progress) {
        let refuse = |id: &Option<String>| {
            Receipt::refusal(Outcome::Error, id.as_deref(), error.to_string())
        };
        return drafts.iter().map(|(id, _)| refuse(id)).collect();
    }

    let mut locked = None;
    let mut write = |(claim, mut draft): (Claim, Draft<'static>)| {
        if !draft.is_written(&claim) {
            return Ok(draft.refusal());
        }
        let (lock, index) = match &mut locked {
            Some(held) => held,
            free => free.insert((Lock::take(workspace)?, Index::of(&Store::open(workspace)))),
        };
        draft.record.claim_id = index.id_for(&claim)?.into();
        index.check_dependencies(&draft.record.claim_id, &claim.terms)?;
        draft.write(&claim, lock, workspace, |record| {
            lock.create(record).inspect(|_| index.insert(record))
        })
    };
    drafts
        .into_iter()
        .map(|(id, draft)| Receipt::of(id.as_deref(), draft.and_then(&mut write)))
        .collect()
}

/// Gives a record a new claim and check. What it said until now becomes history.
pub fn revise(
    id: &str,
    mut claim: Claim,
    entail: &EntailOptions,
    workspace: &Workspace,
    progress: &dyn Progress,
) -> Result<Receipt, Error> {
    let store = Store::open(workspace);
    let (_, old) = store.find(id, workspace)?;
    Index::of(&store).check_dependencies(id, &claim.terms)?;
    let policy = Policy::of(workspace).map_err(Error::Malformed)?;
    // A new fact is held to the limits of the old one, unless others are given.
    let limited = old
        .evidence
        .iter()
        .rfind(|item| !item.contradicts() && !item.is_falsifier() && item.ttl_seconds.is_some());
    claim.options.ttl = claim.options.ttl.or(limited
        .and_then(|item| item.ttl_seconds)
        .filter(|_| !claim.options.is_pinned())
        .map(std::time::Duration::from_secs));
    let mut draft = Draft::observe(
        &claim,
        Record { retracted: None, scope: None, ..old.clone() },
        &mut Capturer::new(workspace, progress),
    )?;

    if draft.is_written(&claim)
        && let Err(error) = ask_model([&mut draft], entail, &policy, progress)
    {
        return Ok(Receipt::refusal(Outcome::Error, Some(id), error.to_string()));
    }
    if !draft.is_written(&claim) {
        return Ok(draft.refusal());
    }

    let is_carried = |item: &&Item<'_>| {
        let is_adopted = *old.claim != *draft.record.claim
            && role::same_question(item, &draft.capture.stamped.item);
        role::counts(item) && (item.contradicts() || item.is_falsifier()) && !is_adopted
    };
    let contrary: Vec<_> = old.evidence.iter().filter(is_carried).collect();
    let rechecker = Rechecker { workspace, commands: &policy.commands, refetch: false, progress };
    // Only a check that ran and missed lets contrary evidence go.
    let gone = rechecker.each(&contrary, |index, (status, _), _| {
        contrary[index].contradicts() && matches!(status, Status::Lapsed { hit: false, .. })
    });
    draft.record.evidence.extend(
        contrary.iter().zip(gone).filter(|(_, gone)| !gone).map(|(item, _)| (*item).clone()),
    );

    let lock = Lock::take(workspace)?;
    let current = Store::open(workspace);
    let (stored, latest) = current.find(id, workspace)?;
    if latest != old {
        return Err(Error::ChangedDuringRevise(id.to_owned()));
    }
    draft.record.revisions.push(Revision {
        at: timestamp(),
        claim: old.claim.to_string(),
        state: old.state,
        retracted: old.retracted.clone(),
        scope: old.scope.as_deref().map(str::to_owned),
        evidence: old.evidence.clone(),
    });
    draft.write(&claim, &lock, workspace, |record| {
        lock.replace(stored, record).map(|()| stored.file.clone())
    })
}

/// If a model is wanted, adds to each draft's notes what it makes of the claim.
fn ask_model<'d, 'a: 'd>(
    drafts: impl IntoIterator<Item = &'d mut Draft<'a>>,
    options: &EntailOptions,
    policy: &Policy,
    progress: &dyn Progress,
) -> Result<(), entail::Error> {
    let Some(model) = Model::wanted(options, policy) else { return Ok(()) };
    let mut asked = Vec::new();
    for draft in drafts.into_iter().filter(|draft| draft.capture.outcome == Outcome::Holds) {
        match Question::about(&draft.record.claim, [(&draft.record, draft.seen())]) {
            Some(question) => asked.push((question, draft)),
            None => draft.capture.notes.push(
                "the model was not asked: the claim or its evidence is not English prose"
                    .to_owned(),
            ),
        }
    }
    let answers =
        model.ask(&Vec::from_iter(asked.iter().map(|(question, _)| question)), progress)?;
    for ((_, draft), answer) in asked.into_iter().zip(answers) {
        let opinion = match answer.into_opinion() {
            Ok(opinion) => opinion,
            Err(why) => {
                draft.capture.outcome = Outcome::Error;
                draft.capture.notes.push(why);
                continue;
            }
        };
        draft.capture.notes.push(match opinion.objection(&draft.record.claim, [&draft.record]) {
            Some((rule, message)) => format!("{message} [{}]", rule.id),
            None => format!("the model's opinion: {opinion}"),
        });
    }
    Ok(())
}

/// A record whose check has run.
struct Draft<'a> {
    record: Record<'a>,
    capture: Capture,
}

impl<'a> Draft<'a> {
    /// What `claim` does not say is taken from `record`, but for its evidence.
    fn observe(
        claim: &Claim,
        mut record: Record<'a>,
        capturer: &mut Capturer<'_>,
    ) -> Result<Self, Error> {
        let (terms, text) = (&claim.terms, |text: &String| redact(text.trim()).into_owned().into());
        record.claim = text(&claim.text);
        record.risk_tier = terms.tier.unwrap_or(record.risk_tier);
        record.claim_type = terms.claim_type.unwrap_or(record.claim_type);
        record.intent_constraint = terms.intent.as_ref().map(text).or(record.intent_constraint);
        if !terms.unknown.is_empty() {
            record.residual_unknowns = terms.unknown.iter().map(text).collect();
        }
        if !terms.depends_on.is_empty() || terms.standalone {
            record.depends_on.clone_from(&terms.depends_on);
        }
        (record.state, record.evidence, record.observation_time) =
            (State::Inconclusive, Vec::new(), None);
        if let Some((rule, problem)) =
            claims::structural_problems(&record, "".as_ref(), OffsetDateTime::now_utc()).pop()
        {
            return Err(Error::BreaksRule { rule: rule.id, message: problem.message });
        }

        let capture =
            capturer.capture(&record.claim_id, claim.check.clone(), claim.role, &claim.options)?;
        let item = &capture.stamped.item;
        record.scope = Some(terms.scope.as_ref().map_or_else(|| scope(item).into(), text));
        record.observation_time.clone_from(&item.retrieved_at);
        record.evidence.push(item.clone());
        Ok(Self { record, capture })
    }

    /// Its new item is its first.
    fn seen(&self) -> Excerpts<'_> {
        self.capture.excerpt.iter().map(|excerpt| (0, excerpt)).collect()
    }

    fn is_written(&self, claim: &Claim) -> bool {
        self.capture.outcome == Outcome::Holds || claim.terms.keep
    }

    fn refusal(self) -> Receipt {
        Receipt::refusal(
            self.capture.outcome,
            Some(&self.record.claim_id),
            self.capture.notes.join("; "),
        )
    }

    fn write(
        mut self,
        claim: &Claim,
        lock: &Lock<'_>,
        workspace: &Workspace,
        save: impl FnOnce(&Record<'_>) -> Result<std::path::PathBuf, Error>,
    ) -> Result<Receipt, Error> {
        let why = derive_state(&mut self.record);
        self.capture
            .stamped
            .snapshot
            .as_ref()
            .map(|text| snapshots::save(lock, text))
            .transpose()?;
        let (file, state, source) =
            (save(&self.record)?, self.record.state, self.capture.stamped.item.location());
        let asked = match claim.role {
            Role::Absence => State::NotFound,
            Role::PartialSupport => State::Partial,
            _ => State::Supported,
        };
        let warnings = warnings(&self.record, &self.seen(), workspace);
        let Capture { outcome, mut notes, stamped, .. } = self.capture;
        if outcome == Outcome::Holds && state != asked {
            let is_unvouched = self.record.risk_tier == Tier::T3
                && stamped.item.lineage == record::Lineage::Unknown;
            let remedy = if is_unvouched { "; a web source needs --independent BASIS" } else { "" };
            notes.insert(0, format!("the evidence earns {state}, not {asked}: {why}{remedy}"));
        }
        notes.extend(
            workspace
                .ignored(&[&Lock::file_for("any")])
                .pop()
                .map(|_| "the record itself is git-ignored, so CI will not have it".to_owned()),
        );
        notes.extend(warnings);
        let (outcome, id) =
            (outcome.max(Outcome::of(state == asked)), Some(self.record.claim_id.to_string()));
        Ok(Receipt { outcome, id, written: Some((state, file)), source: Some(source), notes })
    }
}

/// What an item's check examined.
pub(super) fn scope(item: &Item<'_>) -> String {
    let examined = item.check.as_deref().map(|check| check.scope()).unwrap_or_default();
    match (&item.commit, &item.working_folder) {
        (Some(commit), _) if item.pinned => format!("{examined}, in commit {}", &commit[..12]),
        (_, Some(folder)) => format!("{examined}, in {folder}"),
        _ => examined,
    }
}
