extends RefCounted
## Sees the tracked head jump within the play space, as it does when the player recenters.
##
## OpenXR's signal comes some frames apart from the jump, and other causes have no signal.

## No head moves this many meters in a tick.
const JUMP := 0.08
## A head that lands within this many meters of the middle was recentered.
const MIDDLE := 0.1

## Whether the last jump was the runtime's recentering, and not the game's or the tracking's.
var was_recentered := false

var _camera: XRCamera3D
var _last_place: Vector3
var _last_frame: Transform3D


func _init(camera: XRCamera3D) -> void:
	_camera = camera
	forget()


## The level, global way that the head has jumped since the last call, or zero.
func take_jump() -> Vector3:
	var step := (_camera.position - _last_place).slide(Vector3.UP)
	var is_central := _camera.position.slide(Vector3.UP).length() < MIDDLE * XRServer.world_scale
	was_recentered = is_central and XRServer.get_reference_frame() == _last_frame
	forget()
	if step.length() < JUMP * XRServer.world_scale or XRServer.get_tracker(&"head") == null:
		return Vector3.ZERO
	return _camera.get_parent_node_3d().global_basis * step


## Takes the head's place for the one that it should have.
func forget() -> void:
	_last_place = _camera.position
	_last_frame = XRServer.get_reference_frame()
