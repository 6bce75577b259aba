extends "gun.gd"
## A pistol that feeds from a magazine. Its slide is a slider, and its magazine well a socket.

const Magazine := preload("magazine.gd")

## The share of its travel from which the slide picks up a round.
const RACKED := 0.8
## The m/s at which an empty magazine leaves.
const EJECTION_SPEED := 1.0

var is_loaded := true

@onready var slide: HandSlider3D = $Slide
@onready var well: HandSocket3D = $Well
@onready var _click: AudioStreamPlayer3D = $Click


func _feed() -> void:
	var magazine := well.get_body() as Magazine
	is_loaded = magazine != null and magazine.take_round()
	if magazine and not is_loaded:
		well.eject(EJECTION_SPEED)


func _on_trigger_pulled(_hand: PhysicsHandSkeleton) -> void:
	if is_loaded:
		fire()
		slide.value = 1.0
		_feed()
	else:
		_click.play()


func _on_slide_moved(value: float) -> void:
	if value > RACKED and not is_loaded and ($Slide/HandGrabbable as HandGrabbable).is_held():
		_feed()
		if is_loaded:
			_click.play()


func _on_magazine_inserted(_magazine: Node3D) -> void:
	if grabbable.is_held():
		_click.play()
