extends RefCounted

const FreeAir := preload("../hands/free_air_trial.gd")
const Rounds := preload("../rounds.gd")

const TITLE := "1,000 idle sockets and controls, beside two hands in free air"

const PASSES := 15


## A quarter each of buttons, sliders, hinges and sockets, half of which are full. Without them,
## Godot's own sleeping bodies and areas stand in the same places.
class Workshop:
	extends FreeAir

	func _init(is_plain: bool) -> void:
		super(Kind.TANGIBLE)
		# Jolt lets a new control sleep after half a second.
		warm_up = 1.0
		var shape := BoxShape3D.new()
		shape.size = Vector3.ONE * 0.1
		var controls: Array[StringName] = [&"HandButton3D", &"HandSlider3D", &"HandHinge3D"]
		for index in 1000:
			var center := Vector3(0.3 * (index % 40) - 6.0, 1.0, -2.0 - 0.3 * floorf(index / 40.0))
			if index % 4 < 3:
				var body: RigidBody3D = (
					_sleeper() if is_plain else ClassDB.instantiate(controls[index % 4])
				)
				add_body(body, shape, center)
				continue
			var area := Area3D.new() if is_plain else HandSocket3D.new()
			var collider := CollisionShape3D.new()
			collider.shape = shape
			area.add_child(collider)
			area.position = center
			if index % 8 == 3:
				var content := add_body(_sleeper(), shape, center)
				area.set(&"initial_body", content)
			add_child(area)

	func findings() -> String:
		return ""

	func _sleeper() -> RigidBody3D:
		var body := RigidBody3D.new()
		body.gravity_scale = 0.0
		body.sleeping = true
		return body


func run(rounds: Rounds) -> void:
	var contenders: Dictionary[String, Callable] = {
		"two hands": FreeAir.new.bind(FreeAir.Kind.TANGIBLE),
		"plain bodies and areas": Workshop.new.bind(true),
		"sockets and controls": Workshop.new.bind(false),
	}
	await rounds.measure(contenders, PASSES)
	var extra := rounds.show_cost("sockets and controls", "plain bodies and areas")
	var share := extra.over(rounds.show_cost("two hands"))
	rounds.report.ratio("1,000 idle sockets and controls / two hands", share, 0.05)
