//! Leaves the sending to the application, which claims rendered messages.

use crate::service::{Mode, Profile, ServiceType};

pub const TYPE: ServiceType = ServiceType::new("external", |_| {
    Ok(Profile { concurrency: usize::MAX, ..Profile::without_network(Mode::External) })
});
