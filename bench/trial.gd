extends Node3D
## One contender's scene, built afresh for each round. By itself it is the empty scene.

## Seconds that pass before ticks count.
var warm_up := 0.5
## Seconds of ticks that count.
var duration := 2.0
## The share of [member duration] that a quick run measures.
var quick_share := 0.25
## Whether only the addon's part of a tick counts, as where Godot's own step would drown it.
var counts_only_hands := false
## Real seconds that pass after the first tick. Here ticks outrun the thread that builds meshes.
var loading_time := 0.0


## Gives the scene its input for the tick at [param _time] seconds. It is not timed.
func drive(_time: float) -> void:
	pass


## Looks at the outcome of a tick that counts. It is not timed.
func observe() -> void:
	pass


## What the observations came to, or nothing.
func findings() -> String:
	return ""


## Why the scene did not do what it is meant to measure, or nothing.
func fault() -> String:
	return ""


## Gives a body a box as its shape, and adds it to the scene.
func add_box(body: PhysicsBody3D, size: Vector3, center: Vector3) -> PhysicsBody3D:
	var box := BoxShape3D.new()
	box.size = size
	return add_body(body, box, center)


func add_body(body: PhysicsBody3D, shape: Shape3D, center: Vector3) -> PhysicsBody3D:
	var collider := CollisionShape3D.new()
	collider.shape = shape
	body.add_child(collider)
	body.position = center
	add_child(body)
	return body
