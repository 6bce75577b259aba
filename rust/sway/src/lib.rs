//! Secondary motion for 2D bones: hair, cloth and tails that lag behind a pose and spring back.
//!
//! Units are Godot's: pixels, seconds and radians, with Y down and clockwise positive. Each frame,
//! place a [`Link`] for every bone, parents first, and pass it through that bone's [`Constraint`]s.

mod character_space;
mod constraint;
mod link;
mod own_pose;
mod placement;
mod settings;
mod spring;
pub mod timeline;

pub use character_space::CharacterSpace;
pub use constraint::{Constraint, Shape};
pub use link::Link;
pub use own_pose::{OwnPose, Phase};
pub use placement::TransformParts;
pub use settings::{Channels, Dynamics, Environment, Settings, Tuning, range};
