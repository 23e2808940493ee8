//! A value as one of Excel's format codes shows it. The library does the formatting, and this makes
//! up for where it rounds otherwise than Excel, and for the languages that it lacks.

use regex::Regex;
use ssfmt::FormatOptions;
use text::static_regex;

use crate::formats::grid::{as_typed, as_typed_percentage};

/// Excel's own limit, in characters.
const LONGEST_CODE: usize = 255;
/// The last day that Excel can show.
const LAST_DAY: f64 = 2_958_465.0;
const SECONDS_A_DAY: f64 = 86_400.0;
/// The width of the general format, in characters.
const GENERAL_WIDTH: usize = 11;
/// The low bits of Windows's id for English.
const ENGLISH: u32 = 9;

static_regex! {
    /// What a code shows as it stands.
    static LITERAL: Regex = Regex::new(r#""[^"]*"|[\\_*]."#);
    static BRACKETS: Regex = Regex::new(r"\[[^\]]*\]");
    static LOCALE: Regex = Regex::new(r"\[\$[^\]-]*-([^\]]+)\]");
    /// A mantissa that was rounded up to ten.
    static TEN: Regex = Regex::new(r"^\D*10(\.0*)?[Ee][-+]?\d");
}

pub(super) struct NumberFormat {
    parsed: Option<ssfmt::NumberFormat>,
    /// In lower case, with a `'` in place of each literal.
    skeleton: String,
}

impl NumberFormat {
    pub(super) fn new(code: &str) -> Self {
        if code.chars().count() > LONGEST_CODE {
            return Self::new("0.##########");
        }
        let skeleton = LITERAL.replace_all(code, "'").to_lowercase();
        // The library looks for a format for text only in the fourth section.
        let code = if is_for_text(&skeleton) { &format!("0;0;0;{code}") } else { code };
        Self { parsed: ssfmt::NumberFormat::parse(code).ok(), skeleton }
    }

    /// As the formula bar has it, but with a date in the order of ISO 8601.
    pub(super) fn typed(&self, number: f64, options: &FormatOptions) -> String {
        let Some(day) = self.as_day(number) else {
            let is_percentage = self.parsed.as_ref().is_some_and(|it| it.is_percentage());
            return if is_percentage { as_typed_percentage(number) } else { as_typed(number) };
        };
        let code = match (day.trunc() == 0.0, day.fract() == 0.0) {
            (true, _) => "hh:mm:ss",
            (_, true) => "yyyy-mm-dd",
            _ => "yyyy-mm-dd hh:mm:ss",
        };
        ssfmt::format(day, code, options).unwrap_or_default()
    }

    /// `None` if it is not known how the number is shown. Empty if it is not shown at all.
    pub(super) fn shown(&self, number: f64, options: &FormatOptions) -> Option<String> {
        // The sections are for positive numbers, negative ones, zero and text.
        if self.lacks_section(if number == 0.0 { 2 } else { usize::from(number < 0.0) }) {
            return Some(String::new());
        } else if is_for_text(&self.skeleton) {
            return Some(general(number, options).0);
        }
        let parsed = self.parsed.as_ref().filter(|_| !self.is_foreign())?;
        if parsed.is_date_format() {
            let day = if self.skeleton.contains("s.0") { number } else { self.as_day(number)? };
            return parsed.try_format(day, options).ok();
        }
        let shown = parsed.try_format(number, options).ok()?;
        // Excel rounds the decimal that was typed, so 1.005 up. The library rounds the binary number
        // just below that, and cuts a whole number off when it shows thousands.
        let nudged = number.signum() * number.abs().next_up().next_up();
        let mut conditions = parsed.sections().iter().flat_map(|it| &it.condition);
        let is_harmless = number != 0.0
            && shown.matches(char::is_numeric).count() < 15
            && conditions.all(|it| it.evaluate(number) == it.evaluate(nudged));
        let shown = if is_harmless { parsed.try_format(nudged, options).ok()? } else { shown };
        let has_one_digit = self.skeleton.starts_with("0.") || self.skeleton.starts_with("0e");
        if has_one_digit && TEN.is_match(&shown) {
            return parsed
                .try_format(number.signum() * 10_f64.powf(number.abs().log10().round()), options)
                .ok();
        }
        // A number that is rounded to zero loses its sign.
        let is_zero =
            !shown.contains(|c: char| c.is_numeric() && c != '0') && !self.skeleton.contains(';');
        Some(
            shown
                .strip_prefix('-')
                .filter(|_| is_zero && number < 0.0)
                .unwrap_or(&shown)
                .to_owned(),
        )
    }

    /// `None` if the text is shown as it is.
    pub(super) fn shown_text(&self, text: &str, options: &FormatOptions) -> Option<String> {
        // Each `@` stands for the text.
        let adds_words = self.skeleton.contains('\'') && self.skeleton.matches('@').count() == 1;
        match self.parsed.as_ref().filter(|_| adds_words) {
            _ if self.lacks_section(3) => Some(String::new()),
            parsed => Some(parsed?.format_text(text, options)),
        }
    }

    /// To the second, if this shows a date or a time and the number can be one.
    fn as_day(&self, number: f64) -> Option<f64> {
        let is_date = self.parsed.as_ref()?.is_date_format() && (0.0..=LAST_DAY).contains(&number);
        is_date.then(|| (number * SECONDS_A_DAY).round() / SECONDS_A_DAY)
    }

    /// As `;;;` does. Conditions give the sections another meaning.
    fn lacks_section(&self, index: usize) -> bool {
        let code = &self.skeleton;
        code.contains(';')
            && code.split(';').nth(index) == Some("")
            && !code.contains(['<', '>', '='])
    }

    /// Whether it shows names in a language but English, other numerals, or another calendar.
    fn is_foreign(&self) -> bool {
        let letters = BRACKETS.replace_all(&self.skeleton, "").replace("general", "");
        let has_names = ["mmm", "ddd", "aaa"].iter().any(|it| letters.contains(it));
        let is_foreign = |locale: &str| match u32::from_str_radix(locale, 16) {
            // These two follow the reader's system.
            Ok(0xf400 | 0xf800) => false,
            // The high bytes choose numerals and a calendar, of which 0 and 1 are ours.
            Ok(id) => id >> 24 > 1 || (id >> 16) & 0xff > 1 || (has_names && id & 0x3ff != ENGLISH),
            Err(_) => has_names && !locale.starts_with("en") && !locale.starts_with("x-sys"),
        };
        let has_era = letters.contains(['g', 'b'])
            || letters.replace("e+", "").replace("e-", "").contains('e');
        self.skeleton.contains("[dbnum")
            || has_era
            || LOCALE.captures(&self.skeleton).is_some_and(|it| is_foreign(&it[1]))
    }
}

fn is_for_text(skeleton: &str) -> bool {
    skeleton.contains('@') && !skeleton.contains(';')
}

/// A number in a cell with no format, as it is shown and as it was typed.
pub(super) fn general(number: f64, options: &FormatOptions) -> (String, String) {
    let typed = as_typed(number);
    let shown =
        (typed.len() > GENERAL_WIDTH).then(|| ssfmt::format(number, "General", options).ok());
    (shown.flatten().unwrap_or_else(|| typed.clone()), typed)
}

/// Those that depend on the reader's country are given as in the United States.
pub(super) fn built_in(id: u32) -> Option<&'static str> {
    match id {
        5 | 6 => Some("$#,##0_);($#,##0)"),
        7 | 8 => Some("$#,##0.00_);($#,##0.00)"),
        14 => Some("m/d/yyyy"),
        22 => Some("m/d/yyyy h:mm"),
        // Dates and times in the scripts of East Asia.
        27..=31 | 36 | 50..=58 => Some("yyyy-mm-dd"),
        32..=35 => Some("h:mm:ss"),
        41 | 42 => ssfmt::format_code_from_id(37),
        43 | 44 => ssfmt::format_code_from_id(39),
        _ => ssfmt::format_code_from_id(id),
    }
}
