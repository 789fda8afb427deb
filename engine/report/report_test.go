package report

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/rggbench/engine/sweep"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// readCSV returns the rows of a file, each by column name.
func readCSV(path string) (rows []map[string]string) {
	lines := must(csv.NewReader(strings.NewReader(string(must(os.ReadFile(path))))).ReadAll())
	for _, line := range lines[1:] {
		row := map[string]string{}
		for k, name := range lines[0] {
			row[name] = line[k]
		}
		rows = append(rows, row)
	}
	return rows
}

// leaves calls visit for each number, text and truth value in decoded JSON.
func leaves(path string, value any, visit func(path string, leaf any)) {
	switch v := value.(type) {
	case map[string]any:
		for key, item := range v {
			leaves(strings.TrimPrefix(path+"."+key, "."), item, visit)
		}
	case []any:
		for k, item := range v {
			if _, isText := item.(string); !isText {
				leaves(fmt.Sprint(path, ".", k), item, visit)
			}
		}
	default:
		visit(path, value)
	}
}

func TestResultsHaveEveryValueOfTheJSON(t *testing.T) {
	dir := t.TempDir()
	plan := must(sweep.ParsePlan("plan.toml", strings.NewReader("n = [200, 400]\nd = [2, 3]\nnu = 0\nlink = ['threshold:0.1', 'linear']\nreplicates = 2")))
	must(sweep.Execute(t.Context(), plan, dir, sweep.Options{}))
	r := must(Write(t.Context(), dir, Options{}))
	rows := readCSV(filepath.Join(dir, "results.csv"))
	if len(rows) != 16 || r.Finished != 16 || r.Command != "" {
		t.Fatalf("got %d rows: %s", len(rows), r.Tally())
	}
	for k, record := range r.Store.Finished {
		var decoded any
		if err := json.Unmarshal(must(json.Marshal(record.Result)), &decoded); err != nil {
			t.Fatal(err)
		}
		leaves("", decoded, func(path string, want any) {
			got := any(rows[k][path])
			switch want.(type) {
			case float64:
				got, _ = strconv.ParseFloat(rows[k][path], 64)
			case bool:
				want = strings.ToUpper(fmt.Sprint(want))
			}
			if got != want || rows[k][path] == "" && want != "" {
				t.Errorf("row %d has %s = %v, want %v", k, path, got, want)
			}
		})
		if rows[k]["replicate"] != strconv.Itoa(k%2) || record.D == 2 && rows[k]["cluster.eigenvalues.2"] != "" {
			t.Errorf("row %d is %v", k, rows[k])
		}
	}
}

func TestLongTablesKeepTheirOrder(t *testing.T) {
	rows := make([]sweep.Run, 5000)
	for k := range rows {
		rows[k].Replicate = k
	}
	var text strings.Builder
	if err := csvFile(t.Context(), "", 2, rows, columnsOf(rows)).Write(&text); err != nil {
		t.Fatal(err)
	}
	lines := must(csv.NewReader(strings.NewReader(text.String())).ReadAll())[1:]
	if !slices.EqualFunc(lines, rows, func(line []string, r sweep.Run) bool { return line[4] == strconv.Itoa(r.Replicate) }) {
		t.Error("rows are lost or out of order")
	}
}

func TestASweepInProgressWithAwkwardNames(t *testing.T) {
	const name = `<b>it's "$x" & =1`
	home := filepath.Join(t.TempDir(), name)
	if err := os.Mkdir(home, 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(home, "<i>;=2.csv"), []byte("-1,0\n1,1\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	planFile := filepath.Join(home, "plan.toml")
	plan := must(sweep.ParsePlan(planFile, strings.NewReader("n = [300, 400, 1e7]\nlink = 'table:<i>;=2.csv'\nreplicates = 5")))
	must(sweep.Execute(t.Context(), plan, home, sweep.Options{Shard: sweep.Shard{Index: 1, Count: 5}, Memory: 1 << 28}))

	r := must(Write(t.Context(), home, Options{}))
	if r.Finished != 2 || r.Failed != 1 || r.Missing != 12 || r.Resubmit != "0-4" || len(readCSV(filepath.Join(home, "unfinished.csv"))) != 13 {
		t.Errorf("got %s, shards %s", r.Tally(), r.Resubmit)
	}
	if gaps := r.gaps(); gaps[0].Replicates != "1" || !strings.HasPrefix(gaps[0].Reason, "failed: ") || gaps[1].Replicates != "0,2-4" {
		t.Errorf("the gaps are %v", gaps)
	}
	words := strings.Split(string(must(exec.Command("sh", "-c", `printf '%s\n' `+r.Command).Output())), "\n")
	if want := []string{"submit.sh", planFile, home, "5", "--array=0-4", ""}; !slices.Equal(words, want) {
		t.Errorf("a shell reads the command as %q", words)
	}
	html := string(must(os.ReadFile(r.Page)))
	if strings.Contains(html, "<b>") || strings.Contains(html, "<i>") || !strings.Contains(html, "table:&lt;i&gt;") {
		t.Error("the page does not keep text as text")
	}
	if images := strings.Count(html, "<img "); images == 0 || images != strings.Count(html, ` src="data:image/svg`) {
		t.Error("the page does not hold its figures")
	}
	if text := string(must(os.ReadFile(filepath.Join(home, "results.csv")))); !strings.Contains(text, `,"table:<i>;=2.csv",`) {
		t.Error("a spreadsheet that splits on semicolons would see a formula")
	}
}

func TestAPNGIsNeverLeftStale(t *testing.T) {
	dir := t.TempDir()
	draw := func(text string, o Options) string {
		must(sweep.Execute(t.Context(), must(sweep.ParsePlan("plan.toml", strings.NewReader(text))), dir, sweep.Options{}))
		must(Write(t.Context(), dir, o))
		return string(must(os.ReadFile(filepath.Join(dir, "figures", "norm.png"))))
	}
	if draw("degrees_only = true\nn = 50", Options{PNG: true}) == draw("degrees_only = true\nn = [50, 90]", Options{}) {
		t.Error("the PNG shows the earlier runs")
	}
}
