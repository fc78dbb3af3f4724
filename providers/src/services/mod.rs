//! One module a service. Each has a `TYPE`, and a line in the list below.

use crate::service::ServiceType;

macro_rules! services {
    ($($name:ident,)*) => {
        $(pub mod $name;)*
        pub const TYPES: &[ServiceType] = &[$($name::TYPE),*];
    };
}

services! {
    smtp,
    resend,
    web_push,
    fcm,
    apns,
    twilio,
    slack,
    webhook,
    remote,
    capture,
    external,
}
