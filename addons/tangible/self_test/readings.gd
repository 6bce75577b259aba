extends Node
## Measures the rates, the tick's cost and the tracking of a player's hands, and puts them in words.

const COST_MONITOR := &"tangible/physics_ms"
const JOINT_SOURCES := {
	XRHandTracker.HAND_TRACKING_SOURCE_UNOBSTRUCTED: "joints of a bare hand",
	XRHandTracker.HAND_TRACKING_SOURCE_CONTROLLER: "joints from a controller",
}

var _player: TangiblePlayer
var _hands: Array[_Hand] = []
var _started_usec := 0
var _frames := 0
var _ticks := 0
var _total_cost := 0.0
var _highest_cost := 0.0


class _Hand:
	var side: String
	var node: PhysicsHandSkeleton
	var sources: PackedStringArray = []
	var tracked_ticks := 0
	var gaps := 0
	var grabs := 0
	var new_poses := 0

	var _pose := Transform3D.IDENTITY

	func _init(its_side: String, its_node: PhysicsHandSkeleton) -> void:
		side = its_side
		node = its_node
		node.tracking_lost.connect(_count_gap)
		node.grabbed.connect(_count_grab.unbind(1))

	func sample() -> void:
		tracked_ticks += int(node.is_tracked())
		var joints := XRServer.get_tracker("/user/hand_tracker/" + side) as XRHandTracker
		var controller := XRServer.get_tracker(side + "_hand") as XRPositionalTracker
		var grip := controller.get_pose(&"grip") if controller else null
		var pose := _pose
		if grip and grip.has_tracking_data:
			_note("controller " + controller.profile.trim_prefix("/interaction_profiles/"))
			pose = grip.transform
		if joints and joints.has_tracking_data:
			_note(JOINT_SOURCES.get(joints.hand_tracking_source, "joints of unknown source"))
			pose = joints.get_hand_joint_transform(XRHandTracker.HAND_JOINT_WRIST)
		new_poses += int(pose != _pose)
		_pose = pose

	func _note(source: String) -> void:
		if source not in sources:
			sources.append(source)

	func _count_gap() -> void:
		gaps += 1

	func _count_grab() -> void:
		grabs += 1


func _process(_delta: float) -> void:
	_frames += 1


func _physics_process(_delta: float) -> void:
	_ticks += 1
	for hand in _hands:
		hand.sample()
	if Performance.has_custom_monitor(COST_MONITOR):
		var cost: float = Performance.get_custom_monitor(COST_MONITOR)
		_total_cost += cost
		_highest_cost = maxf(_highest_cost, cost)


## Begins to measure.
func watch(player: TangiblePlayer) -> void:
	_player = player
	restart()


## Forgets what has been measured.
func restart() -> void:
	_hands = [_Hand.new("left", _player.hands[0]), _Hand.new("right", _player.hands[1])]
	_started_usec = Time.get_ticks_usec()
	_frames = 0
	_ticks = 0
	_total_cost = 0.0
	_highest_cost = 0.0


## One line for each subject.
func describe() -> PackedStringArray:
	var seconds := maxf((Time.get_ticks_usec() - _started_usec) / 1e6, 1e-3)
	var ticks := maxi(_ticks, 1)
	var version: String = Engine.get_version_info().string
	var system := [OS.get_name(), Engine.get_architecture_name(), OS.get_model_name()]
	var renderer := RenderingServer.get_current_rendering_method()
	var lines: PackedStringArray = [
		"Godot: %s, on %s %s, %s" % ([version] + system),
		"Graphics: %s, %s" % [renderer, RenderingServer.get_video_adapter_name()],
		"Runtime: " + _describe_runtime(),
		"Physics: " + _describe_physics(),
		"Rates: %.1f frames and %.1f ticks a second" % [_frames / seconds, _ticks / seconds],
		"Tick cost: %.2f ms, at most %.2f over 30 ticks" % [_total_cost / ticks, _highest_cost],
	]
	for hand in _hands:
		var sources := ", ".join(hand.sources) if hand.sources else "no tracker has data"
		lines.append("%s hand: %s" % [hand.side.capitalize(), sources])
		var figures := [hand.side.capitalize(), 100.0 * hand.tracked_ticks / ticks]
		figures += [hand.new_poses / seconds, hand.gaps, hand.grabs]
		lines.append("%s tracking: %.0f%%, %.0f new poses a second, %d gaps, %d grabs" % figures)
	return lines


func _describe_runtime() -> String:
	var openxr := XRServer.find_interface("OpenXR") as OpenXRInterface
	if openxr == null or not openxr.is_initialized():
		return "none, since OpenXR is not running; the hands are simulated"
	var info := openxr.get_system_info()
	var names := [info.get("XRRuntimeName"), info.get("XRRuntimeVersion")]
	names.append(info.get("OpenXRSystemName"))
	var tracking := "on" if openxr.is_hand_tracking_supported() else "off"
	var rate := openxr.display_refresh_rate
	return "%s %s, %s\nHeadset: %.0f Hz, hand tracking %s" % (names + [rate, tracking])


func _describe_physics() -> String:
	var engine: String = ProjectSettings.get_setting_with_override(&"physics/3d/physics_engine")
	var interpolation := "on" if get_tree().physics_interpolation else "off"
	return (
		"%s at %d Hz, interpolation %s" % [engine, Engine.physics_ticks_per_second, interpolation]
	)
