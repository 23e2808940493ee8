//! Snapshots over time: `refresh`, `diff`, `watch`, `list` and `forget`.

use serde_json::{Value, json};

use super::{Desk, FRONT, NAME, days_ago, lines};
use crate::server::{SILENCE, Server};
use crate::support::in_repository;

fn values<'d>(diff: &'d Value, part: &str) -> Vec<&'d str> {
    diff[part].as_array().unwrap().iter().map(|it| it["value"].as_str().unwrap()).collect()
}

#[test]
fn a_diff_tells_what_is_new_changed_and_no_longer_said() {
    let desk = Desk::new();
    desk.build("");
    desk.ask(&format!("diff {NAME}")).exits(0).says("nothing to compare");
    desk.ask(&format!("refresh {NAME} --allow-private")).exits(0).says("no change");
    desk.site.page("/about", "<p>Jon Rask is the CEO of Tarn Optics. We employ 80 people.");
    let diff = desk.refresh();
    assert_eq!([values(&diff, "new"), values(&diff, "no_longer_said")], [["80"], ["Leeds"]]);
    assert_eq!(
        [&diff["changed"][0]["was"]["value"], &diff["changed"][0]["is"]["value"]],
        ["Ilka Voss", "Jon Rask"]
    );
    assert_eq!(desk.reply(0, "diff 'tarn  OPTICS'")["diff"], diff);
    desk.ask(&format!("diff {NAME} --from 1 --to 2")).exits(0).says("no change");
    desk.ask(&format!("diff {NAME} --from 3")).exits(2).says("before snapshot 3");
    desk.ask(&format!("show {NAME} --snapshot 1")).exits(0).says("Ilka Voss");
    desk.ask(&format!("show {NAME} --snapshot 4")).exits(2).says("the last is 3");
}

#[test]
fn a_change_shows_though_an_old_article_still_has_the_old_value() {
    let (desk, press) = (Desk::new(), Server::new());
    press.page("/", "<p>Tarn Optics CEO Ilka Voss spoke. Tarn Optics is based in Leeds.");
    desk.build(&format!("--source {}", press.url));
    desk.site.page("/about", "<p>Our CEO is Jon Rask.");
    let diff = desk.refresh();
    let (change, about) = (&diff["changed"][0], json!([format!("{}/about", desk.site.url)]));
    assert_eq!(
        json!([change["was"]["value"], change["was"]["sources"], change["is"]["is_contested"]]),
        json!(["Ilka Voss", about, true])
    );
    assert!(values(&diff, "new").is_empty() && values(&diff, "no_longer_said").is_empty());
}

#[test]
fn a_page_that_fails_has_taken_nothing_back_and_one_that_is_gone_has() {
    for (status, part) in [("500 Broken", "not_checked"), ("404 Not Found", "no_longer_said")] {
        let desk = Desk::new();
        desk.build("");
        desk.site.reply("/about", status, "");
        let diff = desk.refresh();
        assert_eq!(values(&diff, part), ["Leeds", "Ilka Voss"]);
        assert!(diff["failures"][0].as_str().unwrap().contains(&status[..3]));
    }
}

#[test]
fn what_could_not_be_read_is_carried_over_with_its_date() {
    let wall = "<title>Just a moment...</title><p>Enable JavaScript and cookies to continue.";
    for (head, body) in [
        ("500 Broken", ""),
        ("200 OK\r\nContent-Type: text/html", wall),
        ("200 OK", "We are down for scheduled maintenance."),
    ] {
        let desk = Desk::new();
        desk.build("");
        desk.site.reply("/about", head, body);
        desk.refresh();
        assert_eq!(values(&desk.refresh(), "not_checked"), ["Leeds", "Ilka Voss"]);
        desk.ask(&format!("show {NAME} --format markdown")).exits(0).says("own site, last read 20");

        desk.site.page("/about", "<p>Jon Rask is the CEO of Tarn Optics. We are based in Leeds.");
        let diff = desk.refresh();
        assert!(values(&diff, "new").is_empty() && values(&diff, "not_checked").is_empty());
        assert_eq!(diff["changed"][0]["was"]["value"], "Ilka Voss");
    }
}

