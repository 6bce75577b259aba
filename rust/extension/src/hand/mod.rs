//! `PhysicsHandSkeleton` and its bones: what users set and see.

mod auto_add;
pub mod bone;
mod bone_table;
mod debug_view;
mod editing;
mod model;
pub mod node_ref;
mod present;
mod skeleton;
mod warnings;
mod wire;

pub use debug_view::DebugView;
pub use node_ref::NodeRef;
pub use present::{HandView, Presenter};
pub use skeleton::{HandConfig, PhysicsHandSkeleton};
pub use wire::Wire;
