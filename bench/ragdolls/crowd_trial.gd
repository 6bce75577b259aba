extends "../trial.gd"
## Rigify characters on a bare floor, with Tangible's ragdolls, with Godot's, or with none.

enum Kind { TANGIBLE, BASELINE, BARE }
enum State { ANIMATED, ASLEEP, FALLING }

const MODEL := "rigs/rigify/human-base-animations.glb"
const ANIMATIONS: Array[StringName] = [&"Idle_Loop", &"Walk_Loop", &"Dance_Loop", &"Jog_Fwd_Loop"]
## Seconds after which they go limp, unless they stay animated.
const FAINT := 0.3
const SPACING := 3.5
const SHOVE := Vector3(20.0, 0.0, 60.0)

static var _scene: PackedScene

var _kind: Kind
var _state: State
var _skeletons: Array[Skeleton3D] = []
var _ragdolls: Array[GhostRagdoll] = []
var _simulators: Array[PhysicalBoneSimulator3D] = []
var _has_fainted := false
var _ticks := 0
var _ticks_at_rest := 0


func _init(kind: Kind, state: State, count: int) -> void:
	_kind = kind
	_state = state
	warm_up = [0.5, 7.0, FAINT][state]
	duration = 1.5
	quick_share = 1.0 if state == State.FALLING else 0.5
	add_box(StaticBody3D.new(), Vector3(60.0, 1.0, 60.0), Vector3.DOWN * 0.5)
	for index in count:
		var character := _instantiate()
		character.position = Vector3(index % 5, 0.0, floorf(index / 5.0)) * SPACING
		add_child(character)
		var skeleton: Skeleton3D = character.find_children("*", "Skeleton3D")[0]
		_skeletons.append(skeleton)
		var ragdoll := GhostRagdoll.new()
		ragdoll.skeleton = skeleton
		if kind == Kind.TANGIBLE:
			_ragdolls.append(ragdoll)
			character.add_child(ragdoll)
			continue
		if kind == Kind.BASELINE:
			_simulators.append(_add_physical_bones(skeleton, ragdoll))
		ragdoll.free()


func _ready() -> void:
	for index in _skeletons.size() if _state == State.ANIMATED else 0:
		var character := _skeletons[index].owner
		var player: AnimationPlayer = character.find_children("*", "AnimationPlayer")[0]
		var animation := ANIMATIONS[index % ANIMATIONS.size()]
		player.get_animation(animation).loop_mode = Animation.LOOP_LINEAR
		player.play(animation)
		player.advance(0.1 * index)


func drive(time: float) -> void:
	if _state == State.ANIMATED or _has_fainted or time < FAINT:
		return
	_has_fainted = true
	for ragdoll in _ragdolls:
		ragdoll.strength = 0.0
		ragdoll.apply_central_impulse(SHOVE)
	for simulator in _simulators:
		simulator.physical_bones_start_simulation()
		for bone: PhysicalBone3D in simulator.get_children():
			bone.linear_velocity = SHOVE / 70.0


func observe() -> void:
	_ticks += 1
	var is_at_rest := true
	if _kind == Kind.TANGIBLE:
		is_at_rest = Performance.get_custom_monitor(&"tangible/bone_substeps") == 0
	for simulator in _simulators:
		var body := (simulator.get_child(0) as PhysicalBone3D).get_rid()
		var sleeps: bool = PhysicsServer3D.body_get_state(body, PhysicsServer3D.BODY_STATE_SLEEPING)
		is_at_rest = is_at_rest and (sleeps or _state == State.ANIMATED)
	_ticks_at_rest += int(is_at_rest)


func findings() -> String:
	if _kind == Kind.BARE:
		return ""
	return "none is solved in %d%% of ticks" % (100.0 * _ticks_at_rest / _ticks)


func fault() -> String:
	var height := 0.0
	if _kind == Kind.TANGIBLE:
		height = _ragdolls[0].get_bone_transform(_ragdolls[0].get_simulated_bones()[0]).origin.y
	elif _kind == Kind.BASELINE:
		height = (_simulators[0].get_child(0) as Node3D).global_position.y
	else:
		return ""
	var is_right := height > 0.6 if _state == State.ANIMATED else height > 0.0 and height < 0.6
	return "" if is_right else "the hips are %.2f m high" % height


static func _instantiate() -> Node3D:
	if _scene == null:
		var document := GLTFDocument.new()
		var state := GLTFState.new()
		document.append_from_file(TestData.path(MODEL), state)
		var model := document.generate_scene(state)
		_scene = PackedScene.new()
		_scene.pack(model)
		model.free()
	return _scene.instantiate()


## A capsule and a cone joint for each bone that [param like] simulates. There are none for fingers.
func _add_physical_bones(skeleton: Skeleton3D, like: GhostRagdoll) -> PhysicalBoneSimulator3D:
	var simulator := PhysicalBoneSimulator3D.new()
	skeleton.add_child(simulator)
	var bones := like.get_simulated_bones()
	for index in bones:
		var children := skeleton.get_bone_children(index)
		var length := 0.2
		if not children.is_empty():
			length = skeleton.get_bone_rest(children[0]).origin.length()
		var capsule := CapsuleShape3D.new()
		capsule.radius = minf(like.get_bone_radius(index), length / 2.0)
		capsule.height = length
		var collider := CollisionShape3D.new()
		collider.shape = capsule
		var bone := PhysicalBone3D.new()
		bone.add_child(collider)
		bone.set(&"bone_name", skeleton.get_bone_name(index))
		bone.mass = 70.0 / bones.size()
		bone.angular_damp = 2.0
		bone.body_offset = Transform3D(Basis.IDENTITY, Vector3.UP * length / 2.0)
		# A cone joint twists about its X.
		bone.joint_offset = Transform3D(Basis(Vector3.BACK, PI / 2.0), Vector3.DOWN * length / 2.0)
		bone.joint_type = PhysicalBone3D.JOINT_TYPE_CONE
		bone.set(&"joint_constraints/twist_span", 30.0)
		simulator.add_child(bone)
	return simulator
