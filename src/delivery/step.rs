//! One bounded pass over the places where work can be: the outbox, timers and providers' lines.

use super::advance::Advance;
use super::case::Job;
use super::entry::Delivery;
use super::expand::{self, Expanded, Order};
use super::item::{self, Item};
use super::{company, line, reach};
use crate::catalog::{forgotten, providers};
use crate::model::Time;
use crate::model::states::{Priority, Reason};
use crate::pg::{self, sql};
use chrono::TimeDelta;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use uuid::Uuid;

/// Deliveries from one source in one step. A step is what a single publish may have to wait for.
pub const SLICE: usize = 1000;
/// A brisk provider is left to drain until it has room for this many.
const WORTH_A_SLICE: usize = 100;
/// A fan-out that has had no turn for this long joins the line, where tenants alternate.
const STARVING: TimeDelta = TimeDelta::milliseconds(500);

/// Says which of these reminders' rows have left their source.
pub type ClosedReminders = fn(&[Uuid]) -> HashSet<Uuid>;

pub struct Cursors {
    pub closed: ClosedReminders,
    /// `None` when there is nothing new.
    pub singles: Option<Uuid>,
    pub fan_outs: Option<(Uuid, String)>,
    pub fed_at: HashMap<Uuid, Time>,
    pub timers: (Time, Uuid),
    pub next_due: Time,
}

impl Cursors {
    pub fn expect(&mut self, due_at: Time) {
        self.next_due = self.next_due.min(due_at);
        self.timers = self.timers.min((due_at, Uuid::nil()));
    }
}

pub struct Step<'a> {
    pub advance: Advance<'a>,
    pub cursors: &'a mut Cursors,
    pub handled: usize,
}

