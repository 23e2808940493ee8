//! Facts that stand as a label and a value: in an infobox, a table of figures or a team's cards.

use super::patterns::{DAY, PLACE, YEAR, count};
use super::people;
use crate::claim::{Candidate, Method, Predicate};
use crate::fetched::FetchedSource;
use crate::subject::{ACTOR, Subject};
use crate::words;

/// In characters. A longer line is prose.
const LONGEST_LINE: usize = 250;
/// How many lines an address, and an infobox's list of people, may take.
const ADDRESS_LINES: usize = 3;
const PEOPLE_LINES: usize = 10;
const STAFF: &str = "(?i-u:(?:full-time |global |total )?(?:employees|team members|staff(?: members)?|teammates|people on board)(?: (?:worldwide|nationwide|globally|strong|and growing|(?:around|across) the (?:world|globe)))?)";

pattern!(
    FOUNDED_LABEL = r"^(?i-u:(?:year |date )?(?:founded|established|incorporated)(?: in| on)?|est\.?|opened|founding year|foundation:|year of (?:establishment|foundation))(?::| |$)\s*"
);
// What a timeline says below its first year.
pattern!(
    FIRST_EVENT = r"^(?:(?:{ACTOR}|(?:The c|C)ompany) (?:is |was )?(?i-u:founded|established|born)|Founded (?:in|by|as))\b[^0-9]*$"
);
pattern!(FOUNDED_VALUE = r"^{DAY}({YEAR})(?:\.?$|[;,\[]| ?\(| (?:in|as) | [-–|·•] )");
pattern!(
    STAFF_LABEL = r"^(?i-u:(?:number of |no\. of |total |global )?(?:employees|headcount|team size|staff|company size))(?::| |$)\s*"
);
pattern!(
    STAFF_VALUE =
        r"^((?:c\. ?|~ ?|(?i-u:approx\.?) )?(?i:{}))(?:\.?$| ?[\[(]| {STAFF}| people| worldwide)",
    count()
);
pattern!(STAFF_NOUN = "^{STAFF}$");
pattern!(FIGURE = r"^(?:(?:[~>]|[A-Z][a-z]{{2,8}} )?[0-9][0-9,.]*[kKMB%]?\+?|[$€£][0-9]\S*)$");
pattern!(STAFF_FIGURE = r"^((?i:{})) {STAFF}$", count());
pattern!(
    SEAT_LABEL = r"^(?i-u:(?:world |global |corporate |company |national |our )?(?:headquarters|head office|hq|main office)(?: address)?|headquartered in|based in)(?: ?[:|] ?| [-–] | |$)"
);
pattern!(
    STREET = r"^[0-9#]|(?i-u)\b(?:street|avenue|ave|road|rd|way|drive|dr|blvd|boulevard|lane|suite|floor|level|building|box|plaza|tower|house|centre|center|campus|parkway|square|place|airport|estate|park)\b|\sSt\.?$"
);
pattern!(
    TOWN = r"^(?:[0-9]{{4,5}} )?(\p{{Lu}}\.(?:\p{{Lu}}\.)+|(?:St\. )?\p{{Lu}}[\p{{L}}'-]*(?: (?:(?:upon|on|am|de|del|do|la) )?\p{{Lu}}[\p{{L}}'-]*)*)((?: [A-Z]*[0-9][0-9A-Z -]*)|\.|\[.*| ?\(.*)?$"
);
pattern!(
    TOWN_FIRST = r"^({PLACE}(?:, {PLACE})?)(?: [-–—|] | \()(?i-u:(?:world |global |corporate |national )?(?:headquarters|head office|hq))\)?$"
);
pattern!(PEOPLE_LABEL = "^(?:Key people|CEO|Chief executive)$");

/// A value, and its quotation.
type Row = (String, String);
type Reader<'p> = fn(&Lines<'p>, usize) -> Option<Row>;

struct Lines<'p> {
    page: &'p FetchedSource,
    subject: &'p Subject,
    all: Vec<&'p str>,
}

