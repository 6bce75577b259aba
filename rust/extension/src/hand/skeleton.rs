//! The hand's node: its properties, constants and signals.

use std::rc::Rc;

use godot::classes::{Material, Skeleton3D};
use godot::prelude::*;
use tangible_hand::Joint;
use tangible_solver::HandSettings;

use super::bone_table::BoneTable;
use super::display::{Display, Presenter};
use crate::inspector::refresh_editor;
use crate::node_ref::NodeRef;
use crate::validate::{self, Checked, between, choice};

/// A physical hand that follows hand tracking, stops at obstacles and pushes, grabs and climbs.
///
/// Add it below an [XROrigin3D] and choose its [member hand]: it needs nothing else. The tracked
/// pose is the *ghost*, which passes through everything; the hand chases it with limited force.
/// This node follows the solved wrist, so its children ride along.
///
/// With no bone nodes below it, the hand uses those of [member bone_preset]. To tune single bones,
/// press Auto Add Bones, or add any mix of [RigidBodyHandBone],
/// [RigidBodyConfigurableJointHandBone], [ConfigurableJointHandBone] and [HingeJointHandBone].
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct PhysicsHandSkeleton {
    /// While off, the hand is not simulated and touches nothing. Switching it changes neither its
    /// rest pose nor its limits.
    #[export]
    #[init(val = true)]
    pub(super) enabled: bool,
    /// Which hand this is: [constant HAND_LEFT] or [constant HAND_RIGHT].
    #[export]
    #[var(set, hint = ENUM, hint_string = "Left,Right")]
    pub(super) hand: i64,
    /// The bones that the hand uses while it has no bone nodes, and that
    /// [method auto_add_bones] makes: one of the `PRESET_` constants.
    #[export]
    #[var(set, hint = ENUM, hint_string = "Articulated,Rigid Bodies,Kinematic")]
    pub(super) bone_preset: i64,
    /// The inspector's button for [method auto_add_bones]. It can be undone.
    #[export_tool_button(fn = Self::press_auto_add, name = "Auto Add Bones", icon = "Bone")]
    auto_add_bones_button: PhantomVar<Callable>,

    /// The name of the [XRHandTracker] to follow. Empty means the standard one of that side.
    #[export_group(name = "Tracking")]
    #[export]
    #[var(set)]
    pub(super) tracker: StringName,
    /// A skeleton to follow in place of a tracker, such as an animated or a networked hand.
    #[export]
    #[var(set)]
    pub(super) ghost: NodeRef<Skeleton3D>,
    /// Poses the hand from grip and trigger while only a controller is tracked.
    #[export]
    #[init(val = true)]
    pub(super) controller_fallback: bool,
    /// Scales the pulses that a controller gives by itself: on impacts, grabs and presses. 0 turns
    /// them off. It does not change those of [method pulse].
    #[export(range = (0.0, 2.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = 1.0)]
    pub(super) haptics: f32,
    /// For how many seconds a hand that lost tracking keeps what it holds.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = HandSettings::default().tracking_grace)]
    pub(super) tracking_grace: f32,
    /// How far the hand may trail its ghost before it returns to it, in meters.
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = HandSettings::default().stuck_distance)]
    pub(super) stuck_distance: f32,
    /// The name under which the solved hand is published as an [XRHandTracker], for
    /// [XRHandModifier3D] and other addons to follow. Empty means `/tangible/hand/left` or
    /// `/tangible/hand/right`, if that name is free.
    #[export]
    #[var(set)]
    pub(super) published_tracker: StringName,

    /// The layers on which areas and casts find the hand. They report this node.
    #[export_group(name = "Collision", prefix = "collision_")]
    #[export(flags_3d_physics)]
    #[var(set)]
    #[init(val = 1 << 17)]
    pub(super) collision_layer: i64,
    /// The layers that the hand touches, whatever the masks of the bodies there. Hands always
    /// meet each other.
    #[export(flags_3d_physics)]
    #[var(set)]
    #[init(val = HandSettings::default().collision_mask.into())]
    pub(super) collision_mask: i64,

    /// The most force that the wrist exerts, in newtons.
    #[export_group(name = "Physics")]
    #[export(range = (0.0, 1000.0, 1.0, or_greater, suffix = "N"))]
    #[var(set)]
    #[init(val = HandSettings::default().strength)]
    pub(super) strength: f32,
    /// The most torque that the wrist exerts, in newton meters. With less, a long tool droops and
    /// swings slowly. -1 follows [member strength], as if that acted on a lever of 0.1 m.
    #[export(range = (-1.0, 100.0, 0.1, or_greater, suffix = "N·m"))]
    #[var(set)]
    #[init(val = validate::AUTOMATIC)]
    pub(super) wrist_torque: f32,
    /// How the hand takes hold of bodies: one of the `GRAB_` constants.
    #[export]
    #[var(set, hint = ENUM, hint_string = "Assisted,Friction,Manual")]
    pub(super) grab_mode: i64,
    /// How far from closing fingers a loose body may lie and still be taken under
    /// [constant GRAB_ASSISTED], in meters. A controller reaches 5 cm more, from its grip pose. 0
    /// asks for opposing contacts.
    #[export(range = (0.0, 0.1, 0.001, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = HandSettings::default().grab_reach)]
    pub(super) grab_reach: f32,
    /// From how many meters the hand can pull a body that is [member HandGrabbable.pullable], under
    /// [constant GRAB_ASSISTED]. 0 turns that off.
    #[export(range = (0.0, 20.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 5.0)]
    pub(super) pull_distance: f32,
    /// The player's [RigidBody3D] or [CharacterBody3D]. It receives the hands' reaction, so that
    /// the player can climb and push off. Neither hands nor held bodies collide with it.
    #[export]
    #[var(set, hint = NODE_TYPE, hint_string = "RigidBody3D,CharacterBody3D")]
    pub(super) physics_root: NodeRef<Node3D>,
    /// The mass of a [CharacterBody3D] root, in kilograms. A [RigidBody3D] has its own.
    #[export(range = (1.0, 200.0, 0.1, or_greater, suffix = "kg"))]
    #[var(set)]
    #[init(val = 80.0)]
    pub(super) root_mass: f32,
    /// The most force that the wrist exerts while it carries the player, in newtons. 0 sends no
    /// reaction to [member physics_root].
    #[export(range = (0.0, 5000.0, 1.0, or_greater, suffix = "N"))]
    #[var(set)]
    #[init(val = HandSettings::default().climb_strength)]
    pub(super) climb_strength: f32,
    /// When the hand moves a player who stands on the ground: one of the `CLIMB_` constants.
    #[export]
    #[var(set, hint = ENUM, hint_string = "Holds,Any Contact")]
    pub(super) climb_mode: i64,

    /// The skeleton of your own hand model or avatar, which is then posed from the solved hand.
    /// Its bones are found by name and by shape. With none, the built-in mesh is shown.
    #[export_group(name = "Appearance")]
    #[export]
    #[var(set)]
    pub skeleton: NodeRef<Skeleton3D>,
    /// Whether the built-in mesh is drawn.
    #[export]
    #[var(set)]
    #[init(val = true)]
    pub(super) show_mesh: bool,
    /// The built-in mesh's material. With none, it has a plain one of its own.
    #[export]
    #[var(set, hint = RESOURCE_TYPE, hint_string = "BaseMaterial3D,ShaderMaterial")]
    pub(super) material: Option<Gd<Material>>,
    /// Bends the arm of an avatar in [member skeleton] as far as is needed to reach the hand. An arm
    /// that reaches it already, as by your own IK, is left alone.
    #[export]
    #[var(set)]
    #[init(val = true)]
    pub(super) arm_ik: bool,
    /// Draws the ghost while the hand is held back from it.
    #[export]
    #[var(set)]
    pub(super) show_ghost: bool,
    /// Draws the colliders (green), the contacts (red) and the ghost (blue) over everything, in
    /// the running game. A label says why the thing at the hand would not be taken.
    #[export]
    #[var(set)]
    pub(super) debug_view: bool,
    /// Corrections to the bones that were detected in [member skeleton]. Each key is an
    /// [enum XRHandTracker.HandJoint], and each value the name of its bone, or `""` for no bone.
    /// All other joints are still detected.
    #[export_group(name = "Bone Map")]
    #[export]
    #[var(set)]
    pub bone_overrides: VarDictionary,

    /// Nodes that the hand passes through.
    pub exceptions: Vec<InstanceId>,
    pub presenter: Rc<Presenter>,
    pub(super) bone_table: BoneTable,
    pub(super) display: Display,
    base: Base<Node3D>,
}

