//! What only PostgreSQL has. All the other tests run on it too.

use testing::database::Database;

use super::{Firm, HEARING, NOTICE};
use crate::support::Run;

fn database(firm: &Firm) -> &Database {
    firm.database.as_ref().expect("run this with tests/postgres.sh")
}

#[test]
fn a_database_that_does_not_answer_is_named_without_its_password() {
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let run = crate::support::Folder::new()
        .onrecord(&format!("ledger --db postgres://ana:s3cret@{closed}/firm --as a queue"));
    assert!(!run.exits(2).says(&format!("postgres://{closed}/firm")).err.contains("s3cret"));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_ledger_moves_to_a_file_and_back_unchanged() {
    let (firm, second) = (Firm::direct(), Database::fresh().unwrap());
    let odd = firm.ingest(
        "a.txt",
        format!("{NOTICE}{}\u{ffff}0", "More.\n".repeat(3000)),
        &format!("--origin {}", "é".repeat(3000)),
    );
    firm.assert(&odd, HEARING);
    firm.ok("admin", "grant admin --wall north");
    firm.ok("admin", "export 0.jsonl");
    let run = |db: &str, line: &str| firm.onrecord(&format!("ledger --db {db} --as admin {line}"));
    firm.write("cut.jsonl", &firm.read("0.jsonl").as_bytes()[..5000]);
    run(&second.url, "import cut.jsonl").exits(2);
    run(&second.url, "queue").exits(2).says("has no ledger");
    for (step, db) in ["copy.db", &second.url].into_iter().enumerate() {
        run(db, &format!("import {step}.jsonl")).exits(0);
        run(db, &format!("export {}.jsonl", step + 1)).exits(0);
    }
    let (first, last) = (firm.read("0.jsonl"), firm.read("2.jsonl"));
    assert_eq!(first.lines().filter(|it| !last.contains(it)).count(), 1, "only the digest differs");
    run(&second.url, "pack --matter lease --query hearing").exits(0);
    run(&second.url, "init").exits(2).says("never overwritten");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn it_connects_with_tls_a_password_and_the_usual_variables() {
    let firm = Firm::direct();
    let (url, mut client) = (&database(&firm).url, database(&firm).connect());
    let (port, name) = url.rsplit(':').next().unwrap().split_once('/').unwrap();
    let rights = format!(
        "GRANT USAGE ON SCHEMA onrecord TO {name}; GRANT ALL ON ALL TABLES IN SCHEMA onrecord TO {name}"
    );
    client.batch_execute(&format!("CREATE ROLE {name} LOGIN PASSWORD 's3cret'; {rights}")).unwrap();
    firm.write(
        "root.pem",
        client.query_one("SELECT pg_read_file('server.crt')", &[]).unwrap().get::<_, &str>(0),
    );
    firm.write(
        "other.pem",
        rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap().cert.pem(),
    );
    firm.write("passwords", "*:*:*:*:s3cret");
    let run = |url: &str, line: &str| {
        let variables = [
            ("PGHOST", "localhost"),
            ("PGPORT", port),
            ("PGUSER", name),
            ("PGPASSFILE", "passwords"),
        ];
        Run::of(
            firm.command("onrecord")
                .envs(variables)
                .args(["ledger", "--db", url, "--as", "admin"])
                .args(line.split(' ')),
        )
    };
    for (url, code) in [
        ("postgres://", 0),
        ("postgres://?sslmode=disable", 2),
        ("postgres://?password=wrong", 2),
        ("postgres://?sslmode=verify-full", 2),
        ("postgres://?sslmode=verify-full&sslrootcert=root.pem", 0),
        ("postgres://?sslmode=require&sslrootcert=other.pem", 2),
        ("postgres://127.0.0.1?sslmode=verify-ca&sslrootcert=root.pem", 0),
        ("postgres://127.0.0.1?sslmode=verify-full&sslrootcert=root.pem", 2),
    ] {
        assert_eq!(run(url, "grants").code, code, "{url}");
    }
    // Only the tables' owner can finish a deletion.
    let delete = format!("delete {}", firm.ingest("a.txt", NOTICE, ""));
    run("postgres://", &delete).exits(2).says("traces may stay").says("only the owner");
    assert!(firm.keeps("zephyrine"));
    firm.ok("admin", &delete);
    assert!(!firm.keeps("zephyrine"));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_deletion_waits_for_a_reader_that_could_still_see_it() {
    let firm = Firm::direct();
    let source = firm.ingest("a.txt", NOTICE, "");
    let mut reader = database(&firm).connect();
    reader.batch_execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1").unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| firm.ok("admin", &format!("delete {source}")));
        while firm.ask("agent", &format!("show {source}")).code == 0 {}
        std::thread::sleep(std::time::Duration::from_secs(1));
        reader.batch_execute("COMMIT").unwrap();
    });
    assert!(!firm.keeps("zephyrine"));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_server_outlives_its_connections() {
    let firm = Firm::direct();
    let (server, bearer) = (firm.serve(""), format!("Bearer {}", firm.token("agent")));
    let end_others = "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = current_database() AND pid != pg_backend_pid()";
    for route in ["/healthz", "/v1/queue"] {
        database(&firm).connect().batch_execute(end_others).unwrap();
        assert_eq!(server.send(route, None, &[("authorization", &bearer)]).0, 200);
    }
}
