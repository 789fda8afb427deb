package graphio_test

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/rggbench/engine/graph"
	"example.com/rggbench/engine/graphio"
	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/result"
)

type entry struct {
	from, to int
	weight   string
}

// simplified is the graph and the counts of a list of entries, found with maps.
func simplified(entries []entry) (nodes []int, rows [][]int32, counts result.Input) {
	seen, mentioned, joined := map[[2]int]bool{}, map[int]bool{}, map[int][]int{}
	for _, e := range entries {
		mentioned[e.from], mentioned[e.to] = true, true
		weight, err := strconv.ParseFloat(e.weight, 64)
		switch {
		case err == nil && weight == 0:
			counts.ZeroWeights++
			continue
		case e.from == e.to:
			counts.Loops++
			continue
		case seen[[2]int{e.from, e.to}]:
			counts.Repeats++
		case seen[[2]int{e.to, e.from}]:
			counts.Merged++
		default:
			joined[e.from], joined[e.to] = append(joined[e.from], e.to), append(joined[e.to], e.from)
		}
		if seen[[2]int{e.from, e.to}] = true; err == nil && weight != 1 {
			counts.Weighted++
		}
	}
	nodes = slices.Sorted(maps.Keys(mentioned))
	for _, node := range nodes {
		row := []int32{}
		for _, other := range joined[node] {
			at, _ := slices.BinarySearch(nodes, other)
			row = append(row, int32(at))
		}
		slices.Sort(row)
		rows = append(rows, row)
	}
	return nodes, rows, counts
}

func checkList(t failer, entries []entry, separator, prefix string, threads int) *graphio.File {
	t.Helper()
	spelt := func(node int) string {
		if prefix != "" {
			return fmt.Sprintf("%s%012d", prefix, node)
		}
		return strconv.Itoa(node)
	}
	var text strings.Builder
	for _, e := range entries {
		text.WriteString(strings.TrimSuffix(spelt(e.from)+separator+spelt(e.to)+separator+e.weight, separator) + "\n")
	}
	file, err := graphio.Read(context.Background(), "-", graphio.Options{
		Layout: graphio.Layout{Format: "edgelist", Header: "no"}, Config: config(threads), Stdin: strings.NewReader(text.String()),
	})
	must(t, err)
	nodes, rows, counts := simplified(entries)
	if counts.Path, counts.Format = "-", "edgelist"; file.Input != counts {
		t.Fatal("counted ", file.Input, ", not ", counts)
	}
	if !reflect.DeepEqual(rowsOf(t, file.Graph), rows) {
		t.Fatal("the rows differ")
	}
	var stored int64
	for i, node := range nodes {
		if stored += 8 + 4*int64(len(rows[i])); label(file, i) != spelt(node) {
			t.Fatal("node ", i, " is ", label(file, i), ", not ", node)
		}
	}
	if smaller := stored+8 < graph.PackedBytes(len(nodes)); smaller != (file.Graph.Storage() == graph.StorageSparse) {
		t.Fatal("the graph is ", file.Graph.Storage(), " though its rows take ", stored)
	}
	return file
}

func randomEntries(random *rand.Rand, count, nodes, first, stride int, weights ...string) []entry {
	entries := make([]entry, count)
	for k := range entries {
		entries[k] = entry{first + stride*random.IntN(nodes), first + stride*random.IntN(nodes), weights[random.IntN(len(weights))]}
	}
	return entries
}

func TestListsAgreeWithMaps(t *testing.T) {
	weights := []string{"", "1", "1.0", "01.000", "0", "0.00", ".0", "10", "1.", "0.1", ".001", "7", "1e0", "0e5", "+2",
		"1.000e+00", "10E-1", ".01e2", "1e1", "0.1e-1", "5.4E-1", "1e-100", "11e-1"}
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		entries := randomEntries(random,
			rapid.SampledFrom([]int{1, 5, 300, 3000}).Draw(t, "entries"),
			rapid.SampledFrom([]int{1, 9, 200, 300, 2000}).Draw(t, "nodes"),
			rapid.SampledFrom([]int{0, 1, 99_999_900, 999_999_900}).Draw(t, "first"),
			rapid.SampledFrom([]int{1, 1, 2, 70_001}).Draw(t, "stride"),
			weights[:rapid.IntRange(1, len(weights)).Draw(t, "weights")]...)
		checkList(t, entries, rapid.SampledFrom([]string{" ", "\t", ",", ";", ", "}).Draw(t, "separator"),
			rapid.SampledFrom([]string{"", "", "né"}).Draw(t, "prefix"), 2)
	})
}

