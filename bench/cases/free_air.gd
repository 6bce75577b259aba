extends RefCounted

const FreeAir := preload("../hands/free_air_trial.gd")
const Rounds := preload("../rounds.gd")

const TITLE := "two hands in free air"


func run(rounds: Rounds) -> void:
	await FreeAir.compare(rounds, "Free air", FreeAir, 0.3)
