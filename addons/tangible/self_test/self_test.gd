extends Node3D
## Checks Tangible on a device, and saves a report with a recording of the player's hands.
##
## Run [code]self_test.tscn[/code], and do what its board says.

## The report has been saved, or has failed to.
signal finished

const Readings := preload("readings.gd")
const ScriptedGrasp := preload("scripted_grasp.gd")

## Seconds between updates of the board. Drawing text on each frame would show in the rates.
const BOARD_INTERVAL := 0.5

## Where the zip with [code]report.txt[/code] and [code]recording.json[/code] is saved.
@export var report_path := "user://tangible_self_test.zip"
## How long to wait for a first hand, in seconds.
@export_range(0.0, 120.0, 1.0, "suffix:s") var wait_time := 30.0
## How long to record the player's hands, in seconds.
@export_range(1.0, 60.0, 1.0, "suffix:s") var record_time := 10.0

var _instruction := ""
var _grasp_result := "not run yet"

@onready var _player: TangiblePlayer = $Player
@onready var _readings: Readings = $Readings
@onready var _grasp: ScriptedGrasp = $ScriptedGrasp
@onready var _recorder: HandRecorder = $HandRecorder
@onready var _board: Label3D = $Board
@onready var _timer: Timer = $Timer


func _ready() -> void:
	_readings.watch(_player)
	var board_timer := Timer.new()
	board_timer.timeout.connect(_update_board)
	add_child(board_timer)
	board_timer.start(BOARD_INTERVAL)

	_say("Hold your hands up, or pick up the controllers.")
	await _wait_for_a_hand()
	_player.place_at(global_transform)
	_readings.restart()

	_say("Watch the orange hand lift the bar.")
	_grasp_result = await _grasp.run()

	_say("Recording. Open and close your hands, and pick up the block.")
	_recorder.start()
	await _wait(record_time)
	_recorder.stop()

	var report := _report()
	var fault := _save(report)
	if fault:
		push_error("The self-test cannot save %s: %s" % [report_path, fault])
		_say("The report was not saved: " + fault)
	else:
		var path := ProjectSettings.globalize_path(report_path)
		print(report, "\nSaved as ", path)
		_say("Done. Attach this file to your bug report:\n" + path)
	finished.emit()


func _wait_for_a_hand() -> void:
	var waited := 0.0
	while waited < wait_time and not _player.hands.any(_is_tracked):
		await _wait(BOARD_INTERVAL)
		waited += BOARD_INTERVAL


func _is_tracked(hand: PhysicsHandSkeleton) -> bool:
	return hand.is_tracked()


func _wait(seconds: float) -> void:
	_timer.start(seconds)
	await _timer.timeout


func _say(instruction: String) -> void:
	_instruction = instruction
	_update_board()


func _update_board() -> void:
	_board.text = "%s\n\n%s" % [_instruction, _report()]


func _report() -> String:
	return "\n".join(_readings.describe()) + "\nScripted grasp: " + _grasp_result


# Returns what went wrong, or nothing. The zip appears only once it is whole.
func _save(report: String) -> String:
	var partial := report_path + ".partial"
	if _recorder.save(partial) != OK:
		return _recorder.get_error_message()
	var files := {
		"report.txt": (report + "\n").to_utf8_buffer(),
		"recording.json": FileAccess.get_file_as_bytes(partial),
	}
	var zip := ZIPPacker.new()
	var error := zip.open(partial)
	for file: String in files:
		error = error if error else zip.start_file(file)
		error = error if error else zip.write_file(files[file])
		error = error if error else zip.close_file()
	error = error if error else zip.close()
	error = error if error else DirAccess.rename_absolute(partial, report_path)
	return error_string(error) if error else ""
