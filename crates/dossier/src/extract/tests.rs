//! Sentences, and all that the extractor and the gate together make of each.

use document::Document;

use crate::admit::Gate;
use crate::fetched::FetchedSource;
use crate::snapshot::Rank;
use crate::subject::Subject;

/// An about page, with its candidates.
pub(crate) fn page(subject: &Subject, rank: Rank, html: &str) -> FetchedSource {
    let content = Document::from_text(format!("<!doctype html><p>{html}"), "page.html");
    let url = "https://tarn.example/about".parse().unwrap();
    let mut page = FetchedSource::new(url, rank, &content, text::sha256(html));
    page.speaks_for_it = rank == Rank::Site && !subject.is_person;
    page.read(&content).unwrap();
    super::from_page(&mut page, subject, 90);
    page
}

/// As "Founded=2011; Hq=Leeds".
fn claims(subject: &Subject, rank: Rank, html: &str) -> String {
    let page = page(subject, rank, html);
    let gate = Gate::new(&page, subject);
    let passed = gate.admit_all(1).into_iter().flatten();
    let passed = std::collections::BTreeSet::from_iter(passed.map(|it| (it.predicate, it.value)));
    Vec::from_iter(passed.iter().map(|(predicate, value)| format!("{predicate:?}={value}")))
        .join("; ")
}

