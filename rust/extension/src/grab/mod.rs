//! Who may take what, and who has it.

pub mod catalog;
mod gizmo;
mod grabbable;
mod grip;
pub mod hand_state;
mod highlight;
pub mod registry;
pub mod relations;
mod warnings;

pub use gizmo::TangibleGripGizmos;
pub use grip::HandGrip3D;
