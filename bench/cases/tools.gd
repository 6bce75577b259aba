extends RefCounted

const FreeAir := preload("../hands/free_air_trial.gd")
const Rounds := preload("../rounds.gd")
const Score := preload("../grasps/score.gd")
const TakePistol := preload("../grasps/take_pistol.gd")
const Way := preload("../grasps/way.gd")

const TITLE := "seating a pistol, and 1,000 idle tools"


## A thousand sleeping bodies ahead of the hands, from 2 m on.
class Armory:
	extends FreeAir

	func _init(is_marked: bool, is_pullable := false) -> void:
		super(Kind.TANGIBLE)
		var shape := BoxShape3D.new()
		shape.size = Vector3.ONE * 0.1
		for index in 1000:
			var body := RigidBody3D.new()
			body.gravity_scale = 0.0
			body.sleeping = true
			if is_marked:
				var grabbable := HandGrabbable.new()
				grabbable.pullable = is_pullable
				body.add_child(grabbable)
				body.add_child(HandGrip3D.new())
			add_body(body, shape, Vector3(index % 40 - 19.5, 2.0, -2.0 - floorf(index / 40.0)))


func run(rounds: Rounds) -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 2026
	for way in Way.all():
		var rate := Score.Rate.new()
		for attempt in 10 * rounds.count:
			if way.name not in Way.CLIPS:
				way.side = attempt % 2
			way.size = random.randf_range(0.9, 1.1)
			var trial := TakePistol.new(random.randi())
			await Engine.get_main_loop().physics_frame
			Engine.get_main_loop().root.add_child(trial)
			rate.count(way.name, await trial.run(way))
			trial.free()
		rounds.report.rate("Seated: " + way.name, str(rate), 98.0, rate.percent() >= 98.0)
		for fault in rate.faults:
			rounds.report.line("", fault)

	var contenders: Dictionary[String, Callable] = {
		"two hands": FreeAir.new.bind(FreeAir.Kind.TANGIBLE),
		"plain bodies": Armory.new.bind(false),
		"tools": Armory.new.bind(true),
		"pullable, and pointed at": Armory.new.bind(true, true),
	}
	await rounds.measure(contenders, 5)
	var share := rounds.show_cost("tools", "plain bodies").over(rounds.show_cost("two hands"))
	rounds.report.ratio("1,000 idle tools / two hands", share, 0.05)
	rounds.show_cost("pullable, and pointed at", "plain bodies")
