//! easy_ping: notifications that commit with the data that they are about.

mod api;
mod catalog;
mod delivery;
mod inbox;
mod model;
mod pg;
mod render;
mod rules;
mod sources;
mod worker;

pgrx::pg_module_magic!(name, version);
pg::process::on_load!(start);

fn start() {
    pg::settings::define();
    pg::planner::install_hook();
    if pg::shared::request() {
        worker::register();
    }
}
