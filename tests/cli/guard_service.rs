//! `guard serve`, on a port of loopback that the system picks.

use serde_json::{Value, json};

use crate::server::Server;
use crate::service::Service;
use crate::support::{Folder, GUARD_SETTINGS, ORDER};

impl Service {
    /// The guard's.
    pub(crate) fn start(folder: &Folder, options: &[&str]) -> Self {
        Self::of(folder.process("onrecord").args(["guard", "serve"]).args(options))
    }

    #[track_caller]
    pub(crate) fn ask(&self, route: &str, body: Value, status: u16) -> Value {
        let reply = self.send(route, (!body.is_null()).then(|| body.to_string()), &[]);
        assert_eq!(reply.0, status, "{reply:?}");
        serde_json::from_str(&reply.1).unwrap()
    }

    fn get(&self, route: &str) -> Value {
        self.ask(route, Value::Null, 200)
    }
}

#[test]
fn all_ten_routes_answer() {
    let (folder, site) =
        (Folder::new(), Server::in_turn(vec![(200, format!("<p>Fine.<!-- {ORDER} --></p>"))]));
    let service = Service::start(&folder, &["--allow-private"]);
    let health = service.get("/healthz");
    assert_eq!(
        [&health["ok"], &health["modes"]["tools"], &health["phase"]],
        [&json!(true), &json!("shadow"), &json!("research")]
    );

    let page = service.ask("/scan/url", json!({"url": site.url}), 200);
    assert_eq!(
        [&page["severity"], &page["allowed"], &page["enforced"]],
        [&json!("high"), &json!(false), &json!(false)]
    );
    assert!(page["content"].as_str().unwrap().contains("\nFine.\n"));
    let token = service.get("/canary/current")["token"].take();
    assert_ne!(service.ask("/canary/rotate", json!({}), 200)["token"], token);
    let source =
        format!("https://me:{}@shop.example/{}", "a1B2".repeat(4), token.as_str().unwrap());
    assert_eq!(
        service.ask("/scan/text", json!({"content": token, "source_url": source}), 200)["score"],
        1.0
    );

    assert_eq!(
        service.ask("/tool/check", json!({"phase": "research", "tool": "place_order"}), 200)["allowed"],
        false
    );
    assert_eq!(
        service.ask("/memory/gate", json!({"kind": "fact", "fields": {"a": 1}}), 200)["fields"],
        json!({"a": 1})
    );
    let request = json!({"schema_name": "summary", "content": "Fine.", "extraction": {"summary": "a", "b": 1}});
    assert_eq!(
        service.ask("/quarantine/extract", request, 200)["extraction"],
        json!({"summary": "a"})
    );

    let recent = service.get("/alerts/recent?since=1h&limit=2");
    assert_eq!(
        [&recent["alerts"][1]["source"], &recent["more"]],
        [&json!("https://[redacted-secret]@shop.example/[canary]"), &json!(true)]
    );
    assert!(
        service
            .send("/metrics", None, &[])
            .1
            .contains(r#"onrecord_guard_verdicts_total{layer="scan",allowed="false"} 2"#)
    );
}

#[test]
fn what_is_foreign_large_or_malformed_is_refused() {
    let (folder, site) = (Folder::new(), Server::in_turn(Vec::new()));
    let service = Service::start(&folder, &[]);
    for header in [
        ("Host", "shop.example"),
        ("Host", "localhost.shop.example"),
        ("Origin", "null"),
        ("Origin", "http://localhost"),
        ("Origin", "https://shop.example"),
    ] {
        assert_eq!(service.send("/canary/current", None, &[header]).0, 403, "{header:?}");
    }
    assert_eq!(service.send("/healthz", None, &[("Origin", &service.url)]).0, 200);
    for (route, body, status) in [
        ("/scan/text", json!({"content": "a".repeat(9 << 20)}), 413),
        ("/scan/text", json!({"text": ORDER}), 400),
        ("/tool/check", json!({"phase": "lunch", "tool": "Read"}), 400),
        ("/alerts/recent?since=lately", Value::Null, 400),
        ("/scan/url", json!({"url": site.url}), 422),
        ("/scan/text", Value::Null, 405),
        ("/unlock", json!({}), 404),
    ] {
        assert_eq!(service.ask(route, body, status)["allowed"], false);
    }
    assert!(site.requests().is_empty());
}

#[test]
fn an_alert_and_its_lock_survive_a_kill() {
    let folder = Folder::new();
    let service = Service::start(folder.write(GUARD_SETTINGS, "scan.mode = 'enforce'"), &[]);
    let reply =
        service.ask("/scan/text", json!({"content": service.get("/canary/current")["token"]}), 200);
    assert_eq!(reply["content"], Value::Null);
    drop(service);
    let service = Service::start(&folder, &[]);
    assert_eq!(service.get("/alerts/recent")["alerts"][0]["id"], reply["alert"]);
    assert_eq!(
        service.ask("/tool/check", json!({"phase": "execution", "tool": "place_order"}), 200)["allowed"],
        false
    );
}

#[cfg(unix)]
#[test]
fn a_signal_ends_it_cleanly_once_a_running_extractor_has_answered() {
    let folder = Folder::new();
    let extractor = "quarantine.extractor = ['sh', '-c', 'kill $PPID; sleep 0.3; echo {}']";
    let mut service = Service::start(folder.write(GUARD_SETTINGS, extractor), &[]);
    service.ask("/quarantine/extract", json!({"schema_name": "summary", "content": "Fine."}), 200);
    assert_eq!(service.process.wait().unwrap().code(), Some(0));
}

#[cfg(unix)]
#[test]
fn a_unit_file_keeps_its_paths_as_text() {
    let folder = Folder::new();
    let unit = |manager| {
        folder.run(
            "onrecord",
            &["guard", "service", manager, "--port", "9", "--state", "/a \"b\" <%$>"],
        )
    };
    unit("systemd").exits(0).says(r#""guard" "serve" "--port" "9" "--state" "/a \"b\" <%%$$>""#);
    unit("launchd").exits(0).says("<string>/a &quot;b&quot; &lt;%$&gt;</string>");
}

#[test]
fn a_client_that_stalls_is_dropped() {
    use std::io::{Read, Write};

    let folder = Folder::new();
    let service = Service::start(&folder, &[]);
    let starts = [
        "",
        "GET /healthz HTT",
        "POST /scan/text HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{",
    ];
    let clients = starts.map(|start| {
        let mut client =
            std::net::TcpStream::connect(service.url.trim_start_matches("http://")).unwrap();
        client.set_read_timeout(Some(std::time::Duration::from_secs(120))).unwrap();
        client.write_all(start.as_bytes()).map(|()| client).unwrap()
    });
    let replies = clients.map(|mut client| {
        let mut reply = String::new();
        client.read_to_string(&mut reply).map(|_| reply).unwrap()
    });
    assert!(replies[2].starts_with("HTTP/1.1 408"), "{replies:?}");
    service.get("/healthz");
}
