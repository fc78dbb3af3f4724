//! A compiled template, and what it gives for the inbox and for each kind of outside message.

use super::engine::{Escape, Missing, Program};
use super::scope::Scope;
use super::{Context, TemplateError, defaults, group, header, link};
use minijinja::Value;
use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Source {
    pub title: Option<String>,
    pub body: Option<String>,
    pub url: Option<String>,
    pub html: Option<String>,
    /// A page that wraps `{{ content }}`.
    pub layout: Option<String>,
    pub sender: Option<String>,
    pub reply_to: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Email,
    Text,
    Slack,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rendered {
    pub title: String,
    pub body: Option<String>,
    pub url: Option<String>,
    pub html: Option<String>,
    pub sender: Option<String>,
    pub reply_to: Option<String>,
}

pub struct Template {
    title: Option<Program>,
    body: Option<Program>,
    url: Option<Program>,
    html: Option<Program>,
    layout: Option<Program>,
    sender: Option<Program>,
    reply_to: Option<Program>,
    personal: bool,
    reads_group: bool,
}

impl Template {
    pub fn compile(source: &Source) -> Result<Template, TemplateError> {
        let part =
            |name, text: &Option<String>| text.as_deref().map(|t| Program::compile(name, t)).transpose();
        let (title, body) = (part("title", &source.title)?, part("body", &source.body)?);
        let (url, layout) = (part("url", &source.url)?, part("layout", &source.layout)?);
        if layout.as_ref().is_some_and(|layout| !layout.reads(&["content"])) {
            return Err(TemplateError::new("layout", None, "it has no {{ content }}"));
        }
        let personal = [&title, &body, &url].into_iter().flatten().any(Program::is_personal);
        let html = part("html", &source.html)?;
        let reads_group =
            [&title, &body, &url, &html].into_iter().flatten().any(|part| part.reads(&group::VARIABLES));
        Ok(Template {
            html,
            reads_group,
            sender: part("sender", &source.sender)?,
            reply_to: part("reply_to", &source.reply_to)?,
            title,
            body,
            url,
            layout,
            personal,
        })
    }

    /// For `Data::group`: the parts that `source` lacks list the items.
    pub fn compile_digest(source: &Source) -> Result<Template, TemplateError> {
        Template::compile(&defaults::digest(source))
    }

    /// Whether the title, body or url can differ between recipients.
    pub fn is_personal(&self) -> bool {
        self.personal
    }

    pub fn reads_group(&self) -> bool {
        self.reads_group
    }

    /// A part that fails is left out, and the label stands in for the title.
    pub fn inbox(&self, context: &Context) -> Rendered {
        let scope = Arc::new(Scope::new(context, self.personal));
        let run = Run { scope: &scope, escape: Escape::None, missing: Missing::Blank };
        Rendered {
            title: self.title(&run).ok().flatten().unwrap_or_else(|| run.label(context)),
            body: self.body(&run).ok().flatten(),
            url: self.url(&run).ok().flatten(),
            ..Rendered::default()
        }
    }

    pub fn message(&self, context: &Context, format: Format) -> Result<Rendered, TemplateError> {
        let scope = Arc::new(Scope::new(context, self.personal || format == Format::Email));
        let escape = if format == Format::Slack { Escape::Slack } else { Escape::None };
        let run = Run { scope: &scope, escape, missing: Missing::Fails };
        let text = Rendered {
            title: self.title(&run)?.unwrap_or_else(|| run.label(context)),
            body: self.body(&run)?,
            url: self.url(&run)?,
            ..Rendered::default()
        };
        if format == Format::Email { self.email(&run, text, context.unsubscribe_url) } else { Ok(text) }
    }

    fn title(&self, run: &Run) -> Result<Option<String>, TemplateError> {
        Ok(header::line(&run.part_or_data(&self.title, "title")?))
    }

    fn body(&self, run: &Run) -> Result<Option<String>, TemplateError> {
        Ok(Some(run.part_or_data(&self.body, "body")?.trim().to_owned()).filter(|body| !body.is_empty()))
    }

    fn url(&self, run: &Run) -> Result<Option<String>, TemplateError> {
        match &self.url {
            Some(url) => Ok(link::assemble(&run.render(url, Escape::Fenced)?)),
            None => Ok(run.scope.data.text("url").and_then(link::checked)),
        }
    }

    fn email(
        &self,
        run: &Run,
        text: Rendered,
        unsubscribe_url: Option<&str>,
    ) -> Result<Rendered, TemplateError> {
        // A relative link leads nowhere from a mailbox.
        let link = text.url.as_deref().filter(|url| link::is_absolute(url));
        let parts = [("title", Some(text.title.as_str())), ("body", text.body.as_deref()), ("url", link)];
        let parts = parts.map(|(name, text)| (name, Value::from(text)));
        let html = |program: &Program, scope| program.render(&scope, Escape::Html, Missing::Fails);
        let content = match &self.html {
            Some(own) => {
                // The data may well have a `title` of its own.
                let data = &run.scope.data.fields().values;
                let unshadowed = parts.iter().filter(|(name, _)| !data.contains_key(*name)).cloned();
                html(own, run.scope.with(unshadowed.chain([("rendered", Value::from_pairs(parts.clone()))])))?
            }
            None => html(defaults::content()?, run.scope.with(parts.clone()))?,
        };
        let page = if is_whole_page(&content) {
            content
        } else {
            let variables = parts.into_iter().chain([("content", Value::from_safe_string(content))]);
            html(self.layout.as_ref().map_or_else(defaults::layout, Ok)?, run.scope.with(variables))?
        };
        let unsubscribe = unsubscribe_url.map(|url| format!("Unsubscribe: {url}"));
        let paragraphs = [text.body.as_deref().or(Some(&text.title)), link, unsubscribe.as_deref()];
        Ok(Rendered {
            body: Some(paragraphs.into_iter().flatten().collect::<Vec<_>>().join("\n\n")),
            html: Some(page),
            sender: run.address(&self.sender)?,
            reply_to: run.address(&self.reply_to)?,
            ..text
        })
    }
}

struct Run<'a> {
    scope: &'a Arc<Scope>,
    escape: Escape,
    missing: Missing,
}

impl Run<'_> {
    fn render(&self, program: &Program, escape: Escape) -> Result<String, TemplateError> {
        program.render(self.scope, escape, self.missing)
    }

    fn part_or_data(&self, part: &Option<Program>, name: &str) -> Result<String, TemplateError> {
        match part {
            Some(program) => self.render(program, self.escape),
            None => Ok(self.escape.plain(self.scope.data.text(name).unwrap_or_default())),
        }
    }

    fn label(&self, context: &Context) -> String {
        header::line(&self.escape.plain(context.label)).unwrap_or_default()
    }

    fn address(&self, part: &Option<Program>) -> Result<Option<String>, TemplateError> {
        let Some(program) = part else { return Ok(None) };
        Ok(header::address(&self.render(program, Escape::Fenced)?))
    }
}

fn is_whole_page(html: &str) -> bool {
    let starts_with =
        |tag: &str| html.trim_start().get(..tag.len()).is_some_and(|s| s.eq_ignore_ascii_case(tag));
    starts_with("<!doctype") || starts_with("<html")
}
