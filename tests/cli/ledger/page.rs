//! The page, in a browser.

use super::{DATE, Firm, NOTICE, each};
use crate::browser::{Browser, ENTER, ESCAPE};
use crate::service::Service;

const MARKUP: &str = "<img src=x onerror=alert(1)><b>bold</b>";

fn signed_in(firm: &Firm, server: &Service, actor: &str) -> Browser {
    let browser = Browser::at(&server.url);
    browser
        .shows("Sign in")
        .tab_to("Token")
        .press(&firm.token(actor))
        .press(ENTER)
        .shows("Sign out");
    browser
}

#[test]
fn every_reply_confines_the_page() {
    let firm = Firm::direct();
    let server = firm.serve("");
    for route in ["/", "/app.js", "/v1/queue"] {
        let reply = crate::service::agent().get(format!("{}{route}", server.url)).call().unwrap();
        let policy = reply.headers()["content-security-policy"].to_str().unwrap();
        assert!(
            policy.contains("frame-ancestors 'none'") && !policy.contains("unsafe"),
            "{policy}"
        );
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_reviewer_settles_a_contest_by_keyboard() {
    let firm = Firm::direct();
    let notice = firm.ingest("notice.eml", include_str!("../../../examples/ledger/notice.eml"), "");
    let call = firm.ingest("call.vtt", include_str!("../../../examples/ledger/call.vtt"), "");
    let old = firm.assert(&notice, &format!("'The hearing is on 3 March 2027' --quote 'is set for 3 March 2027' --risk high {DATE} 2027-03-03"));
    let new = firm.assert(&call, &format!("'The hearing is on 9 May 2027' --quote 'moved to 9 May 2027' --risk high {DATE} 2027-05-09"));
    let server = firm.serve("");
    let browser = signed_in(&firm, &server, "reviewer");
    let marks = browser.wait_for("(it => it.length == 2 && it)([...document.querySelectorAll('blockquote mark')].map(it => it.innerText))");
    assert_eq!(marks, serde_json::json!(["is set for 3 March 2027", "moved\nto 9 May 2027"]));
    let tops = "new Set([...document.querySelectorAll('article')].map(it => it.offsetTop)).size";
    assert_eq!(
        browser
            .shows("Contested: hearing, date")
            .resize(1100, 790)
            .is_in_order("review")
            .eval(tops),
        1
    );
    assert_eq!(browser.resize(360, 740).is_in_order("review-phone").eval(tops), 2);

    browser.tab_to("Revoke").press(ENTER).shows("Give a reason").press("The clerk has moved it");
    browser
        .tab_to("Revoke")
        .press(ENTER)
        .shows("for good")
        .press(ESCAPE)
        .wait_for("!document.querySelector('dialog')");
    assert_eq!(firm.ok("agent", &format!("show {old}"))["status"], "proposed");
    browser.press(ENTER).shows("for good").tab_to("Revoke it").press(ENTER).shows("is revoked.");
    browser.tab_to("Accept").press(ENTER).shows("Nothing is waiting.").is_in_order("settled");
    firm.ask("agent", &format!("history {old}"))
        .says("revoked by reviewer: The clerk has moved it");
    assert_eq!(firm.ok("agent", &format!("show {new}"))["reviewed_by"], "reviewer");

    firm.ok(
        "admin",
        &format!("token revoke {}", each(&firm.ok("admin", "token list")["tokens"], "id").concat()),
    );
    browser.click("Sources").shows("An administrator gives you a token");
}

#[test]
#[ignore = "needs Chromium"]
fn text_stays_text_in_a_pack_a_source_and_an_action() {
    let firm = Firm::direct();
    let source = firm.ingest(
        "a.eml",
        format!("From: a@a.example\nSubject: {MARKUP}\n\n{NOTICE}{MARKUP}"),
        "",
    );
    firm.assert(&source, &format!("'The fee is {MARKUP}' --quote '{MARKUP}' --risk high"));
    let pack = firm.make("agent", "pack --matter lease --query fee");
    let action =
        firm.make("agent", &format!("action propose 'Pay\u{200b} {MARKUP}' --pack {pack}"));
    let server = firm.serve("");
    let browser = signed_in(&firm, &server, "reviewer");
    let is_text = |picture| {
        assert_eq!(
            browser
                .shows("<b>bold</b>")
                .is_in_order(picture)
                .eval("document.querySelectorAll('img, b').length"),
            0
        );
    };
    browser.resize(360, 740).shows("Zephyrine").click("History").shows("proposed by policy");
    is_text("history");
    browser.click("Sources").shows("Download");
    is_text("sources");
    browser
        .click("Ask")
        .click("Question")
        .press("soup")
        .press(ENTER)
        .shows("Nothing that you may see");
    browser.press(" fee").click("With passages").click("Ask").shows("2 found");
    is_text("ask");
    browser
        .click("Actions")
        .shows("Pay⟨U+200B⟩ ")
        .shows("is proposed")
        .click("Approve")
        .shows("approved by reviewer");
    is_text("actions");
    browser.click("What it rests on").shows(&pack);
    assert_eq!(firm.ok("agent", &format!("show {action}"))["status"], "approved");
}

#[test]
#[ignore = "needs Chromium"]
fn an_administrator_grants_holds_and_reads_the_log() {
    let firm = Firm::direct();
    let (source, server) = (firm.ingest("zephyrine.txt", NOTICE, ""), firm.serve(""));
    let browser = signed_in(&firm, &server, "admin");
    browser
        .click("Access")
        .click("Actor")
        .press("clerk")
        .tab_to("Wall")
        .press("east")
        .press(ENTER)
        .shows("clerk is a member behind east");
    browser.click("For").press("clerk").press(ENTER).shows("onrl_").is_in_order("access");
    browser.click("Holds").click("Hold").shows("Release").is_in_order("holds");
    assert_eq!(browser.eval("document.body.innerText.includes('zephyrine')"), false);
    browser.click("Log").click("Check the chain").shows("The log is intact").is_in_order("log");
    browser.resize(360, 740).is_in_order("log-phone").click("Sign out").shows("Sign in");
    firm.denies("held", "admin", &format!("delete {source}"));
    assert_eq!(each(&firm.ok("clerk", "grants")["grants"], "wall"), ["east"]);
}
