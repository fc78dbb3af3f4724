//! Reads a database URL, including the TLS options of libpq that tokio-postgres leaves to its caller.

use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{WebPkiSupportedAlgorithms, aws_lc_rs, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};
use rustls_platform_verifier::BuilderVerifierExt;
use tokio_postgres::Config;
use tokio_postgres_rustls::MakeRustlsConnect;
use url::form_urlencoded;

use crate::error::{StartError, with_causes};

pub struct Endpoint {
    pub config: Config,
    pub tls: MakeRustlsConnect,
}

impl Endpoint {
    pub fn parse(url: &str) -> Result<Self, StartError> {
        let (base, query) = url.trim().split_once('?').unwrap_or((url.trim(), ""));
        let mut verify = false;
        let mut roots = None;
        let mut options = Vec::new();
        for option in query.split('&') {
            match form_urlencoded::parse(option.as_bytes()).next() {
                Some((name, file)) if name == "sslrootcert" => roots = Some(file.into_owned()),
                Some((name, mode)) if name == "sslmode" && matches!(&*mode, "verify-ca" | "verify-full") => {
                    verify = true;
                    options.push("sslmode=require");
                }
                Some(_) => options.push(option),
                None => {}
            }
        }

        let url = if options.is_empty() { base.to_owned() } else { format!("{base}?{}", options.join("&")) };
        let mut config: Config = url.parse().map_err(|error| with_causes(&error))?;
        if config.get_application_name().is_none() {
            config.application_name(env!("CARGO_PKG_NAME"));
        }
        Ok(Self { config, tls: MakeRustlsConnect::new(tls_config(verify, roots.as_deref())?) })
    }
}

fn tls_config(verify: bool, roots: Option<&str>) -> Result<ClientConfig, StartError> {
    let builder = ClientConfig::builder_with_provider(aws_lc_rs::default_provider().into())
        .with_safe_default_protocol_versions()?;
    let builder = match roots {
        None if !verify => {
            let verifier = AnyCertificate(builder.crypto_provider().signature_verification_algorithms);
            builder.dangerous().with_custom_certificate_verifier(Arc::new(verifier))
        }
        None | Some("system") => builder.with_platform_verifier()?,
        Some(file) => builder.with_root_certificates(
            read_roots(file).map_err(|error| format!("can't read sslrootcert {file}: {error}"))?,
        ),
    };
    Ok(builder.with_no_client_auth())
}

fn read_roots(file: &str) -> Result<RootCertStore, StartError> {
    let mut roots = RootCertStore::empty();
    for certificate in CertificateDer::pem_file_iter(file)? {
        roots.add(certificate?)?;
    }
    if roots.is_empty() { Err("it holds no PEM certificate".into()) } else { Ok(roots) }
}

/// What `sslmode=prefer` and `require` mean in libpq: encrypt, without asking who the server is.
#[derive(Debug)]
struct AnyCertificate(WebPkiSupportedAlgorithms);

impl ServerCertVerifier for AnyCertificate {
    fn verify_server_cert(
        &self,
        _: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls12_signature(message, certificate, signature, &self.0)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls13_signature(message, certificate, signature, &self.0)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.supported_schemes()
    }
}
