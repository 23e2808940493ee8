//! `onrecord mcp`, spoken to over its pipes.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::support::Folder;

pub(crate) struct Client {
    server: Child,
    replies: Lines<BufReader<ChildStdout>>,
    pub(crate) tools: Vec<Value>,
}

impl Client {
    /// The server is started in a subfolder, and serves the root all the same.
    fn of(folder: &Folder) -> Self {
        Self::with(folder, "--root docs")
    }

    pub(crate) fn with(folder: &Folder, options: &str) -> Self {
        Self::running(folder.process("onrecord").arg("mcp").args(options.split(' ')))
    }

    pub(crate) fn running(command: &mut std::process::Command) -> Self {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap()).lines();
        let mut client = Self { server, replies, tools: Vec::new() };
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "tests", "version": "1"}});
        assert_eq!(client.ask("initialize", hello)["result"]["serverInfo"]["name"], "onrecord");
        client.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        client.tools =
            client.ask("tools/list", json!({}))["result"]["tools"].as_array().unwrap().clone();
        client
    }

    pub(crate) fn send(&mut self, message: Value) {
        writeln!(self.server.stdin.as_ref().unwrap(), "{message}").unwrap();
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}));
        serde_json::from_str(&self.replies.next().unwrap().unwrap()).unwrap()
    }

    /// Asserts whether it is an error, that its text has `text`, and that both schemas were kept to.
    #[track_caller]
    pub(crate) fn call(
        &mut self,
        name: &str,
        arguments: Value,
        is_error: bool,
        text: &str,
    ) -> Value {
        let result =
            self.ask("tools/call", json!({"name": name, "arguments": arguments}))["result"].take();
        let said = result["content"][0]["text"].as_str().unwrap();
        assert!(result["isError"] == is_error && said.contains(text), "{arguments}: {result}");
        let tool = self.tools.iter().find(|tool| tool["name"] == name).unwrap();
        if !is_error {
            jsonschema::validate(&tool["inputSchema"], &arguments).unwrap();
            tool.get("outputSchema").inspect(|schema| {
                jsonschema::validate(schema, &result["structuredContent"]).unwrap()
            });
        }
        result["structuredContent"].clone()
    }

    /// Closes the connection, and returns the server's exit code.
    pub(crate) fn close(mut self) -> i32 {
        self.server.wait().unwrap().code().unwrap()
    }
}

#[test]
fn a_claim_is_verified_added_checked_and_explained() {
    let folder = Folder::project();
    let mut client = Client::of(&folder);
    let quote = |text: &str| json!({"type": "quote", "source": "pyproject.toml", "text": text});
    client.call("verify", json!({"check": quote("requests==2.32.3")}), false, "\"FOUND\"");
    client.call(
        "add",
        json!({"claim": "It pins flask", "check": quote("flask")}),
        false,
        "NOTHING WRITTEN",
    );
    client.call("check", json!({}), false, "no-records");

    let claim = json!({"claim": "--help", "id": "pin", "tier": "T1", "unknown": ["a", "-b"], "keep": false, "check": quote("requests==2.32.3")});
    assert_eq!(client.call("add", claim, false, "SUPPORTED_WITH_SCOPE")["id"], "pin");
    let record = folder.record("pin");
    assert_eq!(
        [&record["claim"], &record["risk_tier"], &record["residual_unknowns"][1]],
        ["--help", "T1", "-b"]
    );

    folder.replace("pyproject.toml", "2.32.3", "2.33.0");
    assert_eq!(client.call("check", json!({"paths": ["pin"]}), false, "2.33.0")["outcome"], "fail");
    client.call("audit", json!({"text": "- It is in `docs/gone.md`."}), false, "[dead-path]");
    client.call("audit", json!({"paths": ["-"]}), false, "[unreadable-input]");
    client.call("audit", json!({"paths": ["../other.md"]}), true, "out of the root");
    client.call("explain", json!({"rule": "evidence-changed"}), false, "references/stale-bug");
    assert!(client.ask("tools/call", json!({"name": "retract"}))["error"]["message"].is_string());
    assert_eq!(client.close(), 0);
}