#[godot_api]
impl PhysicsHandSkeleton {
    /// The left hand.
    #[constant]
    const HAND_LEFT: i64 = 0;
    /// The right hand.
    #[constant]
    const HAND_RIGHT: i64 = 1;

    /// A force-limited, jointed hand: a [ConfigurableJointHandBone] at the wrist and at each
    /// knuckle, and a [HingeJointHandBone] at each joint beyond.
    #[constant]
    const PRESET_ARTICULATED: i64 = 0;
    /// Every bone is a [RigidBodyHandBone], moved by its velocity.
    #[constant]
    const PRESET_RIGID_BODIES: i64 = 1;
    /// Every bone is a kinematic [RigidBodyHandBone]. The hand pushes, and nothing stops it.
    #[constant]
    const PRESET_KINEMATIC: i64 = 2;

    /// A hand that closes at a body takes it, from up to [member grab_reach], and holds it rigidly.
    /// Bodies in the group `tangible_no_grab` are skipped. Static ones are taken only by fingers
    /// that close on them, and only when there is a [member physics_root].
    #[constant]
    const GRAB_ASSISTED: i64 = 0;
    /// Only the fingers' friction holds a body.
    #[constant]
    const GRAB_FRICTION: i64 = 1;
    /// Only [method grab] takes hold. Only [method release], a tracking timeout or a recovery
    /// lets go.
    #[constant]
    const GRAB_MANUAL: i64 = 2;

