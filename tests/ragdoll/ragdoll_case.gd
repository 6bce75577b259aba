extends "../support/hand_case.gd"
## What the tests of a ragdoll share. There is no hand unless a test adds one.

const Mannequin := preload("mannequin.gd")
const RIGIFY := "rigs/rigify/human-base-animations.glb"

var skeleton: Skeleton3D
var ragdoll: GhostRagdoll

# The global transforms of the bones, as they were last drawn.
var _drawn := []
var _models := {}


func before_each():
	await get_tree().physics_frame


## Makes [member ragdoll] for a skeleton, which is added to the tree if it is in none.
func add_ragdoll(figure: Skeleton3D, properties := {}) -> void:
	skeleton = figure if figure.is_inside_tree() else add_child_autofree(figure)
	skeleton.skeleton_updated.connect(_note_drawn.bind(skeleton))
	ragdoll = GhostRagdoll.new()
	ragdoll.skeleton = skeleton
	add_child_autofree(configure(ragdoll, properties))


## The skeleton of a real model, in the tree. Without the data it is null, and the test is skipped.
func add_model(file: String) -> Skeleton3D:
	var path := TestData.path(file)
	if path.is_empty():
		pending(TestData.MISSING)
		return null
	if file not in _models:
		var document := GLTFDocument.new()
		var state := GLTFState.new()
		document.append_from_file(path, state)
		_models[file] = PackedScene.new()
		_models[file].pack(autofree(document.generate_scene(state)))
	var model: Node = add_child_autofree(_models[file].instantiate())
	return model.find_children("*", "Skeleton3D")[0]


## As [method add_model], for a list of bones. The skeleton is in no tree yet.
func add_bones(file: String) -> Skeleton3D:
	if TestData.path(file).is_empty():
		pending(TestData.MISSING)
		return null
	var bones: Array = JSON.parse_string(FileAccess.get_file_as_string(TestData.path(file))).bones
	var figure := Skeleton3D.new()
	for entry in bones:
		var index := figure.add_bone(entry.name)
		var q: Array = entry.rotation
		var at := Vector3(entry.position[0], entry.position[1], entry.position[2])
		figure.set_bone_parent(index, entry.parent)
		figure.set_bone_rest(index, Transform3D(Quaternion(q[0], q[1], q[2], q[3]), at))
	figure.reset_bone_poses()
	return figure


func play(figure: Skeleton3D, animation: String) -> AnimationPlayer:
	var player: AnimationPlayer = figure.owner.find_children("*", "AnimationPlayer")[0]
	if animation.ends_with("_Loop"):
		player.get_animation(animation).loop_mode = Animation.LOOP_LINEAR
	player.play(animation)
	player.advance(0.0)
	return player


func add_floor() -> StaticBody3D:
	return add_box(Vector3(40, 1, 40), Vector3.DOWN * 0.5)


func bone(bone_name: String) -> int:
	return skeleton.get_meta(bone_name, skeleton.find_bone(bone_name))


## Turns a bone from its rest, about an axis of the skeleton.
func bend(figure: Skeleton3D, bone_name: String, axis: Vector3, angle: float) -> void:
	var index := figure.find_bone(bone_name)
	var own_axis := figure.get_bone_global_rest(index).basis.inverse() * axis
	var rest := figure.get_bone_rest(index).basis.get_rotation_quaternion()
	figure.set_bone_pose_rotation(index, rest * Quaternion(own_axis.normalized(), angle))


## Calls [param step] with a share from 0 to 1, before each tick of this time.
func gradually(time: float, step: Callable) -> void:
	var count := roundi(time * Engine.physics_ticks_per_second)
	for tick in count:
		step.call(smoothstep(0.0, count, tick + 1))
		await ticks(1)


## Where an animation or a script put the bone, worked out without the ragdoll.
func posed(index: int, figure := skeleton) -> Vector3:
	return figure.global_transform * figure.get_bone_global_pose(index).origin


func solved_at(index: int) -> Vector3:
	return ragdoll.get_bone_transform(index).origin


func drawn(index: int) -> Transform3D:
	return _drawn[index]


## The distance from each body to where it is posed.
func errors(figure := skeleton) -> Array:
	var error := func(index: int) -> float:
		var theirs := figure.find_bone(skeleton.get_bone_name(index))
		return solved_at(index).distance_to(posed(theirs, figure))
	return Array(ragdoll.get_simulated_bones()).map(error)


## Whether the last tick needed no solver step.
func is_resting() -> bool:
	return Performance.get_custom_monitor(&"tangible/bone_substeps") == 0


func simulated_names() -> Array:
	var names := Array(ragdoll.get_simulated_bones()).map(skeleton.get_bone_name)
	names.sort()
	return names


## The farthest that any body moves in one tick, during this many.
func tremor(count := 20) -> float:
	var most := 0.0
	var bones := Array(ragdoll.get_simulated_bones())
	for tick in count:
		var before := bones.map(solved_at)
		await ticks(1)
		for index in bones.size():
			most = maxf(most, before[index].distance_to(solved_at(bones[index])))
	return most


func _note_drawn(figure: Skeleton3D) -> void:
	var place := func(index): return figure.global_transform * figure.get_bone_global_pose(index)
	_drawn = range(figure.get_bone_count()).map(place)
