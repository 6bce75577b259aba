extends RefCounted
## Opens one pickable, handle or climbable to physics hands, by adding internal nodes.

enum Kind { PICKABLE, HANDLE, CLIMBABLE }

const Kinds := preload("kinds.gd")

## XR Tools' layer for grab handles.
const HANDLE_LAYER := 1 << 18
## The value of [code]XRToolsGrabPointHand.Mode.SECONDARY[/code].
const SECONDARY := 2
## XR Tools' hand grab points mark a controller's aim pose. From there to the grip pose, in meters.
const FIST := Vector3(0.0, -0.05, 0.10)
const FIST_PITCH := PI / 3.0

## The game's node.
var node: Node3D
## What a hand holds. For a handle it is a fixed copy that rides on the mechanism, so that the hand
## can go only where the mechanism does.
var body: Node3D
var kind: Kind
var grabbable: HandGrabbable
var ids: Array[int] = []
## The hands that hold it, in order.
var hands: Array[PhysicsHandSkeleton] = []
## As of the last review. A hand thaws a body before any script hears of it.
var was_frozen := false

var _added: Array[Node] = []
## Whether the grabbable is enabled, and pullable. Setting those anew in each tick would be slow.
var _rules := []
## Each grip, the grab point that it stands for, and whether it is enabled.
var _grips: Array[Array] = []


func _init(its_node: Node3D) -> void:
	node = its_node
	body = node
	kind = Kind.PICKABLE if node is RigidBody3D else Kind.CLIMBABLE
	if Kinds.is_handle(node):
		kind = Kind.HANDLE
		body = _copy_handle()
	ids = [node.get_instance_id(), body.get_instance_id()]
	var has_grips := false
	for child in body.get_children():
		has_grips = has_grips or child is HandGrip3D
		if child is HandGrabbable and grabbable == null:
			grabbable = child
	if grabbable == null:
		grabbable = HandGrabbable.new()
		# XR Tools' objects have highlights of their own.
		grabbable.highlight = false
		_add(grabbable, body)
	if kind == Kind.PICKABLE and not has_grips:
		_add_grips()


func exists() -> bool:
	return is_instance_valid(node) and is_instance_valid(body)


func end() -> void:
	for added in _added:
		if is_instance_valid(added):
			added.queue_free()


## The pickup or the snap zone that has it, or null.
func holder() -> Node3D:
	var by: Variant = node.get_picked_up_by() if node.has_method(&"get_picked_up_by") else null
	return by if is_instance_valid(by) else null


func is_picked_up() -> bool:
	return not node.has_method(&"is_picked_up") or node.is_picked_up()


## Whether it goes wherever [param carrier] does: as a part of it, or in one of its snap zones.
func rides_on(carrier: Node) -> bool:
	var by := holder()
	return carrier.is_ancestor_of(body) or (Kinds.is_snap_zone(by) and carrier.is_ancestor_of(by))


func review(is_allowed: bool, may_be_pulled: bool) -> void:
	if kind == Kind.PICKABLE and hands.is_empty():
		was_frozen = node.freeze
	if kind == Kind.HANDLE and hands.is_empty():
		# The copy must not stop a hand while the handle is out of use.
		var is_in_use: bool = node.is_inside_tree() and node.get(&"enabled") != false
		body.process_mode = Node.PROCESS_MODE_INHERIT if is_in_use else Node.PROCESS_MODE_DISABLED
	var is_ranged: bool = may_be_pulled and kind == Kind.PICKABLE and not was_frozen
	var rules := [is_allowed, is_ranged and node.get(&"can_ranged_grab") == true]
	if rules != _rules and is_instance_valid(grabbable) and grabbable in _added:
		_rules = rules
		grabbable.enabled = rules[0]
		grabbable.pullable = rules[1]
	for pair in _grips:
		if is_instance_valid(pair[0]) and is_instance_valid(pair[1]):
			var waits: bool = pair[1].get(&"mode") == SECONDARY and hands.is_empty()
			var is_on: bool = pair[1].get(&"enabled") != false and not waits
			if pair[2] != is_on:
				pair[2] = is_on
				pair[0].enabled = is_on


func _add(child: Node, parent: Node) -> void:
	parent.add_child(child, false, Node.INTERNAL_MODE_BACK)
	_added.append(child)


func _copy_handle() -> StaticBody3D:
	var copy := StaticBody3D.new()
	copy.name = node.name + "Hold"
	copy.collision_layer = HANDLE_LAYER
	copy.collision_mask = 0
	copy.transform = node.transform
	for child in node.get_children():
		if child is CollisionShape3D and not child.disabled:
			var collider := CollisionShape3D.new()
			collider.shape = child.shape
			collider.transform = child.transform
			copy.add_child(collider)
	_add(copy, node.get_parent())
	return copy


func _add_grips() -> void:
	for point in node.get_children():
		if point is Node3D and Kinds.is_a(point, "XRToolsGrabPointHand"):
			var grip := HandGrip3D.new()
			grip.hands = HandGrip3D.RIGHT if point.hand else HandGrip3D.LEFT
			grip.supporting = &"drive_aim" in point and point.drive_aim > 0.0
			grip.transform = point.transform * Transform3D(Basis(Vector3.RIGHT, FIST_PITCH), FIST)
			_add(grip, node)
			_grips.append([grip, point, true])
