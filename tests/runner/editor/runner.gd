@tool
extends "../offline/runner.gd"
## The offline runner, inside the editor.

const QUIET_MSEC := 1500
const PATIENCE_MSEC := 30_000


func _ready() -> void:
	# Godot crashes now and then while it lays out its Output panel on another thread.
	for label: RichTextLabel in get_tree().root.find_children("*", "RichTextLabel", true, false):
		label.threaded = false
	await _settle()
	super()


## The editor reads every script's help on a thread, and fails if it reloads its help or quits
## before that is done. Nothing tells when it is, but until then the number of objects changes.
func _settle() -> void:
	var start := Time.get_ticks_msec()
	var last_change := start
	var objects := 0.0
	while Time.get_ticks_msec() < mini(last_change + QUIET_MSEC, start + PATIENCE_MSEC):
		await get_tree().process_frame
		if objects != Performance.get_monitor(Performance.OBJECT_COUNT):
			objects = Performance.get_monitor(Performance.OBJECT_COUNT)
			last_change = Time.get_ticks_msec()
