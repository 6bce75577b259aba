//! Reads pinches and grasps from the pose of a hand.

mod amounts;
mod closure;
mod grasp;
mod intent;
mod pinch;
mod stroke;

pub use amounts::{Amounts, FIST_BEND};
pub use closure::{Closure, FINGER_LEVER};
pub use grasp::{GraspDetector, grasp_point};
pub use intent::{Buttons, Intent, Reading};
pub(crate) use pinch::PinchDetector;
pub use pinch::{pinch_point, pinch_strength};
