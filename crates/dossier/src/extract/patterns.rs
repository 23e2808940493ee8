//! The ways in which English states an organisation's facts.

use super::{clauses, people};
use crate::claim::Predicate;
use crate::subject::{ACTOR, KINDS, OBJECT};
use crate::words;

pub(crate) const YEAR: &str = r"(?:1[0-9]|20)[0-9][0-9]";
pub(crate) const DAY: &str = r"(?:(?:early|late|the \w+ of|the year|the|day of|[0-9]{1,2}(?:st|nd|rd|th)?,?|[A-Z][a-z]{2,8}(?:\.|,| of)?) ){0,4}";
pub(crate) const PLACE: &str = r"(?:\p{Lu}\.(?:\p{Lu}\.)+|(?:(?:St|Co|Ft|Mt)\. )?[\p{Lu}\p{Lo}][\w'-]*(?: (?:(?:upon|on|am|de|del|do|la) )?\p{Lu}[\w'-]*)*)";
pub(crate) const SETTING: &str = "(?:(?:the heart of|beautiful|sunny|historic|downtown|central) )*";
const PLACE_END: &str = r"(?:[,.;:)\[]|$| (?:and|with|since|at|near|for|as|in|from)\b| \()";
/// Such things are "-based" too, and are no places.
const NO_PLACE: &str = "ai ml saas api cloud web plant evidence science faith community app subscription blockchain research home \
                        tech technology data laser software browser bio python java linux android iot gpu llm";
const NUMBER: &str = r"[0-9]+(?:,[0-9]{3})*";
pub(crate) const QUALIFIER: &str = "(?:about|around|roughly|approximately|some|nearly|almost|over|more than|at least|under|fewer than|less than|up to) ";
pub(crate) const TRADES: &str = r"(?:professionals|engineers|developers|specialists|experts|designers|consultants|technicians|scientists|researchers|individuals)\b";
const PEOPLE: &str = r"(?:full-time |permanent |dedicated |talented )?(?:people|members of staff|employees|staff|workers|team members|associates|colleagues)\b";
const MONEY: &str = r"(?:(?:US|A|C)?[$€£¥₹]|(?:USD|EUR|GBP|AUD) ?)[0-9]+(?:[.,][0-9]+)*(?: ?(?:[Mm]illion|[Bb]illion|bn|mn|[mMkKB])\b)?";
const ROUND: &str = r"(?: (?:in |in an? |in its )?(?:Series [A-H]\b|(?:pre-)?seed\b)(?: (?:funding|financing|round))*)";
/// Several people, with their titles in brackets.
const NAMES: &str = r"(?: (?:\p{Lu}[\w.'-]*|\([^)]*\)|and|&),?)+";
pub(super) const NOW: &str = "(?:(?:now|currently|today|also|recently|proudly) )?";

pub(super) fn count() -> String {
    format!(r"(?:{QUALIFIER}|~)?{NUMBER}(?:\+|(?: ?[-–] ?| to ){NUMBER})?")
}

