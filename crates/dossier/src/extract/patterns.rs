//! The ways in which English states an organisation's facts.

use super::{clauses, people};
use crate::claim::Predicate;
use crate::subject::{ACTOR, KINDS, OBJECT};
use crate::words;

pub(crate) const YEAR: &str = r"(?:1[0-9]|20)[0-9][0-9]";
pub(crate) const DAY: &str =
    r"(?:(?:early|late|the \w+ of|[0-9]{1,2}(?:st|nd|rd|th)?,?|[A-Z][a-z]{2,8}\.?) ){0,2}";
pub(crate) const PLACE: &str = r"(?:\p{Lu}\.(?:\p{Lu}\.)+|(?:St\. )?[\p{Lu}\p{Lo}][\w'-]*(?: (?:(?:upon|on|am|de|del|do|la) )?\p{Lu}[\w'-]*)*)";
const PLACE_END: &str = r"(?:[,.;:)\[]|$| (?:and|with|since|at|near|for|as|in|from)\b| \()";
/// Such things are "-based" too, and are no places.
const NO_PLACE: &str = "ai ml saas api cloud web plant evidence science faith community app subscription blockchain research home \
                        tech technology data laser software browser bio python java linux android iot gpu llm";
const NUMBER: &str = r"[0-9]+(?:,[0-9]{3})*";
pub(crate) const QUALIFIER: &str = "(?:about|around|roughly|approximately|some|nearly|almost|over|more than|at least|under|fewer than|less than|up to) ";
const PEOPLE: &str = r"(?:full-time |permanent )?(?:people|employees|staff|workers|team members)\b";
const MONEY: &str = r"(?:(?:US|A|C)?[$€£¥₹]|(?:USD|EUR|GBP|AUD) ?)[0-9]+(?:[.,][0-9]+)*(?: ?(?:[Mm]illion|[Bb]illion|bn|mn|[mMkKB])\b)?";
const ROUND: &str = r"(?: (?:in |in an? |in its )?(?:Series [A-H]\b|(?:pre-)?seed\b)(?: (?:funding|financing|round))*)";
const NOW: &str = "(?:(?:now|currently|today|also|recently|proudly) )?";

fn count() -> String {
    format!(r"(?:{QUALIFIER})?{NUMBER}(?:\+|(?: ?[-–] ?| to ){NUMBER})?")
}

pattern!(
    FOUNDED = r"^(?:was |were )?(?:originally )?(?i:(?:co-)?founded|established|incorporated|formed|started)(?: by [^,0-9]+?| in {PLACE}(?:, {PLACE})?,?)? (?:in|on) {DAY}({YEAR})\b"
);
pattern!(
    FOUNDED_BY = r"\bfounded {OBJECT} in {DAY}({YEAR})\b|^In {DAY}({YEAR}),? [^,0-9]+founded {OBJECT}|[{ACTOR}{OBJECT}]'s founding in {DAY}({YEAR})\b"
);
pattern!(
    EMPLOYEES = r"^{NOW}(?:(?:employs?|(?i:employing|with)|(?:has|have)(?: grown to)?|'s team of) {NOW}({0}) {PEOPLE}|(?:is|are|has|have|(?i:with)) {NOW}a (?:team|staff|workforce|headcount) of ({0})(?:[,.]|$| {PEOPLE}| and| in| across))",
    count()
);
pattern!(
    HQ = r"^(?:(?:is |are )?{NOW}(?i:headquartered|based)|(?:is|are) located|(?:has|have|with)(?: its| our)? (?:headquarters|head office)|'s (?:global )?(?:headquarters|head office|HQ) (?:is|are)(?: located| based)?) in (?:((?:the )?{PLACE}(?:, {PLACE}){{1,2}}){PLACE_END}|((?:the )?{PLACE})(?:{PLACE_END}| $))"
);
pattern!(
    PLACE_BASED = r"(?:^|[a-z,] )({PLACE})-based (?:(?:[a-z]+ )*(?:{KINDS}) )?[{ACTOR}{OBJECT}]"
);
pattern!(
    FUNDING = r"^(?:has |have )?{NOW}(?:raise[ds] (?:a total of |an? )?((?:{QUALIFIER})?{MONEY}{ROUND}?)|(?:secured|closed) (?:an? )?({MONEY}{ROUND}))"
);
pattern!(
    PRODUCT = r"^{NOW}(?:(?:\w+ and )?(?:build|make|develop|sell|manufacture|design|produce)s?|provides|offers|speciali[sz]es? in|(?:is|are) an? (?:[a-z]+ )*(?:maker|manufacturer|developer|provider|producer) of) (.+?)(?:[,.!(]\s|[,.!]?\s*$|\.\[|,? and (?:is|are|was|has|have|employs|raised)\b| (?:based|headquartered|founded) )"
);
pattern!(
    NO_PRODUCT = r"^(?:it|its|sure|no|you|your|our|us|them|this|these|every\w*|up|on|to|for|in|with|use|the|and|a (?:difference|profit|loss)|[$€£0-9]\S*)(?: |$)|\b(?:mistakes|trust|decisions|relationships|partnerships|culture|careers|progress|sense|promises|things|people|teams|leaders|holiday|benefits|future|world|history|cuts|redundancies|layoffs|statements|opportunities|parking|pensions?|salaries|donations?|announcements?|appointments?|changes|losses|headlines)\b(?:$| (?:as|after|through|with|within|that|and|for|by|of|in|to)\b)"
);
pattern!(
    LABELLED = r"^(?:(?i:founded|established)(?::| in)? {DAY}({YEAR})|(?i:employees|headcount|team size|staff):? ({0})|(?i:(?:headquarters|head office|hq):?|headquartered in) ({PLACE}(?:, {PLACE}){{0,2}}))\.?$",
    count()
);
pattern!(ANY_COUNT = "{}", count());
pattern!(GROWTH = "(?:grown|grew|expanded|risen|rose) from $");

