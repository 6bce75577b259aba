//! Hand anatomy, fitting, gestures, rig detection and recordings.
//!
//! Lengths are in meters and angles in radians. Joint frames use Godot's axes: +Y towards the
//! fingertip, +Z out of the palm, and flexion positive about +X on both hands.

pub mod anatomy;

pub mod controller;

pub mod gesture;

pub mod input;

mod joint;

pub mod mesh;

mod pose;

pub mod simulated_input;

pub mod recording;

pub mod rig;

pub use joint::{Finger, JOINT_COUNT, Joint, Side};
pub use pose::{HandPose, Pose};
