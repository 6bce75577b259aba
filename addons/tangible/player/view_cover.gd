extends MeshInstance3D
## Darkens the view of the camera that it is a child of: its edges, or all of it.

const SHADER := preload("view_cover.gdshader")
## The seconds that the vignette takes to close or to open.
const VIGNETTE_TIME := 0.2

## How far the vignette closes in, from 0 to 1.
var vignette := 0.0
## How dark the whole view is at the least, from 0 to 1.
var darkness := 0.0
## The seconds in which black clears.
var fade_time := 0.0

var _material := ShaderMaterial.new()
var _shown_vignette := 0.0
var _shown_darkness := 0.0
var _blinks := false


func _init() -> void:
	name = &"ViewCover"
	_material.shader = SHADER
	_material.render_priority = Material.RENDER_PRIORITY_MAX
	material_override = _material
	mesh = BoxMesh.new()
	cast_shadow = SHADOW_CASTING_SETTING_OFF
	gi_mode = GI_MODE_DISABLED
	ignore_occlusion_culling = true
	visible = false
	# A pause menu must not be left behind a fade.
	process_mode = PROCESS_MODE_ALWAYS


func _process(delta: float) -> void:
	var is_paused := not get_parent().can_process()
	var cleared := _shown_darkness - delta / fade_time if fade_time > 0.0 else 0.0
	_shown_darkness = 1.0 if _blinks else maxf(cleared, 0.0 if is_paused else darkness)
	_blinks = false
	var wanted := 0.0 if is_paused else vignette
	_shown_vignette = move_toward(_shown_vignette, wanted, delta / VIGNETTE_TIME)
	visible = _shown_darkness > 0.0 or _shown_vignette > 0.0
	if visible:
		scale = Vector3.ONE * XRServer.world_scale
		_material.set_shader_parameter(&"darkness", _shown_darkness)
		_material.set_shader_parameter(&"vignette", _shown_vignette)


## Makes the next frame black, and fades back in.
func blink() -> void:
	_blinks = fade_time > 0.0
