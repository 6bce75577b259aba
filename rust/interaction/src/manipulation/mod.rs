//! Moves, turns and scales an object with one hand or two.
//!
//! Everything is in world space. On each tick a [`Manipulation`] turns its pointers into a
//! [`Proposal`], [`Rule`]s constrain that to a goal, and the object is smoothed towards the goal.

mod constraint;
mod drive;
mod grip;
mod handlebar;
mod placement;
mod pointer;
mod proposal;
mod session;
mod settings;

pub use constraint::{Constraint, Rule, Stage, Start, fixed_axes, freedom};
pub use drive::{BodyDrive, BodyState, Obstacle, Velocity};
pub use placement::Placement;
pub use pointer::Pointer;
pub use proposal::Proposal;
pub use session::Manipulation;
pub use settings::{Modes, Settings, scale_range, smoothing_weight};
