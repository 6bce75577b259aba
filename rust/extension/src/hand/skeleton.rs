//! The hand's node: its properties, constants and signals.

use std::rc::Rc;

use godot::classes::notify::Node3DNotification;
use godot::classes::{Material, Skeleton3D};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use tangible_hand::{Joint, Side};
use tangible_solver::{ClimbMode, GrabMode, HandSettings, Preset};

use super::bone_table::BoneTable;
use super::node_ref::NodeRef;
use super::present::{Display, Presenter};
use super::{bone, warnings};
use crate::simulation;
use crate::validate::{self, Checked, between, choice};

const PRESETS: [Preset; 3] = [Preset::Articulated, Preset::RigidBodies, Preset::Kinematic];
const CLIMB_MODES: [ClimbMode; 2] = [ClimbMode::Holds, ClimbMode::AnyContact];
const GRAB_MODES: [GrabMode; 3] = [GrabMode::Assisted, GrabMode::Friction, GrabMode::Manual];

/// A hand's properties, as the simulation reads them on each tick.
pub struct HandConfig {
    pub enabled: bool,
    pub side: Side,
    /// Empty for the standard tracker of that side.
    pub tracker: StringName,
    /// Empty for the standard name of that side.
    pub published_tracker: StringName,
    pub ghost: Option<Gd<Skeleton3D>>,
    pub physics_root: Option<Gd<Node3D>>,
    /// kg.
    pub root_mass: f32,
    pub climb_mode: ClimbMode,
    pub collision_layer: u32,
    pub controller_fallback: bool,
    pub debug_view: bool,
    pub settings: HandSettings,
}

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
    enabled: bool,
    /// Which hand this is: [constant HAND_LEFT] or [constant HAND_RIGHT].
    #[export]
    #[var(set, hint = ENUM, hint_string = "Left,Right")]
    hand: i64,
    /// The bones that the hand uses while it has no bone nodes, and that
    /// [method auto_add_bones] makes: one of the `PRESET_` constants.
    #[export]
    #[var(set, hint = ENUM, hint_string = "Articulated,Rigid Bodies,Kinematic")]
    bone_preset: i64,
    /// The inspector's button for [method auto_add_bones]. It can be undone.
    #[export_tool_button(fn = Self::press_auto_add, name = "Auto Add Bones", icon = "Bone")]
    auto_add_bones_button: PhantomVar<Callable>,

    /// The name of the [XRHandTracker] to follow. Empty means the standard one of that side.
    #[export_group(name = "Tracking")]
    #[export]
    #[var(set)]
    tracker: StringName,
    /// A skeleton to follow in place of a tracker, such as an animated or a networked hand.
    #[export]
    #[var(set)]
    ghost: NodeRef<Skeleton3D>,
    /// Poses the hand from grip and trigger while only a controller is tracked.
    #[export]
    #[init(val = true)]
    controller_fallback: bool,
    /// For how many seconds a hand that lost tracking keeps what it holds.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = HandSettings::default().tracking_grace)]
    tracking_grace: f32,
    /// How far the hand may trail its ghost before it returns to it, in meters.
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = HandSettings::default().stuck_distance)]
    stuck_distance: f32,
    /// The name under which the solved hand is published as an [XRHandTracker], for
    /// [XRHandModifier3D] and other addons to follow. Empty means `/tangible/hand/left` or
    /// `/tangible/hand/right`, if that name is free.
    #[export]
    #[var(set)]
    published_tracker: StringName,

    /// The layers on which areas and casts find the hand. They report this node.
    #[export_group(name = "Collision", prefix = "collision_")]
    #[export(flags_3d_physics)]
    #[var(set)]
    #[init(val = 1 << 17)]
    collision_layer: i64,
    /// The layers that the hand touches, whatever the masks of the bodies there. Hands always
    /// meet each other.
    #[export(flags_3d_physics)]
    #[var(set)]
    #[init(val = HandSettings::default().collision_mask.into())]
    collision_mask: i64,

    /// The most force that the wrist exerts, in newtons.
    #[export_group(name = "Physics")]
    #[export(range = (0.0, 1000.0, 1.0, or_greater, suffix = "N"))]
    #[var(set)]
    #[init(val = HandSettings::default().strength)]
    strength: f32,
    /// How the hand takes hold of bodies: one of the `GRAB_` constants.
    #[export]
    #[var(set, hint = ENUM, hint_string = "Assisted,Friction,Manual")]
    grab_mode: i64,
    /// How far from closing fingers a loose body may lie and still be taken under
    /// [constant GRAB_ASSISTED], in meters. A controller reaches 5 cm more, from its grip pose. 0
    /// asks for opposing contacts.
    #[export(range = (0.0, 0.1, 0.001, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = HandSettings::default().grab_reach)]
    grab_reach: f32,
    /// The player's [RigidBody3D] or [CharacterBody3D]. It receives the hands' reaction, so that
    /// the player can climb and push off. Neither hands nor held bodies collide with it.
    #[export]
    #[var(set, hint = NODE_TYPE, hint_string = "RigidBody3D,CharacterBody3D")]
    physics_root: NodeRef<Node3D>,
    /// The mass of a [CharacterBody3D] root, in kilograms. A [RigidBody3D] has its own.
    #[export(range = (1.0, 200.0, 0.1, or_greater, suffix = "kg"))]
    #[var(set)]
    #[init(val = 80.0)]
    root_mass: f32,
    /// The most force that the wrist exerts while it carries the player, in newtons. 0 sends no
    /// reaction to [member physics_root].
    #[export(range = (0.0, 5000.0, 1.0, or_greater, suffix = "N"))]
    #[var(set)]
    #[init(val = HandSettings::default().climb_strength)]
    climb_strength: f32,
    /// When the hand moves a player who stands on the ground: one of the `CLIMB_` constants.
    #[export]
    #[var(set, hint = ENUM, hint_string = "Holds,Any Contact")]
    climb_mode: i64,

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
    /// Draws the ghost while the hand is held back from it.
    #[export]
    #[var(set)]
    pub(super) show_ghost: bool,
    /// Draws the colliders (green), the contacts (red) and the ghost (blue) over everything, in
    /// the running game.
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
        bone::refresh_editor(&mut self.base_mut(), true);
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
    fn set_grab_mode(&mut self, value: i64) {
        store(&mut self.grab_mode, choice(3)(value), "grab_mode");
    }

    #[func]
    fn set_grab_reach(&mut self, value: f32) {
        store(&mut self.grab_reach, between(0.0, 1.0)(value), "grab_reach");
    }

    #[func]
    fn set_physics_root(&mut self, value: Option<Gd<Node3D>>) {
        self.physics_root.set(value);
        bone::refresh_editor(&mut self.base_mut(), true);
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
    fn set_debug_view(&mut self, value: bool) {
        self.debug_view = value;
        self.configure_display();
    }
}

