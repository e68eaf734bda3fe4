package times

// A Feed fills a [Column] on another core, so that the file is read while its dates are parsed. The zero Feed is ready for use.
type Feed struct {
	column  *Column
	rows    int
	waiting batch
	parsed  chan batch // gives back the batch that is being parsed; nil if none is
}

// A batch is some cells, end to end.
type batch struct {
	text  []byte
	cells []batchCell
}

type batchCell struct {
	end, line int32
	typed     bool
}

// Len returns the number of rows.
func (f *Feed) Len() int { return f.rows }

// Add is [Column.Add]. It keeps a copy of the cell.
func (f *Feed) Add(cell []byte, typed bool, line int) {
	const mostCells, mostBytes = 1 << 14, 1 << 20
	b := &f.waiting
	b.text = append(b.text, cell...)
	b.cells = append(b.cells, batchCell{int32(len(b.text)), int32(line), typed})
	f.rows++
	if len(b.cells) < mostCells && len(b.text) < mostBytes {
		return
	}
	full, parsed := f.waiting, make(chan batch, 1)
	f.waiting = f.wait()
	f.parsed = parsed
	go func(c *Column) { parsed <- full.addTo(c) }(f.column)
}

// wait lets the column catch up with all but the waiting cells, and returns an empty batch.
func (f *Feed) wait() (empty batch) {
	if f.column == nil {
		f.column = new(Column)
	}
	if f.parsed != nil {
		empty, f.parsed = <-f.parsed, nil
	}
	return empty
}

// addTo parses the cells, and returns the batch emptied.
func (b batch) addTo(c *Column) batch {
	start := int32(0)
	for _, cell := range b.cells {
		c.Add(b.text[start:cell.end], cell.typed, int(cell.line))
		start = cell.end
	}
	return batch{b.text[:0], b.cells[:0]}
}

// Column returns the column of all the cells so far.
func (f *Feed) Column() *Column {
	f.wait()
	f.waiting = f.waiting.addTo(f.column)
	return f.column
}
