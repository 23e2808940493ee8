use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use unicode_normalization::UnicodeNormalization;

use super::*;

fn find(source: &str, quote: &str) -> Option<Occurrence> {
    Quotation::new(quote).unwrap().find(source, &Skeleton::of(source), |_| true).ok()
}

#[test]
fn typography_is_forgiven_on_both_sides_and_named() {
    for (a, b, folding) in [
        ("over\n   two\u{a0}lines", "over two lines", "white-space"),
        ("Vraiment ? Oui.", "Vraiment? Oui.", "white-space"),
        ("静脉\n注射 250 毫克", "静脉注射250毫克", "white-space"),
        ("an inter-\n  national body", "an international body", "hyphenation"),
        ("a well-\nknown fact", "a well-known fact", "hyphenation"),
        ("inter\u{ad}national", "international", "soft-hyphens"),
        ("an eﬃcient ﬁx…", "an efficient fix...", "ligatures"),
        ("the veſſel ſailed", "the vessel sailed", "ligatures"),
        ("“it’s «so»”", "\"it's ``so''\"", "quotation-marks"),
        ("said “in 2019”", "said 'in 2019'", "quotation-marks"),
        ("from −5 to 3–4", "from -5 to 3-4", "dashes"),
        ("so—it seems", "so--it seems", "dashes"),
        ("Việt café", "Vie\u{302}\u{323}t cafe\u{301}", "accents"),
        ("CO₂ per m²", "CO2 per m2", "superscripts"),
    ] {
        for (source, quote) in [(a, b), (b, a)] {
            let found = find(source, quote).unwrap_or_else(|| panic!("{quote:?} in {source:?}"));
            assert_eq!(
                found.foldings.iter().map(|folding| folding.name()).collect::<Vec<_>>(),
                [folding],
                "{source:?}"
            );
            assert_eq!(&source[found.parts[0].clone()], source);
        }
        assert!(find(a, a).unwrap().foldings.is_empty());
    }
}

#[test]
fn meaning_is_not() {
    for (a, b) in [
        ("it is now here", "it is nowhere"),
        ("re-sign it", "resign it"),
        ("a cote", "a côte"),
        ("The US won", "The us won"),
        ("sold 1 5 units", "sold 15 units"),
        ("lots 1, 5 and", "lots 1,5 and"),
        ("rose to .5 then", "rose to. 5 then"),
        ("pages 10-\n20 only", "pages 1020 only"),
        ("fell to -5 then", "fell to 5 then"),
        ("fell to -5 then", "fell to - 5 then"),
        ("fell to -5 then", "fell to—5 then"),
        ("at (-5) then", "at (- 5) then"),
        ("about 10² cells", "about 102 cells"),
        ("about 10⁻³ g", "about 10-3 g"),
        ("about 5.² g", "about 5.2 g"),
        ("about 1½ cups", "about 11/2 cups"),
        ("take x² now", "take x₂ now"),
        ("a 5' pipe", "a 5\" pipe"),
        ("run rm -rf / tmp", "run rm -rf /tmp"),
        ("run git --all", "run git -all"),
        ("ends a-\u{2029}side", "ends aside"),
    ] {
        assert!(find(a, b).is_none() && find(b, a).is_none(), "{a:?} and {b:?}");
    }
}

