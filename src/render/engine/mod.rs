//! MiniJinja, set up to run other people's templates inside a database backend.

mod bounds;
mod dates;
mod filters;
mod print;
mod shape;

use super::TemplateError;
use super::scope::Scope;
use minijinja::machinery::{self, CodeGenerator, Instruction, Instructions};
use minijinja::{Environment, Error, ErrorKind, UndefinedBehavior, Value};
pub use print::Escape;
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

/// A unit is one instruction, or 64 bytes made or read.
const FUEL: u64 = 200_000;
/// The engine counts 1 for each enclosing loop and about 6 for each macro call.
const RECURSION_LIMIT: usize = 60;
const MAX_TEXT_BYTES: usize = 128 << 10;
const MAX_HTML_BYTES: usize = 1 << 20;

static LENIENT: LazyLock<Environment> = LazyLock::new(|| environment(Missing::Blank));
static STRICT: LazyLock<Environment> = LazyLock::new(|| environment(Missing::Fails));

/// What printing a missing variable does.
#[derive(Clone, Copy, PartialEq)]
pub enum Missing {
    Blank,
    Fails,
}

fn environment(missing: Missing) -> Environment<'static> {
    let mut env = Environment::new();
    env.set_fuel(Some(FUEL));
    env.set_recursion_limit(RECURSION_LIMIT);
    env.set_undefined_behavior(match missing {
        Missing::Blank => UndefinedBehavior::Chainable,
        Missing::Fails => UndefinedBehavior::SemiStrict,
    });
    // Debug mode is what names the missing variable.
    env.set_debug(missing == Missing::Fails);
    env.set_formatter(print::format);
    filters::install(&mut env);
    dates::install(&mut env);
    bounds::install(&mut env);
    env
}

self_cell::self_cell!(
    struct Code {
        owner: String,
        #[covariant]
        dependent: Instructions,
    }
);

/// One compiled part of a template, such as its title.
pub struct Program {
    part: &'static str,
    code: Code,
}

impl Program {
    pub fn compile(part: &'static str, source: &str) -> Result<Program, TemplateError> {
        let code = Code::try_new(source.to_owned(), |source| {
            shape::check_tokens(source)?;
            let mut generator = CodeGenerator::new(part, source);
            generator
                .compile_stmt(&machinery::parse(source, part, Default::default()).map_err(shape::syntax)?);
            let (code, _) = generator.finish();
            shape::check_names(&code, &LENIENT)?;
            Ok(bounds::metered(&code))
        });
        code.map(|code| Program { part, code }).map_err(|(line, cause)| TemplateError { part, line, cause })
    }

    pub fn reads(&self, variables: &[&str]) -> bool {
        instructions(self.code.borrow_dependent())
            .any(|(_, step)| matches!(step, Instruction::Lookup(name) if variables.contains(name)))
    }

    pub fn is_personal(&self) -> bool {
        self.reads(&["recipient", "unsubscribe_url"])
            || instructions(self.code.borrow_dependent()).any(|(_, step)| match step {
                // `map` applies any filter, by name.
                Instruction::ApplyFilter(name, ..) => *name == "map" || dates::is_filter(name),
                _ => false,
            })
    }

    pub fn render(
        &self,
        scope: &Arc<Scope>,
        escape: Escape,
        missing: Missing,
    ) -> Result<String, TemplateError> {
        let env = if missing == Missing::Fails { &STRICT } else { &LENIENT };
        let mut text = String::with_capacity(self.code.borrow_owner().len() + 64);
        let root = Value::from_dyn_object(scope.clone());
        let mut out = machinery::make_string_output(&mut text);
        machinery::eval(env, self.code.borrow_dependent(), root, &BTreeMap::new(), &mut out, escape.into())
            .map_err(|error| TemplateError::new(self.part, error.line(), cause(&error)))?;
        let limit = if escape == Escape::Html { MAX_HTML_BYTES } else { MAX_TEXT_BYTES };
        if text.len() > limit {
            return Err(TemplateError::new(
                self.part,
                None,
                format!("the result is over {} KiB", limit >> 10),
            ));
        }
        Ok(if text.contains('\0') { text.replace('\0', "") } else { text })
    }
}

fn instructions<'a, 's>(code: &'a Instructions<'s>) -> impl Iterator<Item = (u32, &'a Instruction<'s>)> {
    (0..).map_while(|at| Some((at, code.get(at)?)))
}

/// An explanation of our own, which is known to quote no data.
#[derive(Debug)]
struct Refusal(&'static str);

impl std::fmt::Display for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.0)
    }
}

impl std::error::Error for Refusal {}

fn refusal(cause: &'static str) -> Error {
    Error::from(ErrorKind::InvalidOperation).with_source(Refusal(cause))
}

/// The engine's own details may quote values, so of those only the name of a missing variable is kept.
fn cause(error: &Error) -> String {
    let ours = std::error::Error::source(error).and_then(|source| source.downcast_ref::<Refusal>());
    let missing = error.detail().and_then(|detail| detail.rsplit_once("` is undefined")?.0.rsplit_once('`'));
    match (ours, missing, error.kind()) {
        (Some(refusal), ..) => refusal.to_string(),
        (_, _, ErrorKind::OutOfFuel) => "it takes too much time or memory".into(),
        (_, Some((_, name)), _) => format!("variable \"{name}\" is missing"),
        (_, _, kind) => kind.to_string(),
    }
}
