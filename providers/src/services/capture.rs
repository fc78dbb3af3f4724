//! Keeps what would be sent in the database, for an application's tests.

use crate::service::{Mode, Profile, ServiceType};

pub const TYPE: ServiceType = ServiceType::new("capture", |_| Ok(Profile::without_network(Mode::Capture)));
