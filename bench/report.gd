extends RefCounted
## Prints figures as they come, and at the end again as the tables of the manual.

const Samples := preload("samples.gd")

var _rates: Array[String] = []
var _ratios: Array[String] = []


func line(label: String, figure: String, remark := "") -> void:
	print("  %-46s %-30s %s" % [label, figure, remark])


## How often something held, which should be at least [param target] percent of the time.
func rate(label: String, figure: String, target: float, is_met: bool) -> void:
	var verdict := "met" if is_met else "missed"
	line(label, figure, "at least %d%%: %s" % [target, verdict])
	_rates.append("| %s | %d%% | %s | %s |" % [label, target, figure, verdict])


## A ratio for each round, whose median should not exceed [param target].
func ratio(label: String, samples: Samples, target: float, accuracy := "") -> void:
	var verdict := "met" if samples.median() <= target else "missed"
	if samples.quantile(0.0) <= target and samples.quantile(1.0) > target:
		verdict += ", within the spread"
	var limit := String.num(target, 2).trim_suffix(".0")
	line(label, samples.spread(2), "at most %s: %s" % [limit, verdict])
	_ratios.append("| %s |" % " | ".join([label, limit, samples.spread(2), verdict, accuracy]))


func print_tables() -> void:
	_print_table("| Trial | Target: at least | Measured | Result |", _rates)
	_print_table("| Ratio | Target: at most | Measured | Result | Accuracy |", _ratios)


func _print_table(heading: String, rows: Array[String]) -> void:
	if not rows.is_empty():
		var rule := "|" + "---|".repeat(heading.count("|") - 1)
		print("\n%s\n%s\n%s" % [heading, rule, "\n".join(rows)])
