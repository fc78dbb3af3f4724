//! easy_ping: notifications that commit with the data that they are about.

pgrx::pg_module_magic!(name, version);
