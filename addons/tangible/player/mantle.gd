extends RefCounted
## Tucks a climber's legs up to the top of a ledge, so that the rest of the body can get over it.

const Capsule := preload("capsule.gd")

## How far beyond the capsule a ledge is looked for, in meters.
const REACH := 0.1

var _capsule: Capsule


func _init(capsule: Capsule) -> void:
	_capsule = capsule


## Tucks the legs for a ledge below the head, and lets them hang if there is none. While
## [param hands] carry the player, a ledge ahead counts too: towards them, or where the head looks.
func tuck(head: Node3D, hands: Array) -> void:
	var up := _capsule.body.up_direction
	var axis := _capsule.point_at(_capsule.top())
	var ways: Array[Vector3] = [(head.global_position - axis).slide(up)]
	if hands:
		var to_hands := Vector3.ZERO
		for hand: Node3D in hands:
			to_hands += hand.global_position - axis
		for ahead: Vector3 in [to_hands.slide(up), up.cross(head.global_basis.x)]:
			ways.append(ahead.normalized() * (_capsule.shape.radius + REACH))
	if not ways.any(_tuck_for):
		_capsule.reach_down_to(0.0)


## Whether there is a ledge at the end of this level way, with room for the capsule on it.
func _tuck_for(way: Vector3) -> bool:
	var highest := _capsule.top() - _capsule.least_height() - Capsule.CLEARANCE
	if highest <= 0.0:
		return false
	var ledge := highest - _capsule.drop_from(_capsule.point_at(highest) + way, highest)
	if ledge <= Capsule.CLEARANCE:
		return false
	_capsule.reach_down_to(ledge + Capsule.CLEARANCE)
	# A hold on a wall has a level top too.
	return _capsule.cast(way) == null
