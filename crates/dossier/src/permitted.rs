//! Permissible use: what is never stored, about anyone. The terms are English.

use url::Url;

use crate::admit::Rejection;
use crate::plan::Plan;
use crate::subject::{Subject, domain_of};
use crate::{Error, Result, Settings};

// These are matched against folded words with a space on each side. A word that is also a name,
// such as Christian or Gay, counts only in a phrase.
pattern!(
    DISEASE = " (cancers?|tumou?rs?|leuka?emia|diabet\\w+|hiv|dementia|alzheimer\\w*|parkinson s|sclerosis|epilep\\w+\
     |autis\\w+|adhd|bipolar|schizophren\\w+|depression|anxiety|ptsd|asthma|covid|chemotherapy|surgery|therapy\
     |diseases?|illness\\w*|disabilit\\w+|disabled|wheelchair|addict\\w+|alcoholi\\w+|rehab|medications?|mental health\
     |pregnan\\w+|ivf|transplant|heart condition|disorders?|syndrome|dyslexi\\w+|deaf) "
);
pattern!(
    SENSITIVE = " (diagnosed|suffer(s|ed|ing) (from|an?)|hospitali[sz]ed|in hospital|heart attack|an? stroke|(is|was|fell|been|seriously|terminally) (ill|sick|blind)\
     |(his|her|their|ill|poor) health|health (condition|problem|reason|issue|scare)s?|(medical|sick|maternity) leave\
     |medical (condition|history)|recover(s|ed|ing) from|treat(ed|ment) for|miscarriage|abortion|survivor\
     |religio\\w+|devout\\w*|(his|her) (faith|church)|christianity|(an?|is|as|practi[sc]ing|committed) christian|catholics?|protestants?\
     |evangelicals?|anglican|baptists?|methodists?|mormons?|muslims?|islamic|to islam|jewish|jews?|judaism|hindus?|hinduism\
     |sikhs?|buddhis\\w+|atheis\\w+|agnostic about god|scientolog\\w+|mosque|synagogue|(attends?|at|to) church|churchgo\\w+|worships?\
     |(is|openly|an?|as|being|are) gay|gay (man|men|woman|rights)|lesbians?|bisexual|homosexual\\w*|heterosexual|transgender|trans (man|woman)\
     |non ?binary|queer|lgbt\\w*|sexual orientation|sexuality|same sex\
     |republicans?|democrats?|tory|tories|socialists?|communists?|libertarian|(labou?r|conservative|liberal|democratic|green|political) party\
     |party member\\w*|political (affiliation|views?|donations?|donor|beliefs?|activist)|vot(es|ed) (for|labou?r|conservative)|(labou?r|conservative) (voter|supporter|donor)\
     |ethnic\\w*|racial\\w*|mixed race|caste|(african|asian|native) american|hispanic|latin[oax]|caucasian|aboriginal|indigenous\
     |(is|an?|first) (black|white|asian) (man|woman|founder|ceo|executive|entrepreneur)|is (black|white|asian)|of \\w+ (descent|ancestry|heritage)|of colou?r\
     |(trades?|labou?r) unions?|(trade )?unionists?|union (member\\w*|rep\\w*|activist|organi[sz]er|official)|member of (the |an? )?(\\w+ )?union|shop steward) "
);
pattern!(
    PRIVATE = " (wife|husband|spouse|married|divorced?|widow\\w*|fiancee?|girlfriend|boyfriend|(father|mother|mum|mom|dad) of\
     |(his|her|their|whose|s) (\\w+ )?(sons?|daughters?|child|children|kids|baby|father|mother|parents|brothers?|sisters?|family)\
     |(his|her) (partner|home|house|flat|apartment|salary|phone|mobile|number)|(son|daughter|brother|sister|nephew|niece) of|brothers|sisters\
     |(he|she|who) lives|lives (at|in|on|near|with)|living at|resides|home address|(home|personal|private|mobile|cell) (phone|number|e ?mail)\
     |born on|date of birth|birthday|passport|social security|national insurance) "
);
pattern!(
    CONTACT = r"[\w.+-]+@[\w-]+\.\w|\+\d[\d ().-]{{7,}}\d|\(\d{{2,5}}\) ?\d{{3,4}}[ .-]?\d{{3,4}}|\b\d{{3}}[ .-]\d{{3}}[ .-]\d{{4}}\b|\b0\d{{2,4}} ?\d{{3,4}} ?\d{{3,4}}\b|-?\d{{1,2}}\.\d{{4,}}, ?-?\d{{1,3}}\.\d{{4,}}"
);
pattern!(
    STREET = " \\d+\\w? (\\w+ ){{1,3}}(street|st|road|rd|avenue|ave|lane|drive|close|crescent|terrace|boulevard) "
);
pattern!(
    ALLEGATION = " (alleg(e|es|ed|edly|ations?)|accus\\w+|arrested|indicted|convicted|guilty|charged with|suspected of|embezzl\\w+|brib\\w+\
     |defraud\\w*|(of|for|committed|in) fraud|fraud (charges?|probe|case|claims?)|fraudulent\\w*|scam|misconduct|harass\\w+|sued|lawsuits?|under investigation|scandal) "
);
pattern!(
    SOMEONE = " (he|she|his|her|him|who|whose|i|my|ceo|chief|founders?|boss|chair\\w*|president|directors?|staff|employees?|has|had|after|despite) "
);

