//! The numbers and versions in a statement that its evidence does not have.

use std::collections::HashMap;
use std::ops::Range;

use checks::Record;
use text::quantity::{self, Quantity};
use text::{collapse_spaces, date, magnitude, unit};

use crate::support::Excerpts;
use crate::vouching::{Side, Voucher, is_among};

/// How much of a sentence is read on each side of a number, in bytes. It may have no space at all.
const REACH: usize = 256;
/// How far a rounded figure may be from the true one, as a share of that.
const ROUNDING: f64 = 0.1;

const ABOUT: &[&str] = &[
    "about",
    "almost",
    "approx.",
    "approximately",
    "around",
    "circa",
    "close to",
    "nearly",
    "roughly",
    "~",
    "≈",
];
const ABOVE: &[&str] = &["above", "at least", "more than", "over"];
const BELOW: &[&str] = &["at most", "below", "fewer than", "less than", "under"];
/// Names that take a version even at the start of a sentence, where a capital shows nothing.
const PRODUCTS: &str = "Android Angular Debian Django Fedora Go Java Node Node.js OAuth PHP PostgreSQL Python Rails React Ruby Rust \
    Ubuntu Vue Windows";
/// Words with a capital after which a number is no version.
const NO_PRODUCTS: &str = "January February March April May June July August September October November December Jan Feb Mar Apr \
    Jun Jul Aug Sep Sept Oct Nov Dec HTTP Article Chapter Section Version";

/// Of the `numbers` in `sentence`, those that nothing among `vouchers` bears out.
pub fn unsupported(
    sentence: &str,
    numbers: &[Range<usize>],
    vouchers: &[Voucher<'_>],
) -> Vec<Range<usize>> {
    if numbers.is_empty() {
        return Vec::new();
    }
    let known: Vec<_> = vouchers.iter().map(Known::of).collect();
    let (borne_out, mut missing): (Vec<_>, Vec<_>) = numbers.iter().cloned().partition(|number| {
        let stated = Stated::at(sentence, number.clone());
        known.iter().any(|it| {
            (it.bears_out(&stated) || it.has_date(&stated))
                && it.voucher.speaks_for(stated.around, stated.at.clone())
        })
    });
    missing.retain(|number| {
        let stated = Stated::at(sentence, number.clone());
        let has_rival = |known: &Known<'_>| known.has_unclaimed_number(sentence, numbers);
        !known.iter().any(|it| {
            it.voucher.side == Side::Support && it.is_named_nearby(&stated, || has_rival(it))
        })
    });
    // `2,5` is read as a decimal only before a known unit, which the sentence may lack.
    missing.retain(|number| {
        let is_part = |c: char| c.is_ascii_digit() || c == ',';
        let start = sentence[..number.start].trim_end_matches(is_part).len();
        let whole =
            sentence[start..].split(|c| !is_part(c)).next().unwrap_or_default().trim_matches(',');
        let has_whole = |it: &&Voucher<'_>| {
            quantity::tokens(&it.span, it.syntax).any(|token| it.span[token] == *whole)
        };
        whole.len() <= number.len()
            || !vouchers.iter().filter(has_whole).any(|it| it.side == Side::Support)
    });
    // With a figure of the evidence left over, as in a file that holds only `20`, "Node 22" is its rival.
    if !borne_out.is_empty() || known.iter().all(|it| !it.has_bare_number()) {
        let is_in_evidence = |name: &str| {
            let name = text::fold(name.trim_end_matches(".js"));
            vouchers
                .iter()
                .flat_map(Voucher::surroundings)
                .any(|text| text::fold(text).contains(&name))
        };
        missing.retain(|number| {
            Stated::at(sentence, number.clone()).product().is_none_or(is_in_evidence)
        });
    }
    missing
}

