//! Lists and copies files, touching only what changed.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use walkdir::WalkDir;

/// The files below `folder`, sorted, relative to it and with forward slashes. Hidden folders are
/// left out, and a missing folder is empty.
pub fn list(folder: &Path) -> Result<Vec<String>> {
    list_except(folder, |_| false)
}

/// As [`list`], without the folders that are `skipped`.
pub fn list_except(folder: &Path, skipped: impl Fn(&Path) -> bool) -> Result<Vec<String>> {
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let is_left_out = |entry: &walkdir::DirEntry| {
        let is_hidden = entry.file_name().to_string_lossy().starts_with('.');
        entry.file_type().is_dir() && (is_hidden || skipped(entry.path()))
    };
    let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name();
    let mut names = Vec::new();
    for entry in walk.into_iter().filter_entry(|entry| !is_left_out(entry)) {
        let entry = entry?;
        if entry.path().is_file() {
            let name = entry.path().strip_prefix(folder)?.to_string_lossy();
            names.push(name.replace('\\', "/"));
        }
    }
    Ok(names)
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn read_text(path: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy(&read(path)?).into_owned())
}

/// Writes a file unless it already has this content. The file is replaced, not overwritten: a
/// running Godot may have the old library mapped, and would crash.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let content = content.as_ref();
    if fs::read(path).is_ok_and(|old| old == content) {
        return Ok(());
    }
    let partial = path.with_added_extension(format!("{}.partial", std::process::id()));
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(&partial, content))
        .and_then(|()| fs::rename(&partial, path))
        .with_context(|| format!("cannot write {}", path.display()))
}

pub fn copy(from: &Path, to: &Path) -> Result<()> {
    write(to, read(from)?)
}

pub fn remove_folder(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)
            .with_context(|| format!("cannot remove {}", folder.display()))?;
    }
    Ok(())
}

/// Makes `to` hold the files of `from` that are `wanted`, and no others but the sidecar files that
/// Godot has made for them.
pub fn mirror(from: &Path, to: &Path, wanted: impl Fn(&str) -> bool) -> Result<()> {
    let names: BTreeSet<String> = list(from)?
        .into_iter()
        .filter(|name| wanted(name))
        .collect();
    for name in list(to)? {
        let owner = name.strip_suffix(".uid").or(name.strip_suffix(".import"));
        if !names.contains(owner.unwrap_or(&name)) {
            fs::remove_file(to.join(&name)).with_context(|| format!("cannot remove {name}"))?;
        }
    }
    names
        .iter()
        .try_for_each(|name| copy(&from.join(name), &to.join(name)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mirror_drops_stale_files_and_keeps_the_sidecars_of_live_ones() -> Result<()> {
        let (from, to) = (tempfile::tempdir()?, tempfile::tempdir()?);
        for name in ["a/live.gd", "unwanted.gd"] {
            write(&from.path().join(name), "new")?;
        }
        for name in ["a/live.gd", "a/live.gd.uid", "gone.gd", "gone.gd.uid"] {
            write(&to.path().join(name), "old")?;
        }

        mirror(from.path(), to.path(), |name| name != "unwanted.gd")?;

        assert_eq!(list(to.path())?, ["a/live.gd", "a/live.gd.uid"]);
        assert_eq!(read_text(&to.path().join("a/live.gd"))?, "new");
        Ok(())
    }

    #[cfg(unix)]
    #[test]
    fn a_reader_of_a_replaced_file_keeps_the_old_content() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("library.so");
        write(&path, "old")?;
        let reader = fs::File::open(&path)?;
        write(&path, "new")?;
        assert_eq!(std::io::read_to_string(reader)?, "old");
        Ok(())
    }
}
