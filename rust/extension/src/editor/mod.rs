//! The editor plugin: gizmos, inspector tools and menu actions.

mod bone_map;
mod first_import;
mod gizmo;
mod grip_gizmo;
mod help;
mod plugin;

pub use help::correct_help;
