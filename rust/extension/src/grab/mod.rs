//! Who may take what, and who has it.

pub mod catalog;
mod grip;
pub mod hand_state;
pub mod highlight;
pub mod registry;
pub mod relations;
pub mod warnings;

pub use grip::HandGrip3D;
