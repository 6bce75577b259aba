extends Node3D
## A scene that gives any of the addon's nodes something to do on every tick: a hand that pats a
## table and a box, an object that is carried about, and a 2D bone that is shaken.

const PlainRig := preload("../hand/plain_rig.gd")

var _origin := XROrigin3D.new()
var _tracked := TangibleTestHand.new(TangibleTestHand.HAND_LEFT)
var _each_tick: Array[Callable] = []
var _time := 0.0


func _init():
	add_child(_origin)
	var camera := XRCamera3D.new()
	camera.position = Vector3(0, 0.4, 0.3)
	_origin.add_child(camera)
	add_child(_tracked)
	_add_box(StaticBody3D.new(), Vector3(4, 0.1, 4), Vector3(0, -0.05, 0))
	_add_box(RigidBody3D.new(), Vector3.ONE * 0.05, Vector3(0, 0.025, -0.17))


func _physics_process(delta: float):
	_time += delta
	var curl := 0.3 + _sway().x * 3.0
	var wrist := Transform3D(TangibleTestHand.PALM_DOWN, Vector3(0, 0.05, 0) + _sway())
	_tracked.pose(wrist, [curl, curl, curl, curl, curl])
	for action in _each_tick:
		action.call()


## Adds a node of this class where it has an effect, and returns it.
func put_to_work(type: String) -> Node:
	var node: Node = ClassDB.instantiate(type)
	if type.ends_with("HandBone"):
		node.hand_joint = XRHandTracker.HAND_JOINT_INDEX_FINGER_PHALANX_PROXIMAL
		var hand := PhysicsHandSkeleton.new()
		hand.add_child(node)
		hand.auto_add_bones()
		_origin.add_child(hand)
	elif type in ["HandGrabbable", "HandGrip3D"]:
		_origin.add_child(PhysicsHandSkeleton.new())
		_add_box(RigidBody3D.new(), Vector3.ONE * 0.03, Vector3(0, 0.015, -0.08)).add_child(node)
	elif type.ends_with("2D"):
		_shake_bone(node)
	elif type == "GenericManipulator" or "Constraint" in type:
		_carry_box(node)
	else:
		_prepare(node)
		_origin.add_child(node)
	return node


## The paths of the nodes whose transform, velocity or bones are not finite.
func broken_nodes() -> Array:
	var broken := find_children("*", "", true, false).filter(_is_broken)
	return broken.map(get_path_to)


func _is_broken(node: Node) -> bool:
	var values := [node.get("global_transform"), node.get("linear_velocity")]
	if node is Skeleton3D:
		values += range(node.get_bone_count()).map(node.get_bone_pose)
	return values.any(func(value): return value != null and not value.is_finite())


func _prepare(node: Node) -> void:
	if "physics_root" in node:
		node.physics_root = _add_box(CharacterBody3D.new(), Vector3.ONE * 0.2, Vector3(0, 0.5, 1))
		node.physics_root.top_level = true
		node.physics_root.reparent(_origin)
	match node.get_class():
		"GhostRagdoll":
			for property in ["ghost", "skeleton"]:
				node.set(property, PlainRig.left_hand())
				add_child(node.get(property))
			_each_tick.append(func(): node.ghost.position = _sway())
		"HandRaycaster":
			node.side = PhysicsHandSkeleton.HAND_LEFT
			node.valid_terrain_mask = 1
		"HandPanel3D":
			node.position.z = -0.2
			_origin.add_child(ClassDB.instantiate("HandRaycaster"))
		"HandReplayer":
			_replay_once_recorded(node)


func _replay_once_recorded(replayer: HandReplayer) -> void:
	var recorder := HandRecorder.new()
	add_child(recorder)
	recorder.start()
	await get_tree().create_timer(0.1).timeout
	recorder.stop()
	recorder.save("user://busy_scene.json")
	replayer.load_recording("user://busy_scene.json")
	replayer.loop = true
	replayer.play()


func _shake_bone(node: Node) -> void:
	var character := Node2D.new()
	var bone := Node2D.new()
	var is_rig := node.is_class("PhysicsRig2D")
	var constraint: Node = ClassDB.instantiate("PhysicsConstraint2D") if is_rig else node
	constraint.bone_length = 50.0
	for property in ["translate_x", "translate_y", "rotation", "shear_x", "scale_x", "wind"]:
		constraint.set(property, 0.5)
	bone.add_child(constraint)
	character.add_child(bone)
	if is_rig:
		character.add_child(node)
	add_child(character)
	_each_tick.append(func(): character.position = Vector2(_sway().x, _sway().y) * 1000.0)


func _carry_box(node: Node) -> void:
	var box := _add_box(RigidBody3D.new(), Vector3.ONE * 0.1, Vector3(1, 1, -1))
	var is_manipulator := node.is_class("GenericManipulator")
	var manipulator: Node = node if is_manipulator else ClassDB.instantiate("GenericManipulator")
	if not is_manipulator:
		manipulator.add_child(node)
	box.add_child(manipulator)
	_each_tick.append(_grab_with_both_hands.bind(manipulator))


func _grab_with_both_hands(manipulator: Node) -> void:
	var holds: bool = manipulator.get_grab_count() > 0
	for pointer in [1, 2]:
		var place: Vector3 = Vector3(0.85 + 0.1 * pointer, 1, -1) + _sway() * pointer
		var pose := Transform3D(Basis.from_euler(_sway()), place)
		manipulator.call("update_grab" if holds else "begin_grab", pointer, pose)


func _sway() -> Vector3:
	return Vector3(sin(_time * 7.0), cos(_time * 9.0), sin(_time * 5.0)) * 0.04


func _add_box(body: PhysicsBody3D, size: Vector3, at: Vector3) -> PhysicsBody3D:
	var collider := CollisionShape3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.size = size
	body.add_child(collider)
	body.position = at
	add_child(body)
	return body