    /// A player who stands on the ground is moved only by a hold on something fixed, or by pulling
    /// down from above the shoulders. Off the ground, every contact counts.
    #[constant]
    const CLIMB_HOLDS: i64 = 0;
    /// Every contact with something fixed moves the player, as a flat hand on a table does.
    #[constant]
    const CLIMB_ANY_CONTACT: i64 = 1;

    /// Emitted in each physics tick, once the hand has its new pose.
    #[signal]
    pub fn pose_updated();

    /// The hand began to touch [param body]. It is not emitted for that body again until after
    /// [signal contact_ended]. [param joint] is the [enum XRHandTracker.HandJoint] of the bone
    /// that touched; [param point] and [param normal] are global. [param impulse], in N·s, and
    /// the closing [param speed], in m/s, tell how loud the impact was.
    #[signal]
    pub fn contact_started(
        body: Gd<Node3D>,
        joint: i64,
        point: Vector3,
        normal: Vector3,
        impulse: f32,
        speed: f32,
    );

    /// No part of the hand touches [param body] any more. It is null if it was freed.
    #[signal]
    pub fn contact_ended(body: Option<Gd<Node3D>>);

    /// The hand took hold of [param body].
    #[signal]
    pub fn grabbed(body: Gd<Node3D>);

    /// The hand let go of [param body]. It is null if it was freed.
    #[signal]
    pub fn released(body: Option<Gd<Node3D>>);

    /// The tracker lost the hand, which keeps what it holds for [member tracking_grace].
    #[signal]
    pub fn tracking_lost();

    /// The tracker found the hand again.
    #[signal]
    pub fn tracking_regained();

    /// Tracking stayed lost for longer than [member tracking_grace], and the hand let go.
    #[signal]
    pub fn tracking_timed_out();

    /// The hand was stuck further than [member stuck_distance] from its ghost, and returned to it.
    #[signal]
    pub fn recovered();

    /// Adds a bone of [member bone_preset] at each of the preset's joints that has none, and
    /// returns how many it added. Bones that are already below this node stay as they are. The new
    /// ones are saved with the scene.
    #[func(gd_self)]
    fn auto_add_bones(this: Gd<Self>) -> i64 {
        Self::add_missing_bones(this)
    }

    /// The bone nodes in use, ordered by joint. In a running game with no bones of your own, these
    /// are the preset's: they can be edited, are never saved, and give way to any that you add.
    #[func]
    fn get_bones(&mut self) -> Array<Gd<Node3D>> {
        self.hand_out(&Joint::ALL);
        let bones = self.sorted_bones();
        bones.into_iter().map(DynGd::into_gd).collect()
    }

    /// The bone node at [param joint], an [enum XRHandTracker.HandJoint], or null if it has none.
    #[func]
    fn get_bone(&mut self, joint: i64) -> Option<Gd<Node3D>> {
        let joint = Joint::from_index(joint)?;
        self.hand_out(&[joint]);
        let members = self.current_members();
        let member = members.iter().find(|member| member.joint == joint)?;
        Some(member.bone.clone().into_gd())
    }

    /// The index in [member skeleton] of the bone that stands for [param joint], an
    /// [enum XRHandTracker.HandJoint], or -1 if there is none. Each call searches the skeleton, so
    /// keep the result.
    #[func]
    fn get_skeleton_bone(&self, joint: i64) -> i32 {
        Joint::from_index(joint)
            .and_then(|joint| self.mapping()?.ok()?.bone(joint))
            .unwrap_or(-1)
    }

