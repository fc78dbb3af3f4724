//! Keeps a push endpoint from pointing the database server at its own network.

use ipnet::IpNet;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use std::net::{IpAddr, Ipv4Addr};
use std::sync::LazyLock;
use url::{Host, Url};

/// IANA's special-purpose ranges, multicast, and all of IPv6 outside 2000::/3.
const RESERVED: &str = "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 \
    192.0.0.0/24 192.0.2.0/24 192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 \
    224.0.0.0/3 ::/3 4000::/2 8000::/1 2001::/23 2001:db8::/32 2002::/16 3fff::/20";
const PRIVATE_SUFFIXES: &[&str] = &[".localhost", ".local", ".localdomain", ".internal", ".home.arpa"];
const NAT64_PREFIX: [u16; 6] = [0x64, 0xff9b, 0, 0, 0, 0];

static RESERVED_NETS: LazyLock<Vec<IpNet>> =
    LazyLock::new(|| RESERVED.split(' ').map(|net| net.parse().expect("the range is valid")).collect());

fn is_public(ip: IpAddr) -> bool {
    match ip {
        // On a network with only IPv6, every IPv4 host appears under this prefix.
        IpAddr::V6(ip) if ip.segments().starts_with(&NAT64_PREFIX) => {
            is_public(Ipv4Addr::from_bits(ip.to_bits() as u32).into())
        }
        _ => !RESERVED_NETS.iter().any(|net| net.contains(&ip)),
    }
}

/// As far as the URL alone can tell. A name is settled by [`Resolver`], which a literal address never reaches.
pub fn may_be_public(url: &Url) -> bool {
    url.scheme() == "https"
        && url.host().is_some_and(|host| match host {
            Host::Ipv4(ip) => is_public(ip.into()),
            Host::Ipv6(ip) => is_public(ip.into()),
            Host::Domain(name) => {
                let name = name.trim_end_matches('.');
                name.contains('.') && !PRIVATE_SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
            }
        })
}

/// Gives only public addresses, so the ones checked are the ones connected to.
pub struct Resolver;

impl Resolve for Resolver {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move {
            let found = tokio::net::lookup_host((name.as_str(), 0)).await?;
            let public: Vec<_> = found.filter(|address| is_public(address.ip())).collect();
            if public.is_empty() {
                return Err("the push endpoint's host has no public address".into());
            }
            Ok(Box::new(public.into_iter()) as Addrs)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_public_hosts_pass_however_they_are_spelt() {
        let passes = |host: &str| may_be_public(&Url::parse(&format!("https://{host}/push")).unwrap());
        let private = "localhost LOCALHOST. app.localhost db db.internal printer.local. 127.0.0.1 127.1 0x7f000001 \
            2130706433 0.0.0.0 10.1.2.3 100.64.0.1 169.254.0.1 172.31.255.255 192.168.1.1 224.0.0.1 \
            255.255.255.255 [::] [::1] [::ffff:10.0.0.1] [64:ff9b::10.0.0.1] [2002:a00:1::] [fd00::1] [fe80::1]";
        for host in private.split(' ') {
            assert!(!passes(host), "{host}");
        }
        for host in ["fcm.googleapis.com", "172.32.0.1", "[2a00::1]", "[64:ff9b::172.32.0.1]"] {
            assert!(passes(host), "{host}");
        }
    }

    #[tokio::test]
    async fn a_name_with_only_private_addresses_does_not_resolve() {
        let error = Resolver.resolve("localhost".parse().unwrap()).await.err().unwrap();
        assert!(error.to_string().contains("no public address"));
    }
}
