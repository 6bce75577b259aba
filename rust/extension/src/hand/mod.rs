//! `PhysicsHandSkeleton` and its bones: what users set and see, and its `member` in the simulation.

mod auto_add;
pub mod bone;
mod bone_table;
mod bones;
mod config;
mod debug_view;
mod display;
mod editing;
mod lifecycle;
mod member;
mod model;
mod present;
mod refusal;
mod rivals;
mod skeleton;
mod view;
mod warnings;

pub use config::HandConfig;
pub use debug_view::DebugView;
pub use display::Presenter;
pub use skeleton::PhysicsHandSkeleton;
pub use view::HandView;