    #[func]
    fn set_bone_overrides(&mut self, value: VarDictionary) {
        self.bone_overrides = value;
        self.rest_pose_changed();
    }

    #[func]
    fn set_hand(&mut self, value: i64) {
        if store(&mut self.hand, choice(2)(value), "hand") {
            self.rest_pose_changed();
        }
    }

    #[func]
    fn set_bone_preset(&mut self, value: i64) {
        if store(&mut self.bone_preset, choice(3)(value), "bone_preset") {
            self.bone_table.invalidate();
        }
    }

    #[func]
    fn set_tracker(&mut self, value: StringName) {
        self.tracker = value;
        self.base_mut().update_configuration_warnings();
    }

    #[func]
    fn set_ghost(&mut self, value: Option<Gd<Skeleton3D>>) {
        self.ghost.set(value);
        refresh_editor(&mut self.base_mut(), true);
    }

    #[func]
    fn set_tracking_grace(&mut self, value: f32) {
        let value = between(0.0, 1e6)(value);
        store(&mut self.tracking_grace, value, "tracking_grace");
    }

    #[func]
    fn set_stuck_distance(&mut self, value: f32) {
        let value = between(0.0, 1e6)(value);
        store(&mut self.stuck_distance, value, "stuck_distance");
    }

    #[func]
    fn set_published_tracker(&mut self, value: StringName) {
        self.published_tracker = value;
        self.base_mut().update_configuration_warnings();
    }

    #[func]
    fn set_collision_layer(&mut self, value: i64) {
        self.collision_layer = (value as u32).into();
    }

    #[func]
    fn set_collision_mask(&mut self, value: i64) {
        self.collision_mask = (value as u32).into();
    }

    #[func]
    fn set_strength(&mut self, value: f32) {
        store(&mut self.strength, between(0.0, 1e6)(value), "strength");
    }

    #[func]
    fn set_wrist_torque(&mut self, value: f32) {
        store(
            &mut self.wrist_torque,
            validate::gain(value),
            "wrist_torque",
        );
    }

    #[func]
    fn set_haptics(&mut self, value: f32) {
        store(&mut self.haptics, between(0.0, 100.0)(value), "haptics");
    }

    #[func]
    fn set_grab_mode(&mut self, value: i64) {
        store(&mut self.grab_mode, choice(3)(value), "grab_mode");
    }

    #[func]
    fn set_grab_reach(&mut self, value: f32) {
        store(&mut self.grab_reach, between(0.0, 1.0)(value), "grab_reach");
    }

    #[func]
    fn set_pull_distance(&mut self, value: f32) {
        store(
            &mut self.pull_distance,
            between(0.0, 1000.0)(value),
            "pull_distance",
        );
    }

    #[func]
    fn set_physics_root(&mut self, value: Option<Gd<Node3D>>) {
        self.physics_root.set(value);
        refresh_editor(&mut self.base_mut(), true);
    }

    #[func]
    fn set_root_mass(&mut self, value: f32) {
        store(&mut self.root_mass, between(0.1, 1e6)(value), "root_mass");
    }

    #[func]
    fn set_climb_strength(&mut self, value: f32) {
        let value = between(0.0, 1e6)(value);
        store(&mut self.climb_strength, value, "climb_strength");
    }

    #[func]
    fn set_climb_mode(&mut self, value: i64) {
        store(&mut self.climb_mode, choice(2)(value), "climb_mode");
    }

    #[func]
    fn set_skeleton(&mut self, value: Option<Gd<Skeleton3D>>) {
        self.skeleton.set(value);
        self.rest_pose_changed();
    }

    #[func]
    fn set_show_mesh(&mut self, value: bool) {
        self.show_mesh = value;
        self.appearance_changed();
    }

    #[func]
    fn set_material(&mut self, value: Option<Gd<Material>>) {
        self.material = value;
        self.appearance_changed();
    }

    #[func]
    fn set_show_ghost(&mut self, value: bool) {
        self.show_ghost = value;
        self.appearance_changed();
    }

    #[func]
    fn set_arm_ik(&mut self, value: bool) {
        self.arm_ik = value;
        self.appearance_changed();
    }

    #[func]
    fn set_debug_view(&mut self, value: bool) {
        self.debug_view = value;
        self.configure_display();
    }
}

fn store<T: PartialEq>(field: &mut T, value: Checked<T>, name: &str) -> bool {
    validate::store(field, value, &format!("PhysicsHandSkeleton.{name}"))
}
