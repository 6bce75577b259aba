//! Finds and starts Godot.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Result, bail};

use crate::files;
use crate::process::{self, Sign};

pub mod debian;
mod locate;
pub mod official;

pub struct Godot {
    pub executable: PathBuf,
    /// As `--version` prints it, such as `4.6.3.stable.official.7d41c59c4`.
    pub version: String,
}

impl Godot {
    pub fn command(&self, project: &Path) -> Command {
        let mut command = Command::new(&self.executable);
        command.arg("--path").arg(project);
        command.env("GODOT_SILENCE_ROOT_WARNING", "1");
        command
    }

    /// For a window. A Godot in a private prefix may use the Vulkan drivers there as well.
    pub fn windowed(&self, project: &Path) -> Command {
        let mut command = self.command(project);
        let drivers = self
            .companion("share/vulkan/icd.d")
            .filter(|path| !path.starts_with("/usr"));
        command.envs(drivers.map(|folder| ("VK_ADD_DRIVER_FILES", folder)));
        command
    }

    /// A file that came with this Godot, where it lies in a `usr/bin` as Debian's does.
    pub fn companion(&self, below_usr: &str) -> Option<PathBuf> {
        let executable = self.executable.canonicalize().ok()?;
        Some(executable.parent()?.parent()?.join(below_usr)).filter(|path| path.exists())
    }

    /// Without a window, and with `user://` and the editor's settings in `home`.
    pub fn headless(&self, project: &Path, home: &Path) -> Command {
        let mut command = self.command(project);
        command.args(["--headless", "--xr-mode", "off"]);
        isolate(&mut command, home);
        command
    }

    /// Gives the editor that is isolated in `home` these paths. It also keeps that editor from
    /// ending the user's adb server, and any wireless connection with it, when it quits.
    pub fn set_android_settings(&self, home: &Path, paths: &[(&str, &Path)]) -> Result<()> {
        let mut settings = "[gd_resource type=\"EditorSettings\" format=3]\n\n[resource]\n\
                            export/android/shutdown_adb_on_exit = false\n"
            .to_owned();
        for (name, path) in paths {
            let quoted = serde_json::to_string(&path.to_string_lossy())?;
            settings += &format!("export/android/{name} = {quoted}\n");
        }
        let version: Vec<_> = self.version.split('.').take(2).collect();
        let file = format!("editor_settings-{}.tres", version.join("."));
        files::write(&editor_folder(home).join(file), settings)
    }
}

/// Keeps a run away from the user's own settings, and from the files of runs beside it.
pub fn isolate(command: &mut Command, home: &Path) {
    let variables: &[&str] = match std::env::consts::OS {
        "windows" => &["APPDATA", "LOCALAPPDATA"],
        "macos" => &["HOME"],
        _ => &["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"],
    };
    command.envs(variables.iter().map(|name| (name, home)));
}

/// Where an editor that was isolated in `home` keeps its settings and its export templates.
pub fn editor_folder(home: &Path) -> PathBuf {
    home.join(match std::env::consts::OS {
        "windows" => "Godot",
        "macos" => "Library/Application Support/Godot",
        _ => "godot",
    })
}

/// Godot exits with 0 after most errors, so its output is the only sign of them.
pub fn is_error(line: &str) -> bool {
    let line = line.trim_start();
    ["ERROR:", "SCRIPT ERROR:", "SHADER ERROR:"]
        .iter()
        .any(|label| line.starts_with(label))
}

/// Whether the line reports a Rust panic, in gdext's words or in Rust's own.
pub fn is_panic(line: &str) -> bool {
    line.contains("[panic ") || line.contains(" panicked at ")
}

pub fn is_fault(line: &str) -> bool {
    is_error(line) || is_panic(line)
}

/// Runs Godot in silence, and fails with its output if it reports an error.
pub fn run_quietly(command: Command, task: &str) -> Result<()> {
    run_quietly_within(command, task, Duration::from_secs(600))
}

pub fn run_quietly_within(command: Command, task: &str, limit: Duration) -> Result<()> {
    let mut output = Vec::new();
    let ending = process::watch(command, limit, |line| {
        output.push(line.to_owned());
        Sign::Chatter
    })?;
    let has_errors = output.iter().any(|line| is_fault(line));
    if let Some(fault) = ending
        .fault()
        .or(has_errors.then(|| "reported errors".into()))
    {
        output.retain(|line| !line.is_empty() && !line.starts_with("[ "));
        bail!("Godot {fault} while {task}:\n{}", output.join("\n"));
    }
    Ok(())
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PhysicsEngine {
    Jolt,
    Godot,
}

impl PhysicsEngine {
    /// `project.godot` overrides the engine under a feature tag, so two runs can share one project.
    pub fn select(self, command: &mut Command) {
        let feature = match self {
            Self::Jolt => "",
            Self::Godot => "godot_physics",
        };
        command.env("GODOT_EDITOR_CUSTOM_FEATURES", feature);
    }
}

impl FromStr for PhysicsEngine {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "jolt" => Ok(Self::Jolt),
            "godot" => Ok(Self::Godot),
            _ => Err("the engine is either jolt or godot"),
        }
    }
}

impl fmt::Display for PhysicsEngine {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Jolt => "Jolt",
            Self::Godot => "GodotPhysics",
        })
    }
}
