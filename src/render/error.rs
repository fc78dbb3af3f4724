//! What can go wrong with a template, said so that its author can find it.

use std::fmt;

/// A fault at a place in a template. It quotes the template, never the data, so it is safe to log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TemplateError {
    pub part: &'static str,
    pub line: Option<usize>,
    pub cause: String,
}

impl TemplateError {
    pub(super) fn new(part: &'static str, line: Option<usize>, cause: impl Into<String>) -> Self {
        Self { part, line, cause: cause.into() }
    }
}

impl fmt::Display for TemplateError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{} template, line {line}: {}", self.part, self.cause),
            None => write!(f, "{} template: {}", self.part, self.cause),
        }
    }
}

impl std::error::Error for TemplateError {}
