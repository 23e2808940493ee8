//! `serve`, its tokens, and `--server`.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use super::{FEE, Firm, HEARING, NOTICE, each};
use crate::service::Service;
use crate::support::Run;

impl Firm {
    fn send(&self, server: &Service, actor: &str, route: &str, body: Value) -> (u16, Value) {
        let (bearer, body) =
            (format!("Bearer {}", self.token(actor)), (!body.is_null()).then(|| body.to_string()));
        let (status, text) = server.send(route, body, &[("authorization", &bearer)]);
        (status, serde_json::from_str(&text).unwrap())
    }

    fn remotely(&self, server: &Service, actor: &str, line: &str) -> Run {
        Run::of(&mut self.through(server, actor, line).into())
    }
}

#[test]
fn a_command_says_the_same_through_a_server() {
    let firm = Firm::direct();
    let (server, source) = (firm.serve(""), firm.ingest("a.txt", NOTICE, ""));
    let assertion = firm.assert(&source, &format!("{HEARING} --risk high"));
    for line in [
        "whoami",
        "sources",
        "queue --matter lease",
        "audit",
        "ingest a.txt --matter lease --wall north",
        "pack --matter lease --query ' '",
        "pack --matter lease --query soup",
        "show 'a&id=é +'",
        "export denied",
        &format!("context {assertion}"),
        &format!("review {assertion} accept"),
        &format!("show {source} --format json"),
        &format!("save {source} a.txt"),
    ] {
        assert_eq!(firm.remotely(&server, "agent", line), firm.ask("agent", line), "{line}");
    }
    firm.remotely(&server, "agent", &format!("save {source} copy.txt")).exits(0);
    firm.ok("admin", "grant admin --wall north");
    firm.remotely(&server, "admin", "export all.jsonl").exits(0).says("up to entry");
    firm.onrecord("ledger --db copy.db --as admin import all.jsonl").exits(0);
    assert!(firm.read("copy.txt") == NOTICE && !firm.path("denied").exists());
    firm.remotely(&server, "admin", "init").exits(2).says("give --db");
}

#[test]
fn the_actor_is_the_tokens_and_a_token_is_kept_nowhere() {
    let firm = Firm::direct();
    let (one, two, token) = (firm.serve(""), firm.serve(""), firm.token("agent"));
    assert_eq!(firm.send(&one, "agent", "/v1/whoami", Value::Null).1["actor"], "agent");
    assert_eq!(firm.send(&one, "agent", "/v1/whoami?as=admin", Value::Null).0, 400);
    firm.remotely(&one, "agent", "--as admin audit").exits(2);
    for line in ["token create admin", "token list", "admin add agent"] {
        firm.remotely(&two, "agent", line).exits(1).says("only an administrator");
    }
    assert_eq!(one.send("/v1/queue", None, &[]).0, 401);
    assert_eq!(one.send("/v1/queue", None, &[("authorization", "Bearer onrl_0")]).0, 401);
    firm.denies("unknown", "admin", &format!("token revoke {token}"));

    firm.ok("admin", "export all.jsonl");
    let (listed, digest) = (firm.ok("admin", "token list"), text::sha256(&token));
    for place in [firm.read("all.jsonl"), listed.to_string()] {
        assert!(!place.contains(&token) && !place.contains(&*digest));
    }
    assert!(!firm.keeps(&token) && firm.keeps(&digest));
    firm.ok("admin", &format!("token revoke {}", listed["tokens"][0]["id"]));
    for server in [&one, &two] {
        firm.remotely(server, "agent", "queue").exits(2).says("unknown, expired or revoked");
    }
}

#[test]
fn a_token_expires() {
    let firm = Firm::direct();
    let (server, made) = (firm.serve(""), firm.ok("admin", "token create agent --expires 1s"));
    std::thread::sleep(std::time::Duration::from_millis(1100));
    let bearer = format!("Bearer {}", made["token"].as_str().unwrap());
    assert_eq!(server.send("/v1/queue", None, &[("authorization", &bearer)]).0, 401);
    assert_eq!(firm.ok("admin", "token list")["tokens"], json!([]));
    for life in ["0s", "2years", "soon"] {
        firm.ask("admin", &format!("token create agent --expires {life}"))
            .exits(2)
            .says("366 days");
    }
}

