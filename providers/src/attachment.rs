//! Reads the attachments that come with a publication.

use crate::shared::base64_text;
use crate::{Attachment, ConfigError};
use lettre::message::header::ContentType;
use serde::Deserialize;
use serde_json::Value;

const MAX_BYTES: usize = 10 * 1024 * 1024;
const MAX_FILES: usize = 100;
const MAX_NAME_BYTES: usize = 255;
const SHAPE: &str = "Pass an array of {\"filename\", \"content\", \"content_type\"}, with the content as \
                     encode(bytes, 'base64'); content_type is optional.";

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object")]
struct Given<'a> {
    filename: &'a str,
    content: &'a str,
    content_type: Option<&'a str>,
}

pub fn parse_attachments(value: &Value) -> Result<Vec<Attachment>, ConfigError> {
    let files = value.as_array().ok_or_else(|| ConfigError::new("attachments is not an array", SHAPE))?;
    let too_much = || {
        let message = format!("attachments exceed the limit of 10 MiB or {MAX_FILES} files");
        ConfigError { over_limit: true, ..ConfigError::new(message, "Link to large files instead.") }
    };
    if files.len() > MAX_FILES {
        return Err(too_much());
    }
    let mut room = MAX_BYTES;
    let mut attachments = Vec::with_capacity(files.len());
    for (index, file) in files.iter().enumerate() {
        let invalid = |cause| ConfigError::new(format!("attachments[{index}]: {cause:.200}"), SHAPE);
        let given = Given::deserialize(file).map_err(|error| invalid(error.to_string()))?;
        // Base64 with line breaks is under twice its content, so this much is refused without decoding.
        if given.content.len() > 2 * MAX_BYTES {
            return Err(too_much());
        }
        let attachment = decode(&given).map_err(|cause| invalid(cause.to_owned()))?;
        room = room.checked_sub(attachment.content.len()).ok_or_else(too_much)?;
        attachments.push(attachment);
    }
    Ok(attachments)
}

fn decode(given: &Given) -> Result<Attachment, &'static str> {
    let fits = |text: &str| (1..=MAX_NAME_BYTES).contains(&text.len()) && !text.contains(char::is_control);
    let filename = given.filename.trim();
    if !fits(filename) {
        return Err("filename must be one line of 1 to 255 bytes");
    }
    let guess = || mime_guess::from_path(filename).first_raw().unwrap_or("application/octet-stream");
    let content_type = given.content_type.map_or_else(guess, str::trim);
    if !fits(content_type) || ContentType::parse(content_type).is_err() {
        return Err("content_type is not a media type such as application/pdf");
    }
    let content = base64_text::decode(given.content).ok_or("content is not base64")?;
    Ok(Attachment { filename: filename.to_owned(), content_type: content_type.to_owned(), content })
}
