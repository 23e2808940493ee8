//! Takes connections, and drops the clients that stall, so that they cannot use up the server's sockets.

use std::net::IpAddr;
use std::time::Duration;

use axum::{Extension, Router};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::{GracefulShutdown, Watcher};
use hyper_util::service::TowerToHyperService;
use system::process::was_interrupted;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpListener;
use tokio::time::{sleep, timeout};
use tokio_io_timeout::TimeoutStream;
use tokio_rustls::TlsAcceptor;

/// How long a client may take over its handshake, over its headers, and to take the next part of a reply.
pub(crate) const CLIENT_TIMEOUT: Duration = Duration::from_secs(10);
/// How long requests in progress get to finish after a signal.
const GRACE: Duration = Duration::from_secs(5);
const TICK: Duration = Duration::from_millis(50);

/// The other end of a request's connection. Each request has it as an extension.
#[derive(Clone, Copy, Debug)]
pub struct Peer(pub IpAddr);

/// Returns after a signal.
pub(crate) async fn serve(listener: TcpListener, tls: Option<TlsAcceptor>, app: Router) {
    let open = GracefulShutdown::new();
    while !was_interrupted() {
        match timeout(TICK, listener.accept()).await {
            Ok(Ok((socket, peer))) => {
                let _ = socket.set_nodelay(true);
                let (app, tls, watcher) =
                    (app.clone().layer(Extension(Peer(peer.ip()))), tls.clone(), open.watcher());
                tokio::spawn(async move {
                    let Some(tls) = tls else {
                        return serve_connection(socket, app, watcher).await;
                    };
                    if let Ok(Ok(socket)) = timeout(CLIENT_TIMEOUT, tls.accept(socket)).await {
                        serve_connection(socket, app, watcher).await;
                    }
                });
            }
            // Most likely no socket is left, until a stalled client is dropped.
            Ok(Err(_)) => sleep(TICK).await,
            Err(_) => {}
        }
    }
    drop(listener);
    let _ = timeout(GRACE, open.shutdown()).await;
}

async fn serve_connection(
    socket: impl AsyncRead + AsyncWrite + Send + 'static,
    app: Router,
    watcher: Watcher,
) {
    let (mut http, mut socket) = (http1::Builder::new(), TimeoutStream::new(socket));
    http.timer(TokioTimer::new()).header_read_timeout(CLIENT_TIMEOUT);
    socket.set_write_timeout(Some(CLIENT_TIMEOUT));
    let connection =
        http.serve_connection(TokioIo::new(Box::pin(socket)), TowerToHyperService::new(app));
    // A client that goes away is no fault of ours.
    let _ = watcher.watch(connection).await;
}
