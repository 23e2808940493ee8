//! English numbers in words.

use std::ops::Range;

use crate::token::is_word;

const SMALL: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: [&str; 8] =
    ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];

/// The value of a word below a hundred.
pub(crate) fn value(word: &str) -> Option<u32> {
    let among = |names: &[&str]| names.iter().position(|name| name.eq_ignore_ascii_case(word));
    among(&SMALL).or_else(|| among(&TENS).map(|index| 20 + 10 * index)).map(|it| it as u32)
}

/// Each number below a thousand, such as `two hundred and twenty-five`, with its value. "A" counts as
/// one, and the caller must judge by what follows whether it is meant so.
pub(crate) fn all(text: &str) -> Vec<(Range<usize>, u32)> {
    let mut numbers: Vec<(Range<usize>, u32)> = Vec::new();
    for word in text.split(|c| !is_word(c)).filter(|word| (1..10).contains(&word.len())) {
        let start = crate::span_of(word, text).start;
        let at = start..start + word.len();
        let last =
            numbers.last_mut().map(|(last, total)| (text[last.end..start].trim(), last, total));
        let factor = [("hundred", 100), ("dozen", 12)]
            .into_iter()
            .find(|it| it.0.eq_ignore_ascii_case(word));
        let own = value(word).or_else(|| matches!(word, "a" | "an" | "A" | "An").then_some(1));
        match (last, factor, own) {
            (Some(("", last, total)), Some((_, factor)), _) if *total < 100 => {
                (last.end, *total) = (at.end, *total * factor);
            }
            (Some((gap, last, total)), _, Some(own))
                if word.len() > 2 && continues(*total, gap, own) =>
            {
                (last.end, *total) = (at.end, *total + own);
            }
            (_, _, Some(own)) => numbers.push((at, own)),
            _ => {}
        }
    }
    numbers
}

fn continues(total: u32, gap: &str, next: u32) -> bool {
    let ends_in_tens = total % 100 >= 20 && total.is_multiple_of(10);
    (ends_in_tens && next < 10 && matches!(gap, "" | "-"))
        || (total >= 100 && total.is_multiple_of(100) && matches!(gap, "" | "and"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_joined_only_where_they_are_one_number() {
        let text = "Thirty-five, two hundred and twenty one, a dozen, two or three, a two-week wait, someone";
        assert_eq!(Vec::from_iter(all(text).into_iter().map(|it| it.1)), [35, 221, 12, 2, 3, 1, 2]);
    }
}
