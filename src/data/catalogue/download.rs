//! One download over HTTP.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::thread;
use std::time::Duration;

use sha2::{Digest, Sha256};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use super::OnDownload;
use crate::data::DataError;

/// Many times the catalogue's largest file.
const MAX_BYTES: u64 = 2 << 30;

/// Why a file did not reach the cache.
#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    #[error("STRSAGA_OFFLINE is set")]
    Offline,
    #[error(transparent)]
    Request(#[from] ureq::Error),
    #[error("the transfer broke off ({0})")]
    Transfer(io::Error),
    #[error("cannot write to the cache ({0})")]
    Cache(io::Error),
    #[error("its checksum is {found} and should be {expected}")]
    Checksum { found: String, expected: String },
    #[error("it has {found} rows and should have {expected}")]
    Rows { found: usize, expected: usize },
    #[error("what came is not the data set ({0})")]
    Unreadable(DataError),
}

/// Writes the body to `file`, and returns its SHA-256 in hexadecimal.
pub(super) fn download(
    url: &str,
    patience: Duration,
    file: &mut File,
    on_download: OnDownload,
) -> Result<String, Failure> {
    // ring builds in a fraction of the time of the default provider.
    #[allow(deprecated, reason = "it lacks post-quantum secrecy, which public files do not need")]
    let provider = rustls::crypto::ring::default_provider().into();
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(provider);
    let agent: Agent = Agent::config_builder()
        .tls_config(tls.root_certs(RootCerts::PlatformVerifier).build())
        // No redirect may lead from a verified server to an unverified one.
        .https_only(url.starts_with("https:"))
        .timeout_resolve(Some(patience))
        .timeout_connect(Some(patience))
        .timeout_per_read(Some(patience))
        .build()
        .into();
    let body = request(&agent, url, patience)?;
    let total = body.content_length();
    let mut body =
        BufReader::with_capacity(1 << 16, body.into_with_config().limit(MAX_BYTES).reader());
    let (mut checksum, mut bytes) = (Sha256::new(), 0);
    loop {
        on_download(bytes, total);
        let chunk = body.fill_buf().map_err(Failure::Transfer)?;
        let count = chunk.len();
        if count == 0 {
            return Ok(hex::encode(checksum.finalize()));
        }
        file.write_all(chunk).map_err(Failure::Cache)?;
        checksum.update(chunk);
        body.consume(count);
        bytes += count as u64;
    }
}

/// Asks a busy server again, after pauses that double and together stay within `patience`.
fn request(agent: &Agent, url: &str, patience: Duration) -> Result<Body, ureq::Error> {
    let mut pauses = [32, 16, 8, 4].map(|share| patience / share).into_iter();
    loop {
        match (agent.get(url).call(), pauses.next()) {
            (Err(ureq::Error::StatusCode(408 | 429 | 500 | 502..=504)), Some(pause)) => {
                thread::sleep(pause);
            }
            (response, _) => return Ok(response?.into_body()),
        }
    }
}
