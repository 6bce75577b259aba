extends Control
## The keys that a [HandPanel3D] shows for a text field. None of them takes the focus.

## A key went down or up.
signal key_typed(event: InputEventKey)
## The player has put the keyboard away.
signal dismissed

enum Shift { OFF, ONCE, LOCKED }

## The three rows that change. Between them and the fixed keys, they have all of ASCII.
const LETTERS: PackedStringArray = ["qwertyuiop", "asdfghjkl'", "zxcvbnm-?!"]
const SYMBOLS: PackedStringArray = ["!@#$%^&*()", "-_=+[]{}\\|", ";:'\"<>/?`~"]
## Where each of those rows begins, in keys from the left.
const INDENTS: PackedFloat32Array = [0.5, 0.0, 1.5]
## The keyboard's width and height, in keys.
const GRID := Vector2(11.5, 5.0)
const WORD_SIZE := 26
## Seconds until a key that is held down repeats, and between its repeats.
const REPEAT_DELAY := 0.6
const REPEAT_TIME := 0.08

var _shift := Shift.OFF
var _shows_symbols := false
var _changing: Array[Button] = []
var _shift_key: Button
var _layer_key: Button
var _repeating: Button
var _repeated := KEY_NONE
var _repeats_in := 0.0


func _ready() -> void:
	for column in 10:
		_add_character(str((column + 1) % 10), Vector2(column, 0))
		for row in 3:
			_changing.append(_add_character("", Vector2(INDENTS[row] + column, row + 1)))
	_add_editing_key("Back", Vector2(10, 0), 1.5, KEY_BACKSPACE)
	_add_word("Enter", Vector2(10, 2), 1.5).pressed.connect(_type.bind(KEY_ENTER, 0))
	_shift_key = _add_word("Shift", Vector2(0, 3), 1.5)
	_shift_key.toggle_mode = true
	_shift_key.pressed.connect(_on_shift_pressed)
	_layer_key = _add_word("", Vector2(0, 4), 1.5)
	_layer_key.pressed.connect(_on_layer_pressed)
	_add_character(",", Vector2(1.5, 4))
	_add_word("Space", Vector2(2.5, 4), 4.25).pressed.connect(_type.bind(KEY_SPACE, KEY_SPACE))
	_add_character(".", Vector2(6.75, 4))
	_add_editing_key("Left", Vector2(7.75, 4), 1.25, KEY_LEFT)
	_add_editing_key("Right", Vector2(9, 4), 1.25, KEY_RIGHT)
	_add_word("Hide", Vector2(10.25, 4), 1.25).pressed.connect(dismissed.emit)
	_label_keys()


func _process(delta: float) -> void:
	if _repeating == null or not _repeating.is_hovered():
		_repeating = null
		return
	_repeats_in -= delta
	if _repeats_in <= 0.0:
		_repeats_in = REPEAT_TIME
		_type(_repeated, 0)


## Keys abut, so that no touch falls between two. Only their looks leave a gap.
func _add_key(text: String, place: Vector2, width: float) -> Button:
	var key := Button.new()
	key.text = text
	key.clip_text = true
	key.focus_mode = Control.FOCUS_NONE
	key.action_mode = BaseButton.ACTION_MODE_BUTTON_PRESS
	key.anchor_right = (place.x + width) / GRID.x
	key.anchor_bottom = (place.y + 1.0) / GRID.y
	key.anchor_left = place.x / GRID.x
	key.anchor_top = place.y / GRID.y
	add_child(key)
	return key


func _add_word(text: String, place: Vector2, width: float) -> Button:
	var key := _add_key(text, place, width)
	key.add_theme_font_size_override(&"font_size", WORD_SIZE)
	return key


func _add_character(text: String, place: Vector2) -> Button:
	var key := _add_key(text, place, 1.0)
	key.pressed.connect(_on_character_pressed.bind(key))
	return key


func _add_editing_key(text: String, place: Vector2, width: float, code: Key) -> void:
	var key := _add_word(text, place, width)
	key.pressed.connect(_on_editing_key_pressed.bind(key, code))
	key.button_up.connect(func() -> void: _repeating = null)


func _label_keys() -> void:
	var rows := SYMBOLS if _shows_symbols else LETTERS
	for index in _changing.size():
		var character := rows[index % 3][floori(index / 3.0)]
		_changing[index].text = character.to_upper() if _shift else character
	_shift_key.set_pressed_no_signal(_shift != Shift.OFF)
	_shift_key.text = "CAPS" if _shift == Shift.LOCKED else "Shift"
	_layer_key.text = "abc" if _shows_symbols else "#+="


func _type(code: Key, unicode: int, is_shifted := false) -> void:
	for is_down: bool in [true, false]:
		var event := InputEventKey.new()
		event.keycode = code
		event.physical_keycode = code
		event.unicode = unicode
		event.shift_pressed = is_shifted
		event.pressed = is_down
		key_typed.emit(event)


func _on_character_pressed(key: Button) -> void:
	var character := key.text
	if _shift == Shift.ONCE:
		_shift = Shift.OFF
		_label_keys()
	var code := character.to_upper().unicode_at(0) as Key
	_type(code, character.unicode_at(0), character != character.to_lower())


func _on_editing_key_pressed(key: Button, code: Key) -> void:
	_repeating = key
	_repeated = code
	_repeats_in = REPEAT_DELAY
	_type(code, 0)


func _on_shift_pressed() -> void:
	_shift = (_shift + 1) % Shift.size() as Shift
	_label_keys()


func _on_layer_pressed() -> void:
	_shows_symbols = not _shows_symbols
	_label_keys()
