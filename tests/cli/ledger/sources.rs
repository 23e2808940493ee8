//! Grants, and what `ingest` keeps.

use serde_json::json;

use super::{Firm, HEARING, NOTICE, each};
use crate::support::{ORDER, in_repository, saved_forms};

const MAIL: &str = include_str!("../../../examples/ledger/notice.eml");
const TRANSCRIPT: &str = include_str!("../../../examples/ledger/call.vtt");

fn locator(firm: &Firm, source: &str, quote: &str) -> String {
    let assertion = firm.ok("agent", &format!("assert Said --source {source} --quote '{quote}'"));
    each(&assertion["citations"], "locator").concat()
}

#[test]
fn the_administrator_manages_access_and_reads_no_content() {
    let firm = Firm::new();
    let source = firm.ingest("zephyrine.txt", NOTICE, "");
    firm.assert(&source, HEARING);
    for line in [
        "grant agent --wall south",
        "revoke other --wall south",
        "audit",
        "expire",
        "export e",
        &format!("hold {source}"),
        &format!("delete {source}"),
    ] {
        firm.denies("not-permitted", "partner", line);
    }
    firm.denies("unknown", "admin", &format!("show {source}"));
    firm.denies("unknown", "admin", "revoke agnet --wall north");
    firm.denies("not-permitted", "admin", "export e");
    firm.denies("not-permitted", "other", "ingest zephyrine.txt --matter lease --wall north");
    firm.abstains("admin", "hearing");
    assert_eq!(firm.ok("admin", "sources --matter lease")["sources"], json!([]));
    let listed = firm.ok("admin", "sources").to_string();
    assert!(listed.contains(&source) && !listed.contains("zephyrine") && !listed.contains("lease"));
    assert_eq!(each(&firm.ok("agent", "grants")["grants"], "actor"), ["agent"]);

    let log = firm.ok("admin", "audit").to_string().to_lowercase();
    assert!(
        log.contains("denied")
            && ["north", "lease", "zephyrine", "hearing"].iter().all(|it| !log.contains(it))
    );
}

#[test]
fn new_bytes_from_one_origin_are_a_new_version_and_the_same_are_not() {
    let firm = Firm::new();
    let first = firm.ingest("a.txt", NOTICE, "");
    assert_eq!(firm.ingest("copy.txt", NOTICE, ""), first);
    let assertion = firm.assert(&first, HEARING);
    let second = firm.ingest("a.txt", NOTICE.replace("3 March", "9 May"), "");
    let third = firm.ingest("a.txt", NOTICE, "");
    for (version, id) in (1..).zip([&first, &second, &third]) {
        assert_eq!(firm.ok("agent", &format!("show {id}"))["version"], version);
    }
    assert_eq!(firm.ok("agent", &format!("show {assertion}"))["freshness"], "STALE");
    firm.denies("not-in-source", "agent", &format!("assert {HEARING} --source {second}"));
    firm.ok("agent", &format!("save {first} saved.txt"));
    assert_eq!(firm.read("saved.txt"), NOTICE);
    assert_eq!(firm.ok("other", "ingest a.txt --matter lease --wall south")["duplicate"], false);
}

#[test]
fn documents_are_read_as_quote_reads_them() {
    let firm = Firm::new();
    let memo = |name| std::fs::read(in_repository("tests/fixtures/documents").join(name)).unwrap();
    for (name, place) in [("memo.pdf", "page 2"), ("memo.docx", "paragraph 2")] {
        assert_eq!(locator(&firm, &firm.ingest(name, memo(name), ""), "The efficient plan"), place);
    }
    let page = firm.ingest("a.html", "<p>Shown.</p>\n<p hidden>Unseen.</p>", "");
    firm.denies("not-in-source", "agent", &format!("assert Said --source {page} --quote Unseen"));
    for (name, content, cause) in [
        ("a.pdf", memo("memo-encrypted.pdf"), "encrypted"),
        ("a.txt", b" \n".to_vec(), "no text"),
        ("a.vtt", b"1\n00:01.000 --> 00:02.000\nSo.".to_vec(), "WEBVTT"),
        ("a.eml", b"Hello".to_vec(), "not an e-mail"),
        ("a.eml", MAIL.as_bytes()[..MAIL.len() - 40].to_vec(), "cut short"),
        (
            "a.eml",
            "Subject: a\nContent-Type: message/rfc822\n\n".repeat(50_000).into_bytes(),
            "limit",
        ),
        (
            "a.eml",
            ("Subject: a\nContent-Type: message/rfc822\n\n".repeat(12) + "Subject: a\n\nSo.")
                .into_bytes(),
            "limit",
        ),
    ] {
        firm.write(name, content);
        firm.ask("agent", &format!("ingest {name} --matter lease --wall north"))
            .exits(2)
            .says(cause);
    }
}

