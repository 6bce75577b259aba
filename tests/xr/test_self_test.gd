extends GutTest
## The addon's self-test under a real OpenXR runtime.


func should_skip_script():
	var openxr := XRServer.find_interface("OpenXR")
	return false if openxr and openxr.is_initialized() else "needs cargo xtask test --xr"


func after_all():
	get_viewport().disable_3d = false
	Engine.physics_ticks_per_second = 90


func test_it_names_the_runtime_and_what_tracks_each_hand():
	get_viewport().disable_3d = true
	var monado := MonadoRemote.new()
	assert_true(await monado.open(), "Monado's remote driver answers")
	monado.left.has_joints = false
	await monado.send()
	var scene: Node3D = load("res://addons/tangible/self_test/self_test.tscn").instantiate()
	scene.record_time = 1.0
	add_child_autofree(scene)
	await scene.finished
	await get_tree().process_frame
	monado.close()

	for line in [
		"Runtime: Monado",
		"hand tracking on",
		"Left hand: controller valve/index_controller\n",
		"Right hand: controller valve/index_controller, joints of unknown source\n",
		"Scripted grasp: passed",
	]:
		assert_true(line in scene.get_node("Board").text, line)
	assert_true(FileAccess.file_exists(scene.report_path))
