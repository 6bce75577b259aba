//! Downloads archives, and unpacks only those that match their checksum.

use std::env;
use std::fs::{self, File};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256, Sha512};
use zip::ZipArchive;

use crate::{files, process};

/// In hexadecimal.
#[derive(Clone, Copy)]
pub enum Checksum<'a> {
    Sha256(&'a str),
    Sha512(&'a str),
}

impl Checksum<'_> {
    fn matches(self, file: &Path) -> Result<bool> {
        Ok(match self {
            Self::Sha256(sum) => digest::<Sha256>(file)?.eq_ignore_ascii_case(sum),
            Self::Sha512(sum) => digest::<Sha512>(file)?.eq_ignore_ascii_case(sum),
        })
    }
}

fn digest<D: Digest + io::Write>(file: &Path) -> Result<String> {
    let mut hasher = D::new();
    io::copy(&mut File::open(file)?, &mut hasher)?;
    let bytes = hasher.finalize();
    Ok(bytes.iter().map(|byte| format!("{byte:02x}")).collect())
}

/// The server that `variable` names, or else the usual one.
pub fn server(variable: &str, usual: &str) -> String {
    let named = env::var(variable).ok().filter(|url| !url.is_empty());
    let url = named.as_deref().unwrap_or(usual);
    url.trim_end_matches('/').to_owned()
}

pub fn text(url: &str) -> Result<String> {
    process::output(curl(url).arg("--no-progress-meter"))
        .with_context(|| format!("cannot download {url}"))
}

/// Unpacks the folder `inner` of the zip at `url` as `folder`, which appears only once it is whole.
pub fn unpack(url: &str, checksum: Checksum, inner: &str, folder: &Path) -> Result<()> {
    let parent = folder.parent().context("the folder has no parent")?;
    fs::create_dir_all(parent).with_context(|| format!("cannot create {}", parent.display()))?;
    let work = tempfile::tempdir_in(parent)?;
    let (archive, unpacked) = (work.path().join("archive"), work.path().join("unpacked"));

    eprintln!("Downloading {url}");
    let progress = if io::stderr().is_terminal() {
        "--progress-bar"
    } else {
        "--no-progress-meter"
    };
    process::run(curl(url).args([progress, "--output"]).arg(&archive))
        .with_context(|| format!("cannot download {url}"))?;
    ensure!(
        checksum.matches(&archive)?,
        "{url} has the wrong checksum, and was discarded"
    );

    ZipArchive::new(File::open(&archive)?)?.extract(&unpacked)?;
    let wanted: PathBuf = unpacked.join(inner).components().collect();
    ensure!(wanted.is_dir(), "{url} holds no folder {inner}");
    files::remove_folder(folder)?;
    Ok(fs::rename(wanted, folder)?)
}

/// curl comes with Windows and macOS, and rustup needs it on Linux. It knows the system's proxies
/// and certificates.
fn curl(url: &str) -> Command {
    let mut curl = Command::new("curl");
    curl.args(["--fail", "--location", "--retry", "2"]);
    curl.args(["--connect-timeout", "30", url]);
    curl
}

#[cfg(test)]
pub mod fixtures {
    use std::io::{BufRead, BufReader, Cursor, Write};
    use std::net::TcpListener;

    use zip::ZipWriter;
    use zip::write::SimpleFileOptions;

    /// Serves these files, by the ends of their paths, on loopback. Returns the server's URL.
    pub fn serve(files: Vec<(&'static str, Vec<u8>)>) -> String {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            for mut client in listener.incoming().flatten() {
                let lines = BufReader::new(&client).lines().map_while(Result::ok);
                let request: String = lines.take_while(|line| !line.is_empty()).collect();
                let (status, body) = files
                    .iter()
                    .find(|(name, _)| request.contains(&format!("/{name} ")))
                    .map_or((404, [].as_slice()), |(_, body)| (200, body));
                let head = format!(
                    "HTTP/1.0 {status} -\r\nContent-Length: {}\r\n\r\n",
                    body.len()
                );
                client.write_all(&[head.as_bytes(), body].concat()).unwrap();
            }
        });
        url
    }

    /// A zip of executable files, each of which holds its own name.
    pub fn zip(names: &[&str]) -> Vec<u8> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for name in names {
            let options = SimpleFileOptions::default().unix_permissions(0o755);
            zip.start_file(name, options).unwrap();
            zip.write_all(name.as_bytes()).unwrap();
        }
        zip.finish().unwrap().into_inner()
    }
}
