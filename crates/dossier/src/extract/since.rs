//! "Since 2005", which dates the entity itself only beside its trade.

use super::patterns::YEAR;
use crate::subject::{ACTOR, OBJECT};

/// In words: how much of the clause after an opening "Since 2005," is looked at.
const REACH: usize = 9;

pattern!(SINCE = r"\b(?i-u:since) ({YEAR})\b(?:[^'s]|$)");
pattern!(ASIDE = r"(?:, (?:an?|the|one of) [^;]+?,| \([^)]*\),?) (has|have|is) ");
pattern!(VERB = r"\b(?i-u:has|have|had|is|are|was|were|he|she|I|they)\b|'ve\b");
pattern!(
    OWN_SUBJECT = r"(?:^|, |^At )(?:[Tt]he )?[{ACTOR}{OBJECT}](?:'s (?:team|staff|family|mission|goal|business))?,? $"
);
pattern!(PERSON = r"\b(?i-u:his|her|my|their)\b");
pattern!(OPENS = r"^(?:Ever )?$");
pattern!(
    LATER_CHANGE = r"\b(?i:also|listed|publicly|traded|members?|customer since|client since|become|resellers?|dealer (?:of|for)|authori[sz]ed|part of|owned by|subsidiary|division of|led|sponsor\w*|support(?:ed|ing (?-i:\p{{Lu}})\w*)|powered by|publishing|stock exchange|working with (?-i:\p{{Lu}})\w*|(?:our|its) new|employee-owned|customers in (?-i:\p{{Lu}})\w*|been (?:\S+ ){{0,3}}(?:certified|accredited|partner)|(?:certified|accredited|partners?) since|partnered|raised|donat\w+|grown|growth|won|acquired|invested|reduced|increased|doubled|(?:based|located|headquartered|named|ranked|recogni[sz]ed)(?: [^ ]+){{0,4}} since|been (?:based|located|headquartered|named|ranked|recogni[sz]ed)|used|using|held|hosted|received|launched|opened|added|changed|moved|expanded|published|ceo|president|director|manager|neutral|running the|experience since|(?:together|partnership|jointly) with|first time|(?:high|low|bigg|larg)est|million|billion|thousands|hundreds)\b|[$€£%©]|[0-9],[0-9]"
);

/// `masked` is of a page that tells the entity's story. With no mark in it, it must be a tagline.
pub(super) fn year(masked: &str) -> Option<String> {
    let text = ASIDE.replace(masked, " $1 ");
    let found = SINCE.captures(&text)?;
    let (before, after) = (&text[..found.get_match().start()], &text[found.get(1)?.end()..]);
    let clause = match OPENS.is_match(before) {
        true => Vec::from_iter(after.split(' ').take(REACH)).join(" ").replacen(
            ' ',
            ", ",
            usize::from(after.starts_with(' ')),
        ),
        false => format!("{before}since"),
    };
    let is_its_own = match VERB.find(&clause) {
        Some(verb) => OWN_SUBJECT.is_match(&clause[..verb.start()]),
        // "Serving Leeds since 1987" stands alone, or goes on to name the entity.
        None if OPENS.is_match(before) => {
            clause.trim_start_matches([',', ' ']).starts_with(ACTOR) && !clause.contains("'s ")
        }
        None => {
            before.contains(' ')
                && (after.contains(ACTOR) || !(VERB.is_match(after) || PERSON.is_match(&text)))
        }
    };
    (is_its_own && !LATER_CHANGE.is_match(&clause)).then(|| found[1].to_owned())
}