#[test]
fn a_check_has_the_members_of_its_stored_form() {
    let folder = Folder::project();
    let mut client = Client::of(&folder);
    let stored: Value = serde_json::from_str(onrecord::schemas::RECORD).unwrap();
    let members = |schema: &Value| {
        schema["properties"]
            .as_object()
            .unwrap()
            .keys()
            .cloned()
            .collect::<std::collections::BTreeSet<_>>()
    };
    let offered = client.tools[0]["inputSchema"]["properties"]["check"]["anyOf"]
        .as_array()
        .unwrap()
        .iter()
        .map(members);
    let stored = stored["$defs"]["check"]["allOf"]
        .as_array()
        .unwrap()
        .iter()
        .map(|check| members(&check["then"]));
    assert_eq!(Vec::from_iter(offered), Vec::from_iter(stored));

    folder.write("-f", "-1 --x\n- an item\n");
    for check in [
        json!({"type": "file-line", "path": "-f", "line": 1, "expected": "--x", "word": true}),
        json!({"type": "file-contains", "path": "-f", "pattern": "- an item", "max_matches": 1}),
        json!({"type": "tree-contains", "path": ".", "pattern": "EUR", "glob": ["*.md", "*.conf"]}),
        json!({"type": "count", "glob": "*", "expected": 1, "lines": "-1"}),
        json!({"type": "value", "path": "settings.toml", "pointer": "/cart/max_items", "expected": "50"}),
        json!({"type": "file-exists", "path": "docs", "kind": "directory"}),
        json!({"type": "git-ancestor", "rev": "main"}),
    ] {
        client.call("verify", json!({"check": check}), false, "\"FOUND\"");
    }
    for (check, text) in [
        (json!({"type": "grep"}), "file-exists"),
        (json!({"type": "file-exists"}), "path"),
        (json!({"type": "file-contains", "path": "a", "pattern": "b", "regex": "false"}), "regex"),
        (json!({"type": "git-clean", "path": "a"}), "path"),
    ] {
        client.call("verify", json!({"check": check}), true, text);
    }
    client.close();
}

#[test]
fn nothing_outside_the_root_is_read_or_written() {
    let (folder, outside) = (Folder::project(), Folder::new());
    outside.write("note.md", "private\n");
    let mut client = Client::of(&folder);
    for path in [outside.path("note.md"), "../note.md".into(), ".git/config".into()] {
        let check = json!({"type": "file-contains", "path": path, "pattern": "r"});
        client.call("verify", json!({"check": check}), false, "ERROR");
        client.call("add", json!({"claim": "It is there", "check": check}), false, "ERROR");
    }
    client.call("check", json!({"paths": [outside.path("note.md")]}), true, "out of the root");
    let check = json!({"type": "file-exists", "path": "docs"});
    for (option, value) in
        [("output", json!("out.txt")), ("batch", json!("-")), ("allow_private", json!(true))]
    {
        client.call(
            "add",
            json!({"claim": "It is there", "check": check, option: value}),
            true,
            option,
        );
    }
    client.close();
    assert_eq!(folder.git("status --porcelain"), "");
}

#[cfg(unix)]
#[test]
fn only_allowed_commands_run_and_none_outlives_the_server() {
    let folder = Folder::project();
    folder
        .write("t.sh", "touch .git/ran; cat - ci/run.log\n")
        .write("wait.sh", "echo $$ > .git/new; mv .git/new .git/pid; exec sleep 600\n");
    let mut client = Client::of(&folder);
    let tests = |script| json!({"type": "tests-pass", "command": ["sh", script]});
    client.call("verify", json!({"check": tests("t.sh")}), false, "does not allow");
    client.call(
        "add",
        json!({"claim": "The tests pass", "keep": true, "check": tests("t.sh")}),
        false,
        "does not allow",
    );
    assert!(!folder.path(".git/ran").exists());

    folder.write(".evidence/policy.toml", "[commands]\nallow = [['sh', '*']]\n");
    client.call(
        "add",
        json!({"claim": "The tests pass", "check": tests("t.sh")}),
        false,
        "SUPPORTED_WITH_SCOPE",
    );
    let call = json!({"name": "verify", "arguments": {"check": tests("wait.sh")}});
    client.send(json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": call}));
    while !folder.path(".git/pid").exists() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    client.close();
    let pid =
        rustix::process::Pid::from_raw(folder.read(".git/pid").trim().parse().unwrap()).unwrap();
    assert!(rustix::process::test_kill_process(pid).is_err());
}

#[test]
fn every_malformed_request_gets_an_error_and_the_server_goes_on() {
    let folder = Folder::project();
    let mut client = Client::of(&folder);
    for (line, id) in [
        (r#"{"jsonrpc":"2.0","method":"tools/call","params":{"name":"\ud83d"},"id":7}"#, json!(7)),
        (r#"{"jsonrpc":"2.0","id":"cut","method":"tools/call","params":{"#, json!("cut")),
        (r#"{"jsonrpc":"1.0","id":8,"method":"ping"}"#, json!(8)),
        (r#"{"jsonrpc":"2.0","id":9,"method":"tools/call","params":5}"#, json!(9)),
        (r#"{"jsonrpc":"2.0","id":1.5,"method":"ping"}"#, json!(1.5)),
        (r#"{"jsonrpc":"2.0","id":10}"#, json!(10)),
        ("[]", Value::Null),
        ("hello", Value::Null),
    ] {
        writeln!(client.server.stdin.as_ref().unwrap(), "{line}").unwrap();
        let reply: Value = serde_json::from_str(&client.replies.next().unwrap().unwrap()).unwrap();
        assert!(reply["id"] == id && reply["error"]["code"].is_i64(), "{line}: {reply}");
    }
    assert_eq!(client.ask("ping", json!({}))["result"], json!({}));
}