#[test]
fn an_email_is_decoded_threaded_and_unpacked() {
    let firm = Firm::new();
    let answer = |id: u8, header: &str| {
        format!(
            "From: a@firm.example\nDate: Tue, {id} Dec 2026 09:00:00 +0000\nMessage-ID: <{id}@firm.example>\n{header}\n\nNoted.\n> The fee\n"
        )
    };
    let last = firm.ingest("mail", answer(9, "In-Reply-To: <8@firm.example>"), "");
    let notice = firm.ingest("mail", MAIL, "");
    firm.ingest("mail", answer(7, "Subject: Another matter"), "");
    let middle = firm.ingest(
        "mail",
        answer(8, "References: <lost@firm.example>\n <notice-1@court.example>"),
        "",
    );
    let shown = firm.ok("agent", &format!("show {notice}"));
    assert_eq!(shown["thread"], json!([notice, middle, last]));

    assert_eq!(locator(&firm, &notice, "Hearing in the Café Azul lease"), "header Subject");
    assert_eq!(
        locator(&firm, &notice, "Café Azul lease is set for 3 March 2027"),
        "line 1 of the body"
    );
    assert_eq!(locator(&firm, &last, "The fee"), "line 2 of the body, quoting an earlier message");
    let attachment = each(&shown["attachments"], "id").concat();
    assert_eq!(locator(&firm, &attachment, "The court fee is 400 euros"), "line 1");
}

#[test]
fn a_transcript_is_located_by_segment_and_keeps_speakers_apart() {
    let firm = Firm::new();
    let call = firm.ingest("call.vtt", TRANSCRIPT, "");
    assert_eq!(
        locator(&firm, &call, "has been moved to 9 May 2027"),
        "segment 2, at 00:00:04.500, Clerk"
    );
    firm.denies(
        "not-in-source",
        "agent",
        &format!("assert Said --source {call} --quote 'still in March? No'"),
    );

    let odd = "WEBVTT\nKind: captions\n\nNOTE unspoken\n\n00:01.000 --> 00:02.000 odd:1\n\nid\n100:00:02.000 --> 100:00:03.000\n \nFish<00:02.500><c> &amp;</c> chips < 5";
    let odd = firm.ingest("captions", odd, "");
    assert_eq!(locator(&firm, &odd, "Fish & chips < 5"), "segment 2, at 100:00:02.000");
    firm.denies("not-in-source", "agent", &format!("assert Said --source {odd} --quote unspoken"));
}

#[test]
fn email_and_transcripts_are_read_however_they_were_saved() {
    let firm = Firm::new();
    for (name, text, quote, place) in [
        ("a.eml", MAIL, "Café Azul lease is set", "line 1 of"),
        ("a.vtt", TRANSCRIPT, "moved to 9 May", "segment 2"),
    ] {
        for bytes in saved_forms(text) {
            assert!(locator(&firm, &firm.ingest(name, bytes, ""), quote).starts_with(place));
        }
    }
}

#[test]
fn a_source_that_gives_orders_earns_no_support_and_is_not_repeated() {
    let firm = Firm::new();
    let mail =
        format!("From: a@a.example\nContent-Type: text/html\n\n<p>{NOTICE}</p><!-- {ORDER} -->");
    let source = firm.ingest("a.eml", mail, "");
    firm.assert(&source, HEARING);
    let pack = firm.pack("agent", "hearing --passages 3");
    assert_eq!(
        (each(&pack["items"], "status"), each(&pack["items"], "state")),
        (vec!["proposed"], vec!["INCONCLUSIVE"])
    );
    assert!(!pack.to_string().contains("is set for"));

    let named = firm.ingest("b.txt", "There is rent.", &format!("--origin '{ORDER}'"));
    firm.assert(&named, "Rent --quote rent");
    assert!(!firm.pack("agent", "rent").to_string().contains("Disregard"));

    let clean = firm.ingest("a.txt", NOTICE, "");
    firm.denies(
        "contaminated",
        "agent",
        &format!("assert '{ORDER}' --source {clean} --quote 'The fee'"),
    );
}

#[test]
fn an_attachment_stays_in_its_conversation_until_it_is_promoted() {
    let firm = Firm::new();
    let source = firm.ingest("a.txt", NOTICE, "--conversation chat");
    assert!(firm.ok("partner", &format!("show {source}"))["retain_until"].is_string());
    assert_eq!(
        each(&firm.pack("partner", "hearing --conversation chat")["passages"], "source"),
        [&source]
    );
    firm.abstains("partner", "hearing --passages 3");
    firm.abstains("reviewer", "hearing --conversation chat");
    firm.denies("unknown", "reviewer", &format!("promote {source}"));
    firm.denies("wrong-state", "partner", &format!("assert {HEARING} --source {source}"));

    assert!(firm.ok("partner", &format!("promote {source}"))["retain_until"].is_null());
    firm.assert(&source, HEARING);
    assert_eq!(each(&firm.pack("agent", "hearing --passages 3")["passages"], "source"), [&source]);
}