// These span many blocks, and each takes another way through the assembly.
func TestLongLists(t *testing.T) {
	if testing.Short() {
		t.Skip("TestBlocksOnManyThreads serves the race detector")
	}
	random := rand.New(rand.NewPCG(1, 2))
	dense := randomEntries(random, 120_000, 600, 1, 1, "")
	growing := slices.Clone(dense)
	slices.SortFunc(growing, func(a, b entry) int { return max(a.from, a.to) - max(b.from, b.to) })
	star := randomEntries(random, 60_000, 200_000, 0, 1, "")
	for k := range star {
		star[k].from = 77
	}
	// Each edge in both directions, row by row, with some loops; then with an edge twice, and an entry less.
	var rows []entry
	for _, e := range slices.Concat(star[:40_000], randomEntries(random, 30_000, 200_000, 0, 1, "")) {
		rows = append(rows, e, entry{e.to, e.from, ""}, entry{e.to, e.to, ""})
	}
	slices.SortFunc(rows, func(a, b entry) int { return cmp.Or(a.from-b.from, b.to-a.to) })
	rows = slices.Compact(rows)
	last := slices.IndexFunc(rows, func(e entry) bool { return e.from > 199_000 && e.from != e.to })
	for name, entries := range map[string][]entry{
		"rows":                   rows,
		"rows with a repeat":     append(slices.Clone(rows), entry{3e5, 4e5, ""}, entry{3e5, 4e5, ""}, entry{4e5, 3e5, ""}, entry{4e5, 3e5, ""}),
		"rows with a gap":        slices.Delete(slices.Clone(rows), last, last+1),
		"sparse":                 randomEntries(random, 100_000, 70_000, 0, 1, ""),
		"star":                   star,
		"dense":                  dense,
		"dense with rising ids":  growing,
		"dense and then sparse":  append(slices.Clone(dense), randomEntries(random, 30_000, 90_000, 0, 3, "")...),
		"dense and one huge id":  append(slices.Clone(dense), entry{5, 1e15, ""}),
		"dense and one large id": append(slices.Clone(dense), entry{5, 9e8, ""}),
	} {
		t.Run(name, func(t *testing.T) { checkList(t, entries, " ", "", 3) })
	}
}

func TestBlocksOnManyThreads(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	checkList(t, randomEntries(random, 30_000, 500, 0, 1, "1.0000000000000000"), ",", "", 7)
	checkList(t, randomEntries(random, 25_000, 9000, 0, 1, ""), "\t", "n", 7)

	// The first fault is the one reported, and a quoted line break never ends a block.
	row := "a,b,\"" + strings.Repeat("x\n", 99) + "\"\n"
	_, err := readBytes("source,target,note\n"+strings.Repeat(row, 4000)+"a\n"+strings.Repeat(row+"b\n", 2000), graphio.Layout{})
	if err == nil || !strings.HasPrefix(err.Error(), "stdin:400002: an edge needs two nodes") {
		t.Errorf("the error is %v", err)
	}
}

// However a list is saved, it gives its graph, or a refusal that names a flag.
func TestListsAreNeverMisread(t *testing.T) {
	words := strings.Fields("ann bob cy dee eli fay gus hal ida jo kim lee max ned oz pam quin rex sue tom")
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(5, len(words)).Draw(t, "n")
		pairs := rapid.SliceOfNDistinct(rapid.IntRange(0, n*n-1).Filter(func(k int) bool { return k/n < k%n }), 8, 40, rapid.ID).Draw(t, "pairs")
		if rapid.Bool().Draw(t, "sorted") {
			slices.Sort(pairs)
		}
		name := rapid.SampledFrom([]func(int) string{
			strconv.Itoa,
			func(i int) string { return strconv.Itoa(i + 1) },
			func(i int) string { return strconv.Itoa(1000 + 37*i) },
			func(i int) string { return words[i] },
			func(i int) string { return fmt.Sprint("v", i) },
			func(i int) string { return `"` + words[i] + `, jr"` },
		}).Draw(t, "names")
		extra := rapid.SampledFrom([][2]string{{}, {"|weight", "|1"}, {"|weight", "|2.5"}, {"|weight|time", "|3|1700000000"}, {"|kind", "|friend"}}).Draw(t, "extra")
		text := rapid.SampledFrom([]string{"", "", "# a note\n", "Friends of the club in 2024\n\n"}).Draw(t, "top")
		if header := rapid.SampledFrom([]string{"", "", "source|target", "node_1|node_2", "user|friend"}).Draw(t, "header"); header != "" {
			text += header + extra[0] + "\n"
		}
		var want []string
		for _, k := range pairs {
			text += name(k/n) + "|" + name(k%n) + extra[1] + "\n"
			want = append(want, fmt.Sprint(slices.Sorted(slices.Values([]string{strings.Trim(name(k/n), `"`), strings.Trim(name(k%n), `"`)}))))
		}
		text = strings.ReplaceAll(text, "|", rapid.SampledFrom([]string{" ", "\t", ",", ";"}).Draw(t, "separator"))
		file, err := readBytes(text, graphio.Layout{})
		if input.Is(err) && strings.Contains(err.Error(), "use --") {
			t.Skip("ambiguous")
		}
		must(t, err)
		var got []string
		for i, row := range rowsOf(t, file.Graph) {
			for _, j := range row {
				if a, b := label(file, i), label(file, int(j)); a < b {
					got = append(got, fmt.Sprint([]string{a, b}))
				}
			}
		}
		if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
			t.Fatalf("%q gives %v", text, got)
		}
	})
}

