//! What a sentence says of a value that it holds. To hold "30" is not to give 30 as a head count.

use crate::claim::Predicate;
use crate::extract::clauses::{self, TRANSFERS};
use crate::extract::patterns::{self, DAY, PLACE, QUALIFIER, SETTING, TRADES, YEAR};
use crate::extract::products;
use crate::subject::{ACTOR, KINDS, OBJECT, PARTIES, Subject};
use crate::words;

/// Stands for the value, or for who holds an office.
const VALUE: char = '\u{e002}';
/// Stands for the office.
const TITLE: char = '\u{e003}';
const STAFF: &str =
    "(?:people|employees|staff|workers|team members|members of staff|colleagues|person|strong)";

pattern!(CHIEF = r"\bCEO\b|(?i-u:chief executive(?: officer)?)");
pattern!(ANY_YEAR = r"\b{YEAR}\b");

/// Whether `sentence` says that the person of this name has given up an office.
pub(super) fn tells_of_departure(sentence: &str, name: &str) -> bool {
    let surname = name.rsplit(' ').next().unwrap_or(name);
    sentence.match_indices(surname).any(|(at, _)| GONE.is_match(&sentence[at + surname.len()..]))
}

pub(super) fn is_dated(passage: &str) -> bool {
    ANY_YEAR.is_match(passage)
}

