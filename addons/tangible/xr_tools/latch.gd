extends RefCounted
## Keeps a pickable whose [code]press_to_hold[/code] is off in the hand, until the next press of the
## controller's grip button.

const Changes := preload("changes.gd")

## The button counts as up below the first, and as down above the second.
const UP := 0.3
const DOWN := 0.7

var _changes := Changes.new()
var _is_closed := false
var _has_been_up := false


func close(hand: PhysicsHandSkeleton) -> void:
	_is_closed = true
	_has_been_up = false
	_changes.put(hand, &"grab_mode", PhysicsHandSkeleton.GRAB_MANUAL)


func open() -> void:
	_is_closed = false
	_changes.undo()


func update(hand: PhysicsHandSkeleton) -> void:
	if not _is_closed:
		return
	var is_up := hand.get_squeeze() < UP
	_has_been_up = _has_been_up or is_up
	if not hand.is_using_controller():
		open()
	elif hand.get_held_body() == null:
		# Not before, or the press that let go would take it again.
		if is_up:
			open()
	elif _has_been_up and hand.get_squeeze() > DOWN:
		hand.release()
