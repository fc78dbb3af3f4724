//! One client's connection, from its first byte to its close.

use std::convert::Infallible;
use std::future::pending;
use std::pin::{Pin, pin};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use axum::Router;
use axum::response::Response;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io;
use tokio::net::TcpStream;
use tokio::sync::{Notify, Semaphore, SemaphorePermit, oneshot, watch};
use tokio::time::timeout;
use tokio_io_timeout::TimeoutWriter;

use super::{BUFFER_BYTES, event_stream};

/// Longer than the minute for which load balancers keep an idle connection, so that they close it first.
const IDLE_TIMEOUT: Duration = Duration::from_secs(75);
const LINGER: Duration = Duration::from_secs(2);

/// Every browser reconnects at once after a restart. A request waiting for the database takes ten times the
/// memory of a connection waiting here, so new connections take turns at their first request.
static TURNS: Semaphore = Semaphore::const_new(256);
/// A client that dawdles keeps its connection, but not its turn.
const LONGEST_TURN: Duration = Duration::from_secs(1);

type Socket = Pin<Box<TimeoutWriter<TcpStream>>>;

/// Shutdown waits for as long as `stop` is held.
pub async fn serve(socket: Socket, router: Router, mut stop: watch::Receiver<()>) {
    tokio::select! {
        biased;
        spoke = timeout(IDLE_TIMEOUT, socket.get_ref().readable()) => if spoke.is_err() { return },
        _ = stop.changed() => return,
    }
    let Ok(turn) = TURNS.acquire().await else { return };

    // Boxed, so that a stream doesn't carry this future's size around.
    let Ok((mut socket, event_stream)) = Box::pin(answer_requests(socket, router, turn, &mut stop)).await
    else {
        return;
    };
    if let Some(response) = event_stream {
        let _ = event_stream::send(socket, *response).await;
    } else {
        drop(stop);
        // Closing on unread input resets the connection, and the client would miss the reply that refused it.
        let _ = timeout(LINGER, io::copy(&mut socket, &mut io::sink())).await;
    }
}

/// Runs until the conversation ends, or until a reply is an event stream, which it returns unsent.
async fn answer_requests(
    socket: Socket,
    router: Router,
    turn: SemaphorePermit<'_>,
    stop: &mut watch::Receiver<()>,
) -> hyper::Result<(Socket, Option<Box<Response>>)> {
    let router = TowerToHyperService::new(router);
    let answered = Notify::new();
    let (hand_over, mut handed_over) = oneshot::channel();
    let hand_over = Mutex::new(Some(hand_over));
    let service = service_fn(|request| async {
        let Ok(response) = router.call(request).await;
        answered.notify_one();
        if !event_stream::is_one(&response) {
            return Ok::<_, Infallible>(response);
        }
        if let Some(hand_over) = hand_over.lock().unwrap_or_else(PoisonError::into_inner).take() {
            let _ = hand_over.send(Box::new(response));
        }
        pending().await
    });
    let mut connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(IDLE_TIMEOUT)
        .max_buf_size(BUFFER_BYTES as usize)
        .serve_connection(TokioIo::new(socket), service);

    let mut turn = Some(turn);
    let mut turn_over = pin!(timeout(LONGEST_TURN, answered.notified()));
    let event_stream = loop {
        tokio::select! {
            biased;
            outcome = &mut connection => break outcome.map(|()| None)?,
            response = &mut handed_over => break response.ok(),
            _ = &mut turn_over, if turn.is_some() => turn = None,
            Ok(()) = stop.changed() => Pin::new(&mut connection).graceful_shutdown(),
        }
    };
    Ok((connection.into_parts().io.into_inner(), event_stream))
}
