package analysis

// OneIf is 1 if the condition holds, and 0 if not. It compiles to an instruction and not to a branch,
// which matters in a loop whose conditions are as good as random: a mispredicted branch would cost more
// than the rest of it.
func OneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// CountTrue counts the marks that are set.
func CountTrue(marks []bool) (count int) {
	for _, marked := range marks {
		count += OneIf(marked)
	}
	return count
}

// Zeroed returns n zeros, in the storage of buffer if it is large enough.
func Zeroed[T any](buffer []T, n int) []T {
	if cap(buffer) < n {
		return make([]T, n)
	}
	clear(buffer[:n])
	return buffer[:n]
}

// Resized returns a slice of length n, in the storage of buffer if it is large enough. Its contents are stale.
func Resized[T any](buffer []T, n int) []T {
	if cap(buffer) < n {
		return make([]T, n, n+n/8)
	}
	return buffer[:n]
}