/// The same for a record's own claim, in which the 5 of `tox.ini:5` is a place.
pub(crate) fn unsupported_in_claim(record: &Record<'_>, seen: &Excerpts<'_>) -> Vec<Range<usize>> {
    let claim = &*record.claim;
    let is_line = |number: &Range<usize>| {
        let before =
            &claim[claim.floor_char_boundary(number.start.saturating_sub(REACH))..number.start];
        let word = before.rsplit(char::is_whitespace).next().unwrap_or_default();
        let file =
            word.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-').strip_suffix(':');
        file.is_some_and(|file| file.contains(['.', '/']) && file.ends_with(char::is_alphabetic))
    };
    // No run of the tests can show the number of the issue that it is about.
    let has_tests =
        record.has(|item| item.check.as_deref().is_some_and(|it| it.properties().runs_tests));
    let is_issue = |number: &Range<usize>| has_tests && claim[..number.start].ends_with('#');
    let numbers: Vec<_> =
        quantity::stated(claim).filter(|it| !is_line(it) && !is_issue(it)).collect();
    if numbers.is_empty() {
        return numbers;
    }
    // `--absent` has said that the claim denies what was looked for, in whatever language.
    let items = record.items(crate::role::counts).zip(Voucher::all_of(record, seen));
    let own = |((_, item), voucher): ((usize, &checks::Item<'_>), _)| {
        if item.shows_absence() { Voucher { side: Side::Support, ..voucher } } else { voucher }
    };
    unsupported(claim, &numbers, &Vec::from_iter(items.map(own)))
}

/// Without the zeros that do not change it: `3.0.0` is `3`, and `02` is `2`. But `3.10` is not `3.1`.
fn plain(number: &str) -> &str {
    let number = number.trim_end_matches(".0");
    number.strip_prefix('0').filter(|rest| rest.len() == 1).unwrap_or(number)
}

/// A number of a sentence.
struct Stated<'s> {
    quantity: Quantity,
    /// The part of the sentence that is within reach, and the number's place in that.
    around: &'s str,
    at: Range<usize>,
}

impl<'s> Stated<'s> {
    fn at(sentence: &'s str, number: Range<usize>) -> Self {
        let start = sentence.floor_char_boundary(number.start.saturating_sub(REACH));
        let around = &sentence[start..sentence.floor_char_boundary(number.end + REACH)];
        let at = number.start - start..number.end - start;
        Self { quantity: Quantity::at(sentence, number), around, at }
    }

    fn follows(&self, phrases: &[&str]) -> bool {
        let before = self.around[..self.at.start]
            .trim_end_matches(['$', '€', '£', '¥', ' ', '\n'])
            .to_lowercase();
        let is_whole = |rest: &str| !rest.ends_with(char::is_alphabetic);
        phrases.iter().any(|phrase| before.strip_suffix(phrase).is_some_and(is_whole))
    }

    /// Whether one of `words` is before it, or before the list or range of numbers that it is in.
    fn is_listed_after(&self, words: &[&str]) -> bool {
        let before = self.around[..self.at.start].split([' ', '\n', ',', '-', '–', '(']);
        let is_in_list =
            |word: &&str| ["and", "to"].contains(word) || word.chars().all(char::is_numeric);
        before
            .rev()
            .find(|word| !is_in_list(word))
            .is_some_and(|word| words.contains(&&*word.to_lowercase()))
    }

    /// Whether it is `actual`, rounded or bounded, and says so.
    fn approximates(&self, actual: f64) -> bool {
        let Some(stated) = self.quantity.value() else { return false };
        let (error, step) = ((stated - actual).abs(), self.quantity.precision());
        (self.follows(ABOUT) && error <= step / 2.0 && error <= ROUNDING * actual.abs())
            || (self.follows(ABOVE) && stated < actual && error < step.min(stated))
            || (self.follows(BELOW) && stated > actual && error < step.min(actual))
    }

