package prose

import (
	"slices"
	"testing"
)

func TestReadingOrder(t *testing.T) {
	labels := []string{"1", "10", "10A", "2", "2A", "Teachers", "a"}
	if got := ReadingOrder(labels); !slices.Equal(got, []int{0, 3, 4, 1, 2, 6, 5}) {
		t.Errorf("got %v", got)
	}
}

func TestPercentKeepsASmallShareApartFromNone(t *testing.T) {
	for share, want := range map[float64]string{
		0: "0%", 0.0001: "under 0.1%", 0.004: "0.4%", 0.25: "25%", 0.996: "99.6%", 0.9999: "over 99.9%", 1: "100%",
		0.0005: "0.1%", 0.9994: "99.9%", 0.9995: "over 99.9%",
	} {
		if got := Percent(share); got != want {
			t.Errorf("Percent(%v) = %s, want %s", share, got, want)
		}
	}
}

func TestSeriesCountsWhatItDoesNotName(t *testing.T) {
	letters := []string{"a", "b", "c", "d", "e"}
	for n, want := range []string{"", "a", "a and b", "a, b and c", "a, b, c and 1 more", "a, b, c and 2 more"} {
		if got := Series(letters[:n], 3); got != want {
			t.Errorf("%d items: got %q, want %q", n, got, want)
		}
	}
}

func TestRoughlyKeepsTwoDigits(t *testing.T) {
	for x, want := range map[float64]string{0: "0", 0.01234: "0.012", -1.26: "-1.3", 148.4: "148", 2e-9: "2.00e-09"} {
		if got := Roughly(x); got != want {
			t.Errorf("Roughly(%v) = %s, want %s", x, got, want)
		}
	}
}
