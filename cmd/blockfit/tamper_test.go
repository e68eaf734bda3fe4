package main

import (
	"fmt"
	"strings"
	"testing"

	"blockfit/cmd/internal/clitest"
)

// fullProject has rows in every table, and a value in every column.
func fullProject(t *testing.T) *clitest.Project {
	p := projectOfClasses(t, 30)
	p.Write("counts.csv", "source,target,weight\na,b,2\nb,c,3\n")
	p.Write("meetings.csv", "source,target,weight,layer\na,b,2,work\nb,c,1,play\n")
	runLines(p, `
		import meetings.csv
		derive meetings --name work --edges-where layer='work'
		import counts.csv
		import counts.csv --name gone --directed
		purge gone --why withdrawn --yes
		export pupil --format workspace -o job.db
		fit sbm pupil -w job.db --label found
		merge job.db
		fit blocks pupil --by class --label known
		compare found known
		report known -o known.html
		retract found --why mistaken
		note known fine`)
	return p
}

func TestAnyChangeByHandFailsVerification(t *testing.T) {
	p := fullProject(t)
	intact := p.Read("blockfit.db")
	tamper := func(statement string) {
		t.Helper()
		path := p.Write("altered.db", intact)
		if byHand(t, path, statement) == 0 && !strings.Contains(statement, "VIEW") && !strings.Contains(statement, "TABLE") {
			t.Errorf("%s changes nothing, so the project lacks a case", statement)
		}
		if got := p.Try("verify", "-w", path); got.Status != 3 {
			t.Errorf("after %s: %+v", statement, got)
		}
	}
	columns := clitest.JSON[[]struct{ Table, Column, Keys string }](p, "sql", `
		SELECT t.name AS "table", c.name AS "column",
			coalesce((SELECT group_concat(name) FROM pragma_table_info(t.name) WHERE pk), 'rowid') AS keys
		FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table'`)
	if len(columns) < 70 {
		t.Fatalf("got only %d columns", len(columns))
	}
	for k, c := range columns {
		row := func(order string) string {
			const where = `WHERE (%[1]s) IN (SELECT %[1]s FROM %[2]s WHERE "%[3]s" IS NOT NULL ORDER BY 1 %[4]s LIMIT 1)`
			return fmt.Sprintf(where, c.Keys, c.Table, c.Column, order)
		}
		const update = `UPDATE %[1]s SET "%[2]s" =
			iif(typeof("%[2]s") IN ('integer', 'real'), "%[2]s" + 1000, "%[2]s" || ' ') %[3]s`
		tamper(fmt.Sprintf(update, c.Table, c.Column, row("DESC")))
		if k == 0 || columns[k-1].Table != c.Table {
			tamper("DELETE FROM " + c.Table + " " + row("ASC"))
			tamper("DELETE FROM " + c.Table + " " + row("DESC"))
			tamper("DROP TABLE " + c.Table)
		}
	}
	tamper("DELETE FROM log")
	tamper("UPDATE log SET network = '' WHERE kind = 'note'")
	tamper("UPDATE objects SET data = CAST(data AS BLOB) WHERE typeof(data) = 'text'")
	tamper("UPDATE objects SET data = zeroblob(length(data)) WHERE typeof(data) = 'blob'")
	tamper("INSERT INTO objects VALUES ('f00', 0, '[]')")
	tamper("INSERT INTO note_records VALUES (1, 'x', 1, 'forged')")
	tamper("INSERT INTO note_records VALUES (3, 'x', 1, 'forged onto a tombstone')")
	tamper("DROP VIEW phi; CREATE VIEW phi AS SELECT 1 AS estimate")
	tamper("DELETE FROM note_records WHERE text = 'fine'; DELETE FROM inputs WHERE entry = (SELECT entry FROM head);" +
		"DELETE FROM events WHERE entry = (SELECT entry FROM head); DELETE FROM log WHERE kind = 'note'")

	for name, damaged := range map[string]string{
		"cut short":   intact[:len(intact)/2],
		"overwritten": intact[:8192] + strings.Repeat("x", 8192) + intact[16384:],
	} {
		if got := p.Try("verify", "-w", p.Write("damaged.db", damaged)); got.Status != 3 {
			t.Errorf("a file %s: %+v", name, got)
		}
	}
	p.Run("verify")
}

