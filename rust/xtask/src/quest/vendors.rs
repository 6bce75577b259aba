//! Installs the Godot OpenXR Vendors plugin, without which a Quest tracks no hands.

use std::path::Path;

use anyhow::{Context, Result};

use crate::download::{self, Checksum};

const RELEASES_URL: &str = "https://github.com/GodotVR/godot_openxr_vendors/releases/download";
const ARCHIVE: &str = "5.1.0-stable/godotopenxrvendorsaddon.zip";
const SHA256: &str = "6a838dbdf4115549e4511ebee0da9a5dcc8f9f6258d4cc2f2ee57a907a3e2911";
const FOLDER: &str = "addons/godotopenxrvendors";

/// A plugin that is there already stays, whatever its version.
pub fn install(project: &Path) -> Result<()> {
    let server = download::server("GODOT_VENDORS_MIRROR", RELEASES_URL);
    install_from(&format!("{server}/{ARCHIVE}"), SHA256, project)
}

fn install_from(url: &str, sha256: &str, project: &Path) -> Result<()> {
    let folder = project.join(FOLDER);
    if folder.join("plugin.gdextension").is_file() {
        return Ok(());
    }
    let inner = format!("asset/{FOLDER}");
    download::unpack(url, Checksum::Sha256(sha256), &inner, &folder).with_context(|| {
        format!(
            "the Godot OpenXR Vendors plugin is missing; try again, or unpack it yourself as {}",
            folder.display()
        )
    })
}

#[cfg(test)]
mod tests {
    use sha2::{Digest, Sha256};

    use super::*;
    use crate::download::fixtures::{serve, zip};
    use crate::files;

    #[test]
    fn the_plugin_is_installed_once_and_only_with_the_right_checksum() -> Result<()> {
        let archive = zip(&[
            "asset/addons/godotopenxrvendors/plugin.gdextension",
            "asset/addons/godotopenxrvendors/.bin/plugin.aar",
        ]);
        let sum = format!("{:x}", Sha256::digest(&archive));
        let server = serve(vec![("plugin.zip", archive)]);
        let (url, project) = (format!("{server}/plugin.zip"), tempfile::tempdir()?);
        let project = project.path();

        let refusal = format!("{:#}", install_from(&url, SHA256, project).unwrap_err());
        assert!(refusal.contains("wrong checksum"), "{refusal}");
        assert!(files::list(project)?.is_empty());

        install_from(&url, &sum, project)?;
        assert!(project.join(FOLDER).join(".bin/plugin.aar").is_file());
        install_from(&format!("{server}/absent.zip"), &sum, project)
    }
}
