//! `PhysicsConstraint2D` and `PhysicsRig2D`.
//!
//! The nodes only hold settings. One `driver` moves all bones in batches: the `stage` sorts them
//! into groups, one for each rig or skeleton, and each `group` keeps its chains as a flat list.

mod bake;
mod bake_button;
mod bone;
mod chains;
mod constraint;
mod driver;
mod group;
mod guard;
mod member;
mod modified;
mod playback;
mod preview;
mod preview_state;
mod rest_pose;
mod rig;
mod setters;
mod stage;
mod warnings;
mod watch;

pub use stage::shut_down;
