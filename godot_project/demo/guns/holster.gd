extends Node3D
## Stands in for the player's hips, which no headset tracks. Put it below the [XROrigin3D].

## The hips' height, as a share of the eyes'.
const HEIGHT := 0.6
## The radians by which the head can turn before the hips follow. A glance at the holster must not
## move it.
const SLACK := 0.9
## Meters from the eyes back to the neck, about which the head nods.
const NECK := 0.1

@onready var _head: Node3D = $"../XRCamera3D"


func _physics_process(_delta: float) -> void:
	var neck := _head.transform * Vector3(0.0, -NECK, NECK)
	position = Vector3(neck.x, (neck.y + NECK) * HEIGHT, neck.z)
	# The ears stay level when the player looks straight down, where the gaze has no heading.
	var heading := atan2(-_head.basis.x.z, _head.basis.x.x)
	rotation.y = heading + clampf(angle_difference(heading, rotation.y), -SLACK, SLACK)


func _on_inserted(_body: Node3D) -> void:
	($Socket/Rustle as AudioStreamPlayer3D).play()
