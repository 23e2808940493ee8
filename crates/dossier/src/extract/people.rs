//! The ways in which English says who holds an office.

use regex::{Captures, Regex};

use crate::claim::Predicate;
use crate::subject::{ACTOR, OBJECT};
use crate::words::{self, is_among};

const NAME: &str = r"(?<name>\p{Lu}(?:[\w'-]+|\.)\.?(?: (?:(?:van|von|der|den|de|da|di|del|la|le|bin|al) )*\p{Lu}(?:[\w'-]+|\.))+|\p{Lo}[\p{Lo}\p{M}]+(?: \p{Lo}[\p{Lo}\p{M}]*)*)";
const OFFICE: &str = r"(?:C[EFOTIMP]O\b|(?i-u:chief executive(?: officer)?|chief [a-z]+ officer|(?:managing|executive) director|president|chair(?:man|woman)?|(?:co-?)?founder)\b)";
/// Words that begin a sentence or a headline's verb, and are no part of a name beside them.
const NO_NAME: &str = "today now currently since in the our its meet when as and but says said on at to is has \
                       january february march september october november december board team officer chief executive \
                       yesterday monday tuesday wednesday thursday friday saturday sunday";

/// Capitalised words of headings and links.
const HEADINGS: &str = "leadership management message letter founder founders president chairman director directors about us contact \
                        company group read more view bio learn linkedin profile from news report annual careers inc ltd llc gmbh";
const BESIDE_CHIEF: &str = r"(?i-u:(?:co[- ]?)?founder|president|(?:executive )?chair\w*|owner|(?:managing |executive |representative )?director|board member|managing partner)(?i-u: of the (?:management )?board)?";
const JOINT: &str = r"(?:,? and |,? & | ?[,/|+] ?| - )";
/// What may stand between a verb of appointing and the office.
const AS_OFFICE: &str = r"(?:, [^,]+,)? (?:as |to )?(?:the (?:role|position) of )?(?:its |our |the company's |the )?(?:new |next )?(?:[Gg]lobal |[Gg]roup )?";
const OFFICE_END: &str = r"(?: \(CEO\))?(?:[.!]|, [a-z]|$| (?:in|on|to|effective) | (?:of|at) (?:\x{e001}(?:[^']|$)|the company)| and (?:a )?(?:member|[Dd]irector))";

fn title() -> String {
    format!(r"(?<title>{OFFICE}(?:(?:,| and| &) {OFFICE})*)")
}

pattern!(
    NAME_FIRST = r"{NAME}(?:, (?:M\.?D|Ph\.?D|Jr)\.?)?(?:,| is| serves as| has been|, who is) (?:(?:the|a) )?(?:current |new )?{}(?: (?:of|at) {OBJECT}(?:[^']|$)|, [{ACTOR}{OBJECT}](?:[,.:]|$))",
    title()
);
pattern!(
    NAME_THEN_OWNER = r"{NAME}(?:,| is) [{ACTOR}{OBJECT}](?:'s)? (?:current |new )?{}",
    title()
);
pattern!(
    OWNER_FIRST = r"[{ACTOR}{OBJECT}](?:'s)? (?:current |new )?{}(?:,| is|:)? {NAME}",
    title()
);
pattern!(TITLE_FIRST = r"(?:^|\b[Tt]he )(?:current )?{} of {OBJECT}(?:,| is) {NAME}", title());
pattern!(LED_BY = r"^(?:is |are )?(?i:led) by (?:its |our )?{},? {NAME}", title());
pattern!(
    APPOINTED = r"^(?:(?:has |have )?(?:appoint(?:ed|s)|name[ds]|promote[ds]|hire[ds]|elect(?:ed|s)|welcome[ds])|(?:is|are) [a-z]+ to (?:have|welcome|appoint|name)) {NAME}{AS_OFFICE}{}{OFFICE_END}",
    title()
);
pattern!(
    ANNOUNCED = r"{ACTOR}(?: ?\([^)]*\))*(?:, [^;]*?,)? (?:today )?(?:has |is [a-z]+ to )?announce[ds]? (?:today )?(?:that )?(?:the (?:appointment|promotion) of |(?:it|its [Bb]oard(?: of [Dd]irectors)?) has (?:appointed|named|promoted|elected) )?{NAME}(?:(?:, [^,]+,)? (?:has been|was) (?:appointed|named|promoted|elected)| has joined(?: the company)?)?{AS_OFFICE}{}{OFFICE_END}",
    title()
);
pattern!(
    TOOK_OFFICE = r"{NAME} (?:(?:has been (?:appointed|named)|has become){AS_OFFICE}{} (?:of|at) {OBJECT}(?:[^']|$))",
    title()
);
pattern!(JOINED = r"{NAME} (?:joins|has joined|leads) {OBJECT}{AS_OFFICE}{}{OFFICE_END}", title());
pattern!(FOUNDED_BY = r"^(?:was )?(?i:founded) by {NAME} \({}\)", title());
pattern!(ANY_NAME = "{NAME}");
pattern!(NAME_LINE = r"^{NAME}(?:,? (?:Jr\.?|Sr\.?|II|III|Ph\.?D\.?|M\.?D\.?))?$");
pattern!(
    CHIEF_LINE = r"^\(?(?:{BESIDE_CHIEF}{JOINT})*(?:CEO|(?i-u:chief executive(?: officer)?)(?: \(CEO\))?)(?:{JOINT}{BESIDE_CHIEF})*\)?$"
);
pattern!(LED_BY_NAME = r"^(?:is |are )?(?i:led) by {NAME}, (?:its|our) {}", title());
pattern!(LABEL = r"^{}:? {NAME}\.?$", title());
pattern!(CAPTION = r"^{NAME}(?:,| [-–—|])? {}\.?$", title());
pattern!(CHIEF = r"\bCEO\b|(?i-u:chief executive)");
pattern!(
    ROLE = r"^(?:,| is| serves as| works as| has been) (?:currently |now )?(?:(?:the|an?) )?((?:[\w&-]+ ){{0,5}}?(?:{OFFICE}|(?i-u:director|manager|engineer|developer|consultant|head|lead|officer|professor|partner|scientist|researcher|designer|analyst|architect|counsel|editor|vp)\b)(?: [\w&-]+){{0,4}}? (?:of|at|for) (?:the )?[\p{{Lu}}\p{{Lo}}][\w&'-]*(?: (?:(?:of|at|&) )?\p{{Lu}}[\w&'-]*)*)"
);
pattern!(ROLE_BEFORE = r"((?:\p{{Lu}}[\w&'-]* )+{OFFICE}) {ACTOR}");
pattern!(ROLE_CAPTION = r"^{ACTOR}(?:,| [-–—|]) {}\.?$", title());

