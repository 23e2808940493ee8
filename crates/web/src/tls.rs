//! What our clients and servers share of TLS.

use std::io;
use std::path::Path;
use std::sync::Arc;

use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::{self, PemObject};
use rustls::pki_types::{CertificateDer, PrivateKeyDer};

#[allow(
    deprecated,
    reason = "ring lacks post-quantum key exchange, but the other provider adds minutes to a build"
)]
pub fn provider() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

/// Those of a PEM file, which must have one.
pub fn certificates(file: &Path) -> io::Result<Vec<CertificateDer<'static>>> {
    let all = CertificateDer::pem_file_iter(file).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let all = all.and_then(|it| if it.is_empty() { Err(pem::Error::NoItemsFound) } else { Ok(it) });
    all.map_err(|why| unread(file, "certificate", &why))
}

pub fn private_key(file: &Path) -> io::Result<PrivateKeyDer<'static>> {
    PrivateKeyDer::from_pem_file(file).map_err(|why| unread(file, "private key", &why))
}

fn unread(file: &Path, what: &str, why: &pem::Error) -> io::Error {
    io::Error::other(format!("{}: no {what} in PEM could be read: {why}", file.display()))
}
