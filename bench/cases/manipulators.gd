extends RefCounted

const FreeAir := preload("../hands/free_air_trial.gd")
const Rounds := preload("../rounds.gd")

const TITLE := "1,000 idle manipulators, beside two hands in free air"

const PASSES := 15


## The hands are there because they make manipulators look for a grasp.
class Shelves:
	extends FreeAir

	func _init(with_manipulators: bool) -> void:
		super(Kind.TANGIBLE)
		for row in 25:
			for column in 40:
				var center := Vector3(0.3 * column - 6.0, 1.0, -2.0 - 0.3 * row)
				var body := add_box(StaticBody3D.new(), Vector3.ONE * 0.1, center)
				if with_manipulators:
					body.add_child(GenericManipulator.new())

	func findings() -> String:
		return ""


func run(rounds: Rounds) -> void:
	await rounds.measure(
		{"manipulators": Shelves.new.bind(true), "hands": Shelves.new.bind(false)}, PASSES
	)
	var ratio := rounds.show_cost("manipulators", "hands").over(rounds.show_cost("hands"))
	rounds.report.ratio("1,000 idle manipulators / two hands", ratio, 0.05)