func TestAlteredDataAreNamedAndNeverUsed(t *testing.T) {
	p := projectOfClasses(t, 30)
	run := clitest.JSON[auditedRun](p, "fit", "blocks", "pupil", "--by", "class").Run
	p.Run("init", "-w", "other.db")
	byHand(t, p.Workspace(), `UPDATE objects SET data = replace(data, '"B"', '"Z"') WHERE typeof(data) = 'text'`)
	got := p.Try("verify")
	if got.Status != 3 || !strings.Contains(got.Stdout, "import pupil") || !strings.Contains(got.Stdout, "run "+run) {
		t.Errorf("verify: %+v", got)
	}
	for _, args := range [][]string{{"show", "last"}, {"fit", "sbm", "pupil"}, {"report", "last"}} {
		if got := p.Try(args...); got.Status != 1 || !strings.Contains(got.Stderr, "blockfit verify") {
			t.Errorf("%s: %+v", args[0], got)
		}
	}
	if got := p.Try("replay", "last"); got.Status != 3 {
		t.Errorf("replay: %+v", got)
	}
	p.Refuses("fails verification", "merge", "blockfit.db", "-w", "other.db")
}

func TestAReportsHeadShowsARollBack(t *testing.T) {
	p := projectOfClasses(t, 30)
	runLines(p, `
		backup earlier.db
		fit blocks pupil --by class`)
	head := clitest.JSON[[]auditedEntry](p, "log")[0].Hash
	for range 2 {
		p.Run("report", "-o", "project.html")
		if !strings.Contains(p.Read("project.html"), head) {
			t.Errorf("the report lacks the hash %s", head)
		}
	}
	entries := clitest.JSON[[]auditedEntry](p, "log")
	if len(entries) > 4 || entries[0].Kind != "report" || entries[1].Kind != "run" {
		t.Errorf("the same report twice should be one entry: %+v", entries)
	}
	p.Run("verify", "--head", head)
	p.Run("verify", "-w", "earlier.db")
	if got := p.Try("verify", "--head", head, "-w", "earlier.db"); got.Status != 3 {
		t.Errorf("a workspace from before the report: %+v", got)
	}
	p.Refuses("at least 12", "verify", "--head", "")
}

func TestPurgeLeavesNoByte(t *testing.T) {
	p := projectOfClasses(t, 30)
	writeClasses(p, "secret", 400, 2)
	p.Run(importArgs("secret")...)
	p.Write("fix.csv", "id,diagnosis\nsecret7,confidential\n")
	runLines(p, `
		fit blocks secret --by class --where id!='secret13' --label confidential-run
		fit sbm pupil --label stays
		attrs secret fix.csv
		derive secret --name subset --where age>7
		fit sbm subset --label on-subset
		simulate on-subset --name drawn
		compare on-subset attr:class
		note on-subset secret13 is confidential
		export secret --format workspace -o job.db
		fit sbm secret -w job.db`)
	before := p.Read("blockfit.db")
	const doomed = "4 versions of secret, drawn, subset, with 2 runs, 1 comparison and 1 note"
	p.Refuses(doomed, "purge", "secret", "--why", "withdrawn")
	if p.Read("blockfit.db") != before {
		t.Fatal("a purge without --yes changed the file")
	}
	head := clitest.JSON[[]auditedEntry](p, "log")[0].Hash
	p.Run("purge", "secret", "--why", "withdrawn", "--yes")
	if merged := p.Run("merge", "job.db"); !strings.Contains(merged.Stderr, "purged here") {
		t.Errorf("merging a job on purged data: %+v", merged)
	}
	for _, trace := range []string{`"secret1`, "secret13'", "secret13 ", "secret.csv", "confidential", "diagnosis"} {
		if !strings.Contains(before, trace) || strings.Contains(p.Read("blockfit.db"), trace) {
			t.Errorf("%q should be in the file before the purge, and not after", trace)
		}
	}
	requireOneFile(p)
	p.Refuses("was purged: withdrawn", "fit", "sbm", "secret")
	if left := listRuns(p); len(left) != 1 || left[0].Label != "stays" {
		t.Errorf("left: %+v", left)
	}
	runLines(p, "verify --head "+head+`
		replay --all
		log
		report -o project.md
		purge secret --why again --yes
		import pupil.csv --name secret
		init -w other.db
		merge blockfit.db -w other.db
		verify -w other.db
		verify`)
}
