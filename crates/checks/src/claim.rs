//! The words of a claim, for a check to see whether they say something other than it does.

use code::Name;

#[derive(Debug)]
pub struct Claim<'a> {
    text: &'a str,
    /// In lower case, with one space around each word.
    words: String,
    /// What the check found.
    pub(crate) span: &'a str,
}

impl<'a> Claim<'a> {
    pub fn new(text: &'a str, span: &'a str) -> Self {
        let words = text.to_lowercase().replace("n't", " not").replace("n’t", " not");
        let words = words.replace(|c: char| !c.is_alphanumeric() && c != '_', " ");
        Self { text, words: format!(" {} ", text::collapse_spaces(&words)), span }
    }

    pub(crate) fn phrase_among<'p>(&self, phrases: &[&'p str]) -> Option<&'p str> {
        phrases.iter().copied().find(|phrase| self.words.contains(&format!(" {phrase} ")))
    }

    /// Whether one of `words` comes anywhere before `phrase`.
    pub(crate) fn has_before(&self, words: &[&str], phrase: &str) -> bool {
        let before = self.words.split(&format!(" {phrase} ")).next().unwrap_or_default();
        before.split(' ').any(|word| words.contains(&word))
    }

    /// As in "Only `checkout` calls it".
    pub(crate) fn has_subject_after_only(&self) -> bool {
        self.words.starts_with(" only ")
            && self.phrase_among(&["calls", "call", "uses", "use"]).is_some()
    }

    /// Objects if the claim names another member of the type that `checked` is a member of.
    pub(crate) fn other_name_than(&self, checked: &str) -> Option<String> {
        let own: Name = checked.parse().ok()?;
        let is_sibling = |name: Name| {
            !name.qualifiers.is_empty() && name.qualifiers.last() == own.qualifiers.last()
        };
        let mut spans = self.text.split('`').skip(1).step_by(2);
        let other = spans
            .find(|span| span.parse().is_ok_and(is_sibling))
            .filter(|_| !self.text.contains(own.word()))?;
        Some(format!("the claim is about {other}, and the check about {checked}"))
    }
}
