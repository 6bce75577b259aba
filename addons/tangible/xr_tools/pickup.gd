extends Node3D
## Holds things for XR Tools on behalf of a hand that has no pickup of the game's.

signal has_picked_up(what: Node3D)
signal has_dropped

var picked_up_object: Node3D
var picked_up_ranged := false


## A pickable calls this to be dropped.
func drop_object() -> void:
	if is_instance_valid(picked_up_object):
		picked_up_object.let_go(self, Vector3.ZERO, Vector3.ZERO)
		picked_up_object = null
		has_dropped.emit()
