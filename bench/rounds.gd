extends RefCounted
## Times contenders in turn, several times over.

const Report := preload("report.gd")
const Samples := preload("samples.gd")
const Trial := preload("trial.gd")

## The contender that is measured in every round, to be subtracted from the others.
const EMPTY := "empty"
const OWN_COST := &"tangible/last_tick_ms"

var report: Report
## How many rounds there are.
var count: int

var _tree: SceneTree
var _passes := 1
var _is_quick: bool
# By contender: for each pass, the Samples of its ticks, in microseconds.
var _ticks: Dictionary[String, Array] = {}
var _counts_only_hands: Dictionary[String, bool] = {}
var _findings: Dictionary[String, String] = {}


func _init(tree: SceneTree, to: Report, round_count: int, is_quick: bool) -> void:
	report = to
	_tree = tree
	count = round_count
	_is_quick = is_quick


## Each contender is a name, and a callable that makes its trial. A difference that is smaller than
## the machine's drift needs several [param passes] in each round.
func measure(contenders: Dictionary[String, Callable], passes := 1) -> void:
	_passes = 1 if _is_quick else passes
	contenders[EMPTY] = Trial.new
	var order := contenders.keys()
	for contender: String in order:
		_ticks[contender] = []
	for turn in count * _passes:
		for contender: String in order:
			await _time(contender, contenders[contender].call())
		# A machine that drifts then favours nobody.
		order.reverse()


## For each round, the mean tick in microseconds, less that of [param control]. Of several passes,
## the median counts.
func cost(contender: String, control := EMPTY) -> Samples:
	var differences := _means(contender)
	if not _counts_only_hands[contender]:
		differences = differences.minus(_means(control))
	var costs := Samples.new()
	for turn in count:
		var passes := Samples.new()
		passes.values = differences.values.slice(turn * _passes, (turn + 1) * _passes)
		costs.values.append(passes.median())
	return costs


## Each tick's median over the rounds. The scene's own spikes come back in every round and stay;
## the operating system's do not.
func typical_ticks(contender: String) -> Samples:
	var typical := Samples.new()
	for tick: int in _ticks[contender][0].values.size():
		var repeats := Samples.new()
		for ticks: Samples in _ticks[contender]:
			repeats.values.append(ticks.values[tick])
		typical.values.append(repeats.median())
	return typical


func findings(contender: String) -> String:
	return _findings[contender]


## Prints a contender's cost and findings, and returns the cost.
func show_cost(contender: String, control := EMPTY) -> Samples:
	var samples := cost(contender, control)
	report.line(contender, samples.spread(0) + " us a tick", _findings[contender])
	return samples


## Reports a contender's cost as a multiple of [param unit], with its findings.
func show_ratio(label: String, contender: String, unit: Samples, target: float) -> void:
	report.ratio(label, show_cost(contender).over(unit), target, _findings[contender])


func _means(contender: String) -> Samples:
	var means := Samples.new()
	for ticks: Samples in _ticks[contender]:
		means.values.append(ticks.mean())
	return means


## A tick runs from one `physics_frame` to the next, so it holds the scripts, the addon, the physics
## server's step, the frame's processing and the bodies' return to their nodes.
func _time(contender: String, trial: Trial) -> void:
	var rate := Engine.physics_ticks_per_second
	var counted := Samples.new()
	var duration := trial.duration * (trial.quick_share if _is_quick else 1.0)
	await _tree.process_frame
	trial.drive(0.0)
	_tree.root.add_child(trial)
	await _tree.physics_frame
	_counts_only_hands[contender] = trial.counts_only_hands
	for tick in roundi((trial.warm_up + duration) * rate):
		var time := float(tick) / rate
		trial.drive(time)
		var start := Time.get_ticks_usec()
		await _tree.physics_frame
		var elapsed := Time.get_ticks_usec() - start
		if trial.counts_only_hands:
			elapsed = roundi(1000.0 * Performance.get_custom_monitor(OWN_COST))
		if tick == 0:
			OS.delay_msec(roundi(1000.0 * trial.loading_time))
		if time >= trial.warm_up:
			counted.values.append(elapsed)
			trial.observe()

	if _ticks[contender].is_empty() and not trial.fault().is_empty():
		push_error("%s does not measure what it should: %s." % [contender, trial.fault()])
	_ticks[contender].append(counted)
	_findings[contender] = trial.findings()
	trial.free()
	await _tree.physics_frame
