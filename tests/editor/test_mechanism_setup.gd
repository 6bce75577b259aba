@tool
extends EditorCheck
## Setting up sockets and controls in the editor.


func add_shape(to: Node3D, size: Vector3, at := Vector3.ZERO) -> Node3D:
	var collider := CollisionShape3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.size = size
	collider.position = at
	to.add_child(collider, true)
	return to


func test_warnings_name_each_fault():
	var root := Node3D.new()
	for node in [HandButton3D.new(), HandSocket3D.new(), RigidBody3D.new()]:
		root.add_child(node, true)
	for node in [HandHinge3D.new(), HandSocket3D.new()]:
		root.add_child(add_shape(node, Vector3.ONE * 0.1), true)
	root = await edit_scene(root)
	assert_string_contains(await warnings_of(root.get_child(0)), "hands cannot touch it")
	assert_string_contains(await warnings_of(root.get_child(1)), "nothing can be let go inside")
	var hinge: HandHinge3D = root.get_child(3)
	var socket: HandSocket3D = root.get_child(4)
	assert_eq([await warnings_of(hinge), await warnings_of(socket)], ["", ""])
	hinge.max_angle = 0.0
	assert_string_contains(await warnings_of(hinge), "Set Min Angle and Max Angle apart")
	socket.accept_groups = [&"keys"]
	socket.initial_body = root.get_child(2)
	assert_string_contains(await warnings_of(socket), "none of the Accept Groups")


func test_each_has_a_gizmo_and_a_value_is_saved_without_moving_the_node():
	var root := Node3D.new()
	var lever := add_shape(HandHinge3D.new(), Vector3(0.06, 0.6, 0.06), Vector3.UP * 0.3)
	var valve := add_shape(HandHinge3D.new(), Vector3(0.8, 0.8, 0.1))
	var slider := add_shape(HandSlider3D.new(), Vector3.ONE * 0.15)
	var button := add_shape(HandButton3D.new(), Vector3(0.2, 0.2, 0.05))
	for node in [lever, valve, slider, button, HandSocket3D.new()]:
		node.position.x = 1.1 * root.get_child_count() - 2.2
		root.add_child(node, true)
	root = await edit_scene(root)
	var settings := [
		{min_angle = -1.0, max_angle = 1.0, steps = 5, value = 0.75},
		{max_angle = 3.0 * TAU},
		{length = 0.8, steps = 4, value = 0.5},
		{travel = 0.2},
		{guide_length = 0.6},
	]
	for node: Node3D in root.get_children():
		for property in settings[node.get_index()]:
			node.set(property, settings[node.get_index()][property])
		await select_node(node)
		var plugins := node.get_gizmos().map(func(gizmo): return gizmo.get_plugin().get_class())
		assert_has(plugins, "TangibleMechanismGizmos", node.name)
	await select_node(root.get_child(0))
	await screenshot("mechanisms")
	root = await save_and_reopen()
	assert_almost_eq(root.get_child(0).angle, 0.5, 1e-5)
	assert_almost_eq(root.get_child(2).value, 0.5, 1e-5)
	assert_eq([root.get_child(0).rotation.z, root.get_child(2).position.x], [0.0, 0.0])
