extends DemoStation
## Counts the cans that are hit, and brings back whatever falls. The guns are in ../guns.

const Magazine := preload("../guns/magazine.gd")
const Pistol := preload("../guns/pistol.gd")

## Seconds that a thing lies on the floor before it returns.
const PATIENCE := 3.0

var hits := 0

var _homes: Dictionary[RigidBody3D, Transform3D] = {}
var _time_on_floor: Dictionary[RigidBody3D, float] = {}

@onready var _pistol: Pistol = $Things/Pistol


func _ready() -> void:
	for thing: RigidBody3D in $Things.get_children():
		_homes[thing] = thing.global_transform
	_homes[$Things/Pistol/Magazine as RigidBody3D] = ($Supply as Node3D).global_transform


func _physics_process(delta: float) -> void:
	for thing in _homes:
		var has_fallen := thing.global_position.y < 0.3 and not _is_in_use(thing)
		_time_on_floor[thing] = _time_on_floor.get(thing, 0.0) + delta if has_fallen else 0.0
		if _time_on_floor[thing] > PATIENCE:
			_bring_back(thing)


func _is_in_use(thing: RigidBody3D) -> bool:
	var grabbable: HandGrabbable = thing.get_node("HandGrabbable")
	return grabbable.is_held() or _pistol.well.get_body() == thing


func _bring_back(thing: RigidBody3D) -> void:
	thing.global_transform = _homes[thing]
	thing.linear_velocity = Vector3.ZERO
	thing.angular_velocity = Vector3.ZERO
	thing.reset_physics_interpolation()
	if thing is Magazine:
		(thing as Magazine).rounds = Magazine.CAPACITY


func _on_hit(body: Node3D, point: Vector3) -> void:
	if body.is_in_group(&"cans"):
		hits += 1
		($Score as Label3D).text = "1 hit" if hits == 1 else "%d hits" % hits
		var ping: AudioStreamPlayer3D = $Ping
		ping.global_position = point
		ping.play()
