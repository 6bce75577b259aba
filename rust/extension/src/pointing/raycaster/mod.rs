//! The pointer's node: its properties, results and signals.

mod lifecycle;
mod properties;

use godot::classes::Camera3D;
use godot::prelude::*;
use tangible_interaction::pointing::Mode;

use super::bounded::Bounded;
use super::panel::PANEL_LAYER;
use super::settings::Status;
use super::teleport::Landing;
use crate::convert::ToEngine;
use crate::hand::PhysicsHandSkeleton;
use crate::node_ref::NodeRef;
use crate::validate::{Checked, choice, store};

/// Points, touches, drags and teleports with a tracked hand or a controller.
///
/// Add it below an [XROrigin3D] and choose its [member side]. It operates every [HandPanel3D] by
/// touch and by ray, sends 3D objects [signal CollisionObject3D.mouse_entered],
/// [signal CollisionObject3D.mouse_exited] and [signal CollisionObject3D.input_event], and grabs
/// the targets of [GenericManipulator] nodes. Set [member valid_terrain_mask] to teleport.
///
/// A pinch or the trigger presses. The ray runs from a pivot near the shoulder through the middle
/// knuckle, so neither a shaking wrist nor the pinch disturbs it. The node's own transform is not
/// used, and it needs no [PhysicsHandSkeleton].
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct HandRaycaster {
    /// While off, nothing is hovered, pressed or drawn. The hand can still grab from near.
    #[export]
    #[init(val = true)]
    use_raycaster: bool,
    /// Which hand points: one of the `HAND_` constants.
    #[export]
    #[var(set, hint = ENUM, hint_string = "Left,Right,None")]
    side: i64,
    /// When a hand that holds something still points at panels: one of the `HOLDING_RAY_` constants.
    /// The trigger or the index then clicks, and does not use what is held.
    #[export]
    #[var(set, hint = ENUM, hint_string = "Never,In Pause,Always")]
    #[init(val = Self::HOLDING_RAY_IN_PAUSE)]
    ray_while_holding: i64,

    /// The name of the [XRHandTracker] to follow. Empty means the standard one of that side. While
    /// it tracks nothing, that side's controller stands in.
    #[export_group(name = "Common")]
    #[export]
    tracker: StringName,
    /// The camera that [signal CollisionObject3D.input_event] reports. With none, the current one.
    #[export]
    event_camera: NodeRef<Camera3D>,
    /// The player's head, which places the pivot and the feet. With none, the current camera.
    #[export]
    head: NodeRef<Node3D>,
    /// This hand's physics hand. Casts skip it, and its fingertip does the touching. With none,
    /// the one of the same side below the same [XROrigin3D], if there is one.
    #[export]
    hand_collider: NodeRef<PhysicsHandSkeleton>,
    /// While on, 3D objects and their manipulators get no events. This node's signals still fire.
    #[export]
    ignore_physics_raycaster: bool,

    /// A node that touches panels in place of the index fingertip, such as the point of a stylus.
    #[export_group(name = "Hand")]
    #[export]
    index_point: NodeRef<Node3D>,
    /// A node that the ray leaves from, in place of the middle knuckle.
    #[export]
    knuckle: NodeRef<Node3D>,
    /// How far below the head the pivot lies, in meters. More tilts the ray upwards.
    #[export(range = (0.0, 1.0, 0.001, suffix = "m"))]
    #[init(val = Bounded::new("head_downward_offset", 0.2, -10.0..=10.0))]
    head_downward_offset: Bounded,
    /// How far from the head towards this hand's side the pivot lies, in meters.
    #[export(range = (0.0, 0.5, 0.001, suffix = "m"))]
    #[init(val = Bounded::new("head_side_offset", 0.12, -10.0..=10.0))]
    head_side_offset: Bounded,
    /// How far the knuckle moves before it pulls the stable point along, in meters. 0 turns
    /// steadying off.
    #[export(range = (0.0, 0.5, 0.001, suffix = "m"))]
    #[init(val = Bounded::new("following_distance", 0.1, 0.0..=1000.0))]
    following_distance: Bounded,
    /// The knuckle's share in the ray's up and down motion; the stable point has the rest. Less is
    /// steadier.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = Bounded::new("vertical_weight", 0.6, 0.0..=1.0))]
    vertical_weight: Bounded,
    /// The knuckle's share in the ray's sideways motion; the stable point has the rest.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = Bounded::new("horizon_weight", 0.3, 0.0..=1.0))]
    horizon_weight: Bounded,

    /// The rank of touching panels. Of the modes that hit something, the lowest wins; -1 is off.
    #[export_group(name = "Priority")]
    #[export(range = (-1.0, 10.0, 1.0, or_greater))]
    ui_touch_priority: i64,
    /// The rank of pointing at panels. The lowest wins; -1 is off.
    #[export(range = (-1.0, 10.0, 1.0, or_greater))]
    #[init(val = 1)]
    ui_raycaster_priority: i64,
    /// The rank of pointing at 3D objects. The lowest wins; -1 is off.
    #[export(range = (-1.0, 10.0, 1.0, or_greater))]
    #[init(val = 2)]
    object_raycaster_priority: i64,
    /// The rank of teleporting. The lowest wins; -1 is off.
    #[export(range = (-1.0, 10.0, 1.0, or_greater))]
    #[init(val = 3)]
    teleport_priority: i64,

    /// The layers of the panels that can be touched.
    #[export_group(name = "UI Touch")]
    #[export(flags_3d_physics)]
    #[init(val = PANEL_LAYER.into())]
    ui_touch_mask: i64,
    /// The radius of the sphere about the fingertip that presses, in meters.
    #[export(range = (0.0, 0.05, 0.001, suffix = "m"))]
    #[init(val = Bounded::new("touch_collider_radius", 0.01, 0.0..=1.0))]
    touch_collider_radius: Bounded,
    /// With the fingertip this close in front of a panel, in meters, touch takes over from the ray.
    #[export(range = (0.0, 1.0, 0.001, suffix = "m"))]
    #[init(val = Bounded::new("focus_distance", 0.2, 0.0..=100.0))]
    focus_distance: Bounded,

    /// The layers of the panels that the ray operates. Other bodies on them hide the panels behind.
    #[export_group(name = "UI Distance")]
    #[export(flags_3d_physics)]
    #[init(val = PANEL_LAYER.into())]
    ui_raycaster_mask: i64,
    /// How far the hit must move, at least, before a press becomes a drag.
    #[export(range = (0.0, 0.5, 0.001, or_greater, suffix = "m"))]
    #[init(val = Bounded::new("drag_threshold_min", 0.0, 0.0..=1e4))]
    drag_threshold_min: Bounded,
    /// How far the hit must move before a press by ray becomes a drag, as a share of its distance.
    #[export(range = (0.0, 0.5, 0.001, or_greater))]
    #[init(val = Bounded::new("drag_threshold_coefficient", 0.05, 0.0..=1e4))]
    drag_threshold_coefficient: Bounded,
    /// Multiplies the motion of a drag by ray. A touch always drags as far as the finger moves.
    #[export(range = (0.0, 5.0, 0.01, or_greater))]
    #[init(val = Bounded::new("drag_scale_coefficient", 1.0, 0.0..=1000.0))]
    drag_scale_coefficient: Bounded,

    /// The layers of 3D objects. A body there that cannot respond hides the objects behind it.
    #[export_group(name = "Object")]
    #[export(flags_3d_physics)]
    #[init(val = 0b111)]
    object_mask: i64,
    /// How far the ray reaches for 3D objects.
    #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = Bounded::new("object_ray_max_distance", 10.0, 0.0..=1e4))]
    object_ray_max_distance: Bounded,
    /// The radius of the sphere that is cast at 3D objects. More makes small ones easier to hit.
    #[export(range = (0.0, 0.2, 0.001, or_greater, suffix = "m"))]
    #[init(val = Bounded::new("cast_radius", 0.005, 0.0..=10.0))]
    cast_radius: Bounded,

    /// The layers of ground that the player may teleport to.
    #[export_group(name = "Teleport")]
    #[export(flags_3d_physics)]
    valid_terrain_mask: i64,
    /// The layers of ground that the arc lands on but the player may not, such as water.
    #[export(flags_3d_physics)]
    invalid_terrain_mask: i64,
    /// The layers that stop the arc, such as walls.
    #[export(flags_3d_physics)]
    block_mask: i64,
    /// The layers of bodies that the arc passes, but that the player may not land in.
    #[export(flags_3d_physics)]
    obstacle_mask: i64,
    /// The longest teleport, on the level and from the player's feet.
    #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = Bounded::new("teleport_max_distance", 10.0, 0.0..=1e4))]
    teleport_max_distance: Bounded,
    /// The ray's angle from straight down, in degrees, at which the arc is longest.
    #[export(range = (0.0, 180.0, 0.1, degrees))]
    #[init(val = Bounded::new("max_angle", 80.0, 0.0..=180.0))]
    max_angle: Bounded,
    /// The ray's angle from straight down, in degrees, up to which the arc is shortest.
    #[export(range = (0.0, 180.0, 0.1, degrees))]
    #[init(val = Bounded::new("min_angle", 10.0, 0.0..=180.0))]
    min_angle: Bounded,
    /// For how many degrees above [member max_angle] the arc stays longest, before it goes.
    #[export(range = (0.0, 180.0, 0.1, degrees))]
    #[init(val = Bounded::new("flexible_angle", 20.0, 0.0..=180.0))]
    flexible_angle: Bounded,
    /// The steepest ground that the player may teleport to, in degrees.
    #[export(range = (0.0, 90.0, 0.1, degrees))]
    #[init(val = Bounded::new("teleport_max_slope", 45.0, 0.0..=90.0))]
    teleport_max_slope: Bounded,
    /// Whether a teleport moves the player. Turn it off to do that yourself, behind a fade for
    /// instance, on [signal teleported].
    #[export]
    #[init(val = true)]
    move_origin: bool,
    /// The player's body, which a teleport moves in place of an [XROrigin3D] below it, or together
    /// with one elsewhere. Casts skip it. With none, that of the physics hand, if it has one.
    #[export]
    physics_root: NodeRef<Node3D>,

    /// The color of the default visuals. To draw nothing, turn off [member Node3D.visible].
    #[export_group(name = "Visuals")]
    #[export]
    #[var(set)]
    #[init(val = Color::WHITE)]
    hover_color: Color,
    /// Their color during a press, and that of an arc that may be taken.
    #[export]
    #[var(set)]
    #[init(val = Color::from_rgb(0.2, 0.7, 1.0))]
    active_color: Color,
    /// The color of an arc that may not be taken.
    #[export]
    #[var(set)]
    #[init(val = Color::from_rgb(1.0, 0.25, 0.2))]
    invalid_color: Color,
    /// Replaces the beam. Model it 1 m long, along -Z: it is stretched to the ray's length.
    #[export]
    beam_scene: Option<Gd<PackedScene>>,
    /// Replaces the cursor. Model it facing +Z, as seen from 1 m: it grows with distance.
    #[export]
    cursor_scene: Option<Gd<PackedScene>>,
    /// Replaces the ring below the fingertip. Model it facing +Z, as at contact: it is up to three
    /// times as large before that.
    #[export]
    touch_ring_scene: Option<Gd<PackedScene>>,
    /// Replaces the arc and its landing mark. It is placed at the arc's end, with +Z out of the
    /// ground, and can read [method get_arc_points] and [method is_teleport_valid] from its parent.
    #[export]
    arc_scene: Option<Gd<PackedScene>>,

    pub(super) status: Status,
    base: Base<Node3D>,
}

