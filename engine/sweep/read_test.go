package sweep

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"example.com/rggbench/engine/input"
)

func parse(t testing.TB, text string) *Plan {
	t.Helper()
	plan, err := ParsePlan("plan.toml", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func writeFile(t testing.TB, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestSpellingsOfOnePlan(t *testing.T) {
	const clean = "n = [1000, 2000]\nd = [3]\nnu = [0.0]\nlink = [\"threshold:0.1\", \"linear\"]\nreplicates = 25\nseed = 1\nestimator = [\"mle\", \"heic\"]\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	want := parse(t, clean)
	if want.Size() != 100 {
		t.Errorf("the plan has %d runs, want 100", want.Size())
	}
	for name, text := range map[string]string{
		"Notepad":    "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"PowerShell": utf16,
		"Latin-1":    "# caf\xe9\n" + clean,
		"by hand":    "estimator=['HEiC','mle']\n  n = [\n1e3, # small\n2_000,\n]\nnu = -0.0\nlink = ['Threshold: .10', 'linear']\nreplicates = [25]",
	} {
		if got := parse(t, text); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func TestBadPlansAreRefusedWithTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                                        "plan.toml is empty",
		"n = 10\n\nreplicate = 3":                 `plan.toml:3: unknown key "replicate"`,
		"# a\n[sweep]\nn = 10":                    "plan.toml:2: a plan has no sections",
		"n = 10\nn = 20":                          "plan.toml:2: not TOML",
		"n = 10\nlink = logistic:-5":              "plan.toml:2: not TOML",
		"n = [\n10,\n0,\n]":                       "plan.toml:3: n must be a whole number from 1 to",
		"n = [10,\n4]\nd = [2, 4]":                "plan.toml:2: n must be above d = 4",
		"n = 10\nlink = “linear”":                 "plan.toml:2: not TOML: U+201C",
		"n =\u00a010":                             "U+00A0",
		"n = 10.5":                                "plan.toml:1: n must be a whole number",
		"n = '10'":                                `not the text "10"`,
		"n = [[10]]":                              "not a list",
		"n.max = 10":                              "not a table",
		"d = 3\nn = []":                           "plan.toml:2: n is an empty list",
		"n = [10,\n1e1]":                          "plan.toml:2: n lists 10 twice",
		"d = 1":                                   "d must be a whole number from 2 to 256",
		"d = 3\nnu = [0,\nnan]":                   "plan.toml:3: nu must be above -0.5",
		"d = 3\nnu = true":                        "plan.toml:2: nu must be a number",
		"link = ['linear',\n'threshold:1']":       "plan.toml:2: link threshold:1: tau must be",
		"link = 'logit:3'":                        "plan.toml:1: unknown link",
		"link = 'table:absent.csv'":               "absent.csv",
		"link = 5":                                "link must be text",
		"replicates = 0":                          "replicates must be a whole number from 1",
		"seed = -1":                               "seed must be a whole number from 0",
		"seed = [1, 2]":                           "seed takes one value",
		"estimator = 'best'":                      "estimator must be one of",
		"solver = 'arpack'":                       "solver must be one of",
		"degrees_only = 'yes'":                    "degrees_only must be true or false",
		"solver = 'krylov'\ndegrees_only = true":  "plan.toml:1: solver does not apply",
		"n = [10, 20]\nreplicates = 1e7":          "plan.toml:2: the plan has more than 10000000 runs",
		"#" + strings.Repeat("-", maxPlanBytes+1): "longer than 1 MiB",
	} {
		_, err := ParsePlan("plan.toml", strings.NewReader(text))
		if !input.Is(err) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%.40q: got %v, want one line with %q", text, err, want)
		}
	}
}

func TestTablesAreFoundBesideThePlanAndKnownByTheirPairs(t *testing.T) {
	digestOf := func(table string) string {
		dir := t.TempDir()
		writeFile(t, filepath.Join(dir, "plan.toml"), "link = 'table:./f.csv'")
		writeFile(t, filepath.Join(dir, "f.csv"), table)
		plan, err := ReadPlan(filepath.Join(dir, "plan.toml"))
		if err != nil {
			t.Fatal(err)
		}
		return plan.Tables["table:f.csv"]
	}
	first := digestOf("-1,0\n1,0.5\n")
	if first == "" || first != digestOf("t,f\r\n1.0,0.50\r\n-1,0\r\n") || first == digestOf("-1,0\n1,0.6\n") {
		t.Error("the digest does not follow the pairs")
	}
}

func FuzzParsePlan(f *testing.F) {
	f.Add("n = [10, 2e1]\nnu = [0.5, true]\n'd' = 3\n[x]\n")
	f.Add("link = ['linear', 'logistic:-5']\nestimator = ['mle']\nseed = 0x10\nreplicates = [[], {}]")
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(strings.ToLower(text), "table") {
			t.Skip("it would open a file")
		}
		plan, err := ParsePlan("plan.toml", strings.NewReader(text))
		if err != nil {
			if !input.Is(err) {
				t.Fatalf("%v is no input error", err)
			}
			return
		}
		for cell := range plan.Cells() {
			if err := plan.Model(Run{Cell: cell}).Validate(); err != nil {
				t.Fatal(err)
			}
		}
	})
}
