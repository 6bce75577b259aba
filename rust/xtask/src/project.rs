//! Fills Godot projects with the addon and the tests. It copies, since symlinks break on Windows.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::godot::{self, Godot};
use crate::gut::Runner;
use crate::workspace::{self, ADDON};
use crate::{files, library, test};

pub fn folder() -> PathBuf {
    workspace::path("godot_project")
}

/// The files that Godot sees in a project. A Gradle export leaves a copy of the whole game, its
/// `.gdextension` files included, below `android`.
pub fn resources(project: &Path) -> Result<Vec<String>> {
    let gradle = project.join("android");
    files::list_except(project, |folder| {
        folder == gradle || folder.join(".gdignore").exists()
    })
}

/// Builds the library, and makes `godot_project` ready to run.
pub fn stage(godot: &Godot, profile: &str) -> Result<PathBuf> {
    library::build(profile, None)?;
    stage_prebuilt(godot)
}

pub fn stage_prebuilt(godot: &Godot) -> Result<PathBuf> {
    let project = folder();
    add_addon(&project)?;
    let left_out = [
        "editor/",
        "runner/editor/",
        Runner::stage(&project)?.rival_folder(),
    ];
    files::mirror(&workspace::path("tests"), &project.join("tests"), |name| {
        !left_out.iter().any(|folder| name.starts_with(folder))
    })?;
    files::mirror(&workspace::path("bench"), &project.join("bench"), |_| true)?;
    import(godot, &project)?;
    Ok(project)
}

/// Makes a project with nothing in it but the addon, the tests and the plugin that runs them.
pub fn stage_for_editor(godot: &Godot, project: &Path) -> Result<()> {
    let settings =
        "config_version=5\n[rendering]\nrenderer/rendering_method=\"gl_compatibility\"\n";
    files::write(&project.join("project.godot"), settings)?;
    add_addon(project)?;
    files::mirror(&workspace::path("tests"), &project.join("tests"), |name| {
        // The editor would compile every scene test, only to read its help.
        let is_scene_test = test::is_test_script(name) && !name.starts_with("editor/");
        !is_scene_test && !name.starts_with(Runner::Offline.rival_folder())
    })?;
    // The scripts that tests share build on the benchmark's rigs.
    files::mirror(&workspace::path("bench"), &project.join("bench"), |_| true)?;
    import(godot, project)?;
    // Only now, since the import starts plugins too.
    let plugin =
        "[editor_plugins]\nenabled=PackedStringArray(\"res://tests/runner/editor/plugin.cfg\")\n";
    files::write(
        &project.join("project.godot"),
        format!("{settings}{plugin}"),
    )
}

fn add_addon(project: &Path) -> Result<()> {
    files::mirror(&workspace::path(ADDON), &project.join(ADDON), |_| true)
}

/// Lets the editor import assets and list global classes, unless nothing that it reads has changed.
fn import(godot: &Godot, project: &Path) -> Result<()> {
    // A headless import aborts on leaving if it is the first to find another extension, such as
    // the OpenXR vendors plugin. Those on this list are loaded from the start.
    let extensions: String = resources(project)?
        .iter()
        .filter(|name| name.ends_with(".gdextension"))
        .map(|name| format!("res://{name}\n"))
        .collect();
    files::write(&project.join(".godot/extension_list.cfg"), extensions)?;

    let stamp = project.join(".godot/xtask_import_stamp");
    let fingerprint = || import_fingerprint(&godot.version, project);
    if files::read_text(&stamp).ok() == Some(fingerprint()?) {
        return Ok(());
    }
    let home = tempfile::tempdir()?;
    godot.set_android_settings(home.path(), &[])?;
    let mut command = godot.headless(project, home.path());
    command.arg("--import");
    godot::run_quietly(command, "importing the project")?;
    files::write(&stamp, fingerprint()?)
}

/// Scripts and scenes are read from source at run time, so only their headers matter to an import.
fn import_fingerprint(godot_version: &str, project: &Path) -> Result<String> {
    let mut hasher = DefaultHasher::new();
    godot_version.hash(&mut hasher);
    for name in resources(project)? {
        let path = project.join(&name);
        match name.rsplit('.').next() {
            Some("so" | "dll" | "dylib" | "uid") => {}
            Some("gd" | "tscn" | "tres") => {
                let text = files::read_text(&path)?;
                let is_header = |line: &&str| {
                    line.contains("class_name ")
                        || line.starts_with("extends ")
                        || line.starts_with("[gd_")
                };
                // Nothing refers to a test by name or by UID.
                if text.contains("class_name ") || !name.starts_with("tests/") {
                    (&name, text.lines().filter(is_header).collect::<Vec<_>>()).hash(&mut hasher);
                }
            }
            _ => (&name, files::read(&path)?).hash(&mut hasher),
        }
    }
    Ok(format!("{:016x}", hasher.finish()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_an_android_export_leaves_is_no_part_of_the_project() -> Result<()> {
        let project = tempfile::tempdir()?;
        for name in [
            "addons/a.gdextension",
            "android/build/src/main/assets/addons/a.gdextension",
            "ignored/.gdignore",
            "ignored/b.gdextension",
        ] {
            files::write(&project.path().join(name), "")?;
        }
        assert_eq!(resources(project.path())?, ["addons/a.gdextension"]);
        Ok(())
    }

    #[test]
    fn only_a_change_that_the_editor_must_see_asks_for_an_import() -> Result<()> {
        let project = tempfile::tempdir()?;
        let after = |name: &str, content: &str| {
            files::write(&project.path().join(name), content)?;
            import_fingerprint("4.6", project.path())
        };
        let first = after("door.gd", "class_name Door\nvar open = true")?;
        assert_eq!(
            after("door.gd", "class_name Door\nvar open = false")?,
            first
        );
        assert_eq!(after("tests/test_door.gd", "extends GutTest")?, first);
        let renamed = after("door.gd", "class_name Gate")?;
        assert_ne!(renamed, first);
        assert_ne!(after("icon.svg", "<svg/>")?, renamed);
        Ok(())
    }
}
