extends RefCounted
## Keeps the capsule from colliding with what would shove the player about.
##
## A character is pushed out of whatever overlaps it. From something that it wears it never gets
## clear, and a loose body that does not scan the player's layer comes in unhindered.

const Capsule := preload("capsule.gd")

## A loose body of this many kilograms or more, such as a vehicle, does push the player.
const HEAVY := 100.0
## A body that comes closer at more m/s than this has moved into the player, not the reverse.
const APPROACH_SPEED := 0.02
## So has one that would push the capsule by more meters than this.
const DEEP := 0.004

var _capsule: Capsule
var _body: CharacterBody3D
var _worn: Array[RID] = []
var _intruders: Array[RID] = []
var _overlap := PhysicsShapeQueryParameters3D.new()


func _init(capsule: Capsule) -> void:
	_capsule = capsule
	_body = capsule.body
	_overlap.shape = capsule.shape
	_overlap.margin = Capsule.CLEARANCE


## Passes through a node for as long as it is a body that moves with the player.
func consider(node: Node) -> void:
	var worn := node as PhysicsBody3D
	if worn == null or worn.get_rid() in _worn:
		return
	var parent := worn.get_parent_node_3d()
	while parent and parent != _body:
		parent = parent.get_parent_node_3d()
	if parent:
		_add(worn.get_rid(), _worn)
		worn.tree_exiting.connect(_remove.bind(worn.get_rid(), _worn), CONNECT_ONE_SHOT)


## Call it in each tick, before the capsule moves.
func update(hands: Array[PhysicsHandSkeleton]) -> void:
	_drop_intruders_that_left()
	_find_intruders()
	_capsule.ignored.assign([_body.get_rid()] + _worn + _intruders)
	for hand in hands:
		var held := hand.get_held_body() as RigidBody3D if is_instance_valid(hand) else null
		if held and not held.freeze:
			_capsule.ignored.append(held.get_rid())


func _find_intruders() -> void:
	var hit := _body.move_and_collide(Vector3.ZERO, true, _body.safe_margin, true, 4)
	for index in hit.get_collision_count() if hit else 0:
		var loose := hit.get_collider(index) as RigidBody3D
		if loose == null or loose.freeze or loose.mass >= HEAVY or loose.get_rid() in _intruders:
			continue
		var normal := hit.get_normal(index)
		var velocity := hit.get_collider_velocity(index) - _body.get_platform_velocity()
		var is_stopped := loose.collision_mask & _body.collision_layer != 0
		var has_entered := velocity.dot(normal) > APPROACH_SPEED or hit.get_travel().length() > DEEP
		if has_entered and not is_stopped and not _capsule.is_walkable(normal):
			_add(loose.get_rid(), _intruders)


func _drop_intruders_that_left() -> void:
	if _intruders.is_empty():
		return
	_overlap.transform = _capsule.transform()
	_overlap.collision_mask = _body.collision_mask
	var hits := _body.get_world_3d().direct_space_state.intersect_shape(_overlap, 64)
	for rid: RID in _intruders.duplicate():
		if not hits.any(func(hit: Dictionary) -> bool: return hit.rid == rid):
			_remove(rid, _intruders)


func _add(rid: RID, list: Array[RID]) -> void:
	list.append(rid)
	PhysicsServer3D.body_add_collision_exception(_body.get_rid(), rid)


func _remove(rid: RID, list: Array[RID]) -> void:
	list.erase(rid)
	PhysicsServer3D.body_remove_collision_exception(_body.get_rid(), rid)
