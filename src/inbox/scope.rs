//! Whose items a call is about.

use super::watermarks;
use crate::catalog::access::Rights;
use crate::model::states::Audience;
use crate::model::{Result, Time, limits, required};
use crate::pg::{self, Param, Role};
use std::cell::OnceCell;

/// The arguments that every reading function and mark has.
pub struct Whose<'a> {
    pub recipient: Option<&'a str>,
    pub tenant: Option<&'a str>,
    pub audience: Option<&'a str>,
    pub app: Option<&'a str>,
    pub legacy_origins: Option<Vec<String>>,
}

pub struct Scope<'a> {
    pub recipient: &'a str,
    pub tenant: &'a str,
    operator: bool,
    app: Option<&'a str>,
    legacy_origins: Option<Vec<String>>,
    /// One reading of the clock, so that a call's statements agree on what shows.
    pub now: Time,
    has_watermark: OnceCell<bool>,
}

impl<'a> Scope<'a> {
    pub fn check(whose: Whose<'a>, caller: Role) -> Result<Self> {
        let (recipient, tenant) = (limits::id("recipient", whose.recipient)?, limits::tenant(whose.tenant)?);
        let operator = required("audience", whose.audience)?.parse::<Audience>()? == Audience::Operator;
        let rights = Rights::of(caller)?;
        rights.check_recipient(recipient, tenant)?;
        if operator {
            rights.check_operator()?;
        }
        let Whose { app, legacy_origins, .. } = whose;
        Ok(Self {
            recipient,
            tenant,
            operator,
            app,
            legacy_origins,
            now: pg::clock::now(),
            has_watermark: OnceCell::new(),
        })
    }

    /// Runs a statement on the caller's snapshot, with the scope as its first parameters.
    pub(super) fn read<T>(
        &self,
        statement: &'static str,
        rest: &[&[&dyn Param]],
        each: impl FnMut(&pg::Row) -> T,
    ) -> Vec<T> {
        let pending = *self.has_watermark.get_or_init(|| watermarks::shown_to(self.recipient));
        pg::read(watermarks::minding(statement, pending), &self.and(rest), each)
    }

    /// The scope as `$1` to `$6`, and then the rest.
    pub(super) fn and<'p>(&'p self, rest: &[&[&'p dyn Param]]) -> Vec<&'p dyn Param> {
        let Self { recipient, tenant, operator, app, legacy_origins, now, .. } = self;
        [&[recipient as &dyn Param, tenant, operator, app, legacy_origins, now][..], &rest.concat()].concat()
    }
}
