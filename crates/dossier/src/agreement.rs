//! Which claims say the same, which cannot both be true, and how many origins stand behind each.

use std::collections::BTreeSet;

use ledger::Day;

use crate::claim::{Claim, Predicate};
use crate::snapshot::{Rank, Snapshot};
use crate::words;

/// How far "about" reaches on each side.
const LEEWAY: f64 = 0.1;
/// Each is a region's names, after those of the country that it lies in.
const REGIONS: &str = "uk=uk|gb|united kingdom|great britain|england|scotland|wales;us=us|usa|united states;\
    de=germany;fr=france;au=australia;ca=canada;nz=new zealand;ie=ireland;es=spain;pt=portugal;\
    us/al=al|alabama;us/ak=ak|alaska;us/az=az|arizona;us/ar=ar|arkansas;us/ca=ca|california;us/co=co|colorado;\
    us/ct=ct|connecticut;us/de=de|delaware;us/fl=fl|florida;us/ga=ga|georgia;us/hi=hi|hawaii;us/id=id|idaho;\
    us/il=il|illinois;us/in=in|indiana;us/ia=ia|iowa;us/ks=ks|kansas;us/ky=ky|kentucky;us/la=la|louisiana;\
    us/me=me|maine;us/md=md|maryland;us/ma=ma|massachusetts;us/mi=mi|michigan;us/mn=mn|minnesota;\
    us/ms=ms|mississippi;us/mo=mo|missouri;us/mt=mt|montana;us/ne=ne|nebraska;us/nv=nv|nevada;\
    us/nh=nh|new hampshire;us/nj=nj|new jersey;us/nm=nm|new mexico;us/ny=ny|new york;us/nc=nc|north carolina;\
    us/nd=nd|north dakota;us/oh=oh|ohio;us/ok=ok|oklahoma;us/or=or|oregon;us/pa=pa|pennsylvania;\
    us/ri=ri|rhode island;us/sc=sc|south carolina;us/sd=sd|south dakota;us/tn=tn|tennessee;us/tx=tx|texas;\
    us/ut=ut|utah;us/vt=vt|vermont;us/va=va|virginia;us/wa=wa|washington;us/wv=wv|west virginia;\
    us/wi=wi|wisconsin;us/wy=wy|wyoming;de=de;ca=ca;au=au|wa;fr=fr";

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
        match all.iter_mut().find(|it| it.claims.iter().all(|known| is_same(known, claim))) {
            Some(statement) => statement.claims.push(claim),
            None => all.push(Statement {
                predicate: claim.predicate,
                claims: vec![claim],
                is_contested: false,
            }),
        }
    }
    for statement in &mut all {
        statement.is_contested =
            statement.claims.iter().any(|a| snapshot.claims.iter().any(|b| conflict(a, b)));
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
            Predicate::Hq => !conflict(a, b) && place(&a.value)[0] == place(&b.value)[0],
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
        Predicate::Hq => are_apart(&place(a), &place(b)),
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
        "about" | "around" | "roughly" | "approximately" | "some" => {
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
    words.retain(|word| !words::is_among("dr mr ms mrs prof sir dame jr sr phd", word));
    (words.first().cloned(), words.pop())
}

/// From the town outwards. It is never empty.
fn place(value: &str) -> Vec<String> {
    let bare = |part: &str| {
        words::key(part).trim_start_matches("the ").replace("new york city", "new york")
    };
    value.split(',').map(bare).collect()
}

/// All that `name` may stand for.
fn regions(name: &str) -> Vec<&'static str> {
    let all = REGIONS.split(';').filter_map(|entry| entry.split_once('='));
    all.filter(|(_, names)| names.split('|').any(|it| it == name))
        .map(|(region, _)| region)
        .collect()
}

/// Two towns of one name are apart only if their regions are known to be. A bare town is taken to
/// be apart from a bare country, since nothing here knows where towns lie.
fn are_apart(a: &[String], b: &[String]) -> bool {
    let overlap = |x: &String, y: &String| {
        let (x, y) = (regions(x), regions(y));
        (!x.is_empty() && !y.is_empty())
            .then(|| x.iter().any(|x| y.iter().any(|y| x.starts_with(y) || y.starts_with(x))))
    };
    let lies_in = |town: &[String], region: &[String]| {
        town.contains(&region[0])
            || town[1..].iter().any(|it| overlap(it, &region[0]) == Some(true))
    };
    if a[0] == b[0] {
        a[1..].iter().any(|x| b[1..].iter().any(|y| overlap(x, y) == Some(false)))
    } else {
        !lies_in(a, b) && !lies_in(b, a)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
            (Ceo, "Ilka Voss", "Jon Voss", true),
            (Hq, "Leeds", "LEEDS, UK", false),
            (Hq, "Leeds, West Yorkshire", "Leeds, England", false),
            (Hq, "PALO ALTO, CA", "Palo Alto, California, USA", false),
            (Hq, "Munich, DE", "Munich, Germany", false),
            (Hq, "Austin, Texas", "the United States", false),
            (Hq, "Cambridge, UK", "Cambridge, MA", true),
            (Hq, "Portland, Maine", "Portland, Oregon", true),
            (Hq, "York", "New York", true),
            (Hq, "Leeds, UK", "York, UK", true),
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