#[test]
fn there_can_be_several_administrators_and_never_none() {
    let firm = Firm::new();
    firm.denies("wrong-state", "admin", "admin remove admin");
    assert_eq!(
        each(&firm.ok("admin", "admin add partner")["administrators"], "actor"),
        ["admin", "partner"]
    );
    let made = firm.make("admin", "token create partner");
    firm.ask("partner", "admin remove admin")
        .exits(0)
        .says(&format!("admin made the token {made}"));
    firm.denies("not-permitted", "admin", "audit");
    assert_eq!(each(&firm.ok("partner", "audit --last 3")["entries"], "operation").len(), 3);
    firm.ok("partner", "export all.jsonl");
    firm.onrecord("ledger --db copy.db --as admin import all.jsonl").exits(1);
    firm.onrecord("ledger --db copy.db --as partner import all.jsonl").exits(0);
}

#[test]
fn what_is_behind_a_wall_gets_the_reply_of_what_does_not_exist() {
    let firm = Firm::direct();
    let (server, source) = (firm.serve(""), firm.ingest("a.txt", NOTICE, ""));
    let assertion = firm.assert(&source, HEARING);
    for (route, id) in [
        ("show?id", &source),
        ("save?source", &source),
        ("context?id", &assertion),
        ("history?id", &assertion),
    ] {
        let [hidden, missing] = [id.clone(), format!("{}{}", &id[..4], "0".repeat(20))].map(|id| {
            let (status, reply) =
                firm.send(&server, "other", &format!("/v1/{route}={id}"), Value::Null);
            (status, reply.to_string().replace(&id, ""))
        });
        assert!(hidden.0 == 404 && hidden == missing, "{hidden:?}");
    }
}

#[test]
fn only_a_pass_is_status_200_and_bad_input_is_no_fault_of_the_servers() {
    let firm = Firm::direct();
    let server = firm.serve("");
    let upload = |name: &str, text: &str| json!({"name": name, "content": text, "matter": "lease", "wall": "north"});
    for (status, route, body) in [
        (200, "ingest", upload("a\0.txt", NOTICE)),
        (400, "ingest", upload("a.pdf", "%PDF-1.7")),
        (
            400,
            "ingest",
            json!({"name": "a", "content": {"base64": "*"}, "matter": "lease", "wall": "north"}),
        ),
        (200, "pack", json!({"matter": "lease", "query": "fee", "passages": 1})),
        (409, "pack", json!({"matter": "lease", "query": "soup"})),
        (400, "pack", json!({"matter": "lease", "query": "fee", "budget": 0})),
        (400, "pack", json!({"matter": "le\nase", "query": "fee"})),
        (400, "pack", json!({"matter": "lease", "query": "fee", "as_of": "soon"})),
        (424, "pack", json!({"matter": "lease", "query": "fee", "semantic": true})),
        (413, "pack", json!({"matter": "lease", "query": "a".repeat(1 << 20)})),
        (400, "assert-all", json!({"assertions": []})),
        (400, "retain", json!({"source": "src"})),
        (403, "expire", json!({})),
        (404, "show?id=%00", Value::Null),
        (405, "expire", Value::Null),
    ] {
        let (given, reply) = firm.send(&server, "agent", &format!("/v1/{route}"), body);
        assert_eq!(
            (given, reply["outcome"] == "pass"),
            (status, status == 200),
            "{route}: {reply}"
        );
        super::REPLY.validate(&reply).unwrap();
    }
    assert!(
        server
            .send("/metrics", None, &[])
            .1
            .contains("onrecord_ledger_replies_total{status=\"413\"} 1")
    );
}

#[test]
fn its_description_has_a_route_for_every_command() {
    let firm = Firm::direct();
    let description: Value =
        serde_json::from_str(&firm.serve("").send("/openapi.json", None, &[]).1).unwrap();
    let routes =
        description["paths"].as_object().unwrap().keys().map(|it| it.split('/').nth(2).unwrap());
    let routes = std::collections::BTreeSet::from_iter(routes.chain(["init", "import", "serve"]));
    let command = <ledger::Cli as clap::CommandFactory>::command();
    assert_eq!(routes, command.get_subcommands().map(|it| it.get_name()).collect());
    let pack =
        &description["paths"]["/v1/pack"]["post"]["requestBody"]["content"]["application/json"];
    assert_eq!(pack["schema"]["required"], json!(["matter", "query"]));
}

#[test]
fn no_other_site_may_ask_and_no_client_too_often() {
    let firm = Firm::direct();
    let (server, bearer) = (firm.serve("--rate 1"), format!("Bearer {}", firm.token("agent")));
    let status = |more| server.send("/v1/grants", None, &[("authorization", &bearer), more]).0;
    assert_eq!(
        [("origin", "https://other.example"), ("sec-fetch-site", "same-site")].map(status),
        [403; 2]
    );
    assert_eq!(status(("origin", &server.url)), 200);
    assert!((0..100).any(|_| status(("accept", "*/*")) == 429));
    assert_eq!(firm.send(&server, "reviewer", "/v1/grants", Value::Null).0, 200);
    // The command waits its turn.
    firm.remotely(&server, "agent", "grants").exits(0);
}

