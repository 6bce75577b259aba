extends RefCounted

enum Kind { NONE, TANGIBLE, JIGGLE }

const Rounds := preload("../rounds.gd")
const Samples := preload("../samples.gd")
const Trial := preload("../trial.gd")

const TITLE := "2D constraints in chains of ten, against SkeletonModification2DJiggle"

const CHAIN := 10
const BONE_LENGTH := 20.0
## Linear growth is 1. The rest allows for 10,000 nodes outgrowing the caches; quadratic is 10.
const LINEAR := 1.5


## Skeletons of one chain each, shaken up and down.
class Chains:
	extends Trial

	var _kind: Kind
	var _stage := Node2D.new()
	var _tip: Bone2D
	var _farthest := 0.0

	func _init(kind: Kind, bones: int) -> void:
		_kind = kind
		warm_up = 0.2
		duration = 1000.0 / bones + 0.2
		add_child(_stage)
		for chain in roundi(float(bones) / CHAIN):
			_stage.add_child(_make_chain(Vector2(0.0, 10.0 * chain)))

	func _ready() -> void:
		if _kind == Kind.JIGGLE:
			for skeleton: Skeleton2D in _stage.get_children():
				_add_jiggle(skeleton)

	# In the timed tick, as an animation would be. The bare skeletons pay for it too.
	func _process(_delta: float) -> void:
		_stage.position.y = 100.0 * sin(0.1 * Engine.get_process_frames())

	func observe() -> void:
		var skeleton := _stage.get_child(-1) as Skeleton2D
		var rest := Vector2((CHAIN - 1) * BONE_LENGTH, 0.0)
		_farthest = maxf(_farthest, skeleton.to_local(_tip.global_position).distance_to(rest))

	func fault() -> String:
		return "" if _kind == Kind.NONE or _farthest > 0.1 else "the chains do not swing"

	func _make_chain(at: Vector2) -> Skeleton2D:
		var skeleton := Skeleton2D.new()
		skeleton.position = at
		var parent: Node2D = skeleton
		for index in CHAIN:
			_tip = Bone2D.new()
			_tip.set_autocalculate_length_and_angle(false)
			_tip.set_length(BONE_LENGTH)
			_tip.position.x = BONE_LENGTH if index > 0 else 0.0
			_tip.rest = _tip.transform
			if _kind == Kind.TANGIBLE:
				var constraint := PhysicsConstraint2D.new()
				constraint.rotation = 1.0
				_tip.add_child(constraint)
			parent.add_child(_tip)
			parent = _tip
		return skeleton

	func _add_jiggle(skeleton: Skeleton2D) -> void:
		var target := Node2D.new()
		target.position.x = 2.0 * CHAIN * BONE_LENGTH
		skeleton.add_child(target)
		var jiggle := SkeletonModification2DJiggle.new()
		var stack := SkeletonModificationStack2D.new()
		skeleton.set_modification_stack(stack)
		stack.add_modification(jiggle)
		stack.enabled = true
		jiggle.target_nodepath = skeleton.get_path_to(target)
		jiggle.jiggle_data_chain_length = CHAIN
		for index in CHAIN:
			jiggle.set_jiggle_joint_bone2d_node(
				index, skeleton.get_path_to(skeleton.get_bone(index))
			)


## Each tick starts with the processor's caches emptied, so that the scene's size cannot decide
## whether it fits in them.
class ColdChains:
	extends Chains

	## Bytes. More than a core's caches hold.
	const SWEEP := 64 << 20

	var _ballast := PackedInt64Array()

	func _init(kind: Kind, bones: int) -> void:
		super(kind, bones)
		duration = 0.3
		_ballast.resize(SWEEP >> 3)

	func drive(_time: float) -> void:
		_ballast.reverse()


func run(rounds: Rounds) -> void:
	var contenders: Dictionary[String, Callable] = {
		"1,000 bare": Chains.new.bind(Kind.NONE, 1000),
		"1,000 Tangible": Chains.new.bind(Kind.TANGIBLE, 1000),
		"1,000 Jiggle": Chains.new.bind(Kind.JIGGLE, 1000),
		"10,000 bare": Chains.new.bind(Kind.NONE, 10_000),
		"10,000 Tangible": Chains.new.bind(Kind.TANGIBLE, 10_000),
		"10,000 Jiggle": Chains.new.bind(Kind.JIGGLE, 10_000),
		"1,000 cold bare": ColdChains.new.bind(Kind.NONE, 1000),
		"1,000 cold Tangible": ColdChains.new.bind(Kind.TANGIBLE, 1000),
		"10,000 cold bare": ColdChains.new.bind(Kind.NONE, 10_000),
		"10,000 cold Tangible": ColdChains.new.bind(Kind.TANGIBLE, 10_000),
	}
	await rounds.measure(contenders)
	for count: String in ["1,000", "10,000"]:
		var ours := rounds.show_cost(count + " Tangible", count + " bare")
		var theirs := rounds.show_cost(count + " Jiggle", count + " bare")
		rounds.report.ratio(count + " 2D constraints / Jiggle", ours.over(theirs), 1.0)
	rounds.report.ratio(
		"Each 2D constraint of 10,000 / of 1,000", _growth(rounds, "Tangible"), LINEAR
	)
	var cold := _growth(rounds, "cold Tangible", "cold bare")
	rounds.report.ratio("The same, with emptied caches", cold, LINEAR)
	rounds.report.line(
		"each Jiggle joint of 10,000 / of 1,000", _growth(rounds, "Jiggle").spread(2)
	)


func _growth(rounds: Rounds, contender: String, control := "bare") -> Samples:
	var large := rounds.cost("10,000 " + contender, "10,000 " + control)
	return large.over(rounds.cost("1,000 " + contender, "1,000 " + control)).times(0.1)
