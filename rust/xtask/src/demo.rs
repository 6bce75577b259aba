//! `cargo xtask demo` and `cargo xtask editor`.

use std::env;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::godot::{self, Godot, PhysicsEngine};
use crate::process::{self, Ending, Sign};
use crate::{display, flags, library, project, quest, workspace};

const SELF_TEST: &str = "res://addons/tangible/self_test/self_test.tscn";
const TOUR_TIME_LIMIT: Duration = Duration::from_secs(15 * 60);

pub fn play(flags: &flags::Demo) -> Result<ExitCode> {
    ensure!(
        !(flags.tour && flags.self_test),
        "--tour and --self-test exclude each other"
    );
    if flags.quest {
        ensure!(
            !flags.tour && !flags.desktop && flags.engine.is_none(),
            "--tour, --desktop and --engine do not apply to a Quest"
        );
        return quest::deploy(flags).map(|()| ExitCode::SUCCESS);
    }
    ensure!(
        !flags.self_test || display::is_present(),
        "the self-test needs a display"
    );
    let godot = Godot::find()?;
    let profile = flags.profile.as_deref().unwrap_or(library::DEV);
    let project = project::stage(&godot, profile)?;
    let engine = flags.engine.unwrap_or(PhysicsEngine::Jolt);
    if flags.tour || !display::is_present() {
        return tour(&godot, &project, engine);
    }

    let mut command = godot.windowed(&project);
    engine.select(&mut command);
    if flags.desktop || !may_have_openxr_runtime() {
        command.args(["--xr-mode", "off"]);
    }
    if flags.self_test {
        command.arg(SELF_TEST);
    }
    process::run(&mut command)?;
    Ok(ExitCode::SUCCESS)
}

pub fn edit() -> Result<()> {
    ensure!(display::is_present(), "the editor needs a display");
    let godot = Godot::find()?;
    let project = project::stage(&godot, library::DEV)?;
    eprintln!(
        "note: res://addons/tangible, res://tests and res://bench are copies, which the next \
         xtask command replaces. Edit their originals at the top of the checkout."
    );
    process::run(godot.windowed(&project).arg("--editor"))
}

fn tour(godot: &Godot, project: &Path, engine: PhysicsEngine) -> Result<ExitCode> {
    let home = tempfile::tempdir()?;
    let mut command = godot.headless(project, home.path());
    engine.select(&mut command);
    command.args(["--fixed-fps", "90", "--", "--tour"]);

    let mut has_errors = false;
    let ending = process::watch(command, TOUR_TIME_LIMIT, |line| {
        has_errors |= godot::is_fault(line);
        println!("{line}");
        Sign::Chatter
    })?;
    let Some(fault) = ending.fault() else {
        ensure!(!has_errors, "Godot reported errors during the tour");
        return Ok(ExitCode::SUCCESS);
    };
    eprintln!("error: the tour {fault}");
    let code = match ending {
        Ending::Exited(status) => status.code().and_then(|code| u8::try_from(code).ok()),
        Ending::Hung(_) => None,
    };
    Ok(code.map_or(ExitCode::FAILURE, ExitCode::from))
}

/// Godot falls back to the desktop by itself, but only after a page of errors.
fn may_have_openxr_runtime() -> bool {
    if cfg!(windows) || workspace::env_path("XR_RUNTIME_JSON").is_some() {
        return true;
    }
    // Where OpenXR's loader looks.
    let user =
        workspace::env_path("XDG_CONFIG_HOME").or_else(|| Some(env::home_dir()?.join(".config")));
    let system = env::var_os("XDG_CONFIG_DIRS").unwrap_or_default();
    let fixed = ["/etc/xdg", "/etc", "/usr/local/share"].map(PathBuf::from);
    let names = [
        "active_runtime.json".into(),
        format!("active_runtime.{}.json", env::consts::ARCH),
    ];
    let mut folders = user
        .into_iter()
        .chain(env::split_paths(&system))
        .chain(fixed);
    folders.any(|folder| {
        names
            .iter()
            .any(|name| folder.join("openxr/1").join(name).exists())
    })
}
