//! Builds, runs, tests and packages Tangible. `cargo xtask --help` lists the commands.

use std::process::ExitCode;

use anyhow::Result;

use crate::flags::XtaskCmd;
use crate::godot::Godot;

mod android;
mod bench;
mod bindings;
mod cargo;
mod demo;
mod display;
mod download;
mod export;
mod files;
mod flags;
mod godot;
mod gut;
mod library;
mod lint;
mod package;
mod process;
mod project;
mod quest;
mod test;
mod workspace;

fn main() -> ExitCode {
    run(flags::Xtask::from_env_or_exit().subcommand).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn run(command: XtaskCmd) -> Result<ExitCode> {
    match command {
        XtaskCmd::Build(flags) => {
            let profile = flags.profile.as_deref().unwrap_or(library::DEV);
            let library = library::build(profile, flags.target.as_deref())?;
            println!("Built {}", library.display());
        }
        XtaskCmd::Stage(_) => {
            let project = project::stage(&Godot::find()?, library::DEV)?;
            println!("Staged {}", project.display());
        }
        XtaskCmd::Demo(flags) => return demo::play(&flags),
        XtaskCmd::Editor(_) => demo::edit()?,
        XtaskCmd::Bench(flags) => bench::run(&flags)?,
        XtaskCmd::Package(flags) => package::run(&flags)?,
        XtaskCmd::Export(flags) => export::run(&flags)?,
        XtaskCmd::Test(flags) => return test::run(&flags),
        XtaskCmd::Lint(_) => lint::run()?,
    }
    Ok(ExitCode::SUCCESS)
}
