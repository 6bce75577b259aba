extends RefCounted

const HandTrial := preload("../hands/hand_trial.gd")
const Rounds := preload("../rounds.gd")
const Rubbing := preload("../hands/rubbing_trial.gd")

const TITLE := "a hand on a bin of loose cubes, and in it"


## Three layers of cubes, and some of a fourth. The right hand points down at the middle.
class Pile:
	extends HandTrial

	const CUBE := 0.04
	const PITCH := 0.044
	const FINGERS_DOWN := Basis(Vector3.RIGHT, Vector3.DOWN, Vector3.FORWARD)
	const MIDDLE_TIP := XRHandTracker.HAND_JOINT_MIDDLE_FINGER_TIP
	## Meters: how far the fingertip's ghost dips into the cubes to rest there, and to stir.
	const DIPS: Array[float] = [0.003, 0.06]

	var _stirs: bool
	var _cubes: Array[RigidBody3D] = []
	var _depths := Samples.new()
	var _lags := Samples.new()
	var _fastest := 0.0
	var _touches := 0

	func _init(count: int, stirs: bool) -> void:
		super(Kind.TANGIBLE)
		counts_only_hands = true
		inputs[0].tracked = false
		warm_up = 1.2
		_stirs = stirs
		# A twitch would count as a grasp, for which the fingers pass through the cubes.
		hands[1].grab_reach = 0.0
		_cubes = add_bin(self, count, Vector3.ZERO)

	static func add_bin(trial: HandTrial, count: int, at: Vector3) -> Array[RigidBody3D]:
		var cubes: Array[RigidBody3D] = []
		var row := floori(sqrt(count / 3.0))
		var width := row * PITCH
		trial.add_box(StaticBody3D.new(), Vector3(4.0, 1.0, 4.0), at + Vector3.DOWN * 0.5)
		for side: Vector3 in [Vector3.LEFT, Vector3.RIGHT, Vector3.FORWARD, Vector3.BACK]:
			var size := Vector3(width + 0.2, 0.2, width + 0.2) - side.abs() * (width + 0.1)
			trial.add_box(
				StaticBody3D.new(), size, at + side * (width / 2.0 + 0.05) + Vector3.UP * 0.1
			)
		var random := RandomNumberGenerator.new()
		random.seed = 1
		for index in count:
			var cell := Vector3i(index % row, 0, floori(float(index) / row) % row)
			var center := (Vector3(cell) + Vector3.ONE * (0.5 - row / 2.0)) * PITCH
			center += Vector3(random.randf(), 0.0, random.randf()) * 0.002
			center.y = (floorf(float(index) / (row * row)) + 0.5) * CUBE * 1.02
			cubes.append(trial.add_box(RigidBody3D.new(), Vector3.ONE * CUBE, at + center))
			cubes[-1].mass = 0.03
		return cubes

	func drive(time: float) -> void:
		var dip := lerpf(-0.1, DIPS[int(_stirs)], smoothstep(0.5, 1.0, time))
		var stirred := maxf(time - warm_up, 0.0) * float(_stirs)
		var tip := Vector3(PITCH / 2.0, 3.0 * CUBE - dip + 0.008, PITCH / 2.0)
		tip += 0.06 * Vector3(sin(5.0 * stirred), 0.0, cos(5.0 * stirred) - 1.0)
		var to_tip := HandAnatomy.get_joints(1, TangibleTestHand.OPEN, 0.0)[MIDDLE_TIP].origin
		pose_hand(1, FINGERS_DOWN, tip - FINGERS_DOWN * to_tip, time)

	func observe() -> void:
		var hand := hands[1]
		var deepest := -INF
		for cube in _cubes:
			_fastest = maxf(_fastest, cube.linear_velocity.length())
			if cube.position.distance_to(joint_position(hand, MIDDLE_TIP)) > 0.15:
				continue
			for tip in FINGERTIPS:
				var beyond := (
					cube.to_local(joint_position(hand, tip)).abs() - Vector3.ONE * CUBE / 2
				)
				var distance := beyond.maxf(0.0).length() + minf(beyond[beyond.max_axis_index()], 0)
				deepest = maxf(deepest, hand.get_joint_radius(tip) - distance)
		_depths.values.append(1000.0 * deepest)
		_touches += int(deepest > -0.002)
		var wrist := XRHandTracker.HAND_JOINT_WRIST
		var lag := inputs[1].get_joint(wrist).origin.distance_to(joint_position(hand, wrist))
		_lags.values.append(1000.0 * lag)

	func findings() -> String:
		var text := "fingertips %.1f mm deep, 95%% within %.1f mm; the wrist %.0f mm behind; "
		text += "cubes under %.1f m/s"
		return text % [_depths.median(), _depths.quantile(0.95), _lags.median(), _fastest]

	func fault() -> String:
		return "" if _touches > _depths.values.size() / 4.0 else "the hand misses the cubes"


func run(rounds: Rounds) -> void:
	var acts: Array[String] = ["A fingertip on %d cubes", "Stirring %d cubes"]
	var contenders: Dictionary[String, Callable] = {"Rubbing a box": Rubbing.on_box.bind(Rubbing)}
	for act in acts:
		for count: int in [200, 800]:
			contenders[act % count] = Pile.new.bind(count, act == acts[1])
	var beside := "The same beside 200 moving cubes"
	contenders[beside] = _rub_beside_cubes
	await rounds.measure(contenders)
	var table := rounds.show_cost("Rubbing a box")
	rounds.report.line("beside them / alone", rounds.show_cost(beside).over(table).spread(2))
	for act in acts:
		rounds.show_ratio(act % 200 + " / rubbing a box", act % 200, table, 5.0)
		rounds.show_ratio(act % 800 + " / on 200", act % 800, rounds.cost(act % 200), 1.5)


## They are out of reach, and cost the hand only the caches that Godot's step takes from it.
func _rub_beside_cubes() -> Node3D:
	var trial: HandTrial = Rubbing.on_box(Rubbing)
	for cube in Pile.add_bin(trial, 200, Vector3.RIGHT * 5.0):
		cube.can_sleep = false
	return trial
