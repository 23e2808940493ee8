//! Folders and mailboxes, a mail's headers, and `carry-forward`.

use std::io::Write;

use serde_json::json;

use super::{FEE, Firm, HEARING, NOTICE, each};
use crate::support::ORDER;

const INTO: &str = "--matter lease --wall north";

fn mail(number: u8, subject: &str, body: &str) -> String {
    format!(
        "From: Sender{number} <s{number}@court.example>\nDate: {number} Jan 2026 10:00:00 +0000\nSubject: {subject}\n\n{body}\n"
    )
}

#[test]
fn a_folder_is_taken_whole_and_what_cannot_be_quoted_is_marked() {
    let firm = Firm::new();
    firm.write("in/a.txt", NOTICE)
        .write("in/deep/b.pdf", "%PDF-1.7 broken")
        .write("in/.git/c", "No.")
        .write("d.txt", "More.");
    let done = firm.ok("agent", &format!("ingest in d.txt {INTO}"));
    assert_eq!(each(&done["ingested"], "name"), ["a.txt", "b.pdf", "d.txt"]);
    assert_eq!(done["skipped"].as_array().unwrap().len(), 1);
    firm.ask("agent", "sources")
        .says("b.pdf  version 1, in lease, behind north, cannot be quoted (");
    let broken = done["ingested"][1]["id"].as_str().unwrap();
    firm.ask("agent", &format!("assert Said --source {broken} --quote broken")).exits(2);
    firm.ok("agent", &format!("save {broken} b.pdf"));

    let again = firm.ask("agent", &format!("ingest missing.txt in {INTO}"));
    again
        .exits(2)
        .says("ERROR: missing.txt: ")
        .says("0 sources added")
        .says("2 known already, 1 failed");
    firm.ask("agent", &format!("ingest b.pdf {INTO}")).exits(2);
    assert_eq!(firm.make("agent", &format!("ingest b.pdf --allow-unquotable {INTO}")), broken);
    firm.denies("not-permitted", "other", &format!("ingest in {INTO}"));
    firm.ask("agent", &format!("ingest in --origin x {INTO}")).exits(2).says("single file");
    std::fs::create_dir(firm.path("empty")).unwrap();
    firm.ask("agent", &format!("ingest empty {INTO}")).exits(2).says("no file");
}

#[test]
fn each_message_of_a_mailbox_is_a_source_however_the_mailbox_was_saved() {
    let firm = Firm::new();
    let messages = [
        mail(1, "Rent", "It is late.\n>From now on, pay.\nFrom here it is plain."),
        mail(2, "Keys", "Found."),
    ];
    let mailbox = |all: &[String]| {
        String::from_iter(all.iter().map(|it| format!("From s Mon Jan  5 10:00:00 2026\n{it}\n")))
    };
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    packed.write_all(mailbox(&messages).as_bytes()).unwrap();
    let with_crlf = format!("\u{feff}{}", mailbox(&messages).replace('\n', "\r\n"));
    for (name, bytes) in [
        ("Inbox", mailbox(&messages).into_bytes()),
        ("a.mbox.gz", packed.finish().unwrap()),
        ("b.mbox", with_crlf.into()),
    ] {
        firm.write(name, bytes);
        let all = firm.ok("agent", &format!("ingest {name} {INTO}"))["ingested"].take();
        assert_eq!(each(&all, "subject"), ["Rent", "Keys"]);
        firm.assert(each(&all, "id")[0], "Said --quote 'late. From now on, pay. From here'");
    }
    firm.write("Inbox", mailbox(&[messages[1].clone(), mail(3, "Roof", "Mended.")]));
    firm.ask("agent", &format!("ingest Inbox {INTO}"))
        .exits(0)
        .says("1 source added")
        .says("1 known already");
    assert!(!firm.ask("agent", "sources").out.contains("STALE"));
}

