//! `http`, and `quote` on a URL, against servers that each test starts on loopback.

use std::io::{self};
use std::sync::Arc;

use crate::server::{SILENCE, Server};
use crate::support::gzip;
use crate::support::{Folder, Run};

const PAGE: &[u8] = b"<p>All <b>systems</b> work.<!-- secret -->";

fn site() -> Server {
    let site = Server::new();
    site.page("/", PAGE)
        .reply("/down", "503 Busy\r\nContent-Type: text/html", PAGE)
        .reply("/moved", "301 Moved\r\nLocation: /", "")
        .reply("/round", "302 Found\r\nLocation: round", "")
        .reply("/file", "302 Found\r\nLocation: file:///a.txt", "")
        .reply("/gzip", "200 OK\r\nContent-Type: text/html\r\nContent-Encoding: gzip", gzip(PAGE))
        .reply("/odd", "200 OK\r\nContent-Encoding: compress", PAGE)
        .reply("/bomb", "200 OK\r\nContent-Encoding: gzip", gzip(&vec![b' '; 1 << 20]).repeat(70))
        .reply(
            "/polish",
            "200 OK\r\nContent-Type: text/plain; Charset=\"iso-8859-2\"",
            b"\xbf\xf3\xb3w",
        )
        .reply("/cut", "200 OK\r\nContent-Length: 99", "All systems work.")
        .reply("/silent", SILENCE, "");
    site
}

#[test]
fn replies_are_judged() {
    let (folder, site) = (Folder::new(), site());
    let port = site.port;
    for (status, check, path, args) in [
        ("FOUND", "http", "/", &[][..]),
        ("FOUND", "http", "/moved", &["--contains", "<b>systems"]),
        ("NOT_FOUND", "http", "/", &["--contains", "All systems"]),
        ("NOT_FOUND", "http", "/down", &["--contains", "work"]),
        ("FOUND", "http", "/down", &["--status", "503", "--contains", "work"]),
        ("FOUND", "http", "/moved", &["--status", "301"]),
        ("NOT_FOUND", "http", "/", &["--status", "204"]),
        ("FOUND", "http", "/polish", &["--contains", "żółw"]),
        ("ERROR", "http", "/round", &[]),
        ("ERROR", "http", "/file", &[]),
        ("ERROR", "http", "/odd", &["--contains", "gone"]),
        ("ERROR", "http", "/bomb", &["--contains", "gone"]),
        ("FOUND", "quote", "/moved#top", &["All systems work."]),
        ("FOUND", "quote", "/gzip", &["All systems work."]),
        ("FOUND", "quote", "/polish", &["żółw"]),
        ("NOT_FOUND", "quote", "/", &["secret"]),
        ("ERROR", "quote", "/down", &["All systems work."]),
        ("ERROR", "quote", "/cut", &["All systems work."]),
        ("ERROR", "http", "/silent", &["--timeout", "0.2"]),
    ] {
        folder.verify(
            status,
            &[&[check, &format!("http://127.0.0.1:{port}{path}"), "--allow-private"], args]
                .concat(),
        );
    }
    assert!(site.requests()[0].contains("user-agent: onrecord/"));
}

#[test]
fn a_failed_connection_is_an_error() {
    // The listener stays open, so that the port is no other program's, and hangs up on the caller.
    let port = Server::speaking(|_| io::Cursor::new(Vec::new())).port;
    Folder::new()
        .verify("ERROR", &["http", &format!("http://127.0.0.1:{port}/"), "--allow-private"]);
}

#[test]
fn loopback_is_not_contacted_unasked_however_it_is_spelt() {
    let (folder, site) = (Folder::new(), site());
    let port = site.port;
    for host in ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"] {
        let url = format!("http://{host}:{port}/");
        folder.run("verify-claim", &["http", &url]).exits(2).says("--allow-private");
        folder.run("verify-claim", &["quote", &url, "work"]).exits(2).says("--allow-private");
        Run::of(
            folder
                .command("verify-claim")
                .args(["http", &url])
                .env("http_proxy", format!("127.0.0.1:{port}")),
        )
        .exits(2);
    }
    assert!(site.requests().is_empty());
}

#[test]
fn a_proxy_is_used() {
    let (folder, proxied, direct) = (Folder::new(), site(), site());
    let (proxy, port) = (proxied.port, direct.port);
    let mut command = folder.command("verify-claim");
    command
        .args(["http", &format!("http://127.0.0.1:{port}/"), "--allow-private"])
        .env("http_proxy", format!("http://127.0.0.1:{proxy}"));
    Run::of(&mut command).exits(0);
    assert!(
        proxied.requests()[0].starts_with(&format!("connect 127.0.0.1:{port}"))
            && direct.requests().is_empty()
    );
    Run::of(command.env("NO_PROXY", "127.0.0.1")).exits(0);
    assert_eq!(direct.requests().len(), 1);
}

/// Elsewhere the system's verifier does not read `SSL_CERT_FILE`.
#[cfg(target_os = "linux")]
#[test]
#[allow(deprecated, reason = "it takes the one provider that is built in")]
fn a_certificate_must_be_trusted() {
    use rustls::pki_types::PrivatePkcs8KeyDer;

    let [own, other] =
        [(); 2].map(|()| rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap());
    let key = PrivatePkcs8KeyDer::from(own.signing_key.serialize_der());
    let config = rustls::ServerConfig::builder()
        .with_no_client_auth()
        .with_single_cert(vec![own.cert.der().clone()], key.into());
    let config = Arc::new(config.unwrap());
    let site = Server::speaking(move |stream| {
        rustls::StreamOwned::new(
            rustls::ServerConnection::new(Arc::clone(&config)).unwrap(),
            stream,
        )
    });
    let port = site.page("/", PAGE).port;
    for (trusted, code) in [(own, 0), (other, 2)] {
        let folder = Folder::new();
        let mut command = folder.write("roots.pem", trusted.cert.pem()).command("verify-claim");
        command.args([
            "quote",
            &format!("https://127.0.0.1:{port}/"),
            "systems work",
            "--allow-private",
        ]);
        Run::of(command.env("SSL_CERT_FILE", "roots.pem")).exits(code);
    }
}
