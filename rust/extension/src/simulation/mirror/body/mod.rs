//! What the mirror keeps of one Godot body.

mod describe;
mod observe;

use glam::{Mat3, Vec3};
use godot::classes::{Engine, PhysicsBody3D};
use godot::prelude::*;
use tangible_hand::Pose;
use tangible_solver::{BodyId, BodyState, Mobility};

use super::owner::{Class, Owner};
use super::parts::Parts;

/// What seldom changes is read in every tick while a body is in play, and otherwise this often.
pub const REVIEW_TICKS: u64 = 4;
pub const NO_GRAB_GROUP: &str = "tangible_no_grab";

pub fn id_of(body: Rid) -> BodyId {
    BodyId(body.to_u64())
}

/// The body at the other end of a joint.
#[derive(Clone, Copy)]
pub struct Tie {
    pub rid: Rid,
    pub node: InstanceId,
    pub is_dynamic: bool,
}

pub struct Body {
    pub rid: Rid,
    pub node: Option<InstanceId>,
    pub owner: Owner,
    /// Found once, since a cast is slow.
    pub class: Class,
    pub last_found: u64,
    pub is_root: bool,
    pub state: Option<BodyState>,
    /// The part of its transform that is no pose.
    pub stretch: Mat3,
    /// Takes the pose that the solver is shown to the one in Godot, for a body aboard a vehicle.
    pub lead: Option<Pose>,
    pub ties: Vec<Tie>,
    is_vehicle: bool,
    is_worn: bool,
    exceptions: Vec<BodyId>,
    parts: Parts,
    gravity: Gravity,
    last_pose: Option<Pose>,
    last_transform: Option<Transform3D>,
    age: u64,
    was_in_play: bool,
}

/// Godot reports the gravity of its last step, but scripts often change its scale on a grab.
#[derive(Default)]
struct Gravity {
    scale: Option<f32>,
    unscaled: Option<Vec3>,
}

impl Gravity {
    fn foresee(&mut self, reported: Vec3, scale: f32) -> Vec3 {
        let before = self.scale.replace(scale).unwrap_or(scale);
        if before != 0.0 {
            self.unscaled = Some(reported / before);
        }
        self.unscaled
            .filter(|_| before != scale)
            .map_or(reported, |unscaled| unscaled * scale)
    }
}

impl Body {
    pub fn new(rid: Rid, node: Option<InstanceId>) -> Self {
        let owner = Owner::of(rid, node);
        Self {
            rid,
            node,
            class: owner.class(),
            owner,
            last_found: 0,
            is_root: false,
            state: None,
            stretch: Mat3::IDENTITY,
            lead: None,
            ties: Vec::new(),
            is_vehicle: false,
            is_worn: false,
            exceptions: Vec::new(),
            parts: Parts::default(),
            gravity: Gravity::default(),
            last_pose: None,
            last_transform: None,
            age: 0,
            was_in_play: false,
        }
    }

    /// Whether its end can be seen without a query.
    pub fn is_verifiable(&self) -> bool {
        !matches!(self.owner, Owner::Unknown)
    }

    pub fn is_alive(&self) -> bool {
        !self.is_verifiable() || self.owner.has(self.rid)
    }

    pub fn mask(&self) -> u32 {
        self.state.map_or(0, |state| state.mask)
    }

    pub fn is_dynamic(&self) -> bool {
        self.state
            .is_some_and(|state| !matches!(state.mobility, Mobility::Placed { .. }))
    }

    /// Its node, and all above that.
    pub fn lineage(&self) -> impl Iterator<Item = InstanceId> {
        self.node.into_iter().flat_map(crate::tree::lineage)
    }

    pub fn read_exceptions(&self) -> Vec<BodyId> {
        let body = match &self.owner {
            Owner::Object(node) if node.is_instance_valid() => node,
            _ => return Vec::new(),
        };
        // Godot prints an error for each excepted body that has since been freed, which is no fault.
        let mut engine = Engine::singleton();
        let printing = engine.is_printing_error_messages();
        engine.set_print_error_messages(false);
        let others = body
            .clone()
            .try_call("get_collision_exceptions", &[])
            .unwrap_or_default();
        engine.set_print_error_messages(printing);
        let others = others
            .try_to::<Array<Option<Gd<PhysicsBody3D>>>>()
            .unwrap_or_default();
        others
            .iter_shared()
            .flatten()
            .map(|other| id_of(other.get_rid()))
            .collect()
    }
}
