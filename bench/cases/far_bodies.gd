extends RefCounted

const Rounds := preload("../rounds.gd")
const Table := preload("../hands/table_trial.gd")

const TITLE := "two hands on a table, with 10,000 bodies out of reach"


## Half of the bodies are static, and half are rigid and asleep.
class Crowded:
	extends Table

	func _init(hand_kind: Kind) -> void:
		super(hand_kind)
		var shape := BoxShape3D.new()
		shape.size = Vector3.ONE * 0.2
		for row in 100:
			for column in 100:
				var center := Vector3(column - 49.5, 1.0, row - 49.5)
				center += 2.0 * Vector3(signf(center.x), 0.0, signf(center.z))
				add_body(StaticBody3D.new() if column % 2 else _sleeper(), shape, center)

	func _sleeper() -> RigidBody3D:
		var body := RigidBody3D.new()
		body.gravity_scale = 0.0
		body.sleeping = true
		return body


func run(rounds: Rounds) -> void:
	var contenders: Dictionary[String, Callable] = {
		"small scene": Table.new.bind(Table.Kind.TANGIBLE),
		"10,000 bodies": Crowded.new.bind(Table.Kind.TANGIBLE),
		"no hands": Crowded.new.bind(Table.Kind.NONE),
	}
	await rounds.measure(contenders)
	var ratio := rounds.show_cost("10,000 bodies", "no hands").over(rounds.show_cost("small scene"))
	rounds.report.ratio(
		"10,000 bodies out of reach / none", ratio, 1.2, rounds.findings("10,000 bodies")
	)
