//! GitHub and the registries, as mocks with replies of their shapes.

use serde_json::{Value, json};

use super::{Desk, FRONT, KEY, NAME, assert_notes, days_ago, lines};
use crate::server::Server;

/// One host stands for every service.
fn with_services() -> (Desk, Server) {
    let (desk, service) = (Desk::new(), Server::new());
    let bases = ["github", "sec", "sec_data", "companies_house", "abn"]
        .map(|it| format!("{it} = '{}'\n", service.url));
    desk.set(&format!("contact = 'me@shop.example'\n[base_urls]\n{}", bases.concat()));
    (desk, service)
}

#[track_caller]
fn build(desk: &Desk, options: &str) -> Value {
    let run = desk
        .ask_with_keys(&desk.building(NAME, &format!("--format json --adapters site,{options}")));
    assert!(!run.exits(0).out.contains(KEY) && !run.err.contains(KEY) && !desk.stores(KEY));
    run.json()["brief"].take()
}

#[track_caller]
fn assert_has(brief: &Value, topic: &str, wanted: &[&str]) {
    let found = lines(brief, topic);
    assert!(wanted.iter().all(|line| found.contains(&line.to_string())), "{found:#?}");
}

#[test]
fn an_adapter_without_its_key_or_contact_is_skipped_with_a_note() {
    let brief = Desk::new().build("--adapters site,search,news,github,sec,companies-house,abn");
    for note in [
        "sec: Skipped: the settings give no contact",
        "COMPANIES_HOUSE_API_KEY is not set",
        "ABN_LOOKUP_GUID is not set",
        "search_url",
        "no --github",
        "no --feed",
    ] {
        assert_notes(&brief, note);
    }
}

#[test]
fn the_sec_gives_a_name_an_office_and_filings() {
    let (desk, sec) = with_services();
    let row = |ticker| json!({"cik_str": 4242, "ticker": ticker, "title": "TARN OPTICS INC /DE/"});
    sec.json("/files/company_tickers.json", json!({"0": row("TRN"), "1": row("TRN-B")}));
    let recent = json!({"form": ["4", "10-Q", "10-K"], "filingDate": [days_ago(1), days_ago(4), days_ago(300)], "accessionNumber": ["1", "2", "3"]});
    let office = json!({"city": "LEEDS", "stateOrCountry": null, "country": "United Kingdom"});
    let record = json!({"cik": "4242", "name": "TARN OPTICS INC", "tickers": [], "sicDescription": "", "addresses": {"business": office}, "filings": {"recent": recent}});
    sec.json("/submissions/CIK0000004242.json", record);
    let brief = build(&desk, "sec");
    assert_has(
        &brief,
        "facts",
        &["Registered name: TARN OPTICS INC", "Registration: CIK 4242", "Head office: Leeds"],
    );
    assert_eq!(lines(&brief, "recent"), [format!("{}: Filed form 10-Q", days_ago(4))]);
    assert_eq!(brief["sources"][0]["rank"], "registry");
    assert!(
        sec.requests().iter().all(|it| it.contains("me@shop.example"))
            && !desk.site.requests().concat().contains("me@")
    );

    sec.json("/submissions/CIK0000000009.json", json!({"name": "HOLM GLASS CORP"}));
    assert!(lines(&build(&desk, "sec --cik 9"), "risks")[0].starts_with("Another name"));
    sec.reply(
        "/submissions/CIK0000000007.json",
        "404 Not Found",
        "<Error><Code>NoSuchKey</Code></Error>",
    );
    assert_notes(&build(&desk, "sec --cik 7"), "it has no such CIK");
    desk.ask(&desk.building(NAME, "--cik ../7")).exits(2).says("no identifier at sec");
}

#[test]
fn companies_house_is_paged_and_two_records_are_a_question() {
    let (desk, house) = with_services();
    let page = |title, number| json!({"total_results": 2, "items": [{"title": title, "company_number": number}]});
    house.json("/search/companies", page("TARN OPTICS PLC", "SC000002"));
    house.first("/search/companies", "200 OK", page("TARN OPTICS LIMITED", "00000001").to_string());
    let asked = desk.ask_with_keys(&desk.building(NAME, "--adapters site,companies-house"));
    asked.exits(1).says("give --company-number 00000001").says("give --company-number SC000002");
    asked.says("none of these: give --adapters site");
    assert!(house.paths()[1].ends_with("start_index=1") && !desk.path("data").exists());
    assert!(
        house.requests()[0]
            .contains(&"authorization: Basic azN5LTBmLXRoMy10M3N0czo=".to_lowercase())
    );

    let record = json!({"company_name": "TARN OPTICS LIMITED", "company_number": "00000001", "status": "active", "company_status": "dissolved",
        "date_of_creation": "2009-04-01", "registered_office_address": {"address_line_1": "1 Mill Lane", "locality": "Otley"}});
    house.json("/company/00000001", record);
    let brief = build(&desk, "companies-house --company-number 1");
    assert_eq!(lines(&brief, "contested"), ["Founded: 2009-04-01", "Founded: 2011"]);
    assert_has(&brief, "risks", &["On the register: Its status is dissolved."]);
    assert!(
        brief["one_line"]["text"].as_str().unwrap().starts_with("Listed as dissolved")
            && !desk.stores("Mill Lane")
    );

    for (head, note) in [
        ("401 No", "it refuses the key"),
        ("429 Slow\r\nX-Ratelimit-Remain: 0\r\nX-Ratelimit-Reset: 9999999999", "its rate limit"),
        ("200 OK", "not of the documented shape"),
    ] {
        house.reply("/company/00000001", head, "{}");
        assert_notes(&build(&desk, "companies-house --company-number 1"), note);
    }
    // The message is shortened within the key.
    house.reply(
        "/company/00000001",
        &format!("302 Found\r\nLocation: ftp://{}", KEY.repeat(40)),
        "",
    );
    let brief = build(&desk, "site --company-number 1");
    assert_notes(&brief, "not an http or https URL");
    assert!(!brief.to_string().contains(&KEY[..4]));
}

