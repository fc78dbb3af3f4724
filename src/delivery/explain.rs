//! Says what publishing would lead to, by the same facts and rules as sending.

use super::case::{self, Case, Cases};
use super::entry::Delivery;
use super::item::{Contents, Item};
use super::lanes::Lanes;
use super::seal::seal;
use crate::catalog::forgotten;
use crate::catalog::kinds::Kind;
use crate::inbox::apply::switched_off;
use crate::model::states::{INBOX, LIVE, Priority, Reason};
use crate::model::{Result, Time};
use crate::pg::{self, sql};
use crate::rules::decide::{Decision, Facts, forecast};
use std::rc::Rc;

pub struct Explanation {
    pub channel: String,
    pub decision: Decision,
    pub decided_by: &'static str,
    pub provider: Option<String>,
    /// The title that it would have, or why it can't be rendered.
    pub detail: Option<String>,
}

pub fn explain(kind: &Kind, item: Item, now: Time) -> Result<Vec<Explanation>> {
    kind.check(item.json.as_deref().unwrap_or("{}"))?;
    let item = Rc::new(item);
    kind.channels.iter().map(|channel| on_channel(kind, &item, channel, now)).collect()
}

fn on_channel(kind: &Kind, item: &Rc<Item>, channel: &str, now: Time) -> Result<Explanation> {
    let explained = |decision, decided_by| Explanation {
        channel: channel.into(),
        decision,
        decided_by,
        provider: None,
        detail: None,
    };
    if !forgotten::among(&item.tenant, &[&item.recipient], now).is_empty() {
        return Ok(explained(Decision::Skip(Reason::Withdrawn), "forgotten"));
    }
    if [INBOX, LIVE].contains(&channel) {
        return Ok(
            match switched_off(kind, channel, &item.tenant, item.source.as_deref(), &[&item.recipient])[0] {
                Some(Reason::Disabled) => explained(Decision::Skip(Reason::Disabled), "route"),
                Some(reason) => explained(Decision::Skip(reason), "preference"),
                None => explained(Decision::Send, "default"),
            },
        );
    }
    let job = (Delivery::new(item, channel, Priority::Single, now, now), item.clone());
    let Cases { mut cases, paces, mut unknown } = case::load(&item.tenant, channel, vec![job], now);
    if let Some((_, error)) = unknown.pop() {
        return Err(error);
    }
    // Of several devices, speak of one that a provider can reach.
    cases.sort_by_key(|case| case.candidates.is_empty());
    let (mut decision, mut decided_by) = outcome(&cases[0], &cases[0].facts(&paces), now);
    if let Decision::Skip(_) = decision {
        return Ok(explained(decision, decided_by));
    }
    let mut lanes = Lanes::default();
    let working = cases[0].candidates.iter().find(|provider| lanes.is_up(provider, now));
    if working.is_none() && decision == Decision::Send {
        (decision, decided_by) = (Decision::Wait(Time::MAX_UTC), "provider");
    }
    let provider = working.unwrap_or(&cases[0].candidates[0]).clone();
    let rendered = (!cases[0].forwards())
        .then(|| seal(&mut cases[..1], provider.provider.format, &mut Contents::default(), now));
    let (explanation, detail) = match rendered.transpose() {
        Ok(sealed) => (explained(decision, decided_by), sealed.map(|sealed| sealed.message.title)),
        Err(error) => (explained(Decision::Skip(Reason::RenderError), "template"), Some(error.message)),
    };
    Ok(Explanation { provider: Some(provider.name.clone()), detail, ..explanation })
}

/// The last thing that stands in its way.
fn outcome(case: &Case, facts: &Facts, now: Time) -> (Decision, &'static str) {
    let alone = forecast(facts, now)
        .reduce(|earlier, later| if later.0 == Decision::Send { earlier } else { later })
        .expect("a forecast starts with a decision");
    let Some(company) = case.company() else { return alone };
    // An open batch or digest takes it along.
    let Delivery { recipient, channel, tenant, .. } = &case.delivery;
    let leaves_at = pg::query_one::<Time>(
        sql!("delivery/waiting", "leaves_at"),
        &[recipient, channel, &company, tenant, &facts.ready_at()],
    );
    match leaves_at.filter(|at| alone.0.until().is_some_and(|until| *at < until)) {
        Some(at) if case.in_digest() => (Decision::Gather(at), "digest"),
        Some(at) => (Decision::Gather(at), "batch_window"),
        None => alone,
    }
}
