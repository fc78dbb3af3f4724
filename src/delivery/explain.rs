//! Says what publishing would lead to, by the same facts and rules as sending.

use super::case::{self, Cases};
use super::entry::Delivery;
use super::item::{Contents, Item};
use super::seal::seal;
use crate::catalog::kinds::Kind;
use crate::inbox::apply::switched_off;
use crate::model::states::{INBOX, LIVE, Priority, Reason};
use crate::model::{Result, Time};
use crate::rules::decide::{Decision, decide};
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
    let (decision, decided_by) = decide(&cases[0].facts(&paces, now), now);
    let Some(provider) =
        cases[0].candidates.first().cloned().filter(|_| !matches!(decision, Decision::Skip(_)))
    else {
        return Ok(explained(decision, decided_by));
    };
    let rendered = (!cases[0].forwards())
        .then(|| seal(&mut cases[..1], provider.provider.format, &mut Contents::default(), now));
    let (explanation, detail) = match rendered.transpose() {
        Ok(sealed) => (explained(decision, decided_by), sealed.map(|sealed| sealed.message.title)),
        Err(error) => (explained(Decision::Skip(Reason::RenderError), "template"), Some(error.message)),
    };
    Ok(Explanation { provider: Some(provider.name.clone()), detail, ..explanation })
}
