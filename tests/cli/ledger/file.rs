//! The file: its format, its log, exports, and writers that race or are killed.

use std::process::Stdio;
use std::time::Duration;

use serde_json::Value;
use testing::database::Database;

use super::{FEE, Firm, HEARING, NOTICE, each};
use crate::support::{Folder, in_repository, saved_forms};

#[test]
fn a_file_that_is_no_ledger_of_ours_is_refused_and_untouched() {
    let firm = Firm::on(None);
    firm.write("text.db", NOTICE.repeat(9)).write("empty.db", "");
    firm.sqlite("other.db")
        .execute_batch("PRAGMA journal_mode = wal; CREATE TABLE log (a)")
        .unwrap();
    firm.sql("PRAGMA user_version = 99");
    let snapshot = || {
        Vec::from_iter(
            firm.files("").into_iter().map(|file| (std::fs::read(firm.path(&file)).unwrap(), file)),
        )
    };
    let before = snapshot();
    for (file, cause) in [
        ("text.db", "not a ledger"),
        ("empty.db", "not a ledger"),
        ("other.db", "not a ledger"),
        ("l.db", "format 99"),
    ] {
        firm.onrecord(&format!("ledger --db {file} --as admin grant a --wall w"))
            .exits(2)
            .says(cause);
        firm.onrecord(&format!("ledger --db {file} --as admin init"))
            .exits(2)
            .says("never overwritten");
    }
    firm.onrecord("ledger --db missing.db --as admin queue").exits(2).says("no such file");
    assert!(snapshot() == before);
}

#[cfg(unix)]
#[test]
fn a_ledger_and_its_export_are_their_owners_alone() {
    let firm = Firm::on(None);
    firm.ok("admin", "export all.jsonl");
    for file in ["l.db", "all.jsonl"] {
        assert_eq!(
            std::os::unix::fs::MetadataExt::mode(&firm.path(file).metadata().unwrap()) & 0o777,
            0o600
        );
    }
}

#[test]
fn a_change_behind_the_ledgers_back_is_found() {
    for (statements, fault) in [
        ("UPDATE log SET actor = 'partner' WHERE operation = 'assert'", "does not follow"),
        ("DELETE FROM log WHERE seq = 3", "does not follow"),
        ("UPDATE bodies SET json = replace(json, '400', '900')", "content of entry"),
        (
            "UPDATE bodies SET json = NULL, erased_by = 1 WHERE json LIKE '%400%'",
            "content of entry",
        ),
        ("UPDATE blobs SET bytes = substr(bytes, 2)", "the bytes of"),
        ("DELETE FROM log WHERE seq = (SELECT max(seq) FROM log)", "no entry has the hash"),
    ] {
        let firm = Firm::new();
        firm.assert(&firm.ingest("a.txt", NOTICE, ""), FEE);
        let verify =
            format!("audit --verify --head {}", firm.ok("admin", "audit --verify")["head"]);
        firm.ok("admin", &verify);
        firm.sql(statements);
        firm.ask("admin", &verify).exits(1).says(fault);
    }
}

#[test]
fn a_log_that_cannot_be_read_is_not_verified() {
    let firm = Firm::new();
    firm.ingest("a.txt", NOTICE, "");
    firm.sql("ALTER TABLE blobs RENAME TO lost");
    firm.ask("admin", "audit --verify").exits(2);
}

/// What users have stored must open in every later release, so these files never change.
#[test]
fn a_ledger_and_an_export_of_every_released_format_open_whole() {
    for format in ["ledger-1", "ledger-2"] {
        opens_whole(format);
    }
}