#[test]
fn a_match_stays_out_of_words_and_numbers() {
    for (source, quote) in [
        ("is unsafe", "safe"),
        ("use -force here", "--force here"),
        ("use --force here", "-force here"),
        ("- force it", "--force"),
        ("then i- stop", "i--"),
        ("is un\u{ad}safe", "safe"),
        ("is un-\n safe", "safe"),
        ("is non-toxic", "toxic"),
        ("has sugar-free gum", "has sugar"),
        ("we can’t go", "we can"),
        ("il n’est", "est"),
        ("a non-EU firm", "EU firm"),
        ("twenty-five men", "five men"),
        ("uses GPT-4", "uses GPT"),
        ("the ﬁx", "the f"),
        ("a café", "a cafe"),
        ("146 cases", "46 cases"),
        ("to 2.55 mg", "to 2.5"),
        ("to 2.55 mg", "to 2."),
        ("2,5 mg", "5 mg"),
        ("1,000 men", "000 men"),
        ("some 754 600 men", "600 men"),
        ("some 754 600 men", "some 754"),
        ("at −5 degrees", "5 degrees"),
        ("at 5 degrees", "-5 degrees"),
        ("3-5 days", "5 days"),
        ("3-5 days", "-5 days"),
        ("lost -$5 each", "$5 each"),
        ("at 10:30", "at 10"),
        ("about 10² cells", "about 10"),
        ("about 10⁻²", "about 10"),
        ("接受250毫克", "50毫克"),
        ("温度为－５度", "5度"),
        ("价格为１２．５元", "５元"),
        ("مبلغ ١٢٫٥", "مبلغ ١٢"),
        ("1.5e+10 g", "10 g"),
        ("take 1 1/2 now", "take 1"),
        ("costs $5 million", "costs $5"),
        ("costs 5\nbillion", "costs 5"),
        ("sent five hundred men", "sent five"),
        ("共5万人", "共5"),
    ] {
        assert!(find(source, quote).is_none(), "{quote:?} in {source:?}");
    }
    for (source, quote) in [
        ("unsafe, not safe.", "safe"),
        ("as shown¹² here", "as shown"),
        ("one—two", "two"),
        ("si l’âge", "âge"),
        ("the state’s capital", "the state"),
        ("die EU-Kommission", "Kommission"),
        ("- 5 apples", "5 apples"),
        ("in 2019 600 came", "600 came"),
        ("ran 5 miles", "ran 5"),
        ("at −5 degrees", "-5 degrees"),
        ("‘quoted’", "quoted"),
        ("接受250毫克", "250毫"),
    ] {
        assert!(find(source, quote).is_some(), "{quote:?} in {source:?}");
    }
}

#[test]
fn an_elision_keeps_order_and_negations() {
    let source = "Dr. Lee said the drug is, per Dr. Kim and others, not safe for children. Tests are not over. \
                  Milk is cheap and safe for children. It wasn’t ever tested... or so we hear.";
    for quote in [
        "Milk is ... safe for children.",
        "Milk is […] safe",
        "Milk . . . children",
        "for children. … Milk is cheap",
        "for children.... Milk",
        "… cheap and safe …",
        "tested... or so",
        "Lee said ... drug ... Kim",
    ] {
        assert!(find(source, quote).is_some(), "{quote}");
    }
    for quote in [
        "Milk ... Lee",
        "the drug is ... safe for children",
        "Tests are ... safe for children",
        "It ... tested",
        "Lee said ... ever tested",
        "... ever tested",
        "Tests are ...",
        "Milk ... Milk",
        "Mil ... safe",
    ] {
        assert!(find(source, quote).is_none(), "{quote}");
    }
    for source in [
        "It is _not_ safe.",
        "It is nev-\ner safe.",
        "It is, as isnʼt clear, safe.",
        "It is, at approx. 5 mg and in most cases, not thought by us to be safe.",
        "It is, says Univ. Hospital staff in all cases, not thought by us to be safe.",
        "It is, in all of the cases, not any of these three things:\u{2029}safe",
        "It is \u{fffc} safe.",
        "It is rarely safe.",
        "It is falsely called safe.",
    ] {
        assert!(find(source, "It is ... safe").is_none(), "{source}");
    }
    assert!(find("这种药物对儿童不安全。", "这种药物……安全").is_none());
    assert!(["...", " … ", "[…] - .", ""].into_iter().all(|quote| Quotation::new(quote).is_none()));
}

#[test]
fn no_spelling_of_a_magnitude_or_of_a_denial_is_cut_off() {
    for rest in [" M", " k", "+ million", " to $6 million", " × 10^6", "** million"] {
        assert!(find(&format!("It costs $5{rest} a year"), "It costs $5").is_none(), "{rest}");
    }
    assert!(find("It costs $5 to ship, or $6 million", "It costs $5").is_some());
    for (dropped, is_found) in [
        ("has yet to", false),
        ("did little to", false),
        ("is too weak to", false),
        ("can not only", true),
    ] {
        let source = format!("The drug {dropped} reduce pain.");
        assert_eq!(find(&source, "The drug ... reduce pain").is_some(), is_found, "{dropped}");
    }
}

#[test]
fn an_elision_joins_only_what_is_near() {
    let source = |sentences| {
        format!(
            "The deposit is returned in a week. {}A fine is due after damage.",
            "Keys are at the desk. ".repeat(sentences)
        )
    };
    let (spliced, whole) =
        ("The deposit is returned ... after damage", "returned in a week. ... A fine is due");
    for (sentences, expected) in [(2, [true, true]), (60, [false, true]), (200, [false, false])] {
        assert_eq!(
            [spliced, whole].map(|quote| find(&source(sentences), quote).is_some()),
            expected
        );
    }
}

