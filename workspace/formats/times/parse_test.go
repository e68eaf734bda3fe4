package times

import (
	"math"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/propertytest"
	"blockfit/workspace/formats/text"
)

func resolve(o Options, cells ...string) ([]float64, network.Clock, error) {
	var c Feed
	for k, cell := range cells {
		c.Add([]byte(cell), false, k+1)
	}
	return c.Column().Resolve("time", o, text.Notation{Usual: text.DecimalPoint}, new(analysis.Warnings))
}

// spellings are layouts of the standard library, with the finest step that each tells.
var spellings = map[string]time.Duration{
	time.RFC3339: time.Second, time.DateTime: time.Second, time.RFC1123Z: time.Second, time.ANSIC: time.Second,
	time.RubyDate: time.Second, "2006-01-02T15:04:05.000Z07:00": time.Second / 8, "20060102T150405": time.Second,
	"20060102150405": time.Second, "2006/01/02 15:04": time.Minute, "2.1.2006 15:04": time.Minute,
	"02/01/2006 15:04:05": time.Second, "2/1/06 3:04 PM": time.Minute, "02-Jan-2006 15:04:05": time.Second,
	"Monday, January 2, 2006 at 3:04pm": time.Minute, "2006-01-02 15:04:05 -0700": time.Second,
	"02/Jan/2006:15:04:05 -0700": time.Second, "2006-01-02 15:04:05,000": time.Second / 8,
	time.DateOnly: 24 * time.Hour, "20060102": 24 * time.Hour, "2 January 2006": 24 * time.Hour, "Jan 2, 2006": 24 * time.Hour,
	"02-Jan-06": 24 * time.Hour, "02Jan2006": 24 * time.Hour, "02Jan2006:15:04:05": time.Second,
}

func TestDatesReadAsTheStandardLibraryWritesThem(t *testing.T) {
	propertytest.Check(t, func(t *rapid.T) {
		instant := time.UnixMilli(rapid.Int64Range(0, 3e12).Draw(t, "milliseconds"))
		zone := time.FixedZone("", 1800*rapid.IntRange(-22, 26).Draw(t, "half hours"))
		for layout, step := range spellings {
			want := instant.Truncate(step).UTC()
			if strings.Contains(layout, "07") {
				want = want.In(zone)
			}
			cell := want.Format(layout)
			got, _, err := resolve(Options{DateOrder: "dmy"}, cell, cell) // the second may take a shortcut
			if err != nil || got[0] != float64(want.UnixMilli())/1000 || got[1] != got[0] {
				t.Errorf("%s: got %v, %v; want %d ms", cell, got, err, want.UnixMilli())
			}
		}
	})
}

func TestNumbersAreNotTakenForDates(t *testing.T) {
	for cell, want := range map[string]float64{
		"2000,5": 2000.5, "1,2345": 1.2345, "-2024.3": -2024.3, "1.001,25": 1001.25, "1,001.25": 1001.25,
		"10120304.5": 10120304.5, "1e3": 1000, "25:30:00": 91800, "9:30 pm": 77400,
	} {
		if got, clock, err := resolve(Options{}, cell); err != nil || got[0] != want || clock.Zone != "" {
			t.Errorf("%s: got %v on %+v, %v; want %v", cell, got, clock, err, want)
		}
	}
}

func TestWhatIsNoTimeIsRefused(t *testing.T) {
	for _, cell := range []string{
		"2023-02-29", "2024-13-01", "31/31/2024", "2024-03-01 25:00", "2024-03-01 09:61", "2024-03-01 9:30 CST", "March",
		"Monday", "1 March", "2024-03-01 13:00 pm", "2024-03-01 09:30+15:00", "2024-03-01T", "2024-W09", "3/4", "Inf",
		"2024-03-01 2024-03-02", "2019-20", "2024-03-01 9:00-10:00x", "1900-02-29 09:00:00", "2024-12-32 09:00:00",
		"2024-03-0a 09:00:00",
	} {
		if got, _, err := resolve(Options{DateOrder: "dmy"}, "2024-03-01 09:00", cell); text.LineOf(err) != 2 {
			t.Errorf("%s: got %v, %v", cell, got, err)
		}
	}
}

func TestALongColumnKeepsItsOrderAndItsLines(t *testing.T) {
	cells := make([]string, 50_000)
	for k := range cells {
		cells[k] = time.Unix(600*int64(k), 0).UTC().Format("01/02/2006 15:04")
	}
	got, _, err := resolve(Options{}, cells...)
	for k := range cells {
		if err != nil || got[k] != 600*float64(k) {
			t.Fatalf("%s: got %v, %v", cells[k], got[k], err)
		}
	}
	cells[40_000] = "soon"
	if _, _, err := resolve(Options{}, cells...); text.LineOf(err) != 40_001 {
		t.Errorf("got %v", err)
	}
}

// FuzzColumn requires that any two cells give times that are not infinite and do not depend on their order, or else an error.
func FuzzColumn(f *testing.F) {
	for layout := range spellings {
		f.Add(layout, "13/12/2024", "Europe/Paris")
		f.Add("1,5", layout, "")
	}
	f.Fuzz(func(t *testing.T, a, b, zone string) {
		o := Options{Zone: zone}
		if o.Check() != nil {
			o.Zone = ""
		}
		forth, clock, err := resolve(o, a, b)
		back, backClock, backErr := resolve(o, b, a)
		if (err == nil) != (backErr == nil) {
			t.Fatalf("in one order %v, and in the other %v", err, backErr)
		}
		for k := 0; err == nil && k < 2; k++ {
			if math.IsInf(forth[k], 0) || network.OrderedBits(forth[k]) != network.OrderedBits(back[1-k]) || clock != backClock {
				t.Errorf("got %v on %+v, and in the other order %v on %+v", forth, clock, back, backClock)
			}
		}
	})
}
