package graphio_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"example.com/rggbench/engine/graphio"
	"example.com/rggbench/engine/model"
	"example.com/rggbench/kernels"
)

func benchmarkRead(b *testing.B, name, text string) {
	path := save(b, name, text)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		_, err := graphio.Read(b.Context(), path, graphio.Options{Config: kernels.Config{Threads: runtime.GOMAXPROCS(0)}})
		must(b, err)
	}
}

// BenchmarkSparse reads five million random edges on half a million nodes.
func BenchmarkSparse(b *testing.B) {
	for _, c := range []struct{ name, header, row string }{
		{"integers", "", "%d %d\n"},
		{"weights", "", "%d\t%d\t0.25\r\n"},
		{"timestamps", "", "%d %d 1 1700000000\n"},
		{"long_ids", "", "10000000000%06d 10000000000%06d\n"},
		{"names", "source,target\n", "user%d,user%d\n"},
		{"quoted", "Source,Target,Type,Weight\n", "\"Doe, %d\",\"Doe, %d\",Undirected,2\n"},
	} {
		b.Run(c.name, func(b *testing.B) {
			var text strings.Builder
			text.WriteString(c.header)
			random := rand.New(rand.NewPCG(1, 1))
			for range 5_000_000 {
				fmt.Fprintf(&text, c.row, random.IntN(500_000), random.IntN(500_000))
			}
			benchmarkRead(b, "edges", text.String())
		})
	}
}

// BenchmarkPoints reads a million points from text.
func BenchmarkPoints(b *testing.B) {
	points, err := model.Model{N: 1_000_000, D: 3}.Points(b.Context(), 1)
	must(b, err)
	write, err := graphio.PointsWriterFor("points.csv")
	must(b, err)
	var text strings.Builder
	must(b, write(&text, points))
	path := save(b, "points.csv", text.String())
	b.SetBytes(int64(text.Len()))
	for b.Loop() {
		_, err := graphio.ReadPoints(b.Context(), path, graphio.Options{Config: config(runtime.GOMAXPROCS(0))})
		must(b, err)
	}
}

// BenchmarkDense writes and reads a sampled graph of 8,000 nodes in each format.
func BenchmarkDense(b *testing.B) {
	m := model.Model{N: 8000, D: 3, Nu: 0.5, Link: model.Threshold{Tau: 0.1}, Seed: 1}
	g, origin := sampled(b, m, true), graphio.Origin{Threads: runtime.GOMAXPROCS(0)}
	for _, name := range []string{"g.txt", "g.txt.gz", "g.csv", "g.mtx", "g.graph", "g.npy", "g.rgg"} {
		b.Run("write/"+name, func(b *testing.B) {
			write, err := graphio.WriterFor(name)
			must(b, err)
			b.SetBytes(int64(len(written(b, g, name, origin))))
			for b.Loop() {
				must(b, write(b.Context(), io.Discard, g, origin))
			}
		})
		b.Run("read/"+name, func(b *testing.B) { benchmarkRead(b, name, written(b, g, name, origin)) })
	}
	b.Run("read/matrix", func(b *testing.B) {
		var text []byte
		for k, entry := range []byte(written(b, g, ".npy", origin)[128:]) {
			if text = append(text, '0'+entry, ','); (k+1)%m.N == 0 {
				text[len(text)-1] = '\n'
			}
		}
		benchmarkRead(b, "g.csv", string(text))
	})
}