    /// The name of the product whose version it is.
    fn product(&self) -> Option<&'s str> {
        let (earlier, name) = self.around[..self.at.start]
            .strip_suffix([' ', '\u{a0}'])?
            .rsplit_once([' ', '(', '\n'])
            .unwrap_or(("", self.around[..self.at.start].trim_end()));
        let is_name = name.contains(char::is_uppercase)
            && name.chars().all(char::is_alphabetic)
            && (earlier.contains(char::is_alphabetic)
                || (self.quantity.number.contains('.')
                    && !self
                        .follows(&[ABOUT, ABOVE, BELOW, &["only", "just", "exactly"]].concat())))
            && !is_among(NO_PRODUCTS, name);
        let is_bare = self.quantity.unit.is_empty() && self.quantity.power == 0;
        let is_short = self.quantity.number.contains('.') || self.quantity.number.len() < 3;
        (is_bare && is_short && (is_name || is_among(PRODUCTS, name))).then_some(name)
    }
}

/// The numbers of one voucher.
struct Known<'v> {
    voucher: &'v Voucher<'v>,
    by_number: HashMap<String, Vec<Quantity>>,
}

impl<'v> Known<'v> {
    fn of(voucher: &'v Voucher<'v>) -> Self {
        let mut by_number = HashMap::<_, Vec<_>>::new();
        // A span may end before its number's unit.
        let span = collapse_spaces(&voucher.span);
        let (text, start) =
            voucher.context.find(&span).map_or((&span, 0), |start| (&voucher.context, start));
        for token in quantity::tokens(&span, voucher.syntax) {
            let quantity = Quantity::at(text, start + token.start..start + token.end);
            by_number.entry(plain(&quantity.number).to_owned()).or_default().push(quantity);
        }
        for (_, quantity) in quantity::in_words(text)
            .filter(|(at, _)| (start..start + span.len()).contains(&at.start))
        {
            by_number.entry(quantity.number.clone()).or_default().push(quantity);
        }
        for argument in &voucher.arguments {
            for quantity in
                quantity::tokens(argument, voucher.syntax).map(|it| Quantity::at(argument, it))
            {
                by_number
                    .entry(plain(&quantity.number).to_owned())
                    .or_insert_with(|| vec![quantity]);
            }
        }
        Self { voucher, by_number }
    }

    /// `30s` is borne out by `30` and bears it out, but not `30ms` nor `30 thousand`.
    fn bears_out(&self, stated: &Stated<'_>) -> bool {
        let Quantity { number, power, unit } = &stated.quantity;
        let has_unit = |known: &&Quantity| unit::agree(&known.unit, unit);
        let has_magnitude = |known: &Quantity| {
            known.power == *power || (known.power == 0 && self.names_magnitude(*power))
        };
        let is_worth_as_much = |known: &Quantity| {
            let is_scaled = known.power != *power && known.value() == stated.quantity.value();
            known.value().is_some_and(|value| is_scaled || stated.approximates(value))
        };
        let may_differ = *power != 0
            || stated.follows(&[ABOUT, ABOVE, BELOW].concat())
            || number.ends_with("00");
        self.by_number.get(plain(number)).into_iter().flatten().filter(has_unit).any(has_magnitude)
            || self.is_place(stated)
            || self.is_converted(stated)
            || (may_differ
                && self.by_number.values().flatten().filter(has_unit).any(is_worth_as_much))
    }

    /// Whether it is part of a date that the span gives, in any spelling.
    fn has_date(&self, stated: &Stated<'_>) -> bool {
        let mut own =
            date::all(stated.around).into_iter().filter(|it| it.at.contains(&stated.at.start));
        own.any(|own| date::all(&self.voucher.span).iter().any(|known| own.follows_from(known)))
    }

    /// Whether the prose around the span has it. Unless it is a year or a full version, it may still
    /// be meant for a rival in the span.
    fn is_named_nearby(&self, stated: &Stated<'_>, has_rival: impl Fn() -> bool) -> bool {
        let (context, number) = (self.voucher.paragraphs(), &stated.around[stated.at.clone()]);
        let is_year = number.len() == 4
            && stated.quantity.unit.is_empty()
            && !date::all(&format!("in {number}")).is_empty();
        let mut known =
            quantity::tokens(&context, self.voucher.syntax).map(|at| Quantity::at(&context, at));
        known.any(|it| it == stated.quantity)
            && (is_year || number.matches('.').count() > 1 || !has_rival())
    }

