//! Bodies with one degree of freedom: buttons, sliders, hinges, and what slides into a socket.

mod guide;
mod switch;
mod travel;

pub use guide::Guide;
pub use switch::Switch;
pub use travel::{Bulk, Impact, Motion, Motor, Travel};