#[test]
fn a_token_crosses_a_network_only_in_tls() {
    let firm = Firm::direct();
    firm.ask("admin", "serve --bind 0.0.0.0").exits(2).says("--behind-tls-proxy");
    firm.onrecord("ledger --server http://ledger.example queue").exits(2).says("must be https");
    let [own, other] =
        [(); 2].map(|()| rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap());
    firm.write("own.pem", own.cert.pem())
        .write("key.pem", own.signing_key.serialize_pem())
        .write("other.pem", other.cert.pem());
    firm.ask("admin", "serve --tls-cert other.pem --tls-key key.pem")
        .exits(2)
        .says("does not go with");
    let server = firm.serve("--tls-cert own.pem --tls-key key.pem");
    // Other systems take their authorities from elsewhere.
    for (roots, code) in
        [("own.pem", 0), ("other.pem", 2)].into_iter().filter(|_| cfg!(target_os = "linux"))
    {
        let mut command = assert_cmd::Command::from(firm.through(&server, "agent", "whoami"));
        Run::of(command.env("SSL_CERT_FILE", firm.path(roots))).exits(code);
    }
}

#[cfg(unix)]
#[test]
fn a_request_that_is_under_way_is_finished_before_it_stops() {
    let firm = Firm::direct();
    let mut server = firm.serve("");
    let mut socket = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
    let head = format!(
        "Authorization: Bearer {}\r\nExpect: 100-continue\r\nContent-Length: 2",
        firm.token("admin")
    );
    write!(socket, "POST /v1/expire HTTP/1.1\r\nHost: a\r\n{head}\r\n\r\n").unwrap();
    socket.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).unwrap();
    rustix::process::kill_process(
        rustix::process::Pid::from_child(&server.process),
        rustix::process::Signal::TERM,
    )
    .unwrap();
    while TcpStream::connect(socket.peer_addr().unwrap()).is_ok() {
        std::thread::yield_now();
    }
    socket.write_all(b"{}").unwrap();
    assert!(std::io::read_to_string(socket).unwrap().starts_with("HTTP/1.1 200"));
    assert!(server.process.wait().unwrap().success());
}

#[test]
fn two_servers_and_a_kill_keep_the_chain_and_every_acknowledged_write() {
    let firm = Firm::direct();
    let source = firm.ingest("a.txt", NOTICE, "");
    firm.assert(&source, FEE);
    let ([mut doomed, other], bearer) =
        ([(); 2].map(|()| firm.serve("")), format!("Bearer {}", firm.token("agent")));
    let (sender, written) = std::sync::mpsc::channel();
    let write = |url: String| {
        let post = |route: &str, body: Value| {
            let request = crate::service::agent()
                .post(format!("{url}/v1/{route}"))
                .header("authorization", &bearer);
            let mut reply = request.send(body.to_string()).ok()?;
            assert_eq!(reply.status(), 200);
            serde_json::from_reader::<_, Value>(reply.body_mut().as_reader()).ok()
        };
        (0..10).try_for_each(|_| {
            post("pack", json!({"matter": "lease", "query": "fee", "budget": 100}))?;
            let made = post(
                "assert",
                json!({"claim": "Fee", "source": [source], "quote": ["fee"], "risk": "high"}),
            )?;
            sender.send(made["id"].as_str()?.to_owned()).ok()
        })
    };
    let (mut acknowledged, finished) = std::thread::scope(|scope| {
        let writers = [&doomed, &doomed, &other, &other]
            .map(|it| it.url.clone())
            .map(|url| scope.spawn(|| write(url)));
        let first = Vec::from_iter(written.iter().take(6));
        doomed.process.kill().unwrap();
        (first, writers.map(|it| it.join().unwrap().is_some()))
    });
    acknowledged.extend(written.try_iter());
    let queue = firm.ok("reviewer", "queue");
    assert!(
        finished[2]
            && finished[3]
            && acknowledged.iter().all(|id| each(&queue["items"], "id").contains(&&**id))
    );
    firm.ok("admin", "audit --verify");
}

#[test]
fn a_token_in_the_wrong_place_is_neither_kept_nor_repeated() {
    let firm = Firm::new();
    let token = firm.token("agent");
    firm.ask("admin", &format!("grant {token} --wall north")).exits(2).says("no token");
    for command in ["show", "verify-pack", "token revoke"] {
        assert!(!firm.ask("admin", &format!("{command} {token}")).exits(1).out.contains(&token));
    }
    assert!(!firm.keeps(&token));
}
