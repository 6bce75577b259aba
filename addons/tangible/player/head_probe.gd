extends ShapeCast3D
## Tells whether the head is inside something solid, or on the far side of it from the body.

const Capsule := preload("capsule.gd")

## Meters at life size. It holds both eyes and their near planes.
const HEAD_RADIUS := 0.08
## The view is black once the head is this share of its radius into something.
const BLACK_DEPTH := 0.4
## How many loose bodies one cast may pass through.
const MOST_SKIPS := 4

var _capsule: Capsule
var _ball := SphereShape3D.new()


func _init(capsule: Capsule) -> void:
	_capsule = capsule
	name = &"HeadProbe"
	shape = _ball
	enabled = false
	top_level = true
	max_results = 1
	visible = false


## From 0 in the open to 1 inside or beyond something, for a head at a global point.
func measure(head: Vector3) -> float:
	var radius := minf(HEAD_RADIUS * XRServer.world_scale, 0.6 * _capsule.shape.radius)
	if not is_equal_approx(radius, _ball.radius):
		_ball.radius = radius
	collision_mask = _capsule.body.collision_mask
	clear_exceptions()
	for rid in _capsule.ignored:
		add_exception_rid(rid)

	# Up and then across, since the straight way would cut the edge of a table that is leaned over.
	var chest := _capsule.point_at(_capsule.top() - _capsule.shape.radius)
	var neck := chest + (head - chest).project(_capsule.body.up_direction)
	var across := neck.distance_to(head)
	var depth := _blocked_length(chest, neck)
	if depth > 0.0:
		depth += across
	elif across > radius * BLACK_DEPTH:
		depth = _blocked_length(neck, head)
	return minf(depth / (radius * BLACK_DEPTH), 1.0)


## The meters of a way that lie beyond the first solid thing on it.
func _blocked_length(from: Vector3, to: Vector3) -> float:
	global_transform = Transform3D(Basis.IDENTITY, from)
	target_position = to - from
	for skip in MOST_SKIPS:
		force_shapecast_update()
		if not is_colliding():
			break
		if _is_solid(get_collider(0), to):
			return (1.0 - get_closest_collision_safe_fraction()) * target_position.length()
		add_exception_rid(get_collider_rid(0))
	return 0.0


## A ball that flies by hides nothing. A door does, and it differs in that it holds the body back.
func _is_solid(object: Object, head: Vector3) -> bool:
	var loose := object as RigidBody3D
	if loose == null or loose.freeze:
		return true
	var hit := _capsule.cast(head - _capsule.point_at(_capsule.top() - _capsule.shape.radius))
	return hit != null and hit.get_collider() == loose and loose.linear_velocity.length() < 1.0
