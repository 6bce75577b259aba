//! `cargo xtask demo --quest`: from a fresh clone to the demo running on a headset.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context, Result, bail, ensure};

use crate::android::{self, Sdk};
use crate::export::{self, Preset};
use crate::godot::{self, Godot};
use crate::{files, flags, library, process, project, workspace};
use device::Headset;

mod device;
mod vendors;

/// What the self-test scene saves in `user://`.
const REPORT: &str = "tangible_self_test.zip";
const REPORT_PATIENCE: Duration = Duration::from_secs(10 * 60);

/// What an export for Android needs from this machine.
pub struct Tools {
    sdk: Sdk,
    java: PathBuf,
}

impl Tools {
    /// Finds or installs everything, and names all that is still missing at once, before any long
    /// build. With `builds`, that includes what compiles the library.
    pub fn gather(builds: bool) -> Result<Self> {
        let needs_toolchain = builds && env::var_os(android::LINKER).is_none();
        let java = android::find_java();
        let sdk = Sdk::find().and_then(|sdk| {
            sdk.complete(java.as_deref().ok(), needs_toolchain)?;
            Ok(sdk)
        });
        let target = needs_toolchain.then(add_rust_target).transpose();
        match (sdk, java, target) {
            (Ok(sdk), Ok(java), Ok(_)) => {
                vendors::install(&project::folder())?;
                Ok(Self { sdk, java })
            }
            (sdk, java, target) => {
                let faults = [sdk.err(), java.err(), target.err()].into_iter().flatten();
                let steps: String = faults.map(|fault| format!("\n- {fault}.")).collect();
                bail!("a Quest build needs your help. Then run this command again.{steps}")
            }
        }
    }

    pub fn export(&self, godot: &Godot, project: &Path, preset: &Preset, apk: &Path) -> Result<()> {
        let home = export::home_with_templates(godot, preset)?;
        let paths = [
            ("android_sdk_path", &*self.sdk.0),
            ("java_sdk_path", &*self.java),
        ];
        godot.set_android_settings(&home, &paths)?;
        let mut command = godot.headless(project, &home);
        command.arg("--install-android-build-template");
        // On Windows, Godot's console program waits for all that it started, a daemon included.
        let options = env::var("GRADLE_OPTS").unwrap_or_default();
        command.env("GRADLE_OPTS", options + " -Dorg.gradle.daemon=false");
        // Godot signs a debug build with a key of its own, which is enough for sideloading. Only
        // such a build lets adb read the self-test's report.
        let has_key = env::var_os("GODOT_ANDROID_KEYSTORE_RELEASE_PATH").is_some();
        let mode = if has_key && *preset == export::QUEST {
            "--export-release"
        } else {
            "--export-debug"
        };
        command.args([mode, preset.name]).arg(apk);

        eprintln!("Exporting. The first time, Gradle downloads its tools, which can take long.");
        // Godot prints nothing while Gradle runs, so no time limit could tell a download from a hang.
        godot::run_quietly_within(command, "exporting", Duration::MAX)?;
        ensure!(apk.is_file(), "Gradle wrote no {}", apk.display());
        Ok(())
    }
}

pub fn deploy(flags: &flags::Demo) -> Result<()> {
    let tools = Tools::gather(true)?;
    let adb = tools.sdk.adb();
    if let Err(obstacle) = Headset::find(&adb) {
        eprintln!("note: {obstacle:#}. The build goes on meanwhile.");
    }
    let preset = if flags.self_test {
        &export::QUEST_SELF_TEST
    } else {
        &export::QUEST
    };
    let godot = Godot::find()?;
    export::home_with_templates(&godot, preset)?;
    let profile = flags.profile.as_deref().unwrap_or(library::RELEASE);
    library::build(profile, Some(android::TARGET))?;
    // The editor that exports needs this machine's library.
    let project = project::stage(&godot, library::DEV)?;
    let apk = preset.output()?;
    tools.export(&godot, &project, preset, &apk)?;
    println!("Wrote {}", apk.display());

    let headset = Headset::find(&adb)?;
    eprintln!("Installing it.");
    headset.install(&apk)?;
    if flags.self_test {
        headset.remove(REPORT)?;
    }
    headset.launch()?;
    println!(
        "It has been started: put the headset on. Its log is in `{} logcat -s godot`.",
        adb.display()
    );
    if flags.self_test {
        fetch_report(&headset)?;
    }
    Ok(())
}

fn add_rust_target() -> Result<()> {
    let target = android::TARGET;
    let mut rustc = Command::new("rustc");
    rustc.args(["--print", "target-libdir", "--target", target]);
    if process::output(&mut rustc).is_ok_and(|folder| Path::new(folder.trim()).is_dir()) {
        return Ok(());
    }
    eprintln!("Adding Rust's Android target.");
    process::run(Command::new("rustup").args(["target", "add", target])).with_context(|| {
        format!(
            "Rust lacks its Android target. Install rustup (https://rustup.rs) if you have none, \
             and run `rustup target add {target}`"
        )
    })
}

fn fetch_report(headset: &Headset) -> Result<()> {
    eprintln!("Waiting for the self-test's report.");
    let started = Instant::now();
    while started.elapsed() < REPORT_PATIENCE {
        if let Some(report) = headset.read_zip(REPORT)? {
            let path = workspace::path("dist").join(REPORT);
            files::write(&path, report)?;
            println!("Wrote {}", path.display());
            return Ok(());
        }
        thread::sleep(Duration::from_secs(2));
    }
    bail!("the self-test saved no report; keep the headset on and plugged in until it has ended")
}
