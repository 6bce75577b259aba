//! Who may take what, and who has it.

pub mod hand_state;
pub mod registry;
