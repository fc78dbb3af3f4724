//! What services report later of messages that they accepted: deliveries, bounces and complaints.

use crate::catalog::{providers, suppressions};
use crate::model::{Code, Error, Result};
use crate::pg::{self, sql};
use easy_ping_providers::{CallbackError, ReportStatus};
use std::collections::HashMap;

/// Returns how many deliveries it updated.
pub fn receive(name: &str, url: &str, headers: &HashMap<String, String>, body: &[u8]) -> Result<i64> {
    let mut refusal = CallbackError::Unsupported;
    // Tenants may give their providers the same name, and the signature tells them apart.
    for provider in providers::named(name) {
        let reports = match provider.provider.callback(url, headers, body, pg::clock::real()) {
            Ok(reports) => reports,
            Err(CallbackError::Unsupported) => continue,
            Err(error) => {
                refusal = if refusal == CallbackError::Malformed { refusal } else { error };
                continue;
            }
        };
        let mut updated = 0;
        for report in reports {
            let (status, reason) = match report.status {
                ReportStatus::Delivered => ("delivered", ""),
                ReportStatus::Complained => ("delivered", "complained"),
                ReportStatus::Bounced => ("bounced", "bounced"),
                ReportStatus::Failed => ("failed", "rejected"),
            };
            let detail = report
                .detail
                .as_deref()
                .or((report.status == ReportStatus::Complained).then_some("reported as spam"));
            let params: [&dyn pg::Param; 6] =
                [&report.provider_message_id, &name, &provider.tenant, &status, &detail, &pg::clock::now()];
            updated += pg::execute(sql!("delivery/log", "report"), &params);
            if let Some(address) = &report.suppress {
                suppressions::add(&provider.provider.channel, address, None, reason);
            }
        }
        return Ok(updated);
    }
    Err(match refusal {
        CallbackError::Unsupported => Error::new(
            Code::Unknown,
            format!("no provider named \"{name}\" takes callbacks"),
            "Use the name given to set_provider, and give a resend provider its webhook_secret.",
        ),
        CallbackError::BadSignature => Error::new(
            Code::Unauthenticated,
            "the callback's signature is wrong or too old",
            "Check the provider's secret, and that the gateway knows its public URL.",
        ),
        CallbackError::Malformed => {
            Error::invalid("the callback's body can't be read", "Pass it exactly as it came.")
        }
    })
}
