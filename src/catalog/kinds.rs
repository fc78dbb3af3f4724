//! The kinds of notification that an application sends.

use super::data_schema::DataSchema;
use super::{templates, typed};
use crate::model::states::{INBOX, LIVE};
use crate::model::{Code, Error, Result, limits};
use crate::pg::{self, Jsonb, cache::Cache, sql};
use crate::render::Source;
use std::cell::OnceCell;
use std::rc::Rc;

/// Not a kind, but the name of the digest's template.
pub const DIGEST: &str = "digest";
const MOST_CHANNELS: usize = 32;
const USUAL_CHANNELS: [&str; 8] = [INBOX, LIVE, "email", "push", "sms", "slack", "webhook", "remote"];

#[derive(Default)]
pub struct Kind {
    pub name: String,
    pub defined: bool,
    pub channels: Vec<String>,
    /// The name, when it has no label.
    pub label: String,
    pub category: Option<String>,
    pub required: bool,
    pub urgent: bool,
    pub collapse: bool,
    /// Its own title, body and url.
    pub(super) source: Source,
    schema: Option<String>,
    /// Compiled on first use, as only publishing needs it.
    compiled: OnceCell<Result<DataSchema>>,
}

impl Kind {
    /// Whether the rules of sending treat the two alike.
    pub fn is_decided_like(&self, other: &Self) -> bool {
        (&self.category, self.required, self.urgent) == (&other.category, other.required, other.urgent)
    }

    pub fn check(&self, data_json: &str) -> Result<()> {
        let Some(schema) = &self.schema else { return Ok(()) };
        let compile = || DataSchema::compile(&serde_json::from_str(schema).unwrap_or_default());
        self.compiled.get_or_init(compile).as_ref().map_err(Clone::clone)?.check(&self.name, data_json)
    }
}

pub fn get(name: &str) -> Rc<Kind> {
    thread_local! {
        static CACHE: Cache<String, Rc<Kind>> = Cache::default();
    }
    let defined = |row: &pg::Row| Kind {
        name: row.get("kind"),
        defined: true,
        channels: row.get("channels"),
        label: row.get::<Option<String>>("label").unwrap_or_else(|| name.into()),
        category: row.get("category"),
        required: row.get("required"),
        urgent: row.get("urgent"),
        collapse: row.get("collapse"),
        source: Source {
            title: row.get("title"),
            body: row.get("body"),
            url: row.get("url"),
            ..Source::default()
        },
        schema: row.get("schema"),
        compiled: OnceCell::new(),
    };
    let undefined =
        || Kind { name: name.into(), channels: vec![INBOX.into()], label: name.into(), ..Kind::default() };
    let load =
        || Rc::new(pg::read(sql!("catalog/kinds", "get"), &[&name], defined).pop().unwrap_or_else(undefined));
    CACHE.with(|cache| cache.get(name, load))
}

/// Every defined kind, by name.
pub fn all() -> Rc<Vec<Rc<Kind>>> {
    thread_local! {
        static CACHE: Cache<(), Rc<Vec<Rc<Kind>>>> = Cache::default();
    }
    let names = || pg::read(sql!("catalog/kinds", "names"), &[], |row| row.at::<String>(0));
    CACHE.with(|cache| cache.get(&(), || Rc::new(names().iter().map(|name| get(name)).collect())))
}

/// For settings that name a kind, which a misspelling would leave with no effect.
pub fn defined(name: &str) -> Result<Rc<Kind>> {
    Some(get(limits::short("kind", name)?)).filter(|kind| kind.defined).ok_or_else(|| {
        let hint = "Check the spelling against notify.kinds, or call notify.define_kind() first.";
        Error::new(Code::Unknown, format!("kind \"{name}\" is not defined"), hint)
    })
}

pub fn check_category(name: &str) -> Result<()> {
    if pg::query_one(sql!("catalog/kinds", "has_category"), &[&limits::short("category", name)?])
        == Some(true)
    {
        return Ok(());
    }
    let message = format!("no kind has the category \"{name}\"");
    Err(Error::new(Code::Unknown, message, "Check the spelling against notify.kinds."))
}

/// Takes the result of `typed::channel_or_all`.
pub fn check_channel(name: &str) -> Result<()> {
    let in_use = || pg::query_one(sql!("catalog/kinds", "has_channel"), &[&name]) == Some(true);
    if name.is_empty() || USUAL_CHANNELS.contains(&name) || in_use() {
        return Ok(());
    }
    let hint = format!("Use one of {}, or one that a kind or a provider names.", USUAL_CHANNELS.join(", "));
    Err(Error::new(Code::Unknown, format!("channel \"{name}\" is not known"), hint))
}

pub fn channel_names(typed: Vec<String>) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for name in typed {
        let name = typed::channel(&name)?;
        if !names.contains(&name) {
            names.push(name);
        }
        if names.len() > MOST_CHANNELS {
            return Err(Error::limit(format!("channels lists more than {MOST_CHANNELS}"), "List fewer."));
        }
    }
    Ok(names)
}

pub struct Definition<'a> {
    pub channels: Option<Vec<String>>,
    pub source: Source,
    pub schema: Option<Jsonb>,
    pub label: Option<&'a str>,
    pub category: Option<&'a str>,
    pub required: bool,
    pub priority: Option<&'a str>,
    pub collapse: bool,
}

/// Replaces the whole definition. Returns whether that changed it.
pub fn define(name: &str, definition: Definition) -> Result<bool> {
    let Definition { channels, source, schema, label, category, required, priority, collapse } = definition;
    if name == DIGEST || typed::one(Some(name)).is_none() {
        let hint =
            "Choose another name. To change how digests look, call notify.set_template('digest', ...).";
        return Err(Error::invalid(format!("the kind \"{name}\" is reserved"), hint));
    }
    let channels = channel_names(channels.unwrap_or_else(|| vec![INBOX.into()]))?;
    templates::check(&source)?;
    if let Some(schema) = &schema {
        DataSchema::compile(&schema.value("schema", limits::DATA_BYTES)?)?;
    }
    let label = label
        .filter(|label| !label.trim().is_empty())
        .map(|label| limits::short("label", label))
        .transpose()?;
    let category = typed::one(category).map(|category| limits::short("category", category)).transpose()?;
    let urgent = is_urgent(priority.unwrap_or("normal"))?;
    let Source { title, body, url, .. } = &source;
    Ok(pg::execute(
        sql!("catalog/kinds", "define"),
        &[&name, &channels, title, body, url, &schema, &label, &category, &required, &urgent, &collapse],
    ) > 0)
}

/// Its templates and routes go with it. What was published, and what recipients chose, stays.
pub fn remove(name: &str) -> bool {
    name != DIGEST && pg::execute(sql!("catalog/kinds", "remove"), &[&name]) > 0
}

fn is_urgent(priority: &str) -> Result<bool> {
    match limits::short("priority", priority)?.trim().to_lowercase().as_str() {
        "normal" => Ok(false),
        "urgent" => Ok(true),
        _ => Err(Error::invalid(
            format!("priority \"{priority:.60}\" is not known"),
            "Use one of: normal, urgent.",
        )),
    }
}
