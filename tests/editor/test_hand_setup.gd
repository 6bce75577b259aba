@tool
extends EditorCheck
## Setting up a hand in the editor: the button, the warnings, the gizmos and the menu action.

const PlainRig := preload("../hand/plain_rig.gd")
const MENU_ITEM := "Apply Recommended Tangible Settings"
const RECOMMENDED := {
	"xr/openxr/enabled": true,
	"xr/openxr/extensions/hand_tracking": true,
	"xr/shaders/enabled": true,
	"physics/common/physics_ticks_per_second": 90,
	"physics/common/physics_interpolation": true,
}

var hand: PhysicsHandSkeleton


func before_each():
	var origin := XROrigin3D.new()
	origin.add_child(XRCamera3D.new(), true)
	origin.add_child(PhysicsHandSkeleton.new(), true)
	hand = (await edit_scene(origin)).get_node("PhysicsHandSkeleton")
	EditorInterface.set_main_screen_editor("3D")
	await select_node(hand)


func test_auto_add_bones_can_be_repeated_undone_saved_and_run():
	var bare := await save_scene()
	assert_eq(bare.count("[node "), 3, "the preview is not saved")
	await press_button("Auto Add Bones")
	await press_button("Auto Add Bones")
	assert_eq(hand.get_child_count(), 16)
	await undo()
	assert_eq(hand.get_bones().size(), 0)
	assert_eq(await save_scene(), bare)

	await redo()
	var saved := await save_scene()
	assert_eq(saved.count("[node "), 19)
	assert_eq(_saved_properties(saved), ["hand_joint", "transform"])
	var root := await save_and_reopen()
	assert_eq(root.get_node("PhysicsHandSkeleton").get_bones().size(), 16)
	assert_eq(_errors_of_running(root.scene_file_path), [])


func test_a_second_visible_hand_is_warned_of():
	var twin := _add(PhysicsHandSkeleton.new(), hand.get_parent())
	assert_string_contains(await warnings_of(twin), "second visible left hand")
	twin.hand = PhysicsHandSkeleton.HAND_RIGHT
	assert_false("second visible" in await warnings_of(twin))


func test_auto_add_bones_adopts_a_bone_and_undo_leaves_it():
	var own := _add(RigidBodyHandBone.new(), hand)
	await press_button("Auto Add Bones")
	assert_eq(hand.get_child_count(), 16)
	assert_same(hand.get_bone(XRHandTracker.HAND_JOINT_WRIST), own)
	await undo()
	assert_eq(hand.get_children(), [own] as Array[Node])


func test_bones_move_to_the_rest_pose_of_their_joint_and_side():
	var bone := _add(HingeJointHandBone.new(), hand)
	bone.hand_joint = XRHandTracker.HAND_JOINT_THUMB_PHALANX_DISTAL
	var left: Vector3 = bone.position
	assert_between(left.length(), 0.07, 0.13, "a thumb's last joint is about 10 cm from the wrist")
	hand.hand = PhysicsHandSkeleton.HAND_RIGHT
	assert_almost_eq(bone.position, left * Vector3(-1, 1, 1), Vector3.ONE * 1e-5)


func test_auto_add_bones_puts_them_on_the_model():
	var rig := _add(PlainRig.left_hand(), hand.get_parent())
	rig.transform = Transform3D(Basis(Vector3.BACK, 1.0) * 1.2, Vector3(0.3, 1, 0))
	hand.position = Vector3(0, 0.5, 0.1)
	hand.skeleton = rig
	await wait_process_frames(2)
	await press_button("Auto Add Bones")
	assert_eq(hand.get_bones().size(), 16)
	for bone in hand.get_bones():
		var on_rig: Vector3 = rig.transform * rig.get_bone_global_rest(bone.hand_joint).origin
		assert_almost_eq(bone.global_position, on_rig, Vector3.ONE * 1e-4, bone.name)


