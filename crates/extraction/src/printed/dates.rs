//! The dates of a document, in figures or with the month's name.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;

use regex::{Captures, Regex};
use text::number::{digit, is_digit};
use text::static_regex;
use text::token::is_dash;
use time::{Date, Duration, Month};

use super::words::letters;

/// In Portuguese, English, Spanish, French, German, Italian and Dutch. Any start of three letters
/// or more that only one month has will do.
const MONTHS: [&str; 12] = [
    "JANEIRO JANUARY ENERO JANVIER JANNER GENNAIO JANUARI",
    "FEVEREIRO FEBRUARY FEBRERO FEVRIER FEBBRAIO FEBRUARI",
    "MARCO MARCH MARZO MARS MARZ MAERZ MRZ MAART MRT",
    "ABRIL APRILE AVRIL",
    "MAIO MAYO MAGGIO MEI",
    "JUNHO JUNE JUNIO JUIN GIUGNO",
    "JULHO JULY JULIO JUILLET LUGLIO",
    "AGOSTO AUGUSTUS AOUT",
    "SETEMBRO SEPTEMBER SEPTIEMBRE SEPTEMBRE SETTEMBRE",
    "OUTUBRO OCTOBER OCTUBRE OCTOBRE OKTOBER OTTOBRE",
    "NOVEMBRO NOVEMBER NOVIEMBRE NOVEMBRE",
    "DEZEMBRO DECEMBER DICIEMBRE DECEMBRE DEZEMBER DICEMBRE",
];

/// `DAY` and `YEAR` stand for the two below, and `~` for what divides figures. `a` and `b` are the day
/// and the month in either order.
const FORMS: [&str; 8] = [
    r"(?<y>\d{4})(?:~| ?[年년] ?| )(?<m>\d\d?)(?:~| ?[月월] ?| )(?<d>\d\d?)",
    r"令和 ?(?<era>\d\d?) ?年 ?(?<m>\d\d?) ?月 ?(?<d>\d\d?)",
    r"(?<y>(?:19|20)\d\d)(?<m>\d\d)(?<d>\d\d)",
    r"(?<a>\d\d?)(?<joint>~| )(?<b>\d\d?)(?:~| )YEAR",
    r"(?<a>\d\d)(?<joint>[-/.])(?<b>\d\d)",
    r"DAY[-/.\s]{0,2}(?:(?i:de|of)\s+)?(?<name>\p{L}{3,14})\.?(?:(?:\s+(?i:del?)\s+|[-/,\s]{0,3})YEAR)?",
    r"(?<name>\p{L}{3,14})[-/.\s]{1,2}DAY(?:[-/,\s]{1,3}YEAR)?",
    r"(?<y>\d{4})[-/. ](?<name>\p{L}{3,14})[-/. ]{1,2}(?<d>\d\d?)",
];
const YEARS: Range<u32> = 1900..2200;
/// The year before the first of the Japanese era Reiwa.
const REIWA: u32 = 2018;
const DAY: &str = r"(?<d>\d\d?)(?:\.?[º°]|(?i:st|nd|rd|th|er))?";
const YEAR: &str = r"(?<y>\d{4}|\d\d)";

/// How `05/03/2026` is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Order {
    DayFirst,
    MonthFirst,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Interpretation {
    /// With as many digits as are printed.
    year: Option<u32>,
    /// `None` for a word that may be a month in another language.
    month: Option<u32>,
    day: u32,
    /// The order that it depends on.
    order: Option<Order>,
}

#[derive(Debug, Default)]
pub(crate) struct Dates {
    first: HashMap<Interpretation, Range<usize>>,
    /// What the dates that can be read in one way only have shown.
    orders: Vec<Order>,
    /// Those that have a year.
    whole: BTreeSet<Date>,
    /// Some date begins with its year, so one that has none may begin with its month.
    has_year_first: bool,
    /// The start and end of each that has the name of a month.
    named: BTreeMap<usize, usize>,
}