// Where each kind of value can stand.
pattern!(
    AS_FOUNDING = "(?:(?i-u:found(?:ed|ing)|established|establishment|incorporat(?:ed|ion)|formed|formation|formally registered|commenced|inception|started(?: out| life| business| operations)?|beg[au]n(?: trading| life| business| operations| operating)?|created|first opened|opened for business|set up|spun (?:out|off)|was (?:created|launched|born)|opened (?:its|our) doors)\
     (?: (?:[{ACTOR}{OBJECT}]|the company|the business|it))?(?: (?:by|as|in|of|from) [^0-9]+?)?(?: back| \\w+ years ago)?(?: in| on|:)? \
     |(?:in business|trading|operating) since |(?:dat(?:es?|ing)|roots|origins|history|go(?:es|ing)?) (?:back to|from) |[Ee]st\\.? ){DAY}{VALUE}\
     |{VALUE},? [^0-9]*\\b(?:(?:founded|established|started) (?:[{ACTOR}{OBJECT}]|the company)|{ACTOR} was (?:founded|established))"
);
pattern!(
    AS_STAFF = "(?:^|[:,] |'s |(?:^|, |(?:{ACTOR}|{KINDS}) )[Ww]ith |\\b(?i-u:employ(?:s|ed|ing)?|ha(?:s|ve|d)|its|our|an?|the|is|are|numbers|counts|now|today|currently|stands at\
     |(?:team|staff|workforce|headcount|company|crew|total|organi[sz]ation|family|passion|work|efforts|talents?) of|(?:made up|consists|comprised|composed) of|employment (?:to|for)|(?:grown|grew|expanded|risen|rose|home)(?: from [0-9,]+)? to) ){VALUE}[ -](?:[a-z-]+ )?{STAFF}\
     |(?:team of|staff of|{ACTOR} (?:has|have|employs?)|^) ?{VALUE} (?:[a-z-]+ ){{0,2}}{TRADES}|{ACTOR} (?:is|has) [^;]* (?:with|and) {VALUE} (?:employees|staff)|headcount from [0-9,]+ to {VALUE}|{ACTOR} (?:is|are) a team of {VALUE} [a-z]+s\\b\
     |(?i-u:employs?|employing|employees|headcount|team|staff|workforce)(?: (?:at|of) {OBJECT})?(?::| is| of| numbers|(?: now)? stands at| has grown to)?(?: now)? {VALUE}\
     (?:[,.;)]|$| (?:in|at|across|and|around|worldwide|globally|today)\\b)"
);
pattern!(
    AS_SEAT = "(?:(?i-u:headquarter(?:s|ed)|head office|main office|hq)(?: of {OBJECT})?(?: (?:is|are|now|located|situated|based|sits?|moved|from {PLACE}))*(?: in| at(?: the [^,]+? in)?| on [^,]+,| to|:)\
     |(?:^|\\b(?:is|are|and|company|firm|business|startup|people|team) |[{ACTOR},] )(?:[a-z]+ly |now )?(?i-u:based|located|situated) (?:in|out of)|\\bhome (?:is|in))\
     [ ]{SETTING}(?:{PLACE}, )*(?:the )?{VALUE}(?:[^']|$)|{VALUE}(?:-based|-headquartered| headquarters| head office| HQ| home\\b)"
);
pattern!(
    AS_HOLDER = "{VALUE}(?: \\([^)]*\\))?(?:,|:| [-–—|]|(?:,? who)? (?:is|became|(?:has been|was)(?: (?:appointed|named|elected|promoted to))?)|,? (?:[^,]*? )??as)? \\(?\
     (?:(?:now|currently|the|an?|our|its|company's|current|new|[{ACTOR}{OBJECT}](?:'s)?|(?i-u:(?:co-?)?founder|president|chair[a-z]*)(?:,| and| &)) )*{TITLE}\
     |{TITLE}(?: (?:and|&) [A-Za-z-]+)?(?: (?:of|at) {OBJECT})?(?: is|:)? (?:Dr\\.? )?{VALUE}\
     |(?:^|(?:[Tt]he|[Ii]ts|'s|{ACTOR}|^(?:Co-)?[Ff]ounder (?:and|&)) ){TITLE}(?: (?:of|at) {OBJECT})?, {VALUE}"
);
pattern!(
    AS_FUNDING = "(?i-u:rais(?:ed|es|ing)|(?:funding|financing|round|series [a-h]|investment|grant)(?: raised)?(?: of| worth| totall?ing| to| is|:)) (?:a total of |an? |another |its |{QUALIFIER})*{VALUE}\
     |(?:'s|\\b(?i-u:its|announc[a-z]+|clos[a-z]+|complet[a-z]+|secur[a-z]+|receiv[a-z]+|land[a-z]*|won|wins|awarded|attract[a-z]*|backed by|with)) (?:[a-z]+ )*{VALUE} \
     (?:in |of )?(?:an? |its |new )?(?i-u:funding|financing|round|series [a-h]|(?:pre-)?seed|grant|venture|(?:investment )?from)\\b\
     |secure[ds] {VALUE} to |(?:invested {VALUE}|{VALUE} (?:[A-Za-z-]+ )*(?:investment|round)) (?:in|into|for) {OBJECT}"
);
pattern!(
    AS_PRODUCT = "\\b(?i-u:(?:mak|develop|provid|manufactur|design|produc|offer|sell|build|creat|suppl|deliver|operat|launch|releas|introduc|ship|speciali[sz]|focus|implement|install|arrang|distribut|import|stock)[a-z]*|built|sold|known for|flagship|leading|source (?:in [a-z ]+ )?for|(?:products|services|brands|solutions) include)\\b[^.;]*{VALUE}\
     |(?:{ACTOR}'s|\\b[Ii]ts|\\b[Oo]ur|\\b(?:is|are) (?:an?|the)(?: [A-Za-z-]+)*) {VALUE}|{VALUE}[^.;]*(?:{ACTOR}'s|(?:from|by) {OBJECT})\
     |(?:{ACTOR}'s|\\b[Oo]ur) (?:(?:new|latest|own) |(?:[a-z-]+ ){{0,3}}(?:(?:selection|range|line) of (?:[a-z-]+,? )*|(?:tool|product|platform|brand|app),? )){VALUE}|[{ACTOR}{OBJECT}](?:,| is| are) (?:an?|the) (?:[\\w'-]+,? )*{VALUE}|{VALUE}(?:[®™]| (?:was|is) (?:developed|designed|built)\\b)|{OBJECT} {VALUE}|^With the {VALUE}, {ACTOR}|(?:^|, ){VALUE} (?:helps|lets|gives|enables|provides|offers|delivers) "
);