func test_the_bone_map_shows_what_was_found_and_saves_only_corrections():
	hand.skeleton = _add(PlainRig.left_hand(), hand.get_parent())
	await _photograph("hand_bone_map", 700)
	assert_eq(_dropdown("IndexDistal").text, "LeftIndexDistal (auto)")
	assert_false("bone_overrides" in await save_scene())

	_dropdown("IndexTip").item_selected.emit(1)
	await wait_process_frames(2)
	assert_eq(_dropdown("IndexTip").text, "No bone")
	_dropdown("IndexDistal").item_selected.emit(2 + XRHandTracker.HAND_JOINT_INDEX_FINGER_TIP)
	await wait_process_frames(2)
	assert_eq(hand.get_skeleton_bone(9), 10)
	var reopened := await save_and_reopen()
	hand = reopened.get_node("PhysicsHandSkeleton")
	assert_eq(hand.bone_overrides, {10: "", 9: "LeftIndexTip"})

	await select_node(hand)
	_dropdown("IndexDistal").item_selected.emit(0)
	assert_eq(hand.bone_overrides, {10: ""})
	await undo()
	assert_eq(hand.bone_overrides, {10: "", 9: "LeftIndexTip"})


func test_a_skeleton_that_is_no_hand_is_warned_about():
	var tail: Skeleton3D = _add(Skeleton3D.new(), hand.get_parent())
	tail.add_bone("Tail")
	hand.skeleton = tail
	await _assert_warns(hand, ["cannot be used as a hand", "thumb", "Bone Map"])
	hand.skeleton = null
	hand.ghost = tail
	await _assert_warns(hand, ["cannot be used as a hand"])


func test_nothing_follows_a_tracked_hand_in_the_editor():
	await press_button("Auto Add Bones")
	var before := await save_scene()
	var tracker := XRHandTracker.new()
	tracker.name = "/user/hand_tracker/left"
	tracker.hand = XRPositionalTracker.TRACKER_HAND_LEFT
	tracker.has_tracking_data = true
	for joint in XRHandTracker.HAND_JOINT_MAX:
		var position := Vector3(0.3, 1.0 + 0.01 * joint, 0)
		tracker.set_hand_joint_flags(joint, 15)
		tracker.set_hand_joint_transform(joint, Transform3D(Basis.IDENTITY, position))
	XRServer.add_tracker(tracker)
	await wait_physics_frames(10)
	XRServer.remove_tracker(tracker)
	assert_eq(hand.transform, Transform3D.IDENTITY)
	assert_null(XRServer.get_tracker("/tangible/hand/left"))
	assert_eq(await save_scene(), before)


func test_one_undoable_menu_action_answers_the_warnings_about_the_project():
	var faults := ["OpenXR is off", "Hand tracking is off", "Physics runs at 60 Hz", MENU_ITEM]
	await _assert_warns(hand, faults)
	_choose_menu_item(MENU_ITEM)
	assert_eq(_saved_settings(), RECOMMENDED)
	assert_eq(await warnings_of(hand), "")

	var manager := EditorInterface.get_editor_undo_redo()
	assert_true(manager.get_history_undo_redo(manager.GLOBAL_HISTORY).undo())
	assert_eq(_saved_settings(), {})
	await _assert_warns(hand, faults)


func test_a_hand_outside_an_origin_and_a_bone_outside_a_hand_say_where_to_go():
	assert_false("XROrigin3D" in await warnings_of(hand))
	var root := Node3D.new()
	root.add_child(PhysicsHandSkeleton.new())
	root.add_child(HingeJointHandBone.new())
	root = await edit_scene(root)
	await _assert_warns(root.get_child(0), ["not below an XROrigin3D"])
	await _assert_warns(root.get_child(1), ["below a PhysicsHandSkeleton"])


func test_warnings_about_bones_come_and_go_as_other_bones_change():
	var first := _add(RigidBodyHandBone.new(), hand)
	var second := _add(HingeJointHandBone.new(), hand)
	await _assert_warns(hand, ["Two bones are on the joint Wrist"])
	await _assert_warns(second, ["Two bones are on the joint Wrist"])
	first.hand_joint = XRHandTracker.HAND_JOINT_THUMB_METACARPAL
	assert_eq(await warnings_of(second), "")
	second.hand_joint = XRHandTracker.HAND_JOINT_THUMB_PHALANX_DISTAL
	await _assert_warns(hand, ["No bone is on the wrist"])

	first.angular_move = RigidBodyHandBone.MOVE_JOINT
	await _assert_warns(first, ['Angular Move "Joint" acts as "None"'])
	second.use_motor = false
	await _assert_warns(second, ["nothing turns the hinge"])
	second.kinematic = true
	second.linear_move = HingeJointHandBone.MOVE_SET_VELOCITY
	await _assert_warns(second, ['ignores Linear Move "Set Velocity"'])


