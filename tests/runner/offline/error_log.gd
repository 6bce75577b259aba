@tool
extends Logger
## Collects errors and warnings, from any thread, and sorts them as GUT does.

## Jolt warns, waits and goes on if a busy machine leaves its worker threads many ticks behind.
const HARMLESS := "job system exceeded the maximum number of jobs"

var _entries: Array[Entry] = []
var _mutex := Mutex.new()


class Entry:
	var function: String
	var code: String
	var rationale: String
	var error_type: int
	var handled := false

	func is_push_error() -> bool:
		return function == "push_error"

	func is_push_warning() -> bool:
		return function == "push_warning"

	## True of the engine's and the extension's warnings too.
	func is_engine_error() -> bool:
		return not is_push_error() and not is_push_warning()

	func contains_text(part: String) -> bool:
		return code.containsn(part) or rationale.containsn(part)

	func text() -> String:
		return (code + " " + rationale).strip_edges()

	## The name of the assertion that expects an entry of this kind.
	func assertion() -> String:
		return "assert_engine_error" if is_engine_error() else "assert_" + function


func _log_error(
	function: String,
	_file: String,
	_line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	error_type: int,
	_backtraces: Array[ScriptBacktrace]
) -> void:
	var entry := Entry.new()
	entry.function = function
	entry.code = code
	entry.rationale = rationale
	entry.error_type = error_type
	if entry.contains_text(HARMLESS):
		return
	_mutex.lock()
	_entries.append(entry)
	_mutex.unlock()


func peek() -> Array[Entry]:
	_mutex.lock()
	var entries := _entries.duplicate()
	_mutex.unlock()
	return entries


func take() -> Array[Entry]:
	_mutex.lock()
	var entries := _entries
	_entries = []
	_mutex.unlock()
	return entries
