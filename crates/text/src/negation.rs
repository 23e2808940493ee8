//! Words that turn a statement round.

/// English, then the commonest in German, French, Spanish, Portuguese, Italian, Dutch, Polish,
/// Czech, the Nordic languages, Turkish and Russian. Words that are also English are left out.
const NEGATIONS: &str = "not no never none nor neither nobody nothing nowhere without cannot hardly scarcely barely \
    unable unlikely non nicht nichts nie niemals niemand ohne weder kein keine keinen keinem keiner keines ne pas jamais \
    sans aucun aucune rien ni nunca jamás tampoco ningún ninguna ninguno nada nadie não nem sem nenhum nenhuma mai senza \
    nessun nessuno niet geen nooit zonder bez nigdy ani není nikdy inte ikke ej aldrig aldri ei değil не нет ни без никогда";
/// In Chinese, Japanese, Korean and Thai, where a negation is part of a longer run of letters.
const NEGATING_PARTS: &[&str] = &[
    "不",
    "没",
    "沒",
    "未",
    "无",
    "無",
    "非",
    "否",
    "勿",
    "ない",
    "なかっ",
    "ません",
    "않",
    "없",
    "못",
    "아니",
    "ไม่",
];
/// English words that deny or all but deny what follows them, without being negations.
const REVERSALS: &str = "rarely seldom few falsely wrongly mistakenly incorrectly erroneously allegedly supposedly purportedly \
    fail fails failed failing refuse refuses refused refusing decline declines declined neglected deny denies denied denying \
    lack lacks lacked lacking ceased stopped pretended unless except excluding instead unsuccessfully untrue impossible \
    prohibited forbidden forgot forgets omitted insufficient";

/// `word` is in lower case, with a straight apostrophe.
pub fn is_negation(word: &str) -> bool {
    word.ends_with("n't")
        || word.starts_with("n'")
        || crate::is_among(NEGATIONS, word.trim_matches('\''))
}

/// As for [`is_negation`].
pub fn is_reversal(word: &str) -> bool {
    crate::is_among(REVERSALS, word)
}

/// Whether `words`, which are in lower case, have a negation, a reversal, or a phrase such as "has
/// yet to". "Not only" denies nothing.
pub fn is_denial(words: &[&str]) -> bool {
    (0..words.len()).any(|at| match words[at..] {
        ["not", "only", ..] => false,

        ["yet" | "little", "to", ..] | ["too", _, "to", ..] => true,
        [word, ..] => is_negation(word) || is_reversal(word),
        [] => false,
    })
}

/// Whether text in a script without spaces has a negation.
pub fn has_negating_part(text: &str) -> bool {
    NEGATING_PARTS.iter().any(|part| text.contains(part))
}