fn opens_whole(format: &str) {
    let (folder, database) = (Folder::new(), Database::fresh());
    folder.copy(&in_repository("tests/fixtures/formats").join(format), "");
    let imported = database.as_ref().map_or("imported.db", |it| &it.url);
    folder.onrecord(&format!("ledger --db {imported} --as admin import export.txt")).exits(0);
    for file in ["ledger.db", imported] {
        let ask =
            |actor, line: &str| folder.onrecord(&format!("ledger --db {file} --as {actor} {line}"));
        ask("admin", "audit --verify").exits(0);
        ask("second", "admin list").exits(i32::from(format == "ledger-1"));
        let log = ask("admin", "audit --format json").json();
        let first = |operation| {
            log["entries"]
                .as_array()
                .unwrap()
                .iter()
                .find(|it| it["operation"] == operation)
                .unwrap()["subject"]
                .clone()
        };
        ask("agent", "pack --matter lease --query hearings --passages 1")
            .exits(0)
            .says("CONTESTED")
            .says("segment 2")
            .says("1 passage");
        ask("agent", &format!("verify-pack {}", first("pack"))).exits(0);
        ask("agent", &format!("action authorize {} 'Ask the clerk'", first("approve"))).exits(0);
        ask("agent", &format!("assert Fee --source {} --quote 'Room 4'", first("ingest"))).exits(0);
        ask("agent", &format!("show {}", first("delete"))).exits(1).says("was deleted");
        ask("admin", &format!("delete {}", first("hold"))).exits(1).says("under a hold");
        if format != "ledger-1" {
            ask("agent", "pack --matter repairs --query survey").exits(0).says("clerk@example.org");
            ask("agent", "sources --matter repairs").exits(0).says("cannot be quoted");
        }
    }
}

#[test]
fn an_export_is_imported_whole_and_only_if_it_is_whole() {
    let firm = Firm::on(None);
    firm.assert(&firm.ingest("a.txt", NOTICE, ""), HEARING);
    firm.ok("admin", &format!("delete {}", firm.ingest("b.txt", "Gone.", "")));
    firm.ok("admin", "grant admin --wall north");
    firm.ok("admin", "export first");
    let (first, import) = (firm.read("first"), |actor: &str| {
        firm.onrecord(&format!("ledger --db new.db --as {actor} import given"))
    });
    for (text, cause) in [
        (&first[..first.len() / 2], "line"),
        (&first[..first.rfind("{\"end").unwrap()], "cut short"),
        (&first.replace("\"member\"", "\"reviewer\""), "was changed"),
        (NOTICE, "not the export"),
    ] {
        firm.write("given", text);
        import("admin").exits(2).says(cause);
    }
    firm.write("given", &first);
    import("agent").exits(1);
    for bytes in saved_forms(&first) {
        firm.write("given", bytes);
        import("admin").exits(0);
        std::fs::rename(firm.path("new.db"), firm.path("l.db")).unwrap();
    }

    firm.ok("admin", "export second");
    let second = firm.read("second");
    let added = Vec::from_iter(second.lines().filter(|line| !first.contains(line)));
    assert!(added.len() == 3 && second.lines().count() == first.lines().count() + 2, "{added:?}");
    assert_eq!(firm.pack("agent", "hearing --passages 1")["passages"][0]["locator"], "from line 1");
}

#[test]
fn parallel_writers_and_a_kill_lose_no_acknowledged_write() {
    let firm = Firm::on(None);
    let source = firm.ingest("a.txt", NOTICE, "");
    // Every other process is killed, once it has begun to write or a little later.
    let write = |turn: u64| {
        let line = format!(
            "ledger --db l.db --as agent --format json assert {FEE} --source {source} --risk high"
        );
        let mut child = firm
            .process("onrecord")
            .args(shlex::split(&line).unwrap())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        if turn % 2 == 1 {
            while !firm.path("l.db-journal").exists() && child.try_wait().unwrap().is_none() {
                std::thread::sleep(Duration::from_micros(200));
            }
            std::thread::sleep(Duration::from_millis(turn / 2));
            child.kill().unwrap();
        }
        let output = child.wait_with_output().unwrap();
        assert!(turn % 2 == 1 || output.status.success(), "{output:?}");
        serde_json::from_slice::<Value>(&output.stdout)
            .ok()
            .map(|reply| reply["id"].as_str().unwrap().to_owned())
    };
    let writer = || Vec::from_iter((0..12).filter_map(write));
    let acknowledged = std::thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(writer)).map(|it| it.join().unwrap())
    })
    .concat();

    let queue = firm.ok("reviewer", "queue");
    let stored = each(&queue["items"], "id");
    assert!(
        (24..48).contains(&acknowledged.len())
            && acknowledged.iter().all(|id| stored.contains(&&**id))
    );
    firm.ok("admin", "audit --verify");
}