#[godot_api]
impl HandRaycaster {
    /// The left hand.
    #[constant]
    const HAND_LEFT: i64 = 0;
    /// The right hand.
    #[constant]
    const HAND_RIGHT: i64 = 1;
    /// No hand: the node does nothing.
    #[constant]
    const HAND_NONE: i64 = 2;

    /// Nothing is hit.
    #[constant]
    const MODE_NONE: i64 = Mode::None as i64;
    /// The fingertip is at a [HandPanel3D].
    #[constant]
    const MODE_UI_TOUCH: i64 = Mode::UiTouch as i64;
    /// The ray is on a [HandPanel3D].
    #[constant]
    const MODE_UI_RAY: i64 = Mode::UiRay as i64;
    /// The ray is on a 3D object that can respond.
    #[constant]
    const MODE_OBJECT: i64 = Mode::Object as i64;
    /// The teleport arc has hit something.
    #[constant]
    const MODE_TELEPORT: i64 = Mode::Teleport as i64;

    /// Another mode has won: one of the `MODE_` constants.
    #[signal]
    fn mode_changed(mode: i64);
    /// The pointer has reached a panel, an object or, with the arc, the ground.
    #[signal]
    fn hover_entered(target: Option<Gd<Node3D>>);
    /// The pointer has left its target. Here and below, a target that was freed is `null`.
    #[signal]
    fn hover_exited(target: Option<Gd<Node3D>>);
    /// A pinch, the trigger or a touch has begun on a target.
    #[signal]
    fn pressed(target: Option<Gd<Node3D>>, hit_position: Vector3);
    /// A press has ended, for whatever reason. It follows every [signal pressed].
    #[signal]
    fn released(target: Option<Gd<Node3D>>, hit_position: Vector3);
    /// The player has let go of a panel or an object without dragging. It follows [signal released].
    #[signal]
    fn clicked(target: Option<Gd<Node3D>>, hit_position: Vector3);
    /// A press has moved beyond the drag threshold, and will be no click.
    #[signal]
    fn drag_started(target: Option<Gd<Node3D>>);
    /// A drag has moved by `motion`, in global space, since the last time or since the press.
    #[signal]
    fn dragged(target: Option<Gd<Node3D>>, motion: Vector3);
    /// A drag is over. [signal released] follows.
    #[signal]
    fn drag_ended(target: Option<Gd<Node3D>>);
    /// The player has let go on a valid spot. With [member move_origin], their feet are there now.
    #[signal]
    fn teleported(destination: Vector3);

