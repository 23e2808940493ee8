//! Which claims say the same, which cannot both be true, and how many origins stand behind each.

use std::collections::BTreeSet;

use ledger::Day;

use crate::claim::{Claim, Predicate};
use crate::place::Place;
use crate::snapshot::{Rank, Snapshot};
use crate::words;

/// How far "about" reaches on each side.
const LEEWAY: f64 = 0.1;
const SYNONYMS: &str = "million=m;mn=m;billion=b;bn=b;thousand=k;us $=$;usd=$;eur=€;gbp=£;co founder=cofounder;\
    chief executive officer=ceo;chief executive=ceo;chief financial officer=cfo;chief technology officer=cto;\
    chief operating officer=coo;chairman=chair;chairwoman=chair";
const FILLERS: &str = "the of at in and its funding financing round";

pattern!(SUFFIX = r"([0-9])(m|mn|b|bn|k)\b");

/// One thing that is said, with every claim that says it, the highest in rank first.
#[derive(Clone, Debug)]
pub(crate) struct Statement<'s> {
    pub(crate) predicate: Predicate,
    pub(crate) claims: Vec<&'s Claim>,
    pub(crate) is_contested: bool,
}

impl<'s> Statement<'s> {
    /// The least that any of its claims says, so that each citation bears out all of it.
    pub(crate) fn value(&self) -> &'s str {
        self.claims
            .iter()
            .map(|claim| claim.value.as_str())
            .min_by_key(|it| it.len())
            .unwrap_or_default()
    }

    /// Of an event: the first day on which it was told.
    pub(crate) fn date(&self) -> Option<&'s Day> {
        self.claims.iter().filter_map(|claim| claim.date.as_ref()).min()
    }

    pub(crate) fn cites(&self) -> Vec<usize> {
        BTreeSet::from_iter(self.claims.iter().map(|claim| claim.source)).into_iter().collect()
    }

    pub(crate) fn rank(&self, snapshot: &Snapshot) -> Rank {
        self.claims
            .iter()
            .map(|claim| snapshot.source_of(claim).rank)
            .min()
            .unwrap_or(Rank::ThirdParty)
    }

    /// One publisher, copies of one page and copies of one sentence each count once.
    pub(crate) fn origins(&self, snapshot: &Snapshot) -> usize {
        let (mut origins, mut quotes) = (BTreeSet::new(), BTreeSet::new());
        let is_new = |claim: &&&Claim| {
            origins.insert(snapshot.source_of(claim).origin)
                & quotes.insert(words::key(&claim.quote))
        };
        self.claims.iter().filter(is_new).count()
    }

    /// The day on which it was last seen, if none of its sources could be read for `snapshot`.
    pub(crate) fn carried_from(&self, snapshot: &Snapshot) -> Option<Day> {
        let sources = || self.claims.iter().map(|claim| snapshot.source_of(claim));
        let is_carried = sources().all(|it| !snapshot.has_examined(&it.url));
        sources().map(|it| it.retrieved.day()).max().filter(|_| is_carried)
    }

    pub(crate) fn is_confirmed(&self, snapshot: &Snapshot) -> bool {
        self.rank(snapshot) < Rank::ThirdParty || self.origins(snapshot) > 1
    }

    pub(crate) fn is_same_as(&self, other: &Statement<'_>) -> bool {
        self.claims.iter().any(|a| other.claims.iter().all(|b| is_same(a, b)))
    }
}

/// In the order of the claims, which is by predicate and then by rank.
pub(crate) fn statements(snapshot: &Snapshot) -> Vec<Statement<'_>> {
    let mut all = Vec::<Statement<'_>>::new();
    for claim in &snapshot.claims {
        let is_contested = snapshot.claims.iter().any(|other| conflict(claim, other));
        // A bare "Cambridge" takes no side between two Cambridges.
        let is_its = |it: &&mut Statement<'_>| {
            it.is_contested == is_contested && it.claims.iter().all(|known| is_same(known, claim))
        };
        match all.iter_mut().find(is_its) {
            Some(statement) => statement.claims.push(claim),
            None => all.push(Statement {
                predicate: claim.predicate,
                claims: vec![claim],
                is_contested,
            }),
        }
    }
    all
}

fn is_same(a: &Claim, b: &Claim) -> bool {
    a.predicate == b.predicate
        && match a.predicate {
            // "Over 200" and "250" are at peace, but neither bears the other out.
            Predicate::Employees => {
                head_count(&a.value).is_some_and(|it| head_count(&b.value) == Some(it))
                    || a.value == b.value
            }
            Predicate::Hq => Place::of(&a.value).is_same_as(&Place::of(&b.value)),
            Predicate::Funding | Predicate::Role => gist(&a.value) == gist(&b.value),
            predicate if predicate.has_one_value() => !conflict(a, b),
            Predicate::Filing => a.quote == b.quote,
            _ => words::key(&a.value) == words::key(&b.value),
        }
}