fn store<T: PartialEq>(field: &mut T, value: Checked<T>, name: &str) -> bool {
    validate::store(field, value, &format!("PhysicsHandSkeleton.{name}"))
}

impl PhysicsHandSkeleton {
    pub fn config(&self) -> HandConfig {
        HandConfig {
            enabled: self.enabled,
            side: self.side(),
            tracker: self.tracker.clone(),
            published_tracker: self.published_tracker.clone(),
            ghost: self.ghost.get(),
            physics_root: self.physics_root.get(),
            root_mass: self.root_mass,
            climb_mode: CLIMB_MODES[self.climb_mode as usize],
            collision_layer: self.collision_layer as u32,
            controller_fallback: self.controller_fallback,
            debug_view: self.debug_view,
            settings: HandSettings {
                collision_mask: self.collision_mask as u32,
                strength: self.strength,
                climb_strength: self.climb_strength,
                grab_mode: GRAB_MODES[self.grab_mode as usize],
                grab_reach: self.grab_reach,
                tracking_grace: self.tracking_grace,
                stuck_distance: self.stuck_distance,
            },
        }
    }

    pub fn side(&self) -> Side {
        Side::BOTH[self.hand as usize]
    }

    pub fn preset(&self) -> Preset {
        PRESETS[self.bone_preset as usize]
    }

    pub(super) fn appearance_changed(&mut self) {
        self.configure_display();
        bone::refresh_editor(&mut self.base_mut(), true);
    }

    fn entered_tree(&mut self) {
        self.refresh_bones();
        self.configure_display();
        self.begin_editing();
    }

    fn exiting_tree(&mut self) {
        self.end_editing();
        self.clear_display();
        self.bone_table.invalidate();
    }

    fn exiting_world(&mut self) {
        // The next world's hand is a new one, which has no bones yet.
        self.bone_table.invalidate();
        // The guard lets a tracker's handlers call back.
        let node = self.base_mut();
        simulation::leave(node.instance_id());
    }
}

#[godot_api]
impl INode3D for PhysicsHandSkeleton {
    // A script's `_enter_tree` would replace the virtual method, but not this.
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => self.entered_tree(),
            Node3DNotification::EXIT_TREE => self.exiting_tree(),
            Node3DNotification::ENTER_WORLD => {
                simulation::join(self.base().instance_id(), simulation::new_hand);
            }
            Node3DNotification::EXIT_WORLD => self.exiting_world(),
            Node3DNotification::INTERNAL_PROCESS => self.update_editor(),
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let root = || self.physics_root.get();
        let hidden = match property.property_name.to_string().as_str() {
            "tracker" | "controller_fallback" => self.ghost.get().is_some(),
            "root_mass" => !root().is_some_and(|root| root.is_class("CharacterBody3D")),
            "climb_strength" | "climb_mode" => root().is_none(),
            "bone_overrides" => self.skeleton.get().is_none(),
            "show_mesh" => self.skeleton.get().is_some(),
            "material" => self.skeleton.get().is_some() || !self.show_mesh,
            _ => false,
        };
        if hidden {
            property.usage = PropertyUsageFlags::NO_EDITOR;
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings::of_hand(self)
    }
}