#[test]
fn what_robots_txt_now_forbids_is_not_carried_over() {
    let desk = Desk::new();
    desk.build("");
    desk.site.page("/robots.txt", "User-agent: *\nDisallow: /about");
    assert_eq!(values(&desk.refresh(), "not_checked"), ["Leeds", "Ilka Voss"]);
    assert!(!desk.ask(&format!("show {NAME}")).exits(0).out.contains("Leeds"));
}

#[test]
fn copies_stay_one_origin_while_one_cannot_be_read() {
    let (desk, hosts) = (Desk::new(), [Server::new(), Server::new()]);
    let article = "<p>The mirrors went to the observatory in spring, after a year of polishing and tests. \
                   Nobody there had seen better ones, and two more were ordered within the week.";
    hosts[0].page("/", format!("{article} Tarn Optics employs 75 people."));
    hosts[1].page("/", format!("{article} Tarn Optics employs 75 staff."));
    desk.build(&format!("--source {} --source {}", hosts[0].url, hosts[1].url));
    hosts[0].reply("/", "500 Broken", "");
    desk.refresh();
    let brief = &desk.reply(0, &format!("show {NAME}"))["brief"];
    assert_eq!(
        (lines(brief, "unconfirmed"), brief["sources"].as_array().unwrap().len()),
        (vec!["Employees: 75".to_owned()], 4)
    );
}

#[test]
fn a_fact_in_new_words_is_still_said_and_one_that_is_denied_is_not() {
    let desk = Desk::new();
    desk.build("");
    desk.site.page(
        "/about",
        "<p>Ilka Voss leads Tarn Optics as chief executive. We are no longer based in Leeds.",
    );
    assert_eq!(values(&desk.refresh(), "no_longer_said"), ["Leeds"]);
}

#[test]
fn a_dossier_that_cannot_be_read_hides_no_other() {
    let desk = Desk::new();
    desk.build("");
    desk.reply(0, &format!("watch {NAME} --every 1d"));
    let name = |text: &str| text.parse::<ledger::Name>().unwrap();
    let store = desk.path("data/onrecord/dossiers.db");
    let ledger = ledger::Ledger::open(&ledger::Location::of(&store), name("dossier")).unwrap();
    ledger
        .generated_sources(&name("dossiers"), &name("holm glass"))
        .add(
            "snapshot.json",
            br#"{"format_version": 2}"#.into(),
            ledger::generated_sources::IfEmpty::Begin,
        )
        .unwrap();
    desk.ask("list").exits(2).says("Tarn Optics").says("\"holm glass\": a dossier is of format 2");
    let reply = desk.reply(2, &format!("refresh --due --allow-private --now {}", days_ago(-2)));
    assert_eq!(reply["refreshed"][0]["outcome"], "pass");
    desk.reply(0, "forget 'Holm Glass' --yes");
    desk.reply(0, "list");
    desk.write("data/onrecord/dossiers.db", "not a store");
    desk.ask("list").exits(2).says("dossiers.db");
}

#[test]
fn a_proposal_is_judged_again_at_each_refresh() {
    let (desk, press, sentence) =
        (Desk::new(), Server::new(), "Headcount at Tarn Optics stands at 120 people.");
    press.page("/", sentence);
    desk.write(
        "c.json",
        json!([{"predicate": "employees", "value": 120, "quote": sentence, "source": press.url}])
            .to_string(),
    );
    desk.build("--claims c.json");
    assert!(values(&desk.refresh(), "no_longer_said").is_empty());
    press.page("/", "Tarn Optics gives no figures.");
    assert_eq!(values(&desk.refresh(), "no_longer_said"), ["120"]);
}

#[test]
fn a_refresh_that_fails_or_is_killed_leaves_the_last_snapshot() {
    let desk = Desk::new();
    let brief = desk.build("");
    desk.ask(&format!("refresh {NAME}"))
        .exits(2)
        .says("nothing was stored")
        .says("--allow-private");
    desk.site.reply("/about", SILENCE, "");
    let mut refresh = desk
        .process("onrecord")
        .args(["dossier", "refresh", "Tarn Optics", "--allow-private"])
        .spawn()
        .unwrap();
    desk.site.wait_for_requests(6);
    refresh.kill().and_then(|()| refresh.wait()).unwrap();
    assert_eq!(desk.reply(0, &format!("show {NAME}"))["brief"], brief);
}