fn conflict(a: &Claim, b: &Claim) -> bool {
    a.predicate == b.predicate && disagree(a.predicate, &a.value, &b.value)
}

fn disagree(predicate: Predicate, a: &str, b: &str) -> bool {
    match predicate {
        Predicate::Founded => a.get(..4) != b.get(..4),
        Predicate::Employees => match (head_count(a), head_count(b)) {
            (Some(a), Some(b)) => a.1 < b.0 || b.1 < a.0,
            _ => words::key(a) != words::key(b),
        },
        Predicate::Ceo => first_and_last(a) != first_and_last(b),
        Predicate::Hq => Place::of(a).is_apart_from(&Place::of(b)),
        _ => false,
    }
}

/// The fewest and the most.
fn head_count(value: &str) -> Option<(f64, f64)> {
    let words = words::folded(value);
    let numbers =
        Vec::from_iter(words.iter().filter_map(|word| word.parse::<u32>().ok()).map(f64::from));
    let (&low, &high) = (numbers.first()?, numbers.last()?);
    Some(match words.first()?.as_str() {
        "over" | "more" | "at" => (low, f64::INFINITY),
        "under" | "fewer" | "less" | "up" => (0.0, high),
        "nearly" | "almost" => (low * (1.0 - LEEWAY), high),
        word if value.starts_with('~')
            || words::is_among("about approx approximately around c roughly some", word) =>
        {
            (low * (1.0 - LEEWAY), high * (1.0 + LEEWAY))
        }
        _ if value.ends_with('+') => (low, f64::INFINITY),
        _ => (low, high),
    })
}

fn first_and_last(name: &str) -> (Option<String>, Option<String>) {
    let mut words = words::folded(name);
    if name.contains(text::token::is_unspaced) {
        return (Some(words.concat()), None);
    }
    words.retain(|word| {
        !words::is_among("dr mr ms mrs prof professor sir dame jr sr phd mba obe mbe cbe", word)
    });
    (words.first().cloned(), words.pop())
}

/// The words of a sum or a role, without the ways in which one thing is commonly written.
fn gist(value: &str) -> BTreeSet<String> {
    let spaced = SUFFIX.replace_all(&words::key(value), "$1 $2").into_owned();
    let mut text = format!(" {spaced} ");
    for (long, short) in SYNONYMS.split(';').filter_map(|it| it.split_once('=')) {
        text = text.replace(&format!(" {long} "), &format!(" {short} "));
    }
    let telling = text.split_whitespace().filter(|word| !words::is_among(FILLERS, word));
    telling.map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sum_or_a_role_is_the_same_however_it_is_written() {
        for (a, b, is_same) in [
            ("$20M", "US$20 million", true),
            ("£1.5bn Series B", "GBP 1.5 billion in Series B funding", true),
            ("CEO of Tarn Optics", "Tarn Optics chief executive", true),
            ("$20M", "$20", false),
            ("$20M", "A$20M", false),
            ("$20M", "over $20M", false),
            ("$20M Series A", "$20M Series B", false),
            ("former CEO of Tarn Optics", "CEO of Tarn Optics", false),
        ] {
            assert_eq!(gist(a) == gist(b), is_same, "{a}: {b}");
        }
    }

    #[test]
    fn values_disagree_only_if_both_cannot_be_true() {
        use Predicate::*;
        for (predicate, a, b, is_conflict) in [
            (Founded, "2014", "2014-12-18", false),
            (Founded, "2011", "2014-12-18", true),
            (Employees, "1,200", "1200", false),
            (Employees, "more than 200", "250", false),
            (Employees, "about 200", "210", false),
            (Employees, "51–200", "120", false),
            (Employees, "200+", "120", true),
            (Employees, "120", "121", true),
            (Ceo, "Dr Ilka M. Voß", "Ilka Voß", false),
            (Ceo, "Professor Ilka Voss OBE", "Ms Ilka Voss", false),
            (Ceo, "Ilka Voss", "Jon Voss", true),
            (Hq, "Leeds", "LEEDS, UK", false),
            (Hq, "Leeds", "York", true),
            (Product, "lenses", "mirrors", false),
        ] {
            assert_eq!(
                (disagree(predicate, a, b), disagree(predicate, b, a)),
                (is_conflict, is_conflict),
                "{a}: {b}"
            );
        }
    }
}