func test_the_hand_and_its_bones_have_gizmos():
	assert_eq(hand.get_gizmos().size(), 1)
	var preview := hand.find_children("*", "MeshInstance3D", true, false)
	assert_true(preview[0].is_visible_in_tree())
	await _photograph("hand_bare")
	await press_button("Auto Add Bones")
	var knuckle := hand.get_bone(XRHandTracker.HAND_JOINT_INDEX_FINGER_PHALANX_PROXIMAL)
	knuckle.limit_x_enabled = true
	knuckle.limit_x = Vector2(-0.3, 1.6)
	knuckle.limit_z_enabled = true
	knuckle.limit_z = Vector2(-0.4, 0.4)
	hand.get_bone(XRHandTracker.HAND_JOINT_THUMB_PHALANX_DISTAL).shape = _thimble()
	await select_node(knuckle)
	for bone in hand.get_bones():
		assert_eq(bone.get_gizmos().size(), 1)
	await _photograph("hand_bones", 600)


func test_every_node_has_its_own_icon():
	var config := ConfigFile.new()
	config.load(AddonMembers.ADDON + "tangible.gdextension")
	for type in AddonClasses.nodes():
		var path: String = config.get_value("icons", type, "no icon")
		assert_true(ResourceLoader.exists(AddonMembers.ADDON + path, "Texture2D"), type)


func _add(node: Node, parent: Node) -> Node:
	parent.add_child(node, true)
	node.owner = EditorInterface.get_edited_scene_root()
	return node


func _thimble() -> Shape3D:
	var shape := BoxShape3D.new()
	shape.size = Vector3.ONE * 0.025
	return shape


func _dropdown(joint: String) -> OptionButton:
	return EditorInterface.get_inspector().find_child(joint, true, false)


func _photograph(file_name: String, scroll := 0) -> void:
	await wait_process_frames(2)
	EditorInterface.get_inspector().propagate_call("unfold")
	await wait_process_frames(2)
	EditorInterface.get_inspector().scroll_vertical = scroll
	var camera := EditorInterface.get_editor_viewport_3d().get_camera_3d()
	camera.look_at_from_position(Vector3(-0.1, 0.13, 0.16), Vector3(0, 0.09, 0))
	await screenshot(file_name)


func _saved_properties(scene: String) -> Array:
	var names := {}
	for line in RegEx.create_from_string("(?m)^(\\S+) = ").search_all(scene):
		names[line.get_string(1)] = true
	names.sort()
	return names.keys()


func _saved_settings() -> Dictionary:
	var file := ConfigFile.new()
	file.load("res://project.godot")
	var saved := {}
	for setting: String in RECOMMENDED:
		var parts := setting.split("/", true, 1)
		if file.has_section_key(parts[0], parts[1]):
			saved[setting] = file.get_value(parts[0], parts[1])
	return saved


func _errors_of_running(scene: String) -> Array:
	var arguments := ["--headless", "--xr-mode", "off", "--fixed-fps", "60", "--quit-after", "30"]
	arguments += ["--path", ProjectSettings.globalize_path("res://"), scene]
	var output := []
	assert_eq(OS.execute(OS.get_executable_path(), arguments, output, true), 0)
	var lines := Array(output[0].split("\n"))
	return lines.filter(func(line): return "ERROR" in line or "WARNING" in line)


func _choose_menu_item(text: String) -> void:
	for menu: PopupMenu in get_tree().root.find_children("*", "PopupMenu", true, false):
		for index in menu.item_count:
			if menu.get_item_text(index) == text:
				menu.index_pressed.emit(index)
				return
	fail_test('No menu has the item "%s".' % text)


func _assert_warns(node: Node, parts: Array) -> void:
	var warnings := await warnings_of(node)
	for part in parts:
		assert_string_contains(warnings, part)