func drawGraph(t *rapid.T) graph.Graph {
	n := rapid.OneOf(rapid.IntRange(1, 9), rapid.IntRange(1, 9), rapid.IntRange(10, 60), rapid.IntRange(255, 258)).Draw(t, "n")
	density := rapid.SampledFrom([]float64{0, 0.003, 0.1, 0.5, 1}).Draw(t, "density")
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	g := graph.NewPacked(n, config(2))
	for i := range n {
		for j := range i {
			if random.Float64() < density {
				g.Join(i, j)
			}
		}
	}
	return g
}

func written(t failer, g graph.Graph, name string, origin graphio.Origin) string {
	write, err := graphio.WriterFor(name)
	must(t, err)
	var out bytes.Buffer
	must(t, write(context.Background(), &out, g, origin))
	return out.String()
}

func TestRoundTrip(t *testing.T) {
	extensions := append(graphio.Extensions(), ".MTX.gz")
	if testing.Short() {
		extensions = []string{".graph", ".rgg"} // one writer by rows and one by tiles
	}
	for _, extension := range extensions {
		t.Run(extension, func(outer *testing.T) {
			dir := outer.TempDir()
			rapid.Check(outer, func(t *rapid.T) {
				g, path := drawGraph(t), dir+"/graph"+extension
				text := written(t, g, path, graphio.Origin{Threads: 2})
				must(t, writeFile(path, text))
				file, err := graphio.Read(context.Background(), path, graphio.Options{Config: config(2)})
				must(t, err)
				if got, want := rowsOf(t, file.Graph), rowsOf(t, g); !reflect.DeepEqual(got, want) {
					t.Fatalf("%.200q gives %v, not %v", text, got, want)
				}
				if again := written(t, file.Graph, path, graphio.Origin{}); again != text {
					t.Fatalf("the %s graph is written otherwise", file.Graph.Storage())
				}
			})
		})
	}
}

// matrixEntries returns a directed, weighted n×n matrix, and the list of it with every node mentioned.
func matrixEntries(random *rand.Rand, n int, values ...float64) (matrix []float64, entries []entry) {
	matrix = make([]float64, n*n)
	for k := range matrix {
		if matrix[k] = values[random.IntN(len(values))]; matrix[k] != 0 || k%(n+1) == 0 {
			entries = append(entries, entry{k / n, k % n, fmt.Sprint(matrix[k])})
		}
	}
	return matrix, entries
}

func checkMatrix(t *testing.T, name, data string, entries []entry) {
	t.Helper()
	file, err := readBytes(data, graphio.Layout{})
	must(t, err)
	_, rows, counts := simplified(entries)
	counts.Path, counts.Format, counts.ZeroWeights = "-", file.Input.Format, 0
	if file.Input != counts || !reflect.DeepEqual(rowsOf(t, file.Graph), rows) {
		t.Errorf("%s gives another graph, or the counts %+v and not %+v", name, file.Input, counts)
	}
}

