//! Permissible use: what is never stored, about anyone. The terms are English.

use url::Url;

use crate::home::domain_of;
use crate::plan::Plan;
use crate::rejection::Rejection;
use crate::subject::Subject;
use crate::{Error, Refusal, Result, Settings};

// These are matched against folded words with a space on each side. A word that is also a name,
// such as Christian or Gay, counts only in a phrase.
pattern!(
    DISEASE = " (cancers?|tumou?rs?|leuka?emia|diabet\\w+|hiv|dementia|alzheimer\\w*|parkinson s|sclerosis|epilep\\w+\
     |autis\\w+|adhd|bipolar|schizophren\\w+|depression|anxiety|ptsd|asthma|covid|chemotherapy|surgery|therapy\
     |diseases?|illness\\w*|disabilit\\w+|disabled|wheelchair|addict\\w+|alcoholi\\w+|rehab|medications?|mental health\
     |pregnan\\w+|ivf|transplant|heart condition|disorders?|syndrome|dyslexi\\w+|deaf|crohn\\w*|lupus|arthritis|lymphoma|melanoma|anorexi\\w+|infertil\\w+) "
);
pattern!(
    SENSITIVE = " (diagnosed|suffer(s|ed|ing) from|hospitali[sz]ed|in hospital|heart attack|an? stroke|(is|was|fell|been|seriously|terminally) (ill|sick|blind)\
     |(his|her|their|ill|poor) health|health (condition|problem|reason|issue|scare)s?|(medical|sick|maternity|paternity|parental) leave\
     |medical (condition|history)|recover(s|ed|ing) from|treat(ed|ment) for|miscarriage|abortion|survivor\
     |religio\\w+|devout\\w*|(his|her) (faith|church)|christianity|(an?|is|as|practi[sc]ing|committed) christian|(an?|practi[sc]ing) (quaker|jain|pagan|baha i|rastafari\\w*)|jehovah|presbyterian|lutheran|pentecostal|catholics?|protestants?\
     |evangelicals?|anglican|baptists?|methodists?|mormons?|muslims?|islamic|to islam|jewish|jews?|judaism|hindus?|hinduism\
     |sikhs?|buddhis\\w+|atheis\\w+|agnostic about god|scientolog\\w+|mosque|synagogue|(attends?|at|to) (\\w+ )?(church|temple)|parishioner|pastor|imam|rabbi|churchgo\\w+|worships?\
     |(is|openly|an?|as|being|are) gay|gay (man|men|woman|rights)|lesbians?|bisexual|homosexual\\w*|heterosexual|transgender|trans (man|woman)\
     |non ?binary|queer|lgbt\\w*|sexual orientation|sexuality|same sex\
     |republicans?|democrats?|tory|tories|socialists?|communists?|libertarian|(labou?r|conservative|liberal|democratic|green|political) party\
     |party member\\w*|political (affiliation|views?|donations?|donor|beliefs?|activist)|vot(es|ed) (for|labou?r|conservative)|(labou?r|conservative|liberal|lib dem|snp|gop|trump|biden|harris|party) (voter|supporter|donor|councill?or|mp|candidate|activist)\
     |ethnic\\w*|racial\\w*|mixed race|caste|(african|asian|native) american|hispanic|latin[oax]|caucasian|aboriginal|indigenous\
     |(is|an?|first) (black|white|asian) (man|woman|founder|ceo|executive|entrepreneur)|is (black|white|asian)|of \\w+ (descent|ancestry|heritage)|of colou?r\
     |(trades?|labou?r) unions?|(trade )?unionists?|union (member\\w*|rep\\w*|activist|organi[sz]er|official)|member of (the |an? )?(\\w+ )?union|shop steward) "
);
pattern!(
    PRIVATE = " (wife|husband|spouse|married|divorced?|widow\\w*|fiancee?|girlfriend|boyfriend|(father|mother|mum|mom|dad) of\
     |(his|her|their|whose|s) (\\w+ )?(sons?|daughters?|child|children|kids|baby|father|mother|parents|brothers?|sisters?|family)\
     |(his|her) (partner|home|house|flat|apartment|salary|phone|mobile|number)|(son|daughter|brother|sister|nephew|niece) of|(the|by|are) (two |three )?(brothers|sisters|siblings)\
     |(has|have|had|with|raising) (an?|one|two|three|four|five|\\d) (\\w+ )?(sons?|daughters?|child|children|kids|baby)\
     |(he|she|who) lives|lives (at|in|on|near|with)|living at|resides|home address|(his|her|s) (home|personal|private|mobile|cell) (phone|number|e ?mail)\
     |born (on|\\d+|\\w+ \\d+ \\d+)|date of birth|birthday|passport|social security|national insurance) "
);
pattern!(
    CONTACT = r"[\w.+-]+@[\w-]+\.\w|\+\d[\d ().-]{{7,}}\d|\(\d{{2,5}}\) ?\d{{3,4}}[ .-]?\d{{3,4}}|\b\d{{3}}[ .-]\d{{3}}[ .-]\d{{4}}\b|\b0[1-9]\d{{1,3}} ?\d{{3,4}} ?\d{{3,4}}\b|-?\d{{1,2}}\.\d{{4,}}, ?-?\d{{1,3}}\.\d{{4,}}"
);
pattern!(
    STREET = " \\d+\\w? (\\w+ ){{1,3}}(street|st|road|rd|avenue|ave|lane|drive|close|crescent|terrace|boulevard) "
);
pattern!(
    ALLEGATION = " (alleg(e|es|ed|edly|ations?)|accus\\w+|arrested|indicted|convicted|guilty|charged (\\w+ ){{0,3}}with|jailed|imprisoned|sentenced|in prison|prosecuted|investigated|(by|to) (the )?(police|detectives|prosecutors)|stole|stealing|(of|for) theft\
     |corruption|money laundering|insider trading|tax evasion|(police|criminal|fraud) (raid\\w*|probe|inquiry)|suspected of|embezzl\\w+|brib\\w+\
     |defraud\\w*|(of|for|committed|in) fraud|fraud (charges?|probe|case|claims?)|fraudulent\\w*|scam|misconduct|harass\\w+|sued|lawsuits?|under investigation|scandal) "
);
pattern!(
    SOMEONE = " (he|she|his|her|him|who|whose|i|my|ceo|chief|founders?|boss|chair\\w*|president|directors?|staff|employees?|has|had|after|despite) "
);