// What takes it back. A `REACH` ends the part of the sentence that bears on the value.
pattern!(
    REACH = r#"[:;“"]|\b(?:which|who|where|said|says|told|adding|but|after|to [a-z]|led by|from \p{{Lu}}|and (?:previously|formerly|will|would|plans|had|was|has|is|served))"#
);
pattern!(
    ASIDE = r#"\([^){VALUE}{TITLE}]*\)|^["“][^"”{VALUE}{TITLE}]*["”]|, an? [^,{VALUE}{TITLE}]+,|[Nn]ot[ -]for[ -]profit|not only"#
);
pattern!(
    DENIAL = r"\?|\b(?:false\w*|untrue|not (?:true|correct|so)|wrong(?:ly)?|incorrect\w*|mistaken\w*|myth|den(?:y|ies|ied)|[Rr]umou?r\w*|[Rr]eportedly)\b"
);
pattern!(
    DOUBT = r"n't\b|\b(?:[Nn]ot|[Nn]ever|no longer|[Nn]either|nor|would|could|might|may|will|in talks|(?:plans?|aims?|hopes?|wants?|intends?|set|seeking|looking) to|expect\w*|[Ii]f|[Ww]hether|[Ii]magine|[Ss]uppose)\b"
);
pattern!(
    PAST = "\\b(?:[Ff]ormer(?:ly)?|[Pp]reviously|used to|[Uu]ntil|[Ee]x-\\w+|once|then|outgoing|the late|employed|had|served|discontinued|stopped\
     |(?:was|were) (?:\\w+ )?(?:CEO|[Cc]hief|headquartered|based|led)|(?:from|between) {YEAR} (?:to|and)|{YEAR}[–-][0-9]+)\\b\
     |\\b(?:was(?: the)?|late) {TITLE}|(?:succeed|replac)\\w+ {VALUE}"
);
pattern!(DATED_COUNT = r"(?i-u:as of|at the end of|at year[ -]end)");
pattern!(
    DEPARTURE = r"\b(?:step(?:s|ped|ping) down|resign\w+|retir(?:e|ed|es|ing)|step down|left|leaves|leaving|departed|ousted|fired|sacked|replaced by|succeeded by|died)\b"
);
pattern!(
    GONE = r"^(?: [a-z]+){{0,3}} (?:step(?:ped|s) down|resigned|was (?:ousted|fired|replaced|succeeded))\b"
);
pattern!(
    LESSER = "(?i-u:deputy|vice|assistant|regional|divisional|to the)[ -]{TITLE}\
     |{VALUE} (?:[a-z-]+ )?{STAFF} (?:who use|signed|registered|attend|in [^,.]* and [0-9])\
     |(?i-u:based|located) in {VALUE}(?:, {PLACE})*,? and \\p{{Lu}}|(?:companies|businesses|organi[sz]ations|firms|employers|teams|enterprises) (?:with|of) {VALUE}|{VALUE} as {TITLE}, \\p{{Lu}}|established as (?:an?|the|one of the) (?:[a-z-]+ )?lead|announc\\w+ {VALUE} in \\w+ for \
     |{VALUE} (?:[a-z-]+ )?{STAFF} (?:with an?|trained|(?:in|on) (?:our|its|the) [a-z]+ (?:team|department))\\b|\\b(?:support|sales|research|service|design|engineering|leadership|management) team of {VALUE}\
     |^In (?:Asia|Europe|Africa|(?:North|South|Latin) America|the US), [^;]*(?:headquarter|based)|{TITLE} (?:of|for) (?:its|our|Asia|Europe|(?:North|South|Latin) America)\\b\
     |(?:owned by|part of|belongs to) (?:an? [a-z]+ with )?{VALUE}|\\b(?:{PARTIES}) are (?:based|located)|founder [^,]* was born|{VALUE} as the (?:sole|exclusive|official) |started in {VALUE} to [a-z]+ (?:its|our) \
     |{VALUE}(?: valuation| for (?:the |charity|\\p{{Lu}})| in (?:revenue|sales|donations|aid))|\\b(?:buys|purchases|uses|sources) (?:[a-z]+ )?{VALUE}"
);
// A head count that goes on to say where or on what is that of a part, unless what follows is the whole.
pattern!(
    OF_A_PART = "{VALUE} (?:[a-z-]+ )?{STAFF} (?:(?:[a-z]+ing|based|located) )?(?:at|on|in|for|within|using|(?:dedicated|assigned) to) (.*)"
);
pattern!(
    THE_WHOLE = r"^(?:[{ACTOR}{OBJECT}](?:[^']|$)|total|all\b|present|(?:the )?(?:end|start|year)\b|(?:{QUALIFIER})?[0-9]|(?:the )?\p{{Lu}}[\w ]*(?:[,.]|$)|(?:[\w-]+ ){{0,3}}(?:offices|sites|locations|countries|continents|years|headquarters|head office|payroll|books)\b)"
);

