//! Reads an SMTP URL. Unlike lettre's own reading, `smtp://` requires TLS unless that is plainly not wanted.

use percent_encoding::percent_decode_str;
use std::net::IpAddr;
use url::Url;

const EXPECTED: &str = "a URL like smtp://user:password@host:587 or smtps://user:password@host, with special \
                        characters in the login percent-encoded and no option but ?tls=off or ?tls=required";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Security {
    Plain,
    StartTls,
    Tls,
}

pub struct Server {
    pub host: String,
    pub port: u16,
    pub security: Security,
    /// User and password.
    pub login: Option<(String, String)>,
}

impl Server {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        // A path or a fragment is most likely the rest of a password that was not encoded.
        let url = Url::parse(text).ok().filter(|url| url.path().len() <= 1 && url.fragment().is_none());
        let url = url.ok_or(EXPECTED)?;
        let host = url.host_str().ok_or(EXPECTED)?.trim_matches(['[', ']']).to_lowercase();
        let loopback = host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
        let (security, default_port) = match (url.scheme(), url.query()) {
            ("smtps", None) => (Security::Tls, 465),
            ("smtp", Some("tls=off")) => (Security::Plain, 25),
            ("smtp", None) if loopback => (Security::Plain, 25),
            ("smtp", None | Some("tls=required")) => (Security::StartTls, 587),
            _ => return Err(EXPECTED),
        };
        let decode = |text| percent_decode_str(text).decode_utf8().map(String::from).map_err(|_| EXPECTED);
        let login = match (url.username(), url.password()) {
            ("", None) => None,
            (user, Some(password)) => Some((decode(user)?, decode(password)?)),
            (_, None) => return Err(EXPECTED),
        };
        Ok(Self { port: url.port().unwrap_or(default_port), host, security, login })
    }
}

#[cfg(test)]
mod tests {
    use super::{Security::*, *};

    #[test]
    fn tls_is_required_unless_the_host_is_loopback_or_it_is_turned_off() {
        for (url, security, port) in [
            ("smtp://mail.acme.test", StartTls, 587),
            ("smtp://10.0.0.1:25", StartTls, 25),
            ("smtp://localhost.acme.test", StartTls, 587),
            ("smtps://mail.acme.test", Tls, 465),
            ("smtp://mail.acme.test?tls=off", Plain, 25),
            ("SMTP://LocalHost:1025/", Plain, 1025),
            ("smtp://[::1]:1025", Plain, 1025),
            ("smtp://127.0.0.1?tls=required", StartTls, 587),
        ] {
            let server = Server::parse(url).unwrap();
            assert_eq!((server.security, server.port), (security, port), "{url}");
        }
    }

    #[test]
    fn a_doubtful_url_is_refused() {
        for url in
            ["host:25", "http://host", "smtp://", "smtp://h?tsl=off", "smtps://h?tls=off", "smtp://u:1/2@h"]
        {
            assert!(Server::parse(url).is_err(), "{url}");
        }
    }
}
