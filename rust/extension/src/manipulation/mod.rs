//! `GenericManipulator` and its constraints.

mod body;
mod constraint;
mod events;
mod flags;
mod grabs;
mod hands;
mod hover;
mod lifecycle;
mod manipulator;
mod node_list;
mod picker;
mod resize;
mod sensor;
mod session;
mod signals;
mod system;
mod target;
mod warnings;

pub use picker::constraint_picker;
