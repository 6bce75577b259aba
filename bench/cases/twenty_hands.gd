extends RefCounted

const FreeAir := preload("../hands/free_air_trial.gd")
const Rounds := preload("../rounds.gd")
const Table := preload("../hands/table_trial.gd")

const TITLE := "ten players in one world"


func run(rounds: Rounds) -> void:
	var tangible := Table.Kind.TANGIBLE
	var contenders: Dictionary[String, Callable] = {
		"20 in free air": FreeAir.new.bind(tangible, 10),
		"2 in free air": FreeAir.new.bind(tangible),
		"20 on tables": Table.new.bind(tangible, 10),
		"2 on tables": Table.new.bind(tangible),
		"20 baseline": Table.new.bind(Table.Kind.BASELINE, 10),
		"2 baseline": Table.new.bind(Table.Kind.BASELINE),
	}
	await rounds.measure(contenders)
	for place: String in ["in free air", "on tables"]:
		var ratio := rounds.show_cost("20 " + place).over(rounds.show_cost("2 " + place))
		rounds.report.ratio("20 hands / 2, " + place, ratio, 11.0, rounds.findings("20 " + place))
	var theirs := rounds.cost("20 baseline").over(rounds.cost("2 baseline"))
	rounds.report.line("20 baseline hands / 2, on tables", theirs.spread(2))
