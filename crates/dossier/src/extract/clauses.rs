//! Which parts of a masked sentence are said of the entity, and not of another that it mentions.

use crate::subject::{ACTOR, KINDS, OBJECT, PARTIES};

pub(crate) const TRANSFERS: &str = "acquir(?:ed|es)|bought|owns|unlike|whereas|while|whose";
const PARTICIPLES: &str =
    "founded|established|incorporated|formed|headquartered|based|led|with|employing";

pattern!(
    BREAK = r"[;:]|\b(?:{PARTIES}|{TRANSFERS}|which|who|that|but|when|where|after|because|said|says|reports?|told)\b"
);
pattern!(ANOTHER_PARTY = r"\b(?:{PARTIES}|{TRANSFERS})\b");
pattern!(OPENING = r"^(?:,? which | ?\(|, | (?:today )?announced (?:today )?(?:that )?it | )");
pattern!(ASIDE = r"^(?:, [^,]+,| ?\([^)]+\),?) ");
pattern!(INTRODUCTION = r"^((?i:{PARTICIPLES}) .+), $");
pattern!(PARTICIPLE = r"^(?:(?:is|are|was|were) )?(?i:{PARTICIPLES}) ");
pattern!(STANDS_FOR_IT = "^'s (?:mission|goal|vision|aim|purpose|story|best-known) ");
pattern!(A_COMPANY = r"\b(?:{KINDS})$");
pattern!(JOINT = r",? and |, ");
pattern!(
    FINITE = r"^(?:now |currently |today |also )?(?:is|are|was|were|has|have|employs|employ|raised|raises|builds|makes|develops|sells) "
);
pattern!(
    DESCRIPTION = r"^(?:(?:is|are) )?an? ((?:[\w'&/-]+,? ){{0,12}}?[\w'-]+),? (?:that is |which is |that was )?((?:{PARTICIPLES}) .+)"
);
pattern!(
    NOT_A_DESCRIPTION = r"\b(?:{PARTIES}|{TRANSFERS}|to|for|by|that|serving|helping|member|part)\b|\b(?:of|in|with) (?:the )?\p{{Lu}}"
);
pattern!(
    ANAPHOR = r"^(?:It|The (?:[Cc]ompany|firm|business|startup|agency|bank|newspaper|organi[sz]ation)|((?i:{PARTICIPLES}) [^,]+?,? )(?:it|the (?:company|firm|business))) "
);
pattern!(
    DEFINITION =
        r"^(?:The )?{ACTOR}(?: \([^)]*\))? (?:(?:is|was) an?|was founded|builds|makes|develops) "
);
pattern!(
    FIRST_PERSON = r"(^|, |[.] |^When |^(?:Today|Now|Currently|Since|(?:Since|In) [0-9]{{4}}) | is )(?:[Ww]e('re|'ve)?|[Oo]ur (?:company|firm|agency|business)|([Oo]ur)) "
);

pattern!(
    INTRODUCES_ITSELF =
        "^(?:(?:{ACTOR} are|Welcome to) {OBJECT}|(?:Here a|A)t {OBJECT},? (?:{ACTOR}|we))"
);

/// Whether a possession, from its `'s` on, is a way to speak of the entity itself.
pub(crate) fn stands_for_it(possession: &str) -> bool {
    STANDS_FOR_IT.is_match(possession)
}

/// Whether it says what the entity is, as the last paragraph of a press release does.
pub(super) fn is_definition(masked: &str) -> bool {
    DEFINITION.is_match(masked) || masked.starts_with(&format!("{ACTOR} is the "))
}

pub(crate) fn refers_back(sentence: &str) -> bool {
    ANAPHOR.is_match(sentence)
}

/// The sentence that says what the "it" of the one at `at` is, up to two before. Else `at`.
pub(crate) fn antecedent(sentences: &[String], at: usize) -> usize {
    let stands_alone = |&at: &usize| sentences.get(at).is_some_and(|it| !refers_back(it));
    (at.saturating_sub(2)..=at).rev().find(stands_alone).unwrap_or(at)
}