/// `text` without a word such as "Yesterday" before it.
pub(super) fn without_openers(text: &str) -> String {
    Vec::from_iter(text.split(' ').skip_while(|word| {
        *word != "Chief"
            && word.starts_with(char::is_uppercase)
            && is_among(NO_NAME, &words::key(word))
    }))
    .join(" ")
}

fn holder(found: &Captures<'_>) -> Option<(Predicate, String)> {
    let is_other = |word: &&str| is_among(NO_NAME, &words::key(word));
    let name = Vec::from_iter(
        found["name"].split(' ').skip_while(is_other).take_while(|it| !is_other(it)),
    );
    let is_name =
        (2..=5).contains(&name.len()) || name.first()?.starts_with(text::token::is_unspaced);
    let (name, title) = (name.join(" "), &found["title"]);
    let name = name.strip_suffix("'s").unwrap_or(&name);
    is_name.then(|| match CHIEF.is_match(title) {
        true => (Predicate::Ceo, name.to_owned()),
        false => (Predicate::Role, format!("{name}, {title}")),
    })
}

/// In a headline every word has a capital, so nothing shows where a name ends.
fn is_headline(text: &str) -> bool {
    let words = Vec::from_iter(text.split(' '));
    words.len() > 5
        && !words.iter().any(|word| word.len() > 3 && word.starts_with(char::is_lowercase))
        && !text.ends_with('.')
}

pub(super) fn officers(masked: &str) -> Vec<(Predicate, String)> {
    let patterns: [&Regex; 7] = [
        &NAME_FIRST,
        &NAME_THEN_OWNER,
        &OWNER_FIRST,
        &TITLE_FIRST,
        &ANNOUNCED,
        &TOOK_OFFICE,
        &JOINED,
    ];
    let found = patterns.into_iter().flat_map(|pattern| pattern.captures_iter(masked));
    found.filter(|_| !is_headline(masked)).filter_map(|it| holder(&it)).collect()
}

/// `phrase` has the entity as its subject.
pub(super) fn appointed(phrase: &str) -> Option<(Predicate, String)> {
    holder(
        &[&LED_BY, &LED_BY_NAME, &APPOINTED, &FOUNDED_BY]
            .into_iter()
            .find_map(|it| it.captures(phrase))?,
    )
}

/// Each run of capitalised words that can be a person's name.
pub(super) fn names(text: &str) -> Vec<String> {
    let found = ANY_NAME
        .find_iter(text)
        .map(|it| without_openers(it.as_str().trim_start_matches("CEO ").trim_end_matches('.')));
    found.filter(|it| is_name(it) && !CHIEF.is_match(it) && !is_headline(text)).collect()
}

/// Whether `line` is a name and no more.
pub(super) fn is_name(line: &str) -> bool {
    let is_other = |word: &String| is_among(NO_NAME, word) || is_among(HEADINGS, word);
    NAME_LINE.is_match(line)
        && line.split(' ').count() <= 5
        && !words::folded(line).iter().any(is_other)
}

/// Whether `line` is the chief executive's title, with any others.
pub(super) fn is_chief(line: &str) -> bool {
    CHIEF_LINE.is_match(line)
}

/// Whether `line` is what a card has as a link, such as "Read bio".
pub(super) fn is_link(line: &str) -> bool {
    words::folded(line).iter().any(|word| is_among(HEADINGS, word))
}

/// The name in a line such as "Ilka Voss (chair and CEO)".
pub(super) fn chief_in(line: &str) -> Option<String> {
    let mut halves = line
        .match_indices([',', '(', '|', '–', '—', '-'])
        .map(|(at, joint)| (line[..at].trim(), line[at + joint.len()..].trim()));
    halves.find(|(name, title)| is_chief(title) && is_name(name)).map(|(name, _)| name.to_owned())
}

/// A line such as "CFO: Jon Rask". On a front page, "Ilka Voss, CEO" is mostly a customer.
pub(super) fn listed(line: &str, may_be_caption: bool) -> Option<(Predicate, String)> {
    holder(&LABEL.captures(line).or_else(|| CAPTION.captures(line).filter(|_| may_be_caption))?)
}

/// The entity is a person.
pub(super) fn roles(masked: &str) -> Vec<(Predicate, String)> {
    let after = masked.split(ACTOR).skip(1).filter_map(|rest| ROLE.captures(rest));
    let all = after.chain(ROLE_BEFORE.captures(masked)).chain(ROLE_CAPTION.captures(masked));
    all.map(|found| (Predicate::Role, without_openers(&found[1]))).collect()
}
