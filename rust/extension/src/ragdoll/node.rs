//! The ragdoll's node: its properties, methods and signals.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::classes::Skeleton3D;
use godot::prelude::*;
use tangible_solver::{Ragdoll, RagdollSettings};

use crate::hand::PhysicsHandSkeleton;
use crate::inspector::refresh_editor;
use crate::node_ref::NodeRef;
use crate::validate::{between, store};

/// Makes any [Skeleton3D] physical: it follows its animation with limited force.
///
/// Assign a [member skeleton], and nothing else is needed. The animated pose is the *ghost*, which
/// passes through everything. The skeleton chases it, stops at walls, pushes loose bodies, gives way
/// to a [PhysicsHandSkeleton] and comes back. Bodies and colliders are chosen from the skeleton and
/// its meshes; [member bone_overrides] corrects them. This node's own transform has no effect.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct GhostRagdoll {
    /// While off, the skeleton shows its own pose and touches nothing.
    #[export]
    #[var(set)]
    #[init(val = true)]
    pub(super) enabled: bool,
    /// The skeleton that is simulated and posed.
    #[export]
    #[var(set)]
    pub(super) skeleton: NodeRef<Skeleton3D>,
    /// Another skeleton to follow, to wherever it is in the world. Bones are matched by name. With
    /// none, [member skeleton] follows its own animated pose.
    #[export]
    #[var(set)]
    pub(super) ghost: NodeRef<Skeleton3D>,

    /// The force with which the hips resist a push, in newtons. Each joint's limit is in
    /// proportion. What the ghost's own motion needs comes on top. At 0 the body falls limp.
    #[export_group(name = "Physics")]
    #[export(range = (0.0, 2000.0, 1.0, or_greater, suffix = "N"))]
    #[var(set)]
    #[init(val = RagdollSettings::default().strength)]
    pub(super) strength: f32,
    /// The mass of the whole ragdoll, in kilograms. Its bodies share it by their volume.
    #[export(range = (0.1, 200.0, 0.1, or_greater, suffix = "kg"))]
    #[var(set)]
    #[init(val = 70.0)]
    pub(super) mass: f32,
    /// The friction of its colliders. Of two that touch, the lower counts. Unless it is limp,
    /// its feet slide freely.
    #[export(range = (0.0, 1.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = RagdollSettings::default().friction)]
    pub(super) friction: f32,
    /// How far a bone may be kept from its ghost before the ragdoll is put back there, in meters
    /// for a figure of human size.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = RagdollSettings::default().stuck_distance)]
    pub(super) stuck_distance: f32,
    /// Whether its parts stop each other. Neighbors never do, nor parts that overlap in the ghost's
    /// pose.
    #[export]
    #[var(set)]
    #[init(val = true)]
    pub(super) self_collision: bool,
    /// Whether a human figure gets human joints: hinged elbows and knees, and ranges for the rest.
    /// An animation may go beyond them.
    #[export]
    #[var(set)]
    #[init(val = true)]
    pub(super) joint_limits: bool,
    /// Whether hands can take hold of it. Turning it off makes them let go.
    #[export]
    #[var(set)]
    #[init(val = true)]
    pub(super) grabbable: bool,
    /// The [RigidBody3D] or [CharacterBody3D] that carries the ghost. It receives the ragdoll's
    /// reaction. The ragdoll passes through it, and through hands that have the same root.
    #[export]
    #[var(set, hint = NODE_TYPE, hint_string = "RigidBody3D,CharacterBody3D")]
    pub(super) physics_root: NodeRef<Node3D>,
    /// The mass of a [CharacterBody3D] root, in kilograms. A [RigidBody3D] has its own.
    #[export(range = (1.0, 200.0, 0.1, or_greater, suffix = "kg"))]
    #[var(set)]
    #[init(val = 80.0)]
    pub(super) root_mass: f32,

    /// The layers on which areas and casts find the ragdoll. They report this node.
    #[export_group(name = "Collision", prefix = "collision_")]
    #[export(flags_3d_physics)]
    #[var(set)]
    #[init(val = 1 << 18)]
    pub(super) collision_layer: i64,
    /// The layers that the ragdoll touches. It meets hands and other ragdolls whatever the layers.
    #[export(flags_3d_physics)]
    #[var(set)]
    #[init(val = RagdollSettings::default().collision_mask.into())]
    pub(super) collision_mask: i64,

    /// Changes to single bones. Each key is a bone's name, and each value a dictionary with any of:
    /// `simulated` (whether it is a body of its own), `strength` (a factor, also for the bones
    /// beyond it), `collides` (also for the bones beyond it), `mass` (kg), `radius` (m),
    /// `min_angles` and `max_angles` (each a [Vector3]: its range about its own axes, in radians from
    /// its rest) and `max_bend` (in place of a range, how far it can be forced from the ghost's pose).
    #[export_group(name = "Bones")]
    #[export]
    #[var(set)]
    pub(super) bone_overrides: VarDictionary,
    /// Draws the colliders (green) and the contacts (red) over everything, in the running game.
    #[export]
    #[var(set)]
    pub(super) debug_view: bool,

    /// Nodes that the ragdoll passes through.
    pub(super) exceptions: Vec<InstanceId>,
    pub(super) changes: Changes,
    base: Base<Node3D>,
}

