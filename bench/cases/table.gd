extends RefCounted

const Table := preload("../hands/table_trial.gd")
const Rounds := preload("../rounds.gd")

const TITLE := "two hands pressed on a table"


func run(rounds: Rounds) -> void:
	await Table.compare(rounds, "On a table", Table, 1.0)
