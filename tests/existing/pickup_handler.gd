extends Node3D
## Stands for a game's own pickup, which hands know by its name.

var enabled := true


func _physics_process(_delta: float) -> void:
	pass
