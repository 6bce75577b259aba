extends RigidBody3D
## A gun that never runs dry. Its grips do the holding and the aiming, so this has only the shot.

## A shot struck [param body] at a global point.
signal hit(body: Node3D, point: Vector3)

## The N·s that a shot gives to what it strikes.
const PUNCH := 0.5
## Seconds for which a shot's path shows.
const TRACER_TIME := 0.04

## The kick at the muzzle. The hand's limited strength turns it into motion.
@export_range(0.0, 20.0, 0.1, "suffix:N·s") var recoil := 3.0

@onready var muzzle: RayCast3D = $Muzzle
@onready var grabbable: HandGrabbable = $HandGrabbable
@onready var _tracer: Node3D = $Muzzle/Tracer


func fire() -> void:
	var ahead := -muzzle.global_basis.z
	var distance := muzzle.target_position.length()
	muzzle.force_raycast_update()
	if muzzle.is_colliding():
		var point := muzzle.get_collision_point()
		distance = muzzle.global_position.distance_to(point)
		var loose := muzzle.get_collider() as RigidBody3D
		if loose:
			loose.apply_impulse(ahead * PUNCH, point - loose.global_position)
		hit.emit(muzzle.get_collider(), point)
	apply_impulse(-ahead * recoil, muzzle.global_position - global_position)
	for hand in grabbable.get_hands():
		hand.pulse(1.0, 0.06)
	($Shot as AudioStreamPlayer3D).play()
	_tracer.scale.y = maxf(distance, 0.01)
	_tracer.position.z = -distance / 2.0
	_tracer.show()
	get_tree().create_timer(TRACER_TIME).timeout.connect(_tracer.hide)


func _on_trigger_pulled(_hand: PhysicsHandSkeleton) -> void:
	fire()
