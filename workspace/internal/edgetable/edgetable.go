// Package edgetable lets SQL read the edges of networks, which are stored packed. It is an SQLite virtual table that unpacks
// only the networks which a query asks for.
package edgetable

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"slices"
	"strings"
	"sync"

	"modernc.org/sqlite/vtab"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
	"blockfit/workspace/clock"
)

// Name is what queries call the table.
const Name = "edges"

// A Version is a network that the table lists.
type Version struct {
	Network, ID string
	Current     bool
	Load        func() (*network.Network, error)
}

// The columns, before the parts of the calendar.
const (
	networkColumn = iota
	versionColumn
	currentColumn
	sourceColumn
	targetColumn
	weightColumn
	timeColumn
	layerColumn
	firstPartColumn
)

const schema = `CREATE TABLE edges (network TEXT, version TEXT, current INTEGER, source TEXT, target TEXT, weight REAL,
	time, layer, year INTEGER, month, week, day, weekday INTEGER, hour INTEGER)`

// listings holds the versions of each open table, by a token that its CREATE statement gives to the module.
var listings sync.Map

// Register makes the table known to the connections that are opened from now on.
var Register = sync.OnceValue(func() error { return vtab.RegisterModule(nil, "blockfit_edges", module{}) })

// Attach makes the table on a connection that may only read. Call release when its queries are over.
func Attach(ctx context.Context, conn *sql.Conn, versions []Version) (release func(), err error) {
	token := "t" + rand.Text()
	listings.Store(token, listing(versions))
	_, err = conn.ExecContext(ctx, "PRAGMA query_only = 0; "+
		"CREATE VIRTUAL TABLE IF NOT EXISTS temp."+Name+" USING blockfit_edges("+token+"); PRAGMA query_only = 1")
	return func() { listings.Delete(token) }, err
}

type module struct{}

func (m module) Create(ctx vtab.Context, args []string) (vtab.Table, error) {
	return m.Connect(ctx, args)
}

func (module) Connect(ctx vtab.Context, args []string) (vtab.Table, error) {
	versions, found := listings.Load(args[len(args)-1])
	if !found {
		return nil, errors.New("only `blockfit sql` can read the edges")
	}
	return versions.(listing), ctx.Declare(schema)
}

type listing []Version

func (listing) Disconnect() error { return nil }
func (listing) Destroy() error    { return nil }

func (l listing) Open() (vtab.Cursor, error) { return &cursor{all: l}, nil }

// BestIndex asks for the value of each equality on the network, the version or current. The plan lists their columns as digits.
// SQLite still tests each row, so these only spare work.
func (listing) BestIndex(info *vtab.IndexInfo) error {
	info.EstimatedCost = 1e9
	for k, constraint := range info.Constraints {
		info.Constraints[k].ArgIndex = -1
		ofVersion := networkColumn <= constraint.Column && constraint.Column <= currentColumn
		if constraint.Usable && constraint.Op == vtab.OpEQ && ofVersion {
			info.Constraints[k].ArgIndex = len(info.IdxStr)
			info.IdxStr += string(rune('0' + constraint.Column))
			info.EstimatedCost /= 10
		}
	}
	return nil
}

// A cursor goes through the events of each version in turn, or its edges if it has none.
type cursor struct {
	all, left listing // left starts with the version that is being read

	loadedID string
	net      *network.Network
	events   *network.Events
	calendar *clock.Calendar
	row      int
	rowID    int64
}

func (c *cursor) Filter(_ int, plan string, values []vtab.Value) error {
	c.left = slices.DeleteFunc(slices.Clone(c.all), func(v Version) bool {
		for k, digit := range plan {
			if differs(v.cell(int(digit-'0')), values[k]) {
				return true
			}
		}
		return false
	})
	c.row, c.rowID = 0, 0
	return c.settle()
}

// differs reports whether two values are unequal under any of SQLite's conversions and collations.
func differs(cell, wanted vtab.Value) bool {
	switch wanted := wanted.(type) {
	case string:
		text, isText := cell.(string)
		return isText && !strings.EqualFold(text, strings.TrimRight(wanted, " "))
	case int64:
		number, isNumber := cell.(int64)
		return isNumber && number != wanted
	}
	return false
}

// settle moves on to the first version that has a row left.
func (c *cursor) settle() error {
	for ; len(c.left) > 0; c.left, c.row = c.left[1:], 0 {
		if c.loadedID != c.left[0].ID {
			if err := c.load(c.left[0]); err != nil {
				return err
			}
		}
		if c.row < len(c.events.Sources) {
			break
		}
	}
	return nil
}

func (c *cursor) load(v Version) (err error) {
	c.net, err = v.Load()
	if err != nil {
		return err
	}
	c.loadedID, c.events = v.ID, c.net.EventsOrEdges().Compact()
	c.calendar, err = clock.New(c.events.Clock)
	return err
}

func (c *cursor) Next() error {
	c.row++
	c.rowID++
	return c.settle()
}

func (c *cursor) Eof() bool             { return len(c.left) == 0 } //nolint:revive // the driver's name
func (c *cursor) Rowid() (int64, error) { return c.rowID, nil }
func (c *cursor) Close() error          { return nil }

func (v Version) cell(column int) vtab.Value {
	switch column {
	case networkColumn:
		return v.Network
	case versionColumn:
		return v.ID
	}
	return int64(analysis.OneIf(v.Current))
}

func (c *cursor) Column(column int) (vtab.Value, error) {
	source, target := c.net.Ends(c.events.EventLog, c.row)
	switch {
	case column <= currentColumn:
		return c.left[0].cell(column), nil
	case column == sourceColumn:
		return source, nil
	case column == targetColumn:
		return target, nil
	case column == weightColumn:
		return c.events.Weight(c.row), nil
	case column == layerColumn:
		return valueOf(c.events.Layer(c.row)), nil
	case c.events.Times == nil:
		return valueOf(table.Value{}), nil
	case column == timeColumn:
		return valueOf(c.calendar.Time(c.events.Times[c.row])), nil
	}
	return valueOf(c.calendar.Value(clock.Parts[column-firstPartColumn], c.events.Times[c.row])), nil
}

func valueOf(v table.Value) vtab.Value {
	switch {
	case v.Kind == table.KindMissing:
		return nil
	case v.Kind == table.KindText:
		return v.Text
	case v.Number == float64(int64(v.Number)):
		return int64(v.Number)
	}
	return v.Number
}
