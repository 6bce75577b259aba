//! Checks the form of all Rust and GDScript. Every check runs, even after one has failed.

use std::process::Command;

use anyhow::{Result, ensure};

use crate::godot::{self, Godot};
use crate::workspace::{self, ADDON};
use crate::{bindings, cargo, files, library, process, project};

/// On Android each takes one of the 128 pthread keys that the whole process has.
const MOST_THREAD_LOCALS: usize = 30;

type Check = fn() -> Result<()>;

pub fn run() -> Result<()> {
    let checks: [(&str, Check); 6] = [
        ("rustfmt", rustfmt),
        ("thread-locals", thread_locals),
        ("gdformat", || gdtoolkit("gdformat", &["--check"])),
        ("gdlint", || gdtoolkit("gdlint", &[])),
        ("GDScript types", gdscript_types),
        ("clippy", clippy),
    ];
    let mut failed = Vec::new();
    for (name, check) in checks {
        match check() {
            Ok(()) => println!("{name}: clean"),
            Err(error) => {
                println!("{name}: {error:#}");
                failed.push(name);
            }
        }
    }
    ensure!(failed.is_empty(), "lint failed: {}", failed.join(", "));
    Ok(())
}

fn rustfmt() -> Result<()> {
    process::run(cargo::command("fmt").args(["--all", "--check"]))
}

fn thread_locals() -> Result<()> {
    let folder = workspace::path("rust/extension/src");
    let mut count = 0;
    for name in files::list(&folder)? {
        let source = files::read_text(&folder.join(name))?;
        for block in source.split("thread_local! {").skip(1) {
            let lines = block.lines().map(str::trim).take_while(|line| *line != "}");
            count += lines.filter(|line| line.contains("static ")).count();
        }
    }
    ensure!(
        count <= MOST_THREAD_LOCALS,
        "the extension has {count}, and may have {MOST_THREAD_LOCALS}; join some in one struct"
    );
    Ok(())
}

fn clippy() -> Result<()> {
    let arguments = [
        "--workspace",
        "--all-targets",
        "--keep-going",
        "--",
        "--deny",
        "warnings",
    ];
    let mut command = cargo::command("clippy");
    bindings::limit(&mut command)?;
    process::run(command.args(arguments))
}

fn gdtoolkit(program: &str, arguments: &[&str]) -> Result<()> {
    ensure!(
        process::find_on_path(program).is_some(),
        "it is not on PATH; install it with `pipx install gdtoolkit==4.5.0`"
    );
    let mut command = Command::new(program);
    process::run(
        command
            .current_dir(workspace::root())
            .args(arguments)
            .args(scripts()?),
    )
}

/// The project's own scripts, without the copies that staging makes.
fn scripts() -> Result<Vec<String>> {
    let is_copy = |path: &str| {
        let inside = path.strip_prefix("godot_project/").unwrap_or_default();
        ["addons/", "tests/", "bench/"]
            .iter()
            .any(|folder| inside.starts_with(folder))
    };
    let mut scripts = Vec::new();
    for folder in [ADDON, "bench", "godot_project", "tests"] {
        let paths = project::resources(&workspace::path(folder))?.into_iter();
        let paths = paths.map(|name| format!("{folder}/{name}"));
        scripts.extend(paths.filter(|path| path.ends_with(".gd") && !is_copy(path)));
    }
    Ok(scripts)
}

/// gdlint accepts untyped code; Godot does not, with the warnings that `project.godot` sets.
fn gdscript_types() -> Result<()> {
    let godot = Godot::find()?;
    let project = project::stage(&godot, library::DEV)?;
    let scripts = project::resources(&project)?
        .into_iter()
        .filter(|name| name.ends_with(".gd"))
        .filter(|name| name.starts_with(ADDON) || !name.starts_with("addons/"))
        .map(|name| format!("res://{name}"));
    let home = tempfile::tempdir()?;
    let mut command = godot.headless(&project, home.path());
    command
        .args(["--script", "res://tests/runner/compile_scripts.gd", "--"])
        .args(scripts);
    godot::run_quietly(command, "compiling the scripts")
}
