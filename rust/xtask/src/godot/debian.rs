//! Unpacks Debian's own Godot 4, with its export templates, graphics drivers and Monado, into a
//! private prefix. That needs no root, and leaves the host's packages alone.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{files, process};

/// Debian 12 and 13 have only Godot 3.
const SUITE: &str = "forky";
const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";
const PACKAGES: [&str; 10] = [
    "godot",
    "godot-template-debug",
    "godot-template-release",
    "libegl1",
    "libgl1",
    "libgl1-mesa-dri",
    "libopenxr1-monado",
    "mesa-vulkan-drivers",
    "monado-service",
    "patchelf",
];
const PROGRAMS: [&str; 4] = [
    "godot",
    "godot-template-debug",
    "godot-template-release",
    "monado-service",
];

pub fn is_host() -> bool {
    cfg!(target_arch = "x86_64") && os_release("ID").is_some_and(|id| id == "debian")
}

pub fn executable(cache: &Path) -> PathBuf {
    cache.join("debian/usr/bin/godot")
}

/// Installs into the cache unless that has been done, and returns Godot's executable.
pub fn install(cache: &Path) -> Result<PathBuf> {
    fs::create_dir_all(cache).with_context(|| format!("cannot create {}", cache.display()))?;
    let lock = File::create(cache.join("debian.lock"))?;
    lock.lock()?;
    if executable(cache).is_file() {
        return Ok(executable(cache));
    }

    // The prefix appears only once it is whole. What an interrupted run downloaded is used again.
    let (work, prefix) = (cache.join("debian.partial"), cache.join("debian"));
    let unpacked = work.join("root");
    eprintln!(
        "Downloading Godot from Debian's packages, into {} (1.1 GB).",
        prefix.display()
    );
    let archives = download(&work)?;
    eprintln!("Unpacking {} packages.", archives.len());
    files::remove_folder(&unpacked)?;
    for archive in archives {
        process::run(
            Command::new("dpkg-deb")
                .arg("--extract")
                .arg(archive)
                .arg(&unpacked),
        )?;
    }
    relocate(&unpacked, &prefix)?;
    files::remove_folder(&prefix)?;
    fs::rename(&unpacked, &prefix)?;
    files::remove_folder(&work)?;
    Ok(executable(cache))
}

/// Runs apt with a state of its own, in which nothing is installed. apt checks the signatures.
fn download(work: &Path) -> Result<Vec<PathBuf>> {
    let archives = work.join("cache/archives");
    fs::create_dir_all(archives.join("partial"))?;
    fs::create_dir_all(work.join("lists/partial"))?;
    files::write(&work.join("status"), "")?;
    let source = format!("deb [signed-by={KEYRING}] {} {SUITE} main\n", mirror()?);
    files::write(&work.join("sources.list"), source)?;

    // The host's hooks act on the host's own state, so the private apt drops them.
    let mut settings = "#clear APT::Update::Post-Invoke;\n#clear APT::Update::Post-Invoke-Success;\nDir::Etc::sourceparts \"-\";\n".to_owned();
    for (key, name) in [
        ("Dir::Etc::sourcelist", "sources.list"),
        ("Dir::State::lists", "lists"),
        ("Dir::State::status", "status"),
        ("Dir::State::extended_states", "extended_states"),
        ("Dir::Cache", "cache"),
    ] {
        settings += &format!("{key} \"{}\";\n", work.join(name).display());
    }
    files::write(&work.join("apt.conf"), settings)?;

    let apt = |action: &str| {
        let mut command = Command::new("apt-get");
        command
            .arg("--config-file")
            .arg(work.join("apt.conf"))
            .arg(action);
        command
    };
    process::output(&mut apt("update"))?;
    // Older versions left by an interrupted run would be unpacked over the new ones.
    process::output(&mut apt("autoclean"))?;
    let options = ["--yes", "--download-only", "--no-install-recommends"];
    process::output(apt("install").args(options).args(PACKAGES))?;

    let names = files::list(&archives)?
        .into_iter()
        .filter(|name| name.ends_with(".deb"));
    Ok(names.map(|name| archives.join(name)).collect())
}

/// The mirror that this system already uses.
fn mirror() -> Result<String> {
    let release = os_release("VERSION_CODENAME").context("Debian's release is unknown")?;
    let mut command = Command::new("apt-get");
    command.args([
        "indextargets",
        "--no-release-info",
        "--format",
        "$(REPO_URI)",
    ]);
    let mirrors =
        process::output(command.args([&format!("Release: {release}"), "Component: main"]))?;
    Ok(mirrors
        .lines()
        .next()
        .context("apt knows no Debian mirror")?
        .to_owned())
}

/// Makes the programs in `unpacked` load only the prefix's libraries, once they are in `prefix`.
///
/// An RPATH reaches drivers that are loaded later, and unlike `LD_LIBRARY_PATH` no child process
/// inherits it. A wrapper script would not do, since the editor starts its own executable again.
fn relocate(unpacked: &Path, prefix: &Path) -> Result<()> {
    const LIBRARIES: &str = "usr/lib/x86_64-linux-gnu";
    const LOADER: &str = "ld-linux-x86-64.so.2";
    let libraries = unpacked.join(LIBRARIES);
    let patchelf = |file: &Path| {
        let mut command = Command::new(libraries.join(LOADER));
        command
            .arg("--library-path")
            .arg(&libraries)
            .arg(unpacked.join("usr/bin/patchelf"));
        command.arg(file);
        command
    };

    // A library with a search path of its own would load the host's older libraries.
    for name in files::list(&libraries)? {
        let library = libraries.join(&name);
        let is_library =
            name.contains(".so") && !name.starts_with("gconv/") && !library.is_symlink();
        let has_search_path = || {
            process::output(patchelf(&library).arg("--print-rpath"))
                .is_ok_and(|path| !path.trim().is_empty())
        };
        if is_library && has_search_path() {
            process::run(patchelf(&library).arg("--remove-rpath"))?;
        }
    }

    let installed = prefix.join(LIBRARIES);
    let folders = [".", "pulseaudio", "blas", "lapack", ".."].map(|name| installed.join(name));
    let search_path = std::env::join_paths(folders)?;
    for program in PROGRAMS {
        let program = unpacked.join("usr/bin").join(program);
        process::run(
            patchelf(&program)
                .arg("--set-interpreter")
                .arg(installed.join(LOADER)),
        )?;
        process::run(
            patchelf(&program)
                .args(["--force-rpath", "--set-rpath"])
                .arg(&search_path),
        )?;
    }
    Ok(())
}

fn os_release(key: &str) -> Option<String> {
    let text = fs::read_to_string("/etc/os-release").ok()?;
    let value = text
        .lines()
        .find_map(|line| line.strip_prefix(key)?.strip_prefix('='))?;
    Some(value.trim_matches('"').to_owned())
}
