extends DemoStation
## Sockets and controls. They work by themselves, and this script has only the game's rules.
##
## The nail is a slider that resists more than a hand can push, so only a blow drives it.

## The newtons of grip that crack the egg.
const SHELL_STRENGTH := 45.0
## The hammer is loudest from this many m/s on.
const HARD_BLOW := 3.0
## The gauge gurgles this many times on its way up.
const GURGLES := 18

var _gurgle := 0

@onready var _door: HandHinge3D = $SafeDoor
@onready var _lock: HandHinge3D = $SafeDoor/Lock
@onready var _keyhole: HandSocket3D = $SafeDoor/Lock/Keyhole
@onready var _egg: HandGrabbable = $Egg/HandGrabbable
@onready var _whole_egg: Node3D = $Egg/Whole


func _physics_process(_delta: float) -> void:
	for hand in _egg.get_hands():
		if _whole_egg.visible and hand.get_grip_force() > SHELL_STRENGTH:
			_show_egg(false)
			($Egg/Crack as AudioStreamPlayer3D).play()
			hand.pulse(0.8, 0.05)


func _show_egg(is_whole: bool) -> void:
	_whole_egg.visible = is_whole
	($Egg/Cracked as Node3D).visible = not is_whole


func _update_safe() -> void:
	_lock.disabled = _keyhole.get_body() == null
	_keyhole.locked = _lock.get_step() == 1
	_door.disabled = _lock.get_step() == 0 and _door.value < 0.01


func _tidy_up() -> void:
	for control: Node in [$Nail, _door, _lock]:
		control.set(&"value", 0.0)
	for rest: HandSocket3D in [$HammerRest, $KeyRest, $EggRest]:
		rest.insert(rest.initial_body)
	_show_egg(true)


func _on_hammer_struck(
	_other: Node3D, _point: Vector3, _normal: Vector3, _impulse: float, speed: float
) -> void:
	var blow: AudioStreamPlayer3D = $Hammer/Blow
	blow.volume_linear = minf(speed / HARD_BLOW, 1.0)
	blow.play()


func _on_valve_turned(value: float) -> void:
	($Water as Node3D).scale.y = maxf(value, 0.02)
	if absf(value * GURGLES - _gurgle) >= 1.0:
		_gurgle = roundi(value * GURGLES)
		var gurgle: AudioStreamPlayer3D = $Valve/Gurgle
		gurgle.pitch_scale = 1.0 + value
		gurgle.play()


func _on_dial_stepped(step: int) -> void:
	($Readout as Label3D).text = str(step)
