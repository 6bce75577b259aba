extends "../tools/tool_case.gd"
## A ray from a hand that holds a tool.

var ray: HandRaycaster
var clicks := []


func after_each():
	get_tree().paused = false
	await super()


## Takes a tool, and fills the view with a menu's button. Returns where the wrist is.
func hold_before_a_menu(way: Way) -> Transform3D:
	var head := Camera3D.new()
	head.position = Vector3(0.0, 1.4, 0.1)
	hand.get_parent().add_child(head)
	head.make_current()
	ray = HandRaycaster.new()
	ray.side = HandRaycaster.HAND_RIGHT
	ray.ui_raycaster_mask |= 1
	hand.get_parent().add_child(ray)
	var tool := add_thing()
	mark(tool)
	var wrist := await pick_up(way, tool.position)
	await move_index(way, wrist, 0.0 if way.is_controller() else 1.0, 0.1, 0.3)
	var panel := HandPanel3D.new()
	var button := Button.new()
	button.size = panel.resolution
	clicks = []
	button.pressed.connect(func(): clicks.append(true))
	panel.get_sub_viewport().add_child(button)
	var direction := ray.get_ray_direction()
	var center := ray.get_ray_origin() + direction * 0.45
	panel.transform = Transform3D(Basis.looking_at(direction, Vector3.ONE), center)
	rig.add_child(panel)
	for node in [ray, panel, rig.inputs[RIGHT]]:
		node.process_mode = Node.PROCESS_MODE_ALWAYS
	return wrist


func pull(way: Way, wrist: Transform3D) -> void:
	for amounts in [[0.1, 0.1], [0.1, 1.0], [1.0, 0.1], [0.1, 0.1]]:
		await move_index(way, wrist, amounts[0], amounts[1], 0.2)


func test_in_a_pause_the_trigger_clicks_and_the_tool_is_kept_unused(
	case = use_parameters(
		[["fist", false], ["fist", true], ["controller", false], ["controller", true]]
	)
):
	var way := way_of(case[0])
	var wrist := await hold_before_a_menu(way)
	if case[1]:
		hand.process_mode = Node.PROCESS_MODE_ALWAYS
	await pull(way, wrist)
	assert_eq([clicks.size(), told.count("use_started")], [0, 1], "in play")
	get_tree().paused = true
	await pull(way, wrist)
	assert_eq([clicks.size(), told.count("use_started")], [1, 1], "in the pause")
	get_tree().paused = false
	await pull(way, wrist)
	assert_eq([clicks.size(), told.count("use_started")], [1, 2], "afterwards")
	assert_eq(told.count("released"), 0)


func test_it_can_be_had_always_or_never(is_always = use_parameters([true, false])):
	var way := way_of("controller")
	var wrist := await hold_before_a_menu(way)
	ray.ray_while_holding = ray.HOLDING_RAY_ALWAYS if is_always else ray.HOLDING_RAY_NEVER
	get_tree().paused = not is_always
	await pull(way, wrist)
	assert_eq([clicks.size(), told.count("use_started")], [int(is_always), 0])
