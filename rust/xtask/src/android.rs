//! Finds the Android SDK, the NDK and Java, and installs the parts of the SDK that are missing.

use std::env::consts::{EXE_SUFFIX, OS};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail};

use crate::{process, workspace};

/// Cargo's setting for the linker. Whoever sets it brings a toolchain of their own.
pub const LINKER: &str = "CARGO_TARGET_AARCH64_LINUX_ANDROID_LINKER";
pub const TARGET: &str = "aarch64-linux-android";

/// The versions that Godot 4.6's Gradle project names, as sdkmanager's packages.
const BUILD_TOOLS: &str = "build-tools;36.1.0";
const NDK: &str = "ndk;29.0.14206865";

/// From the oldest that Godot accepts to the newest that its Gradle 8.11 runs on.
const JAVA_VERSIONS: std::ops::RangeInclusive<u32> = 17..=23;

const BATCH_SUFFIX: &str = if cfg!(windows) { ".bat" } else { "" };

pub struct Sdk(pub PathBuf);

impl Sdk {
    pub fn find() -> Result<Self> {
        for variable in ["ANDROID_HOME", "ANDROID_SDK_ROOT"] {
            match workspace::env_path(variable) {
                Some(folder) if folder.is_dir() => return Ok(Self(folder)),
                Some(folder) => bail!(
                    "{variable} is {}, which is no folder. Set it to the Android SDK",
                    folder.display()
                ),
                None => {}
            }
        }
        let android_studios = match OS {
            "windows" => workspace::env_path("LOCALAPPDATA").map(|data| data.join("Android/Sdk")),
            "macos" => env::home_dir().map(|home| home.join("Library/Android/sdk")),
            _ => env::home_dir().map(|home| home.join("Android/Sdk")),
        };
        let around_adb = || home_of("adb").filter(|sdk| sdk.join("platform-tools").is_dir());
        let folder = android_studios.filter(|folder| folder.is_dir());
        folder.or_else(around_adb).map(Self).context(
            "There is no Android SDK. Install Android Studio (https://developer.android.com/studio) \
             and start it once, or set ANDROID_HOME to an SDK",
        )
    }

    pub fn adb(&self) -> PathBuf {
        self.0.join(format!("platform-tools/adb{EXE_SUFFIX}"))
    }

    /// Installs what an export needs, and with `needs_ndk` what a build needs too.
    pub fn complete(&self, java: Option<&Path>, needs_ndk: bool) -> Result<()> {
        let missing = self.missing_packages(needs_ndk);
        let manager = newest_first(&self.0.join("cmdline-tools"))
            .map(|tools| tools.join(format!("bin/sdkmanager{BATCH_SUFFIX}")))
            .find(|manager| manager.is_file());
        if let Some((manager, java)) = manager.zip(java).filter(|_| !missing.is_empty()) {
            eprintln!("Installing {} into the Android SDK.", missing.join(", "));
            // On this terminal, since only the user can accept the SDK's licences.
            let mut command = Command::new(manager);
            command.arg(format!("--sdk_root={}", self.0.display()));
            if let Err(error) = process::run(command.args(&missing).env("JAVA_HOME", java)) {
                eprintln!("note: {error:#}.");
            }
        }
        match self.missing_packages(needs_ndk).as_slice() {
            [] => Ok(()),
            missing => bail!(
                "The Android SDK in {} lacks some packages. Add them in Android Studio's SDK \
                 Manager, under SDK Tools, or run `sdkmanager \"{}\"` and accept the licences",
                self.0.display(),
                missing.join("\" \"")
            ),
        }
    }

    fn missing_packages(&self, needs_ndk: bool) -> Vec<&'static str> {
        let has_signer = newest_first(&self.0.join("build-tools"))
            .any(|tools| tools.join(format!("apksigner{BATCH_SUFFIX}")).is_file());
        [
            ("platform-tools", self.adb().is_file()),
            (BUILD_TOOLS, has_signer),
            (NDK, !needs_ndk || linker_with(Some(self)).is_some()),
        ]
        .into_iter()
        .filter_map(|(package, is_there)| (!is_there).then_some(package))
        .collect()
    }
}

pub fn linker() -> Result<PathBuf> {
    linker_with(Sdk::find().ok().as_ref()).with_context(|| {
        format!(
            "an Android build needs the NDK; run `sdkmanager \"{NDK}\"`, or set ANDROID_NDK_HOME \
             to an NDK's folder"
        )
    })
}

