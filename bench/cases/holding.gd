extends RefCounted

const HandTrial := preload("../hands/hand_trial.gd")
const Rounds := preload("../rounds.gd")

const TITLE := "two hands holding one object among 20 loose ones"


## Both hands close on a bar, lift it off its posts, and swing it just above blocks on a table.
class Holding:
	extends HandTrial

	const TOP := 0.8
	const BAR := Vector3(0.0, TOP + 0.08, -0.4)
	## From the bar to the point between the wrists.
	const GRIP := Vector3(0.0, 0.034, 0.085)

	var _bar := RigidBody3D.new()
	var _carried_by := Vector3.ZERO
	var _slips := Samples.new()

	func _init(hand_kind: Kind) -> void:
		super(hand_kind)
		warm_up = 1.5
		add_box(StaticBody3D.new(), Vector3(1.6, TOP, 1.0), Vector3(0.0, TOP / 2.0, -0.4))
		_bar.mass = 0.5
		add_box(_bar, Vector3(0.6, 0.03, 0.03), BAR)
		for x: float in [-0.28, 0.28]:
			var post := Vector3(0.03, BAR.y - 0.015 - TOP, 0.08)
			add_box(StaticBody3D.new(), post, Vector3(x, TOP + post.y / 2.0, BAR.z))
		for row in 4:
			for column in 5:
				var block := RigidBody3D.new()
				block.mass = 0.2
				var center := Vector3(0.1 * column - 0.2, TOP + 0.02, BAR.z + 0.11 * row - 0.2)
				add_box(block, Vector3.ONE * 0.04, center)

	func drive(time: float) -> void:
		var approach := 0.05 * (1.0 - smoothstep(0.0, 0.3, time))
		var swing := maxf(time - warm_up, 0.0)
		var lift := 0.03 * smoothstep(1.0, 1.4, time)
		_carried_by = Vector3(0.08 * sin(3.0 * swing), lift, 0.04 * (1.0 - cos(4.0 * swing)))
		pose_hands(
			BAR + GRIP + _carried_by + Vector3.UP * approach, time, 0.8 * smoothstep(0.3, 0.9, time)
		)

	func observe() -> void:
		_slips.values.append(1000.0 * _bar.position.distance_to(BAR + _carried_by))

	func findings() -> String:
		return "the bar strays %.1f mm, at most %.1f mm" % [_slips.median(), _slips.quantile(1.0)]

	func fault() -> String:
		var holds := func(hand: Node3D) -> bool: return hand.get_held_body() == _bar
		return "" if kind == Kind.BASELINE or hands.all(holds) else "a hand does not hold the bar"


func run(rounds: Rounds) -> void:
	await HandTrial.compare(rounds, "Holding", Holding, 1.2)