    /// Where the ray starts, in global space. While the hand is lost, where it last started.
    #[func]
    fn get_ray_origin(&self) -> Vector3 {
        self.status.aim.origin.godot()
    }

    /// The ray's direction in global space, of unit length.
    #[func]
    fn get_ray_direction(&self) -> Vector3 {
        self.status.aim.direction.godot()
    }

    /// The mode that has won: one of the `MODE_` constants.
    #[func]
    fn get_mode(&self) -> i64 {
        self.status.hit.map_or(Mode::None, |hit| hit.mode) as i64
    }

    /// The panel, object or ground that is hovered or pressed, or `null`.
    #[func]
    fn get_target(&self) -> Option<Gd<Node3D>> {
        self.status.hit?.target.node()
    }

    /// Where the target is hit, in global space; zero with no target. During a press it stays put
    /// until a drag starts.
    #[func]
    fn get_hit_position(&self) -> Vector3 {
        let hit = self.status.hit;
        hit.map_or(Vector3::ZERO, |hit| hit.position.godot())
    }

    /// The target's normal at the hit, in global space; zero with no target.
    #[func]
    fn get_hit_normal(&self) -> Vector3 {
        let hit = self.status.hit;
        hit.map_or(Vector3::ZERO, |hit| hit.normal.godot())
    }

