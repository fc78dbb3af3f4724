//! Turns outbox rows into deliveries: single calls whole, and fan-outs a slice at a time.

use super::case::Job;
use super::entry::Delivery;
use super::item::{self, Item};
use crate::model::states::{Priority, Reason};
use crate::model::{Time, ids};
use crate::pg::{self, Row, sql};
use std::rc::Rc;
use uuid::Uuid;

pub struct Order {
    pub id: Uuid,
    range: Option<(Uuid, Uuid)>,
    pub created_at: Time,
    pub priority: Priority,
    pub tenant: String,
    pub channel: String,
    reason: Option<Reason>,
    items: Vec<Uuid>,
}

#[derive(Default)]
pub struct Expanded {
    pub jobs: Vec<Job>,
    pub ruled_out: Vec<(Delivery, Reason)>,
    /// Items that changed while deliveries of theirs may be waiting.
    pub changed: Vec<Uuid>,
}

impl Order {
    fn from_row(row: &Row) -> Self {
        Self {
            id: row.get("id"),
            range: row.get::<Option<Uuid>>("first_item").zip(row.get("last_item")),
            created_at: row.get("created_at"),
            priority: Priority::from_rank(row.get("priority")),
            tenant: row.get("tenant"),
            channel: row.get("channel"),
            reason: row.get::<Option<String>>("reason").and_then(|reason| reason.parse().ok()),
            items: row.get::<Option<_>>("items").unwrap_or_default(),
        }
    }

    /// A fan-out's ids are consecutive, so a range is listed without reading it.
    fn first_items(&self, most: usize) -> Vec<Uuid> {
        let Some((first, last)) = self.range else { return self.items.clone() };
        (0..most).map(|n| ids::nth(first, n)).take_while(|id| *id <= last).collect()
    }

    pub fn needs_provider(&self) -> bool {
        self.reason.is_none() && !self.channel.is_empty()
    }
}

/// Takes up to `most` calls that are not fan-outs, urgent ones first, starting at the id `from`.
pub fn take_singles(from: Uuid, most: usize) -> Vec<Order> {
    let mut orders =
        pg::query(sql!("delivery/expand", "take_singles"), &[&from, &(most as i64)], Order::from_row);
    orders.sort_by_key(|order| (order.priority, order.id));
    orders
}

pub fn expand_singles(orders: &[Order], now: Time) -> Expanded {
    let lists: Vec<_> = orders.iter().map(|order| order.first_items(usize::MAX)).collect();
    let wanted =
        orders.iter().zip(&lists).filter(|(order, _)| !order.channel.is_empty()).flat_map(|(_, ids)| ids);
    let wanted: Vec<_> = wanted.copied().collect();
    let items = if wanted.is_empty() { Default::default() } else { item::load(&wanted) };
    let mut expanded = Expanded::default();
    for (order, ids) in orders.iter().zip(lists) {
        expanded.add(order, &ids, |ids| ids.iter().filter_map(|id| items.get(id).cloned()).collect(), now);
    }
    expanded
}

/// The next few fan-outs after `after`, going round, so that each gets a turn.
pub fn fan_outs(after: &(Uuid, String)) -> Vec<Order> {
    pg::query(sql!("delivery/expand", "fan_outs"), &[&after.0, &after.1], Order::from_row)
}

/// Takes up to `most` of a fan-out's items. `None` if someone else has it.
pub fn take_slice(order: &Order, most: usize, now: Time) -> Option<Expanded> {
    let order =
        pg::query(sql!("delivery/expand", "lock"), &[&order.id, &order.channel], Order::from_row).pop()?;
    let ids = order.first_items(most);
    let (first, last) = (ids.first().copied(), ids.last().copied());
    match order.range.zip(last).filter(|((_, end), last)| last < end) {
        Some((_, last)) => {
            pg::execute(sql!("delivery/expand", "move_on"), &[&order.id, &order.channel, &ids::nth(last, 1)])
        }
        None => pg::execute(sql!("delivery/expand", "finish"), &[&order.id, &order.channel]),
    };
    let load = |ids: &[Uuid]| match order.range {
        Some(_) => {
            pg::query(sql!("delivery/expand", "range"), &[&first, &last], |row| Rc::new(Item::from_row(row)))
        }
        None => item::load(ids).into_values().collect(),
    };
    let mut expanded = Expanded::default();
    expanded.add(&order, &ids, load, now);
    Some(expanded)
}

impl Expanded {
    fn add(&mut self, order: &Order, ids: &[Uuid], load: impl FnOnce(&[Uuid]) -> Vec<Rc<Item>>, now: Time) {
        if order.channel.is_empty() {
            return self.changed.extend(ids);
        }
        let items = load(ids);
        let urgent = items.first().is_some_and(|item| crate::catalog::kinds::get(&item.kind).urgent);
        let priority = if urgent { order.priority.min(Priority::Single) } else { order.priority };
        for item in items {
            let delivery = Delivery::new(&item, &order.channel, priority, order.created_at, now);
            match order.reason {
                Some(reason) => self.ruled_out.push((delivery, reason)),
                None => self.jobs.push((delivery, item)),
            }
        }
    }

    pub fn len(&self) -> usize {
        self.jobs.len() + self.ruled_out.len() + self.changed.len()
    }
}