static_regex! {
    static PATTERNS: Vec<Regex> = FORMS.iter().copied().map(compile).collect::<Result<_, _>>();
}

fn compile(form: &str) -> Result<Regex, regex::Error> {
    Regex::new(&form.replace("DAY", DAY).replace("YEAR", YEAR).replace('~', r"(?: ?[-/.‐-—] ?)"))
}

impl Dates {
    pub(super) fn of(text: &str) -> Self {
        let mut dates = Self::default();
        for form in PATTERNS.iter() {
            let mut from = 0;
            while let Some(found) = form.captures_at(text, from) {
                let span = found.get_match().range();
                // A false start must not use up the date that overlaps it.
                let word = text[span.start..].find(|c: char| !c.is_alphanumeric());
                from = word.map_or(text.len(), |length| span.start + length);
                dates.note(text, &found, span);
            }
        }
        dates
    }

    fn note(&mut self, text: &str, found: &Captures<'_>, span: Range<usize>) -> Option<()> {
        let number = |name| {
            found
                .name(name)?
                .as_str()
                .chars()
                .map(digit)
                .collect::<Option<String>>()?
                .parse::<u32>()
                .ok()
        };
        let (before, whole) = (&text[..span.start], &text[span.clone()]);
        let is_joint = |c: char| is_dash(c) || matches!(c, '/' | '.' | ',');
        let goes_on = |after: &str, joint: &dyn Fn(char) -> bool| {
            after.starts_with(is_digit)
                || after.strip_prefix(joint).is_some_and(|rest| rest.starts_with(is_digit))
        };
        // A dash or a comma may stand between two whole dates, and a time may follow one.
        let is_full = found.name("y").is_some_and(|year| year.as_str().chars().count() == 4);
        let joins = |c: char| is_joint(c) && !(is_full && (is_dash(c) || c == ','));
        let mut year = number("y").or(number("era").map(|it| REIWA + it));
        if whole.starts_with(is_digit)
            && before.strip_suffix(joins).unwrap_or(before).ends_with(is_digit)
        {
            return None;
        }
        if goes_on(&text[span.end..], &|c| joins(c) || (c == ':' && !is_full && year.is_some())) {
            // In `12 Aug 15,00` the 15 is an amount.
            found.name("name").and(year.take())?;
        }
        let mut add = |month: Option<u32>, (start, day), order| {
            let reading = Interpretation { year, month, day, order };
            self.whole.extend(reading.date());
            self.first.entry(reading).or_insert(start..span.end);
        };
        let own = |day| (span.start, day);
        let Some((a, b)) = number("a").zip(number("b")) else {
            let (month, day) =
                (number("m").or_else(|| month(found.name("name")?.as_str())), number("d")?);
            add(month, own(day), None);
            first_day(before).into_iter().for_each(|day| add(month, day, None));
            self.has_year_first |= number("m").is_some() && whole.contains(is_joint);
            // What follows a day and its month may be an amount, unless it has a year's four digits.
            let end = if is_full { span.end } else { found.name("d")?.end() };
            self.named.extend(month.and(found.name("name")).map(|_| (span.start, end)));
            return None;
        };
        let joint = found.name("joint")?.as_str();
        if joint == " " && !is_full {
            return None;
        }
        // A stock code such as `QF12 - 20/1000` must not settle the order of day and month.
        let is_code =
            before.ends_with(char::is_alphabetic) && !whole.replacen(joint, "", 1).contains(joint);
        if is_code || (is_full && !year.is_some_and(|it| YEARS.contains(&it))) {
            return None;
        }
        let is_dotted = joint.contains('.');
        match (a <= 12 && (!is_dotted || (is_full && b > 12)), b <= 12) {
            (true, true) if a != b => {
                add(Some(b), own(a), Some(Order::DayFirst));
                add(Some(a), own(b), Some(Order::MonthFirst));
            }
            (true, false) => add(Some(a), own(b), None),
            _ => add(Some(b), own(a), None),
        }
        if year.is_none() && self.has_year_first {
            add(Some(a), own(b), None);
        }
        first_day(before).into_iter().for_each(|day| add(Some(b), day, Some(Order::DayFirst)));
        let shown = match (a, b) {
            (13..=31, 1..=12) => Order::DayFirst,
            (1..=12, 13..=31) => Order::MonthFirst,
            _ => return None,
        };
        (year.is_some() && !self.orders.contains(&shown)).then(|| self.orders.push(shown))
    }

