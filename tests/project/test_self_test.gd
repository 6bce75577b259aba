extends GutTest
## The addon's self-test scene.

const SCENE := preload("res://addons/tangible/self_test/self_test.tscn")

var scene: Node3D


func before_each():
	scene = SCENE.instantiate()
	scene.report_path = "user://self_test_under_test.zip"
	scene.wait_time = 1.0
	scene.record_time = 1.0
	scene.get_node("Player/HandSimulator").enabled = false


func after_each():
	DirAccess.remove_absolute(scene.report_path)


func test_it_saves_a_report_and_a_recording_that_plays():
	var input := TangibleTestHand.new(TangibleTestHand.HAND_LEFT)
	input.tracker.hand_tracking_source = XRHandTracker.HAND_TRACKING_SOURCE_UNOBSTRUCTED
	input.pose(Transform3D(TangibleTestHand.PALM_DOWN, Vector3(-0.3, 1.3, -0.2)))
	add_child_autofree(input)
	var files := await _run()

	for line in [
		"Runtime: none",
		"Left hand: joints of a bare hand\nLeft tracking: 100%",
		"Right hand: no tracker has data\nRight tracking: 0%",
		"Scripted grasp: passed",
		"ticks a second",
	]:
		assert_true(line in files["report.txt"], line)
		assert_true(line in scene.get_node("Board").text, line + ", on the board")
	assert_gt(files["report.txt"].get_slice("Tick cost: ", 1).get_slice(" ", 0).to_float(), 0.0)

	FileAccess.open(scene.report_path, FileAccess.WRITE).store_string(files["recording.json"])
	var recording := HandRecording.new()
	assert_eq(recording.load_file(scene.report_path), OK)
	assert_almost_eq(recording.get_duration(), 1.0, 0.05)
	var wrist: Transform3D = recording.get_joints(0, 0.5)[XRHandTracker.HAND_JOINT_WRIST]
	assert_almost_eq(wrist.origin, Vector3(-0.3, 1.3, -0.2), Vector3.ONE * 0.001)


func test_with_no_hand_and_a_broken_grasp_it_still_reports():
	scene.get_node("ScriptedGrasp/Hand").collision_mask = 0
	var files := await _run()
	assert_true("Scripted grasp: FAILED, the hand did not hold" in files["report.txt"])


func test_a_report_that_cannot_be_saved_says_why():
	scene.report_path = "user://no/such/folder/report.zip"
	add_child_autofree(scene)
	await scene.finished
	await get_tree().process_frame
	assert_push_error("cannot save user://no/such/folder/report.zip")
	assert_true("not saved" in scene.get_node("Board").text)


func _run() -> Dictionary:
	add_child_autofree(scene)
	await scene.finished
	await get_tree().process_frame
	var zip := ZIPReader.new()
	assert_eq(zip.open(scene.report_path), OK)
	var files := {}
	for file in zip.get_files():
		files[file] = zip.read_file(file).get_string_from_utf8()
	zip.close()
	return files