#[test]
fn the_nearest_passage_shows_what_differs() {
    let (source, quote) = (
        "Intro text here.\nThe cap is −25 MB for each new file. Outro.",
        "the cap is 25 MB for each file.",
    );
    let near = nearest(source, quote).unwrap();
    assert_eq!(&source[near.range], "The cap is −25 MB for each new file.");
    let differences: Vec<_> = near
        .differences
        .into_iter()
        .map(|(ours, theirs)| (&quote[ours], &source[theirs]))
        .collect();
    assert_eq!(differences, [("the", "The"), ("25", "−25"), ("", "new")]);
    assert!(nearest(source, "nothing like it at all").is_none());
}

const WORDS: &[&str] = &[
    "the",
    "office",
    "fined",
    "café",
    "naïve",
    "isn't",
    "well-known",
    "\"stop\"",
    "-",
    "not",
    "safe,",
    "end.",
    "12",
    "2.5",
    "-7",
    "1,000",
    "40%",
];

/// Types a passage another way, steered by `dice`.
fn retype(words: &[&str], dice: &[u8]) -> String {
    let mut dice = dice.iter().cycle().map(|&roll| usize::from(roll));
    let mut pick = |options: &[&'static str]| options[dice.next().unwrap() % options.len()];
    let mut text = String::new();
    for word in words {
        let mut typed = word
            .replace("ffi", pick(&["ffi", "ﬃ", "f\u{ad}fi", "f-\nfi"]))
            .replace("fin", pick(&["fin", "ﬁn"]));
        typed = typed.replace('\'', pick(&["'", "’"])).replacen('"', pick(&["\"", "“", "„"]), 1);
        typed = match *word {
            "-" => pick(&["-", "–", "—"]).to_owned(),
            "-7" => typed.replace('-', pick(&["-", "−"])),
            "well-known" => typed.replace('-', pick(&["-", "‑", "-\r\n"])),
            _ => typed,
        };
        text += &if pick(&["", "nfd"]).is_empty() { typed } else { typed.nfd().collect() };
        text += pick(&[" ", "  ", "\n", "\u{a0}", "\r\n\t"]);
    }
    text
}

fn passages() -> impl Strategy<Value = (Vec<&'static str>, Vec<u8>, Vec<u8>)> {
    let dice = || prop::collection::vec(any::<u8>(), 31);
    let words = prop::collection::vec(select(WORDS), 2..12)
        .prop_map(|middle| [&["Begin"], &middle[..], &["finish"]].concat());
    (words, dice(), dice())
}

proptest! {
    #![proptest_config(Config { cases: 600, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_retyping_is_found((words, ours, theirs) in passages()) {
        let source = format!("Before it. {}After it.", retype(&words, &theirs));
        prop_assert!(find(&source, &retype(&words, &ours)).is_some());
    }

    #[test]
    fn any_change_of_a_word_is_not((words, ours, theirs) in passages(), at: Index, other in select(WORDS), edit in 0..4) {
        let (mut changed, at) = (words.clone(), 1 + at.index(words.len() - 2));
        match edit {
            0 => changed[at] = other,
            1 => changed.insert(at, other),
            2 => drop(changed.remove(at)),
            _ => changed.swap(at, at + 1),
        }
        prop_assume!(changed != words);
        prop_assert!(find(&retype(&words, &theirs), &retype(&changed, &ours)).is_none());
    }

    #[test]
    fn any_change_of_a_digit_is_not(number in "-?[1-9][0-9]{0,3}([.,][0-9]{1,3})?", at: Index, digit in "[0-9]?", keep in 0..2usize) {
        let at = at.index(number.len());
        let changed = format!("{}{digit}{}", &number[..at], &number[at + 1 - keep..]);
        prop_assume!(changed != number && changed.contains(char::is_numeric));
        let source = format!("it was {number} then");
        for quote in [format!("was {changed} then"), format!("{changed} then"), format!("was {changed}")] {
            prop_assert!(find(&source, &quote).is_none(), "{} in {}", quote, source);
        }
    }
}

#[test]
fn a_quotation_may_begin_or_end_with_the_dashes_that_are_there() {
    for (source, quote) in [
        ("use --force here", "--force"),
        ("- force it", "- force"),
        ("then i-- stop", "i--"),
        ("he said — no", "said--"),
        ("to −5 then", "-5"),
    ] {
        assert!(find(source, quote).is_some(), "{quote:?} in {source:?}");
    }
}
