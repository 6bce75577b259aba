extends RefCounted
## One hand's hold on one of XR Tools' objects, as XR Tools sees it.
##
## XR Tools freezes what it picks up, and moves that after the pickup. Here the physics hand carries
## it, so the body is thawed again and the pickup is moved after it.

const Changes := preload("changes.gd")
const Item := preload("item.gd")
const Kinds := preload("kinds.gd")
const Rig := preload("rig.gd")

const PALM := XRHandTracker.HAND_JOINT_PALM
const WRIST := XRHandTracker.HAND_JOINT_WRIST
## XR Tools' layer for held and snapped objects.
const HELD_LAYER := 1 << 16

var item: Item
## The pickup in whose name it is held.
var by: Node3D

var _hand: PhysicsHandSkeleton
var _changes := Changes.new()
var _is_over := false
var _is_using := false
## The pickup in the object's frame, and a handle in that of the tracked wrist.
var _pickup_offset: Transform3D
var _handle_offset: Transform3D
## Set while XR Tools climbs by it. A bare hand then moves it, to this point of its parent's space.
var _climbing_controller: XRController3D
var _climbing_point: Vector3


func _init(hand: PhysicsHandSkeleton, its_item: Item, pickup: Node3D) -> void:
	_hand = hand
	item = its_item
	by = pickup


## It runs the game's handlers, which may end the hold.
func begin(rig: Rig) -> void:
	var node := item.node
	item.hands.append(_hand)
	_changes.keep(by, &"transform")
	by.global_transform = _hand.get_joint_transform(PALM)
	by.picked_up_object = node
	by.set(&"picked_up_ranged", false)
	var lease := _lend_tracker()
	if item.kind == Item.Kind.CLIMBABLE:
		_begin_climb(rig)
		node.pick_up(by)
	else:
		_pick_up(node)
	lease.release()
	if _is_over or not item.exists():
		return
	if item.kind == Item.Kind.HANDLE:
		# The hand is on something fixed, which must not move the player.
		_changes.put(_hand, &"climb_strength", 0.0)
	if by.has_signal(&"has_picked_up"):
		by.emit_signal(&"has_picked_up", node)


## With [param tells], the object and the pickup hear of it. Otherwise they have ended it.
func end(tells: bool) -> void:
	_is_over = true
	item.hands.assign(item.hands.filter(func(other: Variant) -> bool: return other != _hand))
	use(false)
	_changes.undo()
	if not tells or not is_instance_valid(by):
		return
	if item.exists():
		var lease := _lend_tracker()
		item.node.let_go(
			by,
			_velocity(PhysicsServer3D.BODY_STATE_LINEAR_VELOCITY),
			_velocity(PhysicsServer3D.BODY_STATE_ANGULAR_VELOCITY)
		)
		lease.release()
	if is_instance_valid(by):
		by.picked_up_object = null
		if by.has_signal(&"has_dropped"):
			by.emit_signal(&"has_dropped")


## Before the tick's other scripts. Returns false once the hand should let go.
func update() -> bool:
	if not item.exists() or not item.node.is_inside_tree() or not is_instance_valid(by):
		return false
	if item.kind == Item.Kind.CLIMBABLE:
		if is_instance_valid(_climbing_controller) and not _hand.is_using_controller():
			_climbing_controller.position = _climbing_point
		return true
	lead()
	return item.is_picked_up() and not Kinds.is_snap_zone(item.holder())


## Keeps the pickup with the object, and a handle with the tracked hand. A mechanism moves its
## handle along as it follows it, so that is needed in every frame too.
func lead() -> void:
	if not item.exists() or not item.node.is_inside_tree() or not is_instance_valid(by):
		return
	if item.kind == Item.Kind.HANDLE:
		item.node.global_transform = _hand.get_ghost_transform(WRIST) * _handle_offset
	if item.kind != Item.Kind.CLIMBABLE and by.is_inside_tree():
		by.global_transform = item.node.global_transform * _pickup_offset


## After the hand's tick, while its ghost agrees with where the player is.
func note_pose() -> void:
	if is_instance_valid(_climbing_controller):
		var space := _climbing_controller.get_parent_node_3d()
		_climbing_point = space.to_local(_hand.get_ghost_transform(PALM).origin)
	lead()


func use(is_on: bool) -> void:
	if is_on == _is_using:
		return
	_is_using = is_on
	var method := "action" if is_on else "action_release"
	if item.exists() and item.node.has_method(method):
		item.node.call(method)
	var controller := Kinds.controller_of(by) if is_instance_valid(by) else null
	if controller and item.exists() and item.node.has_method("controller_" + method):
		if item.is_picked_up():
			item.node.call("controller_" + method, controller)


func _pick_up(node: RigidBody3D) -> void:
	var place := node.global_transform
	var mask := node.collision_mask
	var velocity := _velocity(PhysicsServer3D.BODY_STATE_LINEAR_VELOCITY)
	var spin := _velocity(PhysicsServer3D.BODY_STATE_ANGULAR_VELOCITY)
	_handle_offset = _hand.get_ghost_transform(WRIST).affine_inverse() * place
	node.pick_up(by)
	if _is_over or not item.exists() or not node.is_inside_tree():
		return
	_pickup_offset = node.global_transform.affine_inverse() * by.global_transform
	for driver in node.get_parent().get_children():
		if driver is RemoteTransform3D and driver.get(&"target") == node:
			driver.remote_path = NodePath()
	if node.global_transform != place:
		node.global_transform = place
	if item.kind == Item.Kind.PICKABLE and node.freeze:
		node.freeze = false
		# What sits in its own snap zones is frozen, and would push it.
		node.collision_mask = mask & ~HELD_LAYER
		node.linear_velocity = velocity
		node.angular_velocity = spin
	lead()


## XR Tools' own climbing goes first, since the rest of its movement is made to work with that.
func _begin_climb(rig: Rig) -> void:
	var controller := Kinds.controller_of(by)
	if is_instance_valid(rig.climber) and by == rig.pickup and controller:
		_changes.put(_hand, &"climb_strength", 0.0)
		_climbing_controller = controller
		note_pose()
		update()
		by.global_position = controller.global_position
	elif _hand.physics_root == null and is_instance_valid(rig.player_body):
		# Only meanwhile: with a root, a hand would climb any wall.
		_changes.put(_hand, &"physics_root", rig.player_body)


## Grab points ask the controller's tracker for its side. OpenXR always has one, but a recording of
## bare hands has none.
func _lend_tracker() -> TrackerLease:
	var lease := TrackerLease.new()
	var controller := Kinds.controller_of(by)
	if controller and XRServer.get_tracker(controller.tracker) == null:
		var tracker := XRControllerTracker.new()
		tracker.name = controller.tracker
		tracker.hand = (
			XRPositionalTracker.TRACKER_HAND_LEFT
			if controller.tracker == &"left_hand"
			else XRPositionalTracker.TRACKER_HAND_RIGHT
		)
		lease.hold(tracker)
	return lease


## The node's own copy is a tick old.
func _velocity(state: PhysicsServer3D.BodyState) -> Vector3:
	if item.kind != Item.Kind.PICKABLE:
		return Vector3.ZERO
	return PhysicsServer3D.body_get_state(item.node.get_rid(), state)
