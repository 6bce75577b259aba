//! Who may take what, and who has it.

pub mod catalog;
mod grabbable;
pub mod hand_state;
mod highlight;
pub mod registry;
pub mod relations;
mod warnings;
