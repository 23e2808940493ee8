//! TLS to the database, with the degrees of trust that `sslmode` has.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};
use tokio_postgres_rustls::MakeRustlsConnect;
use web::tls::{certificates, private_key, provider};

use crate::{Error, Fault, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Trust {
    /// The traffic is encrypted, but the server could be anyone.
    Anyone,
    Issuer,
    IssuerAndName,
}

pub(super) struct Tls {
    pub(super) trust: Trust,
    /// `None` for the system's.
    pub(super) roots: Option<PathBuf>,
    /// Our own certificate and key.
    pub(super) identity: Option<(PathBuf, PathBuf)>,
}

#[derive(Debug)]
struct Verifier {
    trust: Trust,
    roots: Vec<CertificateDer<'static>>,
    algorithms: WebPkiSupportedAlgorithms,
}

impl Tls {
    pub(super) fn connector(&self) -> Result<MakeRustlsConnect> {
        let failed = |why: rustls::Error| Error::unable(Fault::Database(why.to_string()));
        let read = |file: &Path| certificates(file).map_err(Error::unable);
        let roots = match (self.trust, &self.roots) {
            (Trust::Anyone, _) => Vec::new(),
            (_, Some(file)) => read(file)?,
            (_, None) => rustls_native_certs::load_native_certs().certs,
        };
        let algorithms = provider().signature_verification_algorithms;
        let config = ClientConfig::builder_with_provider(provider())
            .with_safe_default_protocol_versions()
            .map_err(failed)?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(Verifier {
                trust: self.trust,
                roots,
                algorithms,
            }));
        Ok(MakeRustlsConnect::new(match &self.identity {
            Some((certificate, key)) => config
                .with_client_auth_cert(read(certificate)?, private_key(key).map_err(Error::unable)?)
                .map_err(failed)?,
            None => config.with_no_client_auth(),
        }))
    }
}

type Verdict<T> = std::result::Result<T, rustls::Error>;

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        own: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Verdict<ServerCertVerified> {
        if self.trust == Trust::Anyone {
            return Ok(ServerCertVerified::assertion());
        }
        let parsed = ParsedCertificate::try_from(own)?;
        // PostgreSQL's manual makes a certificate that is its own root.
        if !self.roots.contains(own) {
            let mut roots = RootCertStore::empty();
            roots.add_parsable_certificates(self.roots.iter().cloned());
            verify_server_cert_signed_by_trust_anchor(
                &parsed,
                &roots,
                chain,
                now,
                self.algorithms.all,
            )?;
        }
        if self.trust == Trust::IssuerAndName {
            verify_server_name(&parsed, name)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Verdict<HandshakeSignatureValid> {
        verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Verdict<HandshakeSignatureValid> {
        verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
