package main

import (
	"slices"
	"strings"
	"testing"
)

func TestGenerateRoundTripKeepsIsolatedNodes(t *testing.T) {
	t.Chdir(t.TempDir())
	const link = " --link threshold:0.6"
	drawn := callJSON(t, "generate --n 400 --out g.txt.gz --points p.csv"+link)
	callJSON(t, "generate --from-points p.csv --out own.csv"+link)
	for _, file := range []string{"g.txt.gz", "own.csv"} {
		if r := callJSON(t, "degrees "+file); r.N != 400 || r.Edges != drawn.Edges || r.Isolated != drawn.Isolated || r.Isolated == 0 {
			t.Errorf("%s gives %+v, not %+v", file, r, drawn)
		}
	}
	before := filesIn(".")
	for flags, cause := range map[string]string{
		"":                                       "needs --out",
		"--out own.csv":                          "use --overwrite",
		"--out h.txt --points=":                  "--points needs",
		"--out h.txt --from-points p.csv --nu 1": "--nu applies to drawn points",
		"--out h.txt --n 1000000 --memory 100MiB": "budget",
	} {
		if _, stderr, status := call(t, "generate "+flags); status != exitBadInput || !strings.Contains(stderr, cause) || !slices.Equal(filesIn("."), before) {
			t.Errorf("%q gives the status %d and %s", flags, status, stderr)
		}
	}
}
