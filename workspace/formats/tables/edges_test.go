package tables_test

import (
	"slices"
	"strings"
	"testing"

	"blockfit/workspace/formats/formattest"
)

var separatorCases = []formattest.Case{
	{Name: "old Mac line ends", Text: "from,to\ra,b\rb,c\r", Want: "a-b b-c"},
	{Name: "commas inside semicolons", Text: "Lee, A;Ray, B\nRay, B;Fu, C\n", Want: "Fu, C-Ray, B Lee, A-Ray, B"},
	{Name: "commas inside tabs", Text: "Lee, A\tRay, B\nRay, B\tFu, C\n", Want: "Fu, C-Ray, B Lee, A-Ray, B"},
	{
		Name: "spaces inside commas", Text: "New York,Los Angeles\nLos Angeles,San Diego\n",
		Want: "Los Angeles-New York Los Angeles-San Diego",
	},
	{Name: "spaces inside tabs", Text: "Ann Lee\tBob\nBob\tCy Do Fu\n", Want: "Ann Lee-Bob Bob-Cy Do Fu"},
	{Name: "semicolons in a note", Text: "source,target,tags\na,b,x;y\nb,c,y;z\n", Want: "a-b b-c"},
	{Name: "a tab after each comma", Text: "a,\tb\nb,\tc\n", Want: "a-b b-c"},
	{Name: "padded quotes", Text: "source, target\n\"a,1\" , \"b\"\n", Want: "a,1-b"},
	{Name: "quotes between spaces", Text: "\"a 1\"  b\nb \"c 2\"\n", Want: "a 1-b b-c 2"},
	{Name: "aligned with tabs", Text: "1\t\t2\n2\t3\n3\t\t4\n", Want: "1-2 2-3 3-4"},
	{Name: "pipes in ids", Text: "gi|1 gi|2\ngi|2 gi|3\n", Want: "gi|1-gi|2 gi|2-gi|3"},
	{Name: "pipes between ids", Text: "a|b\nb|c\n", Want: "a-b b-c"},
	{Name: "a stated separator", Text: "(0,1) (0,2)\n(0,2) (1,1)\n", Flags: "--separator space", Want: "(0,1)-(0,2) (0,2)-(1,1)"},
	{
		Name: "decimal commas between spaces", Text: "a b 1,5\nb c 2,5\n", Flags: "--source 1 --target 2 --weight 3",
		Want: "a-b=1.5 b-c=2.5",
	},
	{
		Name: "a title with a comma and no header", Text: "Ferries, spring\n\na;b;1,5\nb;c;2,5\n",
		Flags: "--source 1 --target 2 --weight 3", Want: "a-b=1.5 b-c=2.5",
	},
	{Name: "Excel's hint", Text: "sep=;\n1;2\n2;3\n", Want: "1-2 2-3"},
	{Name: "a trailing separator", Text: "1,2,\n2,3,\n", Want: "1-2 2-3"},
	{Name: "a row with another separator", Text: "a, b\nb, c\nc d\nd, a\n", Want: "!f.txt:3"},
	{Name: "too many cells", Text: "source,target,weight\na,b,1\nb,c,2,5\nc,d,1\n", Want: "!f.txt:3 ... 4 cells"},
	{Name: "an unclosed quote", Text: "source,target\na,b\n\"b,c\nc,d\n", Want: "!f.txt:3 ... never closed"},
	{Name: "text after a quote", Text: "source,target\na,b\nb,c\n\"Big\" Al,c\n", Want: "!f.txt:4 ... quote"},
	{Name: "a quote inside a cell", Text: "source,target\n5\" disk,b\n", Want: "5\" disk-b"},
	{Name: "one column", Text: "a\nb\n", Want: "!two ends"},
	{Name: "nothing", Text: "\n \n", Want: "!empty"},
	{Name: "a line break in a cell", Text: "source,target,note\na,b,\"one\n# two\"\n,b,x\n", Want: "!f.txt:4 ... no source"},
}

