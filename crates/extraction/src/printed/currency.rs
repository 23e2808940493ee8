//! Which currencies a document names, by code, sign or word.

use std::collections::HashMap;
use std::ops::Range;

/// Each sign or word, and the codes that it may stand for.
const SPELLINGS: &[(&str, &str)] = &[
    ("€ EURO EUROS", "EUR"),
    ("$ DOLLAR DOLLARS DÓLAR DÓLARES", "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP BRL CVE MOP"),
    ("US$", "USD"),
    ("C$ CA$", "CAD"),
    ("A$ AU$", "AUD"),
    ("NZ$", "NZD"),
    ("S$", "SGD"),
    ("HK$", "HKD"),
    ("NT$", "TWD"),
    ("MX$", "MXN"),
    ("R$ REAIS", "BRL"),
    ("£ POUND POUNDS LIBRAS", "GBP"),
    ("¥ ￥", "JPY CNY"),
    ("円", "JPY"),
    ("元 RMB", "CNY"),
    ("KR", "SEK NOK DKK ISK"),
    ("KZ", "AOA"),
    ("ZŁ", "PLN"),
    ("KČ", "CZK"),
    ("₹ RS", "INR"),
    ("₩", "KRW"),
    ("₺ TL", "TRY"),
    ("₪", "ILS"),
];

/// Where each sign, and each short word, first is. They are in capitals.
#[derive(Debug)]
pub(crate) struct Currencies(HashMap<String, Range<usize>>);

pub(super) fn is_sign(c: char) -> bool {
    "€$£¥￥円元₹₩₺₪".contains(c)
}

impl Currencies {
    pub(super) fn of(text: &str) -> Self {
        let words = text.split(|c: char| (!c.is_alphabetic() || is_sign(c)) && c != '$');
        // In lower case, `try` and `cop` are no codes.
        let may_be_one = |word: &&str| match word.len() {
            3 => {
                word.eq_ignore_ascii_case("eur")
                    || !word.chars().all(|c| c.is_ascii_alphabetic())
                    || *word == word.to_uppercase()
            }
            length => (2..=8).contains(&length),
        };
        let codes =
            words.clone().filter(|word| word.contains('$')).flat_map(|word| word.split('$'));
        let mut first = HashMap::new();
        for found in words.chain(codes).filter(may_be_one).chain(text.matches(is_sign)) {
            first.entry(found.to_uppercase()).or_insert(super::span_of(found, text));
        }
        Self(first)
    }

    /// Where it is named as no other currency is.
    fn named(&self, code: &str) -> Option<Range<usize>> {
        let own = SPELLINGS
            .iter()
            .filter(|(_, codes)| *codes == code)
            .flat_map(|(spellings, _)| spellings.split(' '));
        [code].into_iter().chain(own).find_map(|spelling| self.0.get(spelling).cloned())
    }

    /// `$` stands for any dollar, unless the document says which.
    pub(crate) fn find(&self, currency: &str) -> Option<Range<usize>> {
        let currency = currency.trim().to_uppercase();
        let is_open = |codes: &str| {
            text::is_among(codes, &currency) && codes.split(' ').all(|it| self.named(it).is_none())
        };
        let mut shared = SPELLINGS
            .iter()
            .filter(|(_, codes)| is_open(codes))
            .flat_map(|(spellings, _)| spellings.split(' '));
        self.named(&currency).or_else(|| shared.find_map(|spelling| self.0.get(spelling).cloned()))
    }

    /// Whether it has a sign or one of the commonest codes, so that another is no mere omission.
    pub(crate) fn has_any(&self) -> bool {
        self.0
            .keys()
            .any(|it| it.contains(is_sign) || ["EUR", "USD", "GBP", "CHF", "BRL"].contains(&&**it))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shared_sign_stands_for_the_currency_that_the_document_names() {
        for (text, with, without) in [
            ("$18", "USD CAD $", "EUR US$"),
            ("US$18", "USD US$", "CAD"),
            ("$18 USD", "USD", "CAD"),
            ("R$ 18, or try 3 €", "BRL EUR R$", "USD TRY"),
            ("¥18, 18円", "JPY", "CNY"),
        ] {
            let has = |code| Currencies::of(text).find(code).is_some();
            assert!(with.split(' ').all(has) && !without.split(' ').any(has), "{text}");
        }
    }
}
