//! Accepts connections, bounds what each may cost, and drains them at shutdown.

mod connection;
mod event_stream;

use std::io;
use std::net::SocketAddr;
use std::pin::pin;
use std::time::Duration;

use axum::Router;
use tokio::net::{TcpListener, TcpSocket};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};
use tokio_io_timeout::TimeoutWriter;

use crate::config::Config;
use crate::error::StartError;

/// Bounds a request's head, and what the kernel holds for a slow reader.
const BUFFER_BYTES: u32 = 64 * 1024;
const DRAIN_TIMEOUT: Duration = Duration::from_secs(10);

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
                let mut socket = TimeoutWriter::new(socket);
                socket.set_timeout(Some(config.write_timeout));
                tokio::spawn(connection::serve(Box::pin(socket), router.clone(), stopping.subscribe()));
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