var headerCases = []formattest.Case{
	{Name: "text above numbers", Text: "id_1,id_2\n1,2\n", Want: "1-2"},
	{Name: "ids that recur", Text: "ann,bob\nbob,cy\n", Want: "ann-bob bob-cy"},
	{Name: "text among numbers that recurs", Text: "x,1\n1,2\n", Want: "1-2 1-x"},
	{Name: "an edge and its repeat", Text: "ann,bob\nann,bob\n", Want: "ann-bob"},
	{Name: "a node named as its column", Text: "ego,alter,n\nego,bob,2\n", Flags: "--source 1 --target 2", Want: "bob-ego"},
	{Name: "the same without numbers", Text: "ego,alter\nego,bob\n", Want: "alter-ego bob-ego", Warning: "--header yes"},
	{Name: "told there is one", Text: "ego,alter\nann,bob\n", Flags: "--header yes", Want: "ann-bob"},
	{Name: "told there is none", Text: "from,to\nann,bob\n", Flags: "--header no", Want: "ann-bob from-to"},
	{
		Name: "named by flags", Text: "Survey\nwhen,ego,alter\nmay,ann,bob\n", Flags: "--source EGO --target alter",
		Want: "ann-bob",
	},
	{Name: "numbered by flags", Text: "t,i,j\n20,1,2\n", Flags: "--source 2 --target 3", Want: "1-2"},
	{Name: "a misspelt column", Text: "source,target,count\na,b,2\n", Flags: "--weight cuont", Want: "!did you mean \"count\""},
	{Name: "a column out of range", Text: "1 2\n", Flags: "--weight 3", Want: "!1 to 2"},
	{Name: "one column twice", Text: "1 2 3\n", Flags: "--source 1 --target 1", Want: "!different"},
	{Name: "only the weight is known", Text: "ego,alter,Weight\nann,bob,2\n", Want: "ann-bob=2"},
	{Name: "an end is missing", Text: "target,weight,year\na,2,2019\n", Want: "!--source"},
	{Name: "three unknown columns", Text: "a,b,n\n1,2,3\n", Want: "!--source"},
	{Name: "two columns of one name", Text: "source,target,target\na,b,c\n", Want: "!two columns"},
	{Name: "source beside from and to", Text: "from,to,source\na,b,survey\n", Want: "a-b"},
	{Name: "R's row numbers", Text: "\"\",\"from\",\"to\"\n\"1\",\"a\",\"b\"\n", Want: "a-b"},
	{
		Name: "R's write.table", Text: "\"from\" \"to\" \"weight\"\n\"1\" \"a\" \"b\" 2\n\"2\" \"b\" \"c\" 3\n",
		Want: "a-b=2 b-c=3",
	},
	{
		Name: "a title that names the ends", Text: "Flows from farm to market\nsource target\na b\nb c\n", Want: "a-b b-c",
		Warning: "skipped 1 line",
	},
	{Name: "a title of the table's shape", Text: "Ferries, 2024\n\nid_1,id_2\n1,2\n", Want: "1-2", Warning: "skipped 1 line"},
	{Name: "details above", Text: "Exported,2024-01-01\nsource,target\na,b\n", Want: "a-b"},
	{Name: "words as ids", Text: "go,from\nfrom,to\nto,go\n", Want: "from-go from-to go-to"},
	{Name: "a damaged first row", Text: "a,\nb,c\nc,d\n", Want: "!f.txt:1"},
	{
		Name: "files joined end to end", Text: "source,target\na,b\n\ufeffsource,target\nb,c\n", Want: "a-b b-c",
		Warning: "repeat of the header",
	},
	{Name: "a commented header", Text: "# target, source, weight\n1,2,5\n", Flags: "--directed", Want: "2>1=5"},
	{Name: "SNAP's comments", Text: "# Nodes: 3 Edges: 2\n# FromNodeId\tToNodeId\n1\t2\n2\t3\n", Want: "1-2 2-3"},
	{Name: "tags", Text: "#rstats,#golang\n# a remark, \"unclosed\n#golang,rust\n", Want: "#golang-#rstats #golang-rust"},
	{Name: "tags between spaces", Text: "#a #b\n#b #c\n% note this\n", Want: "#a-#b #b-#c"},
	{Name: "two words among numbers", Text: "#my network\n1 2\n#2 3\n3 4\n", Want: "1-2 3-4"},
	{Name: "a tag without its weight", Text: "source,target,weight\na,b,1\n#x,#y\nb,c,2\n", Want: "!f.txt:3 ... weight"},
	{Name: "a comment shaped like a row", Text: "source,target\na,b\n%20x,b\n", Want: "a-b", Warning: "line 3"},
	{Name: "in doubt", Text: "cy,dee\nann,bob\n", Want: "!f.txt:1 ... --header"},
	{Name: "usual words", Text: "Woman,Event\nAnn,Tea\n", Want: "Ann-Tea"},
	{Name: "usual words with suffixes", Text: "user_id,movieName\nann,up\n", Want: "ann-up"},
	{Name: "one usual word", Text: "person,venue\nann,inn\n", Want: "ann-inn", Warning: "as a header"},
	{Name: "usual words that recur", Text: "man,woman\nwoman,child\nchild,man\n", Want: "child-man child-woman man-woman"},
	{Name: "words above codes", Text: "fungus,tree\nf1,t1\nf1,t2\nf2,t1\nf2,t2\nf3,t1\n", Want: "f1-t1 f1-t2 f2-t1 f2-t2 f3-t1"},
	{Name: "R's V1 and V2", Text: "\"V1\",\"V2\"\n\"ann\",\"bob\"\n", Want: "ann-bob"},
	{Name: "ids like V1 and V2", Text: "V1,V2\nV3,V4\n", Want: "!--header"},
	{
		Name: "R's row numbers under other headings", Text: "\"\",\"who\",\"whom\"\n\"1\",\"a\",\"b\"\n\"2\",\"c\",\"d\"\n",
		Want: "a-b c-d",
	},
	{Name: "R's row numbers without quotes", Text: "who,whom\n1,a,b\n2,c,d\n", Want: "a-b c-d", Warning: "row names"},
	{Name: "numbers that are no row names", Text: "source,target\n1,2,7\n5,2,8\n", Want: "!f.txt:2 ... 3 cells"},
	{Name: "a last column without a heading", Text: "source,target\na,b,1\nc,d,2\n", Want: "!f.txt:2 ... 3 cells"},
	{Name: "pandas' numbers", Text: ",0,1\n0,5,6\n1,6,7\n", Want: "5-6 6-7"},
	{
		Name: "pandas' numbers beside counted columns", Text: ",0,1,2\n0,a,b,3\n", Flags: "--source 2 --target 3 --weight 4",
		Want: "a-b=3",
	},
	{Name: "pandas' numbers as names", Text: ",0,1,2\n0,a,b,3\n", Flags: "--source 0 --target 1 --weight 2", Want: "a-b=3"},
	{Name: "pandas' numbers without its index", Text: "0,1\na,b\n", Want: "a-b"},
	{Name: "an edge from 0 to 1", Text: "0,1\n2,3\n", Want: "0-1 2-3"},
	{Name: "pandas' index saved twice", Text: "Unnamed: 0,i,j\n0,a,b\n1,c,d\n", Want: "a-b c-d"},
	{Name: "a commented header in quotes", Text: "\"# source\",\"target\",\"weight\"\n1,2,3\n", Want: "1-2=3"},
	{Name: "genes that look like a header", Text: "CDK1,CDK2\nTP53,MDM2\n", Want: "MDM2-TP53", Warning: "--header no"},
	{Name: "pandas' repeated row names", Text: ",0,1\n0,a,b\n0,b,c\n", Flags: "--source 2 --target 3", Want: "a-b b-c"},
	{Name: "pandas' row names of text", Text: ",0,1\nx,a,b\ny,b,c\n", Flags: "--source 2 --target 3", Want: "a-b b-c"},
	{Name: "weights without a heading", Text: "source,target\n101,a,3\n102,b,4\n", Want: "!f.txt:2 ... 3 cells"},
	{Name: "a matrix is no list of edges", Text: "\"\",\"x\",\"y\"\n\"1\",1,0\n\"2\",1,1\n", Want: "!--format matrix"},
}

