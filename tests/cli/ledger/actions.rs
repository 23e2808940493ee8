//! `action`

use super::{Firm, HEARING, NOTICE};

/// With the ids of an assertion, and of an action that rests on it.
fn proposed(proposer: &str) -> (Firm, String, String) {
    let firm = Firm::new();
    let assertion =
        firm.assert(&firm.ingest("a.txt", NOTICE, ""), &format!("{HEARING} --risk high"));
    let action = firm.make(
        proposer,
        &format!(
            "action propose 'Tell the client' --pack {}",
            firm.pack(proposer, "hearing")["id"]
        ),
    );
    (firm, assertion, action)
}

#[test]
fn an_approval_is_for_one_action_and_one_use() {
    let (firm, assertion, action) = proposed("reviewer");
    let (approve, authorize) = (
        format!("action approve {action}"),
        format!("action authorize {action} 'Tell the client'"),
    );
    firm.denies("wrong-state", "reviewer", &authorize);
    for (denial, actor) in
        [("not-permitted", "reviewer"), ("not-permitted", "agent"), ("unknown", "other")]
    {
        firm.denies(denial, actor, &approve);
    }
    firm.ask("partner", &approve)
        .exits(0)
        .says("action> Tell the client")
        .says(&format!("{assertion} is proposed"));
    firm.denies("other-action", "reviewer", &authorize.replace("client", "client "));
    firm.denies("not-permitted", "agent", &authorize);

    let codes = std::thread::scope(|scope| {
        [(); 4]
            .map(|()| scope.spawn(|| firm.ask("reviewer", &authorize).code))
            .map(|it| it.join().unwrap())
    });
    assert_eq!(codes.iter().sum::<i32>(), 3, "{codes:?}");
    firm.denies("wrong-state", "partner", &approve);
}

#[test]
fn an_approval_is_checked_again_at_the_moment_of_use() {
    for (actor, change, denial) in [
        ("reviewer", "review ASSERTION revoke", "pack-changed"),
        ("admin", "revoke agent --wall north", "pack-changed"),
        ("admin", "grant reviewer --wall north --role member", "not-permitted"),
    ] {
        let (firm, assertion, action) = proposed("agent");
        firm.ok("reviewer", &format!("action approve {action}"));
        firm.ok(actor, &change.replace("ASSERTION", &assertion));
        let run = firm.ask_with(
            "Tell the client",
            "agent",
            &format!("action authorize {action} - --format json"),
        );
        assert_eq!(run.exits(1).json()["denied"], denial);
    }
}

#[test]
fn an_approver_needs_only_the_walls_that_the_pack_shows_and_is_told_of_passages() {
    let firm = Firm::new();
    firm.ingest("a.txt", NOTICE, "");
    firm.ingest("b.txt", "Unrelated.", "--wall south");
    let pack = firm.make("partner", "pack --matter lease --query hearing --passages 1");
    let gateway = |line: String, bytes: &[u8]| {
        firm.ask_with(bytes, "partner", &format!("--format json action {line} -"))
    };
    let action = gateway(format!("propose --pack {pack}"), b"caf\xe9").exits(0).json()["id"]
        .as_str()
        .unwrap()
        .to_owned();
    firm.ask("reviewer", &format!("show {pack}")).exits(0).says("untrusted> The Zephyrine");
    firm.ask("reviewer", &format!("action approve {action}"))
        .exits(0)
        .says("1 passage that nobody has reviewed");
    gateway(format!("authorize {action}"), b"caf\xe8").exits(1);
    gateway(format!("authorize {action}"), b"caf\xe9").exits(0);
}