    /// `usual` is the order of the issuer's country, and counts if the document shows none.
    pub(crate) fn find(
        &self,
        date: Date,
        usual: Option<Order>,
        needs_year: bool,
    ) -> Option<Range<usize>> {
        let (year, month) = (date.year().unsigned_abs(), Some(u8::from(date.month()).into()));
        let order = match self.orders[..] {
            [] => usual,
            [shown] => Some(shown),
            _ => None,
        };
        let orders = [Order::DayFirst, Order::MonthFirst].map(|it| Some(order.unwrap_or(it)));
        let short = (1970..2070).contains(&year).then_some(Some(year % 100));
        let years = [Some(Some(year)), short, (!needs_year).then_some(None)].into_iter().flatten();
        let mut interpretations = years.flat_map(|year| {
            [None, orders[0], orders[1]].map(|order| Interpretation {
                year,
                month,
                day: date.day().into(),
                order,
            })
        });
        interpretations.find_map(|reading| self.first.get(&reading).cloned())
    }

    /// Whether its day and year stand around a word that is no month in the languages above.
    pub(crate) fn may_have(&self, date: Date) -> bool {
        let year = Some(date.year().unsigned_abs());
        self.first.contains_key(&Interpretation {
            year,
            month: None,
            day: date.day().into(),
            order: None,
        })
    }

    /// Whether a day and a month alone could stand for `date`: it is within half a year of a whole
    /// date, or in the year up to the last.
    pub(crate) fn is_near(&self, date: Date) -> bool {
        let half = Duration::days(182);
        let is_recent = |last: &Date| (0..365).contains(&(*last - date).whole_days());
        self.whole.last().is_none_or(is_recent)
            || self
                .whole
                .range(date.saturating_sub(half)..date.saturating_add(half))
                .next()
                .is_some()
    }

    pub(crate) fn has_any(&self) -> bool {
        !self.whole.is_empty()
    }

    /// Whether the text begins with a whole date.
    pub(crate) fn begins_text(&self) -> bool {
        self.first
            .iter()
            .any(|(date, at)| at.start == 0 && date.date().is_some_and(|_| at.len() > 8))
    }

    pub(super) fn covers(&self, offset: usize) -> bool {
        self.named.range(..=offset).next_back().is_some_and(|(_, &end)| offset < end)
    }
}

impl Interpretation {
    fn date(self) -> Option<Date> {
        let year =
            self.year.map(|year| if year < 100 { 1970 + (year + 30) % 100 } else { year })?;
        let month = Month::try_from(u8::try_from(self.month?).ok()?).ok()?;
        Date::from_calendar_date(year.try_into().ok()?, month, self.day.try_into().ok()?).ok()
    }
}

fn month(word: &str) -> Option<u32> {
    let word = letters(word);
    let mut months =
        (1..).zip(MONTHS).filter(|(_, names)| names.split(' ').any(|name| name.starts_with(&word)));
    months.next().filter(|_| months.next().is_none()).map(|(number, _)| number)
}

