package formats_test

import (
	"fmt"
	"strings"
	"testing"

	"blockfit/workspace/formats"
	"blockfit/workspace/formats/formattest"
)

// The file is longer than the rows and the bytes that are read ahead, and characters and line ends
// straddle the buffers.
func TestLongTable(t *testing.T) {
	const rows = 40_000
	var text strings.Builder
	text.WriteString("first,последний\r\n")
	for i := range rows {
		fmt.Fprintf(&text, "北%d,北%d\r\n", i, i+1)
	}
	read := func(last string) (*formats.Import, error) {
		return formats.Read(t.Context(), "-", formats.Options{Stdin: strings.NewReader(text.String() + last)})
	}
	imported, err := read("北0,first")
	if err != nil {
		t.Fatal(err)
	}
	answer{Nodes: new(rows + 3), Edges: new(rows + 2), IDs: []string{"последний", "北39999"}}.check(t, imported)
	_, err = read("a,\xff")
	formattest.CheckRefusal(t, err, fmt.Sprint("standard input:", rows+2), "--encoding")
	_, err = read(",a")
	formattest.CheckRefusal(t, err, fmt.Sprint("standard input:", rows+2), "no source")
}

func TestReceipt(t *testing.T) {
	text := "source,target,weight,year,place\na,b,1,2019,x\na,b,2,2020,7\nb,b,1,2020,8\nb,c,0,2021,9\n"
	imported, err := formats.Read(t.Context(), "-", formats.Options{Stdin: strings.NewReader(text)})
	if err != nil {
		t.Fatal(err)
	}
	want := "{Format:edgelist Rows:4 Loops:1 Merged:1 Zeros:1 WeightColumn:weight OtherWeights:[year] Warnings:[] " +
		"TwoMode:false TimeColumn: LayerColumn:}"
	if got := fmt.Sprintf("%+v", imported.Receipt); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