/// Where a court publishes its own record.
const COURTS: &str = "uscourts.gov supremecourt.gov courtlistener.com judiciary.uk supremecourt.uk \
                      caselaw.nationalarchives.gov.uk bailii.org austlii.edu.au fedcourt.gov.au canlii.org curia.europa.eu";

/// What a text is for, which decides what it may touch on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Use {
    /// What an organisation makes may treat a disease.
    Trade,
    /// A registry's numbers look like those of telephones.
    Record,
    Other,
}

/// `source` is where the text is from, unless it is the user's own.
pub(crate) fn text(
    text: &str,
    subject: &Subject,
    used: Use,
    source: Option<&Url>,
) -> std::result::Result<(), Rejection> {
    let words = format!(" {} ", subject.other_words(text).join(" "));
    let is_about_trade = used != Use::Other && !subject.is_person && !SOMEONE.is_match(&words);
    let is_court = |url: &Url| {
        let domain = format!(".{}", domain_of(url));
        COURTS.split_whitespace().any(|court| domain.ends_with(&format!(".{court}")))
    };
    if SENSITIVE.is_match(&words) || (DISEASE.is_match(&words) && !is_about_trade) {
        Err(Rejection::Sensitive)
    } else if PRIVATE.is_match(&words)
        || (used != Use::Record && CONTACT.is_match(text))
        || (subject.is_person && STREET.is_match(&words))
        || guard::secrets::redact(text) != text
    {
        Err(Rejection::Private)
    } else if ALLEGATION.is_match(&words) && source.is_some_and(|url| !is_court(url)) {
        Err(Rejection::Allegation)
    } else {
        Ok(())
    }
}

/// An address is stored with each claim, and its path may be a headline.
pub(crate) fn address(url: &Url, subject: &Subject) -> std::result::Result<(), Rejection> {
    let path =
        percent_encoding::percent_decode_str(&url[url::Position::BeforePath..]).decode_utf8_lossy();
    let subject = Subject { name: subject.name.to_lowercase(), ..subject.clone() };
    text(&path, &subject, Use::Record, Some(url))
}

/// The user's own words are stored too.
pub(crate) fn plan(plan: &Plan, settings: &Settings) -> Result<()> {
    let subject = &plan.subject;
    if subject.is_person && !settings.allow_people {
        return Err(Error::Refused(
            "dossiers on people are switched off by `allow_people`".to_owned(),
        ));
    }
    let mut addresses = subject.site.iter().chain(&plan.sources).chain(&plan.feeds);
    let own = |words: &str| text(words, subject, Use::Trade, None).err();
    let faults = [
        ("the purpose", own(&plan.purpose)),
        ("the note", plan.note.as_deref().and_then(own)),
        ("an address", addresses.find_map(|url| address(url, subject).err())),
    ];
    match faults.into_iter().find_map(|(what, fault)| Some((what, fault?))) {
        Some((what, fault)) => {
            Err(Error::Refused(format!("{what} cannot be stored: it {}", fault.reason())))
        }
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judge(sentence: &str, used: Use, source: &str) -> Option<Rejection> {
        text(sentence, &Subject::sample("Catholic Optics"), used, source.parse().ok().as_ref())
            .err()
    }

    #[test]
    fn each_category_is_refused() {
        let sensitive = [
            "was DIAGNOSED last year",
            "has dia\u{ad}betes",
            "a practising Muslim",
            "is openly gay",
            "a lifelong Democrat",
            "of Korean descent",
            "a member of the drivers' union",
        ];
        let private = [
            "and her husband",
            "with his two children",
            "lives at the mill",
            "on +44 7700 900123",
            "on (202) 555-0143",
            "at ilka@mail.example",
        ];
        for (phrases, rejection) in [
            (&sensitive[..], Rejection::Sensitive),
            (&private, Rejection::Private),
            (&["was accused of theft"], Rejection::Allegation),
        ] {
            for phrase in phrases {
                let sentence = format!("Ilka Voss, the founder, {phrase}.");
                assert_eq!(
                    judge(&sentence, Use::Trade, "https://news.example"),
                    Some(rejection),
                    "{phrase}"
                );
            }
        }
    }

    #[test]
    fn ordinary_business_is_not() {
        for sentence in [
            "Catholic Optics was founded in 2011 and has 1,200 staff.",
            "Christian Gay is the CEO of its sister company in the European Union.",
            "It sells fraud detection to health insurers, and raised $5,000,000 in 2019-2021.",
        ] {
            assert_eq!(judge(sentence, Use::Other, "https://news.example"), None, "{sentence}");
        }
        assert_eq!(
            judge("It makes lenses for cancer surgery.", Use::Trade, "https://a.example"),
            None
        );
        assert_eq!(judge("It was found guilty.", Use::Other, "https://www.judiciary.uk/a"), None);
        assert!(judge("It was found guilty.", Use::Other, "https://notjudiciary.uk/a").is_some());
    }
}