func TestDenseMatrices(t *testing.T) {
	const n = 267
	matrix, entries := matrixEntries(rand.New(rand.NewPCG(5, 6)), n, append(make([]float64, 20), 1, 1, 1, 1, 2)...)
	for dtype, element := range map[string]func(float64) any{
		"u1": func(x float64) any { return uint8(x) },
		"i2": func(x float64) any { return int16(x) },
		"u4": func(x float64) any { return uint32(x) },
		"i8": func(x float64) any { return int64(x) },
		"f2": func(x float64) any { return []uint16{0, 0x3C00, 0x4000}[int(x)] },
		"f4": func(x float64) any { return float32(x) },
		"f8": func(x float64) any { return x },
	} {
		for mark, order := range map[string]binary.ByteOrder{"<": binary.LittleEndian, ">": binary.BigEndian} {
			data := result.NPYHeader(mark+dtype, n, n)
			for _, x := range matrix {
				data, _ = binary.Append(data, order, element(x))
			}
			checkMatrix(t, mark+dtype, string(data), entries)
		}
	}

	var plain, labelled, array strings.Builder
	fmt.Fprintf(&array, "%%%%MatrixMarket matrix array real general\n%d %d\n", n, n)
	for j := range n {
		fmt.Fprintf(&labelled, ",%d", n-1-j)
	}
	for i := range n {
		fmt.Fprintf(&labelled, "\n%d", i)
		for j := range n {
			fmt.Fprintf(&plain, "%.18e ", matrix[i*n+j])
			fmt.Fprintf(&labelled, ",%v", matrix[i*n+n-1-j])
			fmt.Fprintln(&array, matrix[j*n+i])
		}
		plain.WriteString("\n")
	}
	checkMatrix(t, "savetxt", plain.String(), entries)
	checkMatrix(t, "reversed columns", labelled.String(), entries)
	checkMatrix(t, "array", array.String(), entries)
}

// endless repeats a text for ever.
type endless string

func (e endless) Read(p []byte) (n int, _ error) {
	for n+len(e) <= len(p) {
		n += copy(p[n:], e)
	}
	return n + copy(p[n:], e), nil
}

func TestLimits(t *testing.T) {
	if testing.Short() {
		t.Skip("reads some hundred megabytes")
	}
	bomb := strings.Repeat(gzipped(strings.Repeat("#"+strings.Repeat(" ", 1<<16)+"\n", 64)), 100)
	for cause, o := range map[string]graphio.Options{
		"stdin:1: the line is longer than the limit": {Stdin: endless(strings.Repeat("7", 512))},
		"200 times their size":                       {Stdin: strings.NewReader(gzipped(strings.Repeat("1 2\n", 9)) + bomb)},
		"memory budget of 1.0 MiB":                   {Stdin: endless(strings.Repeat("1 99999\n", 64)), Memory: 1 << 20},
	} {
		if _, err := graphio.Read(t.Context(), "-", o); !input.Is(err) || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, not %q", err, cause)
		}
	}
}

func TestDenseListNeedsLittleMemory(t *testing.T) {
	var text bytes.Buffer
	for k := range 700 * 700 {
		fmt.Fprintln(&text, k/700, k%700)
	}
	// As a list, the entries alone would take 3.9 MB.
	file, err := graphio.Read(t.Context(), "-", graphio.Options{Stdin: &text, Memory: 1 << 20})
	if err != nil || file.Input.Merged != 700*699/2 {
		t.Errorf("got %+v, %v", file, err)
	}
}

func TestInterruptWhilePipeStalls(t *testing.T) {
	stalled, writer := io.Pipe()
	defer writer.Close()
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	if _, err := graphio.Read(ctx, "-", graphio.Options{Stdin: stalled}); !errors.Is(err, context.DeadlineExceeded) || input.Is(err) {
		t.Errorf("got %v", err)
	}
}

// fullDisk fails after some bytes.
type fullDisk struct{ room int }

var errFull = errors.New("no space left")

func (d *fullDisk) Write(p []byte) (int, error) {
	if d.room -= len(p); d.room < 0 {
		return 0, errFull
	}
	return len(p), nil
}

func TestWritersReportAFullDisk(t *testing.T) {
	g := graph.NewPacked(700, config(1))
	for k := range 700 * 700 {
		if k/700 != k%700 && math.Sin(float64(k)) > 0 {
			g.Join(k/700, k%700)
		}
	}
	for _, extension := range append(graphio.Extensions(), ".txt.gz") {
		write, err := graphio.WriterFor(extension)
		must(t, err)
		for _, room := range []int{0, len(written(t, g, extension, graphio.Origin{})) - 1} {
			if err := write(t.Context(), &fullDisk{room}, g, graphio.Origin{}); !errors.Is(err, errFull) {
				t.Errorf("%s with room for %d bytes gives %v", extension, room, err)
			}
		}
	}
}
