package tables_test

import "blockfit/workspace/formats/formattest"

// timed is a table in which a meets b, and then b meets c.
func timed(heading, first, second string) string {
	return "source,target," + heading + "\na,b," + first + "\nb,c," + second + "\n"
}

var eventCases = []formattest.Case{
	{Name: "seconds", Text: timed("time", "40", "20"), Want: "a-b b-c", Events: "b,c,20 a,b,40"},
	{Name: "waves", Text: timed("Wave", "10", "9"), Want: "a-b b-c", Events: "b,c,9 a,b,10"},
	{Name: "a time and a layer", Text: timed("layer,timestamp", "x,1", "y,1"), Want: "a-b b-c", Events: "a,b,1,x b,c,1,y"},
	{Name: "times declined", Text: timed("time", "1", "2"), Flags: "--time none", Want: "a-b b-c", Events: "none"},
	{Name: "times by number", Text: "20 a b\n40 b a\n", Flags: "--time 1 --merge sum", Want: "a-b=2", Events: "a,b,20 a,b,40"},
	{
		Name: "the day first", Text: timed("date", "01/02/2024", "13/02/2024"), Want: "a-b b-c",
		Events: "a,b,2024-02-01 b,c,2024-02-13",
	},
	{
		Name: "the month first", Text: timed("date", "01/02/2024", "01/13/2024"), Want: "a-b b-c",
		Events: "a,b,2024-01-02 b,c,2024-01-13",
	},
	{Name: "either first", Text: timed("date", "1/2/24", "1/3/24"), Want: "a-b b-c", Events: "none", Warning: "--date-order dmy"},
	{Name: "either first, asked for", Text: timed("on", "1/2/24", "1/3/24"), Flags: "--time on", Want: "!f.txt:2 ... mdy"},
	{
		Name: "a stated order", Text: timed("date", "1/2/24", "1/3/24"), Flags: "--date-order mdy", Want: "a-b b-c",
		Events: "a,b,2024-01-02 b,c,2024-01-03",
	},
	{Name: "a wrong order", Text: timed("date", "1/2/24", "13/2/24"), Flags: "--date-order mdy", Want: "!f.txt:3 ... no date"},
	{Name: "both orders", Text: timed("date", "13/2/24", "2/13/24"), Flags: "--time date", Want: "!line 2 ... alike"},
	{
		Name: "a date beside a time of day", Text: timed("Date,Time", "1.3.2024,9:30", "1.3.2024,14:00"), Want: "a-b b-c",
		Events: "a,b,2024-03-01 09:30:00 b,c,2024-03-01 14:00:00",
	},
	{
		Name: "summer time", Text: timed("time", "2024-03-31T00:30Z", "2024-03-31 03:30"), Flags: "--time-zone Europe/Paris",
		Want: "a-b b-c", Events: "a,b,2024-03-31 01:30:00+01:00 b,c,2024-03-31 03:30:00+02:00",
	},
	{
		Name: "several offsets", Text: timed("time", "2024-03-01 09:00+01:00", "2024-03-01 09:00-05:00"), Want: "a-b b-c",
		Events: "a,b,2024-03-01 08:00:00 b,c,2024-03-01 14:00:00", Warning: "several offsets",
	},
	{
		Name: "milliseconds since 1970", Text: timed("time", "1709285400000", "1709285400500"), Want: "a-b b-c",
		Events: "a,b,1709285400000,2024-03-01 09:30:00 b,c,1709285400500,2024-03-01 09:30:00.5",
	},
	{
		Name: "an origin", Text: timed("time", "0", "86400"), Flags: "--time-origin 2010-12-06T13:00", Want: "a-b b-c",
		Events: "a,b,0,2010-12-06 13:00:00 b,c,86400,2010-12-07 13:00:00",
	},
	{
		Name: "a spreadsheet's days", Text: timed("date", "45352", "45353"), Want: "a-b b-c",
		Events: "a,b,2024-03-01 b,c,2024-03-02", Warning: "spreadsheet",
	},
	{Name: "days or seconds", Text: timed("time", "45352.4", "45353.5"), Want: "a-b b-c", Warning: "spreadsheet"},
	{Name: "a zone without dates", Text: timed("time", "1", "2"), Flags: "--time-zone UTC", Want: "!--time-origin"},
	{Name: "an unknown zone", Text: timed("time", "1", "2"), Flags: "--time-zone Paris", Want: "!Europe/Paris"},
	{Name: "no time, recognised", Text: timed("time", "1", "soon"), Want: "a-b b-c", Events: "none", Warning: "line 3"},
	{Name: "no time, asked for", Text: timed("time", "1", "soon"), Flags: "--time time", Want: "!f.txt:3 ... soon"},
	{Name: "a missing time", Text: timed("time", "1", ""), Want: "a-b b-c", Events: "b,c, a,b,1", Warning: "line 3"},
	{Name: "a missing layer", Text: timed("layer", "x", "NA"), Want: "a-b b-c", Warning: "no layer"},
	{
		Name: "a mistyped year", Want: "a-b b-c", Warning: "2042-03-02 on line 5",
		Text: timed("date", "2024-03-01", "2024-03-02") + "a,b,2024-03-03\na,b,2042-03-02\na,b,2024-03-04\n",
	},
	{
		Name: "weights from either end", Text: "source,target,weight,wave\na,b,2,1\nb,a,2,1\nb,a,5,2\n", Want: "a-b=7",
		Events: "a,b,1,2 a,b,2,5",
	},
}
