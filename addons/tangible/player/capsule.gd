extends RefCounted
## The player's collider, and the tests that tell where it can go.
##
## The player's own transform is the play space, so to move it moves the view. The collider moves
## within it, which does not. Heights are in the player's space; points and motions are global.

## The room that the capsule leaves above its top and below tucked legs, in meters.
const CLEARANCE := 0.02

var body: CharacterBody3D
var shape: CapsuleShape3D
## Bodies that rays and casts pass through: what the player wears or holds.
var ignored: Array[RID] = []

var _collider: CollisionShape3D
var _ray := PhysicsRayQueryParameters3D.new()


func _init(its_body: CharacterBody3D, collider: CollisionShape3D) -> void:
	body = its_body
	_collider = collider
	shape = collider.shape


## The height of its bottom. It is 0 except on stairs and ledges, while the view catches up.
func sole() -> float:
	return _collider.position.y - shape.height / 2.0


func top() -> float:
	return _collider.position.y + shape.height / 2.0


## The point of its axis at a height.
func point_at(height: float) -> Vector3:
	return body.to_global(Vector3(_collider.position.x, height, _collider.position.z))


func transform() -> Transform3D:
	return _collider.global_transform


## GodotPhysics misses cylinders with a capsule that has shrunk to a ball.
func least_height() -> float:
	return 2.0 * shape.radius + CLEARANCE


## Sets its ends without a test. It grows upwards to its least height.
func span(bottom: float, to: float) -> void:
	var height := maxf(to - bottom, least_height())
	if not is_equal_approx(height, shape.height):
		shape.height = height
	_collider.position.y = bottom + height / 2.0


## Takes its top to a height, or as near as a ceiling lets it.
func reach_up_to(height: float) -> void:
	var growth := height - top()
	if growth > 0.0:
		growth = room(body.up_direction, growth + CLEARANCE) - CLEARANCE
		if growth < CLEARANCE / 4.0:
			return
	span(sole(), top() + growth)


## Takes its bottom to a height, or as near as the ground lets it.
func reach_down_to(height: float) -> void:
	var growth := sole() - height
	if growth > 0.0:
		growth = room(-body.up_direction, growth)
	if absf(growth) > body.safe_margin:
		span(sole() - growth, top())


## Moves the collider and not the view, without a test.
func shift(by: Vector3) -> void:
	_collider.position += body.global_basis.inverse() * by


## Moves the view and not the collider.
func shift_view(by: Vector3) -> void:
	body.global_position += by
	shift(-by)


## What it would hit on a way that starts [param offset] from where it is, or null.
func cast(motion: Vector3, offset := Vector3.ZERO) -> KinematicCollision3D:
	var hit := KinematicCollision3D.new()
	var from := body.global_transform.translated(offset)
	return hit if body.test_move(from, motion, hit, body.safe_margin) else null


## How many meters it can go in a direction, up to [param most].
func room(direction: Vector3, most: float) -> float:
	var hit := cast(direction * most)
	return clampf(hit.get_travel().dot(direction), 0.0, most) if hit else most


## How far it gets on the level, sliding along what is in the way.
func slide(motion: Vector3, offset := Vector3.ZERO) -> Vector3:
	var up := body.up_direction
	var hit := cast(motion, offset)
	if hit == null:
		return motion
	var way := hit.get_travel().slide(up)
	var wall := hit.get_normal().slide(up)
	if wall.is_zero_approx():
		return way
	# Within its margin of a wall the engine would push the body out, and the view with it.
	way += wall.normalized() * body.safe_margin
	var rest := hit.get_remainder().slide(up).slide(wall.normalized())
	hit = cast(rest, offset + way)
	if hit:
		rest = (hit.get_travel() + hit.get_normal() * body.safe_margin).slide(up)
	return way + rest


## Whether one can stand on a surface with this normal.
func is_walkable(normal: Vector3) -> bool:
	return normal.angle_to(body.up_direction) <= body.floor_max_angle + 0.01


## The meters from a point down to ground that one can stand on, or INF beyond [param most].
func drop_from(point: Vector3, most: float) -> float:
	_ray.from = point
	_ray.to = point - body.up_direction * most
	_ray.collision_mask = body.collision_mask
	_ray.exclude = ignored
	var hit := body.get_world_3d().direct_space_state.intersect_ray(_ray)
	if hit.is_empty() or not is_walkable(hit.normal):
		return INF
	return point.distance_to(hit.position)