// Who else it may be said of.
pattern!(
    OTHER_PARTY = "(?i-u:\\b(?:{TRANSFERS})\\b)|(?:{ACTOR}'s|\\b(?i-u:its|an?|the)) (?:[a-z]+ )?(?:{PARTIES})(?:,| [^o]| o[^f]| of [^a-z])|\\b(?:{PARTIES}),? \\p{{Lu}}\
     |{TITLE} (?:of|at) (?:\\p{{Lu}}|{OBJECT}'s)|[a-z] \\p{{Lu}}\\w*, (?:which|a \\w+ (?:company|firm))"
);
pattern!(
    OTHER_SUBJECT = r"(\p{{Lu}}[\w&-]*)(?:'s {VALUE}|(?:'s)? {TITLE}|,? (?:which |that )?(?:(?:is|was|now|also) )*(?:founded (?:in|on)|established (?:in|on)|headquarter|based|employs|has {VALUE}|(?:has )?raised|builds|makes|sells|develops))"
);
// With no mark of the entity, "Founded in 2004, Holm makes…" has another subject.
pattern!(
    INTRODUCES_ANOTHER = r"^[^{VALUE}]+ [-–—] {VALUE}|^[A-Z][a-z]+(?:ed|ing) [^;]*{VALUE}[^;]*, (?:[Tt]he )?\p{{Lu}}[\w&'-]*(?: [\p{{Lu}}&]\S*)*(?: [a-z]|$)"
);
pattern!(OWN_SUBJECT = "^(?:The|An?|This|These|His|Her|Their|He|She|They) (.*)");
pattern!(
    INTRODUCES_OWN =
        r"^(?:Founded|Established|Opened|Created|Based|Located) [^;]*{VALUE}[^;]*?, {ACTOR}('s .*)"
);
pattern!(
    POSSESSION = r"[{ACTOR}{OBJECT}]'s ((?:[\w-]+,? )+?)(?:was|were|is|are|has|have|employs|began|started|raised|based|founded|established)\b"
);
pattern!(
    ITSELF = "^(?:(?:global|total|main|corporate|current|new|latest|registered) )?(?:headquarters|[Hh]ead [Oo]ffice|office|HQ|home|team|staff|workforce|headcount|story|history|(?:[A-Za-z ]+ )?(?:round|funding))"
);
pattern!(
    OWN_OBJECT = "(?:^At|(?i-u:headcount|staff|workforce|team|employees|people|works?|headquarters|office|funding|round|investment|founded|established|started|set up|made|built|developed|sold)|{VALUE})\
     (?: (?:of|at|in|into|for|by|from))? {OBJECT}|{VALUE}-[a-z]+ (?:[a-z]+ )*{OBJECT}|{OBJECT}'s|{OBJECT}(?:, (?:an?|the)(?: [\\w-]+){{0,4}})? {VALUE}"
);

/// The value as `passage` gives it: a head count with its "more than", and a founding as a year.
pub(super) fn exact(predicate: Predicate, value: &str, passage: &str) -> Option<String> {
    let exact =
        match predicate {
            Predicate::Employees => patterns::counts(passage)
                .find(|it| words::holds(it, value) || words::holds(value, it)),
            Predicate::Founded => ANY_YEAR.find(value).map(|year| year.as_str()),
            Predicate::Hq | Predicate::Ceo => Some(value).filter(|it| {
                !it.starts_with(|c: char| c.is_lowercase() || c.is_numeric()) && !it.ends_with("'s")
            }),
            Predicate::Product => Some(value)
                .filter(|it| !products::is_no_product(it) && !is_cut_at_comma(it, passage)),
            _ => Some(value),
        };
    exact.map(str::to_owned)
}

pattern!(NEXT_ADJECTIVE = "^, [a-z-]+ (?:and [a-z-]+ )?[a-z]");

/// As "accurate" is in "accurate, affordable mirrors".
fn is_cut_at_comma(value: &str, passage: &str) -> bool {
    let is_cut = |at: &std::ops::Range<usize>| NEXT_ADJECTIVE.is_match(&passage[at.end..]);
    !value.contains(' ')
        && value.starts_with(char::is_lowercase)
        && words::places(passage, value).iter().any(is_cut)
}

/// A masked passage, with marks at one place of the value.
pub(super) struct MarkedPassage {
    predicate: Predicate,
    is_of_a_person: bool,
    text: String,
}

fn marked(text: &str, part: &str, mark: char) -> Vec<String> {
    words::places(text, part)
        .into_iter()
        .map(|at| format!("{}{mark}{}", &text[..at.start], &text[at.end..]))
        .collect()
}

impl MarkedPassage {
    pub(super) fn all(
        predicate: Predicate,
        value: &str,
        masked: &str,
        subject: &Subject,
    ) -> Vec<Self> {
        let (masked, value) = (masked.replace([VALUE, TITLE], " "), subject.mask(value, false));
        let (first, second) = value.split_once(", ").unwrap_or((&value, ""));
        let texts = match predicate {
            Predicate::Role if subject.is_person => {
                marked(&masked.replace([ACTOR, OBJECT], &VALUE.to_string()), first, TITLE)
            }
            Predicate::Role if !second.is_empty() => marked(&masked, first, VALUE)
                .iter()
                .flat_map(|it| marked(it, second, TITLE))
                .collect(),
            Predicate::Ceo => marked(&CHIEF.replace_all(&masked, TITLE.to_string()), &value, VALUE),
            _ => marked(&masked, &value, VALUE),
        };
        texts
            .into_iter()
            .map(|text| Self { predicate, is_of_a_person: subject.is_person, text })
            .collect()
    }