/// The place and value of the 1 of `1 a 31 de agosto`, given what stands before the 31.
fn first_day(before: &str) -> Option<(usize, u32)> {
    let before = before.trim_end_matches(' ');
    let word = || {
        [" a", " até", " to", " al", " au", " bis"]
            .iter()
            .find_map(|word| before.strip_suffix(word))
    };
    let before = before.strip_suffix(is_dash).or_else(word)?.trim_end_matches([' ', '.']);
    let day = before.rsplit(char::is_whitespace).next()?;
    let figures = ["er", "st", "nd", "rd", "th", "º", "°"]
        .iter()
        .find_map(|it| day.strip_suffix(it))
        .unwrap_or(day);
    Some((before.len() - day.len(), figures.parse().ok().filter(|_| figures.len() <= 2)?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::identifiers::iso_date;

    fn has(text: &str, date: &str, usual: Option<Order>, needs_year: bool) -> bool {
        Dates::of(text).find(iso_date(date).unwrap(), usual, needs_year).is_some()
    }

    #[test]
    fn a_date_is_found_however_it_is_spelt() {
        for text in "12-08-2019|12/8/19|12.08.2019|12. 08. 2019|12 08 2019|2019-08-12T10:00|2019/8/12|20190812|\
                     2019年8月12日|令和1年8月12日|12 de Agosto de 2019|12 DE AGOSTO DE 2019|AUGUST 12TH, 2019|12 août 2019|12-AGO-19|12AUG2019|August 12th, 2019|Aug. 12 2019|\
                     Lisboa, 12 de\nagosto de 2019|01/08/2019-12/08/2019|12 a 31 de agosto de 2019|N.º 7 12-08-2019 10:30|\
                     08/12/2019 due 08/26/2019|12. August 2019|August 12 , 2019|du 12 au 31 Août 2019|QF12 - 20/1000 12-08-19|Data12-08-2019|2019-Aug-12"
            .split('|')
        {
            assert!(has(text, "2019-08-12", Some(Order::DayFirst), true), "{text}");
        }
    }

    #[test]
    fn a_period_may_begin_with_an_ordinal() {
        assert!(has("du 1er au 31 Juillet 2015", "2015-07-01", None, true));
    }

    #[test]
    fn another_date_is_not() {
        for text in "08-12-2019|112-08-2019|12-08-20190|12-08-2018|12/08|12 de abril de 2019|1.12.08.19|201908120|\
                     12 Aug 19,50|12 Aug 19:30|12/08/2019 due 12/26/2019|12 08 19|12 jui 2019|12.08.19.1"
            .split('|')
        {
            assert!(!has(text, "2019-08-12", Some(Order::DayFirst), true), "{text}");
        }
    }

    #[test]
    fn the_order_is_open_only_where_nothing_settles_it() {
        assert!(
            has("08/12/2019", "2019-08-12", None, true)
                && has("08/12/2019", "2019-12-08", None, true)
        );
        assert!(!has("08/12/2019 e 26/12/2019", "2019-08-12", None, true));
        assert!(!has("08.12.2019", "2019-08-12", None, true));
    }

    #[test]
    fn a_missing_year_is_the_one_that_the_other_dates_imply() {
        let dates = Dates::of("13 de janeiro a 12 de fevereiro 2026");
        let years = ["2026-01-13", "2025-03-01", "2026-05-01", "2025-01-13", "2027-01-13"];
        assert_eq!(
            years.map(|it| dates.is_near(iso_date(it).unwrap())),
            [true, true, true, false, false]
        );
    }

    #[test]
    fn a_line_of_a_statement_may_leave_out_the_year_but_not_have_another() {
        for text in ["12/08 Compra", "12 Ago 15,00", "Aug 12", "2019/08/01 a 2019/08/31: 08.12"] {
            assert!(has(text, "2019-08-12", Some(Order::DayFirst), false), "{text}");
        }
        for text in ["12/08/2018", "2018-12-08", "12 Ago 2018"] {
            assert!(!has(text, "2019-08-12", Some(Order::DayFirst), false), "{text}");
        }
    }

    #[test]
    fn a_dotted_date_has_its_month_first_only_if_it_must() {
        assert!(
            has("08.26.2019", "2019-08-26", None, true)
                && !has("08.12.2019", "2019-08-12", None, true)
        );
    }
}
