extends DemoStation
## A mirror. A player who stands before it wears an avatar, whose arms follow the hands.

const Avatar := preload("avatar.gd")

## Where the player's head must be, in the station's space. It may then stray a little further.
const STAGE := AABB(Vector3(-0.4, 0.0, 0.0), Vector3(0.8, 2.5, 1.1))
const LEEWAY := 0.15

@onready var _avatar: Avatar = $Avatar
@onready var _glass: MeshInstance3D = $Glass
@onready var _reflection: SubViewport = $Reflection
@onready var _camera: Camera3D = $Reflection/Camera


func _process(_delta: float) -> void:
	var eyes := player.camera.get_global_transform_interpolated()
	var stage := STAGE.grow(LEEWAY) if _avatar.visible else STAGE
	if stage.has_point(to_local(eyes.origin)) != _avatar.visible:
		_wear(not _avatar.visible)
	if _avatar.visible:
		_avatar.stand_under(eyes, global_position.y)
		_reflect(_glass.to_local(eyes.origin))


# The reflection draws the room a second time, so it is on only while someone stands there.
func _wear(is_on: bool) -> void:
	_avatar.visible = is_on
	_avatar.global_rotation.y = player.camera.global_rotation.y + PI
	for hand in player.hands:
		hand.skeleton = _avatar if is_on else null
	player.camera.set_cull_mask_value(Avatar.HEAD_LAYER, false)
	_reflection.render_target_update_mode = (
		SubViewport.UPDATE_ALWAYS if is_on else SubViewport.UPDATE_DISABLED
	)
	var silver := _glass.material_override as StandardMaterial3D
	silver.albedo_texture = _reflection.get_texture() if is_on else null


# The camera stands as far behind the glass as the eyes are before it. The glass is its near plane.
func _reflect(eyes: Vector3) -> void:
	var depth := maxf(eyes.z, 0.05)
	var behind := Transform3D(Basis(Vector3.UP, PI), Vector3(eyes.x, eyes.y, -depth))
	_camera.global_transform = _glass.global_transform * behind
	var height := (_glass.mesh as QuadMesh).size.y
	_camera.set_frustum(height, Vector2(eyes.x, -eyes.y), depth + 0.002, _camera.far)
