//! `PhysicsHandSkeleton` and its bones: what users set and see.

mod auto_add;
pub mod bone;
mod bone_table;
mod config;
mod debug_view;
mod editing;
mod lifecycle;
mod model;
pub mod node_ref;
mod present;
mod refusal;
mod rivals;
mod skeleton;
mod warnings;
mod wire;

pub use config::HandConfig;
pub use debug_view::DebugView;
pub use node_ref::NodeRef;
pub use present::{HandView, Presenter};
pub use skeleton::PhysicsHandSkeleton;
pub use wire::Wire;
