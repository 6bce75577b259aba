//! Who may take what, and who has it.

pub mod claims;
pub mod hand_state;