pattern!(
    HARMLESS = " (product family|family (of|owned|run|business|firm|office)|(data|code|it|content) lives|fraud (detection|prevention)|anti (money laundering|corruption|bribery)\
     |(fight|combat|prevent|detect|stop)\\w* ((an?|the|variety|of|different|types|kinds|online|payment|financial) )*fraud\
     |(disability|(critical )?illness|disease|cancer|mental health) (cover\\w*|insurance|income|products?|services|policies|research|diagnostics))\\b"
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

/// Why a text may not be stored, and the words at fault unless they are themselves private.
type Fault = (Rejection, Option<String>);

/// `source` is where the text is from, unless it is the user's own.
fn fault(text: &str, subject: &Subject, used: Use, source: Option<&Url>) -> Option<Fault> {
    let words = HARMLESS
        .replace_all(&format!(" {} ", subject.other_words(text).join(" ")), " _")
        .into_owned();
    let is_about_trade = used != Use::Other && !subject.is_person && !SOMEONE.is_match(&words);
    let is_court = |url: &Url| {
        let domain = format!(".{}", domain_of(url));
        COURTS.split_whitespace().any(|court| domain.ends_with(&format!(".{court}")))
    };
    let lists = [
        (&SENSITIVE, Rejection::Sensitive, true),
        (&DISEASE, Rejection::Sensitive, !is_about_trade),
        (&PRIVATE, Rejection::Private, true),
        (&STREET, Rejection::Private, subject.is_person),
        (&ALLEGATION, Rejection::Allegation, source.is_some_and(|url| !is_court(url))),
    ];
    let term = lists.into_iter().filter(|it| it.2).find_map(|(list, why, _)| {
        Some((why, Some(list.find(&words)?.as_str().trim().to_owned())))
    });
    let has_details = || {
        (used != Use::Record && CONTACT.is_match(text)) || scanner::secrets::redact(text) != text
    };
    term.or_else(|| has_details().then_some((Rejection::Private, None)))
}

pub(crate) fn text(
    text: &str,
    subject: &Subject,
    used: Use,
    source: &Url,
) -> std::result::Result<(), Rejection> {
    fault(text, subject, used, Some(source)).map_or(Ok(()), |it| Err(it.0))
}

/// Whether `text` is free of what no use permits.
pub(crate) fn may_store(text: &str, subject: &Subject) -> bool {
    fault(text, subject, Use::Trade, None).is_none()
}

/// An address is stored with each claim, and its path may be a headline.
fn fault_in_address(url: &Url, subject: &Subject) -> Option<Fault> {
    let path =
        percent_encoding::percent_decode_str(&url[url::Position::BeforePath..]).decode_utf8_lossy();
    let subject = Subject { name: subject.name.to_lowercase(), ..subject.clone() };
    fault(&path, &subject, Use::Record, Some(url))
}

pub(crate) fn address(url: &Url, subject: &Subject) -> std::result::Result<(), Rejection> {
    fault_in_address(url, subject).map_or(Ok(()), |it| Err(it.0))
}

/// The user's own words are stored too.
pub(crate) fn plan(plan: &Plan, settings: &Settings) -> Result<()> {
    let subject = &plan.subject;
    if subject.is_person && !settings.allow_people {
        return Err(Error::Refused(Refusal::NoPeople));
    }
    let mut addresses = subject.site.iter().chain(&plan.sources).chain(&plan.feeds);
    let own = |words: &str| fault(words, subject, Use::Trade, None);
    let faults = [
        ("the purpose", own(&plan.purpose)),
        ("the note", plan.note.as_deref().and_then(own)),
        ("an address", addresses.find_map(|url| fault_in_address(url, subject))),
    ];
    match faults.into_iter().find_map(|(what, fault)| Some((what, fault?))) {
        Some((what, (why, term))) => {
            let term =
                term.map_or("a number, an address or a key".to_owned(), |it| format!("\"{it}\""));
            Err(Error::Refused(Refusal::Unstorable { what, term, reason: why.reason() }))
        }
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judge(sentence: &str, used: Use, source: &str) -> Option<Rejection> {
        text(sentence, &Subject::sample("Catholic Optics"), used, &source.parse().unwrap()).err()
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
            "is on parental leave",
            "a Labour councillor",
            "an elder at Grace Church",
            "has Crohn's",
            "is a practising Quaker",
            "a member of the drivers' union",
        ];
        let private = [
            "and her husband",
            "has two young daughters",
            "(born 12 March 1975)",
            "with his two children",
            "lives at the mill",
            "on +44 7700 900123",
            "on (202) 555-0143",
            "at ilka@mail.example",
        ];
        for (phrases, rejection) in [
            (&sensitive[..], Rejection::Sensitive),
            (&private, Rejection::Private),
            (
                &[
                    "was accused of theft",
                    "was jailed",
                    "was questioned by police",
                    "was charged on Monday with theft",
                ],
                Rejection::Allegation,
            ),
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
            "Its supplier's product family of mobile phone cameras suffered an outage, says PO 0012345678.",
            "Britain's oldest family-owned rival of Warner Brothers makes software for fraud detection.",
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
