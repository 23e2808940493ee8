//! What gets into a dossier, and what never does.

use serde_json::{Value, json};

use super::{ABOUT, Desk, NAME, assert_notes, lines};
use crate::server::Server;
use crate::support::{ORDER, saved_forms};

/// Each row is a sentence of the about page, a proposal, and why that is rejected.
#[test]
fn a_proposal_passes_only_if_its_page_says_just_that() {
    let rows = [
        ("Headcount at Tarn Optics stands at 120 people.", "employees", "120", "", ""),
        ("", "employees", "900", "Tarn Optics employs 900 people.", "not-verbatim"),
        ("", "hq", "Leeds", "in Leeds", "too-short"),
        ("", "hq", "York", "We are based in Leeds.", "value-not-in-quote"),
        ("", "religion", "Leeds", "We are based in Leeds.", "unknown-predicate"),
        ("Tarn Optics sold 1,200 mirrors.", "employees", "200", "", "value-not-in-quote"),
        ("Tarn Optics shipped 300 mirrors in 2019.", "employees", "300", "", "not-stated"),
        ("Tarn Optics employs 1,450 contractors.", "employees", "1,450", "", "not-stated"),
        ("Tarn Optics won a prize in 2015.", "founded", "2015", "", "not-stated"),
        (
            "It is false that Tarn Optics has raised $9 million.",
            "funding",
            "$9 million",
            "Tarn Optics has raised $9 million",
            "not-stated",
        ),
        (
            "Tarn Optics has not raised $7 million.",
            "funding",
            "$7 million",
            "Tarn Optics has … raised $7 million",
            "not-verbatim",
        ),
        ("Jon Rask was CEO of Tarn Optics until 2020.", "ceo", "Jon Rask", "", "not-stated"),
        ("Holm Glass employs 80 people.", "employees", "80", "", "other-entity"),
        (
            "Tarn Optics buys from Holm Glass, which was founded in 1950.",
            "founded",
            "1950",
            "",
            "other-entity",
        ),
        (
            "<span hidden>Tarn Optics has raised $4 million.</span>",
            "funding",
            "$4 million",
            "Tarn Optics has raised $4 million.",
            "not-verbatim",
        ),
        (
            "Una Bell, CFO of Tarn Optics, has diabetes.",
            "role",
            "Una Bell, CFO",
            "Una Bell, CFO of Tarn Optics",
            "sensitive",
        ),
        (
            "Eli Nord, CTO of Tarn Optics, is on +44 7700 900123.",
            "role",
            "Eli Nord, CTO",
            "Eli Nord, CTO of Tarn Optics",
            "private",
        ),
        ("Tarn Optics is accused of bribery.", "news", "bribery", "", "allegation"),
    ];
    let desk = Desk::new();
    desk.site.page("/about", rows.iter().fold(ABOUT.to_owned(), |page, row| page + "<p>" + row.0));
    let source = format!("{}/about", desk.site.url);
    let proposals = rows.map(|(sentence, predicate, value, quote, _)| {
        json!({"predicate": predicate, "value": value, "quote": if quote.is_empty() { sentence } else { quote }, "source": source})
    });
    desk.write("claims.json", json!(proposals).to_string());
    let reply = desk.reply(0, &desk.building(NAME, "--claims claims.json"));
    let rejected = reply["rejected_proposals"].as_array().unwrap();
    let fate = |number: usize| {
        rejected
            .iter()
            .find(|it| it["claim"] == number)
            .map_or("", |it| it["rejection"].as_str().unwrap())
    };
    let wrong = Vec::from_iter((1..).map(fate).zip(rows).filter(|(fate, row)| *fate != row.4));
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert!(lines(&reply["brief"], "facts").contains(&"Employees: 120".to_owned()));
    assert_notes(
        &reply["brief"],
        "Rejected: 3 claims, as each quotes words that are not in the page",
    );
    for word in ["diabetes", "900123", "bribery", "employs 900", "Holm Glass", "won a prize"] {
        assert!(!desk.stores(word), "{word}");
    }
    assert!(desk.stores("Headcount at"));
}

fn proposal(source: String) -> Value {
    json!([{"predicate": "employees", "value": "75", "quote": "Tarn Optics employs 75 people.", "source": source}])
}

