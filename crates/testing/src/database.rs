//! With `ONRECORD_TEST_POSTGRES` set to a superuser's URL, the ledger's tests run on that server.
//! `tests/postgres.sh` starts one.

#![allow(clippy::unwrap_used, reason = "a test that cannot be set up must fail")]

use postgres::{Client, NoTls};

/// It is dropped with this.
#[derive(Debug)]
pub struct Database {
    pub url: String,
    server: String,
    name: String,
}

impl Database {
    /// An empty one. `None` if the tests were given no server.
    pub fn fresh() -> Option<Self> {
        let server = std::env::var("ONRECORD_TEST_POSTGRES").ok()?;
        let name = format!("test_{}", uuid::Uuid::new_v4().simple());
        Client::connect(&server, NoTls)
            .unwrap()
            .batch_execute(&format!("CREATE DATABASE {name}"))
            .unwrap();
        Some(Self { url: format!("{}/{name}", server.rsplit_once('/').unwrap().0), server, name })
    }

    pub fn connect(&self) -> Client {
        let mut client = Client::connect(&self.url, NoTls).unwrap();
        client.batch_execute("SET search_path = onrecord").unwrap();
        client
    }

    /// The bytes of all its tables and indexes, as they are on disk.
    pub fn files(&self) -> Vec<u8> {
        let (mut client, all) = (
            self.connect(),
            "SELECT pg_read_binary_file(folder || file, 0, 1 << 28, true)
             FROM (SELECT 'base/' || oid || '/' AS folder FROM pg_database WHERE datname = current_database()) AS own,
                  pg_ls_dir(folder) AS file",
        );
        client.batch_execute("ANALYZE; CHECKPOINT").unwrap();
        let files = client.query(all, &[]).unwrap();
        Vec::from_iter(files.iter().filter_map(|row| row.get::<_, Option<&[u8]>>(0))).concat()
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        let drop = format!("DROP DATABASE {} WITH (FORCE)", self.name);
        let _ = Client::connect(&self.server, NoTls).and_then(|mut it| it.batch_execute(&drop));
    }
}