var weightCases = []formattest.Case{
	{Name: "all 1", Text: "source,target,weight\na,b,1\nb,c,1.0\n", Want: "a-b b-c"},
	{Name: "spellings", Text: "source,target,weight\na,b,1E+03\nb,c,.5\nc,d,+2.\n", Want: "a-b=1000 b-c=0.5 c-d=2"},
	{Name: "thousands commas", Text: "source,target,weight\na,b,\"1,234\"\nb,c,\"2,000.5\"\n", Want: "a-b=1234 b-c=2000.5"},
	{
		Name: "thousands points", Text: "source;target;weight\na;b;1.234\nb;c;2,5\nc;d;1 000,5\n",
		Want: "a-b=1234 b-c=2.5 c-d=1000.5",
	},
	{Name: "three decimals after a comma", Text: "source;target;weight\na;b;1,234\n", Want: "a-b=1.234"},
	{Name: "three decimals after a point", Text: "source,target,weight\na,b,1.234\n", Want: "a-b=1.234"},
	{Name: "a doubtful comma", Text: "source\ttarget\tweight\na\tb\t5\nb\tc\t1,234\n", Want: "!f.txt:3 ... --decimal"},
	{Name: "a doubtful point", Text: "source;target;weight\na;b;1.234\n", Want: "!f.txt:2 ... --decimal"},
	{Name: "a stated mark", Text: "source;target;weight\na;b;1.234\n", Flags: "--decimal comma", Want: "a-b=1234"},
	{Name: "infinity", Text: "source,target,weight\na,b,Inf\n", Want: "!f.txt:2"},
	{Name: "overflow", Text: "source,target,weight\na,b,1e999\n", Want: "!f.txt:2"},
	{Name: "overflow in a sum", Text: "source,target,weight\na,b,1e308\na,b,1e308\n", Want: "!f.txt:3"},
	{Name: "hexadecimal", Text: "source,target,weight\na,b,0x10\n", Want: "!f.txt:2"},
	{Name: "a typographic minus", Text: "source,target,weight\na,b,−2\n", Want: "!negative"},
	{Name: "a bad weight in a first row", Text: "a b NaN\nb c 2\n", Flags: "--source 1 --target 2 --weight 3", Want: "!f.txt:1"},
	{Name: "a log", Text: "source,target,weight\na,b,1\na,b,2\nb,c,4\nc,b,4\n", Want: "!log ... --merge"},
	{Name: "a log of one pair", Text: "source,target,weight\na,b,1\nb,a,1\na,b,1\n", Want: "!log ... --merge"},
	{Name: "a log of arcs", Text: "source,target,weight\na,b,1\na,b,2\nb,a,4\n", Flags: "--directed", Want: "a>b=3 b>a=4"},
	{Name: "sum", Text: "source,target,weight\na,b,1\nb,a,1\na,b,4\n", Flags: "--merge sum", Want: "a-b=6"},
	{Name: "max", Text: "source,target,weight\na,b,1\nb,a,4\n", Flags: "--merge max", Want: "a-b=4"},
	{Name: "min", Text: "source,target,weight\na,b,2\nb,a,4\nb,c,0\nc,b,1\n", Flags: "--merge min", Want: "a-b=2 c"},
	{Name: "zero one way", Text: "source,target,weight\na,b,0\nb,a,4\n", Want: "!f.txt:3 ... line 2 ... --merge"},
	{Name: "events", Text: "1 2\n2 1\n1 2\n2 3\n", Flags: "--merge sum", Want: "1-2=3 2-3=1"},
	{
		Name: "mixed types", Text: "Source,Target,Type\na,b,directed\nb,c,UNDIRECTED\nc,b,Undirected\n", Want: "a>b b>c c>b",
		Warning: "two arcs",
	},
	{Name: "an arc beside its edge", Text: "Source,Target,Type,Weight\na,b,Directed,1\na,b,Undirected,2\n", Want: "a>b=3 b>a=2"},
	{Name: "types overruled", Text: "Source,Target,Type\na,b,Directed\nb,a,Directed\n", Flags: "--undirected", Want: "a-b"},
	{Name: "types of tie", Text: "source,target,type\na,b,friend\n", Want: "a-b"},
	{Name: "a misspelt type", Text: "source,target,type\na,b,Directed\nb,c,Direted\n", Want: "!f.txt:3"},
}

