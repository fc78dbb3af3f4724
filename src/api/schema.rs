//! What CREATE EXTENSION runs, and the private functions that it declares.

use crate::delivery::health::PRELOAD_HINT;
use crate::model::{Code, Error, Time};
use crate::pg::{self, Sql};
use pgrx::prelude::*;

extension_sql_file!("../../sql/schema/installation.sql", bootstrap);
extension_sql_file!("../../sql/schema/inbox.sql", name = "inbox");
extension_sql_file!("../../sql/schema/conditions.sql", name = "conditions", requires = ["inbox"]);
extension_sql_file!("../../sql/schema/watermarks.sql", name = "watermarks", requires = ["conditions"]);
extension_sql_file!("../../sql/schema/delivery.sql", name = "delivery", requires = ["watermarks"]);
extension_sql_file!("../../sql/schema/catalog.sql", name = "catalog");
extension_sql_file!("../../sql/schema/catalog_people.sql", name = "catalog_people");
extension_sql_file!("../../sql/schema/views.sql", name = "views", requires = ["watermarks"]);
extension_sql_file!(
    "../../sql/schema/retention.sql",
    name = "retention",
    requires = ["delivery", "catalog_people"]
);
extension_sql_file!("../../sql/schema/access.sql", name = "access");
extension_sql_file!("../../sql/schema/sources.sql", name = "sources");
extension_sql_file!("../../sql/schema/finish.sql", finalize);

#[pg_extern(sql = false)]
fn clock_now() -> Sql<Time> {
    Sql(pg::clock::now())
}

/// Fires for each statement, whose result Postgres ignores.
#[pg_extern(sql = false)]
fn config_changed() {
    pg::cache::invalidate();
    pg::wake::worker();
}

#[pg_extern(sql = false)]
fn installed() -> bool {
    if !pg::shared::preloaded() {
        let message = "easy_ping is not preloaded: the inbox works, but nothing is sent";
        pg::warn(Error::new(Code::WrongState, message, PRELOAD_HINT));
    }
    pg::wake::worker();
    true
}