#[test]
fn only_what_is_watched_and_due_is_refreshed() {
    let (desk, other) = (Desk::new(), Server::new());
    desk.ask("list").exits(0).says("no dossiers");
    desk.ask("refresh --due").exits(2).says("no such store");
    desk.build("");
    other.page("/", "<p>Holm Glass makes blanks.");
    desk.reply(
        0,
        &format!(
            "build 'Holm Glass' --purpose test --site {} --adapters site --allow-private",
            other.url
        ),
    );
    desk.ask(&format!("watch {NAME} --every 7d")).exits(0).says("every 7d");
    desk.ask(&format!("watch {NAME} --every 0s")).exits(2).says("such as 7d");
    desk.reply(2, "watch Nobody --every 7d");
    let due = |code, days: i64| {
        let reply =
            desk.reply(code, &format!("refresh --due --allow-private --now {}", days_ago(-days)));
        Vec::from_iter(
            reply["refreshed"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| format!("{} {}", it["name"], it["outcome"]).replace('"', "")),
        )
    };
    assert!(due(0, 5).is_empty());
    assert_eq!(due(0, 8), ["Tarn Optics pass"]);
    desk.reply(0, "watch 'Holm Glass' --every 1d");
    other.reply("/", "500 Broken", "");
    assert_eq!(due(2, 8), ["Holm Glass error", "Tarn Optics pass"]);
    desk.reply(0, "watch 'Holm Glass' --off");
    assert_eq!(due(0, 8), ["Tarn Optics pass"]);
}

#[test]
fn a_dossier_that_is_forgotten_leaves_no_byte() {
    let desk = Desk::new();
    desk.site.page("/", format!("{FRONT}<p>Holm Glass makes blanks."));
    desk.reply(0, &desk.building("'Holm Glass'", "--purpose other"));
    desk.build("--note Quillwort");
    desk.refresh();
    desk.reply(0, &format!("watch {NAME} --every 1d"));
    desk.ask(&format!("forget {NAME}")).exits(2).says("--yes");
    let words = ["Ilka Voss", "telescope", "Quillwort", "supplier review"];
    assert!(words.iter().all(|word| desk.stores(word)));
    desk.reply(0, &format!("forget {NAME} --yes"));
    assert_eq!(Vec::from_iter(words.iter().filter(|word| desk.stores(word))), [&""; 0]);
    desk.reply(2, &format!("forget {NAME} --yes"));
    desk.reply(2, &format!("show {NAME}"));
    desk.ask("show 'Holm Glass'").exits(0).says("blanks");
    desk.onrecord("ledger --db data/onrecord/dossiers.db --as dossier audit --verify").exits(0);
    desk.reply(0, "forget 'Holm Glass' --yes");
    assert!(!desk.stores("tarn") && !desk.stores("holm") && !desk.stores("127.0.0.1"));
    assert_eq!(desk.build("")["snapshot"], 1);
}

/// What users have stored must open in every later release, so these files never change.
#[test]
fn a_store_and_settings_of_every_released_format_open_whole() {
    let desk = Desk::new();
    desk.copy(&in_repository("tests/fixtures/formats/dossier-1"), "");
    let ask = |line: &str| desk.reply(0, &format!("--db dossiers.db --config dossier.toml {line}"));
    let brief = &ask(&format!("show {NAME}"))["brief"];
    assert_eq!(brief["claims"].as_array().unwrap().len(), 28);
    assert_eq!(lines(brief, "contested")[..2], ["Founded: 2009-04-01", "Founded: 2011"]);
    assert_eq!(ask(&format!("diff {NAME}"))["diff"]["changed"][0]["is"]["value"], "Jon Rask");
    assert_eq!(ask("list")["dossiers"][0]["every_seconds"], 7 * 24 * 3600);
    assert_eq!(ask("refresh --due --now 2026-01-01")["refreshed"], json!([]));
}
