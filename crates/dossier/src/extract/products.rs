//! What a company says that it sells, as whole phrases.

use super::clauses;
use super::patterns::NOW;
use crate::claim::Predicate;

pattern!(
    PRODUCT = r"^{NOW}(?:(?:\w+ and )?(?:build|make|develop|sell|manufacture|design|produce)s?|provides|offers|supplies|speciali[sz]es? in|(?:is|are) an? (?:[a-z]+ )*(?:maker|manufacturer|developer|provider|producer) of) (.+?)(?:[.!]\s*$|\.\[|\. |\s*$|, (?:including|such as|like|from|with|helping|enabling|serving|offering|providing|used) |,? and (?:is|are|was|has|have|employs|raised)\b|,? (?:based|headquartered|founded) in )"
);
pattern!(
    NO_PRODUCT = r"^(?:it|its|sure|no|you|your|our|us|them|this|these|every\w*|two|three|four|five|free|paid|strong|record|up|on|to|for|in|with|use|the|and|a (?:difference|profit|loss)|[$€£0-9]\S*)(?: |$)|\b(?:mistakes|trust|decisions|relationships|partnerships|culture|careers|progress|sense|promises|things|people|teams|leaders|holiday|benefits|future|world|history|cuts|redundancies|layoffs|statements|opportunities|parking|pensions?|salaries|donations?|announcements?|appointments?|changes|communities|results|update|warranty|losses|headlines)\b(?:$|,| (?:as|after|through|with|within|that|and|for|by|of|in|to)\b)|\b(?:easy|easier|simpler?|possible|accessible|available|affordable|better|safer|faster|happen|work)(?:$|,| (?:as|for|to|by|with|than|in)\b)"
);
// What may follow a whole phrase, and what cannot end one.
pattern!(AFTER_PHRASE = r"^(?:;|(?:that|which) )");
pattern!(
    LOOSE_END = r"(?:^| )(?:so|such|for|to|of|in|on|with|by|and|or|an?|the|our|your|their|its|helps?|\w+ly)$"
);

// "We make work quieter".
pattern!(
    MAKES_IT_SO = r"\bmakes? \S+ (?:\S+ )*[a-z]+(?:er|ble|ful|less|ive|ent|ous)(?:$|, | and (?:more|[a-z]+er)\b)|\bmakes? .* more [a-z]+"
);

pub(super) fn read(masked: &str) -> Vec<(Predicate, String)> {
    let product = |phrase: &str| {
        let found = PRODUCT.captures(phrase)?;
        let value = found[1].trim_end_matches([' ', ',']);
        let rest = &masked[masked.find(phrase)? + phrase.len()..];
        // A headline has no full stop, and a phrase that stops before another party was cut.
        let is_ended =
            found[0].trim_end().len() > found.get(1)?.end() || AFTER_PHRASE.is_match(rest);
        let is_change = MAKES_IT_SO.is_match(found[0].trim_end_matches([' ', '.', '!']));
        (is_ended
            && !is_change
            && value.starts_with(char::is_alphanumeric)
            && !LOOSE_END.is_match(value)
            && !is_no_product(value))
        .then(|| (Predicate::Product, value.to_owned()))
    };
    clauses::predications(masked).into_iter().filter_map(product).collect()
}

/// A company makes and offers much that it does not sell.
pub(crate) fn is_no_product(value: &str) -> bool {
    NO_PRODUCT.is_match(value) || value.len() > 160
}