pattern!(
    FOUNDED = r"^(?:was |were |has been )?(?i:(?:originally|formally|officially|first) )?(?i:(?:co-)?founded|established|incorporated|formed|started|begun|commenced|created|set up)(?: in {PLACE}(?:, {PLACE}){{0,2}},?)?(?: by [^,0-9]+?| by{NAMES}| as [^,0-9]+?)?(?: back| \w+ years ago)? (?:in|on) {DAY}({YEAR})\b|^(?:was (?:launched|created|born)|began (?:operations|trading|life)|(?:first )?opened (?:its|our) doors|traces? (?:its|our) (?:roots|origins|history)(?: back)?|dates? back) (?:in|to) {DAY}({YEAR})\b"
);
pattern!(
    FOUNDED_BY = r"\b(?:founded|established|started(?: building)?) {OBJECT}(?: back)? in {DAY}({YEAR})\b|^(?:Launched|Started|Created|Born) in {DAY}({YEAR}), {ACTOR}[ ,]|^In {DAY}({YEAR}),? (?:[^,0-9]+(?:founded|established|started|launched|created|opened) {OBJECT}(?:[^']|$)|{ACTOR} was (?:founded|established))|(?:[{ACTOR}{OBJECT}]'s|^Since(?: its| the)?) (?:launching|starting|commencement(?: of (?:its|our) business)?|founding|foundation|inception|establishment|launch|formation|start|beginnings?|opening) in {DAY}({YEAR})\b"
);
pattern!(
    EMPLOYEES = r"^{NOW}(?:(?:employs?|(?i:employing|with)|(?:has|have)(?: grown to)?|'s team of) {NOW}({0}) {PEOPLE}|(?:is|are|(?:has|have)(?: grown (?:in)?to)?|(?i:with)) {NOW}an? (?:[a-z-]+,? ){{0,6}}?(?:team|staff|workforce|headcount|organi[sz]ation) of ({0})(?:[,.]|$| (?:[a-z-]+ ){{0,2}}(?:{PEOPLE}|{TRADES})| and| in| across)|'s ({0}) (?:employees|team members))",
    count()
);
pattern!(
    HQ = r"^(?:(?:is |are )?{NOW}(?i:headquartered|based)|(?:is|are) located|(?:has|have|(?i:with))(?: its| our)?(?: global| corporate| world)? (?:headquarters|head office)(?: located| based)?|(?:'s )?(?:global |corporate |world )?(?:headquarters|head office|HQ)(?: is| are|,)(?: located| based)?)(?: at the [^,]+?)? in {SETTING}(?:((?:the )?{PLACE}(?:, {PLACE}){{1,2}}){PLACE_END}|((?:the )?{PLACE})(?:{PLACE_END}| $))"
);
pattern!(
    PLACE_BASED = r"(?:^|[a-z,] )({PLACE})-based (?:(?:[a-z]+ )*(?:{KINDS}) )?[{ACTOR}{OBJECT}]"
);
pattern!(
    DESCRIBED_SEAT = r"^(?:(?:is|are) )?an? (?:[a-z-]+,? )*(?:({PLACE})-based |(?:{KINDS}|agency|bank|studio) in ({PLACE}, {PLACE}){PLACE_END})"
);
pattern!(
    FUNDING = r"^(?:has |have )?{NOW}(?:raise[ds] (?:a total of |an? )?((?:{QUALIFIER})?{MONEY}{ROUND}?)|(?:secured|closed) (?:an? )?({MONEY}{ROUND}))"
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
    ];
    let phrases = clauses::predications(masked);
    let tries = phrases
        .iter()
        .flat_map(|phrase| in_phrase.map(|(predicate, pattern)| (predicate, pattern, *phrase)));
    let tries = tries.chain([(Predicate::Founded, &FOUNDED_BY, masked)]);
    let found =
        tries.filter_map(|(predicate, pattern, text)| Some((predicate, captured(pattern, text)?)));

    let described = || phrases.iter().find_map(|it| captured(&DESCRIBED_SEAT, it));
    let base =
        captured(&PLACE_BASED, masked).map(|it| people::without_openers(&it)).or_else(described);
    let base = base
        .filter(|it| !it.is_empty() && !words::is_among(NO_PLACE, &words::key(it)))
        .map(|it| (Predicate::Hq, it));
    found.chain(base).chain(phrases.iter().filter_map(|phrase| people::appointed(phrase))).collect()
}

/// Each number in `text`, with its "about" or "more than". "Grew from 12 to 120" is no range.
pub(crate) fn counts(text: &str) -> impl Iterator<Item = &str> {
    ANY_COUNT.find_iter(text).map(|found| match found.as_str().split_once(" to ") {
        Some((_, reached)) if GROWTH.is_match(&text[..found.start()]) => reached,
        _ => found.as_str(),
    })
}
