extends CharacterBody3D
## A top-level child of the origin that stays below the head, and moves the origin after itself, as
## the player body of Godot XR Tools does.

## The point of the play space's floor that is below the head.
var head := Vector3.ZERO
## Whether the origin also follows what others did to the body since the last tick.
var follows_all := false

var _followed := Vector3.ZERO


func _ready() -> void:
	top_level = true


func _physics_process(delta: float) -> void:
	var origin: Node3D = get_parent()
	if follows_all:
		origin.global_position += global_position - _followed
	global_position = origin.to_global(head)
	var before := global_position
	if is_on_floor():
		velocity = Vector3.ZERO
	velocity += get_gravity() * delta
	move_and_slide()
	origin.global_position += global_position - before
	_followed = global_position
