//! Builds the extension, and puts it where `tangible.gdextension` looks for it.

use std::env;
use std::env::consts::{ARCH, OS};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde_json::Value;

use crate::process::{self, Sign};
use crate::{android, bindings, cargo, files, workspace};

pub const DEV: &str = "dev";
pub const RELEASE: &str = "release";

/// Not a Rust target: both Mac targets, joined into one file.
const UNIVERSAL_MAC: &str = "universal-apple-darwin";

/// The crates that take most of a first build, and what to call them.
const MILESTONES: [(&str, &str); 3] = [
    ("godot-core", "Godot's bindings"),
    ("rapier3d", "the physics engine"),
    ("tangible", "Tangible's nodes, which come last"),
];

/// Where the addon has the library for `target`, or for this machine.
pub fn path(target: Option<&str>) -> Result<PathBuf> {
    let place = place_in_addon(target.unwrap_or(&format!("{ARCH}-{OS}")))?;
    Ok(workspace::path(workspace::ADDON).join(place))
}

/// Builds for `target`, or for this machine, and returns the library's path in the addon.
pub fn build(profile: &str, target: Option<&str>) -> Result<PathBuf> {
    let library = path(target)?;
    let is_first = !library.exists();
    if is_first {
        let machine = target.unwrap_or("this machine");
        eprintln!(
            "Compiling the library for {machine}. The first time, that takes several minutes."
        );
    }
    let compile = |target| compile(profile, target, is_first);
    if target == Some(UNIVERSAL_MAC) {
        let scratch = tempfile::tempdir()?;
        let joined = scratch.path().join("libtangible.dylib");
        process::run(
            Command::new("lipo")
                .arg("-create")
                .arg(compile(Some("aarch64-apple-darwin"))?)
                .arg(compile(Some("x86_64-apple-darwin"))?)
                .arg("-output")
                .arg(&joined),
        )?;
        files::copy(&joined, &library)?;
    } else {
        files::copy(&compile(target)?, &library)?;
    }
    Ok(library)
}

fn place_in_addon(target: &str) -> Result<&'static str> {
    let is = |system: &str| target.contains(system);
    Ok(match target.split('-').next() {
        _ if is("darwin") || is("macos") => "bin/macos/libtangible.dylib",
        Some("aarch64") if is("android") => "bin/android-arm64/libtangible.so",
        Some("aarch64") if is("linux") => "bin/linux-arm64/libtangible.so",
        Some("x86_64") if is("linux") && !is("android") => "bin/linux-x86_64/libtangible.so",
        Some("x86_64") if is("windows") => "bin/windows-x86_64/tangible.dll",
        _ => bail!(
            "the addon has no library for {target}; it covers Linux (x86_64, arm64), \
             Windows (x86_64), macOS and Android (arm64)"
        ),
    })
}

/// Always selects the one package: another selection could change the features of a shared
/// dependency, and compile Godot's bindings again.
fn compile(profile: &str, target: Option<&str>, is_first: bool) -> Result<PathBuf> {
    let mut command = cargo::command("build");
    command.args(["--package", "tangible", "--profile", profile]);
    command.arg("--message-format=json-render-diagnostics");
    bindings::limit(&mut command)?;
    if let Some(target) = target {
        command.args(["--target", target]);
        if target.contains("android") && env::var_os(android::LINKER).is_none() {
            command.env(android::LINKER, android::linker()?);
        }
    }
    let messages = if is_first {
        output_with_milestones(command)
    } else {
        process::output(command.stderr(Stdio::inherit()))
    };
    messages
        .with_context(|| {
            let list = bindings::LIST;
            format!("the extension did not build (if Godot lacks a class or a method, see {list})")
        })?
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok())
        .filter(|message| message["target"]["name"] == "tangible")
        .filter_map(|message| message["filenames"].as_array().cloned())
        .flatten()
        .filter_map(|file| file.as_str().map(PathBuf::from))
        .find(|file| {
            file.extension()
                .is_some_and(|e| e == "so" || e == "dll" || e == "dylib")
        })
        .context("cargo reported no library for the extension")
}

/// Returns Cargo's JSON. Its two lines for each crate would bury what a new user needs to read.
fn output_with_milestones(cargo: Command) -> Result<String> {
    let mut messages = String::new();
    let ending = process::watch(cargo, Duration::MAX, |line| {
        if line.starts_with('{') {
            messages.extend([line, "\n"]);
        } else if let Some(shown) = shown_of(line) {
            eprintln!("{shown}");
        }
        Sign::Progress
    })?;
    match ending.fault() {
        Some(fault) => bail!("cargo {fault}"),
        None => Ok(messages),
    }
}

fn shown_of(line: &str) -> Option<String> {
    let mut words = line.split_whitespace();
    match (words.next(), words.next()) {
        (Some("Compiling"), Some(name)) => MILESTONES
            .iter()
            .find(|milestone| milestone.0 == name)
            .map(|(_, part)| format!("  Now at {part}.")),
        (Some("Downloading" | "Downloaded" | "Updating" | "Finished"), _) => None,
        _ => Some(line.to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_first_build_shows_milestones_and_errors_and_no_routine() {
        let printed = [
            "  Downloaded glam v0.33.12",
            "   Compiling tangible-hand v0.1.0",
            "   Compiling rapier3d v0.36.1",
            "error: linker `cc` not found",
        ];
        let shown: Vec<_> = printed.into_iter().filter_map(shown_of).collect();
        assert_eq!(shown, ["  Now at the physics engine.", printed[3]]);
    }

    #[test]
    fn each_target_is_built_to_where_the_extension_file_looks_for_it() -> Result<()> {
        let extension = workspace::path(workspace::ADDON).join("tangible.gdextension");
        let extension = files::read_text(&extension)?;
        for (target, features) in [
            ("x86_64-unknown-linux-gnu", "linux.x86_64"),
            ("aarch64-unknown-linux-gnu", "linux.arm64"),
            ("x86_64-pc-windows-msvc", "windows.x86_64"),
            ("aarch64-apple-darwin", "macos"),
            (UNIVERSAL_MAC, "macos"),
            ("aarch64-linux-android", "android.arm64"),
        ] {
            let entry = format!("{features} = \"{}\"", place_in_addon(target)?);
            assert!(extension.lines().any(|line| line == entry), "{entry}");
        }
        assert!(place_in_addon("x86_64-linux-android").is_err());
        Ok(())
    }
}