impl Step<'_> {
    /// Returns how many calls it took, and the time up to which the outbox has been read.
    pub fn singles(&mut self) -> (usize, Time) {
        let orders = self.take_singles();
        let behind = orders.last().filter(|_| self.cursors.singles.is_some());
        let horizon = behind.map_or(self.advance.now, |last| last.created_at.min(self.advance.now));
        let jobs = self.absorb(expand::expand_singles(&orders, self.advance.now));
        self.decide(jobs);
        (orders.len(), horizon)
    }

    pub fn take_singles(&mut self) -> Vec<Order> {
        let Some(from) = self.cursors.singles.take() else { return Vec::new() };
        let orders = expand::take_singles(from, SLICE / 4);
        let last = orders.last().filter(|_| orders.len() == SLICE / 4);
        self.cursors.singles =
            last.map(|last| if last.priority == Priority::Urgent { from } else { last.id });
        self.handled += orders.len();
        orders
    }

    /// Stopping at `horizon` keeps a digest from leaving before its last items have been expanded.
    pub fn timers(&mut self, horizon: Time) {
        let due = self.due(horizon, SLICE / 2);
        self.waiting(&due)
    }

    pub fn due(&mut self, horizon: Time, most: usize) -> Vec<Uuid> {
        let Cursors { timers, next_due, .. } = self.cursors;
        if *next_due > horizon {
            return Vec::new();
        }
        let (after, after_id) = *timers;
        let due = pg::query(
            sql!("delivery/waiting", "due"),
            &[&after, &after_id, &horizon, &(most as i64)],
            |row| {
                *timers = (row.get("due_at"), row.get("id"));
                row.get::<bool>("free").then_some(timers.1)
            },
        );
        if due.len() < most {
            *next_due = pg::query_one(sql!("delivery/waiting", "next_due"), &[&timers.0, &timers.1])
                .unwrap_or(Time::MAX_UTC);
        }
        self.handled += due.len();
        due.into_iter().flatten().collect()
    }

    pub fn lines(&mut self, priorities: &[Priority]) {
        for (lane, priority) in self.lines_of(priorities) {
            let next = self.next_in_line(lane, priority, SLICE);
            self.handled += next.len();
            self.waiting(&next);
        }
    }

    pub fn lines_of(&self, priorities: &[Priority]) -> Vec<(Uuid, Priority)> {
        let lines = self.advance.lanes.lines.keys().filter(|(_, priority)| priorities.contains(priority));
        let mut lines: Vec<_> = lines.copied().collect();
        // Shuffled, so that no line is always the one that finds the step full.
        lines.sort_by_cached_key(|(_, priority)| (*priority, rand::random::<u32>()));
        lines
    }

    pub fn next_in_line(&mut self, lane: Uuid, priority: Priority, most: usize) -> Vec<Uuid> {
        if self.advance.is_full() {
            return Vec::new();
        }
        let Advance { lanes, outlet, now, .. } = &mut self.advance;
        let wanted = match providers::get(lane) {
            Some(provider) if lanes.is_up(&provider, *now) => {
                lanes.room(&provider, *outlet, *now).for_priority(priority)
            }
            Some(provider) if lanes.room(&provider, *outlet, *now).express > 0 => {
                let probe = line::newest(lane, priority);
                lanes.lines.retain(|key, _| probe.is_some() || *key != (lane, priority));
                return Vec::from_iter(probe);
            }
            Some(provider) if !reach::stand_ins(&provider).iter().any(|other| lanes.is_up(other, *now)) => 0,
            // Its mail moves to another provider's line, or ends for want of one.
            _ => most,
        };
        let wanted = wanted.min(most);
        let Some(line) = lanes.lines.get_mut(&(lane, priority)).filter(|_| wanted > 0) else {
            return Vec::new();
        };
        let next = line.next(lane, priority, wanted);
        if next.len() < wanted {
            lanes.lines.remove(&(lane, priority));
        }
        next
    }

    pub fn fan_outs(&mut self) {
        let enough = self.handled + SLICE;
        for order in self.next_fan_outs() {
            let size = self.slice_for(&order).min(enough.saturating_sub(self.handled));
            if size > 0 && !self.advance.is_full() {
                let jobs = self.take_slice(order, size);
                self.decide(jobs);
            }
        }
    }

    pub fn next_fan_outs(&mut self) -> Vec<Order> {
        let orders = self.cursors.fan_outs.as_ref().map(expand::fan_outs).unwrap_or_default();
        // If none of these can move, the next step looks at those after them.
        self.cursors.fan_outs = orders.last().map(|last| (last.id, last.channel.clone()));
        orders
    }

    pub fn take_slice(&mut self, order: Order, size: usize) -> Vec<Job> {
        let Some(slice) = expand::take_slice(&order, size, self.advance.now) else { return Vec::new() };
        self.cursors.fan_outs = Some((order.id, order.channel));
        self.handled += slice.len().max(1);
        self.absorb(slice)
    }

    /// What goes straight into a parcel is never written as a row, so a quick provider is worth waiting for.
    fn slice_for(&mut self, order: &Order) -> usize {
        let Advance { lanes, outlet, now, .. } = &mut self.advance;
        let serving = providers::serving(&order.channel, &order.tenant);
        let Some(provider) = lanes.choose(&serving, *outlet, *now).filter(|_| order.needs_provider()) else {
            return SLICE;
        };
        let room = *lanes.room(provider, *outlet, *now);
        let fed_at = self.cursors.fed_at.entry(provider.id).or_insert(*now);
        let size = match () {
            () if !room.brisk || *now - *fed_at > STARVING => SLICE,
            () if room.bulk >= WORTH_A_SLICE || room.running_dry => room.bulk,
            () => 0,
        };
        *fed_at = if size > 0 { *now } else { *fed_at };
        size
    }

    /// Deals with all of an expansion but its jobs.
    pub fn absorb(&mut self, expanded: Expanded) -> Vec<Job> {
        let now = self.advance.now;
        self.advance.ended.extend(expanded.ruled_out);
        if !expanded.changed.is_empty() {
            // Some of them may have been decided on earlier in this step, and are not stored yet.
            let changed: HashSet<_> = expanded.changed.iter().collect();
            let unstored = self.advance.waiting.iter_mut().filter(|row| changed.contains(&row.delivery.item));
            unstored.for_each(|row| row.due_at = row.due_at.min(now));
            if pg::execute(sql!("delivery/waiting", "make_due"), &[&expanded.changed, &now]) > 0 {
                self.cursors.expect(now);
            }
        }
        expanded.jobs
    }

    pub fn waiting(&mut self, ids: &[Uuid]) {
        if ids.is_empty() {
            return;
        }
        let now = self.advance.now;
        let company::Taken { mut deliveries, put_back_until } = company::take(ids, now);
        put_back_until.into_iter().for_each(|due_at| self.cursors.expect(due_at));
        deliveries.extend(self.advance.take_companions(&deliveries));
        let items = item::load(&pg::column(&deliveries, |delivery| delivery.item));
        let gone = Rc::new(Item { withdrawn: true, deleted: true, ..Item::default() });
        let with_item = |delivery: Delivery| match items.get(&delivery.item) {
            Some(item) if item.recipient == delivery.recipient => Some((delivery, item.clone())),
            // Someone who was erased must not come back in the log.
            _ => forgotten::among(&delivery.tenant, &[&delivery.recipient], now)
                .is_empty()
                .then(|| (delivery, gone.clone())),
        };
        self.decide(deliveries.into_iter().filter_map(with_item).collect())
    }

    fn decide(&mut self, mut jobs: Vec<Job>) {
        if jobs.is_empty() {
            return;
        }
        pg::cache::catch_up_with_writers();
        jobs.iter_mut().filter(|(_, item)| item.deleted || item.withdrawn).for_each(keep_for_room);
        let reminders = jobs.iter().filter(|(_, item)| item.is_reminder && !item.withdrawn);
        let reminders = Vec::from_iter(reminders.map(|(_, item)| item.id));
        if !reminders.is_empty() {
            let closed = (self.cursors.closed)(&reminders);
            let overtaken = jobs.extract_if(.., |(_, item)| closed.contains(&item.id));
            self.advance.ended.extend(overtaken.map(|(delivery, _)| (delivery, Reason::Withdrawn)));
        }
        self.advance.all(jobs);
    }
}

/// One item stands for a whole call in a shared room, and another of them can take its place.
fn keep_for_room((delivery, item): &mut Job) {
    if providers::is_room(&delivery.channel, &delivery.tenant)
        && let Some(next) = item::next_of_call(delivery.item)
    {
        (delivery.item, delivery.recipient) = (next.id, next.recipient.clone());
        *item = Rc::new(next);
    }
}
