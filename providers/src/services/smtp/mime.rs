//! Writes an email. Nothing in it is random or from the clock, so a retry is the same to the byte.

use crate::shared::mailbox::Headers;
use crate::{Message, Outcome};
use chrono::{DateTime, Utc};
use email_encoding::headers::{rfc2047, writer::EmailWriter};
use lettre::Address;
use lettre::message::header::{ContentTransferEncoding, ContentType, HeaderName, HeaderValue};
use lettre::message::{Attachment, Body, MultiPart, SinglePart};

/// The `Date` header can be written only for the years 1970 to 9999.
const LAST_DATE: DateTime<Utc> = DateTime::from_timestamp(253_402_300_799, 0).unwrap();

pub struct Mail {
    pub from: Address,
    pub to: Address,
    pub message_id: String,
    pub content: Vec<u8>,
}

pub fn compose(message: &Message, headers: Headers) -> Result<Mail, Outcome> {
    let (from, to) = (headers.from.email.clone(), headers.to.clone());
    let domain = Some(from.domain()).filter(|domain| domain.is_ascii()).unwrap_or("easy-ping.invalid");
    let message_id = format!("<{}@{domain}>", message.id);
    let mut builder = lettre::Message::builder()
        .message_id(Some(message_id.clone()))
        .date(message.created_at.clamp(DateTime::UNIX_EPOCH, LAST_DATE).into())
        .from(headers.from)
        .to(headers.to.into())
        .raw_header(subject(headers.subject)?);
    if let Some(reply_to) = headers.reply_to {
        builder = builder.reply_to(reply_to);
    }
    for (name, value) in headers.extra {
        builder = builder.raw_header(HeaderValue::new(HeaderName::new_from_ascii_str(name), value));
    }

    let boundary = |part: &str| format!("=_{part}_{}", message.id.simple());
    let text = SinglePart::plain(message.body.clone());
    let alternatives = |text, html: &String| {
        let parts = MultiPart::alternative().boundary(boundary("alternative"));
        parts.singlepart(text).singlepart(SinglePart::html(html.clone()))
    };
    let email = match (&message.html, message.attachments.is_empty()) {
        (None, true) => builder.singlepart(text),
        (Some(html), true) => builder.multipart(alternatives(text, html)),
        (html, false) => {
            let mixed = MultiPart::mixed().boundary(boundary("mixed"));
            let mixed = match html {
                Some(html) => mixed.multipart(alternatives(text, html)),
                None => mixed.singlepart(text),
            };
            let files = message.attachments.iter().map(attachment).collect::<Result<Vec<_>, _>>()?;
            builder.multipart(files.into_iter().fold(mixed, MultiPart::singlepart))
        }
    };
    Ok(Mail { from, to, message_id, content: email.map_err(unwritable)?.formatted() })
}

/// lettre leaves ASCII as it is, so text that looks like an encoded word would be decoded by the reader.
fn subject(text: String) -> Result<HeaderValue, Outcome> {
    let name = HeaderName::new_from_ascii_str("Subject");
    if !text.contains("=?") {
        return Ok(HeaderValue::new(name, text));
    }
    let mut encoded = String::new();
    rfc2047::encode(&text, &mut EmailWriter::new(&mut encoded, "Subject: ".len(), 0, false))
        .map_err(unwritable)?;
    Ok(HeaderValue::dangerous_new_pre_encoded(name, text, encoded))
}

/// Always base64, which alone keeps a file's line endings as they are.
fn attachment(file: &crate::Attachment) -> Result<SinglePart, Outcome> {
    let content_type = ContentType::parse(&file.content_type).map_err(unwritable)?;
    let body = Body::new_with_encoding(file.content.clone(), ContentTransferEncoding::Base64)
        .map_err(|_| unwritable("an attachment can't be encoded"))?;
    Ok(Attachment::new(file.filename.clone()).body(body, content_type))
}

fn unwritable(cause: impl std::fmt::Display) -> Outcome {
    Outcome::Rejected(format!("could not write the email: {cause}"))
}
