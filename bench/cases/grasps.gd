extends RefCounted

const Rounds := preload("../rounds.gd")
const Score := preload("../grasps/score.gd")

const TITLE := "taking what the player means"
## Not that of the tests.
const SEED := 2026


func run(rounds: Rounds) -> void:
	var score := Score.new(Engine.get_main_loop(), SEED)
	var tries := rounds.count
	var picked_up := Score.Rate.new()
	for way in Score.Way.all():
		var rate: Score.Rate = await score.pick_up(way, tries)
		_show(rounds, "Picked up: " + way.name, rate, 90.0)
		picked_up.add(rate)
	_show(rounds, "Picked up, in all", picked_up, 95.0, false)
	_show(rounds, "Moved at most 5 mm a tick as it settled", score.gentle, 95.0)
	_show(rounds, "Two fingers on it after 0.2 s, none inside", score.wrapped, 95.0)
	_show(rounds, "Left alone when not meant", await score.unmeant(3 * tries), 98.0)

	var nearest := Score.Rate.new()
	for way in Score.Way.all():
		if way.is_pinch:
			nearest.add(await score.chess(way, 8 * tries))
	_show(rounds, "The nearest of nine chess pieces", nearest, 95.0)
	_show(rounds, "The other eight stay standing", score.standing, 95.0)
	if TestData.path("grasps"):
		_show(rounds, "Recordings of real grasps", await score.real_grasps(), 80.0)
		_show(rounds, "The same, varied", await score.real_grasps(tries), 80.0)


func _show(rounds: Rounds, label: String, rate: Score.Rate, least: float, explains := true) -> void:
	rounds.report.rate(label, str(rate), least, rate.percent() >= least)
	if explains:
		for fault in rate.faults:
			rounds.report.line("", fault)
