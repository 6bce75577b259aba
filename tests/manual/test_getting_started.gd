extends GutTest
## Builds the scene that the page's table describes, and plays it with mouse and keys.

const TIP := XRHandTracker.HAND_JOINT_MIDDLE_FINGER_TIP

var scene: Node3D
var player: TangiblePlayer
var block: RigidBody3D


func before_each():
	scene = Node3D.new()
	var page := FileAccess.get_file_as_string(TestData.checkout() + "/docs/getting-started.md")
	var section := page.get_slice("## Build a scene", 1).get_slice("\n## ", 0)
	var rows := RegEx.create_from_string("(?m)^\\| ([\\w/]+) \\| `(.+?)`.*?\\|(.*)\\|")
	for row in rows.search_all(section):
		add_row(row.strings[1], row.strings[2], row.strings[3])
	player = scene.get_node("Player")
	block = scene.get_node("Block")
	block.set_script(DocScripts.load_blocks("getting-started.md")[0])
	block.add_child(HandGrabbable.new(), true)
	add_child_autofree(scene)
	await wait_seconds(0.5)


func after_each():
	click(false)


func add_row(path: String, type: String, settings: String) -> void:
	var node: Node
	if type.ends_with(".tscn"):
		node = load("res://" + type).instantiate()
	else:
		node = ClassDB.instantiate(type)
	node.name = path.get_file()
	scene.get_node("./" + path.get_base_dir()).add_child(node)
	var sized: Object = node
	if "BoxShape3D" in settings:
		sized = BoxShape3D.new()
		node.shape = sized
	if "Use Collision" in settings:
		node.use_collision = true
	if "mass " in settings:
		node.mass = settings.get_slice("mass ", 1).to_float()
	for vector in RegEx.create_from_string("(size|position) (\\(.+?\\))").search_all(settings):
		sized.set(vector.strings[1], str_to_var("Vector3" + vector.strings[2]))


func click(pressed: bool) -> void:
	var event := InputEventMouseButton.new()
	event.button_index = MOUSE_BUTTON_RIGHT
	event.pressed = pressed
	Input.parse_input_event(event)


## A pixel is a millimeter, and the screen's Y runs down.
func drag(pixels: Vector2) -> void:
	for step in 45:
		var event := InputEventMouseMotion.new()
		event.relative = pixels / 45.0
		get_viewport().push_input(event, true)
		await get_tree().physics_frame
	await wait_seconds(0.3)


func scroll(notches: int) -> void:
	for notch in notches:
		var event := InputEventMouseButton.new()
		event.button_index = MOUSE_BUTTON_WHEEL_UP
		event.pressed = true
		get_viewport().push_input(event, true)
		await wait_physics_frames(3)


func test_the_fingers_stop_on_the_table_and_pressing_on_moves_nobody():
	await drag(Vector2(150, 0))
	await scroll(4)
	await drag(Vector2(0, 350))
	await wait_seconds(0.5)
	var hand := player.hands[1]
	assert_gt(hand.get_joint_transform(TIP).origin.y, 1.2)
	assert_gt(hand.get_joint_transform(XRHandTracker.HAND_JOINT_WRIST).origin.y, 1.2)
	assert_lt(hand.get_ghost_transform(XRHandTracker.HAND_JOINT_WRIST).origin.y, 1.1)
	assert_almost_eq(player.position, Vector3.ZERO, Vector3.ONE * 0.002)


func test_the_block_is_orange_while_a_closed_hand_lifts_it():
	await scroll(6)
	await drag(Vector2(0, 175))
	click(true)
	await wait_seconds(0.4)
	await drag(Vector2(0, -200))
	assert_gt(block.position.y, 1.38)
	assert_eq(block.paint.albedo_color, Color.ORANGE)
	click(false)
	await wait_seconds(0.6)
	assert_lt(block.position.y, 1.25)
	assert_eq(block.paint.albedo_color, Color.WHITE)
