//! Sockets and controls, and the bodies that they hold on an axis.
//!
//! Only what is held, moving or newly changed is looked at in a tick, so any number can stand idle.

mod control;
mod gizmo;
mod hands;
mod mount;
pub mod mounted;
mod notices;
mod presence;
mod riding;
mod shapes;
mod socket;
mod state;
mod system;
mod warnings;

pub use gizmo::TangibleMechanismGizmos;
pub use socket::drawing;
pub use state::shut_down;
