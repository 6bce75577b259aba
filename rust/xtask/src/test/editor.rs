//! Runs checks inside the real editor.
//!
//! Every script directly in `tests/editor` is a check; fixtures go in folders below it.
//!
//! ```gdscript
//! @tool
//! extends EditorCheck
//!
//! func test_a_replayer_keeps_its_speed_when_saved():
//!     var replayer := HandReplayer.new()
//!     replayer.speed = 2.0
//!     await edit_scene(replayer)
//!     var reopened := await save_and_reopen()
//!     assert_eq(reopened.speed, 2.0)
//! ```
//!
//! - `EditorCheck` (`tests/runner/editor/editor_check.gd`) is a `GutTest` with helpers that open and
//!   save scenes, select nodes, press buttons, undo, and take screenshots. `EditorInterface` works.
//! - Any script that a check instantiates needs `@tool` too.
//! - The project is a temporary one that holds only the addon, `tests` and `bench`, so checks
//!   may save anything in `res://`. One editor runs them all, in real time: keep waits short.
//! - An error or a panic fails the check, as in a scene test.
//! - `cargo xtask test editor/NAME --scenes-only` runs one file. Without a display the editor runs
//!   under Xvfb; without that either, the checks count as skipped.

use anyhow::Result;

use super::transcript::Transcript;
use super::{Selection, Tally};
use crate::display::{self, VirtualDisplay};
use crate::godot::{self, Godot};
use crate::{process, project};

pub fn run(godot: &Godot, selection: &Selection) -> Result<Tally> {
    let scripts = selection.scripts(|name| {
        name.strip_prefix("editor/")
            .is_some_and(|file| file.ends_with(".gd") && !file.contains('/'))
    })?;
    if scripts.is_empty() || (!display::is_present() && process::find_on_path("Xvfb").is_none()) {
        let skipped = vec!["the editor needs a display or Xvfb".into(); scripts.len()];
        return Ok(Tally {
            skipped,
            ..Tally::default()
        });
    }

    let (project, home) = (tempfile::tempdir()?, tempfile::tempdir()?);
    project::stage_for_editor(godot, project.path())?;
    let mut command = godot.command(project.path());
    command.args([
        "--editor",
        "--xr-mode",
        "off",
        "--audio-driver",
        "Dummy",
        "--single-window",
    ]);
    command.args([
        "--resolution",
        display::SIZE,
        "--position",
        "0,0",
        "--language",
        "en",
    ]);
    godot::isolate(&mut command, home.path());

    let screen = (!display::is_present())
        .then(VirtualDisplay::start)
        .transpose()?;
    if let Some(screen) = &screen {
        screen.attach(&mut command, godot);
    }
    Transcript::new("Editor", &scripts, selection).follow(command)
}
