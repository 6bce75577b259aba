//! Reads pinches and grasps from the pose of a hand.

mod closing;
mod grasp;
mod intent;
mod pinch;

pub use closing::ClosingDetector;
pub use grasp::{GraspDetector, grasp_point};
pub use intent::Buttons;
pub use pinch::{PinchDetector, pinch_point, pinch_strength};