    fn is_of_an_office(&self) -> bool {
        matches!(self.predicate, Predicate::Ceo | Predicate::Role)
    }

    /// Up to where the sentence turns to something else, and without its asides.
    fn reach(&self) -> String {
        let text = ASIDE.replace_all(&self.text, "");
        let last = text.find(VALUE).max(text.find(TITLE)).unwrap_or_default();
        let end = REACH.find_at(&text, last).map_or(text.len(), |it| it.start());
        // "Ilka Voss, CEO of X, will speak" leaves no doubt about her office.
        let comma = text[last..end].find(", ").filter(|_| self.is_of_an_office());
        text[..comma.map_or(end, |at| last + at)].to_owned()
    }

    pub(super) fn fits_its_predicate(&self) -> bool {
        let frame = match self.predicate {
            Predicate::Founded => &AS_FOUNDING,
            Predicate::Employees => &AS_STAFF,
            Predicate::Hq => &AS_SEAT,
            Predicate::Funding => &AS_FUNDING,
            Predicate::Product => &AS_PRODUCT,
            // The value has both the name and the office, in the sentence's own words.
            Predicate::Role if !self.text.contains(TITLE) => return true,
            _ => &AS_HOLDER,
        };
        frame.is_match(&self.text) || frame.is_match(&ASIDE.replace_all(&self.text, ""))
    }

    pub(super) fn is_of_the_entity(&self, is_own_voice: bool) -> bool {
        if self.is_of_a_person {
            return self.text.contains(VALUE);
        }
        let reach = self.reach();
        let is_its_object = self.text.contains(OBJECT)
            && (self.is_of_an_office() || OWN_OBJECT.is_match(&self.text));
        let has_own_subject =
            matches!(self.predicate, Predicate::Founded | Predicate::Hq | Predicate::Employees)
                && OWN_SUBJECT.captures(&self.text).is_some_and(|it| !ITSELF.is_match(&it[1]));
        let is_named = self.text.contains(ACTOR)
            || is_its_object
            || (is_own_voice
                && !self.text.contains(OBJECT)
                && !has_own_subject
                && !INTRODUCES_ANOTHER.is_match(&self.text));
        let is_another = |found: regex::Captures<'_>| {
            !words::is_among(
                "It We Our The Its Proudly Now Global As New Group Interim Acting Current Company Founder",
                &found[1],
            )
        };
        // Of an office, "Ilka Voss, CEO of X, which makes lenses" names no other subject.
        let before = &reach[..reach.find(VALUE).map_or(reach.len(), |at| at + VALUE.len_utf8())];
        let is_of_a_possession = !self.is_of_an_office()
            && self.predicate != Predicate::Product
            && POSSESSION.captures(before).is_some_and(|it| !ITSELF.is_match(&it[1]));
        let introduces_a_possession = INTRODUCES_OWN
            .captures(&self.text)
            .is_some_and(|it| !clauses::stands_for_it(&it[1]) && !ITSELF.is_match(&it[1][3..]));
        is_named
            && !introduces_a_possession
            && !is_of_a_possession
            && !OTHER_PARTY.is_match(if self.is_of_an_office() { &reach } else { before })
            && !OTHER_SUBJECT.captures_iter(before).any(is_another)
    }

    /// Whether it is said outright, of the present, and of the whole.
    pub(super) fn is_asserted(&self) -> bool {
        let (reach, text) = (self.reach(), &self.text);
        let may_be_past = match self.predicate {
            Predicate::Founded | Predicate::Funding => true,
            Predicate::Employees => DATED_COUNT.is_match(text),
            _ => false,
        };
        let has_gone = self.is_of_an_office() && DEPARTURE.is_match(text);
        let is_past = !may_be_past && PAST.is_match(&reach);
        !(DENIAL.is_match(text)
            || DOUBT.is_match(&reach)
            || LESSER.is_match(text)
            || OF_A_PART.captures(text).is_some_and(|it| !THE_WHOLE.is_match(&it[1]))
            || has_gone
            || is_past)
    }
}
