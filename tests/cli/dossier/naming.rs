//! From a name to one entity, with `search` and `news`.

use serde_json::json;

use super::{Desk, FRONT, NAME, assert_notes, days_ago, lines};
use crate::server::Server;

#[test]
fn a_page_on_a_name_of_one_word_must_name_the_domain_unless_the_user_gave_it() {
    let (desk, press) = (Desk::new(), Server::new());
    desk.site.page("/", "<p>Tarn makes mirrors.");
    press.page(
        "/ours",
        format!("<p>Tarn employs 75 people. <a href={}/shop>Its shop</a>", desk.site.url),
    );
    press.page("/namesake", "<p>Tarn employs 9,000 people.");
    let proposal = |page: &str, value: &str| serde_json::json!({"predicate": "employees", "value": value, "quote": format!("Tarn employs {value} people."), "source": format!("{}/{page}", press.url)});
    desk.write(
        "claims.json",
        serde_json::json!([proposal("ours", "75"), proposal("namesake", "9,000")]).to_string(),
    );
    let brief = &desk.reply(0, &desk.building("Tarn", "--claims claims.json"))["brief"];
    assert_eq!(lines(brief, "unconfirmed"), ["Employees: 75"]);
    assert_notes(brief, "Dropped: 1 third-party source that may be about a namesake");
    let brief = &desk.reply(0, &desk.building("Tarn", &format!("--source {}/namesake", press.url)))
        ["brief"];
    assert_eq!(lines(brief, "unconfirmed"), ["Employees: 9,000"]);
}

#[test]
fn a_name_that_has_a_dossier_at_another_site_is_a_question() {
    let (desk, other) = (Desk::new(), Server::new());
    desk.build("");
    other.page("/", FRONT);
    let elsewhere = format!("--site {}", other.url.replace("127.0.0.1", "localhost"));
    assert_eq!(desk.reply(1, &desk.building(NAME, &elsewhere))["choices"][0]["answer"], "--moved");
    assert!(other.paths().is_empty());
    assert_eq!(desk.build(&format!("{elsewhere} --moved"))["snapshot"], 2);
}

#[test]
fn names_that_differ_by_an_accent_or_a_sign_have_their_own_dossiers() {
    let (desk, names) = (Desk::new(), ["Peña Labs", "Pena Labs", "C++ Works", "C Works", "Yaboo!"]);
    for name in names {
        desk.site.page("/", format!("<p>{name} was founded in 2011."));
        assert_eq!(desk.reply(0, &desk.building(&format!("'{name}'"), ""))["brief"]["snapshot"], 1);
    }
    assert_eq!(desk.reply(0, "show 'PEN\u{303}A labs'")["brief"]["name"], names[0]);
}

#[test]
fn a_page_on_a_shared_host_does_not_make_the_host_its_own() {
    let desk = Desk::new();
    desk.site
        .page("/shops/tarn", FRONT)
        .page("/about", "<p>We employ 9,000 people.")
        .page("/shops/tarn/team", "<p>We employ 12 people.");
    let brief = desk.build(&format!("--site {}/shops/tarn", desk.site.url));
    assert!(lines(&brief, "facts").contains(&"Employees: 12".to_owned()));
    assert!(!desk.site.paths().contains(&"/about".to_owned()));
    desk.reply(1, &desk.building(NAME, &format!("--site {}/shops/holm", desk.site.url)));
}

#[test]
fn a_front_page_is_followed_within_its_site_and_no_further() {
    let (desk, buyer) = (Desk::new(), Server::new());
    desk.site.page("/", "<meta http-equiv=Refresh content='0; URL=/en/'>Moved").page("/en/", FRONT);
    assert!(lines(&desk.build(""), "facts").contains(&"Founded: 2011".to_owned()));
    buyer.page("/", "<p>We were founded in 1950.");
    desk.site.reply("/", &format!("301 Moved\r\nLocation: {}", buyer.url), "");
    desk.ask(&desk.building(NAME, "")).exits(2).says("if that is its site, give it as --site");
}

#[test]
fn a_feed_that_is_named_is_read_in_the_charset_of_its_reply() {
    let desk = Desk::new();
    let dated =
        format!("<item><title>Ouverture à Genève</title><pubDate>{}</pubDate></item>", days_ago(1));
    let feed = format!(
        "<rss version='2.0'><channel>{dated}<item><title>An undated note</title></item></channel></rss>"
    );
    let latin = Vec::from_iter(feed.chars().map(|c| c as u8));
    desk.site.reply("/rss", "200 OK\r\nContent-Type: text/xml; charset=ISO-8859-1", latin);
    let brief = desk.build(&format!("--feed {}/rss", desk.site.url));
    assert_eq!(lines(&brief, "recent"), [format!("{}: Ouverture à Genève", days_ago(1))]);
    assert_notes(&brief, "Dropped: 1 item without a date");
}

fn searching(desk: &Desk, results: serde_json::Value) -> Server {
    let engine = Server::new();
    engine.json("/search", json!({"results": []}));
    engine.first("/search", "200 OK", json!({"results": results}).to_string());
    desk.set(&format!("search_url = '{}'", engine.url));
    engine
}