/// Tells a ragdoll's member to read the node again. Looking in each tick would be much of what a
/// resting one costs.
#[derive(Clone, Default)]
pub(super) struct Changes(Arc<AtomicBool>);

impl Changes {
    pub fn note(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether there were any since this was last called.
    pub fn take(&self) -> bool {
        self.0.swap(false, Ordering::Relaxed)
    }
}

#[godot_api]
impl GhostRagdoll {
    /// Emitted in each physics tick, once the ragdoll has its new pose.
    #[signal]
    pub fn pose_updated();

    /// The ragdoll began to touch [param body], which may be a hand or another ragdoll. It is not
    /// emitted for that body again until after [signal contact_ended]. [param bone] is an index in
    /// [member skeleton]; [param point] and [param normal] are global. [param impulse], in N·s, and
    /// the closing [param speed], in m/s, tell how hard the impact was.
    #[signal]
    pub fn contact_started(
        body: Gd<Node3D>,
        bone: i64,
        point: Vector3,
        normal: Vector3,
        impulse: f32,
        speed: f32,
    );

    /// No part of the ragdoll touches [param body] any more. It is null if it was freed.
    #[signal]
    pub fn contact_ended(body: Option<Gd<Node3D>>);

    /// [param hand] took hold of [param bone], an index in [member skeleton].
    #[signal]
    pub fn grabbed(hand: Gd<PhysicsHandSkeleton>, bone: i64);

    /// [param hand] let go. It is null if it was freed.
    #[signal]
    pub fn released(hand: Option<Gd<PhysicsHandSkeleton>>);

    /// The ragdoll was stuck further than [member stuck_distance] from its ghost, and was put back.
    #[signal]
    pub fn recovered();

    /// The global transform, without scale, of any [param bone] of [member skeleton] as of the last
    /// tick. While the ragdoll is not simulated, it is the skeleton's own.
    #[func]
    fn get_bone_transform(&self, bone: i64) -> Transform3D {
        self.bone_pose(bone, "get_bone_transform", Ragdoll::pose)
    }

    /// As [method get_bone_transform], but where the ghost wants the [param bone].
    #[func]
    fn get_ghost_transform(&self, bone: i64) -> Transform3D {
        self.bone_pose(bone, "get_ghost_transform", Ragdoll::ghost_pose)
    }

    /// The indices in [member skeleton] of the bones that are bodies, parents first. All others
    /// ride on one of these in the ghost's pose.
    #[func]
    fn get_simulated_bones(&self) -> PackedInt32Array {
        let layout = self.layout();
        layout
            .iter()
            .flat_map(|layout| layout.simulated_bones())
            .map(|bone| bone as i32)
            .collect()
    }

    /// The radius of the thickest capsule on the body that carries [param bone], in meters. It is 0
    /// if there is none.
    #[func]
    fn get_bone_radius(&self, bone: i64) -> f32 {
        self.layout()
            .map_or(0.0, |layout| layout.radius(bone as usize))
    }