/// The NDK's linker for API level 24, the oldest that Godot supports.
fn linker_with(sdk: Option<&Sdk>) -> Option<PathBuf> {
    let (host, suffix) = match OS {
        "windows" => ("windows", ".cmd"),
        "macos" => ("darwin", ""),
        _ => ("linux", ""),
    };
    let inside = format!("toolchains/llvm/prebuilt/{host}-x86_64/bin/{TARGET}24-clang{suffix}");
    ["ANDROID_NDK_HOME", "ANDROID_NDK_ROOT"]
        .into_iter()
        .filter_map(workspace::env_path)
        .chain(sdk.iter().flat_map(|sdk| newest_first(&sdk.0.join("ndk"))))
        .map(|ndk| ndk.join(&inside))
        .find(|linker| linker.is_file())
}

/// The folder of a Java development kit that Gradle can use.
pub fn find_java() -> Result<PathBuf> {
    let programs = workspace::env_path("ProgramFiles").unwrap_or_default();
    let (android_studios, collections) = match OS {
        "windows" => (
            programs.join("Android/Android Studio/jbr"),
            ["Eclipse Adoptium", "Java", "Microsoft"]
                .map(|maker| programs.join(maker))
                .to_vec(),
        ),
        "macos" => (
            "/Applications/Android Studio.app/Contents/jbr".into(),
            vec!["/Library/Java/JavaVirtualMachines".into()],
        ),
        _ => (
            "/opt/android-studio/jbr".into(),
            vec!["/usr/lib/jvm".into()],
        ),
    };
    let installed = [android_studios]
        .into_iter()
        .chain(collections.iter().flat_map(|all| newest_first(all)))
        .flat_map(|kit| [kit.join("Contents/Home"), kit]);
    let named = [workspace::env_path("JAVA_HOME"), home_of("javac")];
    choose_java(named.into_iter().flatten().chain(installed))
}

fn choose_java(kits: impl Iterator<Item = PathBuf>) -> Result<PathBuf> {
    let mut unfit = None;
    for kit in kits.filter(|kit| kit.join(format!("bin/javac{EXE_SUFFIX}")).is_file()) {
        let release = fs::read_to_string(kit.join("release")).unwrap_or_default();
        let version = release
            .lines()
            .find_map(|line| line.strip_prefix("JAVA_VERSION="))
            .and_then(|version| numbers(version).first().copied());
        match version {
            Some(version) if JAVA_VERSIONS.contains(&version) => return Ok(kit),
            Some(version) => unfit = unfit.or(Some((kit, version))),
            None => {}
        }
    }
    let found = unfit.map_or(
        "There is no Java development kit".into(),
        |(kit, version)| format!("The Java in {} is version {version}", kit.display()),
    );
    bail!(
        "{found}, and Gradle needs {} to {}. Install OpenJDK 17 (https://adoptium.net), and set \
         JAVA_HOME to its folder",
        JAVA_VERSIONS.start(),
        JAVA_VERSIONS.end()
    )
}

/// The folder above that of a program on `PATH`.
fn home_of(program: &str) -> Option<PathBuf> {
    let mut path = process::find_on_path(program)?;
    // On Windows this would give a `\\?\` path, which Godot and batch files do not understand.
    if cfg!(unix) {
        path = path.canonicalize().ok()?;
    }
    Some(path.parent()?.parent()?.to_owned())
}

/// The entries of `folder`, by the version numbers in their names.
fn newest_first(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let mut entries: Vec<_> = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .collect();
    entries.sort_by_key(|entry| numbers(&entry.file_name().to_string_lossy()));
    entries.into_iter().rev().map(|entry| entry.path())
}

fn numbers(text: &str) -> Vec<u32> {
    text.split(|letter: char| !letter.is_ascii_digit())
        .filter_map(|part| part.parse().ok())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files;

    #[test]
    fn a_java_that_gradle_cannot_use_is_passed_over_or_named() -> Result<()> {
        let all = tempfile::tempdir()?;
        for (name, version) in [("jdk-8", "1.8.0"), ("jdk-17", "17.0.2"), ("jdk-25", "25")] {
            let kit = all.path().join(name);
            files::write(&kit.join(format!("bin/javac{EXE_SUFFIX}")), "")?;
            files::write(&kit.join("release"), format!("JAVA_VERSION=\"{version}\""))?;
        }
        let kits = || newest_first(all.path());
        assert_eq!(choose_java(kits())?, all.path().join("jdk-17"));

        let refusal = choose_java(kits().take(1)).unwrap_err().to_string();
        assert!(refusal.contains("is version 25"), "{refusal}");
        Ok(())
    }

    #[test]
    fn an_sdk_that_cannot_be_completed_names_the_packages_to_add() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let sdk = Sdk(folder.path().to_owned());
        files::write(&sdk.adb(), "")?;
        let step = sdk.complete(None, false).unwrap_err().to_string();
        assert!(
            step.contains("`sdkmanager \"build-tools;36.1.0\"`"),
            "{step}"
        );

        let signer = format!("build-tools/35.0.0/apksigner{BATCH_SUFFIX}");
        files::write(&sdk.0.join(signer), "")?;
        sdk.complete(None, false)
    }
}
