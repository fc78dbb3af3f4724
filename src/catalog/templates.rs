//! Templates by kind, tenant, locale and channel. Each part comes from the best template that has it.

use super::kinds::{self, DIGEST, Kind};
use super::typed;
use crate::model::{Error, Result, limits};
use crate::pg::{self, cache::Cache, sql};
use crate::render::{Source, Template};
use std::rc::Rc;

pub fn find(kind: &Kind, channel: &str, tenant: &str, locale: Option<&str>) -> Rc<Template> {
    thread_local! {
        static CACHE: Cache<String, Rc<Template>> = Cache::default();
    }
    let varies = variation(&kind.name);
    let tenant = if varies.by_tenant { tenant } else { "" };
    let locale = locale.filter(|_| varies.by_locale).unwrap_or_default();
    let key = [&kind.name, channel, tenant, locale].join("\0");
    CACHE.with(|cache| cache.get(&key, || look_up(kind, channel, tenant, locale, false)))
}

pub fn digest(channel: &str, tenant: &str, locale: Option<&str>) -> Rc<Template> {
    find(&kinds::get(DIGEST), channel, tenant, locale)
}

/// Whether `find` can give different templates for different locales.
pub fn is_localised(kind: &Kind, channel: &str, tenant: &str) -> bool {
    thread_local! {
        static CACHE: Cache<String, bool> = Cache::default();
    }
    let load = || {
        pg::read_one(sql!("catalog/templates", "is_localised"), &[&kind.name, &channel, &tenant])
            == Some(true)
    };
    variation(&kind.name).by_locale
        && CACHE.with(|cache| cache.get(&[&kind.name, channel, tenant].join("\0"), load))
}

/// Most kinds read the same for everyone, and then share one cache entry.
#[derive(Clone, Copy)]
struct Variation {
    by_tenant: bool,
    by_locale: bool,
}

fn variation(kind: &str) -> Variation {
    thread_local! {
        static CACHE: Cache<String, Variation> = Cache::default();
    }
    let read = |row: &pg::Row| Variation { by_tenant: row.get("by_tenant"), by_locale: row.get("by_locale") };
    CACHE.with(|cache| cache.get(kind, || pg::read(sql!("catalog/templates", "varies"), &[&kind], read)[0]))
}

pub(super) fn look_up(kind: &Kind, channel: &str, tenant: &str, locale: &str, drafts: bool) -> Rc<Template> {
    thread_local! {
        static COMPILED: Cache<(Source, bool), Rc<Template>> = Cache::default();
    }
    let found = pg::read(
        sql!("catalog/templates", "lookup"),
        &[&kind.name, &channel, &tenant, &locale, &drafts],
        source,
    );
    let key =
        (found.into_iter().chain([kind.source.clone()]).fold(Source::default(), merge), kind.name == DIGEST);
    let compile = if key.1 { Template::compile_digest } else { Template::compile };
    // Each part compiled when it was set. Should one no longer do so, the label stands in.
    let load =
        || compile(&key.0).or_else(|_| compile(&Source::default())).expect("the built-in template compiles");
    COMPILED.with(|cache| cache.get(&key, || Rc::new(load())))
}

fn source(row: &pg::Row) -> Source {
    let [title, body, url, html, layout, sender, reply_to] = std::array::from_fn(|column| row.at(column));
    Source { title, body, url, html, layout, sender, reply_to }
}

fn merge(best: Source, next: Source) -> Source {
    Source {
        title: best.title.or(next.title),
        body: best.body.or(next.body),
        url: best.url.or(next.url),
        html: best.html.or(next.html),
        layout: best.layout.or(next.layout),
        sender: best.sender.or(next.sender),
        reply_to: best.reply_to.or(next.reply_to),
    }
}

pub(super) fn check(source: &Source) -> Result<()> {
    Template::compile(source).map_err(|error| {
        Error::invalid(
            error.to_string(),
            "Correct the template. It is MiniJinja, as in {{ author }} replied.",
        )
    })?;
    let mut fixed =
        [&source.sender, &source.reply_to].into_iter().flatten().filter(|text| !text.contains('{'));
    Ok(fixed.try_for_each(|mailbox| easy_ping_providers::check_mailbox(mailbox))?)
}

/// Which template. `''` stands for every kind, channel, locale or tenant.
pub struct Key<'a> {
    kind: &'a str,
    channel: String,
    locale: String,
    tenant: &'a str,
}

impl<'a> Key<'a> {
    pub fn parse(
        kind: Option<&'a str>,
        channel: Option<&str>,
        locale: Option<&str>,
        tenant: Option<&'a str>,
    ) -> Result<Self> {
        Ok(Self {
            kind: typed::kind_or_all(kind)?,
            channel: typed::channel_or_all(channel)?,
            locale: typed::one(locale).map(typed::locale).transpose()?.unwrap_or_default(),
            tenant: limits::tenant(tenant)?,
        })
    }

    /// Replaces the template. Returns whether that changed it.
    pub fn set(&self, source: &Source, draft: bool) -> Result<bool> {
        if *source == Source::default() {
            let hint = "Pass a title, body, url, html, layout, sender or reply_to, or call notify.remove_template().";
            return Err(Error::invalid("the template has no parts", hint));
        }
        match self.kind {
            "" if source.title.is_some() || source.body.is_some() || source.url.is_some() => {
                let message = "a template for every kind can't have a title, body or url";
                return Err(Error::invalid(message, "Name a kind."));
            }
            "" | DIGEST => {}
            kind => drop(kinds::defined(kind)?),
        }
        kinds::check_channel(&self.channel)?;
        check(source)?;
        Ok(self.store(source, draft))
    }

    /// Puts the draft in force. False when there is none.
    pub fn promote(&self) -> bool {
        self.take(true).map(|draft| self.store(&draft, false)).is_some()
    }

    pub fn remove(&self, draft: bool) -> bool {
        self.take(draft).is_some()
    }

    fn store(&self, source: &Source, draft: bool) -> bool {
        let Self { kind, channel, locale, tenant } = self;
        let Source { title, body, url, html, layout, sender, reply_to } = source;
        pg::execute(
            sql!("catalog/templates", "set"),
            &[kind, tenant, channel, locale, &draft, title, body, url, html, layout, sender, reply_to],
        ) > 0
    }

    fn take(&self, draft: bool) -> Option<Source> {
        let Self { kind, channel, locale, tenant } = self;
        pg::query(sql!("catalog/templates", "take"), &[kind, tenant, channel, locale, &draft], source).pop()
    }
}
