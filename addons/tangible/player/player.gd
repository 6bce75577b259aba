class_name TangiblePlayer
extends CharacterBody3D
## A ready-made XR player: a body, a head, two physics hands and two rays.
##
## Instantiate [code]player.tscn[/code] above a floor. It uses the headset if OpenXR runs, and
## mouse and keys if not. The left stick walks and the right one turns. To change a hand or a ray,
## turn on Editable Children.

enum {
	## A flick of the stick turns by [member snap_angle].
	TURN_SNAP,
	## The stick turns at up to [member turn_speed].
	TURN_SMOOTH,
	## The stick does not turn.
	TURN_NONE,
}

## How far the head may lean out over a drop before the body follows it, in meters.
const MAX_LEAN := 0.6
## How quickly the player starts and stops on the floor, in meters per second squared.
const ACCELERATION := 20.0
## The smallest change of the head's height that resizes the body, in meters.
const HEIGHT_STEP := 0.05

## A turn of more radians than this is a jump, and is not drawn on the way.
const _SNAP := 0.1
## The vignette is full from this many m/s on. A climber's own pulls get as many for free.
const _VIGNETTE_SPEED := 1.0

# Private names cannot clash with those of a script that extends this one.
# gdlint: disable=load-constant-name
const _Capsule := preload("capsule.gd")
const _Exceptions := preload("exceptions.gd")
const _HeadFollower := preload("head_follower.gd")
const _HeadProbe := preload("head_probe.gd")
const _Legs := preload("legs.gd")
const _Mantle := preload("mantle.gd")
const _RaySwitch := preload("ray_switch.gd")
const _Recentering := preload("recentering.gd")
const _Sticks := preload("sticks.gd")
const _ViewCover := preload("view_cover.gd")
# gdlint: enable=load-constant-name

## Whether to render to the headset, and to run physics at its refresh rate, when OpenXR runs.
## Turn it off if your game starts XR itself.
@export var start_xr := true

@export_group("Movement")
## How fast the stick walks, in the direction in which the head looks. 0 turns that off.
@export_range(0.0, 10.0, 0.1, "or_greater", "suffix:m/s") var move_speed := 2.0:
	set(value):
		move_speed = _checked(&"move_speed", value, move_speed, 100.0)
## How the other stick turns the player: one of the [code]TURN_[/code] constants.
@export_enum("Snap", "Smooth", "None") var turn_mode: int = TURN_SNAP:
	set(value):
		if value in [TURN_SNAP, TURN_SMOOTH, TURN_NONE]:
			turn_mode = value
		else:
			push_warning("TangiblePlayer.turn_mode must be a TURN_ constant, not %d." % value)
## How far a flick of the stick turns under [constant TURN_SNAP], in degrees.
@export_range(10.0, 180.0, 0.5, "degrees") var snap_angle := 45.0:
	set(value):
		snap_angle = _checked(&"snap_angle", value, snap_angle, 180.0)
## How fast the stick turns under [constant TURN_SMOOTH], in degrees per second.
@export_range(0.0, 360.0, 1.0, "suffix:°/s") var turn_speed := 120.0:
	set(value):
		turn_speed = _checked(&"turn_speed", value, turn_speed, 360.0)
## Whether the right stick walks and the left one turns.
@export var swap_sticks := false
## The highest step that the player walks up or down.
@export_range(0.0, 0.6, 0.01, "or_greater", "suffix:m") var step_height := 0.3:
	set(value):
		step_height = _checked(&"step_height", value, step_height, 10.0)

@export_group("Comfort")
## How far the edges of the view darken while the player moves or turns smoothly. 0 is off.
@export_range(0.0, 1.0, 0.01) var vignette := 0.5:
	set(value):
		vignette = _checked(&"vignette", value, vignette, 1.0)
## How long the view takes to come back from black, after a teleport or out of a wall. With 0, a
## teleport is a plain cut.
@export_range(0.0, 1.0, 0.01, "or_greater", "suffix:s") var fade_time := 0.1:
	set(value):
		fade_time = _checked(&"fade_time", value, fade_time, 10.0)

@export_group("Teleport")
## The layers that the player can teleport onto. With none, there is no teleporting.
@export_flags_3d_physics var teleport_ground := 0:
	set(value):
		teleport_ground = value
		_set_on_rays(&"valid_terrain_mask", value)
## The layers that stop the arc, and that the player cannot stand in. Leave the ground's out.
@export_flags_3d_physics var teleport_blockers := 0:
	set(value):
		teleport_blockers = value
		_set_on_rays(&"block_mask", value)
		_set_on_rays(&"obstacle_mask", value)

