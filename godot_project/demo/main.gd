extends Node3D
## The demo. With [code]-- --tour[/code] it plays itself, and exits with 0 if all went well.

const Tour := preload("tour/tour.gd")

## The top row of the keyboard, which goes to the stations in turn.
const STATION_KEYS := "1234567890-="

@onready var player: TangiblePlayer = $Player
@onready var stations: Node3D = $Stations
@onready var _keys: Label = $Overlay/Keys


func _ready() -> void:
	# This renderer adds a light that casts shadows in sRGB, where it counts for much more.
	if RenderingServer.get_current_rendering_method() == "gl_compatibility":
		($Room/Sun as Light3D).light_energy *= 0.17
	if "--tour" in OS.get_cmdline_user_args():
		var tour := Tour.new(stations)
		add_child(tour)
		get_tree().quit(0 if await tour.run() else 1)
	elif player.simulator.is_active():
		_start_on_the_desktop()


func _unhandled_key_input(event: InputEvent) -> void:
	var index := Array(STATION_KEYS.to_ascii_buffer()).find(event.get(&"physical_keycode"))
	if event.is_pressed() and index >= 0 and index < stations.get_child_count():
		(stations.get_child(index) as DemoStation).welcome()


func _start_on_the_desktop() -> void:
	var keys: PackedStringArray = []
	for station in stations.get_children():
		keys.append("%s: %s" % [STATION_KEYS[station.get_index()], station.name.capitalize()])
	_keys.text = "     ".join(keys)
	_keys.show()
	(stations.get_child(0) as DemoStation).welcome()
