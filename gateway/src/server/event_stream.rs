//! Sends an event stream straight to its socket.
//!
//! hyper keeps 16 KiB of buffers for each connection, which would be most of what an idle stream costs. A
//! stream needs none of that: it is a head, and then a body that lasts until the connection closes.

use axum::http::header;
use axum::http::response::Parts;
use axum::response::Response;
use futures_util::StreamExt;
use tokio::io::{self, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};

pub fn is_one(response: &Response) -> bool {
    response.headers().get(header::CONTENT_TYPE).is_some_and(|media_type| media_type == "text/event-stream")
}

pub async fn send(mut socket: impl AsyncRead + AsyncWrite + Unpin, response: Response) -> io::Result<()> {
    let (parts, body) = response.into_parts();
    socket.write_all(&head(parts)).await?;
    let mut body = body.into_data_stream();
    loop {
        tokio::select! {
            chunk = body.next() => match chunk {
                Some(Ok(chunk)) => socket.write_all(&chunk).await?,
                _ => return Ok(()),
            },
            // The client has nothing more to say, so this is how it hangs up.
            _ = socket.read_u8() => return Ok(()),
        }
    }
}

fn head(parts: Parts) -> Vec<u8> {
    let mut head = format!("HTTP/1.1 {}\r\n", parts.status).into_bytes();
    for (name, value) in &parts.headers {
        head.extend([name.as_ref(), b": ".as_slice(), value.as_bytes(), b"\r\n"].concat());
    }
    head.extend(b"connection: close\r\n\r\n");
    head
}