/// A predicate that rows give two values is left out, since some must be of other entities.
pub(super) fn read(page: &FetchedSource, subject: &Subject) -> Vec<Candidate> {
    let owned =
        Vec::from_iter(page.paragraphs.iter().map(|it| page.sentences[it.clone()].join(" ")));

    if subject.is_person || !(page.is_about_it || page.speaks_for_it) {
        return Vec::new();
    }
    let lines = Lines { page, subject, all: owned.iter().map(String::as_str).collect() };
    let readers = [
        (Predicate::Founded, Lines::founded as Reader<'_>),
        (Predicate::Employees, Lines::employees),
        (Predicate::Hq, Lines::seat),
        (Predicate::Ceo, Lines::chief),
    ];
    let only = |index: usize| {
        let (predicate, reader) = readers[index];
        let short = (0..owned.len()).filter(|&at| owned[at].len() <= LONGEST_LINE);
        let mut found = short.filter_map(|at| reader(&lines, at));
        let (value, quote) = found.next()?;
        let is_alone =
            found.all(|(other, _)| words::holds(&other, &value) || words::holds(&value, &other));
        is_alone.then(|| Candidate::prose(predicate, &value, &quote, Method::Pattern))
    };
    (0..readers.len()).filter_map(only).collect()
}

fn first_group(pattern: &regex::Regex, text: &str) -> Option<String> {
    Some(pattern.captures(text)?[1].to_owned())
}

impl<'p> Lines<'p> {
    /// Empty past either end.
    fn line(&self, at: usize) -> &'p str {
        self.all.get(at).copied().unwrap_or_default()
    }

    fn is_in_infobox(&self, at: usize) -> bool {
        self.page.is_about_it && self.page.outline.infobox_has(self.line(at), self.line(at + 1))
    }

    /// Whether the line after `at` goes with it, and not with the one after that. Where the lines on
    /// both sides would fit, only the markup can tell.
    fn pairs(&self, at: usize, is_ambiguous: bool) -> bool {
        !is_ambiguous
            || self.line(at).ends_with(':')
            || self.page.outline.groups(&[self.line(at), self.line(at + 1)])
    }

    fn own(&self, value: String, quote: String) -> Option<Row> {
        (quote.len() <= LONGEST_LINE && self.page.is_own_voice(&quote)).then_some((value, quote))
    }

    /// The value after the label at `at`, on its line or the next, and both as a quotation.
    fn labelled(&self, at: usize, label: &regex::Regex, value: &regex::Regex) -> Option<Row> {
        let (line, next) = (self.line(at), self.line(at + 1));
        let rest = &line[label.find(line)?.end()..];
        if !rest.is_empty() {
            // More after the value makes a sentence of it, which may be about another.
            let found = value
                .captures(rest)
                .filter(|it| it[0].len() == rest.len() || line.contains(':'))?;
            return self.own(found[1].to_owned(), line.to_owned());
        }
        let (found, quote) = (first_group(value, next)?, format!("{line} {next}"));
        if self.is_in_infobox(at) {
            return Some((found, quote));
        }
        self.own(found, quote)
            .filter(|_| self.pairs(at, FIGURE.is_match(self.line(at.wrapping_sub(1)))))
            .filter(|_| !self.page.outline.is_a_choice(next))
    }

    /// A figure above its label.
    fn figure(&self, at: usize, is_label: impl Fn(&str) -> bool) -> Option<Row> {
        let (line, next) = (self.line(at), self.line(at + 1));
        let is_pair = FIGURE.is_match(line)
            && is_label(next)
            && self.pairs(at, FIGURE.is_match(self.line(at + 2)));
        self.own(is_pair.then(|| line.to_owned())?, format!("{line} {next}"))
    }

    fn founded(&self, at: usize) -> Option<Row> {
        let is_label = |it: &str| {
            FOUNDED_LABEL.find(it).is_some_and(|found| found.len() == it.len())
                || FIRST_EVENT.is_match(&self.subject.mask(it, true))
        };
        let above = || {
            let (date, quote) = self.figure(at, is_label)?;
            Some((first_group(&FOUNDED_VALUE, &date)?, quote))
        };
        self.labelled(at, &FOUNDED_LABEL, &FOUNDED_VALUE).or_else(above)
    }

    fn employees(&self, at: usize) -> Option<Row> {
        // On a front page such a figure may be a customer's, or the size of a price plan.
        let figure = || {
            let in_line =
                || self.own(first_group(&STAFF_FIGURE, self.line(at))?, self.line(at).to_owned());
            let found = self.figure(at, |it| STAFF_NOUN.is_match(it)).or_else(in_line);
            found.filter(|(value, _)| {
                self.page.url.path() != "/"
                    && STAFF_VALUE.is_match(value)
                    && !value.contains(['-', '–'])
            })
        };
        self.labelled(at, &STAFF_LABEL, &STAFF_VALUE).or_else(figure)
    }

    /// The town of an address, with what follows it on its line. The quotation ends there, before any
    /// telephone number.
    fn seat(&self, at: usize) -> Option<Row> {
        if let Some(town) =
            first_group(&TOWN_FIRST, self.line(at)).filter(|it| !self.subject.is_named_in(it))
        {
            return self.own(town, self.line(at).to_owned());
        }
        let label = SEAT_LABEL.find(self.line(at))?;
        let (mut quote, mut has_street) = (label.as_str().trim_end().to_owned(), false);
        let lines = [&self.line(at)[label.end()..]]
            .into_iter()
            .chain((1..=ADDRESS_LINES).map(|it| self.line(at + it)));
        for line in lines.filter(|it| !it.is_empty()) {
            let is_before_town = |part: &&str| {
                self.subject.is_called(part)
                    || (STREET.is_match(part)
                        && !(part.starts_with(char::is_numeric)
                            && has_street
                            && TOWN.is_match(part)))
            };
            let parts = line.split_inclusive([',', '|']);
            let skipped: usize = parts
                .take_while(|it| is_before_town(&it.trim_matches([' ', ',', '|'])))
                .map(str::len)
                .sum();
            has_street |= skipped > 0;
            let Some((town, length)) = town(&line[skipped..]) else {
                quote = format!("{quote} {}", Some(line).filter(|it| it.len() == skipped)?);
                continue;
            };
            quote = format!("{quote} {}", &line[..skipped + length]);
            // A bare word after a bare label may be the next item of a menu.
            let is_place = has_street
                || town.contains(',')
                || label.as_str().contains([':'])
                || label.as_str().ends_with("in ");
            // "Based in Leeds, York and Hull" names no one town.
            if label.as_str().ends_with("in ") && line[skipped + length..].len() > 1 {
                return None;
            }
            return if self.is_in_infobox(at) {
                Some((town, quote))
            } else {
                self.own(town, quote).filter(|_| is_place)
            };
        }
        None
    }

    fn chief(&self, at: usize) -> Option<Row> {
        if PEOPLE_LABEL.is_match(self.line(at)) && self.is_in_infobox(at) {
            return self.key_person(at);
        }
        let [before, name, title, after] =
            [at.wrapping_sub(1), at, at + 1, at + 2].map(|it| self.line(it));
        let is_name = |it: &str| people::is_name(it) && !self.subject.is_named_in(it);
        let in_line = || Some((people::chief_in(name)?, name.to_owned(), title));
        // A card may end in the company's own name.
        let (office, employer) =
            [", ", " at ", " of "].iter().find_map(|it| title.rsplit_once(it)).unwrap_or_default();
        let is_chief = people::is_chief(title)
            || (people::is_chief(office) && self.subject.is_called(employer));
        let card = (is_chief && is_name(name) && self.pairs(at, is_name(after)))
            .then(|| (name.to_owned(), format!("{name} {title}"), after));
        let (value, quote, next) = card.or_else(in_line)?;
        // Under a testimonial stand its author, a title and their own company.
        let is_praise = [before, next].iter().any(|it| it.contains(['“', '”', '"']))
            || (next.split(' ').count() <= 3
                && next.starts_with(char::is_uppercase)
                && !self.subject.is_named_in(next)
                && !people::is_link(next)
                && self.page.outline.is_one_element(&[&quote, next]));
        self.own(value, quote).filter(|_| !is_praise && self.page.url.path() != "/")
    }

    fn key_person(&self, at: usize) -> Option<Row> {
        let label = self.line(at);
        let lines = Vec::from_iter((1..=PEOPLE_LINES).map(|it| self.line(at + it)));
        if label != "Key people" {
            return people::is_name(lines[0])
                .then(|| (lines[0].to_owned(), format!("{label} {}", lines[0])));
        }
        // A title may be on the line below its holder.
        let listed = lines.join("\n").replace("\n(", " (");
        let mut end = 0;
        listed.split_inclusive(['\n', ')']).find_map(|entry| {
            end += entry.len();
            let entry = entry.rsplit(']').next()?.trim_matches([' ', ',', '\n']);
            let quote = format!("{label} {}", listed[..end].trim_end().replace('\n', " "));
            Some((people::chief_in(entry)?, quote))
        })
    }
}

/// Up to three places at the start of `text`, and their length there.
fn town(text: &str) -> Option<(String, usize)> {
    let (mut places, mut length, mut end) = (Vec::new(), 0, 0);
    for part in text.split_inclusive([',', '|']).take(3) {
        let Some(found) = TOWN.captures(part.trim_matches([' ', ',', '|'])) else { break };
        places.push(found.get(1)?.as_str());
        length = end + part.find(&found[1])? + found[1].len();
        end += part.len();
        if found.get(2).is_some() || part.ends_with('|') {
            break;
        }
    }
    // A state's letters alone are what is left of an address that was not understood.
    places.first().filter(|it| it.chars().count() > 2 || !it.is_ascii())?;
    Some((places.join(", "), length))
}
