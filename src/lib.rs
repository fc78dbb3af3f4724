//! easy_ping: notifications that commit with the data that they are about.

#![allow(dead_code, unused_imports, unused_macros)]

mod api;
mod catalog;
mod delivery;
mod inbox;
mod model;
mod pg;
mod render;
mod rules;
mod sources;

pgrx::pg_module_magic!(name, version);
pg::process::on_load!(start);

fn start() {
    pg::settings::define();
    pg::shared::request();
}
