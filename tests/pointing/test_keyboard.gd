extends PointingTest
## The keyboard that a panel brings up for its text fields.

var panel: HandPanel3D


func add_field(field: Control, at := NEAR) -> Control:
	panel = add_panel(at)
	add_control(panel, field)
	await ticks(2)
	assert_null(panel.get_keyboard())
	await right.touch(at)
	await right.lift()
	return field


func keys() -> Array:
	return panel.get_keyboard().get_scene_instance().get_children()


func place_of(text: String) -> Vector3:
	var keyboard := panel.get_keyboard()
	var key: Button = keys().filter(func(one): return one.text == text)[0]
	var meters := key.get_rect().get_center() / Vector2(keyboard.resolution) - Vector2(0.5, 0.5)
	return keyboard.to_global(Vector3(meters.x * keyboard.size.x, -meters.y * keyboard.size.y, 0))


func put_down(hand: PointingHand, text: String) -> void:
	var normal := panel.get_keyboard().global_basis.z
	await hand.tip_to(place_of(text) + normal * 0.05)
	await ticks(2)
	await hand.move_by(normal * -0.045, 5)


func tap(texts: Array, hand := right) -> void:
	for text: String in texts:
		await put_down(hand, text)
		await hand.lift()


func test_fingers_type_and_edit_and_the_field_keeps_the_focus() -> void:
	var field: LineEdit = await add_field(LineEdit.new())
	await tap(["Shift", "H", "i", "x", "Back", "Space", "4", "#+=", "@", "abc", "Left", "a"])
	await tap(["Shift", "Shift", "O", "K"])
	assert_eq(field.text, "Hi 4aOK@")
	assert_true(field.has_focus())
	await tap(["Enter"])
	assert_signal_emitted_with_parameters(field, "text_submitted", ["Hi 4aOK@"])
	assert_null(panel.get_keyboard())


func test_rays_type_from_afar_and_put_it_away() -> void:
	var field: TextEdit = await add_field(TextEdit.new())
	panel.position = FAR
	var hands := [add_hand(HandRaycaster.HAND_LEFT), right]
	right.curls = TangibleTestHand.OPEN
	var texts := ["o", "k", "Enter", "1", "Hide"]
	for index in texts.size():
		await hands[index % 2].point_at(place_of(texts[index]))
		await hands[index % 2].click()
	assert_eq(field.text, "ok\n1")
	assert_null(panel.get_keyboard())


func test_two_hands_that_overlap_lose_no_key_and_a_held_back_key_repeats() -> void:
	var field: LineEdit = await add_field(LineEdit.new())
	var left := add_hand(HandRaycaster.HAND_LEFT)
	for pair in 3:
		await put_down(left, "a")
		await put_down(right, "l")
		await left.lift()
		await right.lift()
	assert_eq(field.text, "alalal")
	await put_down(right, "Back")
	await ticks(65)
	await right.lift()
	await ticks(30)
	assert_between(field.text.length(), 1, 3)


func test_it_has_every_printable_character_of_ascii() -> void:
	await add_field(LineEdit.new())
	var found := {}
	for switch in ["Shift", "#+=", "abc"]:
		for key in keys():
			found[key.text] = true
		await tap([switch])
	var missing := range(33, 127).map(char).filter(func(character): return character not in found)
	assert_eq(missing, [])


func test_it_stays_away_where_it_is_not_wanted(
	property = use_parameters(["show_keyboard", "editable", "virtual_keyboard_enabled"])
) -> void:
	var field := await add_field(LineEdit.new())
	var keyboard := panel.get_keyboard()
	(panel if property in panel else field).set(property, false)
	await ticks(2)
	assert_null(panel.get_keyboard())
	assert_false(keyboard.visible)


func test_the_panel_may_be_freed_as_its_text_is_submitted() -> void:
	var field: LineEdit = await add_field(LineEdit.new())
	clear_signal_watcher()
	field.text_submitted.connect(func(_text): panel.free())
	await tap(["Enter"])
	await ticks(3)
	assert_false(is_instance_valid(panel))
