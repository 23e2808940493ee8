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

    /// Whether `phrase` is in a condition about something other than `name`, as in "`name` fails if the
    /// file does not exist".
    pub(crate) fn is_in_condition(&self, phrase: &str, name: &str) -> bool {
        let before = self.words.split(&format!(" {phrase} ")).next().unwrap_or_default();
        let mut since_name = before.rsplit(' ').take_while(|word| !word.eq_ignore_ascii_case(name));
        since_name.any(|word| text::is_among("if unless when whenever whether", word))
    }

    /// Whether a negation comes before `word`, or after it in the same clause.
    pub(crate) fn denies(&self, word: &str) -> bool {
        let (before, after) = self.words.split_once(&format!(" {word} ")).unwrap_or_default();
        let rest = after.split(' ').take_while(|it| !text::is_among("and because but so", it));
        before.split(' ').chain(rest).any(|it| text::is_among("never no not", it))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_denial_belongs_to_its_own_clause() {
        let is_in_condition = |text| Claim::new(text, "").is_in_condition("does not exist", "add");
        assert!(
            is_in_condition("`add` fails if the cart does not exist")
                && !is_in_condition("When I looked, `add` does not exist")
        );
        assert!(Claim::new("A retraction was never issued", "").denies("retraction"));
        assert!(!Claim::new("It was retracted and is no longer cited", "").denies("retracted"));
    }
}