fn captured(pattern: &regex::Regex, text: &str) -> Option<String> {
    let found = pattern.captures(text)?;
    Some(found.iter().skip(1).flatten().next()?.as_str().to_owned())
}

pub(super) fn facts(masked: &str) -> Vec<(Predicate, String)> {
    let in_phrase = [
        (Predicate::Founded, &FOUNDED),
        (Predicate::Employees, &EMPLOYEES),
        (Predicate::Hq, &HQ),
        (Predicate::Funding, &FUNDING),
        (Predicate::Product, &PRODUCT),
    ];
    let phrases = clauses::predications(masked);
    let tries = phrases
        .iter()
        .flat_map(|phrase| in_phrase.map(|(predicate, pattern)| (predicate, pattern, *phrase)));
    let tries = tries.chain([(Predicate::Founded, &FOUNDED_BY, masked)]);
    let found =
        tries.filter_map(|(predicate, pattern, text)| Some((predicate, captured(pattern, text)?)));
    let found = found
        .filter(|(predicate, value)| *predicate != Predicate::Product || !is_no_product(value));
    let base = captured(&PLACE_BASED, masked).map(|it| people::without_openers(&it));
    let base = base
        .filter(|it| !it.is_empty() && !words::is_among(NO_PLACE, &words::key(it)))
        .map(|it| (Predicate::Hq, it));
    found.chain(base).chain(phrases.iter().filter_map(|phrase| people::appointed(phrase))).collect()
}

/// A company makes and offers much that it does not sell.
pub(crate) fn is_no_product(value: &str) -> bool {
    NO_PRODUCT.is_match(value) || value.len() > 120
}

/// A line such as "Founded: 2011". On a front page, "Ilka Voss, CEO" is mostly a customer.
pub(super) fn labelled(line: &str, may_list_people: bool) -> Vec<(Predicate, String)> {
    let Some(found) = LABELLED.captures(line) else {
        return Vec::from_iter(people::listed(line, may_list_people));
    };
    let values = [Predicate::Founded, Predicate::Employees, Predicate::Hq]
        .into_iter()
        .zip(found.iter().skip(1));
    values.filter_map(|(predicate, value)| Some((predicate, value?.as_str().to_owned()))).collect()
}

/// Each number in `text`, with its "about" or "more than". "Grew from 12 to 120" is no range.
pub(crate) fn counts(text: &str) -> impl Iterator<Item = &str> {
    ANY_COUNT.find_iter(text).map(|found| match found.as_str().split_once(" to ") {
        Some((_, reached)) if GROWTH.is_match(&text[..found.start()]) => reached,
        _ => found.as_str(),
    })
}
