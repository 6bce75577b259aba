//! `HandRaycaster` and `HandPanel3D`: pointing, touching, dragging and teleporting.
//!
//! The nodes hold only settings and results. All state that spans ticks belongs to `system`,
//! so user code may free or change any node while events are delivered.

mod bounded;
mod casts;
mod delivery;
mod hand_teleport;
mod mouse_event;
mod panel;
mod pointer;
mod press;
mod raycaster;
mod reading;
mod search;
mod settings;
mod shader;
mod system;
mod target;
mod teleport;
mod visuals;

pub use system::shut_down;