/// Of "X is a maker of lenses. It employs 40 people", the last sentence with X for "it".
/// On its own page, "the company" needs no introduction unless another has just had one.
pub(super) fn with_antecedent(masked: String, is_own_voice: bool) -> String {
    let sentences = text::sentence::split(&masked);
    let [before @ .., last] = sentences.as_slice() else { return masked };
    let is_of_it = |it: &&str| {
        it.trim_start_matches("The ").starts_with(ACTOR) || (is_own_voice && !it.ends_with('.'))
    };
    let says_company = !last.starts_with("It ") && !last.contains(" it ");
    let is_introduced = says_company && before.first().map_or(is_own_voice, is_of_it);
    let is_clear = (is_introduced || before.first().is_some_and(|it| DEFINITION.is_match(it)))
        && !before.iter().any(|it| ANOTHER_PARTY.is_match(it));
    match is_clear && refers_back(last) {
        true => ANAPHOR.replace(last, format!("${{1}}{ACTOR} ")).into_owned(),
        false => masked,
    }
}

pub(super) fn in_third_person(sentence: &str) -> String {
    let replaced = FIRST_PERSON.replace_all(sentence, |found: &regex::Captures<'_>| {
        let ending = match (found.get(2).map(|it| it.as_str()), found.get(3)) {
            (Some("'re"), _) => " are",
            (Some(_), _) => " have",
            (None, Some(_)) => "'s",
            (None, None) => "",
        };
        format!("{}{ACTOR}{ending} ", &found[1])
    });
    let replaced = INTRODUCES_ITSELF.replace(&replaced, ACTOR.to_string());
    replaced.replace("founded the company", &format!("founded {OBJECT}"))
}

/// The phrases that have the entity as their subject, each from its verb on.
pub(super) fn predications(masked: &str) -> Vec<&str> {
    let mut phrases = Vec::new();
    for (at, _) in masked.match_indices(ACTOR) {
        let (before, after) = (&masked[..at], &masked[at + ACTOR.len_utf8()..]);
        let introduction = INTRODUCTION.captures(before).and_then(|found| found.get(1));
        if after.starts_with("'s ") {
            phrases.push(after);
            // In "Founded in 2011, our mission is…" it is not the mission that was founded.
            introduction
                .filter(|_| STANDS_FOR_IT.is_match(after))
                .into_iter()
                .for_each(|it| chain(it.as_str(), &mut phrases));
            continue;
        }
        let starts =
            [OPENING.find(after), ASIDE.find(after)].map(|gap| gap.map(|it| &after[it.end()..]));
        for start in
            introduction.map(|it| it.as_str()).into_iter().chain(starts.into_iter().flatten())
        {
            chain(start, &mut phrases);
            let described =
                DESCRIPTION.captures(start).filter(|it| !NOT_A_DESCRIPTION.is_match(&it[1]));
            described
                .and_then(|it| it.get(2))
                .into_iter()
                .for_each(|it| chain(it.as_str(), &mut phrases));
        }
    }
    // Wherever it stands, it may be described, as in "by X, a company based in Leeds".
    let described = masked
        .split(OBJECT)
        .skip(1)
        .filter_map(|after| DESCRIPTION.captures(after.strip_prefix(", ")?));
    for found in
        described.filter(|it| A_COMPANY.is_match(&it[1]) && !NOT_A_DESCRIPTION.is_match(&it[1]))
    {
        found.get(2).into_iter().for_each(|it| chain(it.as_str(), &mut phrases));
    }
    phrases
}

/// `text`, and each verb that is joined on before another party comes in.
fn chain<'t>(text: &'t str, phrases: &mut Vec<&'t str>) {
    let text = &text[..BREAK.find(text).map_or(text.len(), |it| it.start())];
    let text = text.split([ACTOR, OBJECT]).next().unwrap_or(text);
    let mut is_passive = PARTICIPLE.is_match(text);
    phrases.push(text);
    for joint in JOINT.find_iter(text) {
        let rest = &text[joint.end()..];
        // In "founded by Acme, based in Paris" it is Acme that is based there.
        let goes_on = is_passive && PARTICIPLE.is_match(rest) && joint.as_str() != ", ";
        if goes_on || FINITE.is_match(rest) {
            is_passive = PARTICIPLE.is_match(rest);
            phrases.push(rest);
        }
    }
}
