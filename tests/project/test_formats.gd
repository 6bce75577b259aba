extends GutTest
## Files in the formats of earlier releases open whole. Never save over them.

const FOLDER := "res://tests/project/formats/"


## It has each node of that format, with its numbers, switches and colors off their defaults.
func test_a_scene_of_format_1_keeps_every_value():
	var scene: PackedScene = load(FOLDER + "scene_1.tscn")
	var opened: Node = autofree(scene.instantiate())
	var saved := scene.get_state()
	assert_gt(saved.get_node_count(), 15)
	for index in saved.get_node_count():
		var node := opened.get_node(saved.get_node_path(index))
		assert_eq(node.get_class(), String(saved.get_node_type(index)))
		for property in saved.get_node_property_count(index):
			var key := saved.get_node_property_name(index, property)
			var value = saved.get_node_property_value(index, property)
			var label := "%s.%s" % [node.name, key]
			if value is float:
				assert_almost_eq(node.get(key), value, 1e-5 * absf(value), label)
			else:
				assert_eq(node.get(key), value, label)


func test_a_recording_of_format_1_keeps_its_motion():
	var recording := HandRecording.new()
	assert_eq(recording.load_file(FOLDER + "recording_1.json"), OK)
	var end := recording.get_duration()
	var joints := recording.get_joints(PhysicsHandSkeleton.HAND_RIGHT, end)
	var wrist := joints[XRHandTracker.HAND_JOINT_WRIST]
	assert_almost_eq(end, 2.0 / 90.0, 1e-6)
	assert_true(wrist.is_equal_approx(Transform3D(TangibleTestHand.PALM_DOWN, wrist.origin)))
	assert_lt(wrist.origin.distance_to(Vector3(0.12, 1.2, -0.4)), 1e-5)
