//! Tries a package as a new user would: in an empty project outside the checkout.

use std::fs::File;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use zip::ZipArchive;

use crate::godot::{self, Godot};
use crate::process::{self, Sign};
use crate::{export, files, workspace};

/// What `tests/runner/package/game.gd` prints when its hand has done its job.
const SUCCESS: &str = "The hand stopped on the table.";

const SETTINGS: &str = "config_version=5\n[application]\nrun/main_scene=\"res://game.tscn\"\n";

pub fn run(package: &Path) -> Result<()> {
    let godot = Godot::find()?;
    let scratch = tempfile::tempdir()?;
    let (project, home) = (
        scratch.path().join("new projéct"),
        scratch.path().join("home"),
    );
    files::mirror(&workspace::path("tests/runner/package"), &project, |_| true)?;
    files::write(&project.join("project.godot"), SETTINGS)?;
    ZipArchive::new(File::open(package)?)?.extract(&project)?;

    // A user's editor stays open, and a user's CI quits as soon as it has imported.
    for first_start in [&["--editor", "--quit-after", "100"][..], &["--import"]] {
        files::remove_folder(&project.join(".godot"))?;
        let mut editor = godot.headless(&project, &home);
        editor.args(first_start);
        godot::run_quietly(editor, "opening a new project")?;
    }
    println!("The editor opens and imports a new project without errors.");

    let mut game = godot.headless(&project, &home);
    game.args(["--fixed-fps", "90"]);
    play(game)?;
    println!("A hand works in that project.");

    if cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        let presets = "export_presets.cfg";
        files::copy(
            &workspace::path("godot_project").join(presets),
            &project.join(presets),
        )?;
        let exported = scratch.path().join("exported/game.x86_64");
        export::export(&godot, &project, &export::LINUX, &exported)?;
        files::remove_folder(&project)?;
        play(export::headless(&exported, &home))?;
        println!("A hand works in the exported game.");
    }
    Ok(())
}

fn play(game: Command) -> Result<()> {
    let mut output = Vec::new();
    let ending = process::watch(game, Duration::from_secs(120), |line| {
        output.push(line.to_owned());
        Sign::Chatter
    })?;
    let is_clean = ending.fault().is_none() && !output.iter().any(|line| godot::is_fault(line));
    ensure!(
        is_clean && output.iter().any(|line| line == SUCCESS),
        "the game failed:\n{}",
        output.join("\n")
    );
    Ok(())
}
