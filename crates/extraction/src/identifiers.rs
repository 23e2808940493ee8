//! Country codes, dates, tax identifiers and IBANs: what each must look like, whatever the document.

use time::{Date, Month};

/// What stands for the buyer on a sale to the public.
pub(crate) const FINAL_CONSUMER: &str = "999999990";

/// ISO 3166-1 alpha-2, and the XK that tax authorities use for Kosovo.
const COUNTRIES: &str = "\
    AD AE AF AG AI AL AM AO AQ AR AS AT AU AW AX AZ BA BB BD BE BF BG BH BI BJ BL BM BN BO BQ BR \
    BS BT BV BW BY BZ CA CC CD CF CG CH CI CK CL CM CN CO CR CU CV CW CX CY CZ DE DJ DK DM DO DZ \
    EC EE EG EH ER ES ET FI FJ FK FM FO FR GA GB GD GE GF GG GH GI GL GM GN GP GQ GR GS GT GU GW \
    GY HK HM HN HR HT HU ID IE IL IM IN IO IQ IR IS IT JE JM JO JP KE KG KH KI KM KN KP KR KW KY \
    KZ LA LB LC LI LK LR LS LT LU LV LY MA MC MD ME MF MG MH MK ML MM MN MO MP MQ MR MS MT MU MV \
    MW MX MY MZ NA NC NE NF NG NI NL NO NP NR NU NZ OM PA PE PF PG PH PK PL PM PN PR PS PT PW PY \
    QA RE RO RS RU RW SA SB SC SD SE SG SH SI SJ SK SL SM SN SO SR SS ST SV SX SY SZ TC TD TF TG \
    TH TJ TK TL TM TN TO TR TT TV TW TZ UA UG UM US UY UZ VA VC VE VG VI VN VU WF WS YE YT ZA ZM \
    ZW XK";

pub(crate) fn is_country(code: &str) -> bool {
    COUNTRIES.as_bytes().chunks(3).any(|known| &known[..2] == code.as_bytes())
}

/// `YYYY-MM-DD`, and a day that the calendar has.
pub(crate) fn iso_date(text: &str) -> Option<Date> {
    let is_expected = |(at, byte): (usize, u8)| {
        if at == 4 || at == 7 { byte == b'-' } else { byte.is_ascii_digit() }
    };
    let text =
        Some(text).filter(|text| text.len() == 10 && text.bytes().enumerate().all(is_expected))?;
    let (year, month) =
        (text[..4].parse().ok().filter(|&year| year > 0)?, text[5..7].parse::<u8>().ok()?);
    Date::from_calendar_date(year, Month::try_from(month).ok()?, text[8..].parse().ok()?).ok()
}

/// Its letters and digits, in capitals.
pub(crate) fn compact(identifier: &str) -> String {
    identifier.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_uppercase).collect()
}

/// A tax identifier, compact and without the prefix that `country` gives its VAT numbers.
pub(crate) fn national(identifier: &str, country: &str) -> String {
    let (compact, prefix) = (compact(identifier), if country == "GR" { "EL" } else { country });
    compact.strip_prefix(prefix).unwrap_or(&compact).to_owned()
}

/// Nine digits, of which the last checks the others.
pub(crate) fn is_nif(digits: &str) -> bool {
    let digits: Option<Vec<_>> = digits.chars().map(|c| c.to_digit(10)).collect();
    let Some([body @ .., check]) = digits.as_deref().filter(|all| all.len() == 9 && all[0] > 0)
    else {
        return false;
    };
    let remainder =
        body.iter().zip((2..=9).rev()).map(|(digit, weight)| digit * weight).sum::<u32>() % 11;
    *check == if remainder < 2 { 0 } else { 11 - remainder }
}

/// Whether the check digits of a compact IBAN agree. `None` if it is no IBAN at all.
pub(crate) fn iban_checks(compact: &str) -> Option<bool> {
    let (head, body) = compact.split_at_checked(4).filter(|_| compact.is_ascii())?;
    let is_iban = is_country(&head[..2])
        && head[2..].parse::<u8>().is_ok()
        && (11..=30).contains(&body.len());
    let values = body.chars().chain(head.chars()).filter_map(|c| c.to_digit(36));
    is_iban.then(|| {
        values.fold(0, |rest, value| (rest * if value < 10 { 10 } else { 100 } + value) % 97) == 1
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn check_digits_catch_a_changed_digit() {
        assert_eq!(["123456789", "999999990", "500000000"].map(is_nif), [true; 3]);
        assert_eq!(
            ["123456780", "023456787", "12345678", "1234567890", "12345678x"].map(is_nif),
            [false; 5]
        );
        let ibans =
            ["GB82WEST12345698765432", "GB82WEST12345698765423", "0035123412345678901", "PT50"];
        assert_eq!(ibans.map(iban_checks), [Some(true), Some(false), None, None]);
    }

    #[test]
    fn a_date_has_one_spelling_and_must_exist() {
        assert!(iso_date("2024-02-29").is_some());
        for text in [
            "2023-02-29",
            "2024-13-01",
            "2024-2-29",
            "20240229",
            "+024-02-29",
            "0000-01-01",
            "2024-02-29T00",
        ] {
            assert_eq!(iso_date(text), None, "{text}");
        }
    }

    #[test]
    fn countries_are_those_of_the_standard() {
        assert_eq!(["AD", "PT", "ZW", "XK"].map(is_country), [true; 4]);
        assert_eq!(["UK", "pt", "ZZ", "D ", "PRT", ""].map(is_country), [false; 6]);
    }
}