    /// One that could be a version. That of "Section 3.4" is none.
    fn has_bare_number(&self) -> bool {
        let span = &self.voucher.span;
        let is_section = |at: &Range<usize>| span[..at.start].trim_end().ends_with("Section");
        quantity::tokens(span, self.voucher.syntax)
            .any(|at| !is_section(&at) && Quantity::at(span, at).unit.is_empty())
    }

    /// Whether the span has a number in digits that none of the sentence's `numbers` is.
    fn has_unclaimed_number(&self, sentence: &str, numbers: &[Range<usize>]) -> bool {
        let span = &self.voucher.span;
        quantity::stated(span)
            .any(|known| numbers.iter().all(|own| sentence[own.clone()] != span[known.clone()]))
    }

    /// As `0.5 GB` is from `500MB`, and `about 4 KB` from `4093`.
    fn is_converted(&self, stated: &Stated<'_>) -> bool {
        let is_stated = |actual: f64| {
            let is_equal = |value: f64| (value - actual).abs() <= actual.abs() * 1e-9;
            stated.quantity.value().is_some_and(is_equal) || stated.approximates(actual)
        };
        unit::is_convertible(&stated.quantity.unit)
            && self.by_number.values().flatten().any(|known| {
                let mut factors = unit::factors(&known.unit, &stated.quantity.unit);
                known.value().is_some_and(|value| factors.any(|factor| is_stated(value * factor)))
            })
    }

    /// As a table does that is "in millions", for figures that have no magnitude of their own.
    fn names_magnitude(&self, power: i32) -> bool {
        let mut words =
            self.voucher.surroundings().flat_map(|text| text.split(|c: char| !c.is_alphabetic()));
        self.by_number.values().flatten().all(|known| known.power == 0)
            && words.any(|word| magnitude::at_start(word).is_some_and(|(named, _)| named == power))
    }

    fn is_place(&self, stated: &Stated<'_>) -> bool {
        let place = &self.voucher.place;
        [
            (place.line, &["line", "lines"][..]),
            (place.page, &["page", "p."]),
            (place.paragraph, &["paragraph"]),
        ]
        .into_iter()
        .any(|(own, words)| {
            own.is_some_and(|own| own.to_string() == stated.quantity.number)
                && stated.is_listed_after(words)
        })
    }
}

#[cfg(test)]
mod tests {
    use record::Place;
    use text::Syntax;

    use super::*;