var textCases = []formattest.Case{
	{Name: "accents apart", Text: "source,target\nJose\u0301,a\nJos\u00e9,b\n", Want: "José-a José-b"},
	{Name: "invisible padding", Text: "source,target\na\u00a0,b\n\u200ba,c\n", Want: "a-b a-c"},
	{Name: "look-alikes", Text: "source,target\n1,2.0\n2,3\n", Want: "1-2.0 2-3", Warning: "look alike"},
	{Name: "UTF-16 big-endian", Text: "\xfe\xff\x001\x00,\x002", Want: "1-2"},
	{Name: "UTF-16 unmarked", Text: "1\x00,\x002\x00", Want: "!--encoding"},
	{Name: "UTF-16 named", Text: "1\x00,\x002\x00", Flags: "--encoding utf-16le", Want: "1-2"},
	{Name: "UTF-16 cut short", Text: "\xff\xfe1\x00,\x002\x003", Want: "!not valid utf-16le"},
	{Name: "a mark beats the flag", Text: "\ufefffrom,to\né,b\n", Flags: "--encoding latin1", Want: "b-é"},
	{Name: "Latin-1", Text: "from,to\r\na,b\r\n\xe9,b\r\n", Want: "!f.txt:3 ... --encoding"},
	{Name: "an unknown encoding", Text: "1,2\n", Flags: "--encoding klingon", Want: "!klingon"},
	{Name: "an old workbook", Text: "\xd0\xcf\x11\xe0....", Want: "!.xlsx"},
}

