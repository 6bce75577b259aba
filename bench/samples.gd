extends RefCounted
## Several measurements of one quantity.

const Samples := preload("samples.gd")

var values: PackedFloat64Array


func _init(measured := PackedFloat64Array()) -> void:
	values = measured


## The value that this fraction of the samples does not exceed.
func quantile(fraction: float) -> float:
	if values.is_empty():
		return NAN
	var sorted := values.duplicate()
	sorted.sort()
	return sorted[roundi(fraction * (sorted.size() - 1))]


func median() -> float:
	return quantile(0.5)


func mean() -> float:
	var sum := 0.0
	for value in values:
		sum += value
	return sum / values.size()


## Sample by sample, so that each difference stays within one round.
func minus(other: Samples) -> Samples:
	return _paired(other, func(a: float, b: float) -> float: return a - b)


func plus(other: Samples) -> Samples:
	return _paired(other, func(a: float, b: float) -> float: return a + b)


func over(other: Samples) -> Samples:
	return _paired(other, func(a: float, b: float) -> float: return a / b)


func times(factor: float) -> Samples:
	return _paired(self, func(a: float, _b: float) -> float: return a * factor)


func spread(digits: int) -> String:
	if values.size() == 1:
		return "%.*f" % [digits, values[0]]
	var figures := [digits, median(), digits, quantile(0.0), digits, quantile(1.0)]
	return "%.*f (%.*f to %.*f)" % figures


func _paired(other: Samples, combine: Callable) -> Samples:
	var result := Samples.new()
	for index in values.size():
		result.values.append(combine.call(values[index], other.values[index]))
	return result