    /// Shoves the whole ragdoll in the next tick. [param impulse] is global, in N·s.
    #[func]
    fn apply_central_impulse(&self, impulse: Vector3) {
        self.shove(impulse, None);
    }

    /// Strikes the part that is nearest to the global [param point] in the next tick.
    /// [param impulse] is global, in N·s.
    #[func]
    fn apply_impulse_at(&self, impulse: Vector3, point: Vector3) {
        self.shove(impulse, Some(point));
    }

    /// Puts the ragdoll on its ghost in the next tick, without striking anything on the way.
    #[func]
    fn snap_to_ghost(&self) {
        self.ask(|member| member.ragdoll.snap_to_ghost());
    }

    /// Lets the ragdoll pass through [param body], and through the bodies, hands and ragdolls below it.
    #[func]
    fn add_collision_exception_with(&mut self, body: Gd<Node>) {
        self.changes.note();
        self.exceptions
            .retain(|id| id.lookup_validity() && *id != body.instance_id());
        self.exceptions.push(body.instance_id());
    }

    /// Undoes [method add_collision_exception_with].
    #[func]
    fn remove_collision_exception_with(&mut self, body: Gd<Node>) {
        self.changes.note();
        self.exceptions.retain(|id| *id != body.instance_id());
    }

    #[func]
    fn set_enabled(&mut self, value: bool) {
        self.changes.note();
        self.enabled = value;
    }

    #[func]
    fn set_self_collision(&mut self, value: bool) {
        self.changes.note();
        self.self_collision = value;
    }

    #[func]
    fn set_grabbable(&mut self, value: bool) {
        self.changes.note();
        self.grabbable = value;
    }

    #[func]
    fn set_debug_view(&mut self, value: bool) {
        self.changes.note();
        self.debug_view = value;
    }

    #[func]
    fn set_skeleton(&mut self, value: Option<Gd<Skeleton3D>>) {
        self.changes.note();
        self.skeleton.set(value);
        refresh_editor(&mut self.base_mut(), false);
    }

    #[func]
    fn set_ghost(&mut self, value: Option<Gd<Skeleton3D>>) {
        self.changes.note();
        self.ghost.set(value);
        refresh_editor(&mut self.base_mut(), false);
    }

    #[func]
    fn set_strength(&mut self, value: f32) {
        self.changes.note();
        store(
            &mut self.strength,
            between(0.0, 1e6)(value),
            "GhostRagdoll.strength",
        );
    }

    #[func]
    fn set_mass(&mut self, value: f32) {
        self.changes.note();
        store(
            &mut self.mass,
            between(0.1, 1e4)(value),
            "GhostRagdoll.mass",
        );
    }

    #[func]
    fn set_friction(&mut self, value: f32) {
        self.changes.note();
        store(
            &mut self.friction,
            between(0.0, 10.0)(value),
            "GhostRagdoll.friction",
        );
    }

    #[func]
    fn set_stuck_distance(&mut self, value: f32) {
        self.changes.note();
        store(
            &mut self.stuck_distance,
            between(0.0, 1e6)(value),
            "GhostRagdoll.stuck_distance",
        );
    }

    #[func]
    fn set_joint_limits(&mut self, value: bool) {
        self.changes.note();
        self.joint_limits = value;
        refresh_editor(&mut self.base_mut(), false);
    }

    #[func]
    fn set_physics_root(&mut self, value: Option<Gd<Node3D>>) {
        self.changes.note();
        self.physics_root.set(value);
        refresh_editor(&mut self.base_mut(), true);
    }

    #[func]
    fn set_root_mass(&mut self, value: f32) {
        self.changes.note();
        store(
            &mut self.root_mass,
            between(0.1, 1e6)(value),
            "GhostRagdoll.root_mass",
        );
    }

    #[func]
    fn set_collision_layer(&mut self, value: i64) {
        self.changes.note();
        self.collision_layer = (value as u32).into();
    }

    #[func]
    fn set_collision_mask(&mut self, value: i64) {
        self.changes.note();
        self.collision_mask = (value as u32).into();
    }

    #[func]
    fn set_bone_overrides(&mut self, value: VarDictionary) {
        self.changes.note();
        self.bone_overrides = value;
        refresh_editor(&mut self.base_mut(), false);
    }
}
