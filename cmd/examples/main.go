// Examples simulates the files that the tutorial and the recipes read, and writes them to the folder examples.
//
//	go run ./cmd/examples
package main

import (
	"context"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"blockfit/analysis"
	"blockfit/analysis/simulation"
)

func main() {
	for name, text := range map[string]func(*rand.Rand) string{
		"school_edges.csv": schoolEdges, "school_nodes.csv": schoolNodes,
		"staff.csv": staff, "survey.csv": survey, "contacts.csv": contacts, "corrections.csv": corrections,
		"visits.csv": visits, "species.csv": species,
	} {
		if err := os.WriteFile(filepath.Join("examples", name), []byte(text(analysis.Random(1, 0))), 0o666); err != nil {
			log.Fatal(err)
		}
	}
}

func schoolEdges(random *rand.Rand) string {
	edges, _ := school(random)
	return edges
}

func schoolNodes(random *rand.Rand) string {
	_, nodes := school(random)
	return nodes
}

func school(random *rand.Rand) (edges, nodes string) {
	net, err := simulation.School(context.Background(), random)
	if err != nil {
		log.Fatal(err)
	}
	edges, nodes = "source,target\n", "id,class,gender\n"
	for edge := range net.Edges() {
		edges += net.IDs()[edge.Source] + "," + net.IDs()[edge.Target] + "\n"
	}
	class, gender := net.Attributes()[0], net.Attributes()[1]
	for i, id := range net.IDs() {
		nodes += fmt.Sprintf("%s,%s,%s\n", id, class.Value(i), gender.Value(i))
	}
	return edges, nodes
}

// The firm has five teams of one size.
const teamSize, people = 24, 5 * 24

func team(person int) string {
	return [...]string{"Design", "Finance", "Legal", "Sales", "Support"}[person/teamSize]
}

func id(person int) string { return fmt.Sprintf("s%03d", person+1) }

func answered(person int) bool { return person%11 != 10 }

// misfiled are those whom staff.csv puts in Finance, wrongly.
func misfiled(person int) bool { return team(person) == "Support" && person%teamSize < 8 }

func staff(*rand.Rand) string {
	text := "id,team,answered\n"
	for person := range people {
		filed := team(person)
		if misfiled(person) {
			filed = "Finance"
		}
		text += fmt.Sprintf("%s,%s,%s\n", id(person), filed, map[bool]string{true: "yes", false: "no"}[answered(person)])
	}
	return text
}

func corrections(*rand.Rand) string {
	text := "id,team\n"
	for person := range people {
		if misfiled(person) {
			text += id(person) + "," + team(person) + "\n"
		}
	}
	return text
}

// survey lists whom each person asks for advice: mostly their own team, and Sales asks Legal.
func survey(random *rand.Rand) string {
	text := "respondent,advisers\n"
	for person := range people {
		var advisers []string
		for other := range people {
			chance := 0.02
			if team(person) == team(other) {
				chance = 0.25
			} else if team(person) == "Sales" && team(other) == "Legal" {
				chance = 0.15
			}
			if other != person && random.Float64() < chance {
				advisers = append(advisers, id(other))
			}
		}
		if answered(person) {
			text += id(person) + "," + strings.Join(advisers, ";") + "\n"
		}
	}
	return text
}

// contacts lists who met whom in one week. From Thursday on, Design works with Sales.
func contacts(random *rand.Rand) string {
	text := "date,source,target\n"
	for day := range 5 {
		date := time.Date(2024, time.March, 4+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		for person := range people {
			for other := range person {
				chance := 0.03
				if team(person) == team(other) {
					chance = 0.25
				} else if day >= 3 && team(other) == "Design" && team(person) == "Sales" {
					chance = 0.14
				}
				if random.Float64() < chance {
					text += date + "," + id(other) + "," + id(person) + "\n"
				}
			}
		}
	}
	return text
}

const insects, plants = 60, 40

func order(insect int) string { return [...]string{"bee", "beetle", "fly", "moth"}[insect%4] }
func colour(plant int) string { return [...]string{"blue", "red", "white", "yellow"}[plant%4] }

// visits is a table of insects by plants. Bees favour blue flowers, and moths white ones.
func visits(random *rand.Rand) string {
	text := "insect"
	for plant := range plants {
		text += fmt.Sprintf(",p%02d", plant+1)
	}
	for insect := range insects {
		text += fmt.Sprintf("\ni%02d", insect+1)
		activity := math.Exp(0.4 * random.NormFloat64())
		for plant := range plants {
			odds := 0.12 * activity
			if pair := order(insect) + " " + colour(plant); pair == "bee blue" || pair == "moth white" {
				odds *= 7
			}
			text += fmt.Sprint(",", analysis.OneIf(random.Float64() < odds/(1+odds)))
		}
	}
	return text + "\n"
}

func species(*rand.Rand) string {
	text := "id,kind,colour\n"
	for insect := range insects {
		text += fmt.Sprintf("i%02d,%s,\n", insect+1, order(insect))
	}
	for plant := range plants {
		text += fmt.Sprintf("p%02d,,%s\n", plant+1, colour(plant))
	}
	return text
}