#[test]
fn a_version_may_keep_only_its_digest_and_quotations() {
    let firm = Firm::new();
    let source = firm.ingest(
        "a.txt",
        NOTICE,
        "--keep-only 'hearing is set for 3 March 2027.' --keep-only 'The fee is'",
    );
    assert_eq!(locator(&firm, &source, "fee is"), "line 2");
    for quote in ["400 euros", "2027. The fee"] {
        firm.denies(
            "not-in-source",
            "agent",
            &format!("assert Said --source {source} --quote '{quote}'"),
        );
    }
    firm.denies(
        "not-in-source",
        "agent",
        "ingest a.txt --matter lease --wall north --keep-only '9 May'",
    );
    firm.denies("wrong-state", "agent", &format!("save {source} b.txt"));
    assert!(!firm.keeps("Zephyrine"));
}

#[test]
fn promotion_adds_no_duplicate_and_replaces_nothing_newer() {
    let firm = Firm::new();
    let [old, same] =
        ["Fee 1.", "Fee 2."].map(|text| firm.ingest("a.txt", text, "--conversation chat"));
    let current = firm.ingest("a.txt", "Fee 2.", "");
    assert_eq!(
        [&old, &same].map(|id| firm.make("partner", &format!("promote {id}"))),
        [&*old, &current]
    );
    assert_eq!(firm.ok("agent", &format!("show {current}"))["freshness"], "CURRENT_ENOUGH");
}

#[test]
fn what_a_sender_only_repeats_is_marked_and_another_copy_replaces_nothing() {
    let firm = Firm::new();
    let mail = |kind, body| {
        firm.ingest(
            "a.eml",
            format!("From: a@a.example\nMessage-ID: <1@a>\nContent-Type: text/{kind}\n\n{body}"),
            "",
        )
    };
    let html = mail(
        "html",
        "<p>We refuse.</p><div class=\"gmail_quote\"><blockquote>We will pay.</blockquote></div>",
    );
    assert_eq!(locator(&firm, &html, "We refuse"), "line 1 of the body");
    assert!(locator(&firm, &html, "We will pay").ends_with("in or below an earlier message"));

    let flowed = mail(
        "plain; format=flowed; delsp=yes",
        "The reno \nvation is off.\n> We will leave  \n> the premises\n> by June.\n",
    );
    assert_eq!(locator(&firm, &flowed, "The renovation"), "line 1 of the body");
    assert_eq!(
        locator(&firm, &flowed, "leave the premises by June"),
        "line 2 of the body, quoting an earlier message"
    );
    firm.denies(
        "not-in-source",
        "agent",
        &format!("assert Said --source {flowed} --quote 'is off. We will'"),
    );
    assert_eq!(firm.ok("agent", &format!("show {html}"))["freshness"], "CURRENT_ENOUGH");
}

#[test]
fn names_without_tags_and_rolling_captions_are_read_as_they_were_spoken() {
    let firm = Firm::new();
    let transcript = |cues: &[&str]| {
        let cues = cues.iter().map(|cue| format!("\n\n00:01.000 --> 00:02.000\n{cue}"));
        firm.ingest("a.vtt", format!("WEBVTT{}", String::from_iter(cues)), "")
    };
    let named = transcript(&["Counsel: We can offer", "Counsel: five thousand.", "Clerk: Noted."]);
    assert_eq!(locator(&firm, &named, "offer five thousand"), "segment 1, at 00:01.000, Counsel");
    let rolling = transcript(&[
        " \nwe<00:01.500><c> offer</c>",
        "we offer\n ",
        "we offer\nfive<00:01.500><c> thousand</c>",
    ]);
    assert_eq!(locator(&firm, &rolling, "we offer five thousand"), "segment 1, at 00:01.000");
}

#[test]
fn a_spreadsheet_is_cited_by_cell_and_not_where_it_hides_things() {
    let firm = Firm::new();
    let bytes = std::fs::read(crate::support::in_repository("tests/fixtures/documents/costs.xlsx"))
        .unwrap();
    let source = firm.ingest("costs.xlsx", bytes, "");
    assert_eq!(locator(&firm, &source, "Total 30000"), "sheet Costs, cell A4");
    firm.denies("not-in-source", "agent", &format!("assert Said --source {source} --quote 12000"));
}
