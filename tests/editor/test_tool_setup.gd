@tool
extends EditorCheck
## Grips and grabbables in the editor: the hand that a grip shows, and warnings.

const Tools := preload("res://bench/grasps/tools.gd")


func _edit(node: Node) -> Node:
	var root := Node3D.new()
	root.add_child(node, true)
	return (await edit_scene(root)).get_child(0)


func _view() -> Image:
	await wait_process_frames(2)
	var viewport := EditorInterface.get_editor_viewport_3d()
	viewport.get_camera_3d().look_at_from_position(Vector3(0.0, -0.06, -0.3), Vector3.ZERO)
	await wait_process_frames(2)
	RenderingServer.force_draw()
	return viewport.get_texture().get_image()


## The middle of what has turned blue since [param before], in pixels, and how many those are.
func _find_hand(before: Image) -> Vector3:
	var image := await _view()
	var sum := Vector3.ZERO
	for y in range(0, image.get_height(), 4):
		for x in range(0, image.get_width(), 4):
			if image.get_pixel(x, y).b > before.get_pixel(x, y).b + 0.15:
				sum += Vector3(x, y, 1.0)
	return Vector3(sum.x / maxf(sum.z, 1.0), sum.y / maxf(sum.z, 1.0), sum.z)


func test_a_grip_shows_either_hand_and_takes_it_along():
	var pistol: Node3D = Tools.pistol()
	for collider in pistol.find_children("*", "CollisionShape3D", false, false):
		var box := MeshInstance3D.new()
		box.mesh = BoxMesh.new()
		box.mesh.size = collider.shape.size
		box.mesh.material = StandardMaterial3D.new()
		box.mesh.material.albedo_color = Color.SADDLE_BROWN
		collider.add_child(box)
	pistol = await _edit(pistol)
	var grip: HandGrip3D = Tools.grips_of(pistol)[0]
	EditorInterface.set_main_screen_editor("3D")
	var camera := EditorInterface.get_editor_viewport_3d().get_camera_3d()
	grip.preview = HandGrip3D.PREVIEW_NONE
	var empty := await _view()
	var found := []
	for step in [["preview", 0], ["preview", 1], ["position", Vector3.DOWN * 0.03]]:
		grip.set(step[0], step[1])
		found.append(await _find_hand(empty))
	assert_gt(found[0].z, 100.0, "a hand is drawn")
	assert_gt(found[0].x, found[1].x + 5.0, "seen from the front, a left hand is on the right")
	assert_gt(found[2].y, found[1].y + 10.0, "it follows the grip")
	grip.position = Vector3.ZERO
	await wait_process_frames(2)
	camera.look_at_from_position(Vector3(-0.17, 0.06, -0.13), Vector3(0.0, 0.02, -0.02))
	await screenshot("grip")


func test_a_node_without_a_body_says_so():
	for node: Node in [HandGrip3D.new(), HandGrabbable.new()]:
		assert_string_contains(await warnings_of(await _edit(node)), "below a RigidBody3D")


func test_wrong_set_ups_say_what_to_do():
	var body: Node3D = await _edit(Tools.pistol())
	assert_eq(await warnings_of(Tools.grips_of(body)[0]), "")
	var cases := {
		"Tick Left or Right": [Tools.pistol(), HandGrip3D.new(), {hands = 0}],
		"Top Level": [Tools.pistol(), HandGrip3D.new(), {top_level = true}],
		"CollisionShape3D": [RigidBody3D.new(), HandGrip3D.new(), {}],
		"Add a HandGrip3D": [RigidBody3D.new(), HandGrabbable.new(), {grab_anywhere = false}],
		"Only a RigidBody3D": [StaticBody3D.new(), HandGrabbable.new(), {pullable = true}],
	}
	for advice: String in cases:
		var row: Array = cases[advice]
		for property: String in row[2]:
			row[1].set(property, row[2][property])
		row[0].add_child(row[1], true)
		body = await _edit(row[0])
		assert_string_contains(await warnings_of(body.get_child(-1)), advice)