## The global, level velocity at which the player walks while on the floor, in meters per second.
## While it is not zero, it replaces the stick.
var walk_velocity := Vector3.ZERO:
	set(value):
		if value.is_finite():
			walk_velocity = value
		else:
			push_warning("TangiblePlayer.walk_velocity must be finite, not %s." % value)

var _sticks := _Sticks.new()
var _ray_visibility := _RaySwitch.new(&"visible")
var _ray_activity := _RaySwitch.new(&"use_raycaster")
## From a hand's first pull until the feet are on the ground again.
var _is_climbing := false

## The play space.
@onready var origin: XROrigin3D = $XROrigin3D
## The head.
@onready var camera: XRCamera3D = $XROrigin3D/XRCamera3D
## The physics hands, left first.
@onready var hands: Array[PhysicsHandSkeleton] = [$XROrigin3D/LeftHand, $XROrigin3D/RightHand]
## The rays, left first.
@onready var rays: Array[HandRaycaster] = [$XROrigin3D/LeftRay, $XROrigin3D/RightRay]
## What moves head and hands while OpenXR does not run.
@onready var simulator: HandSimulator = $HandSimulator

@onready var _capsule := _Capsule.new(self, $CollisionShape3D as CollisionShape3D)
@onready var _legs := _Legs.new(_capsule)
@onready var _mantle := _Mantle.new(_capsule)
@onready var _follower := _HeadFollower.new(_capsule, _legs, MAX_LEAN, HEIGHT_STEP)
@onready var _exceptions := _Exceptions.new(_capsule)
@onready var _recentering := _Recentering.new(camera)
@onready var _head_probe := _HeadProbe.new(_capsule)
@onready var _cover := _ViewCover.new()


func _ready() -> void:
	# A mask that is not set here stays as it is on the rays.
	if teleport_ground:
		teleport_ground = teleport_ground
	if teleport_blockers:
		teleport_blockers = teleport_blockers
	for ray in rays:
		ray.teleported.connect(_on_teleported.bind(ray).unbind(1))
	add_child(_head_probe, false, INTERNAL_MODE_BACK)
	camera.add_child(_cover, false, INTERNAL_MODE_BACK)
	get_tree().node_added.connect(_exceptions.consider)
	for worn in find_children("*", "PhysicsBody3D", true, false):
		_exceptions.consider(worn)
	_follower.restart_below(camera.global_position)
	if start_xr:
		_start_xr()


func _process(_delta: float) -> void:
	# Indoors an arc nearly always ends on something. One that leads nowhere shows only on a pinch.
	for ray in rays:
		var is_arc := ray.get_mode() == HandRaycaster.MODE_TELEPORT
		_ray_visibility.set_off(
			ray, is_arc and not ray.is_teleport_valid() and not ray.is_pressed()
		)


func _physics_process(delta: float) -> void:
	_legs.step_height = step_height
	_sticks.swapped = swap_sticks
	_cover.fade_time = fade_time
	_exceptions.update(hands)
	_undo_recentering()
	var turning := _turn_by_stick(delta)
	var supports := hands.filter(_is_supporting)
	_move(supports, delta)

	_cover.darkness = _head_probe.measure(camera.global_position)
	var speed := velocity.length() / _VIGNETTE_SPEED - (1.0 if supports else 0.0)
	_cover.vignette = vignette * maxf(smoothstep(0.1, 1.0, speed), smoothstep(0.0, 0.3, turning))
	# From beyond a wall, a ray would teleport the body through it.
	for ray in rays:
		_ray_activity.set_off(ray, is_view_blocked())


## Stands the player at [param spot], a global transform on the floor, looking along its -Z,
## wherever the head is in the play space.
func place_at(spot: Transform3D) -> void:
	if not spot.is_finite():
		push_error("TangiblePlayer.place_at: the spot must be finite, not %s." % spot)
		return
	var yaw := Basis(Vector3.UP, camera.rotation.y)
	var feet := Transform3D(yaw, (origin.transform * camera.position).slide(Vector3.UP))
	HandTeleport.place(self, spot * feet.inverse())
	velocity = Vector3.ZERO
	_arrive()