var surveyCases = []formattest.Case{
	{
		Name: "a column for each nomination", Text: "ego,a,b\nx,y,z\ny,,x\nw,,\n", Flags: "--source ego --target a,b --directed",
		Want: "x>y x>z y>x w",
	},
	{Name: "rows that stop early", Text: "ego,a,b\nx,y,z\ny,z\nw\n", Flags: "--source ego --target a,b", Want: "x-y x-z y-z w"},
	{Name: "no header", Text: "1 2\n2 3 4\n3 4\n5\n", Flags: "--source 1 --target 2,3", Want: "1-2 2-3 2-4 3-4 5"},
	{Name: "R's NA", Text: "ego,a,b\nx,y,NA\nw,NA,NA\n", Flags: "--source ego --target a,b", Want: "x-y w", Warning: "3 targets"},
	{Name: "Namibia", Text: "ego,a,b\nZA,NA,\nNA,AO,\n", Flags: "--source ego --target a,b", Want: "AO-NA NA-ZA"},
	{Name: "pandas' floats", Text: "ego,a,b\n1,2,3.0\n2,1,\n3,1,2.0\n", Flags: "--source ego --target a,b", Want: "1-2 1-3 2-3"},
	{
		Name: "zero for nobody", Text: "ego,a,b\n1,2,0\n", Flags: "--source ego --target a,b", Want: "0-1 1-2",
		Warning: "stands for nobody",
	},
	{Name: "a column twice", Text: "ego,a\nx,y\n", Flags: "--source ego --target a,a", Want: "!different"},
	{Name: "a heading with a comma", Text: "ego,\"a,b\"\nx,y\n", Flags: "--source ego --target a,b", Want: "x-y"},
	{Name: "a column left out", Text: "source,target,target2\na,b,c\n", Want: "a-b", Warning: "--target target,target2"},
	{Name: "nobody named", Text: "source,target,weight\na,b,2\nc,,\n", Want: "a-b=2 c", Warning: "line 3"},
	{Name: "a weight for nobody", Text: "source,target,weight\na,b,2\nc,,3\n", Want: "!f.txt:3 ... no target"},
	{Name: "NA among numbers", Text: "source,target\n1,2\n3,NA\n", Want: "1-2 3", Warning: "nobody"},
	{Name: "NA as R writes it", Text: "\"from\",\"to\"\n\"a\",\"b\"\n\"c\",NA\n", Want: "a-b c", Warning: "nobody"},
	{Name: "NA as an id", Text: "\"from\",\"to\"\n\"ZA\",\"NA\"\n", Want: "NA-ZA"},
	{Name: "a list", Text: "source,target\na,b\nb,\"a, c\"\nc,a\n", Want: "!f.txt:3 ... --target-separator comma"},
	{Name: "a list of numbers", Text: "source,target\n1,2 3\n2,3\n", Want: "!f.txt:2 ... --target-separator space"},
	{Name: "a list kept whole", Text: "source,target\na,b\nb,a|c\n", Flags: "--target-separator none", Want: "a-b a|c-b"},
	{Name: "a list split", Text: "source,target\na, b ; c;\nd,\n", Flags: "--target-separator semicolon", Want: "a-b a-c d"},
	{Name: "Python's lists", Text: "source,target\na,\"['b', 'c']\"\nd,[]\n", Flags: "--target-separator ,", Want: "a-b a-c d"},
	{Name: "a list with and", Text: "source,target\na,b and c\nb,c\n", Want: "!f.txt:2 ... --target-separator ' and '"},
	{Name: "a list with a slash", Text: "source,target\na,b/c\nb,c\n", Want: "!f.txt:2 ... --target-separator /"},
	{Name: "paths", Text: "source,target\na,a/a\na,a/x\na,a/y\n", Want: "a-a/a a-a/x a-a/y", Warning: "as one node"},
	{Name: "a list of strangers", Text: "source,target\na,x;y\n", Want: "a-x;y", Warning: "--target-separator semicolon"},
	{Name: "a list with a stranger", Text: "source,target\na,\"b, x\"\nb,a\n", Want: "a-b a-b, x", Warning: "as one node"},
	{Name: "words among numbers", Text: "source,target\n1,2\n3,-\n4,none\n", Want: "1-2 3 4", Warning: "nobody"},
	{Name: "words among words", Text: "source,target\n1,some\n2,none\n", Want: "1-some 2-none"},
	{Name: "a list of one", Text: "source,target\na,b;\nb,a;\n", Want: "!f.txt:2 ... --target-separator semicolon"},
	{Name: "Python's list of one", Text: "source,target\na,['b']\nb,[]\n", Want: "!f.txt:2 ... --target-separator comma"},
	{Name: "a list of clubs", Text: "source,target\na,x;y\nb,x\n", Flags: "--two-mode", Want: "!f.txt:2 ... semicolon"},
	{
		Name: "a title made of others", Text: "source,target\na,Red\na,Dawn\na,Red Dawn\n", Want: "Dawn-a Red-a Red Dawn-a",
		Warning: "as one node",
	},
	{
		Name: "pandas' floats far above a blank", Text: "source,target\n" + strings.Repeat("1,2.0\n", 600) + "2,\n",
		Want: "1-2",
	},
	{Name: "pandas' header above numbers", Text: "0,1\n5,6\n6,7\n", Want: "0-1 5-6 6-7", Warning: "pandas"},
	{Name: "a name with a comma", Text: "source,target\nParis,\"Paris, Texas\"\n", Want: "Paris-Paris, Texas"},
}

