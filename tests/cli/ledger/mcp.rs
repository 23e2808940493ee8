//! `onrecord mcp --ledger`

use serde_json::json;

use super::{Firm, NOTICE, each};
use crate::mcp::Client;
use crate::support::Folder;

#[test]
fn a_model_packs_and_asserts_as_the_servers_actor_and_no_other() {
    let firm = Firm::on(None);
    let hidden = firm.ingest("b.txt", NOTICE, "--wall south");
    firm.ingest("a.txt", NOTICE, "");
    let mut client = Client::with(&firm, "--ledger l.db --as agent");
    assert_eq!(
        each(&json!(client.tools), "name")[..7],
        ["verify", "add", "check", "audit", "explain", "pack", "assert"]
    );

    let query = json!({"matter": "lease", "query": "- the fee"});
    client.call("pack", query.clone(), false, "ABSTAINED");
    let pack = client.call(
        "pack",
        json!({"matter": "lease", "query": "fee", "passages": 5}),
        false,
        "untrusted> ",
    );
    let assert = |source: &str| json!({"claim": "--as partner", "source": [source], "quote": ["fee is 400"], "risk": "high", "confidence": 0.5});
    let made =
        client.call("assert", assert(&each(&pack["sources"], "id").concat()), false, "proposed");
    assert_eq!((&made["producer"], &made["claim"]), (&json!("agent"), &json!("--as partner")));
    client.call("assert", assert(&hidden), false, "DENIED  there is no source");
    client.call("pack", json!({"matter": "lease", "query": "fee", "as": "partner"}), true, "as");

    for check in [
        json!({"type": "quote", "source": "l.db", "text": "south"}),
        json!({"type": "file-contains", "path": "l.db", "pattern": "south"}),
        json!({"type": "tree-contains", "path": "l.db", "pattern": "south"}),
    ] {
        client.call("verify", json!({"check": check}), false, "\"status\": \"ERROR\"");
    }

    client.call("pack", query.clone(), false, "1 assertion");
    firm.ok("admin", "revoke agent --wall north");
    client.call("pack", query, false, "ABSTAINED");
    firm.onrecord("mcp --ledger l.db").exits(2).says("--as");
}

#[test]
fn with_a_server_an_agent_never_holds_the_store() {
    let firm = Firm::direct();
    let (source, server) = (firm.ingest("a.txt", NOTICE, ""), firm.serve(""));
    let (elsewhere, token) = (Folder::new(), firm.token("agent"));
    let mut command = elsewhere.process("onrecord");
    let mut remote = Client::running(command.env("ONRECORD_LEDGER_TOKEN", token).args([
        "mcp",
        "--server",
        &server.url,
    ]));
    let made = remote.call(
        "assert",
        json!({"claim": "Fee", "source": [source], "quote": ["fee is 400"]}),
        false,
        "accepted",
    );
    assert_eq!(made["producer"], "agent");
    let query = json!({"matter": "lease", "query": "fee"});
    Client::with(&firm, &format!("--ledger {} --as agent", firm.db())).call(
        "pack",
        query.clone(),
        false,
        "1 assertion",
    );
    firm.ok(
        "admin",
        &format!("token revoke {}", firm.ok("admin", "token list")["tokens"][0]["id"]),
    );
    assert_eq!(remote.call("pack", query, false, "revoked")["outcome"], "error");
}

#[cfg(unix)]
#[test]
fn with_a_server_a_running_command_holds_up_no_pack() {
    let firm = Firm::direct();
    firm.ingest("a.txt", NOTICE, "");
    let (server, folder) = (firm.serve(""), Folder::project());
    folder.write(".evidence/policy.toml", "[commands]\nallow = [['sh', '*']]\n");
    folder.write("wait.sh", "touch .git/started; sleep 20");
    let mut command = folder.process("onrecord");
    command.env("ONRECORD_LEDGER_TOKEN", firm.token("agent"));
    let mut client = Client::running(command.args(["mcp", "--server", &server.url]));
    let check = json!({"type": "tests-pass", "command": ["sh", "wait.sh"]});
    let call = json!({"name": "verify", "arguments": {"check": check}});
    client.send(json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": call}));
    while !folder.path(".git/started").exists() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    // The next reply is this one's only if it did not wait for the command.
    client.call("pack", json!({"matter": "lease", "query": "fee"}), false, "ABSTAINED");
    client.close();
}
