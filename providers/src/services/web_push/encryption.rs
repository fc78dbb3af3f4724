//! Encrypts a push with `ece`, on AWS-LC: its key agreement takes a third of the time of OpenSSL's.

use aws_lc_rs::aead::{AES_128_GCM, Aad, LessSafeKey, Nonce, UnboundKey};
use aws_lc_rs::agreement::{self, ECDH_P256, PrivateKey, UnparsedPublicKey};
use ece::{Cryptographer, EcKeyComponents, Error, LocalKeyPair, RemotePublicKey, Result};
use hkdf::Hkdf;
use sha2::Sha256;
use std::{any::Any, sync::Once};

pub fn encrypt(p256dh: &[u8], auth: &[u8], payload: &[u8]) -> Result<Vec<u8>> {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| ece::crypto::set_cryptographer(&AwsLc).unwrap_or_default());
    ece::encrypt(p256dh, auth, payload)
}

struct AwsLc;
struct OurKey(PrivateKey);
struct TheirKey(Vec<u8>);

fn failed<E>(_: E) -> Error {
    Error::CryptoError
}

impl LocalKeyPair for OurKey {
    fn pub_as_raw(&self) -> Result<Vec<u8>> {
        Ok(self.0.compute_public_key().map_err(failed)?.as_ref().to_vec())
    }

    /// The key serves one message and is never exported.
    fn raw_components(&self) -> Result<EcKeyComponents> {
        Err(Error::CryptoError)
    }

    fn as_any(&self) -> &dyn Any {
        self
    }
}

impl RemotePublicKey for TheirKey {
    fn as_raw(&self) -> Result<Vec<u8>> {
        Ok(self.0.clone())
    }

    fn as_any(&self) -> &dyn Any {
        self
    }
}

impl Cryptographer for AwsLc {
    fn generate_ephemeral_keypair(&self) -> Result<Box<dyn LocalKeyPair>> {
        Ok(Box::new(OurKey(PrivateKey::generate(&ECDH_P256).map_err(failed)?)))
    }

    fn import_key_pair(&self, components: &EcKeyComponents) -> Result<Box<dyn LocalKeyPair>> {
        let key = PrivateKey::from_private_key(&ECDH_P256, components.private_key()).map_err(failed)?;
        Ok(Box::new(OurKey(key)))
    }

    fn import_public_key(&self, raw: &[u8]) -> Result<Box<dyn RemotePublicKey>> {
        Ok(Box::new(TheirKey(raw.to_vec())))
    }

    fn compute_ecdh_secret(&self, remote: &dyn RemotePublicKey, local: &dyn LocalKeyPair) -> Result<Vec<u8>> {
        let OurKey(ours) = local.as_any().downcast_ref().ok_or(Error::CryptoError)?;
        let theirs = UnparsedPublicKey::new(&ECDH_P256, remote.as_raw()?);
        agreement::agree(ours, theirs, Error::CryptoError, |secret| Ok(secret.to_vec()))
    }

    fn hkdf_sha256(&self, salt: &[u8], secret: &[u8], info: &[u8], len: usize) -> Result<Vec<u8>> {
        let mut output = vec![0; len];
        Hkdf::<Sha256>::new(Some(salt), secret).expand(info, &mut output).map_err(failed)?;
        Ok(output)
    }

    fn aes_gcm_128_encrypt(&self, key: &[u8], iv: &[u8], data: &[u8]) -> Result<Vec<u8>> {
        let (key, nonce) = cipher(key, iv)?;
        let mut sealed = data.to_vec();
        key.seal_in_place_append_tag(nonce, Aad::empty(), &mut sealed).map_err(failed)?;
        Ok(sealed)
    }

    fn aes_gcm_128_decrypt(&self, key: &[u8], iv: &[u8], sealed: &[u8]) -> Result<Vec<u8>> {
        let (key, nonce) = cipher(key, iv)?;
        Ok(key.open_in_place(nonce, Aad::empty(), &mut sealed.to_vec()).map_err(failed)?.to_vec())
    }

    fn random_bytes(&self, dest: &mut [u8]) -> Result<()> {
        aws_lc_rs::rand::fill(dest).map_err(failed)
    }
}

fn cipher(key: &[u8], iv: &[u8]) -> Result<(LessSafeKey, Nonce)> {
    let key = LessSafeKey::new(UnboundKey::new(&AES_128_GCM, key).map_err(failed)?);
    Ok((key, Nonce::try_assume_unique_for_key(iv).map_err(failed)?))
}
