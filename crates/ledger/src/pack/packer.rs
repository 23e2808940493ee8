//! Fills a pack with the best candidates, as far as its budget goes.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::rank::{Candidate, Query, Terms};
use super::{NOTICE, Pack, Request, Seal};
use crate::Result;
use crate::assertions::{Assertion, Citation, CitedSource, Viewer};
use crate::session::Session;
use crate::store::{AssertionRow, IndexKind, Key};

const MOST_ITEMS: usize = 200;
/// How many items may be too large for what is left, before the pack counts as full.
const MOST_MISFITS: usize = 20;
/// How many candidates are read at once.
const BATCH: usize = 64;

pub(super) struct Packer<'p> {
    session: &'p Session<'p>,
    viewer: Viewer<'p>,
    request: &'p Request,
    /// One for each item.
    rows: Vec<AssertionRow>,
    items: Vec<Assertion>,
    passages: Vec<(Key, Citation)>,
    sources: BTreeMap<Key, Rc<CitedSource>>,
    used: u64,
    truncated: bool,
    matched: Terms,
}

fn length(citation: &Citation) -> usize {
    citation.untrusted_text.as_ref().map_or(0, |text| text.chars().count())
}

fn cost(item: &Assertion) -> usize {
    let it = &item.statement;
    let own =
        [&it.subject, &it.predicate, &it.value, &it.via].into_iter().flatten().chain([&it.claim]);
    let own = own.chain(item.contested_by.iter().flat_map(|rival| &rival.value));
    own.map(|text| text.chars().count()).chain(item.citations.iter().map(length)).sum()
}

impl<'p> Packer<'p> {
    /// The pack has no id yet, and no seal if it is empty.
    pub(super) fn fill(
        session: &'p Session<'p>,
        request: &'p Request,
        query: &Query,
    ) -> Result<(Pack, Option<Seal>)> {
        // Nothing else is read from here on, so nothing else can affect the result.
        let scopes = session.scopes(&request.matter, request.conversation.as_ref())?;
        let mut packer = Self {
            session,
            viewer: Viewer::new(session, &session.access, request.as_of.as_ref()),
            request,
            rows: Vec::new(),
            items: Vec::new(),
            passages: Vec::new(),
            sources: BTreeMap::new(),
            used: 0,
            truncated: false,
            matched: 0,
        };
        let ranked = query
            .rank(session.db, &scopes, IndexKind::Assertions, &mut |key| packer.is_live(key))?;
        packer.add_assertions(ranked)?;
        if request.passage_count() > 0 {
            let is_current = &mut |key| {
                let (source, _) = packer.viewer.passage(key)?;
                packer.is_current(&source)
            };
            let ranked = query.rank(session.db, &scopes, IndexKind::Passages, is_current)?;
            packer.add_passages(ranked)?;
        }
        packer.finish(query)
    }

    /// Takes `cost` from the budget, if that has it.
    fn spend(&mut self, cost: usize, terms: Terms) -> bool {
        let fits = self.used + cost as u64 <= self.request.budget
            && self.items.len() + self.passages.len() < MOST_ITEMS;
        if fits {
            (self.used, self.matched) = (self.used + cost as u64, self.matched | terms);
        }
        self.truncated |= !fits;
        fits
    }

    fn add_assertions(&mut self, mut candidates: impl Iterator<Item = Candidate>) -> Result<()> {
        let mut misfits = 0;
        loop {
            let batch = Vec::from_iter(candidates.by_ref().take(BATCH));
            if batch.is_empty() {
                return Ok(());
            }
            let rows =
                self.session.db.assertions_at(&Vec::from_iter(batch.iter().map(|it| it.item)))?;
            self.viewer.load(&rows)?;
            let mut rows: HashMap<_, _> = rows.into_iter().map(|row| (row.key, row)).collect();
            for (row, terms) in
                batch.iter().filter_map(|it| Some((rows.remove(&it.item)?, it.terms)))
            {
                if self.viewer.live_status(&row)?.is_none() {
                    continue;
                }
                // Its rivals follow it whether or not they match. One that does not fit is still named in it.
                let (rivals, _) = self.viewer.rivals(&row)?;
                if self.add(row, terms)? {
                    rivals.into_iter().try_for_each(|side| self.add(side.row, 0).map(drop))?;
                } else if misfits == MOST_MISFITS {
                    return Ok(());
                } else {
                    misfits += 1;
                }
            }
        }
    }

    /// Whether the pack now has it.
    fn add(&mut self, row: AssertionRow, terms: Terms) -> Result<bool> {
        if self.rows.iter().any(|known| known.key == row.key) {
            self.matched |= terms;
            return Ok(true);
        }
        let item = self.viewer.view(&row)?;
        let fits = self.spend(cost(&item), terms);
        if fits {
            self.sources
                .extend(self.viewer.sources_of(&row)?.into_iter().map(|it| (it.row.key, it)));
            self.rows.push(row);
            self.items.push(item);
        }
        Ok(fits)
    }

    fn is_live(&mut self, key: Key) -> Result<bool> {
        let Some(row) = self.session.db.assertions_at(&[key])?.pop() else { return Ok(false) };
        Ok(self.viewer.live_status(&row)?.is_some())
    }

    fn is_current(&self, source: &CitedSource) -> Result<bool> {
        Ok(match &self.request.as_of {
            Some(as_of) => {
                source.row.ingested_at <= *as_of
                    && !self.session.db.was_replaced(source.row.lineage, as_of)?
            }
            None => source.row.newer_versions() == 0,
        })
    }

    fn add_passages(&mut self, candidates: impl Iterator<Item = Candidate>) -> Result<()> {
        for candidate in candidates {
            let (source, passage) = self.viewer.passage(candidate.item)?;
            if !self.is_current(&source)? {
                continue;
            }
            if self.passages.len() == self.request.passage_count()
                || !self.spend(length(&passage), candidate.terms)
            {
                self.truncated = true;
                break;
            }
            self.sources.insert(source.row.key, source);
            self.passages.push((candidate.item, passage));
        }
        Ok(())
    }

    fn finish(self, query: &Query) -> Result<(Pack, Option<Seal>)> {
        let Self {
            session,
            mut viewer,
            request,
            rows,
            items,
            passages,
            sources,
            used,
            truncated,
            matched,
        } = self;
        let (keys, passages): (Vec<_>, Vec<_>) = passages.into_iter().unzip();
        let cited = sources.values().map(|it| &it.row);
        let seal = Seal::of(session, &mut viewer, &rows, keys, cited, request.as_of.clone())?;
        let describe = |it: &Rc<CitedSource>| {
            Ok(session.describe_with(&it.row, Some(it.facts.clone()))?.redacted())
        };
        let pack = Pack {
            abstained: sources.is_empty(),
            id: None,
            notice: NOTICE,
            matter: request.matter.clone(),
            issued_at: session.now.clone(),
            as_of: request.as_of.clone(),
            budget: request.budget,
            used,
            truncated,
            unmatched: query.without(matched),
            has_no_terms: query.is_empty(),
            items,
            passages,
            sources: sources.values().map(describe).collect::<Result<_>>()?,
        };
        Ok((pack, (!sources.is_empty()).then_some(seal)))
    }
}
