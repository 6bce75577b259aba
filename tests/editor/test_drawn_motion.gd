@tool
extends EditorCheck
## Measures the pixels of a running game, which needs the display that the editor has.

## At 0.9 m/s, 90 frames a second and 2 mm a pixel.
const STRIDE := 5


func test_hand_rider_and_held_body_advance_evenly_with_physics_interpolation():
	_assert_even("interpolated")


func test_hand_rider_and_held_body_advance_evenly_without_it():
	_assert_even("plain")


func test_a_panel_that_appears_while_nothing_is_drawn_has_its_picture_afterwards():
	assert_gt(_play("late_panel").get_slice("red ", 1).to_float(), 0.8)


## Returns what the game printed.
func _play(game: String, mode := "") -> String:
	var arguments := ["--xr-mode", "off", "--audio-driver", "Dummy", "--resolution", "64x64"]
	arguments += ["--fixed-fps", "90", "--quit-after", "300"]
	arguments += ["--path", ProjectSettings.globalize_path("res://")]
	arguments += ["--script", "res://tests/editor/games/%s.gd" % game, "--", mode]
	var output := []
	assert_eq(OS.execute(OS.get_executable_path(), arguments, output, true), 0)
	assert_false("ERROR" in output[0], output[0])
	return output[0]


func _assert_even(mode: String) -> void:
	var frames := []
	for line: String in _play("carry", mode).split("\n"):
		if line.begins_with("edges "):
			frames.append(JSON.parse_string(line.trim_prefix("edges ")))
	assert_eq(frames.size(), 16)
	for frame in range(2, frames.size()):
		var hand_travel: int = frames[frame][2] - frames[0][2]
		for part in 3:
			var label: String = ["rider", "body", "hand"][part]
			var travel: int = frames[frame][part] - frames[0][part]
			assert_between(travel - hand_travel, -1, 1, label + " keeps its place")
			var stride: int = frames[frame][part] - frames[frame - 1][part]
			assert_between(stride, STRIDE - 1, STRIDE + 1, label)
