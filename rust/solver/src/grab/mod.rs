//! How a body is attached to an actor.

mod friction_anchor;
mod hold;
mod weld;

pub(crate) use hold::Hold;
pub(crate) use weld::Weld;
