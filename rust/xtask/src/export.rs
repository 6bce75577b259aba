//! `cargo xtask export`: exports the demo with one of the presets in `export_presets.cfg`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::godot::{self, Godot, official};
use crate::{android, files, flags, library, project, quest, workspace};

#[derive(PartialEq)]
pub struct Preset {
    pub name: &'static str,
    /// Below `dist`.
    file: &'static str,
    /// The export template that it is made from.
    template: &'static str,
}

pub const LINUX: Preset = Preset {
    name: "Linux",
    file: "linux/tangible-demo.x86_64",
    template: "linux_release.x86_64",
};
const WINDOWS: Preset = Preset {
    name: "Windows",
    file: "windows/tangible-demo.exe",
    template: "windows_release_x86_64.exe",
};
const MACOS: Preset = Preset {
    name: "macOS",
    file: "tangible-demo-macos.zip",
    template: "macos.zip",
};
pub const QUEST: Preset = Preset {
    name: "Quest",
    file: "tangible-demo.apk",
    template: "android_source.zip",
};
pub const QUEST_SELF_TEST: Preset = Preset {
    name: "Quest self-test",
    file: "tangible-self-test.apk",
    ..QUEST
};

impl Preset {
    /// Where the export goes. An earlier one is removed, so that it cannot pass for the new one.
    pub fn output(&self) -> Result<PathBuf> {
        let output = workspace::path("dist").join(self.file);
        fs::create_dir_all(output.parent().context("the export has no folder")?)?;
        if output.is_file() {
            fs::remove_file(&output)
                .with_context(|| format!("cannot replace {}", output.display()))?;
        }
        Ok(output)
    }
}

pub fn run(flags: &flags::Export) -> Result<()> {
    let preset = [LINUX, WINDOWS, MACOS, QUEST]
        .into_iter()
        .find(|preset| preset.name.eq_ignore_ascii_case(&flags.preset))
        .context("the presets are Linux, Windows, macOS and Quest")?;
    let tools = (preset == QUEST)
        .then(|| quest::Tools::gather(false))
        .transpose()?;
    ensure!(
        tools.is_none() || library::path(Some(android::TARGET))?.is_file(),
        "the Android library is missing; run `cargo xtask build --profile release --target {}`, \
         or let `cargo xtask demo --quest` do everything",
        android::TARGET
    );
    let godot = Godot::find()?;
    if !flags.prebuilt {
        library::build(flags.profile.as_deref().unwrap_or(library::RELEASE), None)?;
    }
    let project = project::stage_prebuilt(&godot)?;
    let output = preset.output()?;
    match tools {
        Some(tools) => tools.export(&godot, &project, &preset, &output)?,
        None => export(&godot, &project, &preset, &output)?,
    }
    println!("Wrote {}", output.display());
    if debian_template(&godot, &preset).is_some() {
        eprintln!(
            "note: this game is made from Debian's template, and needs the libraries that came \
             with it. To export for other machines, set GODOT to an official release."
        );
    }
    Ok(())
}

/// For a desktop system.
pub fn export(godot: &Godot, project: &Path, preset: &Preset, output: &Path) -> Result<()> {
    let mut command = godot.headless(project, &home_with_templates(godot, preset)?);
    fs::create_dir_all(output.parent().context("the export has no folder")?)?;
    command.args(["--export-release", preset.name]).arg(output);
    godot::run_quietly(command, "exporting")
}

/// A folder for the editor's own data, in which it finds the templates for `preset`.
pub fn home_with_templates(godot: &Godot, preset: &Preset) -> Result<PathBuf> {
    // `4.6.3.stable.official.7d41c59c4` has its templates in `4.6.3.stable`.
    let parts: Vec<&str> = godot.version.split('.').collect();
    let numbers = parts
        .iter()
        .take_while(|part| part.parse::<u32>().is_ok())
        .count();
    let (number, status) = (
        parts[..numbers].join("."),
        parts.get(numbers).unwrap_or(&"stable"),
    );

    let debians = debian_template(godot, preset);
    let home = workspace::cache()?.join(if debians.is_some() {
        "export-debian"
    } else {
        "export"
    });
    let templates = godot::editor_folder(&home).join(format!("export_templates/{number}.{status}"));
    let template = templates.join(preset.template);
    if let Some(debians) = debians {
        files::copy(&debians, &template)?;
    } else if !template.is_file() {
        official::install_templates(&format!("{number}-{status}"), &templates).with_context(
            || {
                format!(
                    "Godot's export templates are missing; try again, or unpack them yourself \
                     into {}",
                    templates.display()
                )
            },
        )?;
    }
    Ok(home)
}

fn debian_template(godot: &Godot, preset: &Preset) -> Option<PathBuf> {
    godot
        .companion("bin/godot-template-release")
        .filter(|_| *preset == LINUX)
}

/// Starts an exported game without a window.
pub fn headless(game: &Path, home: &Path) -> Command {
    let mut command = Command::new(game);
    command.args(["--headless", "--xr-mode", "off", "--fixed-fps", "90"]);
    command.env("GODOT_SILENCE_ROOT_WARNING", "1");
    godot::isolate(&mut command, home);
    command
}
