## Small nodes with the public methods and signals of Godot XR Tools' own.

class Part:
	extends Node3D
	var type := ""
	var enabled := true

	func _init(its_type: String) -> void:
		type = its_type
		name = type

	func is_xr_class(other: String) -> bool:
		return other == type


class Pickup:
	extends Node3D
	signal has_picked_up(what)
	signal has_dropped

	var enabled := true
	var action_button_action := "trigger_click"
	var picked_up_object: Node3D
	var picked_up_ranged := false
	var ranged_enable := false

	func drop_object() -> void:
		if is_instance_valid(picked_up_object):
			picked_up_object.let_go(self, Vector3.ZERO, Vector3.ZERO)
			picked_up_object = null
			has_dropped.emit()


class Driver:
	extends RemoteTransform3D
	var target: Node3D
	var by: Node3D
	var offset: Transform3D

	func _physics_process(_delta: float) -> void:
		global_transform = by.global_transform * offset


class Pickable:
	extends RigidBody3D
	signal picked_up(pickable)
	signal dropped(pickable)

	var enabled := true
	var press_to_hold := true
	var second_hand_grab := 0
	var can_ranged_grab := true
	## The names of its signals and actions, in order.
	var told := []
	var is_lit := false
	var _driver: Driver
	var _before := []

	func can_pick_up(_by: Node3D) -> bool:
		return enabled and (_driver == null or second_hand_grab != 0)

	func is_picked_up() -> bool:
		return _driver != null

	func get_picked_up_by() -> Node3D:
		return _driver.by if _driver else null

	func pick_up(by: Node3D) -> void:
		_before = [freeze, collision_layer, collision_mask]
		freeze = true
		collision_layer = 1 << 16
		collision_mask = 0
		_driver = Driver.new()
		_driver.target = self
		_driver.by = by
		_driver.top_level = true
		# As a grab point does, it makes the body jump.
		_driver.transform = by.global_transform
		get_parent().add_child(_driver)
		_driver.remote_path = _driver.get_path_to(self)
		told.append("picked_up")
		picked_up.emit(self)

	func let_go(by: Node3D, linear: Vector3, angular: Vector3) -> void:
		if get_picked_up_by() != by:
			return
		_driver.remote_path = NodePath()
		_driver.set_physics_process(false)
		_driver.queue_free()
		_driver = null
		freeze = _before[0]
		collision_layer = _before[1]
		collision_mask = _before[2]
		linear_velocity = linear
		angular_velocity = angular
		told.append("dropped")
		dropped.emit(self)

	func drop() -> void:
		get_picked_up_by().drop_object()

	func action() -> void:
		told.append("action")

	func action_release() -> void:
		told.append("action_release")

	func request_highlight(_from: Node, on := true) -> void:
		is_lit = on


class Handle:
	extends Pickable

	@onready var handle_origin: Node3D = get_parent()

	func let_go(by: Node3D, linear: Vector3, angular: Vector3) -> void:
		super(by, linear, angular)
		transform = Transform3D.IDENTITY


## Follows its handle along X, up to a stop.
class Slide:
	extends Node3D
	var handle: Handle
	var limit := 0.1

	func _process(_delta: float) -> void:
		if handle.is_picked_up():
			position.x = clampf(position.x + handle.position.x, 0.0, limit)


class SnapZone:
	extends Area3D
	var enabled := true
	var picked_up_object: Node3D

	func can_pick_up(_by: Node3D) -> bool:
		return enabled and picked_up_object != null

	func pick_up_object(target: Node3D) -> void:
		picked_up_object = target
		target.pick_up(self)

	func drop_object() -> void:
		picked_up_object.let_go(self, Vector3.ZERO, Vector3.ZERO)
		picked_up_object = null

	func offer(target: Node3D) -> void:
		if overlaps_body(target) and target.can_pick_up(self):
			pick_up_object(target)


class Climbable:
	extends StaticBody3D
	var told := []

	func can_pick_up(_by: Node3D) -> bool:
		return true

	func pick_up(_by: Node3D) -> void:
		told.append("pick_up")

	func let_go(_by: Node3D, _linear: Vector3, _angular: Vector3) -> void:
		told.append("let_go")


class PlayerBody:
	extends "../grab/origin_leader.gd"

	func is_xr_class(other: String) -> bool:
		return other == "XRToolsPlayerBody"


class Pointable:
	extends StaticBody3D
	signal pointer_event(event)

	## The types of all events but moves, and the last press and release.
	var types := []
	var pressed_at := Vector3.INF
	var released_at := Vector3.INF

	func _init() -> void:
		pointer_event.connect(_note)

	func _note(event) -> void:
		if event.event_type != 4:
			types.append(["entered", "exited", "pressed", "released"][event.event_type])
		if event.event_type == 2:
			pressed_at = event.position
		if event.event_type == 3:
			released_at = event.position


class Screen:
	extends Pointable
	var screen_size := Vector2(0.6, 0.4)
