extends RefCounted
## Everyday things to pick up. Each is a form, its size in meters along X, Y and Z, and kilograms.

enum Form { BOX, BALL, STANDING_CYLINDER, LYING_CYLINDER }

## For a pinch.
const SMALL: Dictionary[String, Array] = {
	"coin": [Form.STANDING_CYLINDER, Vector3(0.024, 0.002, 0.024), 0.007],
	"die": [Form.BOX, Vector3(0.014, 0.014, 0.014), 0.004],
	"marble": [Form.BALL, Vector3(0.016, 0.016, 0.016), 0.005],
	"key": [Form.BOX, Vector3(0.06, 0.003, 0.022), 0.014],
	"card": [Form.BOX, Vector3(0.085, 0.002, 0.054), 0.005],
	"pencil": [Form.LYING_CYLINDER, Vector3(0.17, 0.008, 0.008), 0.006],
	"pawn": [Form.STANDING_CYLINDER, Vector3(0.024, 0.05, 0.024), 0.02],
	"toy block": [Form.BOX, Vector3(0.034, 0.034, 0.034), 0.025],
}

## For the whole hand.
const LARGE: Dictionary[String, Array] = {
	"apple": [Form.BALL, Vector3(0.075, 0.075, 0.075), 0.18],
	"egg": [Form.BALL, Vector3(0.045, 0.045, 0.045), 0.055],
	"handle": [Form.LYING_CYLINDER, Vector3(0.28, 0.028, 0.028), 0.6],
	"bottle": [Form.LYING_CYLINDER, Vector3(0.25, 0.07, 0.07), 0.75],
	"phone": [Form.BOX, Vector3(0.145, 0.008, 0.07), 0.17],
	"book": [Form.BOX, Vector3(0.19, 0.03, 0.12), 0.4],
	"brick": [Form.BOX, Vector3(0.21, 0.065, 0.1), 2.2],
	"can": [Form.STANDING_CYLINDER, Vector3(0.066, 0.115, 0.066), 0.33],
}


static func height_of(thing: Array) -> float:
	return thing[1].y


## The thing, standing on [param spot].
static func make(thing: Array, spot: Vector3) -> RigidBody3D:
	var size: Vector3 = thing[1]
	var collider := CollisionShape3D.new()
	match thing[0]:
		Form.BOX:
			collider.shape = BoxShape3D.new()
			collider.shape.size = size
		Form.BALL:
			collider.shape = SphereShape3D.new()
			collider.shape.radius = size.x / 2.0
		_:
			var lies: bool = thing[0] == Form.LYING_CYLINDER
			collider.shape = CylinderShape3D.new()
			collider.shape.radius = size.z / 2.0
			collider.shape.height = size.x if lies else size.y
			collider.rotation.z = PI / 2.0 if lies else 0.0
	var body := RigidBody3D.new()
	body.add_child(collider)
	body.mass = thing[2]
	body.position = spot + Vector3.UP * size.y / 2.0
	return body
