extends SceneTree
## An empty XR program. The runtime gives the newest one the input focus.


func _initialize() -> void:
	var origin := XROrigin3D.new()
	origin.add_child(XRCamera3D.new())
	root.add_child(origin)
	root.use_xr = true
	# In case whoever started it has died.
	create_timer(60.0).timeout.connect(quit)