#[track_caller]
fn assert_reads(subject: &Subject, rank: Rank, cases: &[(&str, &str)]) {
    let read = cases.iter().map(|&(html, wanted)| (html, claims(subject, rank, html), wanted));
    let wrong = Vec::from_iter(read.filter(|(_, found, wanted)| found != wanted));
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn facts_are_read_from_the_usual_sentences() {
    let cases = [
        ("Tarn Optics was founded in 2011.", "Founded=2011"),
        ("Tarn Optics Ltd. was established in Leeds in March 1998.", "Founded=1998"),
        (
            "Founded in 2011, Tarn Optics employs about 1,200 people.",
            "Founded=2011; Employees=about 1,200",
        ),
        (
            "Tarn Optics is headquartered in São Paulo, Brazil, and has 40 staff.",
            "Hq=São Paulo, Brazil; Employees=40",
        ),
        ("Tarn Optics is a British lens maker based in Leeds.", "Hq=Leeds"),
        ("Tarn Optics is a maker of lenses. It was founded in 2011.", "Founded=2011"),
        (
            "The Leeds-based startup Tarn Optics raised $2.5 million in Series A funding.",
            "Hq=Leeds; Funding=$2.5 million in Series A funding",
        ),
        ("In 2011, Ilka Voss founded Tarn Optics.", "Founded=2011"),
        (
            "Tarn Optics is a company that makes lenses. It was founded in 2011. It is located in Leeds.",
            "Founded=2011; Hq=Leeds",
        ),
        (
            "Tarn Optics is a company. Founded in 2011 by Ilka Voss, it employs 120 people.",
            "Founded=2011; Employees=120",
        ),
        ("Tarn Optics is based in Washington, D.C.", "Hq=Washington, D.C."),
        (
            "Tarn Optics is based in the U.S. and employs 40 people in Ohio.",
            "Hq=the U.S.; Employees=40",
        ),
        ("Tarn Optics is based in Leeds, Ilka Voss told the paper.", "Hq=Leeds"),
        (
            "On Tuesday Leeds-based Tarn Optics announced it has raised £5mn.",
            "Hq=Leeds; Funding=£5mn",
        ),
        (
            "AI-based imaging startup Tarn Optics has raised $2 Million, which it will spend.",
            "Funding=$2 Million",
        ),
        ("Tarn Optics (formerly Tarn Glass) is headquartered in Leeds.", "Hq=Leeds"),
        ("Tarn Optics is led by Ilka Voss, its chief executive.", "Ceo=Ilka Voss"),
        ("Ilka Voss, CEO of Tarn Optics, said: “We will not stop.”", "Ceo=Ilka Voss"),
        ("Ilka Voss is the CEO of Tarn Optics.", "Ceo=Ilka Voss"),
        (
            "Tarn Optics' chief executive, Zoë van der Berg, spoke on Monday.",
            "Ceo=Zoë van der Berg",
        ),
        ("Tarn Optics CEO Ilka Voss spoke on Monday.", "Ceo=Ilka Voss"),
        ("The CEO of Tarn Optics is 山田 太郎.", "Ceo=山田 太郎"),
        ("Tarn Optics has appointed Jon Rask as its new CFO.", "Role=Jon Rask, CFO"),
        (
            "Tarn Optics was founded in 2011.[3] Tarn Optics is based in St. Gallen.[4]",
            "Founded=2011; Hq=St. Gallen",
        ),
    ];
    assert_reads(&Subject::sample("Tarn Optics"), Rank::ThirdParty, &cases);
}

#[test]
fn nothing_is_read_from_what_is_denied_past_or_said_of_another() {
    let cases = [
        "Tarn Optics was not founded in 2011.",
        "It is a myth that Tarn Optics was founded in 2011.",
        "Was Tarn Optics founded in 2011?",
        "Tarn Optics plans to employ 500 people.",
        "Tarn Optics was headquartered in Leeds until 2019.",
        "Ilka Voss, the former CEO of Tarn Optics, spoke.",
        "Tarn Optics CEO Ilka Voss left in May.",
        "Ilka Voss is the deputy CEO of Tarn Optics.",
        "Ilka Voss is the CEO of Tarn Optics Europe.",
        "Ilka Voss is the CEO of Tarn Optics' main rival.",
        "Holm Glass, a supplier of Tarn Optics, was founded in 1950.",
        "Tarn Optics bought Holm Glass, which employs 90 people.",
        "Tarn Optics and Holm Glass have 900 employees.",
        "Holm Glass competes with Tarn Optics. It was founded in 1950.",
        "Tarn Optics makes it easy to see.",
        "New Tarn Optics was founded in 2020.",
        "Holm Glass, which supplies Tarn Optics, has 40 employees.",
        "Holm Glass, which competes with Acme, Tarn Optics and Zed, was founded in 1987.",
        "The new owner of lens maker Tarn Optics is based in Tokyo.",
        "A startup backed by chipmaker Tarn Optics has raised $5 million.",
        "Sam Reed, CEO of Tarn Optics rival Holm Glass, disagreed.",
        "London-based investor backs Tarn Optics",
        "Tarn Optics is based in Holm's old campus.",
        "Tarn Optics has 12 employees in its Berlin office.",
        "Sam Reed, CEO of Tarn Optics from 2011 to 2018, now teaches.",
        "Tarn Optics has appointed Sam Reed as CEO, Asia Pacific.",
        "Tarn Optics was founded in 2011, which is false.",
        "We were founded in 1950.",
        "<span hidden>Tarn Optics was founded in 1900.</span>",
    ];
    assert_reads(&Subject::sample("Tarn Optics"), Rank::ThirdParty, &cases.map(|it| (it, "")));
}

#[test]
fn on_its_own_site_it_may_say_we_but_its_customers_may_not() {
    let cases = [
        ("We were founded in 2011 and are based in Leeds.", "Founded=2011; Hq=Leeds"),
        ("Today we're a team of 45.", "Employees=45"),
        ("Our CEO is Ilka Voss.", "Ceo=Ilka Voss"),
        ("Tarn employs 45 people.", "Employees=45"),
        ("Founded: 2011<br>Headquarters: Leeds, UK", "Founded=2011; Hq=Leeds, UK"),
        ("Ilka Voss, co-founder and CEO", "Ceo=Ilka Voss"),
        ("Ilka Voss is our CEO. Our team of 120 people is here.", "Ceo=Ilka Voss; Employees=120"),
        (
            "Since our founding in 2011, we have grown to more than 120 people.",
            "Founded=2011; Employees=more than 120",
        ),
        ("<div><h3>Ilka Voss</h3><p>Chief Executive Officer</div>", "Ceo=Ilka Voss"),
        (
            "<dl><dt>Founded<dd>2011</dl><table><tr><th>Employees<td>120</table>",
            "Founded=2011; Employees=120",
        ),
        (
            "<h2>Our companies</h2><h3>Holm Glass</h3><p>Founded: 1987<h2>Us</h2><p>Employees: 40",
            "Employees=40",
        ),
        ("<div class=quote><p>Dana Wu, CEO</div>", ""),
        (
            "We have 50,000 people using our app. We have 40 people in engineering and 25 in sales.",
            "",
        ),
        ("We make mistakes, and learn. We build trust through candour. We provide free lunch.", ""),
        ("We raised £12,000 for the air ambulance.", ""),
        ("<blockquote>We employ 9,000 people.</blockquote>", ""),
        ("“We employ 9,000 people.”", ""),
    ];
    assert_reads(&Subject::sample("Tarn Optics"), Rank::Site, &cases);
    assert_reads(
        &Subject::sample("Boston Optics"),
        Rank::Site,
        &[("Boston was founded in 1630.", "")],
    );
}

#[test]
fn linked_data_counts_only_where_it_names_the_entity() {
    let script = |members: &str| {
        format!(
            r#"<script type="application/ld+json">{{"@graph": [{{"@type": "Organization", {members}}}]}}</script>"#
        )
    };
    let own = script(
        r#""name": "Tarn Optics Ltd", "foundingDate": "2011-03-01", "numberOfEmployees": {"value": 45},
        "address": {"addressLocality": "Z\u00fcrich"}, "employee": {"name": "Ilka Voss", "jobTitle": "CEO"}"#,
    );
    let founder = script(
        r#""name": "Tarn Optics", "founder": {"name": "Sam Reed", "jobTitle": "CEO", "worksFor": {"name": "Holm"}}"#,
    );
    let other = script(r#""name": "Holm Glass", "foundingDate": "1950""#);
    let namesake = script(
        r#""name": "Tarn Optics", "url": "https://tarn-optics.example", "foundingDate": "1950""#,
    );
    let cases = [
        (own.as_str(), "Founded=2011; Hq=Zürich; Ceo=Ilka Voss; Employees=45"),
        (&other, ""),
        (&founder, ""),
        (&namesake, ""),
    ];
    assert_reads(&Subject::sample("Tarn Optics"), Rank::ThirdParty, &cases);
}

#[test]
fn of_a_person_only_roles_are_read() {
    let cases = [
        ("Ilka Voss is the CEO of Tarn Optics.", "Role=CEO of Tarn Optics"),
        (
            "Ilka Voss, head of research at Tarn Optics, spoke.",
            "Role=head of research at Tarn Optics",
        ),
        ("Yesterday Tarn Optics CEO Ilka Voss spoke.", "Role=Tarn Optics CEO"),
        (
            "Ilka Voss is CEO of Tarn Optics and previously worked at Holm.",
            "Role=CEO of Tarn Optics",
        ),
        ("Speakers include Sam Reed, Holm Glass CEO, Ilka Voss, and Jon Park.", ""),
        ("Ilka Voss is the former CEO of Tarn Optics.", "Role=former CEO of Tarn Optics"),
        ("Ilka Voss is based in Leeds.", ""),
        ("Ilka Voss is the CEO of Tarn Optics, and lives in Otley with her husband.", ""),
    ];
    assert_reads(
        &Subject { is_person: true, ..Subject::sample("Ilka Voss") },
        Rank::ThirdParty,
        &cases,
    );
}

#[test]
fn since_a_year_dates_the_company_only_beside_its_trade() {
    let cases = [
        ("Since 2005, Tarn Optics has polished mirrors for observatories.", "Founded=2005"),
        ("We've been grinding lenses since 1996.", "Founded=1996"),
        ("Proudly serving Yorkshire since 1987", "Founded=1987"),
        (
            "Founded in 1974 the firm has grown to a team of 150+ people.",
            "Founded=1974; Employees=150+",
        ),
        ("We are Tarn Optics, a lens maker founded in April 2023.", "Founded=2023"),
        ("Tarnoptics.com was begun in 1976.", "Founded=1976"),
        (
            "Tarn Optics was founded in 1990.<p>We have ground lenses in Porto since 2015.",
            "Founded=1990",
        ),
        ("Tarn Optics has been listed in London since 2014.", ""),
        ("Since 2020, we have reduced our waste.", ""),
        ("Founded in 2015, our Berlin office is the largest.", ""),
        ("Established in 2004 by a printer, Gumtack makes posters for our open day.", ""),
    ];
    assert_reads(&Subject::sample("Tarn Optics"), Rank::Site, &cases);
    assert_reads(&Subject::sample("Tarn Optics"), Rank::ThirdParty, &[(cases[0].0, "")]);
}

#[test]
fn a_product_is_a_whole_phrase_in_its_own_voice() {
    let cases = [
        (
            "Tarn Optics provides accurate, affordable mirrors for schools.",
            "Product=accurate, affordable mirrors for schools",
        ),
        (
            "Tarn Optics, founded in 2011, makes telescope mirrors.",
            "Founded=2011; Product=telescope mirrors",
        ),
        ("Tarn Optics is a leading global provider of lenses.", "Product=lenses"),
        ("We build mirrors that last.", "Product=mirrors"),
        (
            "Founded in 1912, Tarn Optics also sells disability cover.",
            "Founded=1912; Product=disability cover",
        ),
        ("Tarn Optics makes Optics 50 list", ""),
        ("We build light mirrors so that anyone can carry one.", ""),
        ("We develop solutions to help customers see.", ""),
        ("Tarn Optics makes stargazing as easy as reading.", ""),
        ("<div class=review><p>Overall, Tarn Optics offers a solid bargain.</div>", ""),
        ("<ol class=references><li>Tarn Optics offers buyout to staff.</ol>", ""),
    ];
    assert_reads(&Subject::sample("Tarn Optics"), Rank::Site, &cases);
    assert_reads(&Subject::sample("Tarn Optics"), Rank::ThirdParty, &[(cases[2].0, "")]);
}

#[test]
fn an_infobox_counts_if_it_is_about_the_entity() {
    let rows = "<tr><th>Founded<td>4 April 1975; 50 years ago<tr><th>Headquarters<td>1 Mill Road<br>Leeds, England\
                <tr><th>Key people<td>Sam Reed (chairman)<br>Ilka Voss<br>(president and CEO)<tr><th>Number of employees<td>3,400 (2022)</table>";
    let [own, other] = ["Tarn Optics Ltd", "Holm Glass"]
        .map(|it| format!("<table class=infobox><caption>{it}</caption>{rows}"));
    let with_history = format!("{own}<p>In 1990, Tarn Optics appointed Jon Park as CEO.");
    let all = "Founded=1975; Hq=Leeds, England; Ceo=Ilka Voss; Employees=3,400";
    assert_reads(
        &Subject::sample("Tarn Optics"),
        Rank::ThirdParty,
        &[(&own, all), (&with_history, all), (&other, "")],
    );
}

#[test]
fn a_label_goes_with_the_value_that_the_markup_groups_it_with() {
    let cases = [
        ("<div><p>900+<p>team members</div><div><p>6<p>offices</div>", "Employees=900+"),
        ("<div><p>2011<p>Founded</div><div><p>2015<p>First export</div>", "Founded=2011"),
        (
            "<div><p>Jon Park<p>CTO</div><div><p>Ilka Voss<p>CEO & Co-Founder</div><div><p>Sam Reed<p>CFO</div>",
            "Ceo=Ilka Voss",
        ),
        ("<div><p>CEO<p>Ilka Voss</div><div><p>CTO<p>Jon Park</div>", ""),
        ("<p>Our friends<div><p>Dana Wu<p>CEO<p>Holm Glass</div>", ""),
        ("Head office | 9 Mill Road | Leeds LS1 4AB | 0113 496 0000", "Hq=Leeds"),
        ("Wellington (HQ)", "Hq=Wellington"),
        ("<p>Headquarters<p>Contact Us", ""),
        ("Based in Leeds, York, and Hull, we keep growing.", ""),
    ];
    assert_reads(&Subject::sample("Tarn Optics"), Rank::Site, &cases);
}

#[test]
fn an_appointment_is_read_in_its_usual_wordings() {
    let cases = [
        "Tarn Optics (LSE: TARN), a maker of lenses, today announced the appointment of Ilka Voss as Chief Executive Officer.",
        "Tarn Optics announced today that Ilka Voss has been promoted to President and CEO, effective at once.",
        "Tarn Optics is delighted to have Ilka Voss, a colleague of long standing, as our new President and CEO.",
        "Ilka Voss joins Tarn Optics as CEO.",
        "Ilka Voss has been named CEO of Tarn Optics.",
    ];
    let subject = Subject::sample("Tarn Optics");
    assert_reads(&subject, Rank::ThirdParty, &cases.map(|it| (it, "Ceo=Ilka Voss")));
    let others = [
        "Tarn Optics announced that Sam Reed has been named CEO of Holm Glass.",
        "Tarn Optics promoted Sam Reed to the role of CEO.<p>A week later, Reed stepped down.",
    ];
    assert_reads(&subject, Rank::ThirdParty, &others.map(|it| (it, "")));
}

#[test]
fn a_year_of_a_person_or_a_joint_venture_is_not_the_founding() {
    let cases = [
        "With 500 projects since 1998, his expertise ranges widely.",
        "Established in 2003, Tarn Optics-Holm Ltd sells domes.",
        "Since 2005, together with Holm, Tarn Optics has built domes.",
        "In 2022, we launched Tarn Optics Labs.",
        "We make stargazing smarter and more efficient.",
    ];
    assert_reads(&Subject::sample("Tarn Optics"), Rank::Site, &cases.map(|it| (it, "")));
}

#[test]
fn what_is_said_of_a_part_a_relative_or_a_past_year_is_not_said_of_the_company() {
    let cases = [
        "<h2>Our story</h2><h3>2008</h3><p>Tarn Optics is headquartered in Kendal and has 12 employees.",
        "<h3>2010</h3><p>Tarn Optics appoints Mark Dunn as CEO.",
        "<h2>Our parent company</h2><h3>Holm Group</h3><ul><li>Founded: 1952<li>Headquarters: Oslo</ul>",
        "<h3>Asia Pacific</h3><p>Headquarters: Singapore<p>Employees: 35<p>Established: 2016",
        "<label>Company size</label><select><option>1-10 employees</select>",
        "In North America, we are headquartered in Boston.",
        "We have 12 people in our research team. We have 30 employees with a PhD.",
        "Our late CEO Tom Hale loved sailing.",
        "Tarn Optics has named Ken Ito as CEO of its Japanese subsidiary.",
        "Proudly supporting Leeds Rugby Club since 2018.",
        "We have been manufacturing in our new factory since 2022.",
        "Tarn Optics builds strong communities. Tarn Optics offers free delivery.",
    ];
    let subject = Subject::sample("Tarn Optics");
    assert_reads(&subject, Rank::Site, &cases.map(|it| (it, "")));
    let born = "Tarn Optics founder Ilka Voss was born in 1975.";
    assert_reads(&subject, Rank::Site, &[(born, "Role=Ilka Voss, founder")]);
}