#[test]
fn namesakes_that_turn_up_at_a_refresh_are_a_note() {
    let (desk, house) = with_services();
    house.json("/search/companies", json!({"total_results": 0, "items": []}));
    build(&desk, "companies-house");
    let items = ["00000001", "00000002"]
        .map(|it| json!({"title": "TARN OPTICS LTD", "company_number": it}));
    house.json("/search/companies", json!({"total_results": 2, "items": items}));
    desk.ask_with_keys(&format!("refresh {NAME} --allow-private")).exits(0);
    assert_notes(&desk.reply(0, &format!("show {NAME}"))["brief"], "several have this name");
}

#[test]
fn abn_lookup_fails_under_status_200_and_its_key_stays_out_of_everything() {
    let (desk, abn) = with_services();
    let padded = |path, value: Value| abn.page(path, format!("callback({value})"));
    padded(
        "/json/MatchingNames.aspx",
        json!({"Message": format!("The GUID {KEY} is not registered"), "Names": []}),
    );
    assert_notes(&build(&desk, "abn"), "abn: Failed: it says \"The GUID");

    let name = |number, is_current| json!({"Abn": number, "Name": "TARN OPTICS PTY LTD", "Is Current": is_current});
    padded(
        "/json/MatchingNames.aspx",
        json!({"Message": "", "Names": [name("11111111111", false), name("22222222222", true)]}),
    );
    padded(
        "/json/AbnDetails.aspx",
        json!({"Message": "", "Abn": "22222222222", "AbnStatus": "Active", "EntityName": "TARN OPTICS PTY LTD", "Gst": null}),
    );
    assert_has(&build(&desk, "abn"), "facts", &["Registration: ABN 22222222222", "Status: Active"]);
    assert!(abn.paths().iter().all(|path| path.contains(KEY)));
}

#[test]
fn a_github_profile_must_link_back_and_its_token_goes_nowhere_else() {
    let ((desk, github), elsewhere) = (with_services(), Server::new());
    desk.site.page("/", format!("{FRONT}<a href=https://github.com/tarn/mirror>Code</a>"));
    let profile = |blog: &str| {
        github.json("/orgs/tarn", json!({"login": "tarn", "blog": blog, "public_repos": 2}))
    };
    profile("https://other.example");
    assert_notes(&build(&desk, "github"), "tarn does not link the site");

    profile(&desk.site.url);
    let next = |host: &Server| {
        format!("200 OK\r\nLink: <{}/organizations/7/repos?page=2>; rel=\"next\"", host.url)
    };
    let repository = |name: &str, is_fork: bool| json!([{"full_name": name, "description": null, "fork": is_fork}]);
    github.reply("/orgs/tarn/repos", &next(&github), repository("tarn/copy", true).to_string());
    github.reply(
        "/organizations/7/repos",
        &next(&elsewhere),
        repository("tarn/mirror", false).to_string(),
    );
    let facts = lines(&build(&desk, "github"), "facts");
    assert_eq!(facts[facts.len() - 2..], ["Public repositories: 2", "Repository: tarn/mirror"]);
    assert!(
        github
            .requests()
            .iter()
            .all(|it| it.contains(&format!("bearer {KEY}")) && it.contains("x-github-api-version"))
    );

    github.reply("/orgs/tarn", &format!("301 Moved\r\nLocation: {}", elsewhere.url), "");
    assert_notes(&build(&desk, "github"), "it redirects to another host");
    assert!(elsewhere.paths().is_empty() && !desk.site.requests().concat().contains(KEY));
}

#[test]
fn insolvency_is_a_risk_and_outlasts_a_refresh_without_the_key() {
    for flag in [json!(true), json!(null)] {
        let (desk, house) = with_services();
        house.json("/company/00000001", json!({"company_name": "TARN OPTICS LIMITED", "company_number": "00000001",
            "links": {"insolvency": "/company/00000001/insolvency"}, "has_insolvency_history": flag}));
        assert!(
            lines(&build(&desk, "companies-house --company-number 1"), "risks")
                .concat()
                .contains("insolvency")
        );
        desk.refresh();
        desk.ask(&format!("show {NAME}")).says("insolvency");
    }
}

#[test]
fn a_match_by_name_is_still_said_to_be_one_after_a_refresh() {
    let (desk, house) = with_services();
    house.json("/search/companies", json!({"total_results": 1, "items": [{"title": "TARN OPTICS LIMITED", "company_number": "00000001"}]}));
    house.json(
        "/company/00000001",
        json!({"company_name": "TARN OPTICS LIMITED", "company_number": "00000001"}),
    );
    assert_notes(&build(&desk, "companies-house"), "by the name alone");
    desk.ask_with_keys(&format!("refresh {NAME} --allow-private")).exits(0);
    assert_notes(&desk.reply(0, &format!("show {NAME}"))["brief"], "by the name alone");
}
