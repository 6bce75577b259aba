extends SceneTree
## Shows a red panel while Godot draws nothing, as with the headset off, and then draws again.
## It prints how red the middle of the window is.


func _initialize() -> void:
	RenderingServer.render_loop_enabled = false
	var panel := HandPanel3D.new()
	var face := ColorRect.new()
	face.color = Color.RED
	face.set_anchors_preset(Control.PRESET_FULL_RECT)
	panel.scene = PackedScene.new()
	panel.scene.pack(face)
	face.free()
	root.add_child(panel)
	var camera := Camera3D.new()
	camera.position.z = 0.3
	root.add_child(camera)
	for frame in 10:
		await process_frame
	RenderingServer.render_loop_enabled = true
	for frame in 4:
		await RenderingServer.frame_post_draw
	print("red ", root.get_texture().get_image().get_pixel(32, 32).r)
	quit()