    fn voucher(side: Side, span: &str, context: &str) -> Voucher<'static> {
        let (span, context, place) = (span.to_owned(), context.to_owned(), Place::line(2));
        let (arguments, source) = (Vec::new(), String::new());
        Voucher {
            side,
            span,
            context,
            excerpt: None,
            arguments,
            source,
            place,
            syntax: Syntax::Prose,
        }
    }

    fn missing(sentence: &str, vouchers: &[Voucher<'_>]) -> String {
        let found = unsupported(sentence, &Vec::from_iter(quantity::stated(sentence)), vouchers);
        found.into_iter().map(|range| &sentence[range]).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_number_is_compared_whole_with_its_magnitude_and_unit() {
        for (sentence, span, expected) in [
            ("pins 4.19.0.", "jsonschema==4.19.0", ""),
            ("pins 4.19 or 19", "jsonschema==4.19.1", "4.19 19"),
            ("is v1.2", "1.2-rc1", "v1.2"),
            ("v1.2 waits 1,000ms, the 3rd time", "1.2 1_000 3", ""),
            (
                "30ms, 30s, 30, 50k, 1.1.1w, ９０, ５０, ٩٠, 2FA²",
                "30s 50 1.1.1k",
                "30ms 50k 1.1.1w ９０ ٩٠",
            ),
            ("is -5", "x = 5", "-5"),
            ("3-5 tries", "3 to 6", "5"),
            ("needs pkg-1.5, 接受250毫克", "", "1.5 250"),
            ("fell to $40 billion, or $40, or €40 million", "fell to $40 million", "40 40 40"),
            ("fell to $40m, or 40,000,000 dollars", "fell to $40 million", ""),
            ("fell to 40 million", "revenue (millions): 40", ""),
            ("takes 31 hours", "takes 31 days", "31"),
            ("waits 30 seconds", "timeout_ms = 30", "30"),
            ("retries 2 times, on line 2", "retries = 3", "2"),
            ("is on lines 1-2, or lines 1 and 2", "retries = 3", "1 1"),
            ("lasts 31 hours, or 31 days", "timedelta(days=31)", "31"),
            ("sends 100 Gbps, and weighs 5 lb", "100 Mbps, 5 kg", "100 5"),
            ("rose 2%", "rose 2 percentage points", "2"),
            ("takes 0.5 GB and 2 minutes, or 3 minutes", "500MB in 120s", "3"),
            ("holds 500 kB, roughly 4 KB, or 4 KB", "500_000, 4093", "4"),
            ("needs 3.1 or later, not 3.10 or 3", ">=3.1.0", "3.10 3"),
            ("has 4 kinds, 48 hours and 83%", "four types, two days, 83.0%", ""),
            ("came out on 6 January 2024, not on 1 June 2024", "(2024-01-06)", ""),
            ("came out on 7 January 2024", "(2024-01-06)", "7"),
        ] {
            assert_eq!(
                missing(sentence, &[voucher(Side::Support, span, "")]),
                expected,
                "{sentence}"
            );
        }
        assert_eq!(
            missing("takes 31 hours, or 9", &[voucher(Side::Support, "31", "31 days, or 9")]),
            "31 9"
        );
    }

    #[test]
    fn the_text_around_a_span_vouches_only_for_a_number_without_a_rival() {
        let context = "In the year 2023, Windows 7 gets 90 days, and others get 30 days";
        for (sentence, span, expected) in [
            ("The 2023 rule gives others 30 days", "others get 30 days", ""),
            ("Others get 90 days", "others get 30 days", "90"),
            ("Windows 7 has 90 days", "gets", ""),
            ("It has 8 users and 90 hours", "gets", "8 90"),
        ] {
            assert_eq!(
                missing(sentence, &[voucher(Side::Support, span, context)]),
                expected,
                "{sentence}"
            );
        }
    }

    #[test]
    fn rounding_that_says_so_and_a_products_version_are_no_inventions() {
        for (sentence, span, expected) in [
            ("was about 87%, roughly 90%, over 80% and under 88%", "87.4%", ""),
            ("was 87%, about 88%, about 100%, over 88% and over 20%", "87.4%", "87 88 100 88 20"),
            ("has ~1.2 million rows", "1,234,567 rows", ""),
            ("On Windows 11 it waits 30", "timeout = 30", ""),
            ("Flask 3.2 drops Python 3.9", "Drop Python 3.9", ""),
            ("Only 3.2 of 9 are left", "9", "3.2"),
            ("scores 93.6%, not 9.36%", "0.936", "9.36"),
            ("Python 3.12 shows the banner", "show_banner = true", ""),
            ("It waits 30 since March 3", "timeout = 30", "3"),
            ("It pins Django 5.0 and waits 30", "django==4.2, 30", "5.0"),
            ("It runs on Node 22", "20", "22"),
        ] {
            assert_eq!(
                missing(sentence, &[voucher(Side::Support, span, "")]),
                expected,
                "{sentence}"
            );
        }
    }

    #[test]
    fn what_is_contrary_vouches_only_for_a_sentence_that_sets_it_apart() {
        let vouchers = [
            voucher(Side::Support, "30", ""),
            voucher(Side::Search, "60", ""),
            voucher(Side::Dispute, "20", ""),
        ];
        for (sentence, expected) in [
            ("It is 60", "60"),
            ("It is 60, not 30", "60"),
            ("It is 30, not 60", ""),
            ("It is no more than 60", "60"),
            ("It is 20 or 30", ""),
            ("It is 20", "20"),
            ("It is 30, but the manual says 20", ""),
        ] {
            assert_eq!(missing(sentence, &vouchers), expected, "{sentence}");
        }
    }
}
