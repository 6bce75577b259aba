extends RefCounted
## Reads the controllers' thumbsticks, by the names in Godot's default action map.

const TRACKERS: Array[StringName] = [&"left_hand", &"right_hand"]
## A controller that is put down keeps its last input, and gets this profile.
const NO_PROFILE := "/interaction_profiles/none"
## The share of a stick's travel that does nothing, since a worn stick rests off center.
const DEAD_ZONE := 0.2
## A flick begins beyond the first share of the travel, and ends within the second.
const FLICK_START := 0.7
const FLICK_END := 0.3

## Whether the right stick walks and the left one turns.
var swapped := false

var _is_flicked := false


## The walk that is asked for, up to a length of 1: X to the right and Y ahead.
func walk() -> Vector2:
	var stick := _read(int(swapped))
	return stick.normalized() * _beyond_dead_zone(stick.length())


## The turn that is asked for, from -1 to 1. Left is positive, as in a rotation about Y.
func turn() -> float:
	var stick := _read(int(not swapped))
	return -signf(stick.x) * _beyond_dead_zone(absf(stick.x)) if _is_sideways(stick) else 0.0


## As [method turn], but -1 or 1 once for each flick, and otherwise 0. Call it in each tick.
func flick() -> float:
	var stick := _read(int(not swapped))
	var was_flicked := _is_flicked
	_is_flicked = absf(stick.x) > (FLICK_END if was_flicked else FLICK_START)
	return -signf(stick.x) if _is_flicked and not was_flicked else 0.0


func _read(side: int) -> Vector2:
	var tracker := XRServer.get_tracker(TRACKERS[side]) as XRPositionalTracker
	if tracker == null or tracker.profile == NO_PROFILE:
		return Vector2.ZERO
	var input: Variant = tracker.get_input(&"primary")
	var stick: Vector2 = input if input is Vector2 else Vector2.ZERO
	return stick.limit_length() if stick.is_finite() else Vector2.ZERO


func _is_sideways(stick: Vector2) -> bool:
	return absf(stick.x) > absf(stick.y)


func _beyond_dead_zone(travel: float) -> float:
	return maxf(inverse_lerp(DEAD_ZONE, 1.0, travel), 0.0)
