//! `dossier serve`

use super::{Desk, FRONT};
use crate::browser::{Browser, ENTER};
use crate::service::Service;

fn served(desk: &Desk) -> Service {
    desk.build("");
    Service::of(desk.process("onrecord").args(["dossier", "serve", "--allow-private"]))
}

#[test]
fn no_other_site_can_read_or_forget_a_dossier() {
    let desk = Desk::new();
    let (server, forget) = (served(&desk), r#"{"name": "Tarn Optics", "yes": true}"#);
    for header in [
        ("host", "rebound.example"),
        ("origin", "https://other.example"),
        ("sec-fetch-site", "cross-site"),
    ] {
        assert_eq!(server.send("/api/list", None, &[header]).0, 403);
        assert_eq!(server.send("/api/forget", Some(forget.to_owned()), &[header]).0, 403);
    }
    assert_eq!(server.send("/api/forget?name=Tarn+Optics&yes=true", None, &[]).0, 405);
    assert!(server.send("/api/list", None, &[]).1.contains("Tarn Optics"));
}

#[test]
#[ignore = "needs Chromium"]
fn a_dossier_is_read_refreshed_and_forgotten_in_a_browser() {
    let desk = Desk::new();
    let server = served(&desk);
    let browser = Browser::at(&server.url);
    browser
        .shows("supplier review")
        .tab_to("Tarn Optics")
        .press(ENTER)
        .shows("Ilka Voss is the CEO")
        .is_in_order("brief");
    desk.site.page("/", FRONT.replace("2011.", "2012, &lt;b>they&lt;/b> say."));
    browser.tab_to("Refresh").press(ENTER).shows("2011 → 2012").is_in_order("changes");
    browser.resize(360, 740).click("The brief").shows("<b>they</b>").is_in_order("brief-phone");
    browser
        .click("Snapshot 1")
        .shows("founded in 2011")
        .click("Forget")
        .click("Forget it")
        .shows("There are none.");
    assert!(!desk.stores("Ilka"));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn dossiers_can_be_kept_in_postgresql() {
    let (desk, database) = (Desk::new(), testing::database::Database::fresh().unwrap());
    let db = format!("--db {}", database.url);
    desk.ask(&format!("list {db}")).exits(0).says("no dossiers");
    desk.build(&db);
    desk.ask(&format!("show 'Tarn Optics' {db}")).exits(0).says("Ilka Voss");
    desk.ask(&format!("forget 'Tarn Optics' --yes {db}")).exits(0);
    assert!(
        !String::from_utf8_lossy(&database.files()).contains("Ilka")
            && !desk.path("postgres:").exists()
    );
}
