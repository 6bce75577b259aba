//! Talks to a headset through adb.

use std::env;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use zip::ZipArchive;

use crate::process;

/// As in `export_presets.cfg`.
pub const PACKAGE: &str = "org.tangible.demo";
const ACTIVITY: &str = "com.godot.game.GodotAppLauncher";

pub struct Headset {
    adb: PathBuf,
    serial: String,
}

impl Headset {
    pub fn find(adb: &Path) -> Result<Self> {
        let listing = process::output(Command::new(adb).args(["devices", "-l"]))?;
        let wanted = env::var("ANDROID_SERIAL").ok().filter(|s| !s.is_empty());
        Ok(Self {
            adb: adb.to_owned(),
            serial: choose(&listing, wanted.as_deref())?.to_owned(),
        })
    }

    pub fn install(&self, apk: &Path) -> Result<()> {
        let outcome = process::output(self.adb().args(["install", "-r"]).arg(apk));
        let Err(error) = outcome else { return Ok(()) };
        ensure!(
            !error.to_string().contains("UPDATE_INCOMPATIBLE"),
            "the demo on the headset was signed with another key. Remove it, and its saved data, \
             with `{} uninstall {PACKAGE}`",
            self.adb.display()
        );
        Err(error).context("cannot install the demo")
    }

    pub fn launch(&self) -> Result<()> {
        let start = format!(
            "am start -S -a android.intent.action.MAIN -c android.intent.category.LAUNCHER \
             -n {PACKAGE}/{ACTIVITY} 2>&1"
        );
        let answer = process::output(self.adb().args(["shell", &start]))?;
        // `am` reports most failures only in words.
        ensure!(
            !answer.contains("Error"),
            "the demo is installed, but did not start. Open it in the headset's library, under \
             Unknown Sources.\n{}",
            answer.trim()
        );
        Ok(())
    }

    /// Removes a file from the demo's `user://`.
    pub fn remove(&self, name: &str) -> Result<()> {
        let remove = format!("run-as {PACKAGE} rm -f files/{name}");
        process::output(self.adb().args(["shell", &remove])).map(drop)
    }

    /// A zip in the demo's `user://`, once it is there.
    pub fn read_zip(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let read = format!("run-as {PACKAGE} cat files/{name}");
        // Unlike `shell`, `exec-out` leaves line ends alone. It passes on no exit code.
        let bytes = self.adb().args(["exec-out", &read]).output()?.stdout;
        Ok(ZipArchive::new(Cursor::new(&bytes))
            .is_ok()
            .then_some(bytes))
    }

    fn adb(&self) -> Command {
        let mut command = Command::new(&self.adb);
        command.args(["-s", &self.serial]);
        command
    }
}

/// Picks a serial number from what `adb devices -l` prints. Unless it is `wanted`, a device that
/// says it is something else, such as a phone, is left alone.
fn choose<'a>(listing: &'a str, wanted: Option<&str>) -> Result<&'a str> {
    let devices: Vec<_> = listing
        .lines()
        .filter(|line| !line.starts_with("List of") && !line.starts_with('*'))
        .filter_map(|line| line.split_once(char::is_whitespace))
        .filter(|(serial, details)| match wanted {
            Some(wanted) => *serial == wanted,
            None => details.contains("model:Quest") || !details.contains("model:"),
        })
        .map(|(serial, details)| (serial, details.trim_start()))
        .collect();
    let is_ready = |device: &&(&str, &str)| device.1.starts_with("device");
    let ready: Vec<_> = devices.iter().filter(is_ready).map(|d| d.0).collect();
    match (ready.as_slice(), devices.first()) {
        ([serial], _) => Ok(serial),
        ([], None) => bail!(
            "no Quest is connected. Turn on its developer mode in the Meta Horizon phone app, and \
             plug it in with a USB data cable. For another device, set ANDROID_SERIAL"
        ),
        ([], Some((_, state))) if state.starts_with("unauthorized") => {
            bail!("the headset does not trust this computer. Put it on, and allow USB debugging")
        }
        ([], Some((_, state))) if state.starts_with("no permissions") => bail!(
            "this user may not open the headset's USB port. Install Android's udev rules \
             (android-sdk-platform-tools-common on Debian), and plug it in again"
        ),
        ([], Some((serial, _))) => bail!("{serial} is offline. Wake it, and plug it in again"),
        _ => bail!(
            "several headsets are connected. Set ANDROID_SERIAL to one of {}",
            ready.join(", ")
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{files, workspace};

    const PHONE: &str = "P1   device usb:1-1 product:oriole model:Pixel_6 device:oriole\r\n";
    const QUEST: &str = "Q1   device usb:1-2 product:eureka model:Quest_3 device:eureka\r\n";

    fn chosen(devices: &[&str], wanted: Option<&str>) -> String {
        let listing = format!("List of devices attached\r\n{}\r\n", devices.concat());
        choose(&listing, wanted).map_or_else(|error| error.to_string(), str::to_owned)
    }

    #[test]
    fn the_quest_is_chosen_unless_another_device_is_named() {
        assert_eq!(chosen(&[PHONE, QUEST], None), "Q1");
        assert_eq!(chosen(&[PHONE, QUEST], Some("P1")), "P1");
    }

    #[test]
    fn each_obstacle_is_named_with_its_step() {
        let second = QUEST.replace("Q1", "Q2");
        for (devices, step) in [
            (&[][..], "developer mode"),
            (&[PHONE], "developer mode"),
            (&["Q1\tunauthorized usb:1-2\n"], "allow USB debugging"),
            (&["Q1\tno permissions (user in plugdev group)\n"], "udev"),
            (&["Q1\toffline\n"], "Wake it"),
            (&[QUEST, &second], "ANDROID_SERIAL to one of Q1, Q2"),
        ] {
            let message = chosen(devices, None);
            assert!(message.contains(step), "{message}");
        }
    }

    #[test]
    fn the_package_that_is_started_is_the_one_that_is_exported() -> Result<()> {
        let presets = files::read_text(&workspace::path("godot_project/export_presets.cfg"))?;
        let names: Vec<_> = presets
            .lines()
            .filter_map(|line| line.strip_prefix("package/unique_name="))
            .map(|name| name.trim_matches('"'))
            .collect();
        assert_eq!(names, [PACKAGE; 2]);
        Ok(())
    }
}
