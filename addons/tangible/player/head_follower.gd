extends RefCounted
## Keeps the capsule below the head and as tall as it, as far as it can go. So a head that leans
## over a table, or into a wall, never pushes the view back.

const Capsule := preload("capsule.gd")
const Legs := preload("legs.gd")

## The capsule waits until the head is this many meters away, since a head never keeps still.
const SLACK := 0.01
## The most that it follows in one tick, in meters. A longer stride would miss a step.
const LONGEST_STRIDE := 0.1
## The meters that it keeps from the edge of a drop, which Jolt rounds off.
const BRINK := 0.05

var _capsule: Capsule
var _legs: Legs
var _max_lean: float
var _height_step: float


func _init(capsule: Capsule, legs: Legs, max_lean: float, height_step: float) -> void:
	_capsule = capsule
	_legs = legs
	_max_lean = max_lean
	_height_step = height_step


## [param head] is global. A player who [param stands] takes steps, and keeps back from a drop.
func follow(head: Vector3, stands: bool) -> void:
	var height := _capsule.body.to_local(head).y
	if absf(height - _capsule.top()) > _height_step:
		_capsule.reach_up_to(height)

	var lean := lean_to(head)
	if lean.length() < SLACK:
		return
	var stride := lean.limit_length(LONGEST_STRIDE)
	if not stands:
		_capsule.shift(_capsule.slide(stride))
	elif lean.length() > _max_lean or _has_ground(stride) or _has_ground(lean):
		_legs.shuffle(stride)


## The level way from the capsule to below a global point.
func lean_to(head: Vector3) -> Vector3:
	return (head - _capsule.point_at(0.0)).slide(_capsule.body.up_direction)


## Whether the capsule could walk straight to below a global point.
func can_reach(head: Vector3) -> bool:
	return _capsule.cast(lean_to(head)) == null and _has_ground(lean_to(head))


## Whether a ceiling keeps the capsule from growing to a head at a global point.
func is_stooped(head: Vector3) -> bool:
	return _capsule.body.to_local(head).y - _capsule.top() > _height_step


## Puts the capsule on the floor below a global point, without a test. It is as short as can be
## until it next follows, since there may be less room above it than before.
func restart_below(head: Vector3) -> void:
	_capsule.shift(lean_to(head))
	_capsule.span(0.0, 0.0)
	_legs.rest()


func _has_ground(way: Vector3) -> bool:
	var offset := way + way.normalized() * BRINK
	var step := maxf(_legs.step_height, offset.length()) + _capsule.shape.radius / 2.0
	return _capsule.drop_from(_capsule.point_at(_capsule.sole() + step) + offset, 2.0 * step) < INF
