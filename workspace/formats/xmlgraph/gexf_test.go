package xmlgraph_test

import (
	"testing"

	"blockfit/workspace/formats/formattest"
)

func gexf(graph, body string) string {
	return "<gexf>\n<graph " + graph + ">\n" + body + "\n</graph></gexf>"
}

const (
	gexfNodes  = "<nodes>" + nodesAB + "</nodes>"
	gexfWeight = `<attributes class="edge">
			<attribute id="0" title="weight" type="float"><default>5</default></attribute></attributes>`
	gexfKinds = gexfNodes + `<edges><edge source="a" target="b" kind="kin"/>
			<edge source="a" target="b" kind="work" weight="2"/></edges>`
)

var gexfCases = []formattest.Case{
	{
		Name: "a type on each edge", Text: gexf("", gexfNodes+`<edges><edge source="b" target="a" type="directed"/></edges>`),
		Want: "b>a",
	},
	{
		Name: "mutual",
		Text: gexf(`defaultedgetype="directed"`, gexfNodes+`<edges><edge source="a" target="b" type="mutual"/>
			<edge source="a" target="c"/></edges>`),
		Want: "a>b a>c b>a",
	},
	{Name: "no arcs", Text: gexf(`defaultedgetype="directed"`, gexfNodes), Want: "a b"},
	{
		Name: "some weights",
		Text: gexf("", gexfNodes+`<nodes><node id="c"/></nodes><edges>`+edgeAB+`<edge source="b" target="c" weight="3"/>
			</edges>`),
		Want: "a-b=1 b-c=3",
	},
	{Name: "a default weight", Text: gexf("", gexfWeight+gexfNodes+"<edges>"+edgeAB+"</edges>"), Want: "a-b=5"},
	{
		Name: "the weight twice",
		Text: gexf("", gexfWeight+gexfNodes+`<edges><edge source="a" target="b" weight="1"><attvalues>
			<attvalue for="0" value="2"/></attvalues></edge></edges>`),
		Want: "a-b=2",
	},
	{
		Name: "weights over time",
		Text: gexf(`mode="dynamic"`, gexfNodes+`<edges><edge source="a" target="b"><attvalues>
			<attvalue for="weight" value="2"/><attvalue for="weight" value="4"/></attvalues></edge></edges>`),
		Flags: "--merge mean",
		Want:  "a-b=3", Warning: "dynamic",
	},
	{
		Name: "values over time",
		Text: gexf(`mode="dynamic"`, `<nodes><node id="a"><attvalues><attvalue for="x" value="1"/>
			<attvalue for="x" value="2"/></attvalues></node></nodes>`),
		Want: "a", Warning: "changes over time",
	},
	{
		Name: "one id for nodes and edges",
		Text: gexf("", `<attributes class="node"><attribute id="0" title="age" type="long"/></attributes>`+gexfWeight+
			`<nodes><node id="a"><attvalues><attvalue for="0" value="9"/></attvalues></node></nodes>`),
		Want: "a; age: a=9",
	},
	{
		Name: "nested nodes", Text: gexf("", `<nodes><node id="g">`+gexfNodes+"<edges>"+edgeAB+"</edges></node></nodes>"),
		Want: "a-b g",
	},
	{Name: "kinds", Text: gexf("", gexfKinds), Want: "!--relation"},
	{Name: "one kind", Text: gexf("", gexfKinds), Flags: "--relation work", Want: "a-b=2"},
	{
		Name: "a negative weight", Text: gexf("", gexfNodes+"\n"+`<edges><edge source="a" target="b" weight="-1"/></edges>`),
		Want: "!f.gexf:4 ... negative",
	},
	{
		Name: "times in a static graph", Text: gexf("", gexfNodes+`<edges><edge source="a" target="b" start="1"/></edges>`),
		Want: "a-b", Events: "a,b,1", Warning: "dated by its start",
	},
	{
		Name: "spells",
		Text: gexf(`mode="dynamic" timeformat="date"`, gexfNodes+`<edges><edge source="a" target="b" weight="2"><spells>
			<spell start="2024-03-05" end="2024-03-06"/><spell start="2024-03-01"/></spells></edge></edges>`),
		Want: "a-b=2", Events: "a,b,2024-03-01,2 a,b,2024-03-05,2",
	},
	{
		Name: "timestamps",
		Text: gexf(`mode="dynamic"`, gexfNodes+`<edges><edge source="a" target="b" timestamps="&lt;[1.0, 2.5]&gt;"/></edges>`),
		Want: "a-b", Events: "a,b,1 a,b,2.5",
	},
	{Name: "kinds as layers", Text: gexf("", gexfKinds), Flags: "--relation all", Want: "a-b=3", Events: "a,b,kin,1 a,b,work,2"},
	{Name: "parents", Text: gexf("", `<nodes><node id="a"/><node id="b" pid="a"/></nodes>`), Want: "a b", Warning: "flattened"},
}

var gexfSuite = formattest.Suite{File: "f.gexf", Format: "gexf", Cases: gexfCases}

func TestGEXF(t *testing.T)          { gexfSuite.Run(t) }
func TestGEXFByContent(t *testing.T) { gexfSuite.RunUnnamed(t) }
func TestGEXFCutShort(t *testing.T)  { gexfSuite.RunTruncated(t, gexfCases[5].Text) }
func TestGEXFDamaged(t *testing.T)   { gexfSuite.RunDamaged(t) }
func FuzzGEXF(f *testing.F)          { gexfSuite.Fuzz(f) }
