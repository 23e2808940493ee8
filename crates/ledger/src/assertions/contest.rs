//! Assertions that give one subject and predicate different values.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::Serialize;

use super::{Status, Viewer};
use crate::audit::Operation;
use crate::store::AssertionRow;
use crate::{Id, Name, Result};

/// How many rivals are told.
const MOST_RIVALS: usize = 10;

/// A matter, and a subject and predicate in it.
pub(super) type Topic = (Name, String);

impl AssertionRow {
    fn topic(&self) -> Option<Topic> {
        Some((self.scope.matter.clone()?, self.stance.as_ref()?.0.clone()))
    }
}

/// The other side in brief, so that no budget can hide it.
#[derive(Debug, Serialize)]
pub struct Rival {
    pub id: Id,
    pub status: Status,
    pub value: Option<String>,
}

/// The assertion that stands for one value.
#[derive(Clone)]
pub(crate) struct Side {
    pub(crate) row: AssertionRow,
    status: Status,
}

impl Viewer<'_> {
    /// All that can be seen on the topic of `row`, whatever its status.
    pub(crate) fn on_topic(&self, row: &AssertionRow) -> Result<Vec<AssertionRow>> {
        let Some((matter, topic)) = row.topic() else { return Ok(Vec::new()) };
        self.session.db.on_topics(&self.scopes(&matter)?, vec![topic])
    }

    /// Reads the status and the rivals of each of `rows`.
    pub(super) fn load_standing(&mut self, rows: &[AssertionRow]) -> Result<()> {
        let mut lacking = BTreeMap::<Name, BTreeSet<String>>::new();
        for (matter, topic) in
            rows.iter().filter_map(AssertionRow::topic).filter(|it| !self.sides.contains_key(it))
        {
            lacking.entry(matter).or_default().insert(topic);
        }
        let (mut related, mut topics) = (Vec::new(), BTreeMap::<Topic, Vec<_>>::new());
        for (matter, names) in lacking {
            topics.extend(names.iter().map(|it| ((matter.clone(), it.clone()), Vec::new())));
            related
                .extend(self.session.db.on_topics(&self.scopes(&matter)?, Vec::from_iter(names))?);
        }
        self.load_decisions(rows.iter().chain(&related))?;
        for (topic, row) in related.into_iter().filter_map(|row| Some((row.topic()?, row))) {
            topics.entry(topic).or_default().push(row);
        }
        for (topic, rows) in topics {
            let sides = self.sides_among(rows)?;
            self.sides.insert(topic, sides.into());
        }
        Ok(())
    }

    /// One for each value in force. What a reviewer accepted comes first, so that no flood of others
    /// can push it out; then what policy accepted; and of equals the newest.
    fn sides_among(&mut self, rows: Vec<AssertionRow>) -> Result<Vec<Side>> {
        let mut ranked = Vec::new();
        for row in rows {
            let Some(decision) = self.decision(&row)? else { continue };
            let (status, is_reviewed) =
                (Status::of(decision)?, decision.operation == Operation::Review);
            ranked.extend(status.is_live().then_some((
                (status == Status::Accepted, is_reviewed, row.key),
                Side { row, status },
            )));
        }
        ranked.sort_by_key(|(rank, _)| Reverse(*rank));
        let mut values = HashSet::new();
        let sides = ranked.into_iter().map(|(_, side)| side);
        Ok(sides.filter(|side| values.insert(side.row.stance.clone())).collect())
    }

    /// The first of the sides that differ from `row`, and how many more there are.
    pub(crate) fn rivals(&mut self, row: &AssertionRow) -> Result<(Vec<Side>, usize)> {
        self.load_standing(std::slice::from_ref(row))?;
        let sides =
            row.topic().and_then(|it| self.sides.get(&it)).into_iter().flat_map(|it| it.iter());
        let mut others = sides.filter(|side| side.row.stance != row.stance);
        Ok((others.by_ref().take(MOST_RIVALS).cloned().collect(), others.count()))
    }

    pub(super) fn brief(&mut self, Side { row, status }: Side) -> Result<Rival> {
        Ok(Rival { value: self.stored(&row)?.statement.value.clone(), id: row.id, status })
    }
}
