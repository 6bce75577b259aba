extends RefCounted
## Takes the capsule up and down steps at once, and the view after it smoothly.

const Capsule := preload("capsule.gd")

## The steepest contact with the edge of a step that still carries the capsule, in radians.
const EDGE_ANGLE := deg_to_rad(88.0)
## How far ahead a step is looked for at the least, and how far in from its edge, in meters.
const TOE := 0.02
## The meters by which a step may be higher than the limit, for the engines' margins.
const TOLERANCE := 0.005
## The natural frequency of the critically damped spring that moves the view, in rad/s.
const STIFFNESS := 14.0
## The spring pulls no harder beyond this many meters, so a player who stands up does so at 1 m/s.
const SPRING_RANGE := 0.15
## A push of more meters than this in a tick moves only the capsule.
const SHOVE := 0.02

## Meters.
var step_height := 0.0

var _capsule: Capsule
var _body: CharacterBody3D
var _is_on_edge := false
var _has_shuffled := false
## How fast the view rises towards the capsule, in m/s.
var _rise_speed := 0.0


func _init(capsule: Capsule) -> void:
	_capsule = capsule
	_body = capsule.body


## The way that a capsule on the ground goes for a level motion: over a step, or along a wall.
func stride(motion: Vector3) -> Vector3:
	var level := _capsule.slide(motion)
	if level == motion:
		return level
	var up := _body.up_direction
	# Without steps there are still slopes, which touch the capsule above its lowest point.
	var most := maxf(step_height, motion.length() + _capsule.shape.radius / 3.0) + TOLERANCE
	var lift := up * _capsule.room(up, most)
	var ahead := _capsule.slide(motion, lift)
	if (ahead - level).dot(motion.normalized()) < _body.safe_margin:
		return level
	var landing := _capsule.cast(-lift, lift + ahead)
	if landing == null:
		return level
	var rise := (landing.get_position() - _capsule.point_at(_capsule.sole())).dot(up)
	if rise > most or not _is_footing(landing, ahead):
		return level
	return lift + ahead + landing.get_travel().project(up)


## Moves the collider of a player on the ground, and not the view.
func shuffle(motion: Vector3) -> void:
	_has_shuffled = true
	_capsule.shift(stride(motion))
	var drop := _find_ground()
	if drop.length() > TOLERANCE:
		_capsule.shift(drop)


## [method CharacterBody3D.move_and_slide], which keeps a player who [param stands] on the ground.
func move(delta: float, stands: bool) -> void:
	var from := _body.global_position
	var speed := _body.velocity.length() + _body.get_platform_velocity().length()
	if stands:
		_walk(delta)
	else:
		_body.move_and_slide()
	# The engine throws the capsule out of what it finds inside it. The view stays.
	var way := (_body.global_position - from).slide(_body.up_direction)
	if way.length() > (speed + _body.get_platform_velocity().length()) * delta + SHOVE:
		_capsule.shift_view(-way)


## Moves the view a tick's way towards the height at which the capsule stands.
func straighten(delta: float) -> void:
	var sole := _capsule.sole()
	if absf(sole) < 1e-4:
		_rise_speed = 0.0
		return
	# The faster the walk, the faster the stairs rise.
	var most := SPRING_RANGE + 2.0 * _body.velocity.slide(_body.up_direction).length() / STIFFNESS
	var pull := STIFFNESS * STIFFNESS * clampf(sole, -most, most)
	_rise_speed = (_rise_speed + pull * delta) / (1.0 + 2.0 * STIFFNESS * delta)
	_capsule.shift_view(_body.up_direction * _rise_speed * delta)


## Stops the view where it is.
func rest() -> void:
	_rise_speed = 0.0


func _walk(delta: float) -> void:
	var up := _body.up_direction
	var velocity := _body.velocity.slide(up)
	var is_still := velocity.is_zero_approx() and not _is_on_edge and not _has_shuffled
	_has_shuffled = false
	if is_still:
		_body.move_and_slide()
		return
	var height := _body.global_position.dot(up)
	var motion := velocity.normalized() * maxf(velocity.length() * delta, TOE)
	var rise := stride(motion).dot(up) if motion else 0.0
	if rise > 0.0:
		_body.global_position += up * rise
		_is_on_edge = true
	_body.velocity = velocity
	_with_edges_as_floor(_body.move_and_slide)
	height += _body.get_platform_velocity().dot(up) * delta

	var drop := _find_ground()
	if not _body.is_on_floor() and (drop or _is_on_edge):
		_body.global_position += drop
		_body.velocity = velocity
		_with_edges_as_floor(_body.apply_floor_snap)
	if _body.is_on_floor():
		_capsule.shift_view(up * (height - _body.global_position.dot(up)))


## The way down to a footing within a step, or zero.
func _find_ground() -> Vector3:
	var down := -_body.up_direction
	var hit := _capsule.cast(down * (maxf(step_height, _body.floor_snap_length) + TOLERANCE))
	var has_footing := hit != null and _is_footing(hit, Vector3.ZERO)
	_is_on_edge = has_footing and not _capsule.is_walkable(hit.get_normal())
	return hit.get_travel().project(down) if has_footing else Vector3.ZERO


## A capsule meets the edge of a step at a slant, as it does a slope that is too steep. A step has
## level ground both behind that edge and below the capsule, which is [param offset] from its place.
func _is_footing(hit: KinematicCollision3D, offset: Vector3) -> bool:
	if _capsule.is_walkable(hit.get_normal()):
		return true
	var up := _body.up_direction
	var edge := hit.get_position()
	var inwards := -hit.get_normal().slide(up).normalized()
	var axis := _capsule.point_at(0.0) + offset
	axis += (edge - axis).project(up)
	return (
		_capsule.drop_from(edge + (inwards + up * 2.0) * TOE, 3.0 * TOE) < INF
		and _capsule.drop_from(axis, step_height + TOLERANCE) < INF
	)


func _with_edges_as_floor(move: Callable) -> void:
	var usual := _body.floor_max_angle
	if _is_on_edge:
		_body.floor_max_angle = EDGE_ANGLE
	move.call()
	_body.floor_max_angle = usual
