//! Downloads Godot's official release, and checks it against the release's checksums.

use std::env::consts::{ARCH, OS};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::download::{self, Checksum};

const RELEASE: &str = "4.6.3-stable";
const RELEASES_URL: &str = "https://github.com/godotengine/godot-builds/releases/download";

pub fn executable(cache: &Path) -> PathBuf {
    cache.join(RELEASE).join(names(OS, ARCH).1)
}

pub fn install(cache: &Path) -> Result<PathBuf> {
    let archive = names(OS, ARCH).0;
    unpack(&release_url(RELEASE), &archive, "", &cache.join(RELEASE))?;
    Ok(executable(cache))
}

/// Installs the export templates of a release, such as `4.6.3-stable`, as `folder`.
pub fn install_templates(release: &str, folder: &Path) -> Result<()> {
    let archive = format!("Godot_v{release}_export_templates.tpz");
    unpack(&release_url(release), &archive, "templates", folder)
}

fn release_url(release: &str) -> String {
    let server = download::server("GODOT_MIRROR", RELEASES_URL);
    format!("{server}/{release}")
}

/// The archive for a machine, and the executable in it.
fn names(os: &str, arch: &str) -> (String, String) {
    let stem = format!("Godot_v{RELEASE}");
    let arch = if arch == "aarch64" { "arm64" } else { arch };
    match os {
        "windows" => (
            format!("{stem}_win64.exe.zip"),
            format!("{stem}_win64_console.exe"),
        ),
        "macos" => (
            format!("{stem}_macos.universal.zip"),
            "Godot.app/Contents/MacOS/Godot".into(),
        ),
        _ => (
            format!("{stem}_{os}.{arch}.zip"),
            format!("{stem}_{os}.{arch}"),
        ),
    }
}

/// Unpacks the folder `inner` of an archive of the release at `url` as `folder`.
fn unpack(url: &str, name: &str, inner: &str, folder: &Path) -> Result<()> {
    let sums = download::text(&format!("{url}/SHA512-SUMS.txt"))?;
    let sum = sums
        .lines()
        .filter_map(|line| line.split_once(' '))
        .find_map(|(sum, file)| (file.trim().trim_start_matches('*') == name).then_some(sum))
        .with_context(|| format!("the release lists no checksum for {name}"))?;
    let url = format!("{url}/{name}");
    download::unpack(&url, Checksum::Sha512(sum), inner, folder)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use sha2::{Digest, Sha512};

    use super::*;
    use crate::download::fixtures;
    use crate::files;

    /// Serves a release with these checksums and this archive, and returns its URL.
    fn serve(sums: String, archive: Option<Vec<u8>>) -> String {
        let mut files = vec![("SHA512-SUMS.txt", sums.into_bytes())];
        files.extend(archive.map(|archive| ("godot.zip", archive)));
        fixtures::serve(files)
    }

    /// An archive that holds one program, and a list of checksums that includes it.
    fn release() -> (String, Vec<u8>) {
        let archive = fixtures::zip(&["godot"]);
        let sum = Sha512::digest(&archive);
        (format!("00  mono_godot.zip\n{sum:x}  godot.zip\n"), archive)
    }

    #[test]
    fn a_sound_download_is_unpacked_ready_to_run() -> Result<()> {
        let (cache, (sums, archive)) = (tempfile::tempdir()?, release());
        unpack(
            &serve(sums, Some(archive)),
            "godot.zip",
            "",
            &cache.path().join("release"),
        )?;
        assert_eq!(files::list(cache.path())?, ["release/godot"]);
        #[cfg(unix)]
        {
            use std::os::unix::fs::PermissionsExt;
            let mode = fs::metadata(cache.path().join("release/godot"))?
                .permissions()
                .mode();
            assert_ne!(mode & 0o100, 0);
        }
        Ok(())
    }

    #[test]
    fn a_faulty_download_names_its_cause_and_leaves_nothing() -> Result<()> {
        let (sums, archive) = release();
        let mut altered = archive.clone();
        altered[40] ^= 1;
        for (url, cause) in [
            (serve(sums.clone(), Some(altered)), "wrong checksum"),
            (serve(sums, None), "cannot download"),
            (
                serve("00  other.zip\n".into(), Some(archive)),
                "no checksum",
            ),
        ] {
            let cache = tempfile::tempdir()?;
            let error = unpack(&url, "godot.zip", "", &cache.path().join("release")).unwrap_err();
            assert!(error.to_string().contains(cause), "{error}");
            assert_eq!(fs::read_dir(cache.path())?.count(), 0);
        }
        Ok(())
    }
}
