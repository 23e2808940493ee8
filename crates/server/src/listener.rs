//! A bound socket, and the run of a server on it.

use std::io::{self, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::Path;
use std::sync::Arc;

use axum::Router;
use rustls::ServerConfig;
use system::process::GracefulShutdown;
use tokio_rustls::TlsAcceptor;

#[derive(Debug)]
pub struct Tls(Arc<ServerConfig>);

impl Tls {
    /// Both files are in PEM.
    pub fn load(certificates: &Path, key: &Path) -> io::Result<Self> {
        let (chain, secret) = (web::tls::certificates(certificates)?, web::tls::private_key(key)?);
        ServerConfig::builder_with_provider(web::tls::provider())
            .with_safe_default_protocol_versions()
            .and_then(|it| it.with_no_client_auth().with_single_cert(chain, secret))
            .map(|config| Self(Arc::new(config)))
            .map_err(|why| {
                io::Error::other(format!(
                    "{} does not go with {}: {why}",
                    key.display(),
                    certificates.display()
                ))
            })
    }
}

/// From the moment that it is bound, a signal asks for a graceful stop.
#[derive(Debug)]
pub struct Listener {
    socket: TcpListener,
    pub address: SocketAddr,
    tls: Option<Tls>,
    _shutdown: GracefulShutdown,
}

impl Listener {
    pub fn on_loopback(port: u16) -> io::Result<Self> {
        Self::bind((Ipv4Addr::LOCALHOST, port).into(), None)
    }

    pub fn bind(address: SocketAddr, tls: Option<Tls>) -> io::Result<Self> {
        let socket = TcpListener::bind(address).map_err(|error| {
            io::Error::other(format!("port {} of {}: {error}", address.port(), address.ip()))
        })?;
        socket.set_nonblocking(true)?;
        Ok(Self {
            address: socket.local_addr()?,
            socket,
            tls,
            _shutdown: GracefulShutdown::start()?,
        })
    }

    /// Says where it listens, and returns after a signal. `workers` is how many jobs may run at once.
    pub fn serve(self, app: Router, workers: usize) -> io::Result<()> {
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .max_blocking_threads(workers)
            .enable_all()
            .build()?;
        let scheme = if self.tls.is_some() { "https" } else { "http" };
        writeln!(io::stderr(), "Listening on {scheme}://{}", self.address)?;
        let served = runtime.block_on(async {
            let socket = tokio::net::TcpListener::from_std(self.socket)?;
            crate::connections::serve(socket, self.tls.map(|it| TlsAcceptor::from(it.0)), app)
                .await;
            Ok(())
        });
        runtime.shutdown_background();
        served
    }
}