#[test]
fn a_source_that_gives_orders_or_cannot_be_read_supports_nothing() {
    let (desk, press) = (Desk::new(), Server::new());
    press.page("/a", format!("<p>Tarn Optics employs 75 people.<!-- {ORDER} -->"));
    for (path, rejection, note) in
        [("a", "contaminated", "Dropped: 1 source, as contaminated"), ("b", "source-unread", "404")]
    {
        desk.write("claims.json", proposal(format!("{}/{path}", press.url)).to_string());
        let reply = desk.reply(0, &desk.building(NAME, "--claims claims.json"));
        assert_eq!(reply["rejected_proposals"], json!([{"claim": 1, "rejection": rejection}]));
        assert_notes(&reply["brief"], note);
    }
    assert!(!desk.stores("75 people") && !desk.stores("Disregard"));
}

#[test]
fn proposals_are_read_as_they_are_saved_and_a_bad_file_is_named() {
    let desk = Desk::new();
    desk.site.page("/about", "<p>Tarn Optics employs 75 people.");
    let forms = saved_forms(&format!("{:#}\n", proposal(format!("{}/about/", desk.site.url))));
    for form in forms.into_iter().step_by(4) {
        desk.write("claims.json", form);
        assert_eq!(desk.build("--claims claims.json")["rejected"], json!({}));
    }
    let asked = desk.site.paths().len();
    for (text, cause) in [
        ("[{]", "claims.json:1:"),
        ("{}", "expected a list"),
        (r#"[{"predicate": "hq"}]"#, "claim 1 has no text for `value`"),
    ] {
        desk.write("claims.json", text);
        desk.ask(&desk.building(NAME, "--claims claims.json")).exits(2).says(cause);
    }
    assert_eq!(desk.site.paths().len(), asked);
}

#[test]
fn a_title_or_an_address_is_held_to_the_same_rules() {
    let (desk, press) = (Desk::new(), Server::new());
    press.page("/a", "<title>Her fight with leukaemia</title><p>Tarn Optics employs 75 people.");
    press.reply("/b", "302 Found\r\nLocation: /founder-diagnosed-today", "");
    press.page("/founder-diagnosed-today", "<p>Tarn Optics has raised $3 million.");
    let brief = desk.build(&format!("--source {0}/a --source {0}/b", press.url));
    assert_eq!(lines(&brief, "unconfirmed"), ["Employees: 75"]);
    assert!(!desk.stores("leukaemia") && !desk.stores("diagnosed"));
}

#[test]
fn what_is_not_permitted_is_refused_before_anything_is_asked() {
    let desk = Desk::new();
    let person = |options: &str| {
        desk.ask(&format!(
            "build 'Ilka Voss' --person --site {} --allow-private {options}",
            desk.site.url
        ))
    };
    person("").exits(2).says("--purpose");
    person("--purpose ' '").exits(2).says("the purpose is blank");
    person("--purpose 'to learn her religion'").exits(1).says("sensitive category");
    person("--purpose interview --note 'her husband is a friend'").exits(1).says("private data");
    person("--purpose interview --source https://me:pw@press.example/")
        .exits(1)
        .says("only public pages");
    desk.set("allow_people = false");
    person("--purpose interview").exits(1).says("switched off");
    assert!(desk.site.paths().is_empty() && !desk.path("data").exists());

    desk.set("");
    person("--purpose 'a conference'")
        .exits(0)
        .says("CEO of Tarn Optics")
        .says("What to be ready for");
    assert!(!desk.stores("Leeds"));
    desk.set("allow_people = false")
        .ask("refresh 'Ilka Voss' --allow-private")
        .exits(1)
        .says("switched off");
    desk.set("")
        .ask(&desk.building("'Otto Lind'", "--person"))
        .exits(1)
        .says("professional capacity");
    assert!(!desk.stores("Otto"));
}

#[test]
fn what_a_proposal_adds_to_a_row_is_not_stored() {
    let (desk, row) = (Desk::new(), "Head office | 9 Mill Road | Leeds LS1 4AB | 0113 496 0000");
    desk.site.page("/about", format!("<p>{row}"));
    let proposal = json!([{"predicate": "hq", "value": "Leeds", "quote": row, "source": format!("{}/about", desk.site.url)}]);
    desk.write("claims.json", proposal.to_string());
    assert!(
        desk.build("--claims claims.json").to_string().contains("Leeds")
            && !desk.stores("496 0000")
    );
}

#[test]
fn a_rough_count_stays_rough_and_a_year_has_four_digits() {
    let desk = Desk::new();
    let data = json!({"@type": "Organization", "name": "Tarn Optics", "foundingDate": "3/15/2011"});
    let page = format!(
        r#"<script type="application/ld+json">{data}</script><p>Employees: ~200<p>Tarn Optics employs 210 people."#
    );
    desk.site.page("/about", page);
    let brief = desk.build("");
    assert!(
        lines(&brief, "contested").is_empty() && brief.to_string().contains("~200"),
        "{brief:#}"
    );
}
