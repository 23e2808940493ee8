//! `delete`, `expire` and `hold`

use serde_json::json;

use super::{FEE, Firm, HEARING, NOTICE, each};

#[test]
fn deletion_leaves_no_word_of_a_source_wherever_it_was_repeated() {
    let firm = Firm::new();
    let filler = |word: &str| {
        String::from_iter(
            (0..400).map(|number| format!("Item{number} {word}{number} is listed.\n")),
        )
    };
    let kept = firm.ingest("kept.txt", filler("yarrow"), "");
    let mail =
        format!("From: a@zephyr.example\nMessage-ID: <zephyr@a>\n\n{NOTICE}{}", filler("zephyr"));
    let source = firm.ingest("zephyr.eml", mail, "--matter zephyr-v-crown");
    firm.ingest("more.txt", filler("zenith"), "");
    let only = firm.assert(&source, "'Zephyrine is heard' --quote 'Zephyrine hearing' --subject zephyr --predicate zephyr --value zephyr --via zephyr");
    firm.ok("reviewer", &format!("review {only} accept --reason 'Zephyrine agrees'"));
    let pack = firm.make("agent", "pack --matter zephyr-v-crown --query zephyrine --passages 2");
    firm.ok("agent", &format!("action propose 'Write to Zephyrine' --pack {pack}"));
    firm.denies("unknown", "agent", "show zephyr");

    assert!(firm.keeps("zephyr"));
    assert_eq!(firm.ok("admin", &format!("delete {source}"))["erased_assertions"], 1);
    assert!(!firm.keeps("zephyr") && !firm.keeps("3 march") && firm.keeps("yarrow399"));
    firm.ok("admin", "audit --verify");
    firm.denies("deleted", "agent", &format!("show {only}"));
    firm.denies("deleted", "agent", &format!("assert {HEARING} --source {source}"));
    firm.ask("agent", &format!("history {only}")).exits(0).says("erased").says("revoked by policy");
    firm.assert(&kept, "Listed --quote yarrow7");
}

#[test]
fn an_assertion_with_another_source_loses_its_quotation_and_its_acceptance() {
    let firm = Firm::new();
    let (gone, kept) =
        (firm.ingest("a.txt", NOTICE, ""), firm.ingest("b.txt", "Pay 400 euros.", ""));
    firm.assert(
        &kept,
        &format!("'The fee is 400' --source {gone} --quote Zephyrine --quote 'Pay 400'"),
    );
    assert_eq!(firm.ok("admin", &format!("delete {gone}"))["weakened_assertions"], 1);
    let item = &firm.pack("agent", "fee")["items"][0];
    assert_eq!(
        (&item["status"], each(&item["citations"], "source")),
        (&json!("proposed"), vec![&*kept])
    );
    assert!(!firm.keeps("zephyr"));
}

#[test]
fn a_copy_in_another_matter_is_kept_and_named() {
    let firm = Firm::new();
    let (first, second) =
        (firm.ingest("a.txt", NOTICE, ""), firm.ingest("a.txt", NOTICE, "--matter appeal"));
    assert_eq!(firm.ok("admin", &format!("delete {first}"))["copies"], json!([second]));
    firm.assert(&second, FEE);
    firm.ok("admin", &format!("delete {second}"));
    assert!(!firm.keeps("zephyr"));
}

#[test]
fn expiry_takes_what_is_due_and_a_hold_stops_it() {
    let firm = Firm::new();
    let mail = firm.ingest(
        "a.eml",
        include_str!("../../../examples/ledger/notice.eml"),
        "--retain-until 2020-01-01",
    );
    let attachment = each(&firm.ok("agent", &format!("show {mail}"))["attachments"], "id").concat();
    let due = firm.ingest("a.txt", NOTICE, "--retain-until 2020-01-01");
    let later = firm.ingest("b.txt", "Later.", "--retain-until 2999-01-01");
    firm.denies("wrong-state", "admin", &format!("delete {attachment}"));
    firm.ok("admin", &format!("hold {attachment}"));
    firm.denies("held", "admin", &format!("delete {mail}"));

    let expired = firm.ok("admin", "expire");
    assert_eq!(
        (&expired["deleted"], &expired["held"]),
        (&json!([due]), &json!([mail, attachment]))
    );
    assert!(!firm.keeps("zephyr") && firm.keeps("court fee"));
    firm.ok("admin", &format!("hold {mail} --release"));
    firm.ok("admin", "expire");
    assert!(!firm.keeps("court"));
    assert_eq!(each(&firm.ok("admin", "sources")["sources"], "id"), [&later]);
}

#[test]
fn nothing_in_a_conversation_is_kept_for_good() {
    let firm = Firm::new();
    let source = firm.ingest("a.txt", NOTICE, "--conversation c --retain-until 2999-01-01");
    firm.ask("admin", &format!("retain {source} --forever")).exits(1).says("promote it");
    firm.ingest("b.txt", NOTICE, "--retain-until 2998-01-01");
    firm.ask("partner", &format!("promote {source} --retain-until 2999-01-01"))
        .exits(0)
        .says("retention is as it was");
}
