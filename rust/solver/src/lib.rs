//! Force-limited trees of bodies that chase a ghost pose, on Rapier.
//!
//! Godot owns the user's world. A [`World`] holds only the [`Actor`]s (hands and ragdolls) and
//! proxy bodies for the bodies near them, and Rapier is given only those that may touch in this tick.
//! One tick is:
//!
//! 1. aim each actor at its ghost;
//! 2. [`World::observe`] the bodies in [`World::region`];
//! 3. [`World::step`];
//! 4. read the actors' poses and contacts, and hand [`World::write_backs`] back to Godot.
//!
//! Poses that cross the crate's boundary are in Godot's world space. Inside, they are relative to an
//! origin near the player, because slow motion rounds away in `f32` two kilometers out.

mod actor;
mod contact;
mod grab;
mod hand;
mod motion;
mod ragdoll;
mod settings;
mod shape;
mod world;

pub use actor::{Actor, BoneDef, BoneGoal, Capsule, Tuning};
pub use contact::{BoneId, Contact, ContactChange, ContactTracker, Other};
pub use grab::{GrabRules, Grip, Landing, Strike, closed_hand};
pub use hand::{HandBone, HandEvent, PhysicsHand, Tracking};
pub use motion::{Twist, extrapolate};
pub use ragdoll::{
    BoneOverride, Build, Figure, FigureBone, GhostNeed, GhostPose, Layout, Ragdoll,
    RagdollSettings, Shown,
};
pub use rapier3d::parry::bounding_volume::Aabb;
pub use settings::*;
pub use shape::{Points, Shape};
pub use world::{
    ActorId, BodyId, BodyState, ClimbMode, Climber, Dynamics, Freedom, JointDrive, Linkage,
    Mobility, Mount, MountAxis, Part, Region, Work, World, WriteBack,
};
