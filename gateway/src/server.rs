//! Accepts connections, bounds what each may cost, and drains them at shutdown.

use std::net::SocketAddr;
use std::pin::{Pin, pin};
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};
use tokio_io_timeout::TimeoutWriter;

use crate::config::Config;
use crate::error::StartError;

/// Bounds a request's head, and what waits for a slow reader both here and in the kernel.
const BUFFER_BYTES: u32 = 64 * 1024;
/// Longer than the minute for which load balancers keep an idle connection, so that they close it first.
const IDLE_TIMEOUT: Duration = Duration::from_secs(75);
const DRAIN_TIMEOUT: Duration = Duration::from_secs(10);
const LINGER: Duration = Duration::from_secs(2);

/// Serves until `stop` resolves, then lets the requests in progress finish.
pub async fn serve(
    config: &Config,
    router: Router,
    stop: impl Future<Output = ()>,
) -> Result<(), StartError> {
    let listener =
        bind(config.listen).map_err(|error| format!("can't listen on {}: {error}", config.listen))?;
    tracing::info!("listening on http://{}", listener.local_addr()?);

    let stopping = watch::Sender::new(());
    let mut stop = pin!(stop);
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            () = &mut stop => break,
        };
        match accepted {
            Ok((socket, _)) => {
                tokio::spawn(converse(socket, router.clone(), config.write_timeout, stopping.subscribe()));
            }
            Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => {}
            Err(error) => {
                tracing::warn!("can't accept a connection: {error}");
                sleep(Duration::from_secs(1)).await;
            }
        }
    }

    drop(listener);
    stopping.send_replace(());
    if timeout(DRAIN_TIMEOUT, stopping.closed()).await.is_err() {
        tracing::warn!("cutting off {} unfinished requests", stopping.receiver_count());
    }
    Ok(())
}

fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    // Accepted sockets inherit these two.
    socket.set_nodelay(true)?;
    socket.set_send_buffer_size(BUFFER_BYTES)?;
    socket.bind(address)?;
    // Every browser reconnects at once after a restart.
    socket.listen(4096)
}

async fn converse(socket: TcpStream, router: Router, write_timeout: Duration, mut stop: watch::Receiver<()>) {
    let mut socket = TimeoutWriter::new(socket);
    socket.set_timeout(Some(write_timeout));
    let mut connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(IDLE_TIMEOUT)
        .max_buf_size(BUFFER_BYTES as usize)
        .serve_connection(TokioIo::new(Box::pin(socket)), TowerToHyperService::new(router));

    let ended = tokio::select! {
        outcome = &mut connection => Some(outcome),
        _ = stop.changed() => None,
    };
    let outcome = match ended {
        Some(outcome) => outcome,
        None => {
            Pin::new(&mut connection).graceful_shutdown();
            (&mut connection).await
        }
    };
    drop(stop);

    // Closing on unread input resets the connection, and the client would miss the reply that refused it.
    if outcome.is_ok() {
        let mut socket = connection.into_parts().io.into_inner();
        let _ = timeout(LINGER, io::copy(&mut socket, &mut io::sink())).await;
    }
}
