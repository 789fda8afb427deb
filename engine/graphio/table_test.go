package graphio_test

import (
	"encoding/binary"
	"reflect"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"example.com/rggbench/engine/graphio"
	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/result"
)

func npy(dtype string, rows, cols int, fortran bool, values any) string {
	data, _ := binary.Append(result.NPYHeader(dtype, rows, cols), binary.LittleEndian, values)
	if fortran {
		return strings.Replace(string(data), "False", "True ", 1)
	}
	return string(data)
}

var pointFiles = map[string]string{
	"plain":                  "0.5 0\n-0.25 0.5\n0 1\n",
	"header":                 "a,b\n.5,0\n-.25,.5\n0,1\n",
	"decimal commas":         "Points of 2024;\n;\nx;y\n0,5;0\n-0,25;0,5\n0;1\n",
	"comments":               "# x y\n5e-1 0.0\n\n-2.5e-1 0.5 # note\n0 1",
	"units and a minus sign": "x,y\n-,-\n0.5,0\n−0.25,0.5\n0,1\n",
	"pandas":                 ",0,1\n0,0.5,0.0\n1,-0.25,0.5\n2,0.0,1.0\n",
	"pandas, no index":       "0,1\n0.5,0.0\n-0.25,0.5\n0.0,1.0\n",
	"pandas, no header":      "0,0.5,0.0\n1,-0.25,0.5\n2,0.0,1.0\n",
	"write.csv":              "\"\",\"V1\",\"V2\"\n\"1\",0.5,0\n\"2\",-0.25,0.5\n\"3\",0,1\n",
	"write.table":            "\"V1\" \"V2\"\n\"7\" 0.5 0\n\"8\" -0.25 0.5\n\"9\" 0 1\n",
	"labels and remarks":     "ann,0.5,0,ok\nbob,-0.25,0.5,\ncy,0,1,ok\n",
	"axes in other order":    "y,class,x\n0,3,0.5\n0.5,1,-0.25\n1,2,0\n",
	"nodes.csv":              "node,degree,norm,x1,x2,norm_is_bound\n7,1,0.5,0.5,0,0\n9,2,0.6,-0.25,0.5,0\n4,1,1,0,1,1\n",
	"npy":                    npy("<f8", 3, 2, false, []float64{0.5, 0, -0.25, 0.5, 0, 1}),
	"npy by columns":         npy("<f4", 3, 2, true, []float32{0.5, -0.25, 0, 0, 0.5, 1}),
	"npy of halves":          gzipped(npy("<f2", 3, 2, false, []uint16{0x3800, 0, 0xB400, 0x3800, 0, 0x3C00})),
}

func TestReadPoints(t *testing.T) {
	want := mat.NewDense(3, 2, []float64{0.5, 0, -0.25, 0.5, 0, 1})
	for name, text := range pointFiles {
		if got, err := graphio.ReadPoints(t.Context(), save(t, "points", text), graphio.Options{}); err != nil || !mat.Equal(got, want) {
			t.Errorf("%s gives %v, %v", name, got, err)
		}
	}
	for text, cause := range map[string]string{
		"x,y\n":                                        "no rows of numbers",
		"x,y\n#DIV/0!,0.1\n0,0\n":                      `:2: "#DIV/0!", in column 1`,
		"0.1\n0.2\n":                                   "from 2 to 256 columns",
		"0.1 0.2\n0.9 0.9\n":                           ":2: the point has norm 1.27279",
		"0.1,0.2\n0.1,NaN\n0,0\n":                      `:2: "NaN", in column 2`,
		"x,y\n0.1,n/a\n0,0\n0,0\n":                     `:2: "n/a", in column 2`,
		"x,y\nn/a,0.1\n0,0\n0,0\n":                     `:2: "n/a", in column 1`,
		"0.1\n0.1 0.2\n0.1 0.2\n":                      ":1: the row has 1 cell",
		"0 0\n0 0\n0 0 0\n0 0\n":                       ":3: the row has 3 cells",
		npy("<f8", 1e9, 3, false, 0.0):                 "memory budget",
		npy("<f8", 2, 2, false, []float64{0, 0, 0}):    "truncated",
		npy("<i8", 2, 2, false, []int64{0, -1, -2, 0}): "row [1]: the point has norm 2",
	} {
		_, err := graphio.ReadPoints(t.Context(), save(t, "points", text), graphio.Options{Memory: 1 << 20})
		if !input.Is(err) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gives %v, not %q", text, err, cause)
		}
	}
}

func TestManyPointsKeepTheirOrderAndDigits(t *testing.T) {
	want, err := model.Model{N: 20_000, D: 3}.Points(t.Context(), 1)
	must(t, err)
	write, err := graphio.PointsWriterFor("points.csv")
	must(t, err)
	var text strings.Builder
	must(t, write(&text, want))
	got, err := graphio.ReadPoints(t.Context(), "-", graphio.Options{Config: config(3), Stdin: strings.NewReader(text.String())})
	if err != nil || !mat.Equal(got, want) {
		t.Errorf("the points differ, or %v", err)
	}
}

func TestReadLinkTable(t *testing.T) {
	for _, text := range []string{
		"-1 0\n0 1\n1 0.5\n",
		"0,1\n1,0.5\n-1,0\n",
		"f;t\n0;-1\n1;0\n0,5;1\n",
		",t,f\n0,-1.0,0.0\n1,0.0,1.0\n2,1.0,0.5\n",
		"0,1\n-1.0,0.0\n0.0,1.0\n1.0,0.5\n",
		npy("<f8", 3, 2, false, []float64{-1, 0, 0, 1, 1, 0.5}),
	} {
		table, err := graphio.ReadLinkTable(save(t, "link", text))
		must(t, err)
		if ts, fs := table.Knots(); !reflect.DeepEqual([][]float64{ts, fs}, [][]float64{{-1, 0, 1}, {0, 1, 0.5}}) {
			t.Errorf("%q gives %v, %v", text, ts, fs)
		}
	}
	for _, path := range []string{save(t, "link", "0.5 0 0\n1 1 1\n"), save(t, "link", "-1 0\n1 2\n"), t.TempDir(), "no such file"} {
		if _, err := graphio.ReadLinkTable(path); !input.Is(err) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s gives %v", path, err)
		}
	}
}