    /// Whether a target is pressed.
    #[func]
    fn is_pressed(&self) -> bool {
        self.status.pressed
    }

    /// Whether the arc is shown and ends where the player may land.
    #[func]
    fn is_teleport_valid(&self) -> bool {
        let landing = self.status.landing.as_ref();
        landing.is_some_and(|landing| landing.valid)
    }

    /// The arc from the hand to where it ends, in global space. Empty in other modes.
    #[func]
    fn get_arc_points(&self) -> PackedVector3Array {
        let points = self.status.landing.iter().flat_map(Landing::points);
        points.map(|point| point.godot()).collect()
    }

    /// A hand that holds something has no ray.
    #[constant]
    const HOLDING_RAY_NEVER: i64 = 0;
    /// It has one for panels while the tree is paused, if this node goes on processing then.
    #[constant]
    const HOLDING_RAY_IN_PAUSE: i64 = 1;
    /// It has one for panels at any time.
    #[constant]
    const HOLDING_RAY_ALWAYS: i64 = 2;

    #[func]
    fn set_ray_while_holding(&mut self, value: i64) {
        store(
            &mut self.ray_while_holding,
            choice(3)(value),
            "HandRaycaster.ray_while_holding",
        );
    }

    #[func]
    fn set_side(&mut self, value: i64) {
        if (Self::HAND_LEFT..=Self::HAND_NONE).contains(&value) {
            self.side = value;
        } else {
            godot_warn!("side must be a HAND_ constant; it stays {}.", self.side);
        }
    }

    #[func]
    fn set_hover_color(&mut self, value: Color) {
        store(&mut self.hover_color, finite(value), "hover_color");
    }

    #[func]
    fn set_active_color(&mut self, value: Color) {
        store(&mut self.active_color, finite(value), "active_color");
    }

    #[func]
    fn set_invalid_color(&mut self, value: Color) {
        store(&mut self.invalid_color, finite(value), "invalid_color");
    }
}

fn finite(color: Color) -> Checked<Color> {
    let channels = [color.r, color.g, color.b, color.a];
    let is_finite = channels.into_iter().all(f32::is_finite);
    is_finite.then_some(color).ok_or("finite")
}