## Turns the player about the head by [param angle], in radians. Positive is to the left.
func turn(angle: float) -> void:
	if not is_finite(angle):
		push_error("TangiblePlayer.turn: the angle must be finite, not %s." % angle)
		return
	var head := camera.global_position
	var stand := _capsule.point_at(0.0)
	var turned := global_transform.translated(-head).rotated(up_direction, angle).translated(head)
	turned.basis = turned.basis.orthonormalized().scaled_local(global_basis.get_scale())
	if absf(angle) > _SNAP:
		HandTeleport.place(self, turned)
	else:
		global_transform = turned
	# A body that the head leans away from would swing into what is beside it.
	_capsule.shift(stand - _capsule.point_at(0.0))


## Whether the view is black because the head is inside something solid, or beyond it.
func is_view_blocked() -> bool:
	return _cover.darkness >= 1.0


func _move(supports: Array, delta: float) -> void:
	var head := camera.global_position
	var stands := is_on_floor() and supports.is_empty() and velocity.dot(up_direction) <= 0.0
	_is_climbing = not is_on_floor() and (_is_climbing or not supports.is_empty())
	if _is_climbing:
		_mantle.tuck(camera, supports)
	_follower.follow(head, stands)

	if is_on_floor():
		var wanted := velocity.project(up_direction) + _wanted_walk()
		velocity = velocity.move_toward(wanted, ACCELERATION * delta)
	# A hand that carries the player corrects this motion afterwards.
	velocity += get_gravity() * delta
	_legs.move(delta, stands)

	# The view does not rise into a ceiling, nor away from what the hands hold.
	if supports or _is_climbing or (_capsule.sole() > 0.0 and _follower.is_stooped(head)):
		_legs.rest()
	else:
		_legs.straighten(delta)


func _wanted_walk() -> Vector3:
	if walk_velocity:
		return walk_velocity
	# Unlike the head's forward axis, its sideways one stays level when it looks at the feet.
	var ahead := up_direction.cross(camera.global_basis.x).normalized()
	var stick := _sticks.walk()
	return (ahead.cross(up_direction) * stick.x + ahead * stick.y) * move_speed


## Returns how fast the player turns smoothly, as a share of [member turn_speed].
func _turn_by_stick(delta: float) -> float:
	var flick := _sticks.flick()
	var rate := _sticks.turn() if turn_mode == TURN_SMOOTH and turn_speed > 0.0 else 0.0
	if turn_mode == TURN_SNAP and flick:
		turn(flick * deg_to_rad(snap_angle))
	elif rate:
		turn(rate * deg_to_rad(turn_speed) * delta)
	return absf(rate)


# The play space takes the jump, so that the head stays where it was in the world.
func _undo_recentering() -> void:
	var jump := _recentering.take_jump()
	if jump.is_zero_approx() or (is_instance_valid(simulator) and simulator.is_active()):
		return
	if _recentering.was_recentered or not _follower.can_reach(camera.global_position):
		HandTeleport.place(self, global_transform.translated(-jump))
		_capsule.shift(jump)
		_cover.blink()


func _on_teleported(ray: HandRaycaster) -> void:
	if ray.move_origin:
		_arrive()
		_cover.blink()


func _arrive() -> void:
	_follower.restart_below(camera.global_position)
	_recentering.forget()
	_is_climbing = false


func _start_xr() -> void:
	var openxr := XRServer.find_interface("OpenXR") as OpenXRInterface
	if openxr == null or not openxr.is_initialized():
		return
	get_viewport().use_xr = true
	# The runtime paces the frames, and the monitor must not.
	DisplayServer.window_set_vsync_mode(DisplayServer.VSYNC_DISABLED)
	openxr.refresh_rate_changed.connect(_match_refresh_rate)
	openxr.session_begun.connect(_read_refresh_rate.bind(openxr))
	_read_refresh_rate(openxr)


func _read_refresh_rate(openxr: OpenXRInterface) -> void:
	_match_refresh_rate(openxr.display_refresh_rate)


# A runtime that does not tell its rate gives 0. A slow one gets several ticks in each frame.
func _match_refresh_rate(rate: float) -> void:
	if rate >= 1.0:
		Engine.physics_ticks_per_second = roundi(rate * ceilf(70.0 / rate))


func _is_supporting(hand: Variant) -> bool:
	return is_instance_valid(hand) and (hand as PhysicsHandSkeleton).is_supporting_root()


func _set_on_rays(property: StringName, mask: int) -> void:
	for ray in rays:
		ray.set(property, mask)


## [param value] within 0 and [param most], or with a warning [param old] if it is NaN.
func _checked(property: StringName, value: float, old: float, most: float) -> float:
	if is_nan(value):
		push_warning("TangiblePlayer.%s cannot be NaN; it stays %s." % [property, old])
		return old
	return clampf(value, 0.0, most)
