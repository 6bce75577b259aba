extends RigidBody3D
## Counts its rounds, and shows whether any is left.

const CAPACITY := 6

var rounds := CAPACITY:
	set(value):
		rounds = value
		($Round as Node3D).visible = rounds > 0


## Returns whether there was one.
func take_round() -> bool:
	if rounds == 0:
		return false
	rounds -= 1
	return true
