extends RefCounted


## The faces of a ground about the origin, with two triangles to a [param cell] of so many meters.
## [param height] is given X and Z.
static func faces(columns: int, rows: int, cell: float, height: Callable) -> PackedVector3Array:
	var points := PackedVector3Array()
	for row in rows + 1:
		for column in columns + 1:
			var x := (column - columns / 2.0) * cell
			var z := (row - rows / 2.0) * cell
			points.append(Vector3(x, height.call(x, z), z))
	var made := PackedVector3Array()
	for row in rows:
		for column in columns:
			for corner: int in [0, 1, columns + 2, 0, columns + 2, columns + 1]:
				made.append(points[row * (columns + 1) + column + corner])
	return made
