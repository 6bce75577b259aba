//! `PhysicsHandSkeleton` and its bones: what users set and see, and its `member` in the simulation.

mod auto_add;
pub mod bone;
mod bone_table;
mod config;
mod debug_view;
mod editing;
mod lifecycle;
mod member;
mod model;
mod present;
mod refusal;
mod rivals;
mod skeleton;
mod warnings;

pub use config::HandConfig;
pub use debug_view::DebugView;
pub use present::{HandView, Presenter};
pub use skeleton::PhysicsHandSkeleton;