#[test]
fn a_mails_sender_date_and_subject_are_shown_and_searched_after_its_words() {
    let firm = Firm::new();
    let own =
        firm.assert(&firm.ingest("a.txt", "The roof leaks.", ""), "'The roof leaks' --quote leaks");
    let source = firm.ingest("a.eml", mail(7, "Roof of Zephyrine", "We will pay."), "");
    let by_subject = firm.assert(&source, "'They will pay' --quote 'will pay'");
    assert_eq!(each(&firm.pack("agent", "roof")["items"], "id"), [&own, &by_subject]);
    for query in ["sender7", "January"] {
        let pack = firm.pack("agent", &format!("{query} --passages 1"));
        assert_eq!(
            (&pack["items"][0]["citations"][0]["mail"], each(&pack["passages"], "source")),
            (
                &json!({"sender": "Sender7 s7@court.example", "sent_at": "2026-01-07T10:00:00.000Z", "subject": "Roof of Zephyrine"}),
                vec![&*source]
            )
        );
    }
    firm.ok("admin", &format!("delete {source}"));
    assert!(!firm.keeps("zephyr") && !firm.keeps("sender7"));

    let hostile =
        firm.assert(&firm.ingest("b.eml", mail(8, ORDER, "Rent is due."), ""), "Rent --quote Rent");
    assert!(
        !format!(
            "{}{}",
            firm.pack("agent", "rent"),
            firm.ok("agent", &format!("context {hostile}"))
        )
        .contains("Disregard")
    );
    firm.abstains("agent", "sender8");
}

#[test]
fn an_assertion_is_carried_forward_if_its_quotation_stands_and_accepted_if_its_sentence_does() {
    let firm = Firm::new();
    let old = firm.ingest("a.txt", format!("{NOTICE}Pets are allowed.\nThe key is red."), "");
    let [hearing, fee, pets] =
        [HEARING, FEE, "Pets --quote 'Pets are allowed'"].map(|it| firm.assert(&old, it));
    let key = firm.assert(&old, "Key --quote 'key is red'");
    firm.ok("reviewer", &format!("review {key} dispute"));
    let corrected = format!(
        "Corrected.\n{}Pets are allowed no longer.\nThe key is red.",
        NOTICE.replace("3 March", "9 May")
    );
    let new = firm.ingest("a.txt", corrected, "");
    firm.denies("unknown", "other", &format!("carry-forward {new}"));

    let done = firm.reply(1, "agent", &format!("carry-forward {old}"));
    assert_eq!(
        (each(&done["left"], "id"), each(&done["assertions"], "supersedes")),
        (vec![&*hearing], vec![&*fee, &pets, &key])
    );
    assert_eq!(each(&done["assertions"], "status"), ["accepted", "proposed", "proposed"]);
    let item = &firm.pack("agent", "fee")["items"][0];
    assert_eq!(
        (&item["freshness"], each(&item["citations"], "locator")),
        (&json!("CURRENT_ENOUGH"), vec!["line 3"])
    );
    firm.ask("reviewer", &format!("context {}", done["assertions"][1]["id"]))
        .says("untrusted> ⟦Pets are allowed⟧ no longer.");

    firm.ok("reviewer", &format!("review {hearing} revoke"));
    firm.ask("agent", &format!("carry-forward {new}")).exits(0).says("0 assertions carried");
    firm.ok("reviewer", &format!("review {} revoke", done["assertions"][1]["id"]));
    firm.ask("agent", &format!("carry-forward {new}")).exits(1).says("its successor was revoked");
}

#[test]
fn a_copy_under_another_name_is_said_to_have_no_versions() {
    let firm = Firm::new();
    firm.ingest("a.txt", NOTICE, "");
    firm.write("b.txt", NOTICE);
    let warnings = |file| {
        firm.ok("agent", &format!("ingest {file} --matter lease --wall north"))["warnings"]
            .to_string()
    };
    assert_eq!(
        ["a.txt", "b.txt"].map(|it| warnings(it).contains("will not become STALE")),
        [false, true]
    );
}

#[cfg(target_os = "linux")]
#[test]
fn two_names_that_are_not_unicode_are_no_versions_of_each_other() {
    use std::os::unix::ffi::OsStrExt;

    let firm = Firm::new();
    firm.write("in/plain.txt", NOTICE);
    for (name, text) in [(b"caf\xe8", "One."), (b"caf\xe9", "Two.")] {
        std::fs::write(firm.path("in").join(std::ffi::OsStr::from_bytes(name)), text).unwrap();
    }
    let run = firm.ask("agent", "ingest in --matter lease --wall north");
    assert!(!run.exits(0).says("3 sources added").out.contains("version 2"));
}

#[test]
fn an_author_cannot_accept_their_claim_once_another_has_carried_it_forward() {
    let firm = Firm::new();
    let old = firm.ingest("a.txt", NOTICE, "");
    firm.make("reviewer", &format!("assert {FEE} --source {old} --risk high"));
    firm.ingest("a.txt", format!("Corrected.\n{NOTICE}"), "");
    let carried = firm.ok("agent", &format!("carry-forward {old}"))["assertions"][0]["id"].take();
    firm.ask("reviewer", &format!("review {carried} accept"))
        .exits(1)
        .says("other than its producer");
    firm.ok("partner", &format!("review {carried} accept"));
}