var konectCases = []formattest.Case{
	{
		Name: "weights and times", Text: "% asym posweighted\n1 2 1.125 99\n2 1 3 98\n", Want: "1>2=1.125 2>1=3",
		Events: "2,1,98,3 1,2,99,1.125",
	},
	{Name: "counted isolates", Text: "% sym unweighted\n% 1 3 3\n1\t2 \n", Want: "1-2 3"},
	{Name: "several edges", Text: "% sym positive\n1 2\n2 1\n2 3\n", Want: "1-2=2 2-3=1"},
	{
		Name: "two modes", Text: "% bip unweighted\n1 1\n2 1\n", Want: "2-column 1 column 1-row 1; mode: 2=1 column 1=2 row 1=1",
		Warning: "kept apart",
	},
	{Name: "fewer edges than declared", Text: "% sym unweighted\n% 5 2 2\n1 2\n", Want: "1-2", Warning: "cut short"},
	{Name: "capitals", Text: "% Asym Unweighted\n2 1\n", Want: "2>1"},
	{Name: "signs", Text: "% sym signed\n1 2 -1\n", Want: "!f.txt:2 ... negative"},
	{Name: "another comment", Text: "% asym ties of 2020\n2 1\n", Want: "1-2"},
}

var edgeSuite = formattest.Suite{
	File:  "f.txt",
	Cases: slices.Concat(separatorCases, headerCases, weightCases, textCases, surveyCases, konectCases, eventCases),
}

func TestEdges(t *testing.T)        { edgeSuite.Run(t) }
func TestEdgesDamaged(t *testing.T) { edgeSuite.RunDamaged(t) }
func FuzzEdges(f *testing.F)        { edgeSuite.Fuzz(f) }