#[test]
fn a_result_is_fetched_and_its_snippet_is_no_evidence() {
    let (desk, press) = (Desk::new(), Server::new());
    press.page("/a", "<p>Tarn Optics employs 75 people.");
    let result = |path| json!({"url": format!("{}/{path}", press.url), "content": "Tarn Optics has raised $5 million."});
    let engine = searching(&desk, json!([result("a"), result("gone")]));
    let brief = desk.build("--adapters site,search");
    assert_eq!(lines(&brief, "unconfirmed"), ["Employees: 75"]);
    assert_eq!(
        engine.paths(),
        [1, 2].map(|page| format!("/search?q=%22tarn+optics%22&format=json&pageno={page}"))
    );

    engine.reply("/search", "403 Forbidden", "");
    assert_notes(
        &desk.build("--adapters site,search"),
        "search: Failed: the server answered 403: its settings do not allow",
    );
    engine.json("/search", json!({"results": [], "unresponsive_engines": [["a", "timeout"]]}));
    assert_notes(&desk.build("--adapters site,search"), "search: Failed: 1 engine did not answer");
}

#[test]
fn two_sites_or_two_employers_are_a_question() {
    let (desk, press) = (Desk::new(), Server::new());
    let build =
        |name: &str| format!("build {name} --purpose interview --adapters search --allow-private");
    searching(&desk, json!([{"url": "https://tarn.example/a"}, {"url": "https://www.tarn.test/"}]));
    desk.ask(&build("Tarn"))
        .exits(1)
        .says("Which Tarn is meant?")
        .says("tarn.test: give --site https://www.tarn.test/");

    press
        .page("/a", "Ilka Voss is the CEO of Tarn Optics.")
        .page("/b", "Ilka Voss is a professor at Holm College.");
    searching(&desk, json!(["a", "b"].map(|path| json!({"url": format!("{}/{path}", press.url)}))));
    assert_eq!(
        desk.reply(1, &build("'Ilka Voss' --person"))["choices"].as_array().unwrap().len(),
        2
    );
    assert!(!desk.path("data").exists());
}

#[cfg(unix)]
#[test]
fn a_search_command_is_given_the_name_as_text_and_no_key() {
    let (desk, press) = (Desk::new(), Server::new());
    press.page("/", "<p>Tarn Optics employs 75 people.");
    desk.write("search.sh", format!("echo \"$1$GITHUB_TOKEN\" > asked\necho {}\n", press.url));
    desk.set("search_command = ['sh', 'search.sh']");
    desk.ask_with_keys(&desk.building(NAME, "--adapters search")).exits(0).says("75");
    desk.ask(&desk.building("'$(touch x); Tarn'", "--adapters search")).exits(1);
    assert_eq!(
        (desk.read("asked").as_str(), desk.path("x").exists()),
        ("\"$(touch x); Tarn\"\n", false)
    );
    desk.ask_with_keys(&desk.building(NAME, "--adapters search")).exits(0);
    assert_eq!(desk.read("asked"), "\"Tarn Optics\"\n");
    desk.write("search.sh", "exit 3");
    assert_notes(
        &desk.build("--adapters site,search"),
        "search: Failed: the command exited with 3",
    );
}

#[test]
fn recent_headlines_come_from_rss_and_atom() {
    let (desk, press) = (Desk::new(), Server::new());
    let entry = |title: &str, days| {
        format!(
            "<entry><id>{days}</id><title>{title}</title><updated>{}T09:00:00Z</updated></entry>",
            days_ago(days)
        )
    };
    let entries = [
        entry("Tarn Optics wins an order", 2),
        entry("Holm Glass closes", 1),
        entry("Tarn Optics is ten", 400),
        entry("Tarn Optics in the future", -30),
    ];
    press.page(
        "/atom",
        format!("<feed xmlns='http://www.w3.org/2005/Atom'>{}</feed>", entries.concat()),
    );
    let day = (time::OffsetDateTime::now_utc() - time::Duration::days(5))
        .format(&time::format_description::well_known::Rfc2822)
        .unwrap();
    desk.site.page("/", format!("<link rel=alternate type=application/rss+xml href=/rss>{FRONT}"));
    desk.site.page("/rss", format!("<rss version='2.0'><channel><item><title>Our new R&amp;D lab is open</title><pubDate>{day}</pubDate></item></channel></rss>"));
    desk.set(&format!("feeds = ['{}/atom?q={{name}}']", press.url));
    let brief = desk.build("--adapters site,news");
    let headlines = [(2, "Tarn Optics wins an order"), (5, "Our new R&D lab is open")];
    assert_eq!(
        lines(&brief, "recent"),
        headlines.map(|(days, title)| format!("{}: {title}", days_ago(days)))
    );
    assert_eq!(press.paths()[1], "/atom?q=tarn%20optics");

    press.page("/atom", "<p>Sign in");
    assert_notes(&desk.build("--adapters site,news"), "it is not RSS or Atom");
}
