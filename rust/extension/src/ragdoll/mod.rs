//! `GhostRagdoll`: the hand's drive for any skeleton.

mod contacts;
mod gizmo;
mod holds;
mod lifecycle;
mod member;
mod model;
mod node;
mod overrides;
mod posing;
mod tap;
mod warnings;

pub use gizmo::TangibleRagdollGizmos;
use node::GhostRagdoll;
