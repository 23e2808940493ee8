//! Proposals on sentences that the patterns do not read.

use super::{Gate, Rejection};
use crate::claim::{Candidate, Method, Predicate};
use crate::extract::tests::page;
use crate::snapshot::Rank;
use crate::subject::Subject;

/// Each row is "predicate | value | page", and the page's last sentence is quoted.
#[track_caller]
fn assert_judged(subject: &Subject, passes: bool, rows: &[&str]) {
    let judge = |row: &str| {
        let [predicate, value, text] = Vec::from_iter(row.split(" | "))[..] else { unreachable!() };
        let page = page(subject, Rank::ThirdParty, text);
        let (predicate, quote) =
            (Predicate::proposed(predicate).unwrap(), page.sentences.last().unwrap());
        Gate::new(&page, subject)
            .admit(&Candidate::prose(predicate, value, quote, Method::Proposal), 1)
            .err()
    };
    let is_right = |verdict: Option<Rejection>| match verdict {
        None => passes,
        Some(why) => !passes && matches!(why, Rejection::NotStated | Rejection::OtherEntity),
    };
    let wrong =
        Vec::from_iter(rows.iter().map(|row| (row, judge(row))).filter(|it| !is_right(it.1)));
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_true_proposal_passes_in_the_usual_wordings() {
    let rows = [
        "employees | 120 | Tarn Optics serves 400 customers with a team of 120 people.",
        "employees | 120 | As of 31 March 2026, Tarn Optics employed 120 people.",
        "employees | 120 people | A team of 120 people works at Tarn Optics.",
        "employees | 85 | This year the Tarn Optics workforce grew to 85 staff.",
        "employees | 120 | Tarn Optics makes lenses. The company now has 120 employees.",
        "employees | 1,200 | Tarn Optics' 1,200 employees got a bonus.",
        "employees | 120 | Tarn Optics has grown from 12 to 120 employees in five years.",
        "employees | 120 | Tarn Optics is a team of 120 engineers, designers and technicians.",
        "employees | 120 | Tarn Optics has 120 people working in its three offices.",
        "founded | 2009 | Tarn Optics was spun out of Holm College in 2009.",
        "ceo | Ilka Voss | “We could not be happier,” said Ilka Voss, co-founder and CEO of Tarn Optics.",
        "ceo | Ilka Voss | Ilka Voss, a former Holm engineer, is the CEO of Tarn Optics.",
        "role | Jon Park, CTO | Jon Park, CTO of Tarn Optics, will give the keynote.",
        "funding | £8m | Tarn Optics has secured £8m to expand its factory.",
        "funding | $12M | Tarn Optics Raises $12M Series A to Scale Lens Production",
        "funding | $12 million | Holm Ventures has invested $12 million in Tarn Optics.",
        "funding | $12 million | Holm Ventures led a $12 million investment in Tarn Optics.",
        "founded | 2011 | Tarn Optics is a not-for-profit founded in 2011.",
        "founded | March 2011 | Tarn Optics began trading in March 2011.",
        "founded | 2011 | Two engineers set up Tarn Optics in a garage in 2011.",
        "hq | Leeds | Tarn Optics, a supplier of lenses, has its main office and headquarters in Leeds.",
        "hq | York | Tarn Optics moved its headquarters from Leeds to York in 2020.",
        "hq | Leeds | The minister toured Tarn Optics' Leeds headquarters.",
        "ceo | Ilka Voss | Ilka Voss succeeded Sam Reed as CEO of Tarn Optics in 2022.",
        "ceo | Ilka Voss | At Tarn Optics, Ilka Voss is the chief executive and Jon Park is the finance director.",
        "ceo | Ilka Voss | Ilka Voss leads Tarn Optics as chief executive.",
        "role | Jon Park, finance director | At Tarn Optics, Ilka Voss is the CTO and Jon Park is the finance director.",
        "funding | $20 million | Tarn Optics today announced a $20 million Series B led by Holm Partners.",
        "funding | $20 million | Tarn Optics raised $20 million to develop its cancer imaging system.",
        "funding | £3m | Tarn Optics has received £3m from Holm Ventures.",
        "product | Atlas | Last spring Tarn Optics launched Atlas, a mirror for small domes.",
        "product | optics | Tarn Optics is an optics company.",
        "news | opens a plant | Tarn Optics opens a plant, which will not be its last.",
    ];
    assert_judged(&Subject::sample("Tarn Optics"), true, &rows);
}

#[test]
fn one_that_its_sentence_merely_holds_does_not() {
    let rows = [
        "employees | 30 | Tarn Optics laid off 30 employees in March.",
        "employees | 30 | Tarn Optics hired 30 people.",
        "employees | 5,000 | Tarn Optics is trusted by 5,000 people.",
        "employees | 900 | Tarn Optics' biggest customer employs 900 people.",
        "employees | 40 | Holm Glass, which supplies Tarn Optics, has 40 employees.",
        "employees | 40 | Tarn Optics said that Holm Glass has 40 employees.",
        "employees | 40 | Tarn Optics bought Holm Glass. It has 40 employees.",
        "employees | 40 | Tarn Optics employs 40 people at its Porto plant.",
        "employees | 30 | Tarn Optics has 30 employees working on the project.",
        "employees | 45 | Tarn Optics has 45 staff on furlough.",
        "employees | 500 | Tarn Optics serves companies with more than 500 employees.",
        "founded | 1998 | Tarn Optics is a member of the Lens Alliance, founded in 1998.",
        "founded | 2015 | Tarn Optics' German arm was founded in 2015.",
        "founded | 2014 | Tarn Optics was established as a market leader in 2014.",
        "funding | $8 million | Tarn Optics led an $8 million funding round for Holm Glass.",
        "funding | $2 million | Tarn Optics has announced $2 million in funding for research projects.",
        "ceo | Sam Reed | Tarn Optics has appointed Holm CEO Sam Reed to its board.",
        "ceo | Sam Reed | Holm CEO Sam Reed praised Tarn Optics.",
        "ceo | Sam Reed | Ilka Voss, a friend of Sam Reed, is the CEO of Tarn Optics.",
        "employees | 12 | Tarn Optics has grown from 12 to 120 employees in five years.",
        "product | job cuts | Tarn Optics makes job cuts as orders slow.",
        "founded | 2018 | Ilka Voss has led Tarn Optics since 2018.",
        "founded | 2019 | Tarn Optics established its Berlin office in 2019.",
        "funding | $200 million | Tarn Optics raised $20 million at a $200 million valuation.",
        "funding | $50 million | Tarn Optics is in talks on raising $50 million.",
        "funding | £4 million | Tarn Optics is investing £4 million in a new factory.",
        "hq | Leeds | Tarn Optics moved its headquarters from Leeds to York in 2020.",
        "hq | Penang | Tarn Optics has opened a factory located in Penang.",
        "hq | Austin | Tarn Optics' sales team is based in Austin.",
        "ceo | Sam Reed | Sam Reed, deputy chief executive of Tarn Optics, welcomed the deal.",
        "ceo | Sam Reed | Ilka Voss succeeded Sam Reed as CEO of Tarn Optics in 2022.",
        "ceo | Sam Reed | Sam Reed, CEO of Holm Glass, praised Tarn Optics.",
        "ceo | Jon Park | At Tarn Optics, Ilka Voss is the chief executive and Jon Park is the finance director.",
        "ceo | Jon Park | Tarn Optics sent Ilka Voss, CEO, Jon Park, CFO, and others.",
        "role | Ilka Voss, CFO | At Tarn Optics, Ilka Voss is the CTO and Jon Park is the CFO.",
        "product | sensors | Tarn Optics buys its sensors from Holm.",
        "product | rifle scopes | Tarn Optics has discontinued its rifle scopes.",
        "product | poetry | Tarn Optics gave a prize for poetry.",
    ];
    assert_judged(&Subject::sample("Tarn Optics"), false, &rows);
}

#[test]
fn a_persons_role_is_bound_to_their_name() {
    let person = Subject { is_person: true, ..Subject::sample("Ilka Voss") };
    assert_judged(
        &person,
        true,
        &["role | glassblower | Ilka Voss joined Tarn Optics as a glassblower."],
    );
    assert_judged(
        &person,
        false,
        &["role | CEO of Holm Glass | Ilka Voss interviewed Sam Reed, CEO of Holm Glass."],
    );
}

#[test]
fn an_owners_or_a_suppliers_particulars_are_not_the_companys() {
    let rows = [
        "hq | Oslo | Tarn Optics is owned by Oslo-based Holm Group.",
        "hq | Jena | Most of Tarn Optics's suppliers are based in Jena.",
        "employees | 9,000 | Tarn Optics belongs to a group with 9,000 employees.",
    ];
    assert_judged(&Subject::sample("Tarn Optics"), false, &rows);
}
