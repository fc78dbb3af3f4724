//! Flags, and the environment variables that stand for them.

use std::net::SocketAddr;
use std::num::NonZeroUsize;
use std::time::Duration;

use clap::{Args, Parser};
use url::Url;

/// Serves easy_ping inboxes to browsers over HTTP and server-sent events.
#[derive(Parser)]
#[command(version)]
pub struct Config {
    /// The database, as a role given notify.grant_access(role, 'gateway')
    #[arg(long, env = "EASY_PING_DATABASE_URL", value_name = "URL", hide_env_values = true)]
    pub database_url: String,

    /// The address to serve HTTP on; port 0 picks a free one
    #[arg(long, env = "EASY_PING_LISTEN", value_name = "ADDR", default_value = "127.0.0.1:8080")]
    #[arg(value_parser = address)]
    pub listen: SocketAddr,

    /// Another site whose pages may call the gateway, such as https://app.example.com; may be repeated
    #[arg(long, env = "EASY_PING_ALLOW_ORIGIN", value_name = "ORIGIN", value_delimiter = ',')]
    #[arg(value_parser = origin)]
    pub allow_origin: Vec<String>,

    /// Where the outside world reaches the gateway, if a proxy changes the host or the path
    #[arg(long, env = "EASY_PING_PUBLIC_URL", value_name = "URL", value_parser = web_url)]
    pub public_url: Option<Url>,

    /// A way past a transaction pooler for the one connection that listens for wake-ups
    #[arg(long, env = "EASY_PING_DIRECT_DATABASE_URL", value_name = "URL", hide_env_values = true)]
    pub direct_database_url: Option<String>,

    /// Database connections, besides the one that listens
    #[arg(long, env = "EASY_PING_POOL_SIZE", value_name = "N", default_value = "8")]
    pub pool_size: NonZeroUsize,

    /// How often streams look for changes while wake-ups can't be heard; otherwise 20 times less often
    #[arg(long, env = "EASY_PING_POLL_INTERVAL", value_name = "SECONDS", default_value = "3")]
    #[arg(value_parser = seconds)]
    pub poll_interval: Duration,

    /// Requests a minute for each recipient; 0 for no limit
    #[arg(long, env = "EASY_PING_RATE_LIMIT", value_name = "N", default_value = "600")]
    pub rate_limit: u32,

    /// Open streams in all
    #[arg(long, env = "EASY_PING_MAX_STREAMS", value_name = "N", default_value = "50000")]
    pub max_streams: NonZeroUsize,

    /// Open streams for each recipient
    #[arg(long, env = "EASY_PING_MAX_RECIPIENT_STREAMS", value_name = "N", default_value = "100")]
    pub max_recipient_streams: NonZeroUsize,

    /// How long a client may read nothing of a reply before it is dropped
    #[arg(long, env = "EASY_PING_WRITE_TIMEOUT", value_name = "SECONDS", default_value = "15")]
    #[arg(value_parser = seconds)]
    pub write_timeout: Duration,

    #[command(flatten)]
    pub jwt: JwtConfig,
}

#[derive(Args)]
#[command(next_help_heading = "The application's own JWTs (without these, only notify.token is accepted)")]
pub struct JwtConfig {
    /// The shared secret of HS256, HS384 and HS512 tokens; at least 32 bytes
    #[arg(long, env = "EASY_PING_JWT_SECRET", value_name = "SECRET", hide_env_values = true)]
    #[arg(group = "jwt_keys", requires_all = ["jwt_audience", "jwt_issuer"])]
    pub jwt_secret: Option<String>,

    /// Where the issuer publishes its public keys
    #[arg(long, env = "EASY_PING_JWKS_URL", value_name = "URL", value_parser = web_url)]
    #[arg(group = "jwt_keys", requires_all = ["jwt_audience", "jwt_issuer"])]
    pub jwks_url: Option<Url>,

    /// The aud claim that a token must have
    #[arg(long, env = "EASY_PING_JWT_AUDIENCE", value_name = "AUD", requires = "jwt_keys")]
    pub jwt_audience: Option<String>,

    /// The iss claim that a token must have
    #[arg(long, env = "EASY_PING_JWT_ISSUER", value_name = "ISS", requires = "jwt_keys")]
    pub jwt_issuer: Option<String>,
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let found = std::net::ToSocketAddrs::to_socket_addrs(text.trim()).ok().and_then(|mut all| all.next());
    found.ok_or("expected a host and a port, such as 0.0.0.0:8080")
}

fn web_url(text: &str) -> Result<Url, &'static str> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or("expected a URL that starts with https:// or http://")
}

/// Spells an origin as browsers do, so that headers can be compared byte for byte.
fn origin(text: &str) -> Result<String, &'static str> {
    if text.contains('*') {
        return Err("name each origin: a wildcard would let other sites use a visitor's cookie");
    }
    match web_url(text)? {
        url if url.path() == "/" => Ok(url.origin().ascii_serialization()),
        _ => Err("an origin has no path"),
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim().parse().ok().filter(|seconds| (0.05..=3600.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a number of seconds from 0.05 to 3600")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_origin_is_spelt_as_browsers_spell_it_and_is_never_a_pattern() {
        assert_eq!(origin(" HTTPS://App.Acme.test:443/ ").unwrap(), "https://app.acme.test");
        assert_eq!(origin("http://bücher.test:8080").unwrap(), "http://xn--bcher-kva.test:8080");
        for refused in ["*", "https://*.acme.test", "acme.test", "https://acme.test/app", "null", "file:///"]
        {
            assert!(origin(refused).is_err(), "{refused}");
        }
    }
}
