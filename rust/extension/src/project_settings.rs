//! The project settings that hands need, the warnings about them, and the action that sets them.

use godot::classes::{EditorUndoRedoManager, ProjectSettings};
use godot::prelude::*;

pub const MENU_ITEM: &str = "Apply Recommended Tangible Settings";

const OPENXR: &str = "xr/openxr/enabled";
const HAND_TRACKING: &str = "xr/openxr/extensions/hand_tracking";
const XR_SHADERS: &str = "xr/shaders/enabled";
const INTERPOLATION: &str = "physics/common/physics_interpolation";
const TICK_RATE: &str = "physics/common/physics_ticks_per_second";

const RECOMMENDED_TICK_RATE: i64 = 90;
/// The slowest display of a common headset. Physics below it shows as judder.
const LOWEST_TICK_RATE: i64 = 72;

fn is_on(setting: &str) -> bool {
    ProjectSettings::singleton()
        .get_setting(setting)
        .booleanize()
}

fn tick_rate() -> i64 {
    let rate = ProjectSettings::singleton().get_setting(TICK_RATE);
    rate.try_to_relaxed().unwrap_or(0)
}

/// `tracked` tells whether the hand follows a tracker, and so needs XR.
pub fn warnings(tracked: bool) -> Vec<String> {
    let mut faults = Vec::new();
    if tracked && !is_on(OPENXR) {
        faults.push(("OpenXR is off, so no headset is used".to_owned(), OPENXR));
    }
    if tracked && !is_on(HAND_TRACKING) {
        let fault = "Hand tracking is off, so only controllers move this hand";
        faults.push((fault.to_owned(), HAND_TRACKING));
    }
    let rate = tick_rate();
    if rate < LOWEST_TICK_RATE {
        let fault = format!("Physics runs at {rate} Hz, slower than a headset, so the hand lags");
        faults.push((fault, TICK_RATE));
    }
    faults
        .iter()
        .map(|(fault, setting)| {
            format!("{fault}. Choose Project > Tools > {MENU_ITEM}, or change {setting}.")
        })
        .collect()
}

/// Each setting that is not yet as recommended, with its new value. A faster tick rate stays.
fn changes() -> Vec<(&'static str, Variant)> {
    let mut changes: Vec<_> = [OPENXR, HAND_TRACKING, XR_SHADERS, INTERPOLATION]
        .into_iter()
        .filter(|setting| !is_on(setting))
        .map(|setting| (setting, true.to_variant()))
        .collect();
    if tick_rate() < RECOMMENDED_TICK_RATE {
        changes.push((TICK_RATE, RECOMMENDED_TICK_RATE.to_variant()));
    }
    changes
}

/// Applies the recommended settings as one undoable action, and returns what to tell the user.
pub fn apply(history: &mut Gd<EditorUndoRedoManager>) -> String {
    let changes = changes();
    if changes.is_empty() {
        return "The project already has Tangible's recommended settings.".to_owned();
    }
    let settings = ProjectSettings::singleton();
    history.create_action(MENU_ITEM);
    for (setting, value) in &changes {
        history.add_do_property(&settings, *setting, value);
        history.add_undo_property(&settings, *setting, &settings.get_setting(*setting));
    }
    history.add_do_method(&settings, "save", &[]);
    history.add_undo_method(&settings, "save", &[]);
    history.commit_action();

    let list: Vec<String> = changes
        .iter()
        .map(|(setting, value)| format!("{setting} = {value}"))
        .collect();
    format!("Changed the project settings: {}.", list.join(", "))
}
